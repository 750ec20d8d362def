//! The `tersely` command.

fn main() -> std::process::ExitCode {
    tersely_cli::run(std::env::args_os()).into()
}
