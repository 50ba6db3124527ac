//! Names across naming styles: `Check_food`, `checkFood` and `check_food` are one name.

use crate::outline::{Function, Naming, Outline, Role};

pub fn same(one: &str, other: &str) -> bool {
    let letters = |name| str::chars(name).filter(|&letter| letter != '_').flat_map(char::to_lowercase);
    letters(one).eq(letters(other))
}

/// A name's words, in lower case.
pub fn split(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut follows_lower_case = false;
    for letter in name.chars() {
        if letter == '_' || (letter.is_uppercase() && follows_lower_case) {
            spaced.push(' ');
        }
        spaced.extend(letter.to_lowercase().filter(|&letter| letter != '_'));
        follows_lower_case = letter.is_lowercase();
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

/// A method's name as the program's language would have it.
pub fn spelled(outline: &Outline, name: &str) -> String {
    let capitalised = |word: &String| {
        let mut letters = word.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>()
    };
    let words = split(name);
    match outline.conventions.naming {
        Naming::AsGiven => name.to_owned(),
        Naming::SnakeCase => words.join("_"),
        Naming::CamelCase => {
            words.iter().take(1).cloned().chain(words.iter().skip(1).map(capitalised)).collect()
        }
    }
}

pub fn is_keyword(outline: &Outline, name: &str) -> bool {
    outline.conventions.keywords.contains(&spelled(outline, name).as_str())
}

/// The functions that a check means by a name. For a keyword, those are the methods that have it as a word.
pub fn functions<'a>(outline: &'a Outline, name: &str) -> Vec<&'a Function> {
    if let (Some(main), "main") = (outline.main(), name) {
        return vec![main];
    }
    let all = || outline.functions.iter().filter(|function| function.role != Role::Expansion);
    let exact: Vec<_> = all().filter(|function| same(&function.name, name)).collect();
    if !exact.is_empty() || !is_keyword(outline, name) {
        return exact;
    }
    let word = name.to_lowercase();
    all().filter(|function| function.owner.is_some() && split(&function.name).contains(&word)).collect()
}

/// "a", "a and b", "a, b and c".
pub fn listed(items: impl IntoIterator<Item = String>) -> String {
    let mut items: Vec<String> = items.into_iter().collect();
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} and {last}", items.join(", ")),
        last => last.unwrap_or_default(),
    }
}
