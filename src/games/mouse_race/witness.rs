//! A game beside what the reference prints from the state that the program showed each turn.

use super::dialect::Dialect;
use super::evidence::{Evidence, Move};
use super::observation::{Purpose, Record};
use crate::engine::verdict::{Fault, Topic};
use crate::engine::witness::{self, Expected, Side, lawful_cell, lines_where};
use crate::model::finding::Loss;
use crate::model::program::Phase;
use crate::reference::grid::Terrain;
use crate::reference::mouse_race::{Event, Race, State};

pub fn shown(evidence: &Evidence, fault: &Fault) -> Loss {
    let (record, topic) = (&evidence.player.records[fault.at.game], &fault.topic);
    // Moves are judged on the maze as drawn, so only a fault of the drawing shows the handout's.
    let race =
        if matches!(topic, Topic::Maze | Topic::Row(_)) { &evidence.edition.race } else { &evidence.race };
    let topic_at = |step: usize| (step == fault.at.step).then_some(topic);
    let has_cat = race.rules.cat && (evidence.player.dialect.cat.is_some() || *topic == Topic::Hunter);
    let cat = lawful_cell(race.cat_starts(), record.opening().cat, topic_at(0)).filter(|_| has_cat);
    let mut state = State { mouse: race.maze.start, cat, score: 0 };
    let mut scores = earlier_scores(evidence, record);
    let mut expected =
        vec![Expected { text: race.opening_text(state, &scores), last_turn: record.opening().lines }];
    let mut history = Vec::new();
    for step in 1..=fault.at.step {
        let made = Move::of(record, step);
        let score = evidence.score(made.before).unwrap_or(state.score);
        let before = State {
            mouse: made.before.mouse,
            cat: state.cat.map(|cat| made.before.cat.unwrap_or(cat)),
            score,
        };
        let event;
        (state, event) = answer(evidence, race, before, &made, topic_at(step), &mut history);
        let mut text = race.text(state, event);
        if matches!(event, Event::Won | Event::Caught) {
            scores.push(state.score);
            text = witness::with_ending(text + &race.top_ten_text(&scores), topic_at(step));
        }
        expected.push(Expected { text, last_turn: made.after.lines });
    }
    let last = &record.observations[fault.at.step];
    let cells = match topic {
        Topic::Hunter => state.cat.into_iter().chain(last.cat).collect(),
        _ => vec![state.mouse, last.mouse],
    };
    let (lines, reference) = (&evidence.edition.lines, Dialect::of_reference(evidence.edition));
    let mark = |side, text: &str| {
        let view = if side == Side::Actual { &evidence.player.dialect } else { &reference }.read(text);
        let reworded = evidence.scores.read(&view.numbers).map(|(_, line)| line);
        let shows_score = |line: &str| {
            lines.score.occurs_in(line)
                || lines.final_score.occurs_in(line)
                || reworded.is_some_and(|own| line.contains(own))
        };
        let rows = view.drawing.as_ref().map_or(&[][..], |drawing| &drawing.lines);
        witness::marks(topic, side, text, rows, &cells).unwrap_or_else(|| lines_where(text, shows_score))
    };
    fault.loss.clone().shown_by(witness::beside(&record.run, &expected, mark))
}

/// Of the turns that the rules allow, the one most like the program's, in all but the fault's topic.
fn answer(
    evidence: &Evidence,
    race: &Race,
    before: State,
    made: &Move,
    topic: Option<&Topic>,
    history: &mut Vec<State>,
) -> (State, Event) {
    let steady = evidence.direction_of(made.key()).filter(|_| topic != Some(&Topic::Key));
    let Some(direction) = steady.or(race.rules.keys.direction(made.key())) else {
        return match race.rules.is_undo(made.key()) {
            true => history.pop().map_or((before, Event::NothingToUndo), |earlier| (earlier, Event::Quiet)),
            false => (before, Event::Quiet),
        };
    };
    history.push(before);
    let mouse = race.maze.destination(before.mouse, direction);
    let have_met =
        made.after.cat == Some(mouse) || (made.after.phase == Phase::Ended && made.after.cat.is_none());
    let cat = before.cat.and_then(|cat| {
        let mut cells = race.maze.neighbours(cat);
        cells.push(cat);
        cells.retain(|&cell| cell != mouse);
        if have_met && topic != Some(&Topic::Hunter) {
            Some(mouse)
        } else {
            lawful_cell(cells, made.after.cat, topic)
        }
    });
    // The two may swap cells, so the cat takes its step first.
    race.advance(State { cat: cat.or(before.cat), ..before }, direction, |cat| cat)
}

/// The scores of the runs whose files this one was given.
fn earlier_scores(evidence: &Evidence, record: &Record) -> Vec<i64> {
    let earlier = evidence.player.records[..record.index].iter();
    let in_series = earlier.filter(|other| [record.purpose, other.purpose] == [Purpose::TopTen; 2]);
    let final_score = &evidence.edition.lines.final_score;
    in_series.filter_map(|other| final_score.score_in(&other.observations.last()?.view.words)).collect()
}
