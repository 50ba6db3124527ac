//! Java source to an outline.

use crate::language::Project;
use crate::outline::reader::{self, Declared, Grammar, Reader, Scope, fields, parts, words};
use crate::outline::{Action, Base, ClassKind, Conventions, Naming, Outline, Pitfall, Role, Storage, Word};
use tree_sitter::Node;

const CONVENTIONS: Conventions = Conventions {
    naming: Naming::CamelCase,
    keywords: &["new", "switch", "continue", "break", "return", "throw", "catch", "import", "assert"],
    types: &[
        (Word::Is(Base::Void), "void"),
        (Word::Is(Base::Boolean), "boolean Boolean"),
        (Word::Is(Base::Integer), "int long short byte Integer Long Short Byte"),
        (Word::Is(Base::Float), "double float Double Float"),
        (Word::Is(Base::Character), "char Character"),
        (Word::Is(Base::Text), "String CharSequence StringBuilder StringBuffer"),
        (Word::Is(Base::Unknown), "var"),
        (Word::Sequence, "List ArrayList LinkedList Vector Stack Deque ArrayDeque Queue"),
        (Word::Point, "Point Point2D Dimension"),
    ],
    has_references: false,
    has_function_values: false,
    class_needs_functions: false,
    initializer: None,
    has_classes: true,
    integers_are_booleans: false,
    declares_fields: true,
    privacy: Some("Declare it `private`."),
};

const PLACEHOLDERS: &[&str] =
    &["return", "return false", "return true", "return null", "throw new UnsupportedOperationException*"];
const READS: &[&str] = &["next", "nextLine", "hasNext", "hasNextLine", "readLine", "read", "readln"];
const CALLED_BY_THE_LIBRARY: &[&str] =
    &["toString", "equals", "hashCode", "compareTo", "compare", "iterator", "actionPerformed", "keyPressed"];

pub fn of(project: &Project) -> Outline {
    let grammar = Grammar {
        language: tree_sitter_java::LANGUAGE.into(),
        conventions: &CONVENTIONS,
        is_source: |name| name.to_lowercase().ends_with(".java"),
        loops: &["while_statement", "do_statement", "for_statement", "enhanced_for_statement"],
        imports: &["import_declaration"],
        visit,
    };
    reader::read(&grammar, &project.sources, project.entry.as_deref())
}

fn visit<'a>(reader: &mut Reader<'a>, node: Node<'a>, scope: Scope<'a>) -> Option<Scope<'a>> {
    let deferred = Scope { is_deferred: true, ..scope };
    match node.kind() {
        "class_declaration" => return class(reader, node, ClassKind::Class),
        "record_declaration" => return class(reader, node, ClassKind::Record),
        "enum_declaration" | "interface_declaration" => return class(reader, node, ClassKind::Other),
        // An anonymous class's methods are lambdas in all but form.
        "method_declaration" if scope.function.is_some() => return Some(deferred),
        "lambda_expression" => return Some(deferred),
        "method_declaration" | "constructor_declaration" | "compact_constructor_declaration" => {
            return method(reader, node, scope);
        }
        "static_initializer" => return Some(reader.function("", node, scope.owner, Role::Implicit)),
        "block" if scope.function.is_none() => {
            return Some(reader.function(
                scope.owner.unwrap_or_default(),
                node,
                scope.owner,
                Role::Constructor,
            ));
        }
        "field_declaration" | "constant_declaration" | "local_variable_declaration" => {
            return variables(reader, node, scope);
        }
        "formal_parameter" | "enhanced_for_statement" => {
            let storage = match (node.kind(), scope.function) {
                ("formal_parameter", None) => Storage::Instance,
                ("formal_parameter", _) if !scope.is_deferred => Storage::Parameter,
                _ => Storage::Local,
            };
            let type_name = [reader.field_text(node, "type"), reader.field_text(node, "dimensions")].concat();
            let declared = Declared::new(node.child_by_field_name("name")?, type_name, storage);
            // A record's components are private.
            reader.variable(scope, Declared { is_private: storage == Storage::Instance, ..declared });
        }
        "spread_parameter" if !scope.is_deferred => {
            let pieces = parts(node);
            let element = pieces.iter().find(|piece| piece.kind() != "modifiers")?;
            let type_name = format!("{}[]", reader.text(*element));
            let name = pieces.last()?.child_by_field_name("name")?;
            reader.variable(scope, Declared::new(name, type_name, Storage::Parameter));
        }
        _ => expression(reader, node, scope),
    }
    Some(scope)
}

fn class<'a>(reader: &mut Reader<'a>, node: Node<'a>, kind: ClassKind) -> Option<Scope<'a>> {
    Some(reader.class(node.child_by_field_name("name")?, kind, reader.field_text(node, "superclass")))
}

fn method<'a>(reader: &mut Reader<'a>, node: Node<'a>, scope: Scope<'a>) -> Option<Scope<'a>> {
    let (name_node, body) = (node.child_by_field_name("name")?, node.child_by_field_name("body")?);
    let name = reader.text(name_node);
    let is_callback = name == "run" && has_modifier(reader, node, "Override");
    let role = match name {
        // With another name it is a method that lacks its return type.
        _ if node.kind() != "method_declaration" && scope.owner == Some(name) => Role::Constructor,
        "main" => Role::Main,
        _ if is_callback || CALLED_BY_THE_LIBRARY.contains(&name) => Role::Implicit,
        _ => Role::Ordinary,
    };
    let inside = reader.function(name, name_node, scope.owner, role);
    reader.describe(inside, reader.field_text(node, "type"), Some(body), PLACEHOLDERS);
    reader.skip(name_node);
    Some(inside)
}

fn variables<'a>(reader: &mut Reader<'a>, node: Node<'a>, scope: Scope<'a>) -> Option<Scope<'a>> {
    let is_static = node.kind() == "constant_declaration" || has_modifier(reader, node, "static");
    let storage = match scope.function {
        Some(_) => Storage::Local,
        None if is_static => Storage::Static,
        None => Storage::Instance,
    };
    for declarator in fields(node, "declarator") {
        let type_name =
            [reader.field_text(node, "type"), reader.field_text(declarator, "dimensions")].concat();
        let declared = Declared {
            is_constant: has_modifier(reader, node, "final"),
            is_private: has_modifier(reader, node, "private"),
            value: declarator.child_by_field_name("value"),
            ..Declared::new(declarator.child_by_field_name("name")?, type_name, storage)
        };
        reader.variable(scope, declared);
    }
    (storage == Storage::Local).then_some(scope)
}

fn expression<'a>(reader: &mut Reader<'a>, node: Node<'a>, scope: Scope<'a>) {
    let child = |field| node.child_by_field_name(field);
    match node.kind() {
        "identifier" => reader.step(node, scope, Action::Mention(reader.text(node).to_owned())),
        "field_access" => {
            if let Some(field) = child("field") {
                reader.step(field, scope, Action::Member(reader.text(field).to_owned()));
                reader.skip(field);
            }
        }
        "method_invocation" => {
            let Some(name_node) = child("name") else { return };
            let (name, receiver) =
                (reader.text(name_node), child("object").map(|object| reader.text(object)));
            if receiver.is_some() && READS.contains(&name) {
                reader.step(node, scope, Action::ReadInput);
            }
            reader.call(node, scope, name, receiver);
            reader.skip(name_node);
        }
        "method_reference" => {
            let (target, name) = reader.text(node).rsplit_once("::").unwrap_or_default();
            let name = if name.trim() == "new" { target } else { name };
            reader.call(node, Scope { is_deferred: true, ..scope }, name.trim(), None);
        }
        "object_creation_expression" => {
            let class = reader.field_text(node, "type").split('<').next().and_then(|path| words(path).last());
            reader.call(node, scope, class.unwrap_or_default(), None);
            let arguments = child("arguments").map(parts).unwrap_or_default();
            if class == Some("Random")
                && arguments.iter().any(|seed| seed.kind().ends_with("integer_literal"))
            {
                reader.pitfall(node, Pitfall::ConstantSeed);
            }
        }
        "assignment_expression" => reader.write(node, scope, child("left")),
        "update_expression" => reader.write(node, scope, node.named_child(0)),
        "binary_expression" if matches!(reader.field_text(node, "operator"), "==" | "!=") => {
            let sides = ["left", "right"].map(|side| reader.field_text(node, side));
            let mut is_string = |side: &str| {
                let variable = reader.current(scope).and_then(|function| function.variable(side));
                side.starts_with('"') || variable.is_some_and(|variable| variable.type_name == "String")
            };
            if !sides.contains(&"null") && (is_string(sides[0]) || is_string(sides[1])) {
                reader.pitfall(node, Pitfall::StringIdentity);
            }
        }
        _ => {}
    }
}

fn has_modifier(reader: &Reader, node: Node, modifier: &str) -> bool {
    let modifiers = node.child(0).filter(|first| first.kind() == "modifiers");
    modifiers.is_some_and(|modifiers| words(reader.text(modifiers)).any(|word| word == modifier))
}
