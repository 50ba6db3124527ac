#ifndef MAZE_H
#define MAZE_H

#include <string>
#include <vector>

// The codes of the cells, as they stand in a maze file.
const int EMPTY = <<= rules.codes.empty =>>;
const int WALL = <<= rules.codes.wall =>>;
const int FOOD = <<= rules.codes.food =>>;
const int TARGET = <<= rules.codes.target =>>;

// A table of cells, and the player's place in it.
class Maze {
public:
    // Loads a maze file. Returns false if it cannot be read.
    bool Read(const std::string &filename);

    // Draws the maze and the player.
    void Output() const;

    // Moves the player in the direction that the key stands for.
    void Move(char key);

    void Move_up();

private:
    std::vector<std::vector<int>> table;
    int rows = 0;
    int columns = 0;
    int player_row = 0;
    int player_column = 0;
};

#endif
