//! Checks as an instructor writes them for another assignment.

use super::{Design, Outcome, Sample};
use crate::common::toml_file;

const BANK: Sample = Sample {
    design: r#"
        [[design.account]]
        field = "float"
        in = "Account"
        [[design.account]]
        method = "deposit"
        in = "Account"
        takes = ["float", "Note[]"]
        calls = "round"
        [[design.recursion]]
        method = "grow"
        calls = "grow"
    "#,
    file: "Bank.java",
    source: "class Account {
        double balance;
        void deposit(List<Note> notes, double sum) { balance += Math.round(sum); }
    }
    class Bank {
        static double grow(int years) { return years == 0 ? 1 : grow(years - 1) * 2; }
        public static void main(String[] args) { new Account().deposit(null, grow(3)); }
    }",
};

fn refusal(check: &str) -> String {
    let table = format!("[[design.x]]\n{check}").parse().unwrap();
    toml_file::typed::<Design>(table).unwrap_err().message
}

#[test]
fn a_check_says_what_it_asks_for() {
    let design: Design = toml::from_str(BANK.design).unwrap();
    let told: Vec<String> = design["design"]["account"].iter().map(super::Check::about).collect();
    assert_eq!(
        told,
        [
            "A field of `Account` is a decimal number",
            "The method `deposit` is in `Account`, takes a decimal number and an array of `Note`s, calls `round` and is used",
        ]
    );
}

#[test]
fn checks_fit_an_assignment_that_is_no_maze() {
    BANK.passes(&[]);
    BANK.loses(&[("double balance", "int balance")], "account", 0.5, "a decimal number");
    BANK.loses(&[("Math.round(sum)", "sum")], "account", 0.5, "does not call `round`");
    BANK.loses(
        &[("void deposit", "} class Teller { void deposit"), ("balance +=", "a.balance +=")],
        "account",
        0.5,
        "in `Account`",
    );
    BANK.loses(&[("grow(years - 1)", "years")], "recursion", 0.0, "does not call `grow`");
}

#[test]
fn source_that_cannot_be_read_goes_to_review() {
    let findings =
        BANK.findings(&[("static double grow(int years) {", "static double grow((( int\n]] years\n]\n] {")]);
    assert_eq!(findings[1].outcome, Outcome::Review, "{findings:?}");
}

#[test]
fn a_check_that_makes_no_sense_is_refused() {
    assert!(refusal("method = 'a'\nretruns = 'int'").contains("did you mean `returns`"));
    assert!(refusal("method = 'a'\nreturns = 'boolen'").contains("did you mean `boolean`"));
    assert!(refusal("method = 'a()'").contains("not a name"));
    assert!(refusal("method = []").contains("expected a name"));
    assert!(refusal("method = 'a'\nclass = 'A'").contains("exactly one"));
    assert!(refusal("").contains("exactly one"));
    assert!(refusal("class = 'A'\ntakes = []").contains("`takes` needs `method`"));
    assert!(refusal("method = 'a'\nafter = 'b'").contains("`after` needs `called_by`"));
}
