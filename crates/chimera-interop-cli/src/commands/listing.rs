//! What the lists of skills and agents share: the filter, the lines, and the summary of a long one.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::HashMap;
use std::io;

use chimera_interop::view::{RefusedEntry, UnapprovedEntry};
use chimera_interop::{Kind, Name, Scope, Source};
use chimera_model::limits::DESCRIPTION_CHARS;
use chimera_model::text;
use chimera_model::text::windows;

use crate::App;
use crate::screen::{BOLD, CAUTION, DIM, PLAIN, Screen};
use crate::words::{columns, count, cut, pad};

/// One long name should not push every description off the screen.
const NAME_COLUMNS: usize = 24;
/// A description needs this much room to say anything.
const DESCRIPTION_COLUMNS: usize = 16;
/// The most sources that a summary names.
const MOST_SOURCES: usize = 6;

/// One skill or agent in a list.
pub(super) struct Row<'a> {
    pub(super) name: &'a Name,
    pub(super) description: &'a str,
    pub(super) scope: Scope,
    pub(super) source: &'a Source,
    /// Words that follow the description, such as `manual only`.
    pub(super) marks: Vec<&'static str>,
}

impl Row<'_> {
    fn marks(&self) -> String {
        self.marks.iter().map(|mark| format!("  ({mark})")).collect()
    }

    /// Where it is from, as the owner would say.
    fn place(&self) -> Cow<'_, str> {
        match self.source.is_foreign() {
            true => self.source.as_str().into(),
            false => format!("{} ({})", self.source, self.scope).into(),
        }
    }
}

/// The patterns that a list is narrowed to. With none, all is listed.
pub(super) struct Filter(Vec<Pattern>);

struct Pattern {
    name: Name,
    source: String,
}

/// The label of the source that `text` names.
fn source(text: &str, screen: &Screen<'_>) -> String {
    let path = windows::plain(text.trim_end_matches(std::path::is_separator));
    windows::slashed(screen.shorten(path).as_str().into()).into_owned()
}

impl Filter {
    pub(super) fn new(patterns: &[String], screen: &Screen<'_>) -> Filter {
        let pattern = |text: &String| Pattern {
            name: if text.contains('*') {
                text.as_str().into()
            } else {
                format!("*{text}*").into()
            },
            // The shell has expanded any `~`.
            source: source(text, screen),
        };
        Filter(patterns.iter().map(pattern).collect())
    }

    pub(super) fn keeps(&self, name: &Name, source: &Source) -> bool {
        self.0.is_empty()
            || self.0.iter().any(|own| {
                name.fits(&own.name) || own.source == windows::slashed(source.as_str().into())
            })
    }

    /// Keeps the held-back definitions that match, and says how to approve each.
    pub(super) fn narrow(&self, unapproved: &mut Vec<UnapprovedEntry>, screen: &Screen<'_>) {
        unapproved.retain(|held| self.keeps(&held.name, &held.source));
        crate::hints::unapproved(unapproved, screen.rerun());
    }

    /// Says why a list of `kind` is empty.
    pub(super) fn note_empty(&self, screen: &mut Screen<'_>, kind: Kind) {
        if self.0.is_empty() {
            screen.aside(
                BOLD,
                &format!("no {kind}s"),
                &crate::hints::where_to_look(screen.rerun()),
            );
        } else {
            let all = screen.rerun().command(&format!("{kind}s"));
            screen.aside(BOLD, "no match", &format!("`{all}` shows every {kind}"));
        }
    }
}

/// Says why a full list lacks each of `refused`.
pub(super) fn note_refused(screen: &mut Screen<'_>, refused: &[RefusedEntry]) {
    for RefusedEntry { name, refusal, .. } in refused {
        screen.aside(CAUTION, "left out", &format!("{name}: {refusal}"));
    }
}

/// Prints each row with its source. In a pipe that is always one whole line, for `grep`.
pub(super) fn print_lines(screen: &mut Screen<'_>, rows: &[Row<'_>]) -> io::Result<()> {
    let name_width = widest_name(rows).min(NAME_COLUMNS);
    for row in rows {
        let (name, mut labels) = (pad(row.name.as_str(), name_width) + "  ", row.marks());
        if row.source.is_foreign() {
            labels += &format!("  (source: {})", row.source);
        }
        let description = text::one_line(row.description);
        let description = match screen.cut_width() {
            Some(width) => {
                let room = width.saturating_sub(columns(&name) + columns(&labels));
                if room < DESCRIPTION_COLUMNS {
                    screen.line(&[(BOLD, row.name.as_str()), (DIM, &labels)])?;
                    screen.line(&[(PLAIN, "  "), (PLAIN, &cut(&description, width - 2))])?;
                    continue;
                }
                cut(&description, room)
            }
            None => text::shorten(&description, DESCRIPTION_CHARS).into_owned(),
        };
        screen.line(&[(BOLD, &name), (PLAIN, &description), (DIM, &labels)])?;
    }
    Ok(())
}

/// A list that is too long to take in at a glance.
pub(super) struct LongList<'a> {
    pub(super) rows: &'a [Row<'a>],
    /// How many of what it has, in words.
    pub(super) total: String,
    /// The command that `list` and `show` follow.
    pub(super) command: String,
}

impl LongList<'_> {
    /// Prints a line for each row, and then what `below` does.
    ///
    /// The summary goes to standard error where it is seen: last on a terminal, which scrolls, and
    /// first for a pipe, which may be cut short.
    pub(super) fn print(
        &self,
        app: &mut App<'_>,
        below: impl FnOnce(&mut Screen<'_>) -> io::Result<()>,
    ) -> io::Result<()> {
        let (screen, scrolls) = (&mut app.screen, app.process.stdout_is_terminal);
        if !scrolls {
            self.sum_up(screen);
        }
        match screen.cut_width() {
            Some(width) => self.print_by_source(screen, width)?,
            None => print_lines(screen, self.rows)?,
        }
        below(screen)?;
        if scrolls {
            screen.line(&[])?;
            self.sum_up(screen);
        }
        Ok(())
    }

    /// Names each source once, which leaves the descriptions some of the `width`.
    fn print_by_source(&self, screen: &mut Screen<'_>, width: usize) -> io::Result<()> {
        for rows in self.by_source() {
            match rows[0].source.is_foreign() {
                true => screen.line(&[(DIM, &format!("(source: {})", rows[0].source))])?,
                false => screen.line(&[(DIM, &rows[0].place())])?,
            }
            let name_width = widest_name(rows.iter().copied()).min(width * 2 / 5);
            for row in rows {
                let (name, marks) =
                    (format!("  {}", pad(row.name.as_str(), name_width)), row.marks());
                let description = match width.saturating_sub(columns(&name) + 2 + columns(&marks)) {
                    ..DESCRIPTION_COLUMNS => String::new(),
                    room => format!("  {}", cut(&text::one_line(row.description), room)),
                };
                screen.line(&[(BOLD, &name), (PLAIN, &description), (DIM, &marks)])?;
            }
        }
        Ok(())
    }

    /// The rows of each source, in the order of their first.
    fn by_source(&self) -> Vec<Vec<&Row<'_>>> {
        let (mut groups, mut positions) = (Vec::<Vec<_>>::new(), HashMap::new());
        for row in self.rows {
            let position =
                *positions.entry((row.scope, row.source.as_str())).or_insert_with(|| {
                    groups.push(Vec::new());
                    groups.len() - 1
                });
            groups[position].push(row);
        }
        groups
    }

    fn sum_up(&self, screen: &mut Screen<'_>) {
        let (plugins, folders): (Vec<_>, Vec<_>) =
            self.by_source().into_iter().partition(|rows| rows[0].scope == Scope::Plugin);
        let mut parts = Vec::from_iter(folders.iter().map(|rows| (rows.len(), rows[0].place())));
        if !plugins.is_empty() {
            parts.push((plugins.iter().map(Vec::len).sum(), count(plugins.len(), "plugin").into()));
        }
        parts.sort_by_key(|(number, _)| Reverse(*number));
        if parts.len() > MOST_SOURCES {
            let rest = parts.split_off(MOST_SOURCES - 1);
            let number = rest.iter().map(|(number, _)| number).sum();
            parts.push((number, count(rest.len(), "other place").into()));
        }
        let parts =
            Vec::from_iter(parts.iter().map(|(number, place)| format!("{number} in {place}")));
        screen.wrapped_aside(BOLD, &self.total, &parts.join(", "));
        let command = &self.command;
        screen.aside(BOLD, "for fewer", &format!("run `{command} list PATTERN`"));
        screen.aside(BOLD, "for one in full", &format!("run `{command} show NAME`"));
    }
}

fn widest_name<'a>(rows: impl IntoIterator<Item = &'a Row<'a>>) -> usize {
    rows.into_iter().map(|row| columns(row.name.as_str())).max().unwrap_or_default()
}
