//! Dialects that a host defines. They are data, so they can rename a restriction but not skip one.

mod builder;
mod field;
mod format;
mod syntax;

pub use builder::DialectBuilder;
pub use field::Field;
pub use syntax::Syntax;
