//! The `lastmove` command.

fn main() -> std::process::ExitCode {
    lastmove_cli::main(std::env::args_os().collect()).into()
}
