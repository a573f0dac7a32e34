//! Reading what the author meant, where YAML fails or reads something else.

pub(super) mod block;
pub(super) mod stray;
pub(super) mod wording;
