//! The agents and commands that are written inside OpenCode's settings.
//!
//! They are read anew by each scan and keep their text, so that no later use opens the file.

use std::cell::RefCell;
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_frontmatter::{InlineEntry, parse_inline_agent, parse_inline_command};
use chimera_fs::{Decoded, Way, join_plainly, links};
use chimera_model::limits::FILE_BYTES;
use chimera_model::{Code, Diagnostic, Harness, Kind};

use super::visit::{Visit, Walked};
use crate::catalog::record::Record;
use crate::files::document;

/// The endings of the files that a repository may take into a prompt. A checkout also holds files
/// of its owner's, such as `.env`.
const PROSE: [&str; 6] = ["md", "txt", "markdown", "mdx", "mdc", "prompt"];

/// The file of settings at a site, and the files that its entries take in.
pub(super) struct InlineWalk<'a> {
    pub(super) visit: &'a Visit<'a>,
    pub(super) home: Option<&'a Utf8Path>,
    pub(super) consulted: RefCell<Vec<Utf8PathBuf>>,
}

impl InlineWalk<'_> {
    /// Its definitions, of which at most `max_agents` are agents; or why it cannot be read.
    pub(super) fn walk(&self, max_agents: usize) -> Result<Walked, Diagnostic> {
        let Visit { fs, site, .. } = *self.visit;
        let (path, kind) = (&*site.dir, site.format.kind());
        // The switches say the same of this file, and equal problems are shown once.
        let unreadable = |cause: &str| document::all_off(Harness::OpenCode, Kind::ALL, cause, path);
        let text = document::sure_text(fs, path, &site.origin).map_err(|why| unreadable(&why))?;
        let entries = InlineEntry::all(&text, kind).map_err(|why| unreadable(&why.to_string()))?;
        let real = links::resolve(fs, path, &site.origin)?;
        self.consulted.borrow_mut().push(real.clone());
        let way = Way::new(path.to_owned(), real);

        let (mut records, mut diagnostics, mut agents) = (Vec::new(), Vec::new(), 0);
        for entry in entries {
            let Ok(entry) = &entry.map_err(|error| diagnostics.push(error.with_path(path))) else {
                continue;
            };
            if agents == max_agents && kind == Kind::Agent {
                let problem = format!("only the first {max_agents} agents are read");
                diagnostics.push(Diagnostic::new(Code::FileLimit, problem).with_path(path));
                break;
            }
            let record = self.visit.within_budget(way.clone(), |way| self.load(entry, &way));
            agents += usize::from(record.as_ref().is_some_and(|new| new.as_agent().is_some()));
            records.extend(record);
        }
        Ok((records, diagnostics))
    }

    fn load(&self, entry: &InlineEntry<'_>, way: &Way) -> Arc<Record> {
        let site = self.visit.site;
        let (file, include) = (way.origin(&site.origin), |written: &str| self.include(written));
        let origin = || entry.origin_in(&file);
        let mut record = match site.format.kind() {
            Kind::Agent => Record::agent(parse_inline_agent(entry, &file, &include), origin),
            _ => Record::skill(parse_inline_command(entry, &file, &include), origin),
        };
        // Such an entry is as its author meant, so it is explained only to one who asks.
        record.diagnostics.retain(|problem| problem.code() != Code::OnlyAdjusts);
        record.reject_for(Vec::new(), |problem| site.rules.rejected.contains(&problem.code()));
        Arc::new(record)
    }

    /// The text of the file that a `{file:…}` names.
    fn include(&self, written: &str) -> Result<String, String> {
        let Visit { fs, site, budget, .. } = *self.visit;
        let path = match written.strip_prefix("~/") {
            Some(below) => join_plainly(self.home.ok_or("no home folder is known")?, below),
            None => join_plainly(site.dir.parent().unwrap_or(&site.dir), written),
        };
        if let Some(boundary) = site.origin.boundary() {
            let is_prose = |own: &str| PROSE.iter().any(|ending| own.eq_ignore_ascii_case(ending));
            if !path.extension().is_some_and(is_prose) {
                return Err("a repository may take in only text, such as `.md` or `.txt`".into());
            }
            // Whether a file outside exists is not the repository's to learn.
            let folder = path.ancestors().skip(1).find_map(|above| fs.resolve(above).ok());
            if !folder.is_some_and(|folder| folder.starts_with(boundary)) {
                return Err("it lies outside the project".into());
            }
        }
        self.consulted.borrow_mut().push(path.clone());
        let (real, bytes) = links::read_real(fs, &path, &site.origin, FILE_BYTES)
            .map_err(|cause| cause.problem().to_owned())?;
        self.consulted.borrow_mut().push(real);
        // An entry that is refused keeps none of this, so the reading itself has to be paid for.
        budget.spend(bytes.len());
        Ok(Decoded::new(&bytes).as_str().to_owned())
    }
}
