//! Python source to an outline.
//!
//! A file's top level is a function: the entry's is `main`, and another's runs when it is imported.

use super::source;
use crate::language::Project;
use crate::outline::reader::{self, Declared, Grammar, Reader, Scope, parts, words};
use crate::outline::{Action, Base, ClassKind, Conventions, Naming, Outline, Pitfall, Role, Storage, Word};
use tree_sitter::Node;

const CONVENTIONS: Conventions = Conventions {
    naming: Naming::SnakeCase,
    keywords: &["continue", "break", "return", "pass", "raise", "import", "assert", "yield", "del"],
    types: &[
        (Word::Is(Base::Void), "None NoReturn"),
        (Word::Is(Base::Boolean), "bool"),
        (Word::Is(Base::Integer), "int"),
        (Word::Is(Base::Float), "float"),
        (Word::Is(Base::Text), "str"),
        (Word::Is(Base::Unknown), "Any object Union"),
        (Word::Sequence, "list List Sequence Iterable deque"),
        (Word::Wrapper, "Optional Final ClassVar"),
        (Word::Tuple, "tuple Tuple"),
    ],
    has_references: false,
    has_function_values: true,
    class_needs_functions: false,
    initializer: None,
    has_classes: true,
    integers_are_booleans: false,
    declares_fields: false,
    privacy: Some("Begin its name with an underscore."),
};

const TOP_LEVEL: &str = "the top level";
const PLACEHOLDERS: &[&str] =
    &["pass", "return", "return False", "return True", "return None", "raise NotImplementedError*"];
/// A type is looked for this deep in a value such as `[[" "] * 3] * 3`.
const DEEPEST_VALUE: usize = 6;

pub fn of(project: &Project) -> Outline {
    let grammar = Grammar {
        language: tree_sitter_python::LANGUAGE.into(),
        conventions: &CONVENTIONS,
        is_source: source::is_source,
        loops: &["while_statement", "for_statement", "for_in_clause"],
        imports: &["import_statement", "import_from_statement"],
        visit,
    };
    let mut outline = reader::read(&grammar, &project.sources, project.entry.as_deref());
    let in_entry =
        outline.functions.iter_mut().find(|function| Some(&function.place.file) == project.entry.as_ref());
    if let Some(top_level) = in_entry {
        top_level.role = Role::Main;
    }
    outline
}

fn visit<'a>(reader: &mut Reader<'a>, node: Node<'a>, scope: Scope<'a>) -> Option<Scope<'a>> {
    match node.kind() {
        "module" => return Some(reader.function(TOP_LEVEL, node, None, Role::Implicit)),
        "import_statement" | "import_from_statement" | "type" => return None,
        "class_definition" => return class(reader, node),
        "function_definition" => return function(reader, node, scope),
        "lambda" => return Some(Scope { is_deferred: true, ..scope }),
        "assignment" | "augmented_assignment" | "for_statement" => assignment(reader, node, scope),
        "identifier" => reader.step(node, scope, Action::Mention(reader.text(node).to_owned())),
        "keyword_argument" => reader.skip(node.child_by_field_name("name")?),
        "attribute" => {
            let name = node.child_by_field_name("attribute")?;
            reader.step(name, scope, Action::Member(reader.text(name).to_owned()));
            reader.skip(name);
            // `self.move` with no parentheses is a method that is kept to be called later.
            if reader.field_text(node, "object") == "self" {
                reader.call(node, Scope { is_deferred: true, ..scope }, reader.text(name), Some("self"));
            }
        }
        "call" => call(reader, node, scope),
        _ => {}
    }
    Some(scope)
}

fn class<'a>(reader: &mut Reader<'a>, node: Node<'a>) -> Option<Scope<'a>> {
    let name = node.child_by_field_name("name")?;
    let parents = reader.field_text(node, "superclasses");
    let kind = if parents.contains("Enum") || parents.contains("Protocol") {
        ClassKind::Other
    } else if parents.contains("NamedTuple") || decorators(reader, node).contains(&"dataclass") {
        ClassKind::Record
    } else {
        ClassKind::Class
    };
    reader.skip(name);
    Some(reader.class(name, kind, parents))
}

fn function<'a>(reader: &mut Reader<'a>, node: Node<'a>, scope: Scope<'a>) -> Option<Scope<'a>> {
    let (name_node, body) = (node.child_by_field_name("name")?, node.child_by_field_name("body")?);
    let owner = scope.owner.filter(|_| scope.function.is_none());
    let decorators = decorators(reader, node);
    let is_handed_over = decorators.iter().any(|name| !["staticmethod", "classmethod"].contains(name));
    let (name, role) = match (reader.text(name_node), owner) {
        ("__init__", Some(class)) => (class, Role::Constructor),
        (name, _) if is_handed_over || (name.starts_with("__") && name.ends_with("__")) => {
            (name, Role::Implicit)
        }
        (name, _) => (name, Role::Ordinary),
    };
    let inside = Scope { owner: scope.owner, ..reader.function(name, name_node, owner, role) };
    let returns = match node.child_by_field_name("return_type") {
        Some(annotation) => annotated_type(reader.text(annotation)),
        None if gives_a_value(body) => String::new(),
        None => "None".to_owned(),
    };
    reader.describe(inside, &returns, Some(body), PLACEHOLDERS);
    let is_text = |statement: &Node| statement.named_child(0).is_some_and(|first| first.kind() == "string");
    if let [docstring, rest @ ..] = parts(body).as_slice()
        && docstring.kind() == "expression_statement"
        && is_text(docstring)
    {
        let said = |statement: &Node| words(reader.text(*statement)).take(4).collect::<Vec<_>>().join(" ");
        let is_placeholder =
            |said: String| PLACEHOLDERS.contains(&&*said) || said.starts_with("raise NotImplemented");
        let is_empty = rest.iter().map(said).all(is_placeholder);
        reader.current(inside)?.is_empty = is_empty;
    }
    let has_receiver = owner.is_some() && !decorators.contains(&"staticmethod");
    for parameter in parts(node.child_by_field_name("parameters")?).into_iter().skip(has_receiver.into()) {
        let mut names = std::iter::successors(Some(parameter), |outer| outer.named_child(0));
        if let Some(name) = names.find(|inner| inner.kind() == "identifier") {
            let type_name = annotated_type(reader.field_text(parameter, "type"));
            reader.variable(inside, Declared::new(name, type_name, Storage::Parameter));
        }
    }
    reader.descend(body, inside);
    None
}

/// The last name of each: `dataclass` in `@dataclasses.dataclass(frozen=True)`.
fn decorators<'a>(reader: &Reader<'a>, definition: Node<'a>) -> Vec<&'a str> {
    let earlier = std::iter::successors(definition.prev_named_sibling(), Node::prev_named_sibling);
    let decorators = earlier.take_while(|node| node.kind() == "decorator");
    decorators.filter_map(|decorator| words(reader.text(decorator).split('(').next()?).last()).collect()
}

fn gives_a_value(body: Node) -> bool {
    let mut pending = vec![body];
    while let Some(node) = pending.pop() {
        match node.kind() {
            "yield" => return true,
            "return_statement" if parts(node).first().is_some_and(|value| value.kind() != "none") => {
                return true;
            }
            _ if source::is_definition(node) => {}
            _ => pending.extend(parts(node)),
        }
    }
    false
}

fn assignment<'a>(reader: &mut Reader<'a>, node: Node<'a>, scope: Scope<'a>) {
    let Some(left) = node.child_by_field_name("left") else { return };
    let value = node.child_by_field_name("right").filter(|_| node.kind() == "assignment");
    let is_unpacking = left.kind().contains("pattern");
    let type_name = match (node.child_by_field_name("type"), value) {
        (Some(annotation), _) => annotated_type(reader.text(annotation)),
        (None, Some(value)) if !is_unpacking => type_of_value(reader, value, DEEPEST_VALUE),
        _ => String::new(),
    };
    for target in if is_unpacking { parts(left) } else { vec![left] } {
        let is_new_global = declare(reader, node, scope, target, &type_name) == Some(Storage::Static);
        if !is_new_global {
            reader.write(node, scope, Some(target));
        }
    }
}

/// The first assignment to a name declares it. Returns where the new variable is kept.
fn declare<'a>(
    reader: &mut Reader<'a>,
    assignment: Node<'a>,
    scope: Scope<'a>,
    target: Node<'a>,
    type_name: &str,
) -> Option<Storage> {
    let function = reader.current(scope).map(|function| function.name == TOP_LEVEL);
    let (name, storage) = match (target.kind(), function) {
        ("attribute", _) if reader.field_text(target, "object") == "self" && scope.owner.is_some() => {
            (target.child_by_field_name("attribute")?, Storage::Instance)
        }
        // With an annotation, a name in a class's body describes each object.
        ("identifier", None) if assignment.child_by_field_name("type").is_some() => {
            (target, Storage::Instance)
        }
        ("identifier", None | Some(true)) => (target, Storage::Static),
        ("identifier", Some(false)) if !is_declared_global(reader, target) => (target, Storage::Local),
        _ => return None,
    };
    let text = reader.text(name);
    let known = match storage {
        Storage::Local => reader.current(scope)?.variables.iter_mut().find(|variable| variable.name == text),
        _ => reader.outline.fields.iter_mut().find(|field| {
            field.name == text && field.owner.as_deref() == scope.owner && field.storage == storage
        }),
    };
    if let Some(known) = known {
        if known.type_name.is_empty() && known.storage != Storage::Parameter {
            type_name.clone_into(&mut known.type_name);
        }
        return None;
    }
    let is_constant = !text.contains(char::is_lowercase);
    // A class's body has no steps, so a value there gets a function of its own.
    let value = assignment.child_by_field_name("right").filter(|_| function.is_none());
    reader.variable(
        scope,
        Declared {
            is_constant,
            is_private: text.starts_with('_'),
            value,
            ..Declared::new(name, type_name, storage)
        },
    );
    Some(storage)
}

/// Whether the function around a name has a `global` statement for it.
fn is_declared_global(reader: &Reader, name: Node) -> bool {
    let mut around = std::iter::successors(name.parent(), Node::parent);
    let body = around
        .find(|node| node.kind() == "function_definition")
        .and_then(|function| function.child_by_field_name("body"));
    let statements = body.map(parts).unwrap_or_default();
    let mut globals = statements.into_iter().filter(|statement| statement.kind() == "global_statement");
    globals.any(|statement| words(reader.text(statement)).any(|word| word == reader.text(name)))
}

fn call<'a>(reader: &mut Reader<'a>, node: Node<'a>, scope: Scope<'a>) {
    let Some(callee) = node.child_by_field_name("function") else { return };
    let object = callee.child_by_field_name("object");
    let name = match callee.kind() {
        "identifier" => reader.text(callee),
        "attribute" => reader.field_text(callee, "attribute"),
        _ => return,
    };
    let receiver = object.map(|object| reader.text(object));
    if matches!((receiver, name), (None, "input") | (Some("sys.stdin" | "stdin"), _)) {
        reader.step(node, scope, Action::ReadInput);
    }
    let first_argument = node.child_by_field_name("arguments").and_then(|arguments| arguments.named_child(0));
    if ["seed", "Random"].contains(&name) && first_argument.is_some_and(|seed| seed.kind() == "integer") {
        reader.pitfall(node, Pitfall::ConstantSeed);
    }
    reader.call(node, scope, name, receiver);
    reader.skip(callee);
    if let Some(object) = object {
        reader.descend(object, scope);
    }
}

/// An annotation as the outline writes types: `list[int]` is `list<int>`.
fn annotated_type(annotation: &str) -> String {
    let written = annotation.trim_matches(['"', '\'']).replace('[', "<").replace(']', ">");
    match written.split_once('|') {
        Some((kind, other)) if other.trim() == "None" => kind.trim().to_owned(),
        Some(_) => String::new(),
        // How long such a tuple is, and of what, is not said.
        None if ["tuple", "Tuple"].contains(&written.as_str()) || written.contains("...") => String::new(),
        None => written,
    }
}

/// The type that a value plainly has. Empty for any other.
fn type_of_value(reader: &Reader, value: Node, depth: usize) -> String {
    let inner = |node: Option<Node>| match (node, depth) {
        (Some(node), 1..) => type_of_value(reader, node, depth - 1),
        _ => String::new(),
    };
    let list_of =
        |element: String| if element.is_empty() { "list".to_owned() } else { format!("list<{element}>") };
    match value.kind() {
        "integer" => "int".to_owned(),
        "float" => "float".to_owned(),
        "true" | "false" => "bool".to_owned(),
        "string" | "concatenated_string" => "str".to_owned(),
        "dictionary" | "dictionary_comprehension" => "dict".to_owned(),
        "list" | "list_comprehension" => list_of(inner(parts(value).first().copied())),
        "tuple" => {
            let members: Vec<String> =
                parts(value).into_iter().take(8).map(|member| inner(Some(member))).collect();
            format!("tuple<{}>", members.join(", "))
        }
        "unary_operator" => inner(value.child_by_field_name("argument")),
        "binary_operator" => Some(inner(value.child_by_field_name("left")))
            .filter(|left| left.starts_with("list"))
            .unwrap_or_default(),
        "call" => match reader.field_text(value, "function") {
            "input" => "str".to_owned(),
            name @ ("int" | "float" | "str" | "bool" | "list" | "dict") => name.to_owned(),
            name if name.starts_with(char::is_uppercase) && !name.contains(['.', '(']) => name.to_owned(),
            _ => String::new(),
        },
        _ => String::new(),
    }
}
