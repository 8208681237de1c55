fn main() -> std::process::ExitCode {
    plotline::cli::run()
}
