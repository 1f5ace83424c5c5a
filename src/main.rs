fn main() -> std::process::ExitCode {
    oddsmith::cli::main()
}
