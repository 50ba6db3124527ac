//! A line as words, numbers and symbols.

use crate::engine::lexicon::answers::{INFINITIES, NOT_A_NUMBER};

pub const CURRENCIES: [char; 5] = ['$', '€', '£', '¥', '₹'];

#[derive(Clone, Debug)]
pub struct Token {
    pub text: String,
    pub figure: Option<Figure>,
    /// White space or the start of the line comes before it.
    pub is_spaced: bool,
}

/// A number as it was printed.
#[derive(Clone, Debug)]
pub struct Figure {
    pub value: f64,
    /// What its last digit is worth, if it has decimals.
    unit: Option<f64>,
    /// Those of a whole number, which may have more than a float holds.
    digits: Option<String>,
}

/// What a comma between digits is taken for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Commas {
    Thousands,
    Separators,
}

impl Token {
    pub fn is_word(&self) -> bool {
        self.figure.is_none() && self.text.starts_with(char::is_alphabetic)
    }

    pub fn is_symbol(&self) -> bool {
        self.figure.is_none() && !self.is_word()
    }
}

impl Figure {
    /// Within half a unit of the coarser last digit, and equal where either has no decimals.
    pub fn agrees_with(&self, other: &Self) -> bool {
        if !self.value.is_finite() || !other.value.is_finite() {
            return self.value == other.value || (self.value.is_nan() && other.value.is_nan());
        }
        if let (Some(one), Some(other)) = (&self.digits, &other.digits) {
            return one == other;
        }
        let leeway = self.unit.zip(other.unit).map_or(0.0, |(one, other)| one.max(other) / 2.0);
        let rounding = 4.0 * f64::EPSILON * self.value.abs().max(other.value.abs());
        (self.value - other.value).abs() <= leeway + rounding
    }

    /// With no commas or currency sign, and every digit of a whole number.
    pub fn plain(&self) -> String {
        self.digits.clone().filter(|digits| !digits.is_empty()).unwrap_or_else(|| self.value.to_string())
    }

    pub fn has_decimals(&self) -> bool {
        self.unit.is_some()
    }

    /// `plain` has only a sign, digits, a point and an exponent.
    fn of(plain: &str) -> Option<Self> {
        let (mantissa, exponent) = plain.split_once(['e', 'E']).unwrap_or((plain, "0"));
        let decimals = mantissa.split_once('.').map(|(_, decimals)| decimals.len() as f64);
        let exponent: f64 = exponent.parse().ok()?;
        let magnitude = plain.trim_start_matches(['-', '0']);
        let sign = if plain.starts_with('-') && !magnitude.is_empty() { "-" } else { "" };
        let is_whole = decimals.is_none() && mantissa.len() == plain.len();
        Some(Self {
            value: plain.parse::<f64>().ok()?.clamp(f64::MIN, f64::MAX),
            unit: decimals.map(|decimals| 10_f64.powf(exponent - decimals)),
            digits: is_whole.then(|| format!("{sign}{magnitude}")),
        })
    }
}

pub fn tokens(line: &str, commas: Commas) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::new();
    let mut rest = line;
    loop {
        let trimmed = rest.trim_start();
        let Some(first) = trimmed.chars().next() else { return tokens };
        let is_spaced = tokens.is_empty() || trimmed.len() < rest.len();
        let before = tokens.last().filter(|_| !is_spaced);
        let (length, figure) = match figure_at(trimmed, before, commas) {
            Some((length, figure)) => (length, Some(figure)),
            None if first.is_alphabetic() => (letters(trimmed), None),
            None => (first.len_utf8(), None),
        };
        tokens.push(Token { text: trimmed[..length].to_owned(), figure, is_spaced });
        rest = &trimmed[length..];
    }
}

/// The tokens as a line again, with single spaces.
pub fn joined<'a>(tokens: impl IntoIterator<Item = &'a Token>) -> String {
    let spaced = |token: &Token| format!("{}{}", if token.is_spaced { " " } else { "" }, token.text);
    tokens.into_iter().map(spaced).collect::<String>().trim_start().to_owned()
}

fn letters(text: &str) -> usize {
    text.find(|letter: char| !letter.is_alphabetic()).unwrap_or(text.len())
}

fn digits(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

/// The number that the text starts with, and its length. `before` is the token that it touches.
fn figure_at(text: &str, before: Option<&Token>, commas: Commas) -> Option<(usize, Figure)> {
    // The dash in "5-3" and in "---3" is no sign, and the point in "1.2.3" starts no number.
    let follows_number = before.is_some_and(|token| token.figure.is_some());
    let is_ruled = before.is_some_and(|token| token.text == "-");
    let unsigned = text.strip_prefix(['-', '−']).filter(|_| !follows_number && !is_ruled);
    let sign = if unsigned.is_some() { "-" } else { "" };
    let body = unsigned.map_or(text, |rest| rest.strip_prefix(CURRENCIES).unwrap_or(rest));
    let start = text.len() - body.len();
    if let word @ 1.. = letters(body) {
        let is_named = |name: &str| body[..word].eq_ignore_ascii_case(name);
        let is_figure = INFINITIES.into_iter().any(is_named) || is_named(NOT_A_NUMBER);
        let value = format!("{sign}{}", &body[..word]).parse().ok().filter(|_| is_figure)?;
        return Some((start + word, Figure { value, unit: None, digits: None }));
    }
    let mut end = digits(body);
    if commas == Commas::Thousands && (1..=3).contains(&end) && !body.starts_with('0') {
        while body[end..].strip_prefix(',').is_some_and(|group| digits(group) == 3) {
            end += 4;
        }
    }
    let may_lack_whole_part = before.is_none_or(|token| token.is_symbol() && token.text != ".");
    if let Some(decimals @ 1..) = body[end..].strip_prefix('.').map(digits)
        && (end > 0 || may_lack_whole_part)
    {
        end += 1 + decimals;
    }
    if end == 0 {
        return None;
    }
    if let Some(exponent) = body[end..].strip_prefix(['e', 'E']) {
        let power = exponent.strip_prefix(['-', '+']).unwrap_or(exponent);
        if (1..=3).contains(&digits(power)) && (power.len() < exponent.len() || body[..end].contains('.')) {
            end = body.len() - power.len() + digits(power);
        }
    }
    Some((start + end, Figure::of(&format!("{sign}{}", body[..end].replace(',', "")))?))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn figures(line: &str) -> Vec<Figure> {
        tokens(line, Commas::Thousands).into_iter().filter_map(|token| token.figure).collect()
    }

    #[test]
    fn numbers_are_read_as_people_print_them() {
        let values = |line| figures(line).iter().map(|figure| figure.value).collect::<Vec<_>>();
        assert_eq!(values("Owed: -$1,200.50, then .5 and 2.5E3."), [-1200.5, 0.5, 2500.0]);
        assert_eq!(values("5-3 is 2, x=-4, 1e+06 1,2"), [5.0, 3.0, 2.0, -4.0, 1e6, 1.0, 2.0]);
        assert_eq!(values("wait...5 ---3 -Infinity info"), [5.0, 3.0, f64::NEG_INFINITY]);
        assert_eq!(values("No.5 of 1.2.3 (.25)"), [5.0, 1.2, 3.0, 0.25]);
        assert_eq!(values("...1.5 v2.5"), [1.5, 2.5]);
    }

    #[test]
    fn a_token_is_a_word_a_number_or_a_symbol() {
        let found = tokens("  Total:  -$1,200 inf 00 2.50", Commas::Thousands);
        let kinds = Vec::from_iter(found.iter().map(|token| (token.is_word(), token.is_symbol())));
        assert_eq!(kinds[..4], [(true, false), (false, true), (false, false), (false, false)]);
        assert_eq!(joined(&found), "Total: -$1,200 inf 00 2.50");
        let plain = figures("-$1,200 00 2.50 9007199254740993").into_iter().map(|figure| figure.plain());
        assert_eq!(Vec::from_iter(plain), ["-1200", "0", "2.5", "9007199254740993"]);
    }

    #[test]
    fn numbers_agree_within_half_a_unit_of_the_coarser() {
        let agree = |line| figures(line)[0].agrees_with(&figures(line)[1]);
        for right in
            ["3.14 3.14159", "2.5 2.45", "2.5 2.55", "-0.000 0", "3 3.0", "007 7", "1.23e+06 1234567.0"]
        {
            assert!(agree(right), "{right}");
        }
        assert!(agree("1000000.05 1000000.1") && agree("1000000.15 1000000.1"));
        for wrong in ["3 3.5", "3 3.01", "2.5 2.44", "2 -2", "nan 0", "9007199254740993 9007199254740992"] {
            assert!(!agree(wrong), "{wrong}");
        }
    }
}
