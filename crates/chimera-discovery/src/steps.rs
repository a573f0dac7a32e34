//! The steps of a scan one by one, for `chimera-audit` and `chimera-session`.
//!
//! A host needs none of this. The facade does not export it, and any release may change it.

pub use crate::catalog::findings::Findings;
pub use crate::catalog::idle::{IdleCause, IdlePlugin};
pub use crate::catalog::record::Record;
pub use crate::files::document;
pub use crate::files::exported::{Provenance, Stamp};
pub use crate::files::layout::{Layout, NestedFolder};
pub use crate::files::texts::Texts;
pub use crate::format::{FileFormat, Part};
pub use crate::neighbours::{MayHave, Neighbours};
pub use crate::pin::fingerprint;
pub use crate::plan::locate::Located;
pub use crate::plan::plugins::files::{JsonFile, PluginFiles};
pub use crate::plan::plugins::{asked_for_by_repository, converted_commands};
pub use crate::scanner::{Scanner, approvals, foreseeing};
pub use crate::site::{Declared, Nesting, Site, WalkRules};
pub use crate::skill::misnamed;
pub use crate::skill::resources::is_made_by_python;
pub use crate::switches::{Switches, settings_of};
