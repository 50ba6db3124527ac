//! C or C++ source to an outline.

use super::Lang;
use crate::language::Project;
use crate::outline::reader::{self, Declared, Grammar, Reader, Scope, fields, parts, words};
use crate::outline::{Action, Base, ClassKind, Conventions, Naming, Outline, Pitfall, Role, Storage, Word};
use tree_sitter::Node;

const CONVENTIONS: Conventions = Conventions {
    naming: Naming::AsGiven,
    keywords: &[
        "new", "delete", "switch", "continue", "break", "return", "throw", "catch", "union", "register",
    ],
    types: &[
        (Word::Is(Base::Void), "void"),
        (Word::Is(Base::Boolean), "bool"),
        (Word::Is(Base::Integer), "int long short unsigned signed size_t ssize_t ptrdiff_t size_type"),
        (Word::Is(Base::Integer), "int16_t int32_t int64_t uint16_t uint32_t uint64_t uint"),
        (Word::Is(Base::Byte), "int8_t uint8_t"),
        (Word::Is(Base::Float), "double float"),
        (Word::Is(Base::Character), "char wchar_t"),
        (Word::Is(Base::Text), "string wstring string_view basic_string"),
        (Word::Is(Base::Unknown), "auto iterator"),
        (Word::Sequence, "vector array deque list stack queue valarray span"),
        (Word::Wrapper, "unique_ptr shared_ptr optional reference_wrapper"),
        (Word::Tuple, "pair tuple"),
    ],
    has_references: true,
    has_function_values: true,
    class_needs_functions: false,
    initializer: Some("an initializer list"),
    has_classes: true,
    integers_are_booleans: false,
    declares_fields: true,
    privacy: Some("Declare it below `private:`."),
};

const CONVENTIONS_OF_C: Conventions = Conventions {
    has_references: false,
    initializer: None,
    has_classes: false,
    integers_are_booleans: true,
    privacy: None,
    ..CONVENTIONS
};

const PLACEHOLDERS: &[&str] = &["return", "return false", "return true", "return nullptr"];
const READS: &[&str] = &["cin", "stdin", "getline", "scanf", "scanf_s", "getchar", "getch", "_getch"];
const ENGINES: &[&str] = &["mt19937", "mt19937_64", "default_random_engine", "minstd_rand"];

pub fn of(project: &Project, lang: Lang) -> Outline {
    let grammar = Grammar {
        language: tree_sitter_cpp::LANGUAGE.into(),
        conventions: if lang == Lang::C { &CONVENTIONS_OF_C } else { &CONVENTIONS },
        is_source: |_| true,
        loops: &["while_statement", "do_statement", "for_statement", "for_range_loop"],
        imports: &["preproc_include"],
        visit,
    };
    let mut outline = reader::read(&grammar, &project.sources, project.entry.as_deref());
    let seeds = |name: &str| matches!(name, "srand" | "srandom" | "seed");
    if outline.steps().any(|(_, step)| step.call().is_some_and(seeds)) {
        outline.pitfalls.retain(|(pitfall, _)| *pitfall != Pitfall::NoSeed);
    }
    outline
}

fn visit<'a>(reader: &mut Reader<'a>, node: Node<'a>, scope: Scope<'a>) -> Option<Scope<'a>> {
    let child = |field| node.child_by_field_name(field);
    match node.kind() {
        "class_specifier" => return class(reader, node, child("name"), ClassKind::Class),
        // One with no name goes by its keyword, which is how the type of its variables reads.
        "struct_specifier" => return class(reader, node, child("name").or(node.child(0)), ClassKind::Record),
        "enum_specifier" => return class(reader, node, child("name"), ClassKind::Other),
        "namespace_definition" => drop(class(reader, node, child("name"), ClassKind::Other)),
        "function_definition" => return function(reader, node, scope),
        "lambda_expression" => return Some(Scope { is_deferred: true, ..scope }),
        "declaration" | "field_declaration" => return variables(reader, node, scope),
        "parameter_declaration" | "optional_parameter_declaration" | "for_range_loop" => {
            let declarator = Declarator::of(reader, node, child("declarator"));
            let is_local = node.kind() == "for_range_loop" || scope.is_deferred;
            let storage = if is_local { Storage::Local } else { Storage::Parameter };
            let name = declarator.name.unwrap_or(node);
            reader.variable(scope, Declared::new(name, declarator.type_name, storage));
        }
        "type_definition" => {
            let declarator = Declarator::of(reader, node, child("declarator"));
            let (name, meaning) = (declarator.name?, child("type")?);
            if meaning.kind() == "struct_specifier" && meaning.child_by_field_name("name").is_none() {
                let members = class(reader, meaning, Some(name), ClassKind::Record)?;
                reader.descend(meaning.child_by_field_name("body")?, members);
                reader.skip(meaning);
            } else {
                reader.alias(reader.text(name), &declarator.type_name);
            }
        }
        "alias_declaration" => reader.alias(reader.field_text(node, "name"), reader.field_text(node, "type")),
        "preproc_def" | "preproc_function_def" => {
            macro_definition(reader, node);
            return None;
        }
        "preproc_if" if reader.field_text(node, "condition") == "0" => {
            reader.descend(child("alternative")?, scope);
            return None;
        }
        _ => expression(reader, node, scope),
    }
    Some(scope)
}

/// A definition only: `class Cat;` declares nothing that counts.
fn class<'a>(reader: &mut Reader<'a>, node: Node, name: Option<Node>, kind: ClassKind) -> Option<Scope<'a>> {
    node.child_by_field_name("body")?;
    let parents = parts(node).into_iter().find(|part| part.kind() == "base_class_clause");
    Some(reader.class(split_path(name?).1, kind, parents.map_or("", |parents| reader.text(parents))))
}

fn function<'a>(reader: &mut Reader<'a>, node: Node<'a>, scope: Scope<'a>) -> Option<Scope<'a>> {
    let declarator = Declarator::of(reader, node, node.child_by_field_name("declarator"));
    let (Some(path), Some(signature)) = (declarator.name, declarator.signature) else { return Some(scope) };
    let (qualifier, name_node) = split_path(path);
    let owner = qualifier.and_then(|qualifier| words(reader.text(qualifier)).next()).or(scope.owner);
    let name = reader.text(name_node);
    let role = match name {
        _ if owner == Some(name) => Role::Constructor,
        "main" | "_tmain" | "wmain" if owner.is_none() => Role::Main,
        _ if matches!(name_node.kind(), "operator_name" | "destructor_name") => Role::Implicit,
        _ => Role::Ordinary,
    };
    let body = node.child_by_field_name("body")?;
    let inside = reader.function(name, name_node, owner, role);
    let trailing = parts(signature).into_iter().find(|part| part.kind() == "trailing_return_type");
    let returns =
        trailing.map_or(&*declarator.type_name, |arrow| reader.text(arrow).trim_start_matches("->"));
    reader.describe(inside, returns, Some(body), PLACEHOLDERS);
    reader.skip(path);
    if role == Role::Constructor {
        parts(body).into_iter().for_each(|statement| plain_assignment(reader, statement, inside));
    }
    Some(inside)
}

/// Notes `member = value;` where an initializer list could have said the same.
fn plain_assignment(reader: &mut Reader, statement: Node, scope: Scope) {
    let is_assignment = |node: &Node| node.kind() == "assignment_expression";
    let Some(assignment) = statement.named_child(0).filter(is_assignment) else { return };
    let target = reader.field_text(assignment, "left");
    let name = target.trim_start_matches("this->").trim_start_matches("(*this).");
    let mut value = assignment.child_by_field_name("right");
    while let Some(inner) = value.filter(|value| is_assignment(value) || value.kind() == "unary_expression") {
        value = inner.child_by_field_name("right").or(inner.child_by_field_name("argument"));
    }
    let Some(value) = value.filter(|_| reader.field_text(assignment, "operator") == "=") else { return };
    let from = match value.kind() {
        "identifier" => Some(reader.text(value).to_owned()),
        "number_literal" | "char_literal" | "string_literal" | "true" | "false" | "null" => None,
        _ => return,
    };
    if statement.kind() == "expression_statement" {
        reader.step_before(statement, scope, Action::Set { name: name.to_owned(), from });
    }
}

fn variables<'a>(reader: &mut Reader<'a>, node: Node<'a>, scope: Scope<'a>) -> Option<Scope<'a>> {
    let specifiers: Vec<&str> = parts(node).into_iter().map(|part| reader.text(part)).collect();
    let storage = match scope {
        Scope { function: Some(_), .. } => Storage::Local,
        Scope { owner: Some(_), .. } if !specifiers.contains(&"static") => Storage::Instance,
        _ => Storage::Static,
    };
    let class = reader.field_text(node, "type").split('<').next().and_then(|path| words(path).last());
    let is_private = is_private(reader, node);
    let defaults = fields(node, "default_value");
    for part in fields(node, "declarator") {
        let Declarator { name, type_name, signature, value } = Declarator::of(reader, node, Some(part));
        // In a body, `Game game(input);` parses as a prototype and means an object.
        let has_arguments = signature.is_some_and(|call| reader.field_text(call, "parameters") != "()");
        let Some(name) = name.filter(|_| signature.is_none() || (storage == Storage::Local && has_arguments))
        else {
            reader.skip(part);
            continue;
        };
        if !type_name.ends_with(['*', '&']) {
            reader.call(part, scope, class.unwrap_or_default(), None);
        }
        if let Some(arguments) = signature.and_then(|call| call.child_by_field_name("parameters")) {
            // They parse as parameters, though they are not the function's and may hold calls.
            let heads = reader.text(arguments).split('(').rev().skip(1);
            for callee in heads.filter_map(|head| words(head).last()) {
                reader.call(arguments, scope, callee, None);
            }
            reader.skip(arguments);
        }
        let value = value.or(defaults.iter().copied().find(|value| value.start_byte() >= part.end_byte()));
        if class.is_some_and(|class| ENGINES.contains(&class)) && !has_arguments {
            match value {
                Some(arguments) => note_constant_seed(reader, arguments),
                None if storage != Storage::Instance => reader.pitfall(node, Pitfall::NoSeed),
                None => {}
            }
        }
        let is_constant = specifiers.contains(&"const") || specifiers.contains(&"constexpr");
        let declared = Declared {
            is_constant,
            is_private,
            value,
            ..Declared::new(split_path(name).1, type_name, storage)
        };
        reader.variable(scope, declared);
    }
    if storage != Storage::Local {
        // The type may be a class, defined on the spot.
        reader.descend(node.child_by_field_name("type")?, scope);
    }
    (storage == Storage::Local).then_some(scope)
}

/// Whether the label above a member says so, or with none, whether it is in a `class`.
fn is_private(reader: &Reader, member: Node) -> bool {
    if member.kind() != "field_declaration" {
        return false;
    }
    let Some(list) = member.parent() else { return false };
    let above = parts(list).into_iter().take_while(|part| part.id() != member.id());
    match above.filter(|part| part.kind() == "access_specifier").last() {
        Some(label) => reader.text(label).starts_with("private"),
        None => list.parent().is_some_and(|class| class.kind() == "class_specifier"),
    }
}

/// A macro's body is not parsed, so each of its words may be a call, and all of it may be a type.
fn macro_definition(reader: &mut Reader, node: Node) {
    let (name, value) = (reader.field_text(node, "name"), reader.field_text(node, "value"));
    let value = value.split("//").next().unwrap_or_default();
    reader.alias(name, value);
    let inside = reader.function(name, node, None, Role::Expansion);
    for word in value.split('"').step_by(2).flat_map(words) {
        if READS.contains(&word) {
            reader.step(node, inside, Action::ReadInput);
        }
        reader.call(node, inside, word, None);
    }
}

fn expression<'a>(reader: &mut Reader<'a>, node: Node<'a>, scope: Scope<'a>) {
    let child = |field| node.child_by_field_name(field);
    let text = reader.text(node);
    match node.kind() {
        "identifier" if READS.contains(&text) => reader.step(node, scope, Action::ReadInput),
        "identifier" => reader.step(node, scope, Action::Mention(text.to_owned())),
        "field_identifier" => reader.step(node, scope, Action::Member(text.to_owned())),
        "call_expression" => drop(call(reader, node, scope)),
        "qualified_identifier" => {
            let (qualifier, name) = split_path(node);
            let qualifier = qualifier.map(|qualifier| reader.text(qualifier));
            reader.call(node, Scope { is_deferred: true, ..scope }, reader.text(name), qualifier);
        }
        "new_expression" | "compound_literal_expression" => {
            let class = child("type").map_or("", |path| reader.text(split_path(path).1));
            reader.call(node, scope, class, None);
        }
        "field_initializer_list" => {
            if let Some(constructor) = reader.current(scope) {
                constructor.initializes = true;
            }
        }
        "assignment_expression" => reader.write(node, scope, child("left")),
        "update_expression" => reader.write(node, scope, child("argument")),
        // A stream that was passed in, since a shift by anything but a literal is rare.
        "binary_expression"
            if reader.field_text(node, "operator") == ">>"
                && child("right").is_some_and(|right| right.kind() != "number_literal") =>
        {
            reader.step(node, scope, Action::ReadInput);
        }
        _ => {}
    }
}

fn call<'a>(reader: &mut Reader<'a>, node: Node<'a>, scope: Scope<'a>) -> Option<()> {
    let callee = node.child_by_field_name("function")?;
    let (receiver, name_node) = match callee.child_by_field_name("field") {
        Some(method) => (callee.child_by_field_name("argument"), split_path(method).1),
        None => split_path(callee),
    };
    if !name_node.kind().ends_with("identifier") {
        return None;
    }
    let name = reader.text(name_node);
    match name {
        "make_unique" | "make_shared" => reader.call(node, scope, words(reader.text(callee)).last()?, None),
        _ => reader.call(node, scope, name, receiver.map(|receiver| reader.text(receiver))),
    }
    match name {
        "rand" => reader.pitfall(node, Pitfall::NoSeed),
        "srand" => note_constant_seed(reader, node.child_by_field_name("arguments")?),
        _ if READS.contains(&name) => reader.step(node, scope, Action::ReadInput),
        _ => {}
    }
    reader.skip(if callee.kind() == "field_expression" { name_node } else { callee });
    Some(())
}

fn note_constant_seed(reader: &mut Reader, arguments: Node) {
    if matches!(parts(arguments)[..], [seed] if seed.kind() == "number_literal") {
        reader.pitfall(arguments, Pitfall::ConstantSeed);
    }
}

/// `a::B::c<T>` as `B` and `c`.
pub fn split_path(path: Node<'_>) -> (Option<Node<'_>>, Node<'_>) {
    let (mut qualifier, mut name) = (None, path);
    while let Some(inner) = name.child_by_field_name("name") {
        qualifier = name.child_by_field_name("scope").or(qualifier);
        name = inner;
    }
    (qualifier, name)
}

/// What a declarator adds to its declaration's type.
struct Declarator<'a> {
    name: Option<Node<'a>>,
    /// For a function, what it returns.
    type_name: String,
    signature: Option<Node<'a>>,
    value: Option<Node<'a>>,
}

impl<'a> Declarator<'a> {
    fn of(reader: &Reader<'a>, declaration: Node<'a>, mut next: Option<Node<'a>>) -> Self {
        let is_const = parts(declaration).into_iter().any(|part| reader.text(part) == "const");
        let base = reader.field_text(declaration, "type").split('{').next().unwrap_or_default().trim();
        let type_name = format!("{}{base}", if is_const { "const " } else { "" });
        let mut found = Self { name: None, type_name, signature: None, value: None };
        while let Some(node) = next {
            match node.kind().trim_start_matches("abstract_") {
                "init_declarator" => found.value = node.child_by_field_name("value"),
                "function_declarator" => found.signature = Some(node),
                "pointer_declarator" => found.type_name.push('*'),
                "reference_declarator" => found.type_name.push('&'),
                "array_declarator" => found.type_name.push_str("[]"),
                "parenthesized_declarator" | "attributed_declarator" => {}
                _ => {
                    found.name = Some(node);
                    break;
                }
            }
            let wrapped = || node.named_child(0).filter(|_| !node.kind().starts_with("abstract_"));
            next = node.child_by_field_name("declarator").or_else(wrapped);
        }
        found
    }
}
