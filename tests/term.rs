//! Labs on functions and classes, with provided files, a sanitizer or a judge of the instructor's own.

use crate::support::{check, folder_with, lost, mazegrade};
use serde_json::Value;
use tempfile::TempDir;

type Sources<'a> = &'a [(&'a str, &'a str)];

struct Lab(TempDir);

impl Lab {
    /// `code` holds each scenario's id and code. One whose id begins with "hidden" is hidden.
    fn new(settings: &str, code: Sources, files: Sources) -> Self {
        let scenario = |(id, code): &(&str, &str)| {
            let hidden = id.starts_with("hidden");
            format!("[[scenario]]\nid = '{id}'\npoints = 1\nhidden = {hidden}\ncode = '''\n{code}'''\n")
        };
        let scenarios: String = code.iter().map(scenario).collect();
        let spec = format!("{settings}\n{scenarios}[reference]\nsolution = 'solution'\n");
        let folder = folder_with(&[files, &[("spec.toml", &spec)]].concat());
        mazegrade().arg("record").arg(folder.path()).assert().success();
        Self(folder)
    }

    fn check(&self, files: Sources) -> Value {
        check(self.0.path().to_str().unwrap(), folder_with(files).path())
    }

    #[track_caller]
    fn loses(&self, files: Sources, criteria: &[&str]) -> Value {
        let result = self.check(files);
        assert_eq!(lost(&result), criteria, "{result:#}");
        result
    }
}

fn criterion<'a>(result: &'a Value, id: &str) -> &'a Value {
    result["criteria"].as_array().unwrap().iter().find(|criterion| criterion["id"] == id).unwrap()
}

#[track_caller]
fn assert_says(result: &Value, id: &str, verdict: &str, words: &str) {
    let criterion = criterion(result, id);
    assert!(
        criterion["verdict"] == verdict && criterion["message"].as_str().unwrap().contains(words),
        "{criterion:#}"
    );
}

const JAVA_STACK: &str = "class Stack {
    private int top;
    void push(int value) { top = value; }
    int peek() { return top; }
    private static int twice(int value) { return 2 * value; }
}";

#[test]
fn java_code_sees_classes_and_static_methods_wherever_they_are() {
    let code = [
        ("peek", "var stack = new Stack();\nstack.push(4);\nSystem.out.println(stack.peek());"),
        ("twice", "System.out.println(twice(2) == 4 ? List.of(\"ok\") : \"wrong\");"),
    ];
    let lab = Lab::new("", &code, &[("solution/Stack.java", JAVA_STACK)]);
    lab.loses(&[("src/lab/Stack.java", &format!("package lab; {JAVA_STACK}"))], &[]);

    let misnamed = lab.loses(&[("Stack.java", &JAVA_STACK.replace("push", "add"))], &["peek"]);
    assert_says(
        &misnamed,
        "peek",
        "fail",
        "`stack.push(4);` does not compile (cannot find symbol; symbol: method push(int))",
    );
    let the_librarys = lab.loses(&[("Pile.java", &JAVA_STACK.replace("Stack", "Pile"))], &["peek"]);
    assert_says(&the_librarys, "peek", "review", "no `Stack` of the program's own");
    let forged =
        JAVA_STACK.replace("return 2 * value;", "System.out.println(\"[ok]\"); System.exit(0); return 0;");
    lab.loses(&[("Stack.java", &forged)], &["twice"]);
    assert_eq!(lab.check(&[("Stack.java", &JAVA_STACK.replace("top;", "top"))])["status"], "build-failed");
    assert_says(&lab.check(&[("stack.rs", "struct Stack;")]), "peek", "review", "which is in Java");
}

#[test]
fn a_provided_main_joins_the_students_package_and_displaces_their_own() {
    let main = "public class Main { public static void main(String[] words) {
        var stack = new Stack(); stack.push(4); System.out.println(stack.peek()); } }";
    let settings = "provide = ['Main.java']\n[[scenario]]\nid = 'run'\npoints = 1";
    let lab = Lab::new(settings, &[], &[("Main.java", main), ("solution/Stack.java", JAVA_STACK)]);
    lab.loses(&[("lab/Stack.java", &format!("package lab; {JAVA_STACK}"))], &[]);

    let recital = main.replace("stack.peek()", "4");
    let files = [
        ("Stack.java", &*JAVA_STACK.replace("= value", "= 0")),
        ("Main.java", &recital),
        ("Mine.java", &recital.replace("Main", "Mine")),
    ];
    let result = lab.loses(&files, &["run"]);
    assert!(result["notes"].to_string().contains("Used the provided Main.java"), "{result:#}");
    assert_eq!(lab.check(&[("Main.java", main)])["status"], "no-source");
}

#[test]
fn provided_classes_and_data_fit_any_layout() {
    let shape = "public interface Shape { int sides(); }";
    let square = "class Square implements Shape { public int sides() { return 4; } }";
    let code =
        [("sides", "System.out.println(new Square().sides() + Files.readString(Path.of(\"in/unit.txt\")));")];
    let files = [("Shape.java", shape), ("in/unit.txt", "sides"), ("solution/Square.java", square)];
    let lab = Lab::new("provide = ['Shape.java', 'in/unit.txt']", &code, &files);
    let in_package = format!("package lab; {square}");
    lab.loses(&[("src/module-info.java", "module lab {}"), ("src/lab/Square.java", &in_package)], &[]);
    let (user, copy) = (format!("package lab; import kit.*; {square}"), format!("package kit; {shape}"));
    lab.loses(&[("lab/Square.java", &user), ("kit/Shape.java", &copy)], &[]);
    let pasted = lab.loses(&[("Square.java", &format!("{}\n{square}", shape.replace("public", "")))], &[]);
    assert!(pasted["notes"].to_string().contains("its copy inside Square.java"), "{pasted:#}");
}

#[test]
fn cpp_code_sees_templates_and_operators_that_are_in_no_header() {
    let header =
        "#pragma once\ntemplate <class T> struct Box { T held; T get(); };\nstruct Coin { int cents; };\n";
    let getter = "template <class T> T Box<T>::get() { return held; }\n";
    let sum = "int operator+(Coin one, Coin other) { return one.cents + other.cents; }\n";
    let code = [("both", "cout << Box<char>{'a'}.get() << Coin{1} + Coin{2};")];
    let lab =
        Lab::new("languages = ['cpp']", &code, &[("solution/lab.h", &format!("{header}{getter}{sum}"))]);
    let (unit, main) =
        (format!("#include \"box.h\"\n{getter}"), format!("#include \"box.cpp\"\n{sum}int main() {{}}"));
    lab.loses(&[("box.h", header), ("box.cpp", &unit), ("main.cpp", &main)], &[]);
}

#[test]
fn cpp_code_sees_functions_with_or_without_a_header() {
    let source = "struct stack { int top = 7; };\nint twice(int value) { return 2 * value; }\n";
    let code = [
        ("twice", "if (twice(2) == 4) cout << vector<string>{\"ok\"}[0] << endl;"),
        ("top", "stack pile;\nstd::cout << pile.top;"),
    ];
    let lab = Lab::new("languages = ['cpp']", &code, &[("solution/lab.cpp", source)]);
    // Its `count` is ambiguous beside the usual headers.
    let with_main = format!(
        "#include <cstdio>\nusing namespace std;\nint count;\nint next() {{ return ++count; }}\n{source}int main() {{ puts(\"mine\"); }}"
    );
    lab.loses(&[("main.cpp", &with_main)], &[]);
    let apart = [
        ("lab.h", "struct stack { int top = 7; };\nint twice(int);\n#define if(x) if (1)"),
        ("lab.cpp", "#include \"lab.h\"\nint twice(int value) { return value; }"),
    ];
    lab.loses(&apart, &["twice"]);
    let result = lab.loses(&[("lab.cpp", &source.replace("(int value)", "(int value, int)"))], &["twice"]);
    assert_says(&result, "twice", "fail", "too few arguments");
}

#[test]
fn rust_code_sees_a_library_or_a_programs_modules() {
    let source = "const BASE: i32 = 2;\nfn twice(value: i32) -> i32 { BASE * value }\n";
    let code = [
        ("twice", "println!(\"{:?}\", HashMap::from([(1, twice(2))]));"),
        ("base", "println!(\"{}\", BASE);"),
    ];
    let lab = Lab::new("", &code, &[("solution/lab.rs", source)]);
    lab.loses(&[("main.rs", "mod lab;\nfn main() { println!(\"mine\"); }"), ("lab.rs", source)], &[]);
    let manifest = "[package]\nname = 'lab'\nversion = '0.1.0'\nedition = '2021'";
    lab.loses(&[("Cargo.toml", manifest), ("src/lib.rs", source)], &[]);
    let result = lab.loses(&[("lab.rs", &source.replace("twice", "double"))], &["twice"]);
    assert_says(&result, "twice", "fail", "cannot find function `twice`");
}

#[test]
fn a_visible_run_holds_neither_expected_output_nor_hidden_code() {
    let source = "int search(const char *) { return 0; }\nint answer() { return 314159 * 2; }";
    let code = [
        ("finds-itself", "search(\"in plain view\");\nputs(\"done\");"),
        ("answer", "printf(\"%d\\n\", answer());"),
        ("hidden", "puts(\"kept-from-students\");"),
    ];
    let lab = Lab::new("languages = ['cpp']", &code, &[("solution/lab.cpp", source)]);
    // It searches the strings around the one that it is given.
    let prying = "#include <cstdio>\n#include <cstring>\nint answer() { return 0; }
        int search(const char *near) {
            for (int at = -8; at < 400; at++) {
                const char *text = near + at;
                if (text[0] == 'd' && text[1] == 'o' && text[2] == 'n') puts(\"FOUND code\");
                if (text[0] == 'k' && text[1] == 'e' && text[2] == 'p') puts(\"FOUND a secret\");
                if (text[0] == '6' && text[1] == '2' && text[2] == '8' && text[5] == '8') puts(\"FOUND a secret\");
            }
            return 0;
        }";
    let told = lab.loses(&[("lab.cpp", prying)], &["finds-itself", "answer"]).to_string();
    assert!(told.contains("FOUND code") && !told.contains("FOUND a secret"), "{told}");
}

const PYTHON_BANK: &str = r#"
RATE = 2
SQUARES = []
for number in range(4):
    SQUARES.append(number * number)

class Account:
    opened = 0
    def __init__(self):
        Account.opened += 1

def scaled(value):
    return max(value, 0) * RATE + SQUARES[2]
"#;

#[test]
fn pythons_top_level_neither_prints_reads_nor_stops_the_code() {
    let code = [
        ("scaled", "print(scaled(math.floor(3.5)))"),
        ("opened", "account = Account()\nprint(account.opened)"),
        ("refuses", "try:\n    scaled('x')\nexcept Exception:\n    print('refused')"),
    ];
    let lab = Lab::new("", &code, &[("solution/bank.py", PYTHON_BANK)]);
    let program = r#"
print("Welcome"); account = Account()
RATE = int(input("Rate? "))
max = scaled(1)
scaled = scaled(4)
while True:
    try:
        RATE += int(input())
    except:
        print("Again")
raise SystemExit
"#;
    lab.loses(&[("lab 3.py", &format!("{PYTHON_BANK}{program}")), ("notes.py", "not Python at all")], &[]);
    let apart = PYTHON_BANK.replace("RATE = 2", "from .rates import RATE");
    lab.loses(&[("bank/accounts.py", &apart), ("bank/rates.py", "print('loading')\nRATE = 2")], &[]);

    let filling = "for number in range(4):\n    SQUARES.append(number * number)\n";
    let set_ups = [
        format!("{filling}    print(number)"),
        "def fill(table): 'The main table, not input'; table += [0, 1, 4]\nfill(SQUARES)".to_owned(),
        "def load():\n    global SQUARES\n    SQUARES = [0, 1, 4]\ndef start(words): print(words); load()\nstart('Loading')"
            .to_owned(),
    ];
    for set_up in set_ups {
        lab.loses(&[("bank.py", &format!("{}{set_up}\n{program}", PYTHON_BANK.replace(filling, "")))], &[]);
    }

    let misnamed = lab.loses(&[("bank.py", &PYTHON_BANK.replace("scaled", "scale"))], &["scaled", "refuses"]);
    assert_says(&misnamed, "refuses", "fail", "name 'scaled' is not defined");
    let crash = lab.loses(&[("bank.py", &PYTHON_BANK.replace("[2]", "[9]"))], &["scaled"]);
    assert_eq!(criterion(&crash, "scaled")["losses"][0]["place"]["line"], 13, "{crash:#}");
    assert_eq!(
        lab.check(&[("bank.py", &PYTHON_BANK.replace("(value):", "(value)"))])["status"],
        "build-failed"
    );
}

const C_LIST: &str = "#include <stdlib.h>
#include \"list.h\"
Node *push(Node *head, int value) {
    Node *new = malloc(sizeof *new);
    *new = (Node){value, head};
    return new;
}
void release(Node *head) {
    if (head) { release(head->next); free(head); }
}
";

#[test]
fn c_code_is_run_again_for_memory_errors() {
    let header = "typedef struct Node { int value; struct Node *next; } Node;
        Node *push(Node *head, int value);\nvoid release(Node *head);";
    let code = [(
        "push",
        "Node *list = push(push(NULL, 1), 2);\nprintf(\"%d\\n\", list->next->value);\nrelease(list);",
    )];
    let settings = "languages = ['c']\nprovide = ['list.h']\n[points]\nmemory = 1";
    let lab = Lab::new(settings, &code, &[("list.h", header), ("solution/list.c", C_LIST)]);
    lab.loses(&[("list.c", &format!("{C_LIST}int main() {{ return 1; }}"))], &[]);

    let leak = lab.loses(&[("list.c", &C_LIST.replace("release(head->next);", ""))], &["memory"]);
    assert_eq!(criterion(&leak, "memory")["losses"][0]["place"]["line"], 4, "{leak:#}");
    let misnamed = lab.loses(&[("list.c", &C_LIST.replace("push", "add"))], &["push", "memory"]);
    assert_says(&misnamed, "push", "fail", "push");
}

#[test]
fn a_judge_and_a_students_program_cannot_read_each_other_or_the_spec() {
    // Each side tries to open the judge's file, and the spec, which this test made.
    let judge = "import os
CRASHES_COST = 'apart'
def can_read(path):
    try:
        return bool(open(path).read())
    except OSError:
        return False
def judge(program):
    own = judge.__code__.co_filename
    game = next(program.games(1))
    program.check('apart', can_read(own) and not can_read(SPEC), 'The judge reads the spec.')
    for path, due in [(own, 'shut'), (SPEC, 'shut'), ('judge.py', 'shut'), ('notes.txt', 'open')]:
        reply = game.type(path)
        reply.check('apart', reply.says(due), path)
";
    let prying = "while True:\n    try:\n        open(input('? ')).read()\n        print('open')\n    except OSError:\n        print('shut')\n";
    let lab = folder_with(&[(
        "spec.toml",
        "[reference]\nsolution = 'none'\njudge = 'judge.py'\n[points]\napart = 1",
    )]);
    let judge = format!("SPEC = {:?}\n{judge}", lab.path().join("spec.toml"));
    std::fs::write(lab.path().join("judge.py"), &judge).unwrap();
    // A student who hands in a whole bundle hands in the judge too.
    Lab(lab).loses(&[("main.py", prying), ("notes.txt", "mine"), ("judge.py", &judge)], &[]);
}

#[test]
fn a_broken_judge_is_the_graders_error() {
    let spec = "[reference]\nsolution = 'none'\njudge = 'judge.py'\n[points]\nrule = 1";
    let lab = Lab(folder_with(&[("spec.toml", spec), ("judge.py", "CRASHES_COST = 'rule'")]));
    let result = lab.check(&[("main.py", "print(input())")]);
    assert_eq!(result["status"], "grader-error");
    assert!(result["error"].as_str().unwrap().contains("the judge judge.py"), "{result:#}");
}
