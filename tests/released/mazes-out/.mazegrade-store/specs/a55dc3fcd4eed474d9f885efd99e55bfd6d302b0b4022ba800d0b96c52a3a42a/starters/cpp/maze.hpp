// The maze's classes. Define their members in maze.cpp.
#ifndef MAZE_HPP_
#define MAZE_HPP_

class Room {
public:
    Room();                    // a placeholder: -1 and '*'
    void pick();               // becomes a random room
    Room pickAdjacent() const; // a random room next to this one
    Room nextMove() const;     // asks for a move; the room that way, or the placeholder on quit
    void print() const;        // as in a1
    void makeStartRoom();      // becomes a1
    void makeCheeseRoom();     // becomes <<= facts.cheese =>>

    friend bool matchRoom(const Room &a, const Room &b);

private:
    static const int mazeSize_ = <<= rules.size =>>;
    int number_;  // the column, from 1
    char letter_; // the row, from 'a'
};

class RoomPair {
public:
    RoomPair();
    RoomPair(const Room &one, const Room &two);
    void pick();        // becomes a random pair of adjacent rooms
    void print() const; // as in a1|b1

    friend bool matchPair(const RoomPair &p, const RoomPair &q); // in either order

private:
    Room one_;
    Room two_;
};

class Maze {
public:
    Maze();
    void build();                // places the walls at random, no two the same
    void start();                // puts the mouse in the start room
    void print() const;          // prints the walls
    bool move(const Room &room); // moves the mouse unless a wall is in the way; whether it moved
    Room getCurrentRoom() const;

private:
    static const int wallCount_ = <<= rules.walls =>>;
    RoomPair walls_[wallCount_];
    Room currentRoom_;
};

#endif
