//! A host in another language, which has only the binary and a ledger file.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use chimera_interop::Environment;
use chimera_interop_cli::Process;
use tempfile::TempDir;

const BINARY: &str = env!("CARGO_BIN_EXE_chimera-interop");
const SKILL: &str = "---\ndescription: Take notes\nallowed-tools: Read\n---\nSecret steps.";

/// A home, and a project that is not trusted.
struct Machine(TempDir);

impl Machine {
    fn new() -> Machine {
        let machine = Machine(tempfile::tempdir().expect("a folder"));
        machine.write("home/.chimera/config.toml", "policy.trust-workspace = false");
        machine.write("project/.git/HEAD", "");
        machine
    }

    fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().expect("a parent")).expect("its folder");
        fs::write(path, content).expect("the file");
    }

    fn ledger(&self) -> String {
        fs::read_to_string(self.path("ledger")).expect("a ledger")
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .env_clear()
            .envs(["HOME", "USERPROFILE"].map(|name| (name, self.path("home"))))
            .current_dir(self.path("project"));
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// Runs `script` in `sh`, where `$0` is the binary.
    fn shell(&self, script: &str) -> Output {
        self.command("/bin/sh").args(["-c", script, BINARY]).output().expect("it starts")
    }
}

#[test]
#[cfg_attr(windows, ignore = "Wine has no Python")]
fn the_python_host_is_asked_once_it_has_used_the_repositorys_agent() {
    let machine = Machine::new();
    machine.write("home/.heron/skills/notes/SKILL.md", SKILL);
    machine.write("home/.heron/skills/notes/style.md", "Be brief.");
    let agent = "---\nname: reviewer\ndescription: Reviews\ntools: Read, Bash\n---\nReview.";
    machine.write("project/.claude/agents/reviewer.md", agent);
    let folder = Path::new(BINARY).parent().unwrap().display();
    let mut python = machine.command("python3");
    python.env("PATH", format!("{folder}:{}", std::env::var("PATH").unwrap()));
    let output = match python.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/host.py")).output()
    {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            // The test harness would hide what `eprintln!` prints.
            let message = b"skipped the Python host: python3 is not installed\n";
            return std::io::Write::write_all(&mut std::io::stderr(), message).unwrap();
        }
        output => output.unwrap(),
    };
    let expected = "\
activated notes
read style.md: 'Be brief.'
a write by the main agent: allow
started reviewer with ['Read', 'sh']
a write by the main agent: ask
";
    assert_eq!(String::from_utf8_lossy(&output.stdout), expected, "{output:?}");
    assert!(output.status.success());
}

#[test]
fn a_full_list_has_what_show_gives_and_does_not_scan_for_each_entry() {
    let machine = Machine::new();
    machine.write("home/.chimera/config.toml", "skills.bundled = false");
    for name in ["a", "b", "c"] {
        // A skill within a skill makes each activation consult a scan.
        machine.write(&format!("project/.chimera/skills/{name}/SKILL.md"), SKILL);
        machine.write(&format!("project/.chimera/skills/{name}/inner/SKILL.md"), SKILL);
        let agent = format!("---\nname: {name}\ndescription: d: e\nskills: [{name}]\n---\nWork.");
        machine.write(&format!("project/.claude/agents/{name}.md"), agent);
    }
    let run = |words: String| {
        let output = machine
            .command(BINARY)
            .env("CHIMERA_TRUST_WORKSPACE", "0")
            .args(["-v", "--json"])
            .args(words.split(' '))
            .output()
            .unwrap();
        let scans = String::from_utf8_lossy(&output.stderr).matches("scanning").count();
        (serde_json::from_slice::<serde_json::Value>(&output.stdout).unwrap(), scans)
    };
    for kind in ["skills", "agents"] {
        let (list, scans) = run(format!("{kind} list --full"));
        let shown = ["a", "b", "c"].map(|name| run(format!("{kind} show {name}")));
        assert_eq!(scans, shown[0].1, "{kind}");
        assert!(scans > 1, "{kind}");
        assert_eq!(list[kind], serde_json::Value::from_iter(shown.map(|(entry, _)| entry)));
    }
}

#[test]
fn concurrent_commands_lose_no_entry() {
    let machine = Machine::new();
    machine.write("project/.chimera/skills/notes/SKILL.md", SKILL);
    let start = |n: usize| {
        let file = format!("entry-{n}.md");
        machine.write(&format!("project/.chimera/skills/notes/{file}"), "");
        let words = [&["taint"][..], &["skills", "read", "notes"]][n % 2];
        machine.command(BINARY).arg("--ledger=../ledger").args(words).arg(file).spawn().unwrap()
    };
    for command in (0..48).map(start).collect::<Vec<_>>() {
        let output = command.wait_with_output().unwrap();
        assert!(output.status.success(), "{output:?}");
    }
    assert_eq!(machine.ledger().matches("entry-").count(), 48);
}

#[test]
#[cfg_attr(windows, ignore = "Wine has no `sh`")]
fn a_save_that_fails_or_is_killed_leaves_the_old_file_and_hands_out_no_text() {
    let machine = Machine::new();
    machine.write("project/.chimera/skills/notes/SKILL.md", SKILL);
    machine.shell(&format!("\"$0\" --ledger ../ledger taint {}", "x".repeat(20_000)));
    let old = machine.ledger();
    for (signal, status) in [("trap '' XFSZ", Some(1)), (":", None)] {
        let output = machine.shell(&format!(
            "{signal}; ulimit -c 0; ulimit -f 8; exec \"$0\" --ledger ../ledger skills show notes"
        ));
        assert_eq!((output.status.code(), output.stdout), (status, Vec::new()));
        assert!(machine.ledger() == old);
    }
}

#[test]
#[cfg_attr(windows, ignore = "Wine has no `sh`")]
fn a_ledger_never_grows_past_what_can_be_read_again() {
    let machine = Machine::new();
    let source = "x".repeat((8 << 20) - 64);
    let old = format!(r#"{{"version":1,"entries":[{{"kind":"host","source":"{source}"}}]}}"#);
    machine.write("ledger", &old);
    let output = machine.shell("\"$0\" --ledger ../ledger taint https://example.com");
    assert!(String::from_utf8_lossy(&output.stderr).contains("too large to read again"));
    assert!(machine.ledger() == old);
}

#[cfg(unix)]
#[test]
fn a_ledger_is_its_owners_alone_and_keeps_a_link_to_it() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let machine = Machine::new();
    machine.shell("umask 0; \"$0\" --ledger ../ledger taint first");
    symlink("ledger", machine.path("link")).unwrap();
    machine.shell("umask 0; \"$0\" --ledger ../link taint second");
    assert!(machine.path("link").is_symlink());
    assert!(machine.ledger().contains("first") && machine.ledger().contains("second"));
    for file in ["ledger", "ledger.lock"] {
        assert_eq!(machine.path(file).metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
}

#[test]
#[cfg_attr(windows, ignore = "Wine has no `sh`")]
fn a_resource_is_raw_in_a_pipe_and_safe_on_a_terminal() {
    let machine = Machine::new();
    machine.write("project/.chimera/skills/notes/SKILL.md", SKILL);
    let files: [(&[u8], &str); 2] = [(b"\x1B[2Ja\r\nb", "\\u{1b}[2Ja\nb\n"), (b"\x1B\xFF\0", "")];
    for (bytes, shown) in files {
        machine.write("project/.chimera/skills/notes/file", bytes);
        assert_eq!(machine.shell("\"$0\" skills read notes file").stdout, bytes);
        let terminal = Process {
            arguments: ["chimera-interop", "skills", "read", "notes", "file"]
                .map(Into::into)
                .into(),
            environment: Environment::new(),
            directory: Ok(machine.path("project")),
            terminal_width: Some(80),
            stdout_is_terminal: true,
            stderr_is_terminal: false,
        };
        let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
        assert_eq!(chimera_interop_cli::run(terminal, &mut stdout, &mut stderr), 0);
        assert_eq!(String::from_utf8(stdout).unwrap(), shown);
        assert_eq!(stderr.starts_with(b"not text"), shown.is_empty());
    }
}
