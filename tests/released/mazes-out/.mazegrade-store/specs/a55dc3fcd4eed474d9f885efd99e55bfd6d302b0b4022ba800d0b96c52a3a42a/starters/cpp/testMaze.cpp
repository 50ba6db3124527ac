// Part 1. Take each section out of its comment once its class is written.
// Build with: g++ testMaze.cpp maze.cpp
#include <cstdlib>
#include <ctime>
#include <iostream>

#include "maze.hpp"

int main() {
    std::srand(std::time(nullptr));
    std::cout << std::boolalpha << "Testing the maze's classes\n";

    /* Room
    Room room;
    room.pick();
    std::cout << "A random room: ";
    room.print();
    Room neighbour = room.pickAdjacent();
    std::cout << "\nNext to it: ";
    neighbour.print();
    std::cout << "\nThey match (should be false): " << matchRoom(room, neighbour) << "\n";
    Room chosen = room.nextMove();
    std::cout << "You chose: ";
    chosen.print();
    std::cout << "\n";
    */

    /* RoomPair
    RoomPair wall;
    wall.pick();
    std::cout << "A random wall: ";
    wall.print();
    std::cout << "\nOrder is ignored (should be true): "
              << matchPair(RoomPair(room, neighbour), RoomPair(neighbour, room)) << "\n";
    */

    /* Maze
    Maze maze;
    maze.build();
    maze.start();
    maze.print();
    bool moved = maze.move(maze.getCurrentRoom().pickAdjacent());
    std::cout << "\nThe mouse moved: " << moved << "\nIt is in: ";
    maze.getCurrentRoom().print();
    std::cout << "\n";
    */
}
