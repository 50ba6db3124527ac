// The codes of the cells, as they stand in a maze file.
#[allow(dead_code)]
const EMPTY: i32 = <<= rules.codes.empty =>>;
const WALL: i32 = <<= rules.codes.wall =>>;
#[allow(dead_code)]
const FOOD: i32 = <<= rules.codes.food =>>;
const TARGET: i32 = <<= rules.codes.target =>>;

/// A table of cells, and the player's place in it.
pub struct Maze {
    table: Vec<Vec<i32>>,
    rows: usize,
    columns: usize,
    player_row: usize,
    player_column: usize,
}

impl Maze {
    /// Loads a maze file. Returns `None` if it cannot be read.
    pub fn read(filename: &str) -> Option<Maze> {
        let text = std::fs::read_to_string(filename).ok()?;
        // Some editors put a byte-order mark before the first number.
        let mut words = text.trim_start_matches('\u{feff}').split_whitespace();
        let rows = words.next()?.parse().ok()?;
        let columns = words.next()?.parse().ok()?;
        let player_row = words.next()?.parse().ok()?;
        let player_column = words.next()?.parse().ok()?;
        let mut table = vec![vec![0; columns]; rows];
        for cell in table.iter_mut().flatten() {
            *cell = words.next()?.parse().ok()?;
        }
        Some(Maze { table, rows, columns, player_row, player_column })
    }

    /// Draws the maze and the player.
    pub fn output(&self) {
        for row in 0..self.rows {
            let mut line = String::new();
            for column in 0..self.columns {
                line += match self.table[row][column] {
                    _ if (row, column) == (self.player_row, self.player_column) => <<= facts.literal.player =>>,
                    WALL => <<= facts.literal.wall =>>,
                    TARGET => <<= facts.literal.target =>>,
                    _ => <<= facts.literal.empty =>>,
                };
            }
            println!("{line}");
        }
    }

    /// Moves the player in the direction that the key stands for.
    pub fn make_move(&mut self, key: char) {
        match key {
            <<= facts.literal.up | join(" | ") =>> => self.move_up(),
            _ => {}
        }
    }

    pub fn move_up(&mut self) {
        if self.player_row > 0 && self.table[self.player_row - 1][self.player_column] != WALL {
            self.player_row -= 1;
        }
    }
}
