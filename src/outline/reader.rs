//! What the languages share in turning a syntax tree into an outline.
//!
//! The walk keeps its own stack, so no depth of nesting overflows the thread's.

use super::{
    Action, Class, ClassKind, Conventions, Function, Import, Outline, Pitfall, Role, Step, Storage, Unread,
    Variable, slips,
};
use crate::common::files::Files;
use crate::model::program::Place;
use std::collections::{BTreeMap, HashSet};
use std::ops::ControlFlow;
use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

/// The parser reports once per hundred operations. This many is a few megabytes of source, and
/// unlike a time limit it gives the same outline on every machine.
const MOST_PARSER_REPORTS: usize = 40_000;
/// A syntax error over more lines than this may hide anything, and so may more errors than this.
const LONGEST_SLIP: usize = 3;
const MOST_SLIPS: usize = 8;

/// One language's part of the work.
pub struct Grammar {
    pub language: tree_sitter::Language,
    pub conventions: &'static Conventions,
    pub is_source: fn(&str) -> bool,
    pub loops: &'static [&'static str],
    pub imports: &'static [&'static str],
    /// Notes what a node declares or does. Returns the scope of its children, or `None` to leave them out.
    pub visit: for<'a> fn(&mut Reader<'a>, Node<'a>, Scope<'a>) -> Option<Scope<'a>>,
}

/// Where a node stands.
#[derive(Clone, Copy, Default)]
pub struct Scope<'a> {
    pub owner: Option<&'a str>,
    /// An index into the outline's functions.
    pub function: Option<usize>,
    pub is_deferred: bool,
}

pub struct Reader<'a> {
    pub outline: &'a mut Outline,
    file: &'a str,
    source: &'a str,
    pending: Vec<(Node<'a>, Scope<'a>)>,
    skipped: HashSet<usize>,
}

/// Outlines the sources. `entry` names the file whose `main` is the program's.
pub fn read(grammar: &Grammar, sources: &Files, entry: Option<&str>) -> Outline {
    let mut files: Vec<_> = sources.iter().filter(|(name, _)| (grammar.is_source)(name)).collect();
    files.sort_by_key(|(name, _)| Some(name.as_str()) != entry);
    let mut outline = Outline {
        conventions: grammar.conventions,
        classes: Vec::new(),
        fields: Vec::new(),
        functions: Vec::new(),
        aliases: BTreeMap::new(),
        imports: Vec::new(),
        unread: Vec::new(),
        pitfalls: Vec::new(),
        top: files.first().map(|(name, _)| Place { file: (*name).clone(), line: 1 }),
    };
    let mut parser = Parser::new();
    parser.set_language(&grammar.language).expect("the grammar suits this tree-sitter");
    for (file, bytes) in files {
        let source = String::from_utf8_lossy(bytes).into_owned();
        let Some((source, tree)) = slips::mended(source, |text| parse(&mut parser, text)) else {
            outline.unread.push(Unread { place: Place { file: file.clone(), line: 1 }, text: None });
            continue;
        };
        let pending = vec![(tree.root_node(), Scope::default())];
        let mut reader =
            Reader { outline: &mut outline, file, source: &source, pending, skipped: HashSet::new() };
        // A missing semicolon hides nothing.
        slips::faults(&tree).filter(|fault| fault.kind() != ";").for_each(|fault| reader.note_unread(fault));
        reader.walk(grammar);
    }
    for other_main in outline.functions.iter_mut().filter(|function| function.role == Role::Main).skip(1) {
        other_main.role = Role::Ordinary;
    }
    for function in &mut outline.functions {
        function.steps.sort_by_key(|step| step.offset);
    }
    // `typedef struct Room Room` says nothing new.
    outline.aliases.retain(|name, meaning| name != meaning);
    outline
}

/// `None` for a source that is too much work.
pub fn parse(parser: &mut Parser, source: &str) -> Option<Tree> {
    let mut reports = 0;
    let mut count_work = |_: &ParseState| {
        reports += 1;
        if reports > MOST_PARSER_REPORTS { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let options = ParseOptions::new().progress_callback(&mut count_work);
    let mut rest = |offset: usize, _| source.as_bytes().get(offset..).unwrap_or_default();
    parser.reset();
    parser.parse_with_options(&mut rest, None, Some(options))
}

/// A node's named children, comments aside.
pub fn parts(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).filter(|child| !child.kind().ends_with("comment")).collect()
}

/// All of a node's children in one field.
pub fn fields<'a>(node: Node<'a>, field: &str) -> Vec<Node<'a>> {
    node.children_by_field_name(field, &mut node.walk()).collect()
}

/// The identifiers and keywords in a piece of source.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty())
}

impl<'a> Reader<'a> {
    fn walk(mut self, grammar: &Grammar) {
        while let Some((node, scope)) = self.pending.pop() {
            if self.skipped.contains(&node.id()) {
                continue;
            }
            if grammar.imports.contains(&node.kind()) {
                let text = self.text(node).split("//").next().unwrap_or_default().to_owned();
                self.outline.imports.push(Import { text, place: self.place(node) });
            }
            if grammar.loops.contains(&node.kind()) {
                self.step_before(node, scope, Action::LoopStart);
                self.step(node, scope, Action::LoopEnd);
            }
            if matches!(self.field_text(node, "condition"), "false" | "(false)" | "0" | "(0)")
                && let Some(never_run) = node.child_by_field_name("consequence")
            {
                self.skip(never_run);
            }
            if let Some(inner) = (grammar.visit)(&mut self, node, scope) {
                self.pending.extend(parts(node).into_iter().rev().map(|child| (child, inner)));
            }
        }
    }

    fn note_unread(&mut self, error: Node) {
        let (first, last) = (error.start_position().row, error.end_position().row);
        let is_slip = last - first < LONGEST_SLIP && self.outline.unread.len() < MOST_SLIPS;
        let lines = || {
            self.source.lines().take(last + 2).skip(first.saturating_sub(1)).collect::<Vec<_>>().join("\n")
        };
        self.outline.unread.push(Unread { place: self.place(error), text: is_slip.then(lines) });
    }

    /// Has a node visited, in a scope of its own.
    pub fn descend(&mut self, node: Node<'a>, scope: Scope<'a>) {
        self.pending.push((node, scope));
    }

    /// Leaves a node out of the walk.
    pub fn skip(&mut self, node: Node) {
        self.skipped.insert(node.id());
    }

    pub fn text(&self, node: Node) -> &'a str {
        self.source.get(node.byte_range()).unwrap_or_default()
    }

    /// The text of a node's field, which is empty if it has none.
    pub fn field_text(&self, node: Node, field: &str) -> &'a str {
        node.child_by_field_name(field).map_or("", |child| self.text(child))
    }

    fn place(&self, node: Node) -> Place {
        Place { file: self.file.to_owned(), line: node.start_position().row + 1 }
    }

    /// Adds a class, and returns the scope of its members.
    pub fn class(&mut self, name: Node, kind: ClassKind, parents: &str) -> Scope<'a> {
        let parents = words(parents).map(str::to_owned).collect();
        let (place, name) = (self.place(name), self.text(name));
        self.outline.classes.push(Class { name: name.to_owned(), kind, parents, place });
        Scope { owner: Some(name), ..Scope::default() }
    }

    pub fn alias(&mut self, name: &str, meaning: &str) {
        self.outline.aliases.insert(name.to_owned(), meaning.to_owned());
    }

    /// Adds a function with no parameters or steps as yet, and returns the scope of its body.
    pub fn function(&mut self, name: &str, at: Node, owner: Option<&'a str>, role: Role) -> Scope<'a> {
        self.outline.functions.push(Function {
            name: name.to_owned(),
            owner: owner.map(str::to_owned),
            role,
            variables: Vec::new(),
            returns: String::new(),
            is_empty: false,
            initializes: false,
            steps: Vec::new(),
            place: self.place(at),
        });
        Scope { owner, function: Some(self.outline.functions.len() - 1), is_deferred: false }
    }

    /// The function that a scope is in.
    pub fn current(&mut self, scope: Scope) -> Option<&mut Function> {
        self.outline.functions.get_mut(scope.function?)
    }

    /// Notes what a function returns, and whether its body is no more than one of the placeholders.
    pub fn describe(&mut self, scope: Scope, returns: &str, body: Option<Node>, placeholders: &[&str]) {
        let statements = body.map(parts).unwrap_or_default();
        let is_empty = statements.iter().all(|statement| {
            let first_words: Vec<&str> = words(self.text(*statement)).take(4).collect();
            let said = first_words.join(" ");
            let matches = |placeholder: &&str| match placeholder.strip_suffix('*') {
                Some(start) => said.starts_with(start),
                None => said == *placeholder,
            };
            said.is_empty() || placeholders.iter().any(matches)
        });
        if let Some(function) = self.current(scope) {
            (function.returns, function.is_empty) = (returns.to_owned(), is_empty);
        }
    }

    /// Adds a variable: to the function if it is a parameter or a local, and else to the outline.
    pub fn variable(&mut self, scope: Scope<'a>, declared: Declared<'a>) {
        let Declared { name, type_name, storage, is_constant, is_private, value } = declared;
        let variable = Variable {
            name: self.text(name).to_owned(),
            owner: scope.owner.map(str::to_owned),
            storage,
            type_name: type_name.split_whitespace().collect::<Vec<_>>().join(" "),
            is_constant,
            is_private,
            has_initial_value: value.is_some(),
            place: self.place(name),
        };
        self.skip(name);
        if matches!(storage, Storage::Parameter | Storage::Local) {
            if let Some(function) = self.current(scope) {
                function.variables.push(variable);
            }
            return;
        }
        if let Some(value) = value {
            let expansion = self.function(&variable.name, name, scope.owner, Role::Expansion);
            self.descend(value, expansion);
        }
        self.outline.fields.push(variable);
    }

    /// Adds a step that happens once all of the node has been evaluated.
    pub fn step(&mut self, node: Node, scope: Scope, action: Action) {
        self.step_at(node, node.end_byte(), scope, action);
    }

    /// Adds a step that comes before those within the node.
    pub fn step_before(&mut self, node: Node, scope: Scope, action: Action) {
        self.step_at(node, node.start_byte(), scope, action);
    }

    fn step_at(&mut self, node: Node, offset: usize, scope: Scope, action: Action) {
        let step =
            Step { action, line: node.start_position().row + 1, is_deferred: scope.is_deferred, offset };
        if let Some(function) = self.current(scope) {
            function.steps.push(step);
        }
    }

    pub fn call(&mut self, node: Node, scope: Scope, name: &str, receiver: Option<&str>) {
        // A long receiver is a chain of calls, whose type is not known anyway.
        let receiver = receiver.map(|text| if text.len() > 80 { "()" } else { text }.to_owned());
        self.step(node, scope, Action::Call { name: name.to_owned(), receiver });
    }

    /// Notes a change to `target`, which is named by its last word outside any index.
    pub fn write(&mut self, node: Node, scope: Scope, target: Option<Node>) {
        let path = target.and_then(|target| self.text(target).split('[').next()).unwrap_or_default();
        if let Some(name) = words(path).last() {
            self.step(node, scope, Action::Write(name.to_owned()));
        }
    }

    pub fn pitfall(&mut self, node: Node, pitfall: Pitfall) {
        self.outline.pitfalls.push((pitfall, self.place(node)));
    }
}

/// A variable as a language finds it.
pub struct Declared<'a> {
    pub name: Node<'a>,
    pub type_name: String,
    pub storage: Storage,
    pub is_constant: bool,
    pub is_private: bool,
    /// A field's initial value, which [`Reader::variable`] has visited.
    pub value: Option<Node<'a>>,
}

impl<'a> Declared<'a> {
    pub fn new(name: Node<'a>, type_name: impl Into<String>, storage: Storage) -> Self {
        Self {
            name,
            type_name: type_name.into(),
            storage,
            is_constant: false,
            is_private: false,
            value: None,
        }
    }
}
