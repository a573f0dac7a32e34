//! JSON files that lie where no harness reads them, but that are made to be copied to where one does.

use camino::Utf8Path;
use chimera_discovery::steps::document;
use chimera_fs::links;
use chimera_model::{Ask, AskKind, Digest, Node, Origin, Source};

use super::search::{Base, Search};
use super::settings::{MOST_ENTRIES, too_many};
use crate::review::keys::{self, HEADER, Role, is_table};
use crate::review::known::KNOWN;

impl Search<'_> {
    /// Reads the file at `path`, unless it has been read as settings.
    pub(super) fn loose(&mut self, path: &Utf8Path, origin: &Origin) {
        let layout = self.layout;
        if !links::resolve(layout.fs, path, origin).is_ok_and(|real| !self.parsed.contains(&real)) {
            return;
        }
        // Claude Code loads a plugin that has no manifest, and only such a file shows that it is one.
        let is_telling = |relative: &str| relative.contains('/') || relative.starts_with('.');
        let mut known = KNOWN.plugin.fixed_settings().filter(|(relative, _)| is_telling(relative));
        if let Some((relative, file)) = known.find(|(relative, _)| path.ends_with(relative)) {
            let dir = path.ancestors().nth(relative.split('/').count()).unwrap_or(&layout.top);
            let base = Base { dir: dir.to_owned(), origin: origin.clone() };
            return self.settings(path, &base, &file.schema, file.reading);
        }

        let Ok(text) = document::text(layout.fs, path, origin) else { return };
        let marks = ["\"hooks\"", "\"mcpServers\"", "\"allow\""];
        if !marks.iter().any(|mark| text.contains(mark)) {
            return;
        }
        let Ok(document) = document::parse(&text, path) else { return };
        // Git's hook managers have a `hooks` too, but theirs holds no lists of tables.
        let lists_tables =
            |handlers: &Node| handlers.as_list().and_then(<[Node]>::first).is_some_and(is_table);
        let wanted = document.fields().filter(|(key, value)| match *key {
            "hooks" => value.fields().any(|(_, handlers)| lists_tables(handlers)),
            "mcpServers" | "permissions" => is_table(value),
            _ => false,
        });
        let mut found = keys::findings(&HEADER, wanted);
        // Whichever harness it is meant for, its other keys are shown once it is copied there.
        found.retain(|finding| finding.role != Role::Denial && finding.kind != AskKind::Setting);
        let file = self.file(path, Source::foreign("templates"), &layout.top);
        if found.len() > MOST_ENTRIES {
            file.show_whole(
                Digest::of(text.as_bytes()),
                [Ask::new(AskKind::Unread, too_many(found.len()), Some(path))],
            );
        }
        for finding in found.iter().take(MOST_ENTRIES) {
            let part = file.cover_value(&finding.place, finding.digest);
            file.show(&part, [finding.ask(finding.kind, Some(path))]);
        }
    }
}
