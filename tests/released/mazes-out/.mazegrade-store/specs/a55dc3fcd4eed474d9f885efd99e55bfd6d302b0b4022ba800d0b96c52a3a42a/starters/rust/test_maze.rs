//! Part 1. Take each section out of its comment once its type is written.
//! Build with: rustc --edition 2021 test_maze.rs
#![allow(unused_imports)]

mod maze;

use maze::*;

fn main() {
    println!("Testing the maze's types");

    /* Room
    let mut room = Room::new();
    room.pick();
    print!("A random room: ");
    room.print();
    let neighbour = room.pick_adjacent();
    print!("\nNext to it: ");
    neighbour.print();
    println!("\nThey match (should be false): {}", match_room(&room, &neighbour));
    let chosen = room.next_move();
    print!("You chose: ");
    chosen.print();
    println!();
    */

    /* RoomPair
    let mut wall = RoomPair::new();
    wall.pick();
    print!("A random wall: ");
    wall.print();
    let (there, back) = (RoomPair::from_rooms(room, neighbour), RoomPair::from_rooms(neighbour, room));
    println!("\nOrder is ignored (should be true): {}", match_pair(&there, &back));
    */

    /* Maze
    let mut maze = Maze::new();
    maze.build();
    maze.start();
    maze.print();
    let moved = maze.move_to(maze.get_current_room().pick_adjacent());
    print!("\nThe mouse moved: {moved}\nIt is in: ");
    maze.get_current_room().print();
    println!();
    */
}
