//! Rust source to an outline.

use crate::language::Project;
use crate::model::program::Place;
use crate::outline::reader::{self, Declared, Grammar, Reader, Scope, fields, parts, words};
use crate::outline::{Action, Base, ClassKind, Conventions, Naming, Outline, Pitfall, Role, Storage, Word};
use std::collections::HashSet;
use tree_sitter::Node;

const CONVENTIONS: Conventions = Conventions {
    naming: Naming::SnakeCase,
    keywords: &["move", "match", "type", "loop", "use", "mod", "continue", "break", "return", "yield", "try"],
    types: &[
        (Word::Is(Base::Boolean), "bool"),
        (Word::Is(Base::Integer), "i8 i16 i32 i64 i128 isize u16 u32 u64 u128 usize"),
        (Word::Is(Base::Byte), "u8"),
        (Word::Is(Base::Float), "f32 f64"),
        (Word::Is(Base::Character), "char"),
        (Word::Is(Base::Text), "str String Cow"),
        (Word::Is(Base::Unknown), "_"),
        (Word::Sequence, "Vec VecDeque LinkedList"),
        (Word::Wrapper, "Box Rc Arc RefCell Mutex Option Result"),
    ],
    has_references: true,
    has_function_values: true,
    class_needs_functions: true,
    initializer: Some("a struct literal"),
    has_classes: true,
    integers_are_booleans: false,
    declares_fields: true,
    privacy: Some("Leave out its `pub`."),
};

const PLACEHOLDERS: &[&str] =
    &["return", "false", "true", "return false", "return true", "todo", "todo *", "unimplemented*"];
const CALLED_BY_THE_LIBRARY: &[&str] = &["fmt", "drop", "eq", "cmp", "partial_cmp", "index", "from_str"];

pub fn of(project: &Project) -> Outline {
    let grammar = Grammar {
        language: tree_sitter_rust::LANGUAGE.into(),
        conventions: &CONVENTIONS,
        is_source: |name| name.to_lowercase().ends_with(".rs"),
        loops: &["while_expression", "loop_expression", "for_expression"],
        imports: &["use_declaration"],
        visit,
    };
    let mut outline = reader::read(&grammar, &project.sources, project.entry.as_deref());
    let calls =
        |start| outline.steps().any(|(_, step)| step.call().is_some_and(|name| name.starts_with(start)));
    let (flushes, trims) =
        (calls("flush"), ["trim", "split", "pop", "strip", "starts_with", "next"].into_iter().any(calls));
    let prompts = prompts(&outline);
    outline.pitfalls.retain(|(pitfall, place)| match pitfall {
        Pitfall::UnflushedPrompt => !flushes && prompts.contains(place),
        Pitfall::UntrimmedLine => !trims,
        _ => true,
    });
    outline
}

/// Each `print!` that is the last output before a read.
fn prompts(outline: &Outline) -> Vec<Place> {
    let readers = outline.steps().filter(|(_, step)| step.action == Action::ReadInput);
    let readers: HashSet<&str> = readers.map(|(function, _)| function.name.as_str()).collect();
    let mut prompts = Vec::new();
    for function in &outline.functions {
        let mut last_print = None;
        for step in &function.steps {
            match &step.action {
                Action::Mention(name) if name == "print" => last_print = Some(step),
                Action::Mention(name) if name == "println" => last_print = None,
                action
                    if *action == Action::ReadInput
                        || step.call().is_some_and(|name| readers.contains(name)) =>
                {
                    prompts.extend(last_print.take().map(|print| function.place_of(print)));
                }
                _ => {}
            }
        }
    }
    prompts
}

fn visit<'a>(reader: &mut Reader<'a>, node: Node<'a>, scope: Scope<'a>) -> Option<Scope<'a>> {
    let child = |field| node.child_by_field_name(field);
    let type_name = reader.field_text(node, "type");
    match node.kind() {
        "struct_item" => return Some(reader.class(child("name")?, ClassKind::Record, "")),
        "trait_item" => return Some(reader.class(child("name")?, ClassKind::Other, "")),
        "enum_item" => {
            reader.class(child("name")?, ClassKind::Other, "");
            return None;
        }
        "impl_item" => return Some(Scope { owner: last_name(type_name), ..Scope::default() }),
        "function_item" => return function(reader, node, scope),
        "closure_expression" => return Some(Scope { is_deferred: true, ..scope }),
        "macro_definition" => {
            return Some(reader.function(reader.field_text(node, "name"), node, None, Role::Expansion));
        }
        "attribute_item" if matches!(reader.text(node), "#[cfg(test)]" | "#[test]") => {
            reader.skip(node.next_named_sibling()?);
        }
        "attribute_item" | "function_signature_item" => return None,
        "type_item" => reader.alias(reader.field_text(node, "name"), type_name),
        "use_as_clause" => reader.alias(reader.field_text(node, "alias"), reader.field_text(node, "path")),
        "field_declaration" => {
            let declared = Declared::new(child("name")?, type_name, Storage::Instance);
            let is_private = !parts(node).iter().any(|part| part.kind() == "visibility_modifier");
            reader.variable(scope, Declared { is_private, ..declared });
        }
        "ordered_field_declaration_list" => {
            for member in fields(node, "type") {
                let declared = Declared::new(member, reader.text(member), Storage::Instance);
                let is_private =
                    member.prev_sibling().is_none_or(|word| word.kind() != "visibility_modifier");
                reader.variable(scope, Declared { is_private, ..declared });
            }
        }
        "const_item" | "static_item" => {
            let is_constant = !parts(node).iter().any(|part| part.kind() == "mutable_specifier");
            let declared = Declared::new(child("name")?, type_name, Storage::Static);
            reader.variable(scope, Declared { is_constant, value: child("value"), ..declared });
            return None;
        }
        "parameter" if !scope.is_deferred => {
            reader.variable(scope, Declared::new(child("pattern")?, type_name, Storage::Parameter));
        }
        "let_declaration" | "let_condition" | "for_expression" => {
            let pattern = child("pattern")?;
            let is_name = |part: &Node| part.kind() == "identifier";
            if is_name(&pattern) {
                reader.variable(scope, Declared::new(pattern, type_name, Storage::Local));
            }
            for name in parts(pattern).into_iter().filter(is_name) {
                reader.variable(scope, Declared::new(name, "", Storage::Local));
            }
        }
        _ => expression(reader, node, scope),
    }
    Some(scope)
}

fn function<'a>(reader: &mut Reader<'a>, node: Node<'a>, scope: Scope<'a>) -> Option<Scope<'a>> {
    let (name_node, body) = (node.child_by_field_name("name")?, node.child_by_field_name("body")?);
    let name = plain_name(reader.text(name_node));
    // A function within a function belongs to no type.
    let owner = scope.owner.filter(|_| scope.function.is_none());
    let returns = node.child_by_field_name("return_type").map_or("()", |returns| reader.text(returns));
    let takes_self = words(reader.field_text(node, "parameters")).any(|word| word == "self");
    let makes_one = !takes_self && words(returns).any(|word| word == "Self" || Some(word) == owner);
    let role = match (name, owner) {
        ("main", None) => Role::Main,
        (_, Some(_)) if CALLED_BY_THE_LIBRARY.contains(&name) => Role::Implicit,
        (_, Some(_)) if name == "new" || makes_one => Role::Constructor,
        _ => Role::Ordinary,
    };
    let inside = reader.function(name, name_node, owner, role);
    reader.describe(inside, returns, Some(body), PLACEHOLDERS);
    reader.skip(name_node);
    if role == Role::Constructor
        && ["new", "from", "with", "default"].iter().any(|start| name.starts_with(start))
    {
        for statement in parts(body) {
            if let Some(set) = plain_assignment(reader, statement) {
                reader.step_before(statement, inside, set);
            }
        }
    }
    Some(inside)
}

/// `made.field = value;` where the struct literal could have said the same.
fn plain_assignment(reader: &Reader, statement: Node) -> Option<Action> {
    let assignment = statement.named_child(0).filter(|node| node.kind() == "assignment_expression")?;
    let (_, name) = reader.field_text(assignment, "left").split_once('.')?;
    let mut value = assignment.child_by_field_name("right")?;
    if value.kind() == "unary_expression" {
        value = value.named_child(0)?;
    }
    let from = match value.kind() {
        "identifier" => Some(reader.text(value).to_owned()),
        kind if kind.ends_with("_literal") => None,
        _ => return None,
    };
    Some(Action::Set { name: name.to_owned(), from })
}

fn expression<'a>(reader: &mut Reader<'a>, node: Node<'a>, scope: Scope<'a>) {
    let text = plain_name(reader.text(node));
    match node.kind() {
        "identifier" if text == "stdin" => reader.step(node, scope, Action::ReadInput),
        "identifier" => reader.step(node, scope, Action::Mention(text.to_owned())),
        "field_identifier" => reader.step(node, scope, Action::Member(text.to_owned())),
        "call_expression" => drop(call(reader, node, scope)),
        "scoped_identifier" => {
            let (name, path) = (reader.field_text(node, "name"), reader.field_text(node, "path"));
            reader.call(node, Scope { is_deferred: true, ..scope }, plain_name(name), Some(path));
        }
        "token_tree" => macro_arguments(reader, node, scope),
        "macro_invocation" if reader.field_text(node, "macro") == "print" && !text.contains("\\n\"") => {
            reader.pitfall(node, Pitfall::UnflushedPrompt);
        }
        "struct_expression" => note_literal(reader, scope),
        "assignment_expression" | "compound_assignment_expr" => {
            reader.write(node, scope, node.child_by_field_name("left"));
        }
        _ => {}
    }
}

fn call<'a>(reader: &mut Reader<'a>, node: Node<'a>, scope: Scope<'a>) -> Option<()> {
    let mut callee = node.child_by_field_name("function")?;
    if callee.kind() == "generic_function" {
        callee = callee.child_by_field_name("function")?;
    }
    let child = |field| callee.child_by_field_name(field);
    let (receiver, name_node) = match callee.kind() {
        "field_expression" => (child("value"), child("field")?),
        "scoped_identifier" => (child("path"), child("name")?),
        "identifier" => (None, callee),
        _ => return None,
    };
    let name = plain_name(reader.text(name_node));
    if receiver.is_none() && (name == "Self" || Some(name) == scope.owner) {
        note_literal(reader, scope);
    }
    note_call(reader, node, scope, name, receiver.map(|receiver| reader.text(receiver)));
    reader.skip(if callee.kind() == "field_expression" { name_node } else { callee });
    Some(())
}

/// A macro's arguments are bare tokens, in which a name before parentheses is a call.
fn macro_arguments<'a>(reader: &mut Reader<'a>, node: Node<'a>, scope: Scope<'a>) {
    let tokens: Vec<Node> = node.children(&mut node.walk()).collect();
    let text_at =
        |reader: &Reader<'a>, index: usize| tokens.get(index).map_or("", |token| reader.text(*token));
    for (index, token) in tokens.iter().enumerate().filter(|(_, token)| token.kind() == "identifier") {
        let (name, before) = (plain_name(reader.text(*token)), text_at(reader, index.wrapping_sub(1)));
        if text_at(reader, index + 1).starts_with('(') {
            let receiver = matches!(before, "." | "::").then(|| text_at(reader, index.wrapping_sub(2)));
            note_call(reader, tokens[index + 1], scope, name, receiver);
            reader.skip(*token);
        } else if before == "." {
            reader.step(*token, scope, Action::Member(name.to_owned()));
            reader.skip(*token);
        }
    }
}

fn note_call(reader: &mut Reader, node: Node, scope: Scope, name: &str, receiver: Option<&str>) {
    if matches!(name, "stdin" | "read_line") {
        reader.step(node, scope, Action::ReadInput);
    }
    if name == "read_line" {
        reader.pitfall(node, Pitfall::UntrimmedLine);
    }
    reader.call(node, scope, name, receiver);
}

fn note_literal(reader: &mut Reader, scope: Scope) {
    if let Some(function) = reader.current(scope) {
        function.initializes = true;
    }
}

/// `game::Maze<'a>` as `Maze`.
fn last_name(path: &str) -> Option<&str> {
    words(path.split('<').next()?).last()
}

fn plain_name(identifier: &str) -> &str {
    identifier.trim_start_matches("r#")
}
