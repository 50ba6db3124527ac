//! Joins a class-test driver to the student's classes, wherever those are declared.

use super::projects;
use super::source::{self, Source, Type, is_type_declaration, modifier};
use crate::language::Project;
use crate::language::native::DRIVER;
use crate::language::source::{Span, descendants, edit};
use crate::model::program::Place;
use tree_sitter::Node;

pub const CLASS: &str = "MazegradeDriver";
const DROPPED: &str = "{ throw new Error(\"this method does not compile\");";

/// How the driver makes an object of a class that is nested in another and not static.
#[derive(Clone, Copy, PartialEq)]
pub enum Inner {
    MadeStatic,
    /// For a class that uses the fields of the object around it.
    InNewOuter,
}

/// A private copy of a project, opened up to a driver.
pub struct Joined {
    pub driver: Source,
    sources: Vec<Source>,
    /// The student's classes that the driver names.
    tested: Vec<String>,
    pub has_inner_classes: bool,
}

type Edit = (Span, String);

impl Joined {
    pub fn new(project: &Project, driver: &str, inner: Inner) -> Self {
        let all = [&project.sources, &project.spare].into_iter().flat_map(source::read_all);
        let sources: Vec<Source> = all.map(with_named_class).collect();
        let driver = Source::read(DRIVER, driver.to_owned());
        let tested = tested_types(&driver, &sources, project.entry.as_deref());
        let names: Vec<String> = tested.iter().map(|(_, declared)| declared.name.clone()).collect();
        let is_inner = |(source, declared): &&(&Source, &Type)| {
            descendants(source.tree.root_node())
                .any(|node| is_inner(node) && source.name_of(node) == declared.name)
        };
        let inner_types: Vec<&Type> = tested.iter().filter(is_inner).map(|(_, declared)| *declared).collect();
        let in_outer = if inner == Inner::InNewOuter { inner_types.as_slice() } else { &[] };
        let driver = beside(&driver, &tested, in_outer);
        let has_inner_classes = !inner_types.is_empty();
        let holds_nested = |source: &Source| {
            tested.iter().any(|(home, declared)| home.path == source.path && !declared.outer.is_empty())
        };
        let open =
            |source| edited(source, if holds_nested(source) { openings(source, inner) } else { Vec::new() });
        Self { driver, sources: sources.iter().map(open).collect(), tested: names, has_inner_classes }
    }

    pub fn needed(&self) -> Vec<&Source> {
        projects::needed_by(&self.driver, &self.sources)
    }

    /// Empties the method that holds an error, if it is the game's own and no part of a tested class.
    pub fn drop_method_at(&mut self, error: &Place) -> bool {
        let Some(source) = self.sources.iter_mut().find(|source| source.path == error.file) else {
            return false;
        };
        let is_droppable = |method: &Node| {
            let owner =
                std::iter::successors(method.parent(), Node::parent).find(|node| is_type_declaration(*node));
            let is_tested =
                owner.is_some_and(|owner| self.tested.iter().any(|name| name == source.name_of(owner)));
            matches!(method.kind(), "method_declaration" | "constructor_declaration")
                && (!is_tested || source.name_of(*method) == "main")
        };
        let row = error.line.saturating_sub(1);
        let body = descendants(source.tree.root_node())
            .filter(|node| (node.start_position().row..=node.end_position().row).contains(&row))
            .filter(is_droppable)
            .filter_map(|method| method.child_by_field_name("body"))
            .find(|body| !source.text_of(*body).starts_with(DROPPED));
        let Some(body) = body else { return false };
        let lines = "\n".repeat(body.end_position().row - body.start_position().row);
        *source = edited(source, vec![(body.byte_range(), format!("{DROPPED}{lines}}}"))]);
        true
    }
}

/// The declaration that each of the driver's names stands for. The program's own use decides between two.
fn tested_types<'a>(
    driver: &Source,
    sources: &'a [Source],
    entry: Option<&str>,
) -> Vec<(&'a Source, &'a Type)> {
    let entry = sources.iter().find(|source| Some(source.path.as_str()) == entry);
    let used = entry.map_or_else(Vec::new, |entry| projects::needed_by(entry, sources));
    let declaration = |name: &String| {
        let all =
            sources.iter().flat_map(|source| source.types.iter().map(move |declared| (source, declared)));
        all.filter(|(_, declared)| declared.name == *name).min_by_key(|(source, declared)| {
            (!used.iter().any(|other| other.path == source.path), declared.outer.len())
        })
    };
    let is_imported =
        |name: &String| driver.imports.iter().any(|import| import.ends_with(&format!(".{name}")));
    driver.mentions.iter().filter(|name| !is_imported(name)).filter_map(declaration).collect()
}

/// The driver, in the package where it sees the most, with each tested class in reach by its bare name.
fn beside(driver: &Source, tested: &[(&Source, &Type)], in_outer: &[&Type]) -> Source {
    // No package can see into the default one.
    let home =
        tested.iter().min_by_key(|(source, declared)| (!source.package.is_empty(), declared.is_public));
    let package = home.map_or("", |(source, _)| &source.package);
    let mut head = if package.is_empty() { String::new() } else { format!("package {package}; ") };
    let mut edits = Vec::new();
    for (source, declared) in tested {
        let outer: String = declared.outer.iter().map(|name| format!("{name}.")).collect();
        if !source.package.is_empty() {
            head.push_str(&format!("import {}.{outer}{}; ", source.package, declared.name));
        }
        let is_in_outer = in_outer.iter().any(|inner| inner.name == declared.name);
        let is_use = |node: &Node| node.child_count() == 0 && driver.text_of(*node) == declared.name;
        for name in descendants(driver.tree.root_node()).filter(is_use).filter(|name| {
            name.kind().ends_with("identifier") && !driver.text[..name.start_byte()].ends_with('.')
        }) {
            let before = |node: Node| node.start_byte()..node.start_byte();
            match name.parent().filter(|parent| parent.kind() == "object_creation_expression") {
                Some(creation) if is_in_outer => {
                    edits.push((
                        before(creation),
                        format!("new {}().", source.qualified(outer.trim_end_matches('.'))),
                    ));
                }
                // A class of the default package cannot be imported.
                _ if source.package.is_empty() => edits.push((before(name), outer.clone())),
                _ => {}
            }
        }
    }
    edits.push((0..0, head));
    edited(driver, edits)
}

/// What lets another class use the nested classes of a file as the class around them can.
fn openings(source: &Source, inner: Inner) -> Vec<Edit> {
    let mut edits = Vec::new();
    for node in descendants(source.tree.root_node()) {
        if is_type_declaration(node)
            || matches!(node.kind(), "method_declaration" | "constructor_declaration")
        {
            let is_in_interface = node.parent().is_some_and(|parent| parent.kind() == "interface_body");
            let private = modifier(node, "private").filter(|_| !is_in_interface);
            edits.extend(private.map(|private| (private.byte_range(), String::new())));
        }
        if inner == Inner::MadeStatic && is_inner(node) {
            let keyword = node.child_by_field_name("name").and_then(|name| name.prev_sibling());
            edits.extend(keyword.map(|keyword| (keyword.byte_range(), "static class".to_owned())));
        }
    }
    edits
}

fn is_inner(node: Node) -> bool {
    node.kind() == "class_declaration"
        && node.parent().is_some_and(|parent| parent.kind() == "class_body")
        && modifier(node, "static").is_none()
}

/// Gives a compact source file the class and the import that it has by implication.
fn with_named_class(source: Source) -> Source {
    let root = source.tree.root_node();
    let is_member = |node: &Node| node.kind() != "import_declaration" && !node.is_extra();
    let first = root.named_children(&mut root.walk()).find(is_member).filter(|_| source.is_compact);
    let Some(start) = first.map(|first| first.start_byte()) else { return source };
    let imports = "import java.io.*; import java.util.*; import java.util.function.*; import java.util.stream.*; \
        import java.util.concurrent.*; import java.nio.file.*; import java.time.*;";
    let opening = format!("{imports} class {} {{ ", source.required_stem());
    let end = source.text.len();
    edited(&source, vec![(start..start, opening), (end..end, "\n}".to_owned())])
}

/// No edit adds or removes a line break before the end, so that errors keep the student's line numbers.
fn edited(source: &Source, edits: Vec<Edit>) -> Source {
    Source::read(&source.path, edit(&source.text, edits))
}
