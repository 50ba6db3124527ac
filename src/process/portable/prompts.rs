//! Learns how a program's turns end, to tell how long a silence must be before it counts as a wait.

use std::collections::BTreeMap;
use std::time::Duration;

/// This much of the end of a turn's output stands for its prompt.
const ENDING_LENGTH: usize = 16;
/// A program with more endings than this has no steady prompt, so a new one is no surprise.
const FEW_ENDINGS: usize = 4;
const MOST_ENDINGS: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    /// It has ended turns, and has appeared nowhere else.
    Prompt,
    Familiar,
    New,
    /// New, from a program that has ended its turns in few ways or none. It may be in a real sleep.
    Surprising,
}

impl Ending {
    pub fn silence(self) -> Duration {
        Duration::from_millis(match self {
            Self::Prompt => 2,
            // Windows counts CPU time too coarsely to confirm so short a rest.
            Self::Familiar if cfg!(windows) => 60,
            Self::Familiar => 10,
            Self::New => 150,
            Self::Surprising => 1200,
        })
    }
}

#[derive(Default)]
pub struct Prompts(BTreeMap<Vec<u8>, Ending>);

impl Prompts {
    pub fn judge(&self, output: &[u8]) -> Ending {
        let unknown = if self.0.len() < FEW_ENDINGS { Ending::Surprising } else { Ending::New };
        self.0.get(&ending_of(output)).copied().unwrap_or(unknown)
    }

    /// Takes the whole output of a turn that ended in a wait.
    pub fn learn(&mut self, output: &[u8]) {
        let ending = ending_of(output);
        if self.0.len() < MOST_ENDINGS {
            let kind = if ending.trim_ascii().is_empty() { Ending::Familiar } else { Ending::Prompt };
            self.0.entry(ending).or_insert(kind);
        }
        self.learn_what_goes_on(output);
    }

    /// Takes the whole output of any turn, even the last. What more text followed is no sure prompt.
    pub fn learn_what_goes_on(&mut self, output: &[u8]) {
        let shape = shape_of(output);
        let followed = &shape[..shape.len().saturating_sub(1)];
        // An ending shorter than the usual length was the whole of its turn.
        let openings = (1..ENDING_LENGTH).filter_map(|length| followed.get(..length));
        for earlier in openings.chain(followed.windows(ENDING_LENGTH)) {
            if let Some(kind) = self.0.get_mut(earlier) {
                *kind = Ending::Familiar;
            }
        }
    }
}

/// Words with a digit all look alike, so that a prompt is known whatever score or room it names.
fn shape_of(output: &[u8]) -> Vec<u8> {
    let words = output.chunk_by(|one, next| one.is_ascii_alphanumeric() && next.is_ascii_alphanumeric());
    words.flat_map(|word| if word.iter().any(u8::is_ascii_digit) { b"0" } else { word }).copied().collect()
}

fn ending_of(output: &[u8]) -> Vec<u8> {
    let mut shape = shape_of(&output[output.len().saturating_sub(8 * ENDING_LENGTH)..]);
    shape.split_off(shape.len().saturating_sub(ENDING_LENGTH))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_text_that_always_ends_a_turn_is_a_prompt() {
        let mut prompts = Prompts::default();
        assert_eq!(prompts.judge(b"Welcome\nWhich way do you go? "), Ending::Surprising);
        prompts.learn(b"Welcome\nWhich way do you go? ");
        assert_eq!(prompts.judge(b"Ouch\nWhich way do you go? "), Ending::Prompt);
        assert_eq!(prompts.judge(b"Ouch\n"), Ending::Surprising);

        prompts.learn(b"################\n#M            C#\n################\n");
        assert_eq!(
            prompts.judge(b"################\n"),
            Ending::Familiar,
            "the top of a board is like its bottom"
        );
        prompts.learn(b"");
        assert_eq!(prompts.judge(b""), Ending::Familiar);
    }

    #[test]
    fn a_short_prompt_is_doubted_once_a_turn_goes_on_from_it() {
        let mut prompts = Prompts::default();
        prompts.learn(b"> ");
        assert_eq!(prompts.judge(b"> "), Ending::Prompt);
        prompts.learn(b"> Which way do you go? ");
        assert_eq!(prompts.judge(b"> "), Ending::Familiar);
    }

    #[test]
    fn a_prompt_may_name_any_room_until_a_game_ends_after_it() {
        let mut prompts = Prompts::default();
        prompts.learn(b"The mouse is in A1, the cat in C3\n");
        assert_eq!(prompts.judge(b"The mouse is in B2, the cat in D10\n"), Ending::Prompt);
        prompts.learn_what_goes_on(b"The mouse is in B2, the cat in B2\nCaught!\n");
        assert_eq!(prompts.judge(b"The mouse is in A1, the cat in C3\n"), Ending::Familiar);
    }
}
