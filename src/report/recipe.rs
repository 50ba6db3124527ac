//! What it takes to see a loss again, in the words that every view uses.

use crate::common::text;
use crate::model::finding::Witness;

const MOST_KEYS_SHOWN: usize = 120;

pub const FORCED_SEED: &str = "This was found on a forced seed: the grader chose the random numbers, so the program may \
                               play another game when it is run by hand. `mazegrade replay --play` gives this one.";

/// Lines of input side by side, with quotes around any that would not stand out.
pub fn typed(lines: &[String]) -> String {
    let shown = |line: &String| match text::clip(line, 60) {
        line if line.is_empty() => "(Enter)".to_owned(),
        line if line.contains(char::is_whitespace) => format!("\"{line}\""),
        line => line,
    };
    let listed: Vec<String> = lines.iter().take(MOST_KEYS_SHOWN).map(shown).collect();
    let more = lines.len() - listed.len();
    listed.join(" ") + &if more > 0 { format!(" and {more} more") } else { String::new() }
}

pub fn has_input(witness: &Witness) -> bool {
    !witness.keys.is_empty() || witness.ends_input || witness.start.input.is_some()
}

/// All that was typed, and whether the input then ended.
pub fn keys(witness: &Witness) -> String {
    let given = witness.start.input.iter().flat_map(|input| input.lines()).map(str::to_owned);
    let lines: Vec<String> = given.chain(witness.keys.iter().cloned()).collect();
    match (lines.is_empty(), witness.ends_input || witness.start.input.is_some()) {
        (true, false) => "none, it shows at the start".to_owned(),
        (true, true) => "only the end of the input (Ctrl-D)".to_owned(),
        (false, false) => typed(&lines),
        (false, true) => format!("{}, then the end of the input (Ctrl-D)", typed(&lines)),
    }
}

/// What brought on a step after the opening. The input ends in a step of its own, or else with the last key.
pub fn cause(witness: &Witness, step: usize) -> String {
    let Some(key) = witness.keys.get(step - 1..step) else { return "after the end of the input".to_owned() };
    let ends = witness.ends_input && step + 1 == witness.steps.len();
    format!("after typing {}{}", typed(key), if ends { " and ending the input" } else { "" })
}
