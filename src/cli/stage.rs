//! What `check` says that it is doing and, when that is slow, why.

use crate::process::{Progress, Role};
use std::time::Duration;

/// A turn that has gone on for this long is worth a word.
const LONG_TURN: Duration = Duration::from_secs(1);
/// Most turns take under a millisecond, and a check has thousands.
const SLOW_TURN: Duration = Duration::from_millis(20);
/// So many turns make the start of a program a small part of their mean.
const ENOUGH_TURNS: u32 = 20;

pub fn of(progress: Progress) -> String {
    let Progress { role, turn_began, turns, time_in_turns, guessed_turns } = progress;
    let this_turn = turn_began.map_or(Duration::ZERO, |began| began.elapsed());
    let (seconds, is_long) = (this_turn.as_secs(), this_turn >= LONG_TURN);
    let usual_turn = time_in_turns / turns.max(1);
    let stage = match role {
        Role::Compiler if turns == 0 => "Compiling".to_owned(),
        Role::Compiler => "Compiling for the next tests".to_owned(),
        Role::Student => format!("Playing, turn {}", turns + 1),
    };
    match role {
        Role::Compiler if is_long => format!("{stage} ({seconds} s)"),
        Role::Compiler => stage,
        Role::Student if is_long => format!("{stage}: the program has not asked for input for {seconds} s"),
        Role::Student if turns >= ENOUGH_TURNS && usual_turn >= SLOW_TURN => {
            format!("{stage}: slow, since the program takes {} ms a turn", usual_turn.as_millis())
        }
        Role::Student if guessed_turns > turns / 2 => {
            format!("{stage}: slow, since only silence shows when this program waits")
        }
        Role::Student => stage,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::Instant;

    #[test]
    fn a_reason_is_given_only_for_a_slow_program() {
        assert_eq!(of(Progress::default()), "Compiling");
        let quick =
            Progress { role: Role::Student, turns: 99, time_in_turns: SLOW_TURN, ..Progress::default() };
        assert_eq!(of(quick), "Playing, turn 100");
        assert_eq!(of(Progress { turns: 1, ..quick }), "Playing, turn 2", "one slow start is no habit");

        let stuck = Progress { turn_began: Some(Instant::now() - 2 * LONG_TURN), ..quick };
        assert!(of(stuck).contains("has not asked for input"));
        assert!(of(Progress { time_in_turns: SLOW_TURN * 990, ..quick }).ends_with("takes 200 ms a turn"));
        assert!(of(Progress { guessed_turns: 90, ..quick }).contains("silence"));
    }
}
