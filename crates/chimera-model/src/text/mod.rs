//! Text that people wrote: showing it without letting it act, and reading what they meant.

mod near;
mod show;
mod switch;

pub use near::near;
pub use show::{hidden, one_line, reveal, shorten};
pub use switch::switch;
