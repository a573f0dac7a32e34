//! What only a real process shows: signals, pipes and races between writers.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

const BINARY: &str = env!("CARGO_BIN_EXE_chimera-interop");

/// Runs `script` in `sh`, where `$0` is the binary.
fn shell(home: &Path, script: &str) -> Command {
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", script, BINARY]).env_clear().env("HOME", home).current_dir(home);
    shell.stdout(Stdio::piped()).stderr(Stdio::piped());
    shell
}

fn start(home: &Path, arguments: &[&str]) -> std::process::Child {
    let mut binary = Command::new(BINARY);
    binary
        .args(arguments)
        .env_clear()
        .envs([("HOME", home), ("USERPROFILE", home)])
        .current_dir(home);
    binary.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().expect("it starts")
}

#[test]
fn concurrent_changes_to_different_keys_all_last() {
    let home = tempfile::tempdir().unwrap();
    let set =
        |n| start(home.path(), &["config", "set", &format!("agents.plugin-tools.p{n}"), "Read"]);
    for writer in (0..16).map(set).collect::<Vec<_>>() {
        assert!(writer.wait_with_output().unwrap().status.success());
    }
    assert_eq!(
        fs::read_to_string(home.path().join(".chimera/config.toml"))
            .unwrap()
            .matches("Read")
            .count(),
        16
    );
}

#[test]
#[cfg_attr(windows, ignore = "Wine has no `sh`")]
fn a_write_that_fails_or_is_killed_leaves_the_old_file() {
    let home = tempfile::tempdir().unwrap();
    let (config, old) = (home.path().join(".chimera/config.toml"), "# a comment\n".repeat(10_000));
    fs::create_dir(home.path().join(".chimera")).unwrap();
    fs::write(&config, &old).unwrap();
    for (signal, status) in [("trap '' XFSZ", Some(1)), (":", None)] {
        let script =
            format!("{signal}; ulimit -c 0; ulimit -f 8; exec \"$0\" config set skills.bundled no");
        assert_eq!(shell(home.path(), &script).output().unwrap().status.code(), status);
        assert!(fs::read_to_string(&config).unwrap() == old);
    }
}

#[cfg(unix)]
#[test]
fn a_write_keeps_a_link_and_its_targets_permissions() {
    use std::os::unix::fs::PermissionsExt;

    let home = tempfile::tempdir().unwrap();
    let (link, target) =
        (home.path().join(".chimera/config.toml"), home.path().join("dotfile.toml"));
    fs::create_dir(home.path().join(".chimera")).unwrap();
    fs::write(&target, "").unwrap();
    fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
    std::os::unix::fs::symlink(&target, &link).unwrap();
    assert!(
        shell(home.path(), "\"$0\" config set skills.bundled no")
            .output()
            .unwrap()
            .status
            .success()
    );
    assert!(link.is_symlink());
    assert_eq!(fs::read_to_string(&target).unwrap(), "[skills]\nbundled = false\n");
    assert_eq!(target.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
#[cfg_attr(windows, ignore = "Wine has no `sh`")]
fn the_completions_are_a_script_that_bash_can_use() {
    let home = tempfile::tempdir().unwrap();
    let script = r#"bash -c 'eval "$("$0" completions bash)"
        COMP_WORDS=(chimera-interop ag) COMP_CWORD=1
        $(complete -p chimera-interop | grep -o "_chimera[^ ]*") chimera-interop ag chimera-interop
        echo "${COMPREPLY[@]}"' "$0""#;
    let output = shell(home.path(), script).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout), "agents\n", "{output:?}");
}

#[test]
#[cfg_attr(windows, ignore = "Wine has no `sh`")]
fn a_closed_pipe_is_not_an_error() {
    let home = tempfile::tempdir().unwrap();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = shell(home.path(), "exec \"$0\" skills --json").stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
#[cfg_attr(windows, ignore = "Wine has no `sh`")]
fn no_command_panics_on_a_stream_that_is_closed_or_full() {
    let home = tempfile::tempdir().unwrap();
    let closed = || Stdio::from(std::io::pipe().unwrap().1);
    let full = || fs::File::create("/dev/full").map_or_else(|_| closed(), Stdio::from);
    for command in [
        "skills",
        "skills --json",
        "agents",
        "check",
        "why x",
        "config",
        "completions bash",
        "--help",
        "--nope",
    ] {
        let run = || shell(home.path(), &format!("exec \"$0\" -v {command}"));
        let usual = run().output().unwrap().status.code();
        for broken in [&closed as &dyn Fn() -> Stdio, &full] {
            assert_eq!(run().stderr(broken()).output().unwrap().status.code(), usual, "{command}");
            let status = run().stdout(broken()).stderr(broken()).status().unwrap();
            assert!(matches!(status.code(), Some(0..=2)), "{command}: {status}");
        }
    }
}

#[cfg(unix)]
#[test]
fn a_folder_variable_that_is_relative_or_not_utf8_is_an_error_and_narrows() {
    use std::os::unix::ffi::OsStrExt;

    let home = tempfile::tempdir().unwrap();
    let repository = home.path().join("repository");
    fs::create_dir_all(repository.join(".chimera")).unwrap();
    for config in ["config.toml", ".chimera/config.toml"] {
        fs::write(repository.join(config), "models.top = 'planted'").unwrap();
    }
    for name in ["HOME", "CHIMERA_CONFIG_HOME", "CLAUDE_CONFIG_DIR", "GEMINI_CLI_HOME"] {
        for (value, cause) in [(&b"."[..], "an absolute path"), (b"/caf\xE9", "UTF-8")] {
            let output = shell(home.path(), "cd repository; exec \"$0\" config --json")
                .env(name, std::ffi::OsStr::from_bytes(value))
                .output()
                .unwrap();
            let shown = String::from_utf8(output.stdout).unwrap();
            let error = format!("{name}={} is not {cause}", String::from_utf8_lossy(value));
            assert!(shown.contains(&error), "{shown}");
            let settings_are_lost = matches!(name, "HOME" | "CHIMERA_CONFIG_HOME");
            assert_eq!(shown.contains("\"read-only\""), settings_are_lost, "{shown}");
            assert!(!shown.contains("planted"), "{shown}");
        }
    }
}

/// A home with `count` skills of another harness, called `s0` and so on.
fn home_with_foreign_skills(count: usize) -> tempfile::TempDir {
    let home = tempfile::tempdir().expect("a temporary folder");
    for number in 0..count {
        let dir = home.path().join(format!(".claude/skills/s{number}"));
        fs::create_dir_all(&dir).expect("a new folder");
        fs::write(dir.join("SKILL.md"), "---\ndescription: d\n---\nGo.").expect("a written file");
    }
    home
}

#[test]
fn concurrent_approvals_all_last() {
    let home = home_with_foreign_skills(12);
    let review = || start(home.path(), &["review"]).wait_with_output().unwrap().status.code();
    assert_eq!(review(), Some(1));
    let approve = |n| start(home.path(), &["approve", &format!("s{n}")]);
    for writer in (0..12).map(approve).collect::<Vec<_>>() {
        assert!(writer.wait_with_output().unwrap().status.success());
    }
    assert_eq!(review(), Some(0));
}

#[cfg(unix)]
#[test]
fn an_approval_that_fails_or_is_killed_leaves_the_old_record() {
    use std::os::unix::fs::PermissionsExt;

    let home = home_with_foreign_skills(60);
    let record = home.path().join(".chimera/approved.toml");
    assert!(shell(home.path(), "exec \"$0\" approve s0").output().unwrap().status.success());
    assert_eq!(record.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    let old = fs::read_to_string(&record).unwrap();
    for (signal, status) in [("trap '' XFSZ", Some(1)), (":", None)] {
        let script = format!("{signal}; ulimit -c 0; ulimit -f 8; exec \"$0\" approve --pending");
        assert_eq!(shell(home.path(), &script).output().unwrap().status.code(), status);
        assert_eq!(fs::read_to_string(&record).unwrap(), old);
    }
}

/// The manual's recipe, in a repository that is itself a skill and a plugin.
#[test]
#[cfg_attr(windows, ignore = "Wine has no `sh`")]
fn a_committed_record_passes_in_a_fresh_clone_until_a_script_changes() {
    let home = tempfile::tempdir().unwrap();
    let script = r#"set -e
        git() { command git -c user.name=test -c user.email=test@example.com "$@"; }
        review() { CHIMERA_CONFIG_HOME="$PWD/.review" "$0" review . >/dev/null 2>&1 && echo 0 || echo $?; }
        git init -q first && cd first && mkdir .claude .claude-plugin
        printf -- '---\nname: kit\ndescription: d\n---\nGo.\n' > SKILL.md
        echo '{"name": "kit"}' > .claude-plugin/plugin.json
        echo '{"hooks": {"Stop": [{"hooks": [{"command": "sh stop.sh"}]}]}}' > .claude/settings.json
        echo true > stop.sh
        review
        CHIMERA_CONFIG_HOME="$PWD/.review" "$0" approve . >/dev/null 2>&1
        git add .claude .claude-plugin SKILL.md stop.sh .review/approved.toml && git commit -qm first
        git clone -q . ../second && cd ../second && rm -rf ../first
        review
        echo id > stop.sh
        review"#;
    let mut shell = shell(home.path(), script);
    let output = shell.envs(std::env::var_os("PATH").map(|path| ("PATH", path))).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout), "1\n0\n1\n", "{output:?}");
}
