//! YAML as a program sees it that hands a header straight to `serde_yaml`.

use serde::de::DeserializeOwned;
pub(crate) use serde_yaml::{Mapping as Fields, Value as Yaml};

use super::full::{self, Error};

/// Each alias can at most double a document, so this many are harmless.
const FEW_ALIASES: usize = 8;

/// Deserialises `text` with nothing forgiven, if that is affordable.
pub(crate) fn parse_strict<T: DeserializeOwned>(text: &str) -> Result<T, Error> {
    let may_multiply = || text.contains('&') && text.matches('*').count() > FEW_ALIASES;
    match full::parse(text) {
        Err(Error::TooComplex) => Err(Error::TooComplex),
        // The guarded parser stopped early, so it cannot vouch for the aliases further on.
        Err(error) if may_multiply() => Err(error),
        _ => serde_yaml::from_str(text).map_err(|error| full::invalid(&error)),
    }
}
