//! The restrictions that our reading of a file has, less those that a harness applies.

use std::ops::Range;

use chimera_model::{Code, Diagnostic, Harness, Origin, ToolRule, text};

use super::outcome::{AgentVerdict, Ignored};
use crate::agent::restrictions_of;
use crate::dialect::Dialect;
use crate::header::{Entry, ParsedHeader};
use crate::loaders::agent::{AgentLoader, Gap, Loaded, Seen};
use crate::parsed::{MOST_PER_CODE, Report};

/// What this crate makes of an agent's file.
pub(super) struct Reading<'a> {
    /// With all that was recovered. There is none if the file cannot be read at all.
    pub(super) header: Option<ParsedHeader>,
    pub(super) report: &'a Report<'a>,
    pub(super) dialect: &'a Dialect,
    pub(super) origin: &'a Origin,
}

impl Reading<'_> {
    /// The verdict on the file, which `harness` has `loaded`.
    pub(super) fn verdict(mut self, harness: Harness, loaded: Loaded) -> AgentVerdict {
        let header = self.header.take().unwrap_or_else(|| {
            let entry = |(key, value)| Entry::from_elsewhere(self.dialect.schema, key, value);
            ParsedHeader {
                entries: loaded.fields.fields().map(entry).collect(),
                ..ParsedHeader::default()
            }
        });
        let (text, remedy) = (self.report.text(), AgentLoader::of(harness).how_to_restrict);
        let of_entries = restrictions_of(&header.entries, text, self.dialect, self.origin)
            .filter_map(|(entry, listed)| {
                let gap = gap(entry, &listed, &header.entries, &loaded, remedy)?;
                Some(self.ignored(&entry.written, &entry.span, gap))
            });
        let of_lines = header.doubts.iter().map(|span| {
            let line = text[span.clone()].lines().next().unwrap_or_default();
            self.ignored(
                line.split([':', '=']).next().unwrap_or(line).trim(),
                span,
                unseen(&loaded),
            )
        });
        let mut ignores: Vec<Ignored> = Vec::new();
        for ignored in of_entries.chain(of_lines).take(MOST_PER_CODE) {
            if ignores.iter().all(|earlier| earlier.key != ignored.key) {
                ignores.push(ignored);
            }
        }
        AgentVerdict::Loads { name: loaded.name, ignores }
    }

    fn ignored(&self, key: &str, span: &Range<usize>, gap: Gap) -> Ignored {
        let key = gap.inner.map_or_else(|| key.to_owned(), |inner| format!("{key}.{inner}"));
        let problem = format!("its `{}` {}", text::shorten(&key, 60), gap.problem);
        let mut diagnostic: Diagnostic = self.report.locate(span, Code::HarnessIgnores, problem);
        if let Some(location) = diagnostic.location().cloned() {
            diagnostic = diagnostic.with_location(location.with_credentials_masked());
        }
        Ignored { key, diagnostic: diagnostic.with_remedy(gap.remedy) }
    }
}

/// What the harness passes over of `restriction`, which is one of `entries`.
fn gap(
    restriction: &Entry,
    listed: &[ToolRule],
    entries: &[Entry],
    loaded: &Loaded,
    remedy: &str,
) -> Option<Gap> {
    let key = restriction.written.as_str();
    let Some((_, gap_in)) = loaded.applies.iter().find(|(applied, _)| *applied == key) else {
        return Some(Gap::new("is not applied", remedy));
    };
    let Some(value) = loaded.fields.get(key) else { return Some(unseen(loaded)) };
    let is_repeated = entries.iter().filter(|entry| entry.written == key).nth(1).is_some();
    if is_repeated && value.to_value() != restriction.value.to_value() {
        let remedy = "write it once, with only what every copy allows";
        return Some(Gap::new("is written twice, and only one copy is applied", remedy));
    }
    gap_in(&Seen { value, header: &loaded.fields, listed })
}

/// The gap in a restriction that only our recovery finds.
fn unseen(loaded: &Loaded) -> Gap {
    if let Some(loss) = &loaded.loss {
        let problem = format!("is not applied, since {}", loss.problem());
        return Gap::new(problem, loss.remedy().unwrap_or_default());
    }
    Gap::new(
        "is not read as a key of the header, so it is not applied",
        "start the file with a header of valid YAML, and put this in it with no indentation",
    )
}
