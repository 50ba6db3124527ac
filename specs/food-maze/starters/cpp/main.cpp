// Build with: g++ maze.cpp main.cpp -o maze

#include "maze.h"

#include <iostream>
#include <string>

// Draws the maze and makes a move, over and over, until the player quits.
void main_loop(Maze &maze) {
    while (true) {
        maze.Output();
        std::cout << <<= facts.literal.prompt =>> << std::flush;
        char key;
        if (!(std::cin >> key) || key == <<= facts.literal.quit | join(" || key == ") =>>) {
            return;
        }
        maze.Move(key);
    }
}

int main(int argc, char *argv[]) {
    std::string filename = argc > 1 ? argv[1] : "<<= rules.file =>>";
    Maze maze;
    if (!maze.Read(filename)) {
        std::cout << "Cannot read a maze from " << filename << '\n';
        return 1;
    }
    main_loop(maze);
    return 0;
}
