//! The lints of an agent or command that is written inside OpenCode's settings.

use chimera_model::{Code, Definition, Diagnostic, Harness, text};

use super::keys::{self, KeyMatch};
use crate::dialect::Dialect;
use crate::harness::CommandFormat;
use crate::header::table;
use crate::parsed::Report;

/// The problems in an [inline](crate::InlineEntry) `definition` that parsing it did not report.
pub fn lint_inline(definition: Definition<'_>) -> Vec<Diagnostic> {
    let (header, schema, texts) = match definition {
        Definition::Skill(command) => (
            command.header(),
            CommandFormat::of(Harness::OpenCode).schema,
            [command.description(), command.body().unwrap_or_default()],
        ),
        Definition::Agent(agent) => (
            agent.header(),
            Dialect::of(Harness::OpenCode).schema,
            [agent.description(), agent.body()],
        ),
    };
    let mut report = Report::of_entry(header.source(), definition.origin());
    let entries = header.entries().iter().map(|(key, value)| table::entry(schema, key, value));
    keys::check(&Vec::from_iter(entries), schema, KeyMatch::Exact, &mut report);
    // It may be written as an escape or in another file, so only the entry can be pointed at.
    if let Some((_, first)) = texts.into_iter().flat_map(text::hidden).next() {
        let problem = format!("its text has the hidden character U+{:04X}", u32::from(first));
        report.add(&(0..header.source().len()), Code::HiddenCharacter, problem);
    }
    report.into_diagnostics()
}
