//! Games that are copies of one loaded program.

use super::*;
use crate::common::files::Files;
use crate::language::Built;
use crate::model::program::{End, Play, Run, Turn};
use crate::process::Launcher;

/// Prints all that an earlier game could have left behind, and then leaves as much as its line asks for.
const FORGETFUL: &str = r#"
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <fcntl.h>
#include <sys/stat.h>
#include <thread>
#include <unistd.h>
int games;
int main(int count, char **words) {
    srand(time(0));
    char given[20] = "", line[20] = "";
    if (FILE *file = fopen("deep/given.txt", "r")) fgets(given, sizeof given, file);
    printf("%d %d %s %s %d %d %d", ++games, rand(), count > 1 ? words[1] : "",
           given, access("left", F_OK), fcntl(0, F_GETFL), getenv("LD_BIND_NOW") != 0);
    fprintf(stderr, " %u", std::thread::hardware_concurrency());
    if (!fgets(line, sizeof line, stdin)) return 2;
    mkdir("left", 0700);
    fclose(fopen("left/score.txt", "w"));
    fclose(fopen("deep/given.txt", "w"));
    fcntl(0, F_SETFL, O_NONBLOCK);
    if (line[0] == 'c') abort();
    if (line[0] == 'f' && fork() == 0) sleep(30);
    return line[0];
}"#;

fn on_both(built: &Built, start: &Start, lines: &[&str]) -> [Run; 2] {
    let lines = Vec::from_iter(lines.iter().map(|line| line.to_string()));
    [&*built.program, built.fresh_program()]
        .map(|program| run_script(program, start.clone(), &lines).unwrap())
}

#[test]
fn a_copy_plays_as_a_new_process_does_whatever_came_before() {
    let built = built(TOOLS.build(&[("a.cpp", FORGETFUL)]));
    assert_eq!(built.fresh.is_some(), Launcher::new(true).unwrap().can_fork());
    let files = Files::from([("deep/given.txt".to_owned(), b"maze".to_vec())]);
    let usual = |seed| Start { files: files.clone(), ..Start::seeded(seed) };
    let games: [(Start, &[&str]); 8] = [
        (usual(1), &["a line longer than it reads"]),
        (usual(2), &["crash"]),
        (usual(1), &[]),
        (usual(3), &["fork"]),
        (Start { arguments: vec!["other".to_owned()], ..usual(1) }, &["x"]),
        (Start { input: Some("y\nleft over\n".to_owned()), ..usual(4) }, &[]),
        (Start { input: Some(String::new()), ..usual(4) }, &[]),
        (Start { force_seed: true, ..Start::seeded(5) }, &[]),
    ];
    for (start, lines) in games {
        let [copy, new] = on_both(&built, &start, lines);
        assert!(new.turns[0].text.starts_with("1 "), "{new:?}");
        assert_eq!(copy, new);
    }
}

#[test]
fn games_that_are_open_at_once_share_nothing() {
    let built = built(TOOLS.build(&[("a.cpp", FORGETFUL)]));
    let start = Start { files: Files::from([("deep/given.txt".to_owned(), Vec::new())]), ..Start::default() };
    let mut games = Vec::from_iter((0..6).map(|_| Play::start(&*built.program, start.clone()).unwrap()));
    games[2].send("x").unwrap();
    let written = games.into_iter().map(|game| game.finish().unwrap().files_written.len());
    assert_eq!(Vec::from_iter(written), [0, 0, 1, 0, 0, 0]);
}

#[test]
fn a_hang_leaves_the_next_game_its_whole_limit() {
    let source = "#include <cstdio>\n\
        int main() { for (int i = 0; i < 40000000; i++); if (getchar() == 'h') for (;;); }";
    let tools = Bench::with(&Cpp, |settings| settings.limits.cpu_seconds = 1.0);
    let built = built(tools.build(&[("a.cpp", source)]));
    let last = |line: &str| run_script(&*built.program, Start::default(), &[line.to_owned()]).unwrap();
    assert!(last("h").last().has_hung());
    assert_eq!(last("x").last().end, Some(End::Exited(0)));
}

#[test]
fn a_program_that_cannot_be_copied_gets_a_new_process_for_each_game() {
    let tools = Bench::with(&Cpp, |settings| settings.flags = vec!["-static".to_owned()]);
    let source = "#include <cstdio>\nint main() { fputs(\"once\", fopen(\"log\", \"a\")); }";
    let built = built(tools.build(&[("a.cpp", source)]));
    for _ in 0..2 {
        let [usual, new] = on_both(&built, &Start::default(), &[]);
        assert_eq!(usual.files_written["log"], b"once");
        assert_eq!(usual, new);
    }
}

/// Interrupts its own server's fork, as a suspend of the machine does.
const INTERRUPTING: &str = r#"
#include <csignal>
#include <cstdio>
#include <sys/syscall.h>
#include <unistd.h>
long first;
void remember() { first = syscall(SYS_getpid); }
__attribute__((section(".preinit_array"))) void (*before_all)() = remember;
void work() { for (int i = 0; i < 20000000; i++); }
int main() {
    if (fork() == 0) _exit(0);
    if (first != syscall(SYS_getpid) && kill(first, SIGSTOP) == 0) {
        work();
        kill(first, SIGCONT);
        printf("woken");
    }
    work();
    getchar();
}"#;

#[test]
fn a_server_that_is_interrupted_makes_no_copy() {
    let built = built(TOOLS.build(&[("a.cpp", INTERRUPTING)]));
    let printed = if built.fresh.is_some() { "woken" } else { "" };
    assert_eq!(opening(&built), Turn::waiting(printed));
}
