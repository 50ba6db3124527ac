//! The object files compiled lately, so that a unit which has not changed is not compiled again.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

/// Enough for each job of a class to find its game's objects again when it builds the class test.
const MOST_KEPT: usize = 128;
const LARGEST_KEPT: usize = 2 << 20;

/// A digest of all that decides an object file.
pub type Recipe = [u8; 32];

pub struct Object {
    pub recipe: Recipe,
    /// The path of its unit, which its notes name.
    pub unit: String,
    pub content: Vec<u8>,
    pub notes: Vec<String>,
}

/// The latest first. `None` keeps nothing.
pub struct Objects(Option<Mutex<VecDeque<Arc<Object>>>>);

impl Objects {
    pub fn new(keeps: bool) -> Self {
        Self(keeps.then(Mutex::default))
    }

    pub fn keep(&self, object: Object) {
        if let Some(kept) = self.0.as_ref().filter(|_| object.content.len() <= LARGEST_KEPT) {
            let mut kept = kept.lock().unwrap();
            kept.push_front(Arc::new(object));
            kept.truncate(MOST_KEPT);
        }
    }

    pub fn find(&self, is_wanted: impl Fn(&Object) -> bool) -> Option<Arc<Object>> {
        let mut kept = self.0.as_ref()?.lock().unwrap();
        let at = kept.iter().position(|object| is_wanted(object))?;
        let object = kept.remove(at)?;
        kept.push_front(object.clone());
        Some(object)
    }
}
