//! Slash commands, from their bytes to their activation.

use chimera_frontmatter::{parse_command, parse_declared_command};
use chimera_interop::discovery::{list_resources, read_resource, read_skill};
use chimera_interop::fs::{Disk, FileSystem};
use chimera_interop::model::{Harness, Plugin};
use chimera_interop::{Activation, Arguments, Handle, Invocation, Origin, Scope, Source, Utf8Path};
use chimera_model::Node;
use chimera_prompt::SkillPrompt;

fn activate(harness: Harness, body: &str, arguments: impl Into<Arguments>) -> Activation {
    let (path, file) = match harness {
        Harness::Gemini => ("c.toml", format!("prompt = '''\n{body}\n'''")),
        Harness::Copilot => ("c.prompt.md", body.to_owned()),
        _ => ("c.md", body.to_owned()),
    };
    let origin = Origin::new(Scope::User, Source::native("mine"));
    let parsed = parse_command(file.as_bytes(), harness, path.into(), origin);
    assert_eq!(parsed.diagnostics(), []);
    let command = parsed.into_result().expect("the command parses");
    SkillPrompt::new(&command).with_arguments(arguments).render().expect("it is small")
}

#[test]
fn each_harness_takes_arguments_in_its_own_syntax() {
    let all = "$0|$1|$2|$ARGUMENTS|{{args}}";
    for (harness, body, expected) in [
        (Harness::Claude, all, "a|b c|d|a 'b c' d|{{args}}"),
        (Harness::Claude, r"$0 $7 \$1 $1.50", "a $7 $1 $1.50\n\nARGUMENTS: b c d"),
        (Harness::Gemini, all, "$0|$1|$2|$ARGUMENTS|a 'b c' d"),
        (Harness::Gemini, "Go.", "Go.\n\n/c a 'b c' d"),
        (Harness::OpenCode, all, "$0|a|b c d|a 'b c' d|{{args}}"),
        (Harness::OpenCode, "$1 [$4]", "a []"),
        (Harness::OpenCode, "Go.", "Go.\n\na 'b c' d"),
        (Harness::Copilot, "$1 ${input:x}", "$1 ${input:x}\n\na 'b c' d"),
        (Harness::Cursor, "$ARGUMENTS", "$ARGUMENTS\n\na 'b c' d"),
    ] {
        let activation = activate(harness, body, "a 'b c' d");
        let expected = format!("<skill_content name=\"c\">\n{expected}\n</skill_content>");
        assert_eq!(activation.text(), expected);
        let is_manual = activation.skill().invocation() == Invocation::ManualOnly;
        assert_eq!(is_manual, harness != Harness::Claude);
    }
}

#[test]
fn arguments_add_no_snippet_and_no_attachment() {
    let forged = "`id` !`id` !{id} @a.md @{a.md} [a](a.md) #file:a.md";
    for &harness in Harness::ALL.iter().filter(|&&harness| harness != Harness::Codex) {
        let activation = activate(harness, "Do !$ARGUMENTS $1 !{{args}.", forged);
        assert!(activation.text().contains(forged));
        assert_eq!((activation.snippets(), activation.attachments()), (&[][..], &[][..]));
    }
}

#[test]
#[cfg_attr(windows, ignore = "Wine has no `sh`")]
fn a_real_shell_reads_each_argument_of_a_snippet_as_text() {
    let values = ["a b", "; echo x", "$(echo x)", "`echo x`", "'\"\\", "a\necho x", "} #*", "a"];
    for (harness, body) in [
        (Harness::Claude, "!`printf %s $ARGUMENTS`"),
        (Harness::Claude, "!`printf %s \"$0\"`"),
        (Harness::Claude, "```!\nprintf '%s' '$0'\n```"),
        (Harness::OpenCode, "!`A=$1 printenv A`"),
        (Harness::Gemini, "!{printf %s {{args}}}"),
    ] {
        for value in values {
            let activation = activate(harness, body, vec![value.to_owned()]);
            let [snippet] = activation.snippets() else { panic!("{body} has one snippet") };
            let command = snippet.command().unwrap();
            let output = std::process::Command::new("sh").args(["-c", command]).output().unwrap();
            assert_eq!(String::from_utf8_lossy(&output.stdout).trim_end(), value, "{command}");
        }
    }
}

#[test]
fn a_snippet_is_not_filled_where_quotes_may_not_hold() {
    for body in [
        "```!\ncat <<END\n$0\nEND\n```",
        "!`echo \"$(echo $0)\"`",
        "!`true # $0`",
        "---\nshell: powershell\n---\n!`echo $0`",
    ] {
        let is_filled =
            |line| activate(Harness::Claude, body, line).snippets()[0].command().is_some();
        assert!(is_filled("main") && !is_filled("'a;b'"), "{body}");
    }
}

#[test]
fn a_declared_command_is_reread_with_its_overrides_and_without_its_siblings() {
    let temp = tempfile::tempdir().unwrap();
    let dir = Disk.resolve(Utf8Path::from_path(temp.path()).unwrap()).unwrap();
    let origin = Origin::in_plugin(Plugin::new(Handle::lossy("kit"), &dir));
    let fields = [("argumentHint", "[env]"), ("allowedTools", "Read"), ("hooks", "x")]
        .map(|(key, value)| (key.to_owned(), Node::text(value)));
    let listed =
        parse_declared_command(b"Old.", "ship", &fields, origin.with_path(dir.join("a.md")));
    let listed = listed.into_result().unwrap().without_body();

    let file = "---\nname: other\nmodel: opus\nallowed-tools: Bash\n---\nNew.";
    std::fs::write(dir.join("a.md"), file).unwrap();
    std::fs::write(dir.join("sibling.md"), "Secret.").unwrap();
    let command = read_skill(&listed).unwrap();

    assert_eq!((command.name().as_str(), command.body()), ("kit:ship", Some("New.")));
    assert_eq!((command.argument_hint(), command.model()), (Some("[env]"), Some("opus")));
    assert_eq!((command.allowed_tools()[0].name(), command.hooks()), ("Read", None));
    assert_eq!(list_resources(&command), []);
    assert!(read_resource(&command, "sibling.md".into()).is_err());
    assert!(read_resource(&command, &dir.join("sibling.md")).is_err());
}

#[test]
fn a_later_copy_of_shell_counts_too() {
    let file = b"---\nshell: bash\nshell: powershell\n---\n!`echo $0`";
    let parsed = parse_command(file, Harness::Claude, "c.md".into(), Origin::default());
    let command = parsed.into_result().unwrap();
    let is_filled = |line| {
        let activation = SkillPrompt::new(&command).with_arguments(line).render().unwrap();
        activation.snippets()[0].command().is_some()
    };
    assert!(is_filled("main") && !is_filled("'a;b'"));
}
