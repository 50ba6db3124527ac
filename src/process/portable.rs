use super::*;
pub const NAME: &str = "portable";
pub struct Portable;
impl Portable {
    pub fn new(_: bool) -> Result<Self> {
        bail!("the portable path is not built yet")
    }
}
impl Backend for Portable {
    fn root(&self) -> &Path {
        todo!()
    }
    fn is_isolated(&self) -> bool {
        false
    }
    fn can_pin(&self) -> bool {
        false
    }
    fn abilities(&self) -> Vec<Ability> {
        todo!()
    }
    fn start(&self, command: &Command, has_input: bool) -> Result<(Box<dyn Process>, Report)> {
        todo!()
    }
}
pub fn keep() -> ! {
    todo!()
}
