//! One fixture: a machine described in text, and the commands to run on it.
//!
//! `fixtures/README.md` describes the format.

use std::fs;

use anyhow::{Context, Result, bail, ensure};
use camino::Utf8Path;
use chimera_interop::fs::Disk;
use chimera_interop::{Environment, FileSystem};
use chimera_interop_cli::Process;
use chimera_model::text::windows;

const ROOT: &str = "{{root}}";

#[derive(Debug, Default)]
pub(crate) struct Fixture {
    not_on_windows: Option<String>,
    commands: Vec<String>,
    items: Vec<FixtureFile>,
}

#[derive(Debug)]
struct FixtureFile {
    path: String,
    kind: FixtureFileKind,
    content: String,
}

#[derive(Debug, PartialEq)]
enum FixtureFileKind {
    File(Vec<String>),
    Folder,
    Link(String),
    Fifo,
}

impl Fixture {
    pub(crate) fn parse(text: &str) -> Result<Fixture> {
        let mut fixture = Fixture::default();
        for line in text.lines() {
            match (line.strip_prefix("==> "), fixture.items.last_mut()) {
                (Some(heading), _) => fixture.items.push(FixtureFile::new(heading)?),
                (None, Some(item)) => item.content.extend([line, "\n"]),
                (None, None) => match line.strip_prefix("Not on Windows: ") {
                    Some(why) => fixture.not_on_windows = Some(why.to_owned()),
                    None => fixture.commands.extend(line.strip_prefix("$ ").map(str::to_owned)),
                },
            }
        }
        ensure!(
            !fixture.commands.is_empty(),
            "it runs nothing; add a line such as `$ skills list`"
        );
        Ok(fixture)
    }

    /// Why this system cannot run it, if it cannot.
    pub(crate) fn obstacle(&self) -> Option<&str> {
        let of_item = |item: &FixtureFile| match item.kind {
            FixtureFileKind::Link(_) => Some("Wine cannot make links"),
            FixtureFileKind::Fifo => Some("it has a named pipe"),
            _ if windows::is_misread(item.path.as_str().into()) => {
                Some("Windows forbids a name in it")
            }
            _ => None,
        };
        let obstacle = self.not_on_windows.as_deref().or(self.items.iter().find_map(of_item));
        obstacle.filter(|_| cfg!(windows))
    }

    /// Builds the machine in a temporary folder, and returns all that its commands print.
    pub(crate) fn run(&self) -> Result<String> {
        // A path counts towards the cost of a list, so its length must not depend on `TMPDIR`.
        let scratch = if cfg!(target_os = "linux") {
            tempfile::tempdir_in("/tmp")
        } else {
            tempfile::tempdir()
        }?;
        let root = Utf8Path::from_path(scratch.path());
        let root = Disk.resolve(root.context("the temporary folder is not UTF-8")?)?;
        fs::create_dir(root.join("home"))?;
        fs::create_dir(root.join("project"))?;
        for item in &self.items {
            item.create(&root).with_context(|| format!("cannot create {}", item.path))?;
        }
        let mut transcript = String::new();
        for command in &self.commands {
            let output = execute(&expand(command, &root)?, &root)
                .with_context(|| format!("in `{command}`"))?;
            let output = if cfg!(windows) {
                as_on_unix(&output, &root, command.contains("--json"))
            } else {
                output.replace(root.as_str(), ROOT)
            };
            transcript += &format!("$ {command}\n{output}\n");
        }
        Ok(transcript)
    }
}

impl FixtureFile {
    fn new(heading: &str) -> Result<FixtureFile> {
        let (path, kind) = if let Some((path, target)) = heading.split_once(" -> ") {
            (path, FixtureFileKind::Link(target.to_owned()))
        } else if let Some(path) = heading.strip_suffix(" [fifo]") {
            (path, FixtureFileKind::Fifo)
        } else if let Some((path, forms)) =
            heading.strip_suffix(']').and_then(|rest| rest.split_once(" ["))
        {
            (path, FixtureFileKind::File(forms.split(", ").map(str::to_owned).collect()))
        } else {
            (
                heading,
                if heading.ends_with('/') {
                    FixtureFileKind::Folder
                } else {
                    FixtureFileKind::File(Vec::new())
                },
            )
        };
        let inside = Utf8Path::new(path)
            .components()
            .all(|part| matches!(part, camino::Utf8Component::Normal(_)));
        ensure!(inside, "{path} must be relative, with no `..`");
        Ok(FixtureFile { path: path.to_owned(), kind, content: String::new() })
    }

    fn create(&self, root: &Utf8Path) -> Result<()> {
        let path = root.join(expand(&self.path, root)?);
        fs::create_dir_all(path.parent().unwrap_or(root))?;
        match &self.kind {
            FixtureFileKind::Folder => fs::create_dir_all(path)?,
            FixtureFileKind::File(forms) => {
                fs::write(path, encode(expand(&self.content, root)?, forms)?)?
            }
            #[cfg(unix)]
            FixtureFileKind::Link(target) => {
                std::os::unix::fs::symlink(expand(target, root)?, path)?
            }
            #[cfg(not(unix))]
            FixtureFileKind::Link(_) => bail!("links need Unix"),
            FixtureFileKind::Fifo => ensure!(
                std::process::Command::new("mkfifo").arg(path).status()?.success(),
                "mkfifo failed"
            ),
        }
        Ok(())
    }
}

/// Windows' `output` as other systems print it, in those places where both are right.
///
/// Only a whole path of this machine may have `\`. One in a name, a URI or a scope still differs.
fn as_on_unix(output: &str, root: &Utf8Path, is_json: bool) -> String {
    let separator = if is_json { r"\\" } else { r"\" };
    let output = output.replace(&root.as_str().replace('\\', r"\\"), ROOT);
    let output = output.replace(root.as_str(), ROOT).replace(&*windows::slashed(root), ROOT);
    let mut pieces = output.split(ROOT);
    let mut alike = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (path, rest) =
            piece.split_at(piece.find(['\n', '"', '`', '\'']).unwrap_or(piece.len()));
        // TOML quotes a path that has a `\` differently.
        let rest = match (alike.strip_suffix("path = '"), rest.strip_prefix('\'')) {
            (Some(before), Some(rest)) => {
                alike = format!("{before}path = \"");
                format!("\"{rest}")
            }
            _ => rest.to_owned(),
        };
        alike.extend([ROOT, &path.replace(r"\\", "/").replace(separator, "/"), &rest]);
    }
    alike.replace("~/AppData/Roaming/", "~/.config/")
}

/// Saves `text` as some editor would.
fn encode(mut text: String, forms: &[String]) -> Result<Vec<u8>> {
    let mut bytes: fn(&str) -> Vec<u8> = |text| text.into();
    for form in forms {
        match form.as_str() {
            "crlf" => text = text.replace('\n', "\r\n"),
            "cr" => text = text.replace('\n', "\r"),
            "bom" => text.insert(0, '\u{FEFF}'),
            "no-final-newline" => text.truncate(text.trim_end().len()),
            "utf-16le" => bytes = |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            "utf-16be" => bytes = |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            "latin-1" => {
                bytes = |text| text.chars().map(|c| u8::try_from(c).unwrap_or(b'?')).collect()
            }
            other => bail!("unknown form `{other}`"),
        }
    }
    Ok(bytes(&text))
}

/// Expands `{{root}}`, `{{/root}}`, `{{U+1B}}` and `{{3*text}}`.
fn expand(text: &str, root: &Utf8Path) -> Result<String> {
    let mut pieces = text.split("{{");
    let mut expanded = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (directive, rest) = piece.split_once("}}").context("a `{{` has no `}}`")?;
        if directive == "root" {
            expanded += &windows::slashed(root);
        } else if directive == "/root" {
            expanded.extend(["/", windows::slashed(root).trim_start_matches('/')]);
        } else if let Some(hex) = directive.strip_prefix("U+") {
            expanded.push(char::try_from(u32::from_str_radix(hex, 16)?)?);
        } else {
            let (times, unit) = directive
                .split_once('*')
                .with_context(|| format!("unknown directive `{directive}`"))?;
            expanded += &unit.replace("\\n", "\n").repeat(times.parse()?);
        }
        expanded += rest;
    }
    Ok(expanded)
}

/// Runs `[VARIABLE=value…] ARGUMENTS [| KEY…]`, or `cat FILE`.
fn execute(command: &str, root: &Utf8Path) -> Result<String> {
    if let Some(path) = command.strip_prefix("cat ") {
        return Ok(fs::read_to_string(root.join(path))?);
    }
    let mut words = shlex::split(command).context("a quote is not closed")?;
    let keys = words.iter().position(|word| word == "|").map(|at| words.split_off(at).split_off(1));
    let mut environment =
        Environment::new().with_home(root.join("home")).with_managed_dir(root.join("managed"));
    while let Some((name, value)) = words
        .first()
        .and_then(|word| word.split_once('='))
        .filter(|(name, _)| !name.starts_with('-'))
    {
        environment = environment.with_variable(name, value);
        words.remove(0);
    }
    let process = Process {
        arguments: ["chimera-interop".to_owned()]
            .into_iter()
            .chain(words)
            .map(Into::into)
            .collect(),
        environment,
        directory: Ok(root.join("project").into()),
        terminal_width: None,
        stdout_is_terminal: false,
        stderr_is_terminal: false,
    };
    let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
    let status = chimera_interop_cli::run(process, &mut stdout, &mut stderr);
    let mut output = match keys {
        Some(keys) => pick(&serde_json::from_slice(&stdout).context("`|` needs `--json`")?, &keys),
        None => String::from_utf8(stdout)?,
    };
    if !output.is_empty() && !output.ends_with('\n') {
        output += "[no final newline]\n";
    }
    String::from_utf8(stderr)?.lines().for_each(|line| output += &format!("! {line}\n"));
    if status != 0 {
        output += &format!("[exit {status}]\n");
    }
    Ok(output)
}

/// Shows `keys` of a JSON document and of each object in its lists, an object a line.
///
/// Bundled skills and settings at their defaults are left out, as they are the same everywhere.
fn pick(document: &serde_json::Value, keys: &[String]) -> String {
    let mut fields: Vec<_> = document.as_object().into_iter().flatten().collect();
    fields.sort_by_key(|(name, _)| *name == "diagnostics");
    let listed = fields.iter().filter_map(|(_, value)| value.as_array()).flatten();
    let listed =
        listed.filter(|object| object["scope"] != "bundled" && object["layer"] != "default");
    let mut output = String::new();
    for object in [document].into_iter().chain(listed) {
        let shown = |key: &String| match object.get(key)? {
            serde_json::Value::Array(notes) if key == "notes" => {
                let codes: Vec<&str> =
                    notes.iter().filter_map(|note| note["code"].as_str()).collect();
                Some(format!("notes=[{}]", codes.join(", ")))
            }
            value => Some(format!("{key}={}", chimera_model::text::reveal(&value.to_string()))),
        };
        let line = keys.iter().filter_map(shown).collect::<Vec<_>>().join(" ");
        if !line.is_empty() {
            output.extend([&line, "\n"]);
        }
    }
    output
}
