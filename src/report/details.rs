//! A loss as plain text, for the formats that another program shows.

use super::{comparison, recipe};
use crate::common::text;
use crate::model::finding::{Loss, Witness};

pub fn details(loss: &Loss) -> String {
    let mut lines = vec![loss.message.clone()];
    lines.extend(loss.hint.iter().map(|hint| format!("Hint: {hint}")));
    lines.extend(loss.place.iter().map(|place| format!("At {}:{}", place.file, place.line)));
    if let Some(witness) = &loss.witness {
        lines.extend(
            witness.start.code.iter().map(|code| format!("The code:\n{}", text::safe(code.trim_end()))),
        );
        lines.push(format!("Seed: {}", witness.start.seed));
        lines.extend(witness.start.force_seed.then(|| recipe::FORCED_SEED.to_owned()));
        let is_ended = witness.ends_input || witness.start.input.is_some();
        let keys = if is_ended { text::safe_line(&recipe::keys(witness)) } else { witness.keys.join(" ") };
        lines.push(format!("Keys: {keys}"));
        lines.extend(last_step(witness));
    }
    lines.join("\n")
}

/// With a sign before each line that the judge has marked.
fn last_step(witness: &Witness) -> Option<String> {
    let sides = comparison::lines(witness, witness.steps.len().checked_sub(1)?);
    let marks = witness.marks.as_ref().map(|marks| [&marks.expected, &marks.actual]);
    let [expected, actual] = [0, 1].map(|side| {
        let sign = |at| match marks {
            Some(marks) if marks[side].contains(&at) => format!("{} ", comparison::sign(witness)),
            Some(_) => "  ".to_owned(),
            None => String::new(),
        };
        Vec::from_iter(sides[side].iter().enumerate().map(|(at, line)| format!("{}{line}", sign(at))))
            .join("\n")
    });
    let [left, right] = comparison::titles(witness, ["Expected", "Actual"]);
    Some(if expected.is_empty() {
        format!("{right}:\n{actual}")
    } else {
        format!("{left}:\n{expected}\n{right}:\n{actual}")
    })
}
