//! The `chimera-interop` binary: everything that touches the process.

use std::io::{self, BufWriter};
use std::process::ExitCode;

use chimera_interop::Environment;
use chimera_interop_cli::Process;

fn main() -> ExitCode {
    let process = Process {
        arguments: std::env::args_os().collect(),
        environment: Environment::from_process(),
        directory: std::env::current_dir(),
        terminal_width: terminal_size::terminal_size_of(io::stdout())
            .map(|(width, _)| width.0.into()),
        stdout_is_terminal: io::IsTerminal::is_terminal(&io::stdout()),
        stderr_is_terminal: io::IsTerminal::is_terminal(&io::stderr()),
    };
    // Colour is decided later; these streams only translate it for old Windows consoles.
    let mut stdout = BufWriter::new(anstream::AutoStream::always(io::stdout().lock()));
    let mut stderr = anstream::AutoStream::always(io::stderr());
    ExitCode::from(chimera_interop_cli::run(process, &mut stdout, &mut stderr))
}
