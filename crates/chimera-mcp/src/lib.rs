//! Serves a project's skills over the Model Context Protocol, on a pair of streams.
//!
//! A model gets three read-only tools and a listing, the owner gets prompts, and a client with the
//! Skills extension gets the files themselves. All of it goes through a
//! [`Session`](chimera_interop::Session), so the owner's settings apply.
//!
//! ```
//! use chimera_mcp::{Environment, Interop, Server};
//!
//! let request = concat!(
//!     r#"{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"#,
//!     r#""name": "search_skills", "arguments": {"query": "sliding window"}, "_meta": {"#,
//!     r#""io.modelcontextprotocol/protocolVersion": "2026-07-28","#,
//!     r#""io.modelcontextprotocol/clientCapabilities": {}}}}"#,
//! );
//!
//! // A real server passes `io::stdin()` and `io::stdout()`, and leaves out `environment`.
//! let interop = Interop::builder(".").environment(Environment::new()).build();
//! let mut answer = Vec::new();
//! Server::new(interop).serve(request.as_bytes(), &mut answer)?;
//!
//! assert!(String::from_utf8(answer)?.contains("algo-sliding-window"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod advice;
mod client;
mod contents;
mod extension;
mod gaps;
mod handler;
mod output;
mod parts;
mod prompts;
mod rescanner;
mod snapshot;
mod tools;
mod wire;

use std::fmt;
use std::io::{self, Read, Write};
use std::sync::Arc;

pub use chimera_interop::{Diagnostic, Environment, Harness, Interop};

use crate::handler::Handler;
use crate::rescanner::{Reporter, Rescanner};

/// An MCP server for the skills that an [`Interop`] finds.
#[derive(Clone)]
#[must_use]
pub struct Server {
    interop: Interop,
    except: Option<Harness>,
    report: Reporter,
}

impl Server {
    /// Serves all that `interop` finds. It scans again and again, so leave `interop` its cache.
    pub fn new(interop: Interop) -> Server {
        Server { interop, except: None, report: Arc::new(|_| {}) }
    }

    /// Leaves out the skills and commands that `harness` loads by itself, or switches off.
    pub fn except(self, harness: Harness) -> Server {
        Server { interop: self.interop.with_switches_of(harness), except: Some(harness), ..self }
    }

    /// Calls `report` once for each fault in the settings, and for each limit that a scan reaches.
    ///
    /// The server also scans in the background, so the call may come from another thread.
    pub fn reporting(self, report: impl Fn(&Diagnostic) + Send + Sync + 'static) -> Server {
        Server { report: Arc::new(report), ..self }
    }

    /// Answers the messages on `input`, one to a line, until it ends or `output` is closed.
    ///
    /// This blocks, and runs an async runtime of its own, so do not call it inside another.
    pub fn serve(self, input: impl Read + Send + 'static, output: impl Write) -> io::Result<()> {
        let rescanner = Rescanner::start(self.interop, self.except, self.report)?;
        match wire::serve(Handler::new(rescanner), input, output) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            result => result,
        }
    }
}

impl fmt::Debug for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Server { interop, except, .. } = self;
        f.debug_struct("Server").field("interop", interop).field("except", except).finish()
    }
}
