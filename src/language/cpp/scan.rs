//! What one C or C++ file includes, declares and defines, read without a compiler.

use super::directives::{self, Directives, Include};
use super::outline::split_path;
use crate::language::source::{self, MOST_NESTING, Span};
use crate::outline::reader::{fields, parts};
use regex::Regex;
use std::sync::LazyLock;
use tree_sitter::Node;

/// What Visual Studio lets `main` be called.
const MAINS: [&str; 3] = ["main", "_tmain", "wmain"];

/// Of the parser's tree, where a class in a class takes three levels.
const MOST_DEPTH: usize = 3 * MOST_NESTING;

pub struct Scan {
    pub text: String,
    /// The text without comments, literals, directives and whatever `#if` surely leaves out.
    pub code: String,
    /// The code, and after it what each macro stands for.
    pub code_and_macros: String,
    pub includes: Vec<Include>,
    /// How many of the includes come before anything else that has an effect.
    pub leading_includes: usize,
    /// It includes a file that a macro names, which `includes` therefore lacks.
    pub has_computed_include: bool,
    pub macros: Vec<String>,
    pub items: Vec<Item>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Type,
    /// Another name for a type.
    Alias,
    Function,
    Variable,
    /// Of a function or variable that is defined elsewhere.
    Declaration,
}

#[derive(Clone, Debug)]
pub struct Item {
    pub kind: Kind,
    pub name: String,
    /// The class or the innermost namespace that it belongs to, or nothing.
    pub owner: String,
    /// The namespaces that it is written in, as in `a::b`.
    pub namespace: String,
    /// Whether it is written inside a class.
    pub is_nested: bool,
    pub is_template: bool,
    pub span: Span,
    pub name_span: Span,
    pub body: Option<Span>,
}

impl Item {
    /// What a declaration and its definition have in common.
    pub fn key(&self) -> (&str, &str) {
        (&self.owner, &self.name)
    }

    fn is_named_main(&self) -> bool {
        self.kind == Kind::Function && MAINS.contains(&self.name.as_str())
    }
}

impl Scan {
    pub fn of(content: &[u8]) -> Self {
        static BODY: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"\)\s*(?:(?:const|noexcept|override)\s*)*\{").unwrap());
        let text = String::from_utf8_lossy(content).replace('\u{feff}', " ");
        let (comments, literals) = directives::comments_and_literals(&text);
        let uncommented = source::without(&text, comments);
        let code = source::without(&uncommented, literals);
        let Directives { includes, leading_includes, has_computed_include, macros, macro_code, left_out } =
            Directives::of(&text, &code);
        let code = source::without(&code, left_out.clone());
        let outside_bodies = source::without_bodies(&source::without(&uncommented, left_out), &code, &BODY);
        let parse = |text: &str| source::parse(&tree_sitter_cpp::LANGUAGE.into(), text).0;
        let mut tree = parse(&outside_bodies);
        if tree.root_node().has_error() {
            tree = parse(&with_classes_ended(outside_bodies, &code));
        }
        let code_and_macros = format!("{code}{macro_code}");
        let items = Vec::new();
        let mut scan = Self {
            text,
            code,
            code_and_macros,
            includes,
            leading_includes,
            has_computed_include,
            macros,
            items,
        };
        scan.read(tree.root_node(), &Scope::default());
        scan.find_lost_main();
        scan
    }

    pub fn mains(&self) -> impl Iterator<Item = &Item> {
        self.items.iter().filter(|item| item.is_named_main() && item.owner.is_empty())
    }

    pub fn has_main(&self) -> bool {
        self.mains().next().is_some()
    }

    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &Item> {
        self.items.iter().filter(move |item| item.kind == kind)
    }

    /// The functions and variables that it defines, `main` aside.
    pub fn definitions(&self) -> impl Iterator<Item = &Item> {
        self.items
            .iter()
            .filter(|item| matches!(item.kind, Kind::Function | Kind::Variable) && !item.is_named_main())
    }

    /// Whether it declares or defines something of this name outside its functions.
    pub fn declares(&self, name: &str) -> bool {
        self.items.iter().any(|item| item.name == name) || self.macros.iter().any(|own| own == name)
    }

    /// The same, but for the members of classes.
    pub fn declares_freely(&self, name: &str) -> bool {
        self.items.iter().any(|item| item.name == name && item.owner.is_empty())
    }

    fn read(&mut self, node: Node, scope: &Scope) {
        if scope.depth > MOST_DEPTH {
            return;
        }
        let mut inner = Scope { depth: scope.depth + 1, ..scope.clone() };
        let child = |field| node.child_by_field_name(field);
        match node.kind() {
            "class_specifier" | "struct_specifier" | "union_specifier" | "enum_specifier" => {
                return self.read_type(node, child("name"), inner);
            }
            "function_definition" | "declaration" | "field_declaration" | "type_definition" => {
                return self.read_declaration(node, inner);
            }
            "alias_declaration" => return self.add(Kind::Alias, node, child("name"), scope),
            "namespace_definition" => {
                let name = child("name").map_or("", |name| self.code_of(name));
                inner.namespaces.extend(source::words(name).map(str::to_owned));
            }
            "friend_declaration" => inner.is_friend = true,
            "template_declaration" => inner.is_template = true,
            "translation_unit"
            | "declaration_list"
            | "field_declaration_list"
            | "linkage_specification"
            | "ERROR" => {}
            _ => return,
        }
        parts(node).into_iter().for_each(|part| self.read(part, &inner));
    }

    fn read_type(&mut self, node: Node, name: Option<Node>, scope: Scope) {
        let (Some(name), Some(members)) = (name, node.child_by_field_name("body")) else { return };
        self.add(Kind::Type, node, Some(name), &scope);
        let class = self.items.last().map(|item| item.name.clone());
        self.read(members, &Scope { class, ..scope });
    }

    fn read_declaration(&mut self, node: Node, scope: Scope) {
        let is_typedef = node.kind() == "type_definition";
        let mut declarators = fields(node, "declarator");
        if let Some(of_type) = node.child_by_field_name("type") {
            let is_nameless = of_type.child_by_field_name("body").is_some()
                && of_type.child_by_field_name("name").is_none();
            if is_typedef && is_nameless && !declarators.is_empty() {
                self.read_type(of_type, declared_by(declarators.remove(0)).0, scope.clone());
            } else {
                self.read(of_type, &scope);
            }
        }
        let keyword = if scope.class.is_some() { "static" } else { "extern" };
        let says_keyword = parts(node).into_iter().any(|part| self.code_of(part) == keyword);
        for declarator in declarators {
            let (name, is_function) = declared_by(declarator);
            let has_value =
                declarator.kind() == "init_declarator" || node.child_by_field_name("default_value").is_some();
            let kind = match (is_function, has_value) {
                _ if is_typedef => Kind::Alias,
                _ if node.kind() == "function_definition" => Kind::Function,
                // A pure virtual method needs no other definition.
                (true, true) => Kind::Function,
                (true, false) => Kind::Declaration,
                (false, false) if says_keyword => Kind::Declaration,
                _ if scope.class.is_some() => continue,
                _ => Kind::Variable,
            };
            self.add(kind, node, name, &scope);
        }
    }

    /// `path` is its name, which may be qualified.
    fn add(&mut self, kind: Kind, node: Node, path: Option<Node>, scope: &Scope) {
        let Some((qualifier, name)) = path.map(split_path) else { return };
        let class = scope.class.as_deref().filter(|_| !scope.is_friend);
        let qualifier = qualifier.and_then(|qualifier| source::words(self.code_of(qualifier)).next());
        let owner = qualifier.or(class).or(scope.namespaces.last().map(String::as_str));
        let before_parameters = self.code_of(name).split('(').next().unwrap_or_default();
        self.items.push(Item {
            kind,
            name: before_parameters.split_whitespace().collect(),
            owner: owner.unwrap_or_default().to_owned(),
            namespace: scope.namespaces.join("::"),
            is_nested: scope.class.is_some(),
            is_template: scope.is_template,
            span: source::span_in(&self.code, node),
            name_span: source::span_in(&self.code, name),
            body: node.child_by_field_name("body").and_then(|body| source::inside_braces(&self.code, body)),
        });
    }

    fn code_of(&self, node: Node) -> &str {
        &self.code[source::span_in(&self.code, node)]
    }

    /// A missing brace or semicolon can swallow `main`, and the parser does not know its form from before C89.
    /// The file is still the program.
    fn find_lost_main(&mut self) {
        static MAIN: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?m)^(?:(?:int|void)\s+)?(main)\s*\([^;{()]*\)\s*(?:\w[^;{()]*;\s*)*\{").unwrap()
        });
        if !self.has_main()
            && let Some(found) = MAIN.captures(&self.code)
        {
            let whole = found.get_match();
            self.items.push(Item {
                kind: Kind::Function,
                name: "main".to_owned(),
                owner: String::new(),
                namespace: String::new(),
                is_nested: false,
                is_template: false,
                span: whole.start()..self.code.len(),
                name_span: found.get(1).unwrap().range(),
                body: Some(whole.end()..self.code.len()),
            });
        }
    }
}

#[derive(Clone, Default)]
struct Scope {
    namespaces: Vec<String>,
    class: Option<String>,
    is_friend: bool,
    is_template: bool,
    depth: usize,
}

/// The parser loses all of a class that lacks its `}` or its `;`. Nothing in the text changes its place.
fn with_classes_ended(mut text: String, code: &str) -> String {
    for (at, _) in code.match_indices('}') {
        if text[at..].starts_with("}\n") || text[at..].starts_with("}\r") {
            text.replace_range(at + 1..at + 2, ";");
        }
    }
    let open = text.matches('{').count().saturating_sub(text.matches('}').count());
    text + &"};".repeat(open.min(MOST_NESTING))
}

/// The name in a declarator, and whether it is a function's.
fn declared_by(mut node: Node<'_>) -> (Option<Node<'_>>, bool) {
    let mut is_function = false;
    while node.kind().ends_with("declarator") {
        // What stands nearest to the name decides: `(*pick)(int)` is a pointer.
        if node.kind() != "parenthesized_declarator" {
            is_function = node.kind() == "function_declarator";
        }
        let Some(inner) = node.child_by_field_name("declarator").or(node.named_child(0)) else {
            return (None, false);
        };
        node = inner;
    }
    (Some(node), is_function || split_path(node).1.kind() == "operator_cast")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_main_that_would_be_compiled_counts() {
        for text in [
            "// int main() {}",
            "/*\nint main() {}\n*/",
            "#if 0\nint main() {}\n#endif",
            "auto s = R\"x(\n)\"\nint main() {}\n)x\";",
            "class A { int main() { return 0; } };",
            "int main();",
        ] {
            assert!(!Scan::of(text.as_bytes()).has_main(), "{text}");
        }
        for text in [
            "char c = '\"'; int\nmain(void)\n{}",
            "#if 0\n{\n#else\nvoid main() {}\n#endif",
            "auto main() -> int {}",
            "class A {}\nint main() {}",
            "void f() {\nint main() {}",
            "main(count, words) int count; char **words; {}",
            "void f() { int class = (; }\n  int main() {}",
        ] {
            assert!(Scan::of(text.as_bytes()).has_main(), "{text}");
        }
    }

    #[test]
    fn declarations_and_definitions_share_their_keys() {
        let keys = |text: &str, is_declared: bool| -> Vec<String> {
            let scan = Scan::of(text.as_bytes());
            let items = scan.items.iter().filter(|item| (item.kind == Kind::Declaration) == is_declared);
            items.map(|item| format!("{}::{}", item.owner, item.name)).collect()
        };
        let header = "class A { public: A(); ~A(); bool operator==(A) const; friend bool same(A, A);
            private: static int n; int m; void in() {} }; extern int g[2]; namespace u { void f(int a = 1); }";
        let unit = "A::A() : m{1} {} A::~A() = default; bool A::operator ==(A) const {} bool same(A, A) {}
            int A::n = f(); int g[2] = {1, 2}; void u::f(int) {}";
        let expected = ["A::A", "A::~A", "A::operator==", "::same", "A::n", "::g", "u::f"];
        assert_eq!(keys(header, true), expected);
        assert_eq!(keys(unit, false), expected);
    }

    #[test]
    fn a_class_that_is_not_ended_keeps_its_members() {
        for text in
            ["class A { void f(); }\nclass B { void g(); };", "class A { void f(); };\nclass B { void g(); ;"]
        {
            let scan = Scan::of(text.as_bytes());
            let declared: Vec<_> = scan.of_kind(Kind::Declaration).map(Item::key).collect();
            assert_eq!(declared, [("A", "f"), ("B", "g")], "{text}");
        }
    }

    #[test]
    fn includes_lead_until_anything_else_has_an_effect() {
        let leading = |text: &str| Scan::of(text.as_bytes()).leading_includes;
        assert_eq!(
            leading("// x\n#ifndef A\n#define A\n#include <a>\n#include \"b\" // y\nint c;\n#include <d>"),
            2
        );
        assert_eq!(leading("#define NDEBUG\n#include <a>"), 0);
        assert_eq!(leading("#include <a>\n#ifdef B\n#include <b>\n#endif"), 1);
    }
}
