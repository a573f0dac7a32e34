//! The integration tests, as one program, because each further one is linked anew.

mod advice;
mod arguments;
mod bad_input;
mod common;
mod except;
mod inert;
mod parts;
mod serving;
mod stays_off;
mod withheld;
