use crate::engine::coverage::{BEYOND_DOUBT, Coverage};
use crate::engine::tour::{Stride, Tour};
use crate::reference::grid::Direction::{Down, Left, Right, Up};
use crate::reference::grid::{Cell, Passage, Terrain, distance};
use crate::reference::room_maze::{Maze, START, Wall, rooms};
use std::collections::BTreeSet;

const GOAL: Cell = Cell::new(2, 2);

fn open_maze() -> Maze {
    Maze { size: 3, walls: Vec::new() }
}

fn tour(seed: u64, is_wanted: impl Fn(Stride) -> Option<bool>) -> Tour {
    Tour::new(&open_maze(), rooms(3).filter(|&room| room != GOAL), vec![GOAL], seed, is_wanted)
}

/// The strides that the tour takes, in a program that moves the player as `lands` says.
fn walk(mut tour: Tour, hunters: &[Cell], lands: impl Fn(Stride) -> Cell) -> Vec<Stride> {
    let (mut here, mut strides) = (START, Vec::new());
    while let Some(way) = tour.next(here, hunters).filter(|_| here != GOAL) {
        strides.push((here, way));
        assert!(strides.len() < 200);
        tour.note((here, way), lands((here, way)));
        here = lands((here, way));
    }
    strides
}

fn rightly((from, way): Stride) -> Cell {
    open_maze().destination(from, way)
}

#[test]
fn a_tour_tries_every_stride_bumps_first_and_ends_on_the_goal() {
    let walks: BTreeSet<_> = (0..8).map(|seed| walk(tour(seed, |_| Some(true)), &[], rightly)).collect();
    assert!(walks.len() > 1);
    for strides in walks {
        assert_eq!(BTreeSet::from_iter(&strides).len(), 8 * 4 - 1);
        assert_eq!(BTreeSet::from([strides[0].1, strides[1].1]), BTreeSet::from([Up, Left]));
        assert_eq!(rightly(*strides.last().unwrap()), GOAL);
    }
}

#[test]
fn it_takes_the_shortest_way_to_what_is_wanted_by_the_strides_that_can_be_used() {
    let wanted = (Cell::new(0, 2), Up);
    assert_eq!(walk(tour(1, |stride| Some(stride == wanted)), &[], rightly).len(), 3);
    let detour = tour(1, |stride| (stride != (START, Right)).then_some(stride == wanted));
    assert_eq!(walk(detour, &[], rightly).len(), 5);
}

#[test]
fn a_refused_step_is_tried_once_and_then_from_the_other_side() {
    let (across, back) = ((START, Right), (Cell::new(0, 1), Left));
    let walled = Maze { size: 3, walls: vec![Wall(START, back.0)] };
    let strides =
        walk(tour(1, |stride| Some(stride == across)), &[], |(from, way)| walled.destination(from, way));
    assert_eq!(strides[..5], [across, (START, Down), (Cell::new(1, 0), Right), (Cell::new(1, 1), Up), back]);
}

#[test]
fn a_wall_that_lets_the_player_through_is_the_last_in_that_direction() {
    let mut tour = tour(1, |(from, way)| Some(from.row == 0 && way == Up || (from, way) == (START, Left)));
    tour.note((START, Up), Cell::new(-1, 0));
    assert_eq!(walk(tour, &[], rightly), [(START, Left)]);
}

#[test]
fn it_keeps_away_from_a_hunter_for_ten_turns_and_gives_up_after_twenty() {
    let hunter = Cell::new(0, 2);
    let beside = walk(tour(1, |stride| Some(stride == (START, Right))), &[hunter], rightly);
    let first_near = beside.iter().position(|&stride| distance(rightly(stride), hunter) < 2).unwrap();
    assert!((10..=20).contains(&first_near) && beside.last() == Some(&(START, Right)), "{beside:?}");
    let onto = walk(tour(1, |stride| Some(stride == (Cell::new(0, 1), Right))), &[hunter], rightly);
    assert!(
        (20..=45).contains(&onto.len()) && onto.iter().all(|&stride| rightly(stride) != hunter),
        "{onto:?}"
    );
}

#[test]
fn a_move_is_fatal_once_chance_cannot_explain_its_stops() {
    let (here, there) = ((START, Up), (GOAL, Down));
    for (passage, is_fatal_elsewhere) in [(Passage::Wall, true), (Passage::Open, false)] {
        let mut coverage = Coverage::default();
        coverage.add(passage, here, false, BEYOND_DOUBT);
        coverage.add(passage, here, false, BEYOND_DOUBT - 1);
        assert!(!coverage.is_fatal(passage, here));
        coverage.add(passage, here, false, 1);
        assert_eq!(
            [here, there].map(|stride| coverage.is_fatal(passage, stride)),
            [true, is_fatal_elsewhere]
        );
        assert!(coverage.wants(passage, here));
        coverage.add(passage, here, true, 0);
        assert!(!coverage.is_fatal(passage, here) && !coverage.wants(passage, here));
        for made in 0..=16 {
            assert_eq!(coverage.wants(passage, there), made < 16);
            coverage.add(passage, there, false, 0);
        }
    }
}

#[test]
fn once_a_move_has_both_stopped_the_game_and_not_another_needs_more_stops() {
    let stops_needed = |suspicion| {
        let mut coverage = Coverage::default();
        coverage.add(Passage::Open, (GOAL, Down), true, 0);
        coverage.add(Passage::Open, (GOAL, Down), false, suspicion);
        (1..20).find(|_| {
            coverage.add(Passage::Open, (START, Up), false, BEYOND_DOUBT);
            coverage.is_fatal(Passage::Open, (START, Up))
        })
    };
    assert_eq!([BEYOND_DOUBT - 1, BEYOND_DOUBT].map(stops_needed), [Some(2), Some(8)]);
}
