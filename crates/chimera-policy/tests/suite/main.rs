//! The integration tests, as one program, because each further one is linked anew.

mod command_scopes;
mod common;
mod denials;
mod shell;
