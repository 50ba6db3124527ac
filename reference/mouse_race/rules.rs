//! The settings of a Mouse Race. `specs/mouse-race/spec.toml` explains each.

use crate::reference::BadSetting;
use crate::reference::grid::Direction;
use serde::Deserialize;

/// Where a message shows the score.
pub const SCORE: &str = "{score}";

/// Keeps every sum of costs far from overflow.
const LARGEST_AMOUNT: i64 = 1_000_000;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rules {
    pub maze: String,
    pub move_cost: i64,
    pub(super) bump_cost: Option<i64>,
    pub cheese_bonus: i64,
    pub cat: bool,
    pub caught_cost: i64,
    pub undo: bool,
    pub undo_depth: usize,
    pub top_ten: bool,
    pub no_score: i64,
    pub keys: Keys,
    pub glyphs: Glyphs,
    pub messages: Messages,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Keys {
    pub(super) north: String,
    pub(super) south: String,
    pub(super) west: String,
    pub(super) east: String,
    pub undo: String,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Glyphs {
    pub wall: char,
    pub floor: char,
    pub mouse: char,
    pub cheese: char,
    pub cat: char,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Messages {
    pub header: String,
    pub welcome: String,
    pub score: String,
    pub prompt: String,
    pub bump: String,
    pub game_over: String,
    pub final_score: String,
    pub caught: String,
    pub nothing_to_undo: String,
    pub top_ten: String,
}

impl Keys {
    pub fn of(&self, direction: Direction) -> &str {
        [&self.north, &self.south, &self.west, &self.east][direction as usize]
    }

    pub fn direction(&self, key: &str) -> Option<Direction> {
        Direction::ALL.into_iter().find(|&direction| self.of(direction) == key)
    }
}

impl Rules {
    pub fn bump_cost(&self) -> i64 {
        self.bump_cost.unwrap_or(self.move_cost)
    }

    pub fn is_undo(&self, key: &str) -> bool {
        self.undo && key == self.keys.undo
    }

    /// Refuses what cannot be played, and completes the messages.
    pub(super) fn checked(mut self) -> Result<Self, BadSetting> {
        let Keys { north, south, west, east, undo } = &self.keys;
        let keys = [("north", north), ("south", south), ("west", west), ("east", east), ("undo", undo)];
        let keys = &keys[..if self.undo { 5 } else { 4 }];
        if let Some((name, _)) =
            keys.iter().find(|(_, key)| key.is_empty() || key.contains(char::is_whitespace))
        {
            return Err(BadSetting::new(
                &format!("keys.{name}"),
                "a key is a letter or a word, with no space",
            ));
        }
        distinct("keys", keys)?;
        let Glyphs { wall, floor, mouse, cheese, cat } = self.glyphs;
        let glyphs = [("floor", floor), ("wall", wall), ("mouse", mouse), ("cheese", cheese), ("cat", cat)];
        if let Some((name, _)) =
            glyphs[1..].iter().find(|(_, glyph)| glyph.is_whitespace() || glyph.is_control())
        {
            return Err(BadSetting::new(&format!("glyphs.{name}"), "this glyph must be visible"));
        }
        if floor.is_control() {
            return Err(BadSetting::new("glyphs.floor", "this glyph must be a space or visible"));
        }
        distinct("glyphs", &glyphs[..if self.cat { 5 } else { 4 }])?;
        let amounts = [
            ("move_cost", self.move_cost),
            ("bump_cost", self.bump_cost()),
            ("cheese_bonus", self.cheese_bonus),
            ("caught_cost", self.caught_cost),
        ];
        if let Some((name, _)) = amounts.iter().find(|(_, amount)| !(0..=LARGEST_AMOUNT).contains(amount)) {
            return Err(BadSetting::new(name, format!("this must be from 0 to {LARGEST_AMOUNT}")));
        }
        if !(1..=500).contains(&self.undo_depth) {
            return Err(BadSetting::new("undo_depth", "this must be from 1 to 500"));
        }
        let Messages { welcome, score, prompt, bump, game_over, final_score, .. } = &mut self.messages;
        let fixed = [("welcome", welcome), ("prompt", prompt), ("bump", bump), ("game_over", game_over)];
        if let Some((name, _)) = fixed.iter().find(|(_, message)| message.trim().is_empty()) {
            return Err(BadSetting::new(&format!("messages.{name}"), "this message must not be empty"));
        }
        for message in [score, final_score].into_iter().filter(|message| !message.contains(SCORE)) {
            *message = format!("{} {SCORE}", message.trim_end());
        }
        self.messages.prompt =
            self.messages.prompt.replace("{keys}", &format!("{north}/{south}/{west}/{east}"));
        Ok(self)
    }
}

fn distinct<T: PartialEq>(table: &str, named: &[(&str, T)]) -> Result<(), BadSetting> {
    for (index, (name, value)) in named.iter().enumerate() {
        if let Some((other, _)) = named[..index].iter().find(|(_, earlier)| earlier == value) {
            return Err(BadSetting::new(
                &format!("{table}.{name}"),
                format!("`{name}` and `{other}` are the same"),
            ));
        }
    }
    Ok(())
}
