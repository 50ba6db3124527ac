//! These use the machine's own JDK. Each test holds many cases, since a compiler takes a second to warm.

mod building;
mod finding;
mod other_machines;
mod running;

use super::jdk::Jdk;
use super::projects;
use super::toolchain::JavaToolchain;
use crate::common::files::Files;
use crate::language::{Build, BuildSettings, Built, Project, Toolchain};
use crate::model::program::{Program, Run, Start, run_script};
use crate::process::{Launcher, Limits};

fn settings() -> BuildSettings {
    let limits = Limits { memory_mb: 64, ..Limits::default() };
    BuildSettings { limits, ..BuildSettings::new(Launcher::new(true).unwrap()) }
}

fn toolchain() -> JavaToolchain {
    JavaToolchain::new(Jdk::find().unwrap(), settings())
}

fn projects_in(files: &[(&str, &str)]) -> Vec<Project> {
    projects::find(&files_of(files))
}

fn files_of(files: &[(&str, &str)]) -> Files {
    files.iter().map(|(name, text)| ((*name).to_owned(), text.as_bytes().to_vec())).collect()
}

/// A whole program around the statements of its `main`, which are on line 2. `say` prints a line.
fn program(statements: &str) -> String {
    format!(
        "import java.io.*; import java.util.*; public class Game {{ static int count; \
         public static void main(String[] args) throws Exception {{\n{statements}\n}} \
         static void say(Object text) {{ System.out.println(text); }} \
         static String ask() {{ return new Scanner(System.in).nextLine(); }} }}"
    )
}

fn build(toolchain: &JavaToolchain, files: &[(&str, &str)]) -> Build {
    toolchain.build(&projects_in(files)[0]).unwrap()
}

fn build_main(toolchain: &JavaToolchain, statements: &str) -> Built {
    built(build(toolchain, &[("Game.java", &program(statements))]))
}

fn built(build: Build) -> Built {
    match build {
        Build::Built(built) => built,
        Build::Failed(error) => panic!("does not build: {error}"),
    }
}

fn error_of(build: Build) -> String {
    match build {
        Build::Built(_) => panic!("builds"),
        Build::Failed(error) => error,
    }
}

fn play(program: &dyn Program, start: Start, lines: &[&str]) -> Run {
    run_script(program, start, &lines.iter().map(|line| (*line).to_owned()).collect::<Vec<_>>()).unwrap()
}

fn opening(build: Build) -> String {
    play(&*built(build).program, Start::default(), &[]).turns.remove(0).text
}
