//! The words in a text.

/// The words in lower case. `catRoom` is two.
pub fn words(text: &str) -> impl Iterator<Item = String> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|letter: char| !letter.is_alphabetic());
        let mut was_lower = false;
        let end = rest.find(|letter: char| {
            let is_over = !letter.is_alphabetic() || (was_lower && letter.is_uppercase());
            was_lower = letter.is_lowercase();
            is_over
        });
        let (word, after) = rest.split_at(end.unwrap_or(rest.len()));
        rest = after;
        (!word.is_empty()).then(|| word.to_lowercase())
    })
}

pub fn has_word(text: &str, wanted: &[&str]) -> bool {
    words(text).any(|word| wanted.contains(&word.as_str()))
}

/// Whether a line holds a word. A row of a drawing may hold letters, but seldom three different ones together.
pub fn is_worded(line: &str) -> bool {
    line.split(|letter: char| !letter.is_alphabetic()).any(|run| {
        let Some(first) = run.chars().next() else { return false };
        let Some(second) = run.chars().find(|&letter| letter != first) else { return false };
        !run.is_ascii() || run.chars().any(|letter| letter != first && letter != second)
    })
}

/// The words of the last phrase that has any, leaving out single letters.
pub fn last_phrase(text: &str) -> Vec<String> {
    let phrases = text.rsplit(['.', '!', '?', ':', '>', '\n']);
    let mut worded =
        phrases.map(|phrase| words(phrase).filter(|word| word.chars().count() > 1).collect::<Vec<_>>());
    worded.find(|words| !words.is_empty()).unwrap_or_default()
}

/// The first of each, in order.
pub fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}
