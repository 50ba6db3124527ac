//! Plays a program until there is evidence for every criterion.

pub mod cat_watch;
pub mod controls;
pub mod evidence;
pub mod learning;
pub mod ledger;
pub mod lesson;
pub mod moves;
mod player;
pub mod quitting;
pub mod round;
pub mod survey;
pub mod table;
pub mod variety;
