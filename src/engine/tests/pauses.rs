use super::machine::{Machine, State, run_of};
use crate::engine::dialogue::pauses::{announced_at, is_announced, is_new_prompt, refusal, way_past};
use crate::model::program::{Start, run_script};

#[test]
fn a_pause_is_announced_by_a_request_for_any_key() {
    for (line, start) in [
        ("** Press <Enter>", Some(0)),
        ("Sum 3. Please hit the return key", Some(7)),
        ("Enter any character to go on", Some(0)),
        ("Enter any character: ", None),
        ("Ticket type: return to Oslo", None),
        ("Press Enterprise", None),
    ] {
        assert_eq!(
            (announced_at(line), is_announced(&format!("Hi\n{line}"))),
            (start, start.is_some()),
            "{line}"
        );
    }
}

#[test]
fn only_a_new_offer_of_another_round_is_declined() {
    let [again, asked_before, other] =
        [["Size: ", "Again? (y/n) "], ["Again? (y/n) "; 2], ["Size: ", "Age: 1"]].map(|texts| run_of(&texts));
    assert_eq!([&again, &asked_before].map(is_new_prompt), [true, false]);
    assert_eq!([&again, &asked_before, &other].map(refusal), [Some("n".to_owned()), None, None]);
    let declined = ["Quit? (y/n) ", "Another round? (y/n) "].map(|text| refusal(&run_of(&[text])).unwrap());
    assert_eq!(declined, ["y", "n"]);
}

#[test]
fn a_prompt_is_a_pause_if_what_is_typed_makes_no_difference() {
    const SILENT: State = ("silent", "", "0>start");
    let cases: [(&[State], Option<&str>); 8] = [
        (&[("a", "Weiter", "*>start")], Some("")),
        (&[("a", "Size: ", "7>far *>start")], None),
        (&[("a", "Size: ", "")], None),
        (&[("a", "Size: ", "*>exit")], None),
        (&[("a", "Size: ", "0>start *>silent"), SILENT], None),
        (&[("a", "Press Enter", "7>far *>start")], Some("")),
        (&[("a", "Press any key", "0>start *>silent"), SILENT], Some("0")),
        (&[("a", "Press any key", "*>silent"), SILENT], Some("")),
    ];
    for (states, way) in cases {
        let machine = Machine::of(states);
        let run = run_script(&machine, Start::default(), &[]).unwrap();
        assert_eq!(way_past(&machine, &run).unwrap(), way, "{states:?}");
    }
}
