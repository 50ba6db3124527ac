//! What a Java file declares and what it names, which is all that decides what it is built with.

use crate::common::files::Files;
use crate::common::paths;
use crate::language::source::{descendants, parse, reach, words};
use std::collections::BTreeSet;
use std::ops::Range;
use tree_sitter::{Node, Tree};

/// Each type holds the names of those around it, so without a bound memory would grow as a square.
const DEEPEST_NESTING: usize = 32;
/// Of a file with more, the others are left for the compiler to find.
const MOST_TYPES: usize = 200;

const TYPE_DECLARATIONS: &[&str] = &[
    "class_declaration",
    "interface_declaration",
    "enum_declaration",
    "record_declaration",
    "annotation_type_declaration",
];

pub struct Source {
    /// As the student named it.
    pub path: String,
    pub text: String,
    /// Empty if the file was too much to parse.
    pub tree: Tree,
    is_parsed: bool,
    /// Empty for the default package.
    pub package: String,
    /// Without `import`, `static` or white space: `java.util.*`.
    pub imports: Vec<String>,
    pub types: Vec<Type>,
    /// Every name that may be a type of another file.
    pub mentions: BTreeSet<String>,
    /// The classes with a `main`, the likeliest first, named as in `Outer$Inner`.
    pub mains: Vec<String>,
    /// Its methods stand outside any class, as Java 25 allows.
    pub is_compact: bool,
    pub reads_input: bool,
}

#[derive(Default)]
pub struct Type {
    pub name: String,
    /// The types around it, the outermost first.
    pub outer: Vec<String>,
    pub is_public: bool,
    /// What it extends and implements.
    parents: Vec<String>,
    is_abstract: bool,
    has_instance_main: bool,
    /// Where its bare name means this type and no other file's.
    scope: Range<usize>,
}

/// The Java files, apart from those that only describe a module or a package.
pub fn read_all(files: &Files) -> Vec<Source> {
    let is_code = |path: &str| {
        paths::extension_of(path) == "java"
            && !["module-info", "package-info"].iter().any(|name| paths::name_of(path).starts_with(name))
    };
    let code = files.iter().filter(|(path, _)| is_code(path));
    let read = |(path, content): (&String, &Vec<u8>)| {
        Source::read(path, String::from_utf8_lossy(content).into_owned())
    };
    let mut sources: Vec<Source> = code.map(read).collect();
    hand_down_mains(&mut sources);
    sources
}

/// An instance `main` of an abstract class or an interface runs in the classes that inherit it.
fn hand_down_mains(sources: &mut [Source]) {
    let types = || sources.iter().flat_map(|source| &source.types);
    let declarers = types().filter(|declared| declared.is_abstract && declared.has_instance_main);
    let between = types().filter(|heir| heir.is_abstract);
    let links =
        between.flat_map(|heir| heir.parents.iter().map(|parent| (parent.as_str(), heir.name.as_str())));
    let givers = reach(declarers.map(|declared| declared.name.as_str()), links);
    let givers: BTreeSet<String> = givers.into_iter().map(str::to_owned).collect();
    let inherits = |heir: &Type| heir.parents.iter().any(|parent| givers.contains(parent));
    let is_heir = |heir: &Type| !heir.is_abstract && heir.outer.is_empty() && inherits(heir);
    if !types().any(is_heir) {
        return;
    }
    for source in sources {
        source.mains.retain(|class| !givers.contains(class));
        source.mains.extend(source.types.iter().filter(|heir| is_heir(heir)).map(|heir| heir.name.clone()));
    }
}

impl Source {
    pub fn read(path: &str, text: String) -> Self {
        let (tree, is_parsed) = parse(&tree_sitter_java::LANGUAGE.into(), &text);
        let mut source = Self {
            path: path.to_owned(),
            text,
            tree: tree.clone(),
            is_parsed,
            package: String::new(),
            imports: Vec::new(),
            types: Vec::new(),
            mentions: BTreeSet::new(),
            mains: Vec::new(),
            is_compact: false,
            reads_input: false,
        };
        source.read_members(tree.root_node());
        source.read_names(tree.root_node());
        if !is_parsed {
            source.read_words();
        }
        source
    }

    pub fn top_level(&self) -> impl Iterator<Item = &Type> {
        self.types.iter().filter(|declared| declared.outer.is_empty())
    }

    pub fn is_broken(&self) -> bool {
        !self.is_parsed || self.tree.root_node().has_error()
    }

    pub fn is_unit_test(&self) -> bool {
        let frameworks = ["org.junit", "junit.", "org.testng"];
        self.imports.iter().any(|import| frameworks.iter().any(|framework| import.starts_with(framework)))
    }

    /// The name, less `.java`, that the compiler needs this file to have.
    pub fn required_stem(&self) -> String {
        let stem = paths::stem_of(&self.path);
        let mut public = self.top_level().filter(|declared| declared.is_public && !self.is_compact);
        let first = public.next();
        match first.into_iter().chain(public).find(|declared| declared.name == stem).or(first) {
            Some(declared) => declared.name.clone(),
            None => {
                let name = stem.replace(|letter: char| !letter.is_alphanumeric(), "_");
                if name.starts_with(char::is_alphabetic) { name } else { format!("_{name}_") }
            }
        }
    }

    /// The import that begins on a line, named as in `imports`, and its whole statement.
    pub fn import_on(&self, line: usize) -> Option<(String, Range<usize>)> {
        let root = self.tree.root_node();
        let is_wanted =
            |node: &Node| node.kind() == "import_declaration" && node.start_position().row + 1 == line;
        let mut on_line: Vec<Node> = root.named_children(&mut root.walk()).filter(is_wanted).collect();
        // Of several, one that is not the JDK's is the likeliest to fail.
        on_line.sort_by_key(|import| self.dotted_name(*import).starts_with("java."));
        on_line.first().map(|import| (self.dotted_name(*import), import.byte_range()))
    }

    /// The names of its classes, methods and variables.
    pub fn declared_names(&self) -> impl Iterator<Item = &str> {
        let is_declaration =
            |node: &Node| node.kind().contains("declara") || node.kind() == "formal_parameter";
        descendants(self.tree.root_node()).filter(is_declaration).map(|node| self.name_of(node))
    }

    /// A type of this file with its package before it.
    pub fn qualified(&self, name: &str) -> String {
        if self.package.is_empty() { name.to_owned() } else { format!("{}.{name}", self.package) }
    }

    pub fn text_of(&self, node: Node) -> &str {
        &self.text[node.byte_range()]
    }

    pub fn name_of(&self, declaration: Node) -> &str {
        declaration.child_by_field_name("name").map_or("", |name| self.text_of(name))
    }

    /// Takes a file that could not be parsed to declare the class of its name, and to use whatever it names.
    fn read_words(&mut self) {
        let name = self.required_stem();
        self.mentions = words(&self.text).map(str::to_owned).collect();
        let mut pairs = words(&self.text).zip(words(&self.text).skip(1));
        self.mains.extend(pairs.any(|pair| pair == ("void", "main")).then(|| name.clone()));
        self.reads_input = self.text.contains("System.in");
        self.types.push(Type { name, scope: 0..self.text.len(), ..Type::default() });
    }

    fn read_members(&mut self, root: Node) {
        let mut mains = Vec::new();
        let mut pending = vec![(root, Vec::<String>::new())];
        while let Some((body, outer)) = pending.pop() {
            for member in body.named_children(&mut body.walk()) {
                match member.kind() {
                    "package_declaration" => self.package = self.dotted_name(member),
                    "import_declaration" => self.imports.push(self.dotted_name(member)),
                    "enum_body_declarations" | "ERROR" => pending.push((member, outer.clone())),
                    "method_declaration" if self.is_main(member) => {
                        let is_static = modifier(member, "static").is_some();
                        if let Some(owner) =
                            self.types.iter_mut().rfind(|owner| outer.last() == Some(&owner.name))
                        {
                            owner.has_instance_main |= !is_static;
                        }
                        mains.push((!is_static, outer.len(), outer.join("$")));
                    }
                    _ if is_type_declaration(member)
                        && outer.len() < DEEPEST_NESTING
                        && self.types.len() < MOST_TYPES =>
                    {
                        let name = self.name_of(member).to_owned();
                        let path = [outer.as_slice(), std::slice::from_ref(&name)].concat();
                        pending.extend(member.child_by_field_name("body").map(|body| (body, path)));
                        let is_public = modifier(member, "public").is_some();
                        self.types.push(Type {
                            parents: self.parents_of(member),
                            is_abstract: member.kind() == "interface_declaration"
                                || modifier(member, "abstract").is_some(),
                            has_instance_main: false,
                            name,
                            outer: outer.clone(),
                            is_public,
                            scope: body.byte_range(),
                        });
                    }
                    _ => {}
                }
            }
        }
        // Beside the class that the file is named for, such a `main` comes of a misplaced brace.
        let has_own_class = self.top_level().any(|declared| declared.name == paths::stem_of(&self.path));
        self.is_compact =
            !self.is_broken() && !has_own_class && mains.iter().any(|(_, depth, _)| *depth == 0);
        let stem = self.required_stem();
        mains.sort_by_key(|(is_instance, depth, class)| (*is_instance, *depth, *class != stem));
        for (_, _, class) in mains {
            let class = match (class.is_empty(), self.is_compact) {
                (true, _) => stem.clone(),
                (false, true) => format!("{stem}${class}"),
                (false, false) => class,
            };
            self.mains.push(class);
        }
        // A syntax error can hide a `main` from the parser. Such a file is still a program, if a broken one.
        if self.mains.is_empty() && self.is_broken() && self.has_words_of_main(root) {
            self.mains.push(stem);
        }
    }

    pub fn parents_of(&self, declaration: Node) -> Vec<String> {
        let is_clause =
            |node: &Node| matches!(node.kind(), "superclass" | "super_interfaces" | "extends_interfaces");
        let clauses: Vec<Node> =
            declaration.named_children(&mut declaration.walk()).filter(is_clause).collect();
        let names = clauses.into_iter().flat_map(descendants).filter(|node| node.kind() == "type_identifier");
        names.map(|name| self.text_of(name).to_owned()).collect()
    }

    fn is_main(&self, method: Node) -> bool {
        let field = |name| method.child_by_field_name(name).map_or("", |node| self.text_of(node));
        let parameters = field("parameters");
        let takes_words = parameters.contains("String") && parameters.contains(['[', '.']);
        field("name") == "main"
            && field("type") == "void"
            && (takes_words || !parameters.contains(char::is_alphabetic))
            && !parameters.contains(',')
    }

    fn has_words_of_main(&self, root: Node) -> bool {
        let tokens: Vec<&str> =
            descendants(root).filter(|node| node.child_count() == 0).map(|node| self.text_of(node)).collect();
        tokens.windows(2).any(|pair| pair == ["void", "main"])
    }

    fn dotted_name(&self, declaration: Node) -> String {
        let parts = descendants(declaration).filter(|node| matches!(node.kind(), "identifier" | "*"));
        parts.map(|part| self.text_of(part)).collect::<Vec<_>>().join(".")
    }

    fn read_names(&mut self, root: Node) {
        let mut names = Vec::new();
        for node in descendants(root) {
            match node.kind() {
                "type_identifier" => names.push(node),
                "identifier" if root.has_error() => names.push(node),
                "method_reference" => names.extend(node.named_child(0)),
                "scoped_identifier" | "annotation" | "marker_annotation" => {
                    names
                        .extend(["scope", "name"].iter().filter_map(|field| node.child_by_field_name(field)));
                }
                "field_access" | "method_invocation" => {
                    // The last part of what stands before the dot: `Maze` in `game.Maze.SIZE`.
                    let object = node.child_by_field_name("object");
                    names.extend(object.map(|object| object.child_by_field_name("field").unwrap_or(object)));
                }
                _ => {}
            }
            if node.kind() == "identifier" {
                let before = &self.text[..node.start_byte()];
                self.reads_input |= match self.text_of(node) {
                    "in" | "console" => {
                        before.trim_end().trim_end_matches('.').trim_end().ends_with("System")
                    }
                    word => word == "readln",
                };
            }
        }
        for node in names.into_iter().filter(|node| node.child_count() == 0) {
            let name = &self.text[node.byte_range()];
            let is_own =
                |declared: &Type| declared.name == name && declared.scope.contains(&node.start_byte());
            if !self.mentions.contains(name) && !self.types.iter().any(is_own) {
                self.mentions.insert(name.to_owned());
            }
        }
    }
}

pub fn is_type_declaration(node: Node) -> bool {
    TYPE_DECLARATIONS.contains(&node.kind())
}

/// The keyword, if the declaration has it.
pub fn modifier<'tree>(declaration: Node<'tree>, keyword: &str) -> Option<Node<'tree>> {
    let modifiers = declaration.child(0).filter(|first| first.kind() == "modifiers")?;
    modifiers.children(&mut modifiers.walk()).find(|modifier| modifier.kind() == keyword)
}
