use super::machine::{LineObserver, Machine, failed, run_of};
use crate::engine::glance;
use crate::engine::verdict::{At, Criterion, Fault, Ruling, Rulings, Topic};
use crate::model::finding::{Finding, Loss, Outcome, Witness};
use crate::model::program::{FailureKind, Start};

const PLAIN: &str = "*>start";
const LOCKED: &str = "sesame>start";

fn fault(step: usize, message: &str) -> Fault {
    Fault::new(At { step, lines: step, ..At::default() }, Topic::Player, message)
}

/// The finding on `walls`, after an opening question that has these answers.
fn finding(rulings: &Rulings, answers: &'static str, seed: u64) -> Finding {
    let states = [("a", "Password: ", answers)];
    let witness = Witness { start: Start::seeded(seed), ..Witness::default() };
    let found = glance(&Machine::of(&states), 1, |dialogue| {
        dialogue.open(Start::default(), &LineObserver)?;
        let criteria = [Criterion::new("walls", &["stuck", "moves"])];
        Ok(rulings.judgement(&criteria, dialogue, |fault| fault.loss.clone().shown_by(witness.clone())))
    });
    found.unwrap().findings.remove(0)
}

fn told(rulings: &Rulings, answers: &'static str) -> String {
    let Finding { outcome, losses, .. } = finding(rulings, answers, 9);
    let first_words = losses.iter().filter_map(|loss| loss.message.split(' ').next());
    format!("{outcome:?} {}", Vec::from_iter(first_words).join(" ")).trim().to_owned()
}

fn ruled(ruling: Ruling) -> Rulings {
    let mut rulings = Rulings::default();
    rulings.rule("walls", ruling);
    rulings
}

#[test]
fn a_loss_stands_only_on_what_was_read_and_played() {
    let two_of_four = Ruling::of_parts(4, vec![fault(1, "one"), fault(0, "two")]);
    for (ruling, [plain, unread, unplayed]) in [
        (Ruling::of(None, true), ["Earned(1.0)"; 3]),
        (Ruling::of_parts(4, Vec::new()), ["Earned(1.0)"; 3]),
        (Ruling::unclear(fault(1, "odd")), ["Review odd"; 3]),
        (two_of_four, ["Earned(0.5) one two", "Review unread", "Earned(0.5) one two"]),
        (Ruling::of(Some(fault(0, "opening")), false), ["Earned(0.0) opening"; 3]),
        (Ruling::lost(fault(1, "crash").plain_if(true)).or_lacks("no"), ["Earned(0.0) crash"; 3]),
        (Ruling::lost(Fault::untried("never")), ["Earned(0.0) never", "Earned(0.0) never", "Review The"]),
        (Ruling::of(None, false).or_lacks("lacking"), ["Review lacking", "Review unread", "Review The"]),
    ] {
        let mut rulings = ruled(ruling);
        assert_eq!([told(&rulings, PLAIN), told(&rulings, LOCKED)], [plain, unplayed]);
        rulings.unread = Some(fault(1, "unread"));
        assert_eq!(told(&rulings, PLAIN), unread);
    }
}

#[test]
fn what_is_untried_is_blocked_by_the_first_declared_cause_that_has_a_fault() {
    let mut rulings = Rulings::sampled_from([At::default()]);
    rulings.rule("other", Ruling::lost(fault(1, "other")));
    assert_eq!(told(&rulings, PLAIN), "Review The");
    assert!(finding(&rulings, PLAIN, 9).losses[0].witness.is_some());
    rulings.rule("moves", Ruling::lost(fault(1, "dead")));
    assert_eq!([told(&rulings, PLAIN), told(&rulings, LOCKED)], ["Blocked dead", "Review The"]);
    rulings.obstruct("stuck", Some(fault(2, "stuck")));
    assert_eq!((told(&rulings, PLAIN).as_str(), rulings.faults().count()), ("Blocked stuck", 2));
}

#[test]
fn a_loss_after_a_guess_is_for_review_and_stays_hidden() {
    let hidden = Fault::new(At { is_hidden: true, ..At::default() }, Topic::Player, "Wrong.");
    let guessed = finding(&ruled(Ruling::lost(hidden.clone())), LOCKED, 0);
    assert_eq!((guessed.outcome, guessed.losses[0].hidden), (Outcome::Review, true));
    assert!(guessed.losses[0].message.starts_with("Wrong. But") && guessed.losses[0].witness.is_some());
    assert_eq!(finding(&ruled(Ruling::unclear(hidden)), LOCKED, 0).losses[0].message, "Wrong.");
}

#[test]
fn a_given_loss_is_told_as_it_is() {
    let given = Fault::given(Loss::new("Given.")).hinted(Some("Look."));
    assert_eq!(
        finding(&ruled(Ruling::lost(given)), PLAIN, 0).losses,
        [Loss::new("Given.").hinted(Some("Look."))]
    );
}

#[test]
fn the_fault_to_tell_is_the_shortest_that_is_not_hidden() {
    let hidden = Fault::new(At { is_hidden: true, ..At::default() }, Topic::Player, "hidden");
    assert_eq!(Fault::first([hidden, fault(3, "long"), fault(2, "short")]).unwrap().loss.message, "short");
    let mut run = run_of(&["", "", ""]);
    run.turns[2] = failed(FailureKind::Crash);
    let stops = [1, 2].map(|lines| Fault::stop(At { lines, ..At::default() }, &run, "Then").loss.message);
    assert_eq!(stops, ["Then, the program ended.", "Then, the program failed."]);
}
