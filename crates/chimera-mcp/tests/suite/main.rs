//! The integration tests, as one program, because each further one is linked anew.

mod bad_input;
mod common;
mod inert;
mod serving;
mod stays_off;
mod withheld;
