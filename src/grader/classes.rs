//! A submission's classes, for a judge to build its test programs against.

use super::watched::{Watch, Watched};
use crate::common::error::Result;
use crate::design::is_same_name;
use crate::games::Deliverables;
use crate::language::{Build, Language, Project, Toolchain};
use crate::model::program::{Place, Program};
use crate::outline::Outline;
use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

pub struct Classes<'a> {
    language: &'a dyn Language,
    toolchain: &'a dyn Toolchain,
    project: &'a Project,
    /// By source, so that judging under many seeds builds each once.
    drivers: RefCell<HashMap<String, Driver>>,
    outline: OnceCell<Outline>,
    watch: Watch,
}

type Driver = Result<Rc<dyn Program>, String>;

impl<'a> Classes<'a> {
    pub fn new(
        language: &'a dyn Language,
        toolchain: &'a dyn Toolchain,
        project: &'a Project,
        watch: Watch,
    ) -> Self {
        Self { language, toolchain, project, drivers: RefCell::default(), outline: OnceCell::new(), watch }
    }
}

impl Deliverables for Classes<'_> {
    fn language(&self) -> &str {
        self.language.id()
    }

    fn place_of(&self, class: &str, function: &str) -> Option<Place> {
        let functions = &self.outline.get_or_init(|| self.language.outline(self.project)).functions;
        let mut named = functions.iter().filter(|found| is_same_name(&found.name, function));
        let found = named.find(|found| found.owner.as_deref().is_none_or(|owner| owner == class))?;
        Some(found.place.clone())
    }

    fn build_driver(&self, source: &str) -> Result<Result<Box<dyn Program>, String>> {
        let mut drivers = self.drivers.borrow_mut();
        if !drivers.contains_key(source) {
            let driver = match self.toolchain.build_driver(self.project, source)? {
                Build::Built(built) => Ok(Rc::from(built.program)),
                Build::Failed(error) => Err(error),
            };
            drivers.insert(source.to_owned(), driver);
        }
        Ok(drivers[source]
            .clone()
            .map(|program| Box::new(Watched(program, self.watch.clone())) as Box<dyn Program>))
    }
}
