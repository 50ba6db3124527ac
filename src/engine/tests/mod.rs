//! Each part of the engine by itself. The games' tests play it whole.

mod budget;
mod dialogue;
mod keys;
mod machine;
mod notices;
mod offers;
mod pauses;
mod probe;
mod prompt;
mod roamer;
mod score;
mod template;
mod tour;
mod verdict;
mod witness;
