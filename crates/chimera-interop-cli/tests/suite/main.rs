//! The integration tests, as one program, because each further one is linked anew.

mod host;
mod hostile;
mod large_home;
mod mcp;
mod process;
mod summary;
