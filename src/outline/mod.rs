//! The shape of a program's source, in terms that hold for every language.

#[derive(Clone, Debug, Default)]
pub struct Outline {}
