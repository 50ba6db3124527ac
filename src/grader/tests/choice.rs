//! Which of a submission's programs is played.

use super::{GRADER, SPEC, Work};
use crate::submission::Submission;

const MAIN: &str = "int main() {";

impl Work {
    /// The game comes second, behind a program that runs this code.
    fn behind(code: &str) -> Self {
        let work = Self::fixture("cpp-plain").without("testMaze.cpp");
        let first = format!("#include <cstdio>\n#include <unistd.h>\n{MAIN} getchar(); {code} }}");
        work.clone().without("game.cpp").with("test.cpp", &work.text("game.cpp")).with("main.cpp", &first)
    }

    fn played(&self) -> String {
        let work = crate::grader::Work::new(&Submission::from_files(self.0.clone()), &SPEC);
        let candidates = GRADER.candidates(&work);
        assert_eq!(candidates[0].project.entry.as_deref(), Some("main.cpp"));
        GRADER.choose(&candidates).unwrap().unwrap().0.project.entry.clone().unwrap()
    }
}

#[test]
fn the_game_is_found_behind_a_program_that_hangs() {
    assert_eq!(Work::behind("for (;;) sleep(1);").played(), "test.cpp");
}

#[test]
fn a_game_with_a_password_is_found_though_it_is_not_the_likeliest_program() {
    let asks = r#"std::string word;
        do { std::cout << "Password: "; std::getline(std::cin, word); } while (word != "sesame");"#;
    assert_eq!(Work::behind("").edit_in("test.cpp", MAIN, &format!("{MAIN} {asks}")).played(), "test.cpp");
}
