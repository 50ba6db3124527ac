//! What programs ask between moves, and what people answer.

pub const YES: [&str; 2] = ["y", "yes"];
pub const NO: [&str; 2] = ["n", "no"];
pub const PLAYING: [&str; 4] = ["play", "start", "begin", "new"];
pub const GOING_ON: [&str; 2] = ["continue", "keep"];

/// The first two are also typed in full, and the first four stand beside a key.
pub const QUITTING: [&str; 6] = ["quit", "exit", "stop", "leave", "give", "end"];
pub const CONFIRMING: [&str; 3] = ["sure", "really", "confirm"];

pub const PRESSING: [&str; 4] = ["press", "hit", "tap", "push"];
pub const TYPING: [&str; 2] = ["type", "enter"];
pub const ANY_KEY: [&str; 8] =
    ["enter", "return", "anything", "any key", "any keys", "any button", "any char", "any character"];
pub const PAUSE_KEYS: [&str; 3] = ["enter", "return", "any"];

/// With these, pressing Enter sends an answer and ends no pause: "Type a move, then press Enter".
pub const ANSWERING: [&str; 7] = ["and", "then", "type", "choose", "select", "after", "submit"];

pub const AGAIN: [&str; 3] = ["again", "another", "new"];
pub const GAMES: [&str; 3] = ["play", "game", "round"];
pub const RESTARTING: [&str; 2] = ["replay", "restart"];
pub const MOVING: [&str; 4] = ["move", "direction", "where", "which"];

/// These ask for a number.
pub const AMOUNTS: [&str; 6] = ["number", "many", "size", "seed", "integer", "age"];

/// An article or a pronoun is no key, unless one of these follows it: "a to attack".
pub const LONE_WORDS: &str = "aAI";
pub const AFTER_A_KEY: [&str; 4] = ["to", "for", "or", "if"];

/// What gets past most questions, the most widely understood first.
pub const USUAL_ANSWERS: [&str; 3] = ["", "y", "1"];
pub const RARE_ANSWERS: [&str; 12] = ["n", "2", "3", "0", "Y", "N", "yes", "no", "Player", "10", "4", "q"];
