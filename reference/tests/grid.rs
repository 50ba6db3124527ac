use super::at;
use crate::reference::grid::Direction::{self, Down, Left, Right, Up};
use crate::reference::grid::{distance, routes};
use std::collections::BTreeMap;

#[test]
fn rows_count_downwards_and_columns_to_the_right() {
    let steps = [Up, Down, Left, Right].map(|way| at(3, 7).step(way));
    assert_eq!(steps, [at(2, 7), at(4, 7), at(3, 6), at(3, 8)]);
}

#[test]
fn each_direction_has_a_name_and_an_opposite() {
    assert_eq!(Direction::ALL, [Up, Down, Left, Right]);
    assert_eq!(Direction::ALL.map(Direction::name), ["up", "down", "left", "right"]);
    assert_eq!(Direction::ALL.map(Direction::opposite), [Down, Up, Right, Left]);
}

#[test]
fn only_the_four_neighbours_lie_in_a_direction() {
    for way in Direction::ALL {
        assert_eq!(at(3, 7).direction_to(at(3, 7).step(way)), Some(way));
    }
    for other in [at(3, 7), at(4, 8), at(3, 9)] {
        assert_eq!(at(3, 7).direction_to(other), None);
    }
}

#[test]
fn distance_counts_steps_along_rows_and_columns() {
    assert_eq!(distance(at(2, 9), at(5, 4)), 8);
    assert_eq!(distance(at(5, 4), at(2, 9)), 8);
    assert_eq!(distance(at(5, 4), at(5, 4)), 0);
}

#[test]
fn a_route_is_the_shortest_and_leads_only_where_moves_can() {
    let round_a_dial = |hour: i32, turn: i32| Some((hour + turn).rem_euclid(10));
    let expected = [(0, vec![]), (2, vec![2]), (4, vec![2, 2]), (6, vec![-2, -2]), (8, vec![-2])];
    assert_eq!(routes(0, &[2, -2], round_a_dial), BTreeMap::from(expected));
}
