//! Every problem in some files, in one run.
//!
//! A scan, or a survey of the given paths, finds the files. The `report` gathers what loading them
//! says and what each `file` shows when it is read whole. The other modules are lints.

mod chimera;
mod file;
mod harnesses;
mod models;
mod options;
mod own_files;
mod pointing;
mod preloads;
mod report;
mod rules;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_config::{Key, Settings};
use chimera_frontmatter::Strictness;
use chimera_model::Code;

use self::harnesses::Targets;
pub use self::options::CheckOptions;
pub use self::report::CheckReport;
use crate::discovery::Discovery;
use crate::files::layout::Layout;
use crate::plan::root::Root;
use crate::plan::standard;
use crate::survey::{Excluded, Survey};

impl Discovery {
    /// Checks all that a scan finds, reading each file whole. This blocks on the disk.
    pub fn check(&self, settings: &Settings, strictness: Strictness) -> CheckReport {
        self.check_with(settings, &CheckOptions::new().with_strictness(strictness))
    }

    /// Checks `paths`, whether or not a scan would find them. This blocks on the disk.
    ///
    /// Each is a file, a skill, a folder of definitions, a plugin or a whole repository.
    /// Where a file lies decides what it is, and then its name and its header.
    pub fn check_paths(
        &self,
        paths: impl IntoIterator<Item: AsRef<Utf8Path>>,
        settings: &Settings,
        strictness: Strictness,
    ) -> CheckReport {
        let options = CheckOptions::new().with_paths(paths).with_strictness(strictness);
        self.check_with(settings, &options)
    }

    /// Checks as `options` say, reading each file whole. This blocks on the disk.
    pub fn check_with(&self, settings: &Settings, options: &CheckOptions) -> CheckReport {
        // A check is for the owner's eyes, and has to quote what is not approved yet.
        let unreviewed = settings.clone().with(Key::Review, "off");
        let settings = unreviewed.as_ref().unwrap_or(settings);
        let (mut report, layout) = (CheckReport::new(options), self.layout());
        let paths = options.paths.as_deref();
        let excluded = Excluded::new(&options.exclusions, paths.unwrap_or_default(), &layout);
        match paths {
            Some(paths) => self.check_given(paths, &mut report, &layout, settings, &excluded),
            None => self.check_scan(&mut report, &layout, settings, &excluded),
        }
        report.finish(&layout, &excluded)
    }

    fn check_scan(
        &self,
        report: &mut CheckReport,
        layout: &Layout<'_>,
        settings: &Settings,
        excluded: &Excluded,
    ) {
        let catalog = self.scan(settings);
        report.add(&catalog, self, excluded);
        report.diagnostics.extend(chimera::passed_over(&catalog, layout));
        let targets = Targets::new(&report.options.harnesses, self, layout, settings);
        for (origin, errors) in targets.on_machine(&catalog) {
            report.count_skill(&origin, excluded);
            report.diagnostics.extend(errors);
        }
    }

    fn check_given(
        &self,
        paths: &[Utf8PathBuf],
        report: &mut CheckReport,
        layout: &Layout<'_>,
        settings: &Settings,
        excluded: &Excluded,
    ) {
        let options = report.options.clone();
        let mut targets = Targets::new(&options.harnesses, self, layout, settings);
        let table = standard::table(layout, settings, &self.sources).concat();
        let mut catalogs = Vec::new();
        for path in paths {
            let survey = Survey::of(path, options.dialect, excluded, layout, &self.fs);
            let earlier = report.diagnostics.len();
            report.diagnostics.extend(survey.diagnostics);
            for mut sites in survey.groups.into_values() {
                // Folders that lie side by side rank as they would in a project.
                sites.sort_by_cached_key(|site| {
                    let is_its_root =
                        |root: &Root| root.dir().is_some_and(|dir| site.dir.ends_with(dir));
                    table.iter().position(is_its_root).unwrap_or(usize::MAX)
                });
                let catalog = self.scan_sites(&sites, layout, settings);
                report.add(&catalog, self, excluded);
                report.diagnostics.extend(targets.at_paths(&catalog));
                catalogs.push(catalog);
            }
            let is_left_out =
                |path: &Utf8Path| path.ancestors().any(|it| survey.left_out.contains(it));
            let found = report.diagnostics.split_off(earlier).into_iter();
            report.diagnostics.extend(found.filter(|it| !it.path().is_some_and(is_left_out)));
        }
        report.diagnostics.extend(preloads::lint(&catalogs, paths, self, settings));
        // These notes depend on where the files end up.
        report
            .diagnostics
            .retain(|found| !matches!(found.code(), Code::PreloadSkipped | Code::MemoryDisabled));
    }
}
