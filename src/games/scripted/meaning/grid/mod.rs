//! Drawings as grids of cells: the solution's, and a program's lines read as one of them.

mod glyphs;
mod lattice;
mod pictures;

pub use glyphs::{Cut, is_line, is_number};
pub use lattice::{Canvas, Glyphs, Lattice, Overlay};
pub use pictures::{CellGrid, Pictures};
