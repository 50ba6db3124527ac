fn main() -> std::process::ExitCode {
    mazegrade::run()
}
