//! Sorting by format the files of a folder that is no harness's, such as a repository's `agents/`.

use camino::{Utf8Path, Utf8PathBuf};
use chimera_discovery::steps::{FileFormat, Part, Texts};
use chimera_frontmatter::{Dialect, command_name};
use chimera_fs::{FileSystem, links, parallel};
use chimera_model::limits::FILE_BYTES;
use chimera_model::{Code, Diagnostic, Origin};

use super::guess;
use super::guess::has_extension;

/// How likely a file is to be a definition, when neither its name nor its header shows it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Odds {
    /// It lies somewhere in a repository.
    Low,
    /// Its folder has the right name, so it is one if a file beside it is.
    Even,
    /// The caller or a manifest has pointed at it.
    High,
}

/// A folder that is no harness's, or one file.
pub(super) struct Collection<'a> {
    pub(super) path: &'a Utf8Path,
    /// What its folder is named for.
    pub(super) expected: Option<Part>,
    pub(super) odds: Odds,
    /// Whose its files are, if that is known.
    pub(super) dialect: Option<&'static Dialect>,
    pub(super) origin: &'a Origin,
}

impl Collection<'_> {
    /// The format of each of `files`, where it can be told, and a note if that was a guess.
    pub(super) fn sort(
        &self,
        fs: &dyn FileSystem,
        files: &[Utf8PathBuf],
        texts: &Texts<'_>,
    ) -> (Vec<Option<FileFormat>>, Option<Diagnostic>) {
        let by_name = |file: &Utf8Path| guess::by_name(file.file_name()?);
        let by_header = parallel::map(files, |file| {
            let unnamed = by_name(file).is_none().then_some(file)?;
            let (real, bytes) = links::read_real(fs, unnamed, self.origin, FILE_BYTES).ok()?;
            let format = guess::by_header(&bytes, file, self.expected);
            texts.keep(&real, bytes.into());
            format
        });
        // One odd header in a collection is a mistake to report, and not another harness's.
        let usual = most_common(&by_header);
        let shows_definitions = |extension| {
            let mut shown = files.iter().zip(&by_header);
            shown.any(|(file, format)| has_extension(file, extension) && format.is_some())
        };
        let is_toml = |file: &Utf8Path| has_extension(file, "toml");
        let (in_markdown, in_toml) = (shows_definitions("md"), shows_definitions("toml"));
        let formats = files.iter().zip(&by_header).map(|(file, by_header)| {
            let is_likely = match self.odds {
                Odds::Low => false,
                Odds::Even if is_toml(file) => in_toml,
                Odds::Even => in_markdown,
                Odds::High => true,
            };
            let by_folder = || {
                let part = self.expected.or(self.dialect.map(|_| Part::Agents));
                guess::by_extension(file, part.filter(|_| is_likely)?)
            };
            let format = by_name(file).or_else(|| match by_header.or_else(by_folder)? {
                FileFormat::Agents(_) if !is_toml(file) => Some(FileFormat::Agents(usual)),
                format => Some(format),
            })?;
            Some(self.as_told(file, format))
        });
        let is_guess = usual != Dialect::claude() && self.dialect.is_none();
        let note = usual.harness().filter(|_| is_guess).map(|harness| {
            let whose = harness.display_name();
            let problem = format!("its headers look like {whose}'s, so it is checked as such");
            Diagnostic::new(Code::Unclassified, problem).with_path(self.path)
        });
        (formats.collect(), note)
    }

    /// `format` in the dialect that is known, if that harness reads such a file at all.
    fn as_told(&self, file: &Utf8Path, format: FileFormat) -> FileFormat {
        let told = self.dialect.and_then(|dialect| match format {
            FileFormat::Commands(_) => {
                let harness = dialect.harness()?;
                command_name(harness, file).map(|_| FileFormat::Commands(harness))
            }
            _ => has_extension(file, dialect.extension()).then_some(FileFormat::Agents(dialect)),
        });
        told.unwrap_or(format)
    }
}

/// The dialect of most agents in Markdown. Claude Code's wins a tie.
fn most_common(formats: &[Option<FileFormat>]) -> &'static Dialect {
    let votes = |dialect| {
        formats.iter().filter(|format| **format == Some(FileFormat::Agents(dialect))).count()
    };
    let others = Dialect::harnesses().iter().copied().filter(|dialect| dialect.extension() == "md");
    others
        .chain([Dialect::claude()])
        .max_by_key(|dialect| votes(*dialect))
        .unwrap_or(Dialect::claude())
}
