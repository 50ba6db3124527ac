//! Plays a program until there is evidence for every criterion.

pub mod cat_watch;
pub mod evidence;
pub mod learning;
pub mod lesson;
mod live;
pub mod model;
pub mod moves;
pub mod observation;
mod observer;
pub mod player;
mod quitting;
mod strategy;
pub mod survey;
mod variety;
