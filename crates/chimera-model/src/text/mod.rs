//! Text that people wrote: showing it without letting it act, and reading what they meant.

mod credential;
mod near;
mod show;
mod switch;
pub mod windows;

pub use credential::{first_characters, holds_path_or_shell, mask_credentials, names_credential};
pub use near::{near, near_names};
pub use show::{hidden, is_zero_width, one_line, reveal, shorten};
pub use switch::switch;
