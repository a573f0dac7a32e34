//! Reading what the author meant, where YAML fails or reads something else.

pub(super) mod block;
pub(super) mod misplaced;
pub(super) mod stray;
pub(crate) mod tool_list;
pub(super) mod wording;
