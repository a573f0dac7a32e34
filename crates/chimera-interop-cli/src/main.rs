//! The `chimera-interop` binary.

use std::process::ExitCode;

fn main() -> ExitCode {
    ExitCode::from(chimera_interop_cli::main(std::env::args_os().collect()))
}
