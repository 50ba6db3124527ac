#include "maze.h"

#include <fstream>
#include <iostream>

bool Maze::Read(const std::string &filename) {
    std::ifstream file(filename);
    // Some editors put a byte-order mark before the first number.
    while (file.peek() > 127) {
        file.get();
    }
    if (!(file >> rows >> columns >> player_row >> player_column) || rows < 1 || columns < 1) {
        return false;
    }
    table.assign(rows, std::vector<int>(columns));
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++) {
            file >> table[row][column];
        }
    }
    return !file.fail();
}

void Maze::Output() const {
    for (int row = 0; row < rows; row++) {
        std::string line;
        for (int column = 0; column < columns; column++) {
            if (row == player_row && column == player_column) {
                line += <<= facts.literal.player =>>;
            } else if (table[row][column] == WALL) {
                line += <<= facts.literal.wall =>>;
            } else if (table[row][column] == TARGET) {
                line += <<= facts.literal.target =>>;
            } else {
                line += <<= facts.literal.empty =>>;
            }
        }
        std::cout << line << '\n';
    }
}

void Maze::Move(char key) {
    switch (key) {
<<% for key in facts.literal.up %>>
    case <<= key =>>:
<<% endfor %>>
        Move_up();
        break;
    }
}

void Maze::Move_up() {
    if (player_row > 0 && table[player_row - 1][player_column] != WALL) {
        player_row--;
    }
}
