//! Java source to an outline.

use crate::language::Project;
use crate::outline::Outline;

pub fn of(project: &Project) -> Outline {
    Outline::default()
}
