fn main() -> std::process::ExitCode {
    hitstop::run_with(king_of_the_hill::pack())
}
