//! What a harness itself does with an agent.
//!
//! Its own loader says whether the agent loads. It then [`ignores`] the restrictions that our
//! reading of the file has, less those that it is known to apply.

mod ignores;
mod listed;
mod manual_only;
mod outcome;

use camino::Utf8Path;
use chimera_fs::Decoded;
use chimera_model::limits::FILE_BYTES;
use chimera_model::{Harness, Origin};

use self::ignores::Reading;
pub use self::outcome::{AgentVerdict, Ignored};
use crate::dialect::{AgentFile, Dialect};
use crate::harness::opencode;
use crate::header::table;
use crate::inline::{self, InlineEntry};
pub use crate::loaders::agent::CodexRole;
use crate::loaders::agent::{AgentLoader, Offered};
use crate::loaders::{SkillFile, refusal};
use crate::parsed::Report;

/// What `harness` itself does with an agent's file that it has [found](crate::agent_found_by).
///
/// The other arguments are those of [`parse_agent`](crate::parse_agent), so `dialect` is that of
/// the file's folder.
///
/// ```
/// use chimera_frontmatter::{AgentVerdict, Dialect, Harness, Origin, Scope, Source, agent_loads_in};
///
/// let file = b"---\nname: scout\ndescription: Looks\ndisallowedTools: Write\n---\nBe brief.\n";
/// let origin = Origin::new(Scope::Project, Source::native("mine"));
/// let verdict = agent_loads_in(Harness::Copilot, file, Dialect::claude(), "scout.md".into(), &origin);
///
/// let AgentVerdict::Loads { ignores, .. } = verdict else { panic!("{verdict:?}") };
/// assert_eq!(ignores[0].key, "disallowedTools");
/// ```
pub fn agent_loads_in(
    harness: Harness,
    bytes: &[u8],
    dialect: &'static Dialect,
    path: &Utf8Path,
    origin: &Origin,
) -> AgentVerdict {
    judge(harness, bytes, dialect, path, origin, None)
}

/// What Codex itself does with the file that `role` points to.
pub fn codex_role_loads(role: &CodexRole, bytes: &[u8], origin: &Origin) -> AgentVerdict {
    judge(Harness::Codex, bytes, Dialect::of(Harness::Codex), "".into(), origin, Some(role))
}

fn judge(
    harness: Harness,
    bytes: &[u8],
    dialect: &'static Dialect,
    path: &Utf8Path,
    origin: &Origin,
    role: Option<&CodexRole>,
) -> AgentVerdict {
    let loaded = if bytes.len() > FILE_BYTES {
        Err(refusal("it is too large to judge", "keep it under 1 MiB"))
    } else {
        let file = SkillFile::new(bytes, None);
        let offered = Offered { file, path, is_in_plugin: origin.plugin().is_some(), role };
        (AgentLoader::of(harness).load)(&offered)
    };
    let loaded = match loaded {
        Ok(loaded) => loaded,
        Err(reason) => return AgentVerdict::refused(reason.with_path(origin.path())),
    };
    let decoded = Decoded::new(bytes);
    let mut report = Report::new(decoded.as_str(), origin.path());
    let header = if dialect.extension() == "toml" {
        table::read(dialect.schema, "developer_instructions", &mut report).ok()
    } else {
        let mut file = AgentFile::new(&mut report, dialect.schema, dialect.naming, path, origin);
        file.markdown().is_ok().then_some(file.header)
    };
    Reading { header, report: &report, dialect, origin }.verdict(harness, loaded)
}

/// What OpenCode itself does with an entry among its agents. `file` is the origin of the settings.
pub fn inline_agent_loads(entry: &InlineEntry<'_>, file: &Origin) -> AgentVerdict {
    let (origin, dialect) = (entry.origin_in(file), Dialect::of(Harness::OpenCode));
    let load = opencode::agent_loader::load_entry;
    let loaded = match load(entry.table, &entry.name, entry.value(), entry.text) {
        Ok(loaded) => loaded,
        Err(reason) => return AgentVerdict::refused(origin.place(reason)),
    };
    let mut report = Report::of_entry(entry.text, &origin);
    let header = inline::split(entry, dialect.schema, &mut report).ok().map(|(header, _)| header);
    Reading { header, report: &report, dialect, origin: &origin }.verdict(Harness::OpenCode, loaded)
}
