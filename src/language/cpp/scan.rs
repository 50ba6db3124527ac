//! What one C++ file includes, declares and defines, read without a compiler.

use crate::language::source::{self, MOST_NESTING, Span, Statement};
use regex::Regex;
use std::sync::LazyLock;

/// What Visual Studio lets `main` be called.
const MAINS: [&str; 3] = ["main", "_tmain", "wmain"];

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

pub struct Include {
    pub name: String,
    pub is_angled: bool,
    /// Of the name with its quotes or brackets.
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Type,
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
        let text = String::from_utf8_lossy(content).replace('\u{feff}', " ");
        let code = without_comments_and_literals(&text);
        let mut scan = Self {
            text,
            code,
            code_and_macros: String::new(),
            includes: Vec::new(),
            leading_includes: 0,
            has_computed_include: false,
            macros: Vec::new(),
            items: Vec::new(),
        };
        scan.read_directives();
        scan.read_items(0..scan.code.len(), &Scope::default());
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

    fn read_directives(&mut self) {
        static DIRECTIVE: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"(?m)^[ \t]*#[ \t]*(\w*)[ \t]*((?:\\\r?\n|.)*)").unwrap());
        let code = std::mem::take(&mut self.code);
        let mut left_out = Vec::new();
        let mut branches = Branches::default();
        let (mut at, mut is_leading, mut guard) = (0, true, None);
        for found in DIRECTIVE.captures_iter(&code) {
            let (whole, word, rest) = (found.get_match().range(), &found[1], found.get(2).unwrap());
            let (is_live, is_first) = (branches.is_live(), at == 0);
            is_leading &= code[at..whole.start].trim().is_empty();
            left_out.push(if is_live { whole.clone() } else { at..whole.end });
            at = whole.end;
            let argument = rest.as_str().trim();
            branches.follow(word, argument);
            match word {
                "include" if is_live => match self.include_at(rest.range()) {
                    Some(include) => {
                        self.includes.push(include);
                        self.leading_includes += usize::from(is_leading);
                    }
                    None => (is_leading, self.has_computed_include) = (false, true),
                },
                "ifndef" if is_first && !argument.starts_with("__") => guard = Some(argument.to_owned()),
                "define" if guard.as_deref() == Some(argument) => {}
                "pragma" if argument == "once" => {}
                _ => is_leading = false,
            }
            if word == "define" && is_live {
                self.macros.extend(source::words(argument).next().map(str::to_owned));
                self.code_and_macros += &format!("\n{argument}");
            }
        }
        self.code = source::without(&code, left_out);
        self.code_and_macros.insert_str(0, &self.code);
    }

    fn include_at(&self, rest: Span) -> Option<Include> {
        let written = self.text.get(rest.clone())?;
        let is_angled = written.starts_with('<');
        let (name, _) = written.strip_prefix(['<', '"'])?.split_once(if is_angled { '>' } else { '"' })?;
        Some(Include { name: name.to_owned(), is_angled, span: rest.start..rest.start + name.len() + 2 })
    }

    fn read_items(&mut self, stretch: Span, scope: &Scope) {
        static NAMESPACE: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"^(?:(?:inline\s+)?namespace\s*([\w:]*)|extern)\s*$").unwrap());
        if scope.depth > MOST_NESTING {
            return;
        }
        let needs_semicolon =
            |head: &str| type_name(head).is_some() || parameters_at(head).is_none() && head.contains('=');
        for statement in source::statements(&self.code, stretch, needs_semicolon) {
            let namespace = NAMESPACE.captures(&self.code[statement.head.clone()]);
            if let (Some(found), Some(body)) = (namespace, statement.body.clone()) {
                let inner = scope.namespace(found.get(1).map_or("", |name| name.as_str()));
                self.read_items(body, &inner);
            } else if let Some(item) = item(&self.code, &statement, scope) {
                let members = item.body.clone().filter(|_| item.kind == Kind::Type);
                let inner = Scope { class: Some(item.name.clone()), depth: scope.depth + 1, ..scope.clone() };
                self.items.push(item);
                if let Some(members) = members {
                    self.read_items(members, &inner);
                }
            }
        }
    }

    /// A missing brace or semicolon can swallow `main`. The file is still the program, though a broken one.
    fn find_lost_main(&mut self) {
        static MAIN: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"(?m)^(?:int|void)\s+(main)\s*\([^;{]*\{").unwrap());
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
    depth: usize,
}

impl Scope {
    fn namespace(&self, name: &str) -> Self {
        let mut inner = Self { depth: self.depth + 1, ..self.clone() };
        inner.namespaces.extend(source::words(name).map(str::to_owned));
        inner
    }
}

fn item(code: &str, statement: &Statement, scope: &Scope) -> Option<Item> {
    static LAST_NAME: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?:(\w+)\s*(?:<[^()]*>)?\s*::\s*)?(\boperator\b[^(]*?|~?\w+)\s*$").unwrap()
    });
    let head = &code[statement.head.clone()];
    let says = |keyword| source::words(head).any(|word| word == keyword);
    let has_body = statement.body.is_some();
    let (kind, before_name) = if let Some(name) = type_name(head) {
        // `typedef struct {…} Room;` has its name last, and `enum {…};` has none.
        let whole = code[statement.span.clone()].trim_end_matches(';');
        (has_body.then_some(Kind::Type)?, if name.is_empty() { whole } else { &head[..name.end] })
    } else if says("using") || says("typedef") || says("static_assert") {
        return None;
    } else if let Some(parameters) = parameters_at(head) {
        let is_defined = has_body || says("default") || says("delete") || head.trim_end().ends_with('0');
        (if is_defined { Kind::Function } else { Kind::Declaration }, &head[..parameters])
    } else {
        let is_declared =
            !head.contains('=') && says(if scope.class.is_some() { "static" } else { "extern" });
        let kind =
            if is_declared { Kind::Declaration } else { scope.class.is_none().then_some(Kind::Variable)? };
        (kind, head.split(['=', '[']).next()?)
    };
    let found = LAST_NAME.captures(before_name)?;
    let name = found.get(2)?;
    let class = scope.class.as_ref().filter(|_| !says("friend"));
    let enclosing = class.or(scope.namespaces.last()).map_or("", String::as_str);
    Some(Item {
        kind,
        name: name.as_str().split_whitespace().collect(),
        owner: found.get(1).map_or(enclosing, |owner| owner.as_str()).to_owned(),
        namespace: scope.namespaces.join("::"),
        is_nested: scope.class.is_some(),
        span: statement.span.clone(),
        name_span: statement.span.start + name.start()..statement.span.start + name.end(),
        body: statement.body.clone(),
    })
}

/// Where the head of a class, struct, union or enum has its name. Empty if it has none.
fn type_name(head: &str) -> Option<Span> {
    static TYPE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(
            r"^(?:\w+\s*:\s*)*(?:template\s*<[^{]*>\s*)?(?:typedef\s+|friend\s+)?(?:enum\s+class|enum\s+struct|class|struct|union|enum)\b\s*(\w*)\s*(?:final\s*)?(?::[^(=]*)?$",
        )
        .unwrap()
    });
    Some(TYPE.captures(head)?.get(1)?.range())
}

/// Where a function's head opens its parameters.
fn parameters_at(head: &str) -> Option<usize> {
    head.find('(').filter(|&at| !head[..at].contains('=') || head[..at].contains("operator"))
}

fn without_comments_and_literals(text: &str) -> String {
    static NOT_CODE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(concat!(
            r"//(?:\\\r?\n|.)*|/\*(?s:.*?)(?:\*/|\z)",
            r#"|(?-u:\b)(?:u8|[uUL])?R"([^\s()\\"]{0,16})\("#,
            r#"|"(?:\\(?s:.)|[^"\\\n])*"|'(?:\\.[^'\n]{0,8}|[^'\\\n])'"#,
        ))
        .unwrap()
    });
    let mut spans = Vec::new();
    let mut at = 0;
    while let Some(found) = NOT_CODE.captures_at(text, at) {
        let (start, mut end) = (found.get_match().start(), found.get_match().end());
        if let Some(delimiter) = found.get(1) {
            let close = format!("){}\"", delimiter.as_str());
            end = text[end..].find(&close).map_or(text.len(), |length| end + length + close.len());
        }
        if !text[..start].trim_end_matches([' ', '\t']).ends_with("include") {
            spans.push(start..end);
        }
        at = end;
    }
    source::without(text, spans)
}

/// The open `#if`s. A condition that is not plainly true or false lets all its branches in.
#[derive(Default)]
struct Branches(Vec<Branch>);

struct Branch {
    is_live: bool,
    is_settled: bool,
    is_inside_live: bool,
}

impl Branches {
    fn is_live(&self) -> bool {
        self.0.last().is_none_or(|branch| branch.is_live && branch.is_inside_live)
    }

    fn follow(&mut self, directive: &str, condition: &str) {
        let truth = match directive {
            "if" | "ifdef" | "elif" => truth_of(condition),
            "ifndef" => truth_of(condition).map(|truth| !truth),
            "else" => Some(true),
            "endif" => {
                self.0.pop();
                return;
            }
            _ => return,
        };
        if directive.starts_with("if") {
            self.0.push(Branch { is_live: true, is_settled: false, is_inside_live: self.is_live() });
        }
        if let Some(branch) = self.0.last_mut() {
            branch.is_live = !branch.is_settled && truth != Some(false);
            branch.is_settled |= truth == Some(true);
        }
    }
}

fn truth_of(condition: &str) -> Option<bool> {
    let mut names = source::words(condition).filter(|word| *word != "defined").peekable();
    match condition {
        "0" | "false" => Some(false),
        "1" | "true" => Some(true),
        _ if condition.contains(['!', '=', '<']) || names.peek().is_none() => None,
        _ => names
            .all(|name| ["_WIN32", "_WIN64", "WIN32"].contains(&name))
            .then_some(crate::process::ON_WINDOWS),
    }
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
