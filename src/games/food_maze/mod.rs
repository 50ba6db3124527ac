//! The game.

pub fn configure(rules: toml::Table) -> Result<Box<dyn super::Game>, crate::spec::Mistake> {
    todo!()
}
