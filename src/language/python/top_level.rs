//! Reduces a file to what its functions and classes need, so that they can be tested without its program.
//!
//! Imports and definitions stay. A statement that gives a value to a name which those use stays too, and runs
//! quietly. The rest, which is the student's own program or tests, is left out. No line changes its number.

use super::source::{self, Source};
use crate::language::source::{descendants, edit, reach};
use std::collections::BTreeSet;
use tree_sitter::Node;

/// Code that leads to one of these asks its user, and so is the student's own program.
const ASKING: [&str; 5] = ["input", "stdin", "fileinput", "getpass", "main"];
const PRINTING: [&str; 2] = ["print", "stdout"];

type Names<'a> = BTreeSet<&'a str>;

/// Each source's new text. `code` holds the scenarios' code.
pub fn reduced(sources: &[Source], code: &[Source]) -> Vec<String> {
    let statements: Vec<(&Source, Node)> = sources
        .iter()
        .flat_map(|source| source.statements().into_iter().map(move |node| (source, node)))
        .collect();
    let definitions: Vec<(&Source, Node)> =
        statements.iter().copied().filter(|(_, node)| source::is_definition(*node)).collect();
    let roots = code.iter().map(|snippet| (snippet, snippet.tree.root_node()));
    let users = || roots.clone().chain(definitions.iter().copied());
    let mut needed: Names = users().flat_map(|(source, node)| outer_names(source, node)).collect();
    let imports = sources.iter().chain(code).flat_map(|source| &source.imports);
    needed.extend(imports.filter_map(|import| import.member.as_deref()));
    let called: Names = users().flat_map(|(source, node)| called_names(source, node)).collect();
    let tested = roots.clone().flat_map(|(snippet, root)| outer_names(snippet, root));
    let is_defined = |name: &&str| definitions.iter().any(|(home, node)| name_of(home, *node) == *name);
    let uses =
        |&(home, node)| outer_names(home, node).into_iter().map(move |used| (name_of(home, node), used));
    let defined = Definitions {
        nodes: &definitions,
        uses: definitions.iter().flat_map(uses).collect(),
        tested: tested.filter(is_defined).collect(),
    };

    let mut waiting = statements.clone();
    waiting.retain(|&(source, node)| !stays_as_it_is(source, node) && !source.is_main_guard(node));
    waiting.retain(|&(source, node)| {
        is_assignment(node) || defines_something(node) || !defined.is_program(source, node)
    });
    let mut kept = BTreeSet::new();
    while let Some(position) = waiting.iter().position(|&(source, node)| {
        defines_something(node) || !defined.changed_by(source, node).is_disjoint(&needed)
    }) {
        let (source, node) = waiting.swap_remove(position);
        needed.extend(identifiers(source, node));
        kept.insert((&source.path, node.start_byte()));
    }

    let reduce = |source: &Source| {
        let replace = |node: Node| {
            let (text, row) = (source.text_of(node), node.start_position().row);
            let line_breaks = "\n".repeat(text.matches('\n').count());
            let replacement = if kept.contains(&(&source.path, node.start_byte())) {
                let functions = Vec::from_iter(set_by(source, node).intersection(&called).copied());
                format!("mazegrade_quietly({}, {row}, {}{line_breaks})", literal(text), literal(&functions))
            } else {
                format!("({line_breaks})")
            };
            (node.byte_range(), replacement)
        };
        // The interpreter must see a syntax error as it was written.
        let others = source
            .statements()
            .into_iter()
            .filter(|node| !source.is_broken() && !stays_as_it_is(source, *node));
        edit(&source.text, others.map(replace).collect())
    };
    sources.iter().map(reduce).collect()
}

/// Text, and lists of it, read the same in JSON and in Python.
pub fn literal(value: &(impl serde::Serialize + ?Sized)) -> String {
    serde_json::to_string(value).expect("text is always JSON")
}

/// The names that a file's top level defines or assigns.
pub fn defined_names(source: &Source) -> Names<'_> {
    let statements = source.statements().into_iter().filter(|node| !source.is_main_guard(*node));
    statements.flat_map(|node| bound_names(source, node)).collect()
}

/// The names that code uses and does not itself bind. Of a module's member, that is the member's name too.
pub fn outer_names<'a>(source: &'a Source, code: Node) -> Names<'a> {
    let is_module = |node: Node| source.imports.iter().any(|import| import.bound == source.text_of(node));
    let members = descendants(code).filter(|node| node.kind() == "attribute");
    let members = members.filter(|node| node.child_by_field_name("object").is_some_and(is_module));
    let members = members.filter_map(|node| Some(source.text_of(node.child_by_field_name("attribute")?)));
    free_names(source, code).into_iter().chain(members).collect()
}

/// The bare names that code uses and that no function around the use binds, nor a snippet itself.
pub fn free_names<'a>(source: &'a Source, code: Node) -> Names<'a> {
    let is_scope = |node: &Node| matches!(node.kind(), "function_definition" | "lambda" | "module");
    let scopes: Vec<(Node, Names)> =
        descendants(code).filter(is_scope).map(|scope| (scope, local_names(source, scope))).collect();
    let is_bound = |name: Node| {
        let mut around = scopes.iter().filter(|(scope, _)| scope.byte_range().contains(&name.start_byte()));
        // A parameter's default is looked up outside its function.
        !is_field(name, "default_parameter", "value")
            && around.any(|(_, locals)| locals.contains(source.text_of(name)))
    };
    let is_label = |name: Node| {
        is_field(name, "attribute", "attribute")
            || is_field(name, "keyword_argument", "name")
            || is_field(name, "function_definition", "name")
            || is_field(name, "class_definition", "name")
            || name.parent().is_some_and(|parent| parent.kind() == "dotted_name")
    };
    let names =
        descendants(code).filter(|node| node.kind() == "identifier" && !is_label(*node) && !is_bound(*node));
    names.map(|name| source.text_of(name)).collect()
}

fn local_names<'a>(source: &'a Source, scope: Node) -> Names<'a> {
    let body = scope.child_by_field_name("body").unwrap_or(scope);
    let parameters = scope.child_by_field_name("parameters").into_iter().flat_map(descendants);
    let parameters = parameters
        .filter(|node| node.kind() == "identifier" && !is_field(*node, "default_parameter", "value"));
    let mut names: Names = descendants(body).flat_map(|node| names_bound_here(source, node)).collect();
    names.extend(parameters.map(|name| source.text_of(name)));
    let imports = source.imports.iter().filter(|import| body.byte_range().contains(&import.span.start));
    names.extend(imports.map(|import| import.bound.as_str()));
    for global in
        descendants(body).filter(|node| node.kind() == "global_statement" && scope.kind() != "module")
    {
        names = &names - &identifiers(source, global);
    }
    names
}

/// What a statement binds in the scope that it stands in.
fn bound_names<'a>(source: &'a Source, statement: Node) -> Names<'a> {
    let (mut names, mut pending) = (Names::new(), vec![statement]);
    while let Some(node) = pending.pop() {
        names.extend(names_bound_here(source, node));
        if !matches!(node.kind(), "function_definition" | "class_definition") {
            pending.extend(node.named_children(&mut node.walk()));
        }
    }
    names
}

fn names_bound_here<'a>(source: &'a Source, node: Node) -> Vec<&'a str> {
    let field = match node.kind() {
        "assignment" | "augmented_assignment" | "for_statement" | "for_in_clause" => "left",
        "function_definition" | "class_definition" | "named_expression" => "name",
        "as_pattern" => "alias",
        _ => return Vec::new(),
    };
    let (mut names, mut pending) = (Vec::new(), Vec::from_iter(node.child_by_field_name(field)));
    while let Some(target) = pending.pop() {
        match target.kind() {
            "identifier" => names.push(source.text_of(target)),
            "attribute" | "subscript" => {}
            _ => pending.extend(target.named_children(&mut target.walk())),
        }
    }
    names
}

/// The names that a statement assigns to, assigns into, or calls a method of for its effect.
fn set_by<'a>(source: &'a Source, statement: Node) -> Names<'a> {
    let assignments = descendants(statement).filter(|node| node.kind().ends_with("assignment"));
    let targets = assignments.filter_map(|node| node.child_by_field_name("left"));
    let callees = lone_calls(statement).filter_map(|call| call.child_by_field_name("function"));
    let parts = targets.chain(callees).filter(|node| matches!(node.kind(), "attribute" | "subscript"));
    let wholes = parts.filter_map(|part| descendants(part).find(|node| node.kind() == "identifier"));
    bound_names(source, statement).into_iter().chain(wholes.map(|whole| source.text_of(whole))).collect()
}

/// The calls whose results are not used.
fn lone_calls(code: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    descendants(code).filter(|node| {
        node.kind() == "call" && node.parent().is_some_and(|parent| parent.kind() == "expression_statement")
    })
}

/// The functions and classes of all the files.
struct Definitions<'a> {
    nodes: &'a [(&'a Source, Node<'a>)],
    /// The name of each, with each name that it uses.
    uses: Vec<(&'a str, &'a str)>,
    /// Those that the scenarios' code names.
    tested: Names<'a>,
}

impl<'a> Definitions<'a> {
    fn reached_from(&self, source: &'a Source, code: Node) -> Names<'a> {
        reach(identifiers(source, code), self.uses.iter().copied())
    }

    /// A statement that prints is the student's own test if it uses what is tested, below the last definition.
    fn is_program(&self, source: &'a Source, statement: Node) -> bool {
        let reached = self.reached_from(source, statement);
        let reaches = |words: &[&str]| words.iter().any(|word| reached.contains(word));
        let is_below = |(home, definition): &(&Source, Node)| {
            home.path == source.path && definition.start_byte() > statement.start_byte()
        };
        let is_test = !reached.is_disjoint(&self.tested) && !self.nodes.iter().any(is_below);
        reaches(&ASKING) || (reaches(&PRINTING) && is_test)
    }

    /// The names whose values a statement may change. A call such as `fill(TABLE)` counts with its arguments and
    /// its functions, unless it gives values to what is tested, as the student's own tests do.
    fn changed_by(&self, source: &'a Source, statement: Node) -> Names<'a> {
        let mut names = set_by(source, statement);
        for call in lone_calls(statement) {
            let Some(arguments) = call.child_by_field_name("arguments") else { continue };
            let reached = self.reached_from(source, call);
            if arguments.named_child_count() > 0 && !reached.is_disjoint(&self.tested) {
                continue;
            }
            names.extend(identifiers(source, arguments));
            for &(home, function) in
                self.nodes.iter().filter(|(home, node)| reached.contains(name_of(home, *node)))
            {
                let body = function.child_by_field_name("body").unwrap_or(function);
                names.extend(set_by(home, body).intersection(&free_names(home, function)));
            }
        }
        names
    }
}

fn called_names<'a>(source: &'a Source, code: Node) -> Names<'a> {
    descendants(code)
        .filter(|node| is_field(*node, "call", "function"))
        .map(|name| source.text_of(name))
        .collect()
}

fn identifiers<'a>(source: &'a Source, code: Node) -> Names<'a> {
    descendants(code).filter(|node| node.kind() == "identifier").map(|name| source.text_of(name)).collect()
}

fn name_of<'a>(source: &'a Source, definition: Node) -> &'a str {
    let definition = definition.child_by_field_name("definition").unwrap_or(definition);
    definition.child_by_field_name("name").map_or("", |name| source.text_of(name))
}

/// The first string must stay a string, or `from __future__` would no longer come first.
fn stays_as_it_is(source: &Source, statement: Node) -> bool {
    let is_text = statement.named_child(0).is_some_and(|first| first.kind() == "string")
        && statement.kind() == "expression_statement"
        && source.text_of(statement).starts_with(['"', '\'']);
    is_text || source::is_definition(statement) || is_import(statement)
}

fn is_import(node: Node) -> bool {
    node.kind().contains("import") && node.kind().ends_with("statement")
}

/// As `try: import …` does. A loop that does is still the student's program.
fn defines_something(statement: Node) -> bool {
    matches!(statement.kind(), "if_statement" | "try_statement")
        && descendants(statement).any(|node| is_import(node) || source::is_definition(node))
        && !descendants(statement).any(|node| node.kind() == "while_statement")
}

fn is_assignment(statement: Node) -> bool {
    statement.kind() == "expression_statement"
        && statement.named_child(0).is_some_and(|first| first.kind() == "assignment")
}

fn is_field(node: Node, parent_kind: &str, field: &str) -> bool {
    node.parent().is_some_and(|parent| {
        parent.kind().ends_with(parent_kind) && parent.child_by_field_name(field) == Some(node)
    })
}
