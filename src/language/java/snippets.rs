//! Scenarios' code as a driver.

use super::driver::CLASS;
use super::source::{self, Source, modifier};
use crate::language::Project;
use crate::language::native::DRIVER;
use crate::language::snippets::{Frame, Snippets};
use crate::language::source::{descendants, edit, without};
use tree_sitter::Node;

/// A class of the student's hides its namesake in these, but cannot stand in for `System`.
const USUAL_IMPORTS: &str = "import java.lang.System; import java.io.*; import java.math.*; \
    import java.nio.file.*; import java.time.*; import java.util.*; import java.util.function.*; \
    import java.util.stream.*;";

/// The project as the driver needs it, and the driver.
pub fn joined(project: &Project, snippets: &Snippets) -> (Project, String) {
    let is_import = |line: &str| line.trim_start().starts_with("import ");
    let imports = snippets.lines().filter(|line| is_import(line));
    let imports: String = imports.filter_map(|line| line.split("//").next()).collect();
    let cases: String = (0..snippets.code.len())
        .map(|index| format!("case \"{index}\": mazegrade{index}(); break; "))
        .collect();
    let text = snippets.framed(&Frame {
        head: &format!("{USUAL_IMPORTS} {imports} public class {CLASS} {{"),
        open: |index| format!("static void mazegrade{index}() throws Exception {{"),
        close: "}",
        tail: &format!(
            "public static void main(String[] number) throws Exception {{ \
             switch (number[0]) {{ {cases} }} System.out.print(\"{}\"); }} }}",
            snippets.end_mark
        ),
        is_hoisted: is_import,
    });
    with_static_methods_in_reach(project, &Source::read(DRIVER, text))
}

/// A call by a bare name goes to the static method of that name, whatever its class is called.
fn with_static_methods_in_reach(project: &Project, driver: &Source) -> (Project, String) {
    let is_bare =
        |node: &Node| node.kind() == "method_invocation" && node.child_by_field_name("object").is_none();
    let mut unplaced: Vec<Node> = descendants(driver.tree.root_node()).filter(is_bare).collect();
    let (mut opened, mut edits) = (project.clone(), Vec::new());
    unplaced.retain(|call| {
        let is_its_own =
            |node: Node| node.kind() == "method_declaration" && driver.name_of(node) == driver.name_of(*call);
        !descendants(driver.tree.root_node()).any(is_its_own)
    });
    for files in [&mut opened.sources, &mut opened.spare] {
        for source in source::read_all(files) {
            let mut privates = Vec::new();
            let wanted: Vec<&str> = unplaced.iter().map(|call| driver.name_of(*call)).collect();
            for (class, method) in
                static_methods(&source).filter(|(_, method)| wanted.contains(&source.name_of(*method)))
            {
                privates.extend(modifier(method, "private").map(|word| word.byte_range()));
                let placed = unplaced.extract_if(.., |call| driver.name_of(*call) == source.name_of(method));
                edits.extend(placed.map(|call| (call.start_byte()..call.start_byte(), format!("{class}."))));
            }
            files.insert(source.path.clone(), without(&source.text, privates).into_bytes());
        }
    }
    (opened, edit(&driver.text, edits))
}

/// Those of its top-level classes, each with its class's name.
fn static_methods(source: &Source) -> impl Iterator<Item = (&str, Node<'_>)> {
    let root = source.tree.root_node();
    descendants(root).filter_map(move |method| {
        (method.kind() == "method_declaration").then(|| modifier(method, "static"))??;
        let class = method.parent()?.parent()?;
        (class.parent()? == root).then(|| (source.name_of(class), method))
    })
}
