use crate::engine::roamer::{Breach, Pattern, Roaming};
use crate::reference::grid::Cell;
use crate::reference::room_maze::{Maze, Wall};

/// The top left corner is walled in, and the room below it has one way out to the right and one down.
fn maze() -> Maze {
    let corner = Cell::new(0, 0);
    Maze {
        size: 3,
        walls: vec![
            Wall(corner, Cell::new(0, 1)),
            Wall(corner, Cell::new(1, 0)),
            Wall(Cell::new(0, 2), Cell::new(1, 2)),
        ],
    }
}

type Steps<'a> = &'a [((i32, i32), (i32, i32), usize)];

fn watched(steps: Steps) -> (Roaming, Option<Breach>) {
    let (mut roaming, mut breach) = (Roaming::default(), None);
    for &(from, to, times) in steps {
        for _ in 0..times {
            breach = roaming.watch(&maze(), Cell::new(from.0, from.1), Cell::new(to.0, to.1));
        }
    }
    (roaming, breach)
}

#[test]
fn a_step_is_lawful_if_it_stays_or_takes_an_open_way() {
    for (to, what) in [
        ((1, 0), ""),
        ((1, 1), ""),
        ((1, -1), "left the maze"),
        ((2, 1), "moved further than one step"),
        ((0, 0), "went through a wall"),
    ] {
        let (roaming, breach) = watched(&[((1, 0), to, 1)]);
        assert_eq!((breach.map_or("", Breach::what), roaming.has_moved()), (what, to != (1, 0)));
    }
}

#[test]
fn a_pattern_counts_only_where_there_was_a_choice_and_chance_cannot_explain_it() {
    let cases: [(Steps, Pattern); 8] = [
        (&[((1, 0), (1, 1), 50)], Pattern::Unknown),
        (&[((1, 0), (1, 1), 51)], Pattern::Predictable),
        (&[((1, 0), (1, 1), 51), ((1, 0), (2, 0), 1)], Pattern::Varies),
        (&[((0, 2), (0, 1), 99)], Pattern::Unknown),
        (&[((1, 0), (1, 0), 119)], Pattern::Unknown),
        (&[((1, 0), (1, 0), 120)], Pattern::NeverMoves),
        (&[((1, 0), (1, 0), 120), ((1, 0), (1, 1), 1)], Pattern::Unknown),
        (&[((0, 0), (0, 0), 200)], Pattern::Unknown),
    ];
    for (steps, pattern) in cases {
        assert_eq!(watched(steps).0.pattern(), pattern, "{steps:?}");
    }
}
