//! `cargo xtask fixtures`: compares each fixture's output with its snapshot.

use std::{fs, panic, process};

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};

use crate::fixture::Fixture;

/// Marks the second run of this program, which has insta's variables set.
const PREPARED: &str = "XTASK_INSTA_PREPARED";

#[derive(Debug, clap::Args)]
pub(crate) struct Options {
    /// Run only the fixtures whose path contains this
    filter: Option<String>,
    /// Write the snapshots instead of comparing them
    #[arg(long)]
    bless: bool,
    /// The folder of fixtures [default: fixtures/]
    #[arg(long, value_name = "DIR")]
    dir: Option<Utf8PathBuf>,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    // insta is steered only by variables, and a process cannot safely set its own.
    if std::env::var_os(PREPARED).is_none() {
        let status = process::Command::new(std::env::current_exe()?)
            .args(std::env::args_os().skip(1))
            .env(PREPARED, "1")
            .env("INSTA_UPDATE", if options.bless { "always" } else { "no" })
            .env("INSTA_WORKSPACE_ROOT", crate::workspace())
            .env_remove("INSTA_FORCE_PASS")
            .env_remove("INSTA_OUTPUT")
            .status()?;
        process::exit(status.code().unwrap_or(1));
    }
    let dir = options.dir.clone().unwrap_or_else(|| crate::workspace().join("fixtures"));
    let dir = dir.canonicalize_utf8().with_context(|| format!("cannot open {dir}"))?;
    let (mut passed, mut skipped, mut failed) = (0, 0, Vec::new());
    for path in files(&dir)? {
        let name =
            chimera_model::text::windows::slashed(&path.strip_prefix(&dir)?.with_extension(""))
                .into_owned();
        if !name.contains(options.filter.as_deref().unwrap_or_default()) {
            continue;
        }
        match path.extension() {
            Some("fixture") => match check(&path) {
                Ok(SnapshotMatch::Same) => passed += 1,
                Ok(SnapshotMatch::Skipped(why)) => {
                    println!("SKIPPED {name}: {why}");
                    skipped += 1;
                }
                Ok(SnapshotMatch::Differs) => {
                    failed.push(format!("{name}: the output differs from its snapshot"))
                }
                Err(error) => failed.push(format!("{name}: {error:#}")),
            },
            Some("snap") if path.with_extension("fixture").exists() => {}
            Some("snap") if options.bless => fs::remove_file(&path)?,
            Some("snap") => failed.push(format!("{name}: the snapshot has no fixture")),
            _ => {}
        }
    }
    failed.iter().for_each(|failure| println!("FAILED {failure}"));
    println!("fixtures: {passed} passed, {} failed, {skipped} skipped", failed.len());
    ensure!(failed.is_empty(), "if the new output is right, run `cargo xtask fixtures --bless`");
    ensure!(passed + skipped > 0, "no fixture matches");
    Ok(())
}

fn files(dir: &Utf8Path) -> Result<Vec<Utf8PathBuf>> {
    let walk =
        ignore::WalkBuilder::new(dir).standard_filters(false).sort_by_file_name(Ord::cmp).build();
    walk.map(|entry| Ok(entry?.into_path().try_into()?)).collect()
}

enum SnapshotMatch {
    Same,
    Differs,
    Skipped(String),
}

fn check(path: &Utf8Path) -> Result<SnapshotMatch> {
    let fixture = Fixture::parse(&fs::read_to_string(path)?)?;
    if let Some(why) = fixture.obstacle() {
        return Ok(SnapshotMatch::Skipped(why.to_owned()));
    }
    let transcript = fixture.run()?;
    let mut settings = insta::Settings::new();
    settings.set_snapshot_path(path.parent().context("a fixture has a folder")?);
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);

    // insta prints the diff and then panics, which adds nothing.
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let compared = panic::catch_unwind(panic::AssertUnwindSafe(|| {
        // `allow_duplicates` lets fixtures in two folders have one name.
        insta::allow_duplicates!(
            settings.bind(|| insta::assert_snapshot!(path.file_stem(), transcript))
        );
    }));
    panic::set_hook(hook);
    Ok(if compared.is_ok() { SnapshotMatch::Same } else { SnapshotMatch::Differs })
}
