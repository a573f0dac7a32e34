//! YAML as a list of keys and values, with every scalar kept as text.

mod full;
mod plain;

pub(crate) use full::{Error, Mapping};

/// Parses a mapping. Duplicate keys and `<<` are kept as written.
pub(crate) fn parse(text: &str) -> Result<Mapping, Error> {
    plain::parse(text).map_or_else(|| full::parse(text), Ok)
}
