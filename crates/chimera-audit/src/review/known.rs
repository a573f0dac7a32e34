//! What the rows of all harnesses together know of a file, by its path.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use chimera_config::ApprovedSet;
use chimera_model::{AskKind, Files, Harness, Manifest, Reading, Reviewed, Row, Words};
use wildmatch::WildMatch;

use super::keys::Schema;

/// The folders that hold definitions, and the keys of a manifest that move them.
pub(super) const DEFINITION_FOLDERS: [&str; 3] = ["skills", "agents", "commands"];

/// The files that do nothing, in any folder.
const HARMLESS_NAMES: Words = "README README*.md README.txt LICEN?E LICEN?E*.md LICEN?E*.txt
    NOTICE NOTICE.md CHANGELOG.md CONTRIBUTING.md CODE_OF_CONDUCT.md SECURITY.md .git .gitignore .gitkeep .gitattributes .npmignore .DS_Store
    *.png *.jpg *.jpeg *.gif *.svg *.ico *.webp";

/// What a plugin has for the people who work on it. No harness looks there unless a key names it.
const HARMLESS_IN_PLUGIN: Words = "*.md *.txt *.pdf *.mp4 *.woff2 *.ttf assets/* docs/* examples/*
    test/* tests/* evals/* .vscode/* .husky/* .devcontainer/* .changeset/* .editorconfig .nvmrc
    .python-version .dockerignore .prettier* .eslint* .markdownlint* .pre-commit* *tsconfig*.json
    eslint.config.* *CODEOWNERS";

pub(super) static KNOWN: LazyLock<Known> = LazyLock::new(Known::new);

pub(super) struct Known {
    pub(super) project: KnownFiles,
    pub(super) plugin: KnownFiles,
    /// The harnesses' own folders in a project.
    pub(super) folders: Vec<&'static str>,
    pub(super) manifests: Vec<&'static str>,
    pub(super) marketplaces: Vec<&'static str>,
    /// The names that instructions have in any folder, such as `AGENTS.md`.
    instruction_names: Vec<&'static str>,
    harmless_names: Patterns,
}

/// The files below a project's folder, or below a plugin's. Paths start there, and have slashes.
pub(super) struct KnownFiles {
    settings: Vec<KnownSettings>,
    programs: Vec<(AskKind, Patterns)>,
    instructions: Patterns,
    harmless: Patterns,
    /// The paths of settings and programs, each up to its first `*`.
    starts: Vec<&'static str>,
}

pub(super) struct KnownSettings {
    paths: Patterns,
    pub(super) schema: Schema,
    pub(super) reading: Reading,
}

/// Some file systems ignore case, so these do too.
struct Patterns(Vec<(&'static str, WildMatch)>);

impl Patterns {
    fn new(all: impl IntoIterator<Item = Words>) -> Patterns {
        let words = all.into_iter().flat_map(str::split_whitespace);
        Patterns(words.map(|word| (word, WildMatch::new_case_insensitive(word))).collect())
    }

    fn written(&self) -> impl Iterator<Item = &'static str> {
        self.0.iter().map(|(word, _)| *word)
    }

    fn matches(&self, path: &str) -> bool {
        self.0.iter().any(|(_, pattern)| pattern.matches(path))
    }
}

fn rows() -> impl Iterator<Item = &'static Reviewed> + Clone {
    Harness::ALL.iter().map(|&harness| &Row::of(harness).reviewed)
}

/// Harnesses read each other's files.
fn each_once(paths: impl Iterator<Item = &'static str>) -> Vec<&'static str> {
    BTreeSet::from_iter(paths).into_iter().collect()
}

impl Known {
    fn new() -> Known {
        let words = |of: fn(&Reviewed) -> Words| rows().map(of).flat_map(str::split_whitespace);
        let project = KnownFiles::new(rows().map(|row| &row.project), "");
        let plugins = Harness::ALL.iter().filter_map(|&harness| Row::of(harness).plugins);
        Known {
            plugin: KnownFiles::new(rows().map(|row| &row.plugin), HARMLESS_IN_PLUGIN),
            folders: words(|row| row.folders).collect(),
            manifests: each_once(Manifest::ALL.iter().map(|manifest| manifest.path)),
            marketplaces: each_once(plugins.flat_map(|plugins| plugins.marketplaces).copied()),
            instruction_names: project
                .instructions
                .written()
                .filter(|path| !path.contains('/'))
                .collect(),
            harmless_names: Patterns::new(ApprovedSet::FILES.into_iter().chain([HARMLESS_NAMES])),
            project,
        }
    }

    pub(super) fn is_instruction_name(&self, name: &str) -> bool {
        self.instruction_names.iter().any(|known| known.eq_ignore_ascii_case(name))
    }

    pub(super) fn is_harmless_name(&self, name: &str) -> bool {
        self.harmless_names.matches(name)
    }

    pub(super) fn is_harness_folder(&self, name: &str) -> bool {
        self.folders.iter().any(|known| known.eq_ignore_ascii_case(name))
    }

    /// The first part of each path that makes the folder above it worth a look, such as `.claude`.
    pub(super) fn marks(&self) -> Vec<&'static str> {
        let lists = [&self.folders, &self.manifests, &self.marketplaces];
        let paths = lists
            .into_iter()
            .flatten()
            .copied()
            .chain(self.project.fixed_settings().map(|(path, _)| path));
        let mut marks = Vec::from_iter(paths.filter_map(|path| path.split('/').next()));
        marks.sort_unstable();
        marks.dedup();
        marks
    }
}

impl KnownFiles {
    fn new(rows: impl Iterator<Item = &'static Files> + Clone, also_harmless: Words) -> KnownFiles {
        let settings = rows.clone().flat_map(|row| row.settings).map(|file| KnownSettings {
            paths: Patterns::new([file.paths]),
            schema: Schema::new(file.keys),
            reading: file.reading,
        });
        let programs = rows.clone().flat_map(|row| row.programs);
        let settings = Vec::from_iter(settings);
        let programs =
            Vec::from_iter(programs.map(|&(kind, paths)| (kind, Patterns::new([paths]))));
        let asking =
            settings.iter().map(|file| &file.paths).chain(programs.iter().map(|one| &one.1));
        let starts = asking.flat_map(Patterns::written).filter_map(|path| path.split('*').next());
        KnownFiles {
            starts: starts.collect(),
            instructions: Patterns::new(rows.clone().map(|row| row.instructions)),
            harmless: Patterns::new(rows.map(|row| row.harmless).chain([also_harmless])),
            settings,
            programs,
        }
    }

    /// The files of settings whose paths have no `*`, and so can be looked up with no listing.
    pub(super) fn fixed_settings(&self) -> impl Iterator<Item = (&'static str, &KnownSettings)> {
        let paths = self
            .settings
            .iter()
            .flat_map(|file| file.paths.written().map(move |path| (path, file)));
        paths.filter(|(path, _)| !path.contains('*'))
    }

    pub(super) fn settings(&self, path: &str) -> Option<&KnownSettings> {
        self.settings.iter().find(|file| file.paths.matches(path))
    }

    /// The kind of file that holds the bare value of `key`.
    pub(super) fn holding(&self, key: &'static str) -> Option<&KnownSettings> {
        self.settings.iter().find(|file| file.reading == Reading::Bare(key))
    }

    pub(super) fn program(&self, path: &str) -> Option<AskKind> {
        self.programs.iter().find(|(_, paths)| paths.matches(path)).map(|(kind, _)| *kind)
    }

    pub(super) fn is_instructions(&self, path: &str) -> bool {
        self.instructions.matches(path)
    }

    pub(super) fn is_harmless(&self, path: &str) -> bool {
        self.harmless.matches(path)
    }

    /// Whether settings or programs may lie in or below the folder `dir`, which ends in a slash.
    pub(super) fn may_ask_in(&self, dir: &str) -> bool {
        let begins = |text: &str, start: &str| {
            text.get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start))
        };
        self.starts
            .iter()
            .any(|start| begins(start, dir) || start.ends_with('/') && begins(dir, start))
    }
}
