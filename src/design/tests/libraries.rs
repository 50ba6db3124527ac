//! Classes with no `main`, private fields, and what may not be called or imported.

use super::Sample;
use crate::design::Entry;
use crate::model::finding::Outcome;

const DESIGN: &str = r#"
    [[design.method]]
    method = "order"
    [[design.private]]
    private_fields = "Deck"
    [[design.call]]
    never_calls = ["sort", "sorted"]
    [[design.import]]
    never_imports = ["java.util.TreeSet", "set", "std::collections", "heapq"]
"#;

const JAVA: Sample = Sample {
    design: DESIGN,
    file: "Deck.java",
    source: "import java.util.*;
    class Deck {
        public static final int SIZE = 52;
        private int[] cards;
        void order() { swap(cards); /* Arrays.sort(cards); */ }
    }",
};

const CPP: Sample = Sample {
    design: DESIGN,
    file: "deck.cpp",
    source: "#include <vector> // not a set
    class Deck {
        std::vector<int> cards;
    public:
        static const int SIZE = 52;
        void order() { swap(cards); }
    };",
};

const RUST: Sample = Sample {
    design: DESIGN,
    file: "lib.rs",
    source: "use std::{fmt, io};
    pub struct Deck { cards: Vec<u8> }
    impl Deck { pub fn order(&mut self) { swap(cards); } }",
};

const PYTHON: Sample = Sample {
    design: DESIGN,
    file: "deck.py",
    source: "import math
class Deck:
    SIZE = 52
    def __init__(self):
        self._cards = []
    def order(self):
        swap(self._cards)
Deck().order()
",
};

#[test]
fn a_class_with_no_main_loses_nothing() {
    for sample in [JAVA, CPP, RUST, PYTHON] {
        sample.passes(&[]);
    }
}

#[test]
fn a_field_that_others_can_reach_is_named() {
    assert_eq!(JAVA.loses(&[("private int", "int")], "private", 0.0, "`cards` of `Deck` is not private"), 4);
    CPP.loses(&[("class Deck", "struct Deck")], "private", 0.0, "`cards`");
    CPP.loses(&[("static const int", "int")], "private", 0.0, "`SIZE`");
    CPP.passes(&[("class Deck {", "struct Deck { private:")]);
    RUST.loses(&[("{ cards", "{ pub cards")], "private", 0.0, "`cards`");
    PYTHON.loses(&[("_cards", "cards")], "private", 0.0, "`cards`");
    let guarded = "self.cards = []\n    @cards.setter\n    def cards(self, all):\n        self._cards = all";
    PYTHON.passes(&[("self._cards = []", guarded)]);
    JAVA.loses(&[("private int[] cards;", "")], "private", 0.0, "no fields");
}

#[test]
fn only_the_librarys_function_is_forbidden() {
    assert_eq!(JAVA.loses(&[("swap(cards)", "Arrays.sort(cards)")], "call", 0.0, "calls `sort`"), 5);
    JAVA.passes(&[("swap(cards);", "sort(cards); } void sort(int[] all) { swap(all);")]);
    JAVA.loses(&[("swap(cards);", "sort(); } void sort() { Arrays.sort(cards);")], "call", 0.0, "`sort`");
    CPP.loses(&[("swap(cards)", "std::sort(cards.begin(), cards.end())")], "call", 0.0, "`sort`");
    PYTHON.loses(&[("swap(", "sorted(")], "call", 0.0, "`sorted`");
    RUST.loses(&[("swap(cards)", "self.cards.sort()")], "call", 0.0, "`sort`");
}

#[test]
fn a_forbidden_import_is_found_however_it_is_written() {
    JAVA.loses(&[("util.*", "util.TreeSet")], "import", 0.0, "brings in `java.util.TreeSet`");
    JAVA.loses(&[("swap(cards)", "new TreeSet<>()")], "import", 0.0, "uses `java.util.TreeSet`");
    assert_eq!(CPP.loses(&[("<vector>", "<set>")], "import", 0.0, "`set`"), 1);
    RUST.loses(&[("fmt,", "fmt, collections::BTreeSet,")], "import", 0.0, "`std::collections`");
    RUST.loses(&[("swap(cards)", "std::collections::BTreeSet::new()")], "import", 0.0, "uses");
}

#[test]
fn a_file_of_the_students_own_may_have_a_librarys_name() {
    let outcome = |sample: &Sample, other, edit| {
        let findings = sample.findings_with(&Entry { main: true, code: Vec::new() }, &[other], &[edit]);
        findings.into_iter().find(|finding| finding.criterion == "import").unwrap().outcome
    };
    let header = ("set.h", "class Set { int size; };");
    assert_eq!(outcome(&CPP, header, ("<vector>", "\"set.h\"")), Outcome::Earned(1.0));
    assert_eq!(outcome(&CPP, header, ("<vector>", "<set>")), Outcome::Earned(0.0));
    assert_eq!(outcome(&PYTHON, ("heapq.py", "def push(): pass"), ("math", "heapq")), Outcome::Earned(1.0));
    assert_eq!(outcome(&PYTHON, ("cards.py", "def push(): pass"), ("math", "heapq")), Outcome::Earned(0.0));
}

#[test]
fn a_students_own_tests_may_call_what_is_forbidden() {
    let tests = "void verify() { Arrays.sort(cards); }
        public static void main(String[] words) { new Deck().verify(); } void order";
    for (code, share) in [("new Deck().order();", 1.0), ("new Deck().verify();", 0.0)] {
        let findings =
            JAVA.findings_with(&Entry { main: false, code: vec![code] }, &[], &[("void order", tests)]);
        assert_eq!((&*findings[0].criterion, findings[0].outcome), ("call", Outcome::Earned(share)));
    }
}

#[test]
fn an_empty_class_earns_nothing_for_what_it_does_without() {
    assert_eq!(JAVA.lost(&[("swap(cards);", ""), ("private", "")]).len(), 4);
}
