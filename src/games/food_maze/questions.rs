//! What a person would answer to a menu or a question.

use regex::Regex;
use std::sync::LazyLock;

/// A question stands at the end of what was printed.
const LINES_READ: usize = 12;

static YES_OR_NO: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i)\by(es)?\W{1,4}(or\W+)?no?\b").unwrap());
static PAUSE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i)\b(press|hit)\W+(the\W+)?(enter|return|any)\b").unwrap());

static PLAY: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i)\b(play|start|begin|continue|new game)\b").unwrap());

fn ending(output: &str) -> String {
    let plain = crate::text::plain(output);
    let mut lines: Vec<&str> =
        plain.lines().rev().filter(|line| !line.trim().is_empty()).take(LINES_READ).collect();
    lines.reverse();
    lines.join("\n")
}

/// The choices that a menu spells out, as in `1) Play`, `[p]lay` or `type "start"`.
pub fn offered(output: &str) -> Vec<String> {
    static CHOICE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?m)(?:^|\s)(\w)(?:[).:]| ?[-=] )|[(\[<](\w)[)\]>]|["'`](\w{1,10})["'`]|(?i:press|type|enter) (\w)\b"#)
            .unwrap()
    });
    let ending = ending(output);
    let named = CHOICE.captures_iter(&ending).filter_map(|found| found.iter().skip(1).flatten().next());
    let yes = YES_OR_NO.is_match(&ending).then_some("y");
    yes.into_iter().chain(named.map(|choice| choice.as_str())).take(6).map(str::to_owned).collect()
}

/// The key of the entry that ends the program, where the output ends with a menu that has one.
pub fn choice_to_quit(output: &str) -> Option<String> {
    static QUIT: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?i)\b(quit|exit|leave)\b").unwrap());
    choice_to(&QUIT, &ending(output)).map(str::to_owned)
}

/// The key of a menu's entry such as `2. Start`. "How to play" is no entry to play.
fn choice_to<'a>(action: &Regex, ending: &'a str) -> Option<&'a str> {
    static ENTRY: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\b(\w)(?:[)\].:>]| ?[-=]| to| for) *(\w+(?: game)?)").unwrap());
    let entry = ENTRY.captures_iter(ending).find(|entry| action.is_match(&entry[2]))?;
    Some(entry.get(1)?.as_str())
}

/// Answers that may start a game, the likeliest first.
pub fn likely_answers(output: &str) -> Vec<String> {
    let ending = ending(output);
    let last = ending.lines().last().unwrap_or_default();
    let asked = [(&PAUSE, ""), (&YES_OR_NO, "y")].into_iter().filter(|(form, _)| form.is_match(last));
    let usual = ["1", "y", ""].into_iter();
    let mut answers: Vec<String> = Vec::new();
    let offered = offered(output);
    let to_play = choice_to(&PLAY, &ending);
    let guesses =
        asked.map(|(_, answer)| answer).chain(to_play).chain(usual).chain(offered.iter().map(String::as_str));
    for answer in guesses.chain(["n", "yes", "play", "start"]) {
        if !answers.iter().any(|known| known == answer) {
            answers.push(answer.to_owned());
        }
    }
    answers
}

/// Whether the text ends with a pause, a question to say yes to, or a menu that offers to play.
pub fn is_asked(output: &str) -> bool {
    ending(output).lines().rev().take(5).any(|line| go_on(line).is_some() || PLAY.is_match(line))
}

/// How to go on, if the line asks whether to or waits for Enter.
pub fn go_on(line: &str) -> Option<&'static str> {
    if PAUSE.is_match(line) { Some("") } else { YES_OR_NO.is_match(line).then_some("y") }
}
