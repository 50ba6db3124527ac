//! Fits an instructor's file in among a student's classes.

use super::source::{self, Source, is_type_declaration};
use crate::common::files::Files;
use crate::common::paths;
use crate::language::source::without;
use tree_sitter::Node;

/// The provided file in the student's package, and each file of theirs that it was pasted into, without it.
pub fn fitted(path: &str, provided: &[u8], theirs: &Files) -> Files {
    let provided = Source::read(path, String::from_utf8_lossy(provided).into_owned());
    let (copy, own): (Vec<Source>, Vec<Source>) =
        source::read_all(theirs).into_iter().partition(|source| source.path == path);
    let package = package_for(&provided, copy.first(), &own);
    let mut changed = Files::new();
    if package != provided.package {
        let head = if package.is_empty() { String::new() } else { format!("package {package}; ") };
        let rest = without_parts(&provided, |node| node.kind() == "package_declaration");
        changed.insert(path.to_owned(), (head + &rest).into_bytes());
    }
    let is_provided = |name: &str| provided.top_level().any(|declared| declared.name == name);
    let has_pasted = |source: &&Source| {
        source.package == package && source.top_level().any(|declared| is_provided(&declared.name))
    };
    for source in own.iter().filter(has_pasted) {
        let rest =
            without_parts(source, |node| is_type_declaration(node) && is_provided(source.name_of(node)));
        changed.insert(source.path.clone(), rest.into_bytes());
    }
    changed
}

/// An IDE puts a student's classes in a package, from where a file in no package could not see them.
fn package_for<'a>(provided: &'a Source, copy: Option<&'a Source>, own: &'a [Source]) -> &'a str {
    let is_neighbour = |source: &&Source| paths::folder_of(&source.path) == paths::folder_of(&provided.path);
    let of_neighbours = own.iter().filter(is_neighbour).map(|source| &source.package).min();
    match copy {
        Some(copy) if copy.package != provided.package && !copy.types.is_empty() => &copy.package,
        _ if provided.package.is_empty() => of_neighbours.unwrap_or(&provided.package),
        _ => &provided.package,
    }
}

fn without_parts(source: &Source, is_dropped: impl Fn(Node) -> bool) -> String {
    let root = source.tree.root_node();
    let mut cursor = root.walk();
    let dropped = root.named_children(&mut cursor).filter(|node| is_dropped(*node));
    without(&source.text, dropped.map(|node| node.byte_range()))
}
