//! Runs the real programs in a scratch home, with no network.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use chimera_interop::Harness;
use chimera_interop::fs::FileKind;
use serde::Deserialize;
use serde_json::json;

use super::skills::Sample;
use crate::write;

/// Each program's package on npm, and the version whose answers are recorded.
pub(super) const PINNED: [(Harness, &str, &str); 5] = [
    (Harness::Claude, "@anthropic-ai/claude-code", "2.1.358"),
    (Harness::Codex, "@openai/codex", "0.177.4"),
    (Harness::Gemini, "@google/gemini-cli", "0.72.0"),
    (Harness::OpenCode, "opencode-ai", "1.19.5"),
    (Harness::Copilot, "@github/copilot", "1.0.102"),
];

const SETTINGS: [(&str, &str); 2] = [
    (".codex/config.toml", "check_for_update_on_startup = false\n[analytics]\nenabled = false\n"),
    (".gemini/settings.json", r#"{"privacy": {"usageStatisticsEnabled": false}}"#),
];

const VARIABLES: [(&str, &str); 7] = [
    ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"),
    ("COPILOT_AUTO_UPDATE", "false"),
    ("DO_NOT_TRACK", "1"),
    ("GEMINI_TELEMETRY_ENABLED", "false"),
    ("NO_COLOR", "1"),
    ("OPENCODE_DISABLE_AUTOUPDATE", "1"),
    ("OPENCODE_DISABLE_MODELS_FETCH", "1"),
];

/// The first folder on the path, in the home.
const BIN: &str = ".local/bin";

pub(super) const NEEDS: &str = "this needs `timeout` and `unshare`, as on Linux";

#[derive(Deserialize)]
struct ListedSkill {
    name: String,
    #[serde(alias = "location")]
    path: Utf8PathBuf,
}

pub(super) struct Sandbox {
    home: Utf8PathBuf,
    programs: Utf8PathBuf,
    _scratch: tempfile::TempDir,
}

impl Sandbox {
    pub(super) fn new(programs: Option<&Utf8Path>) -> Result<Sandbox> {
        let scratch = tempfile::tempdir()?;
        let home = Utf8PathBuf::try_from(scratch.path().canonicalize()?)?;
        for (path, text) in SETTINGS {
            write(&home.join(path), text)?;
        }
        // A repository ends the programs' search of the folders above.
        let git = Command::new("git").args(["init", "-q"]).arg(home.join("project")).status();
        ensure!(git.is_ok_and(|status| status.success()), "`git init` failed");
        let programs = programs.map(camino::absolute_utf8).transpose()?.unwrap_or_default();
        Ok(Sandbox { home, programs, _scratch: scratch })
    }

    pub(super) fn home(&self) -> &Utf8Path {
        &self.home
    }

    pub(super) fn project(&self) -> Utf8PathBuf {
        self.home.join("project")
    }

    /// Copies `home` and `project` from `dir` over the sandbox's own, with links as they are.
    pub(super) fn lay_over(&self, dir: &Utf8Path) -> Result<()> {
        let is_laid_out = dir.join("home").is_dir() || dir.join("project").is_dir();
        ensure!(is_laid_out, "{dir} holds neither `home` nor `project`");
        for (from, to) in [("home", self.home.clone()), ("project", self.project())] {
            let from = dir.join(from);
            if from.exists() {
                let copy = Command::new("cp").arg("-RP").args([from.join("."), to]).status();
                ensure!(copy.is_ok_and(|status| status.success()), "{from} was not copied");
            }
        }
        Ok(())
    }

    /// Makes `program` what `name` runs in the sandbox.
    pub(super) fn put_on_path(&self, name: &str, program: &Utf8Path) -> Result<()> {
        let bin = self.home.join(BIN);
        fs::create_dir_all(&bin)?;
        fs::copy(program, bin.join(name)).with_context(|| format!("cannot copy {program}"))?;
        Ok(())
    }

    /// The one skills folder that all but Claude Code read.
    pub(super) fn skills(&self) -> Utf8PathBuf {
        self.home.join(".agents/skills")
    }

    /// Makes `files` the only skills.
    pub(super) fn install(&self, files: &[&Sample]) -> Result<()> {
        if self.skills().exists() {
            fs::remove_dir_all(self.skills())?;
        }
        for file in files {
            let path = self.skills().join(&file.path);
            write(&path, &file.bytes)?;
            if file.kind == FileKind::Link {
                let target = "target.txt";
                fs::rename(&path, path.with_file_name(target))?;
                #[cfg(unix)]
                std::os::unix::fs::symlink(target, path)?;
            }
        }
        Ok(())
    }

    /// The program's name and version, with a warning if that is not the pinned one.
    pub(super) fn label(&self, harness: Harness) -> Result<String> {
        let (name, version) = (harness.display_name(), self.version(harness)?);
        Ok(match PINNED.iter().find(|pinned| pinned.0 == harness && pinned.2 != version) {
            Some((_, package, tested)) => format!("{name} {version} (NOT {package}@{tested})"),
            None => format!("{name} {version}"),
        })
    }

    pub(super) fn is_pinned(&self, harness: Harness) -> Result<bool> {
        let version = self.version(harness)?;
        Ok(PINNED.iter().any(|pinned| pinned.0 == harness && pinned.2 == version))
    }

    pub(super) fn version(&self, harness: Harness) -> Result<String> {
        let output = self.output(harness, &["--version"])?;
        let version = output.split_whitespace().find(|word| word.starts_with(char::is_numeric));
        Ok(version.unwrap_or("of unknown version").trim_end_matches('.').to_owned())
    }

    /// The names that `harness` lists, by the file's path below the skills folder.
    pub(super) fn list(&self, harness: Harness) -> Result<HashMap<Utf8PathBuf, String>> {
        let listed = match harness {
            Harness::Codex => self.ask_codex()?,
            Harness::Gemini => gemini_list(&self.output(harness, &["skills", "list"])?),
            Harness::OpenCode => self.json(harness, &["debug", "skill", "--pure"])?,
            Harness::Copilot => {
                let mut listed = self.json(harness, &["skill", "list", "--json"])?;
                listed.iter_mut().for_each(|skill| skill.path.push("SKILL.md"));
                listed
            }
            other => bail!("there is no way to ask {other} for its skills"),
        };
        let ours = listed.into_iter().filter_map(|ListedSkill { name, path }| {
            Some((path.strip_prefix(self.skills()).ok()?.to_owned(), name))
        });
        Ok(ours.collect())
    }

    /// Removes what the programs have installed.
    pub(super) fn reset(&self) -> Result<()> {
        for dir in [".claude", ".codex", ".copilot", ".gemini"].map(|dir| self.home.join(dir)) {
            if dir.exists() {
                fs::remove_dir_all(dir)?;
            }
        }
        SETTINGS.iter().try_for_each(|(path, text)| write(&self.home.join(path), text))
    }

    /// What `harness` prints, unless it fails. A question is answered with yes.
    pub(super) fn attempt(&self, harness: Harness, arguments: &[&str]) -> Result<Option<String>> {
        let answer = self.home.join("answer");
        write(&answer, "y\n")?;
        let output = self.command(harness, arguments).stdin(File::open(answer)?).output();
        let output = output.context(NEEDS)?;
        Ok(output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into_owned()))
    }

    pub(super) fn program(&self, harness: Harness) -> Utf8PathBuf {
        self.programs.join(harness.as_str())
    }

    fn command(&self, harness: Harness, arguments: &[&str]) -> Command {
        let mut command = self.offline(&self.program(harness), "300");
        command.args(arguments);
        command
    }

    /// Runs `program` in the project, for at most `seconds`.
    pub(super) fn offline(&self, program: &Utf8Path, seconds: &str) -> Command {
        let mut command = Command::new("timeout");
        command.args([seconds, "unshare", "--map-root-user", "--net", program.as_str()]);
        command.env_clear().envs(VARIABLES).env("HOME", &self.home).env("TMPDIR", &self.home);
        let path = std::env::var("PATH").unwrap_or_default();
        command.env("PATH", format!("{}:{path}", self.home.join(BIN)));
        command.current_dir(self.project());
        command
    }

    fn output(&self, harness: Harness, arguments: &[&str]) -> Result<String> {
        // A program that exits with a pipe still full loses the end of its list.
        let path = self.home.join("output");
        let mut command = self.command(harness, arguments);
        let output = command.stdout(File::create(&path)?).output().context(NEEDS)?;
        ensure!(
            output.status.success(),
            "`{harness}` failed; is it on PATH, or in the folder of --programs?\n{}",
            String::from_utf8_lossy(&output.stderr).trim_end()
        );
        Ok(fs::read_to_string(path)?)
    }

    fn json(&self, harness: Harness, arguments: &[&str]) -> Result<Vec<ListedSkill>> {
        serde_json::from_str(&self.output(harness, arguments)?)
            .with_context(|| format!("cannot read the list of `{harness}`"))
    }

    fn ask_codex(&self) -> Result<Vec<ListedSkill>> {
        let mut command = self.command(Harness::Codex, &["app-server"]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut server = command.spawn().context(NEEDS)?;
        let pipes = server.stdin.take().zip(server.stdout.take());
        let (mut requests, replies) = pipes.context("`codex` has no pipes")?;
        let client = json!({"clientInfo": {"name": "xtask", "version": "0"}});
        let folders = json!({"cwds": [self.project()], "forceReload": true});
        writeln!(requests, "{}", json!({"id": 1, "method": "initialize", "params": client}))?;
        writeln!(requests, "{}", json!({"method": "initialized"}))?;
        writeln!(requests, "{}", json!({"id": 2, "method": "skills/list", "params": folders}))?;
        for line in BufReader::new(replies).lines() {
            let reply: serde_json::Value = serde_json::from_str(&line?)?;
            if reply["id"] == 2 {
                // The server stops when its input ends.
                drop(requests);
                server.wait()?;
                return Vec::deserialize(&reply["result"]["data"][0]["skills"])
                    .with_context(|| format!("`codex` gave no list: {}", reply["error"]));
            }
        }
        bail!("`codex app-server` ended with no list: {}", server.wait()?)
    }
}

/// Reads entries of the form `NAME [Enabled]`, `Description: …`, `Location: PATH` and a blank line.
fn gemini_list(mut text: &str) -> Vec<ListedSkill> {
    let entries = std::iter::from_fn(|| {
        let (name, rest) = text.split_once("\n\n")?.1.split_once(" [Enabled]\n")?;
        text = rest.split_once("\n  Location:")?.1;
        Some(ListedSkill { name: name.to_owned(), path: text.lines().next()?.trim_start().into() })
    });
    entries.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_installs_the_pinned_versions() {
        let manual = include_str!("../../../docs/architecture.md");
        for (_, package, version) in PINNED {
            assert!(manual.contains(&format!(" {package}@{version}")), "{package}");
        }
    }
}
