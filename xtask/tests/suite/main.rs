//! The integration tests, as one program, because each further one is linked anew.

mod checks;
mod demo;
mod readme;
