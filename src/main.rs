//! The `hitstop` binary.

fn main() -> std::process::ExitCode {
    hitstop::run()
}
