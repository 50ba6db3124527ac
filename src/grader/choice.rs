//! Tells a submission's test program, and its copy of the classes, from the game's.

use crate::language::{Language, Project, looks_stale};
use regex::Regex;
use std::cmp::Reverse;
use std::sync::LazyLock;

/// Looking at a project's classes takes a parse, so of a term's work only so many are looked at.
const MOST_COMPARED: usize = 12;

/// Above zero where the path of its `main` speaks of a test, and below where it speaks of a game.
pub fn test_likeness(project: &Project) -> i32 {
    static TEST: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?:^|[^a-z])test|Test|TEST|(?i:mazetest|part[ _-]?(?:1|one))").unwrap()
    });
    static GAME: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?i)game|part[ _-]?(?:2|two)").unwrap());
    let names = project.entry.iter().flat_map(|entry| entry.split('/'));
    names.map(|name| i32::from(TEST.is_match(name)) - i32::from(GAME.is_match(name))).sum()
}

/// The test program, if it has a copy of the classes that is not the game's. Where they share one, a game that
/// builds is sure to see it rightly.
pub fn part_one<'a>(
    language: &dyn Language,
    classes: &[&str],
    game: &'a Project,
    is_game_built: bool,
    others: impl Iterator<Item = &'a Project>,
) -> &'a Project {
    let mut others: Vec<&Project> = others.filter(|_| !classes.is_empty()).collect();
    others.sort_by_key(|other| Reverse(test_likeness(other)));
    others.retain(|other| other.entry.is_some() && !is_backup(other, game));
    // For each method that has been written, whether the game has its file too.
    let sharing = |project: &Project| -> Vec<bool> {
        let functions = language.outline(project).functions.into_iter().filter(|function| !function.is_empty);
        functions
            .filter(|function| function.owner.as_deref().is_some_and(|owner| classes.contains(&owner)))
            .map(|function| game.sources.contains_key(&function.place.file))
            .collect()
    };
    for other in others.into_iter().take(MOST_COMPARED) {
        let methods = sharing(other);
        let shared = methods.iter().filter(|is_shared| **is_shared).count();
        if !methods.is_empty() {
            let is_a_test = test_likeness(other) > test_likeness(game) || sharing(game).is_empty();
            let has_own_copy = 2 * shared < methods.len();
            return if is_a_test && (has_own_copy || !is_game_built) { other } else { game };
        }
    }
    game
}

pub fn is_backup(other: &Project, game: &Project) -> bool {
    let is_stale = |project: &Project| project.entry.as_deref().is_some_and(looks_stale);
    is_stale(other) && !is_stale(game)
}
