fn main() -> std::process::ExitCode {
    lairwright::main()
}
