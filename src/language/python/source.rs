//! What a Python file defines, imports and does, which is all that decides whether it is a program.

use crate::common::files::Files;
use crate::common::paths;
use crate::language::source::{Span, descendants, parse};
use crate::outline::reader::{fields, parts};
use tree_sitter::{Node, Tree};

pub struct Source {
    /// As the student named it.
    pub path: String,
    pub text: String,
    /// Empty if the file was too much to parse.
    pub tree: Tree,
    pub imports: Vec<Import>,
    is_parsed: bool,
}

/// One name of an import statement.
pub struct Import {
    /// Without the dots of a relative import.
    pub module: String,
    /// How many dots that has.
    pub level: usize,
    /// What `from` takes out of the module, which may be `*`.
    pub member: Option<String>,
    /// The name by which the file then knows it.
    pub bound: String,
    /// A statement that imports this name alone.
    pub alone: String,
    /// The whole statement.
    pub span: Span,
    pub line: usize,
    /// It is in no function, `if` or `try`.
    pub is_certain: bool,
}

pub fn is_source(path: &str) -> bool {
    paths::extension_of(path) == "py"
}

pub fn read_all(files: &Files) -> Vec<Source> {
    let code = files.iter().filter(|(path, _)| is_source(path));
    code.map(|(path, content)| Source::read(path, String::from_utf8_lossy(content).into_owned())).collect()
}

impl Source {
    pub fn read(path: &str, text: String) -> Self {
        let (tree, is_parsed) = parse(&tree_sitter_python::LANGUAGE.into(), &text);
        let mut source = Self { path: path.to_owned(), text, tree, imports: Vec::new(), is_parsed };
        source.imports =
            descendants(source.tree.root_node()).flat_map(|node| source.imports_in(node)).collect();
        source
    }

    pub fn text_of(&self, node: Node) -> &str {
        &self.text[node.byte_range()]
    }

    pub fn is_broken(&self) -> bool {
        !self.is_parsed || self.tree.root_node().has_error()
    }

    /// The statements of its top level.
    pub fn statements(&self) -> Vec<Node<'_>> {
        parts(self.tree.root_node())
    }

    /// Whether running it does more than define things. A syntax error can hide that it does.
    pub fn runs_something(&self) -> bool {
        self.is_broken() || self.statements().into_iter().any(runs_something)
    }

    pub fn has_main_guard(&self) -> bool {
        self.statements().into_iter().any(|statement| self.is_main_guard(statement))
    }

    /// `if __name__ == "__main__":`
    pub fn is_main_guard(&self, statement: Node) -> bool {
        let condition = statement.child_by_field_name("condition").map_or("", |node| self.text_of(node));
        statement.kind() == "if_statement" && condition.contains("__name__") && condition.contains("__main__")
    }

    /// A file for a test runner or an installer, which is never the program.
    pub fn is_tooling(&self) -> bool {
        let tools = ["unittest", "pytest", "setuptools"];
        let is_named_so =
            paths::stem_of(&self.path).to_lowercase().contains("test") || self.path.ends_with("setup.py");
        is_named_so && self.imports.iter().any(|import| tools.contains(&import.top_name()))
    }

    fn imports_in(&self, statement: Node) -> Vec<Import> {
        let from = match statement.kind() {
            "import_statement" => None,
            "import_from_statement" => statement.child_by_field_name("module_name"),
            _ => return Vec::new(),
        };
        let dotted = |node: Node| {
            self.text_of(node).replace(|letter: char| letter.is_whitespace() || letter == '\\', "")
        };
        let wildcard = parts(statement).into_iter().filter(|part| part.kind() == "wildcard_import");
        let import = |item: Node| {
            let name = dotted(item.child_by_field_name("name").unwrap_or(item));
            let alias = item.child_by_field_name("alias").map(dotted);
            let renaming = alias.as_ref().map(|alias| format!(" as {alias}")).unwrap_or_default();
            let module = from.map_or_else(|| name.clone(), dotted);
            let origin = from.map(|_| format!("from {module} ")).unwrap_or_default();
            Import {
                module: module.trim_start_matches('.').to_owned(),
                level: module.bytes().take_while(|byte| *byte == b'.').count(),
                bound: alias.unwrap_or_else(|| name.split('.').next().unwrap_or_default().to_owned()),
                alone: format!("{origin}import {name}{renaming}"),
                member: from.map(|_| name),
                span: statement.byte_range(),
                line: statement.start_position().row + 1,
                is_certain: statement.start_position().column == 0,
            }
        };
        fields(statement, "name").into_iter().chain(wildcard).map(import).collect()
    }
}

impl Import {
    /// `os` in `import os.path`.
    pub fn top_name(&self) -> &str {
        self.module.split('.').next().unwrap_or_default()
    }
}

/// Whether a statement of the top level calls anything. A definition does not, whatever its body does.
pub fn runs_something(statement: Node) -> bool {
    !is_definition(statement)
        && descendants(statement).any(|node| matches!(node.kind(), "call" | "print_statement"))
}

pub fn is_definition(statement: Node) -> bool {
    matches!(statement.kind(), "function_definition" | "class_definition" | "decorated_definition")
}
