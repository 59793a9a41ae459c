fn main() -> std::process::ExitCode {
    hitstop::run()
}
