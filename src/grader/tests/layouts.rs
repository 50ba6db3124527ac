//! Where the classes may lie, and which copy of them is tested.

use super::Work;

const SOUND: &str = "current_ = room;";
const BROKEN: &str = "/* stays */";
const INCLUDE: &str = "#include \"maze.hpp\"";

fn two_projects() -> Work {
    Work::fixture("cpp-two-projects")
}

#[test]
fn classes_may_be_anywhere() {
    let work = Work::part_one();
    let (header, unit, test) = (work.text("maze.hpp"), work.text("maze.cpp"), work.text("testMaze.cpp"));
    let definitions = unit.replace(INCLUDE, "");
    let no_unit = || work.clone().without("maze.cpp");
    no_unit().with("maze.hpp", &format!("{header}{definitions}")).passes();
    no_unit().with("testMaze.cpp", &format!("{test}{definitions}")).passes();
    no_unit()
        .without("maze.hpp")
        .with("testMaze.cpp", &test.replace(INCLUDE, &(header + &definitions)))
        .passes();
    work.clone().edit_in("testMaze.cpp", "maze.hpp", "maze.cpp").passes();
    work.clone()
        .edit("int main() {", "/* int main() {")
        .edit_in("testMaze.cpp", "\n}\n", "\n} */\n")
        .passes();
    work.without("testMaze.cpp").passes();
}

#[test]
fn a_header_may_lean_on_what_comes_before_it() {
    let work = Work::part_one()
        .edit("size_ = 5", "size_ = SIDE")
        .edit("#ifndef MAZE_HPP_\n#define MAZE_HPP_", "")
        .edit("#endif", "");
    work.clone().edit(INCLUDE, &format!("const int SIDE = 5;\n{INCLUDE}")).passes();
    let with_default = work.edit("class Room {", "#ifndef SIDE\n#define SIDE 4\n#endif\nclass Room {");
    with_default.edit(INCLUDE, &format!("#define SIDE 5\n{INCLUDE}")).passes();
}

#[test]
fn part_ones_copy_is_the_one_that_is_tested() {
    two_projects().edit_in("Lab9_Game", SOUND, BROKEN).passes();
    let faulty = two_projects().edit_in("Lab9_Test", SOUND, BROKEN);
    let other_lab = "class Room { int size() { return 2 + 2; } };\nint main() {}";
    faulty.with("Lab8/rooms.cpp", other_lab).with("scratch.cpp", "int main() {}").loses(&["Maze fails"]);
}

#[test]
fn a_backup_of_part_one_is_not_tested() {
    let mut work = two_projects();
    for (name, content) in Work::part_one().edit(SOUND, BROKEN).0 {
        work.0.insert(format!("Lab9_Test - Copy/{name}"), content);
    }
    work.passes();
}

#[test]
fn the_games_copy_serves_where_part_one_has_only_a_header() {
    let work = two_projects().without("Lab9_Test/maze.cpp");
    work.edit_in("Lab9_Game", "findWall", "indexOf").passes();
}

#[test]
fn a_game_may_borrow_part_ones_files_from_a_folder_of_any_name() {
    let borrowing = two_projects().without("Lab9_Game/maze.cpp").without("Lab9_Game/maze.hpp");
    let rename = |(path, content): (String, _)| (path.replace("Lab9_Test", "my lab/maze.cpp"), content);
    Work(borrowing.edit(SOUND, BROKEN).0.into_iter().map(rename).collect()).loses(&["Maze fails"]);
}

#[test]
fn a_broken_game_or_test_program_leaves_the_classes_standing() {
    two_projects().edit("Cat cat;", "Cat cat").passes();
    Work::part_one().edit("maze.build();", "maze.biuld()").passes();
}
