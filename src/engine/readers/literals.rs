//! Answers that only a program's source gives away, such as a password, or a numeral that its menu spells otherwise.

use super::words::distinct;

const LONGEST_ANSWER: usize = 24;
const MOST_ANSWERS: usize = 24;

/// The checks on an answer stand within so many literals of its prompt.
const REACH_OF_A_CHECK: usize = 4;

/// `literals` are the source's strings and characters, in order. Those that follow the prompt's own come first.
pub fn answers_to(prompt: &str, literals: &[String]) -> Vec<String> {
    let shown = |literal: &str| {
        literal
            .lines()
            .map(str::trim)
            .filter(|part| !part.is_empty() && prompt.contains(part))
            .map(str::len)
            .max()
    };
    let Some((_, own)) =
        (0..literals.len()).filter_map(|index| Some((shown(&literals[index])?, index))).max()
    else {
        return Vec::new();
    };
    let (before, after) = (&literals[..own], &literals[own + 1..]);
    let is_symbol = |literal: &&String| {
        literal.len() == 1 && literal.starts_with(|letter: char| letter.is_ascii_punctuation())
    };
    let is_answer = |literal: &&String| {
        let is_phrase =
            literal.starts_with(char::is_alphanumeric) && literal.ends_with(char::is_alphanumeric);
        is_symbol(literal)
            || (is_phrase && literal.len() <= LONGEST_ANSWER && !literal.contains(char::is_control))
    };
    // An answer may have to hold them all, as an e-mail address does.
    let symbols = after.iter().take(REACH_OF_A_CHECK).filter(is_symbol);
    let with_all = symbols.fold("abc".to_owned(), |answer, symbol| answer + symbol + "abc");
    let near = after.iter().take(REACH_OF_A_CHECK).chain(before.iter().rev()).chain(after);
    let mut answers =
        distinct([with_all].into_iter().chain(near.filter(is_answer).take(4 * MOST_ANSWERS).cloned()));
    answers.truncate(MOST_ANSWERS);
    answers
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_prompt_checks_for_comes_before_the_rest_of_the_source() {
        let source =
            ["far", "sesame", "Hello!", "\nYour address: ", "@", ".", "Thanks, ", "Ok", "late", "a\nb"];
        let literals = source.map(str::to_owned);
        assert_eq!(
            answers_to("Your address:", &literals),
            ["abc@abc.abc", "@", ".", "Ok", "sesame", "far", "late"]
        );
        assert_eq!(answers_to("Choose", &literals[..3]), [""; 0]);
    }

    #[test]
    fn one_letter_is_an_answer_but_no_symbol_to_build_one_from() {
        let literals = ["Code:", "x", "--", "@"].map(str::to_owned);
        assert_eq!(answers_to("Code:", &literals), ["abc@abc", "x", "@"]);
    }

    #[test]
    fn a_long_source_gives_few_answers_and_no_long_one() {
        let literals = Vec::from_iter((1..200).map(|length| "x".repeat(length)));
        let lengths = answers_to("x", &literals).iter().map(String::len).collect::<Vec<_>>();
        assert_eq!(lengths, Vec::from_iter([3].into_iter().chain(2..=24)));
    }
}
