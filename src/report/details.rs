//! A loss as plain text, for the formats that another program shows.

use crate::finding::Loss;

pub fn details(loss: &Loss) -> String {
    let mut lines = vec![loss.message.clone()];
    lines.extend(loss.hint.iter().map(|hint| format!("Hint: {hint}")));
    lines.extend(loss.place.iter().map(|place| format!("At {}:{}", place.file, place.line)));
    if let Some(witness) = &loss.witness {
        lines.push(format!("Seed: {}", witness.start.seed));
        lines.push(format!("Keys: {}", witness.keys.join(" ")));
        let last = witness.steps.last();
        lines.extend(last.map(|step| format!("Expected:\n{}\nActual:\n{}", step.expected, step.actual)));
    }
    lines.join("\n")
}
