//! Does what `check` advises, to the letter, and sees that nothing becomes wider or more visible.

use std::collections::BTreeSet;

use crate::common::Machine;
use chimera_interop::config::all_sources;
use chimera_interop::{
    Call, Code, Decision, Diagnostic, Interop, Invocation, Offer, Strictness, Vocabulary,
};

const TOOLS: [&str; 7] = ["Read", "Grep", "Edit", "Write", "Bash", "WebFetch", "Agent"];

const SKILL: &str = "project/.claude/skills/x/SKILL.md";
const COMMAND: &str = "project/.claude/commands/x.md";
const CLAUDE: &str = "project/.claude/agents/x.md";
const COPILOT: &str = "project/.github/agents/x.agent.md";
const GEMINI: &str = "project/.gemini/agents/x.md";
const OPENCODE: &str = "project/.opencode/agents/x.md";
const CODEX: &str = "project/.codex/agents/x.toml";

/// A machine with one definition, whose header ends with `lines`.
fn machine(path: &str, lines: &str) -> Machine {
    let machine = Machine::new();
    match path {
        CODEX => machine.write(
            path,
            format!("name = 'x'\ndescription = 'd'\ndeveloper_instructions = 'Go.'\n{lines}\n"),
        ),
        _ => machine.define(path, &format!("name: x\ndescription: d\n{lines}"), "Go."),
    }
    machine
}

fn interop(machine: &Machine) -> Interop {
    let sources = all_sources().into_iter();
    sources.fold(machine.builder(), |builder, (key, on)| builder.argument(key, on)).build()
}

fn advice(machine: &Machine) -> Vec<Diagnostic> {
    interop(machine).check(Strictness::Strict).diagnostics().to_vec()
}

/// All that the definition `x` may do, and whether the model is told of it.
fn powers(machine: &Machine) -> BTreeSet<String> {
    let interop = interop(machine);
    let catalog = interop.scan();
    let tools = Offer::new(Vocabulary::Claude.tools(TOOLS)).authorizing_each_call();
    let session = interop.session(tools);
    let mut powers = BTreeSet::new();
    let invocation = if let Ok(skill) = catalog.skill("x") {
        let denied = skill.disallowed_tool_list().rules();
        let kept = TOOLS.iter().filter(|tool| denied.iter().all(|rule| rule.name() != **tool));
        powers.extend(kept.map(|tool| format!("keeps {tool}")));
        powers.extend(skill.allowed_tools().iter().map(|rule| format!("pre-approves {rule}")));
        skill.invocation()
    } else {
        let agent = catalog.agent("x").expect("the definition loads");
        let run = session.start_as_owner(agent);
        powers.extend(run.grant().labels());
        powers.extend(agent.memory().map(|scope| format!("{scope} memory")));
        let push = run.authorize(&Call::new("Bash").with_command("git push"));
        powers.extend((!matches!(push, Decision::Deny(_))).then(|| "git push".to_owned()));
        agent.invocation()
    };
    powers.extend((invocation != Invocation::ManualOnly).then(|| "visible".to_owned()));
    powers
}

/// `text` with the remedy applied, if it is one that takes no judgement.
fn follow(text: &str, found: &Diagnostic) -> Option<String> {
    let (at, remedy) = (found.location()?, found.remedy()?);
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    let line = lines[at.line() - 1].clone();
    let sign = line.find([':', '=']).unwrap_or(line.len());
    let (key, value) = (&line[..sign], line.get(sign + 1..).unwrap_or_default().trim());
    let head = line.get(..=sign).unwrap_or_default();
    let column = line.char_indices().nth(at.column() - 1)?.0;
    let (before, after) = line.split_at(column);
    let rest: String = after.chars().skip(1).collect();

    lines[at.line() - 1] = match (found.code(), &remedy.split('`').collect::<Vec<_>>()[..]) {
        (Code::KeyMisspelled, ["write ", meant, ""]) => line.replacen(key.trim(), meant, 1),
        (Code::ToolUnknown, ["write ", meant, ""]) => {
            line.replacen(found.problem().split('`').nth(1)?, meant, 1)
        }
        (_, ["write ", whole, " in its place"]) => (*whole).to_owned(),
        (Code::ValueInvalid | Code::HarnessRejects, ["write ", narrow, _]) => {
            format!("{head} {narrow}")
        }
        (_, ["write ", field, ", and any other field here likewise"]) => {
            format!("{before}{field}{}", rest.trim_start_matches(char::is_numeric))
        }
        (_, ["move it under ", parent, ..]) => format!("{parent}:\n  {key}: \"{value}\""),
        (_, ["indent it as the last line of ", ..]) => format!("  {line}"),
        (_, ["replace it with an ordinary line end"]) => format!("{before}\n{rest}"),
        (Code::HiddenCharacter, ["remove it"]) => format!("{before}{rest}"),
        (_, [words, ..]) if words.starts_with("put the") && words.contains("in quotes") => {
            format!("{head} '{value}'")
        }
        (_, [words, ..]) if words.ends_with("or remove the key") => String::new(),
        (_, ["move it between the first two ", ..]) => {
            lines.remove(at.line() - 1);
            lines.insert(1, line);
            return Some(lines.join("\n"));
        }
        // No other remedy may be one that can be followed without thought.
        _ => {
            let is_blunt = ["move it under", "remove", "keep one"];
            assert!(!is_blunt.iter().any(|start| remedy.starts_with(start)), "{found}");
            return None;
        }
    };
    Some(lines.join("\n"))
}

/// Follows each mechanical remedy alone, and returns the codes of those.
fn follow_each(path: &str, lines: &str) -> Vec<Code> {
    let machine = machine(path, lines);
    let (text, before, all) = (machine.read(path), powers(&machine), advice(&machine));
    assert!(!all.is_empty(), "no advice on {lines}");
    let count = |all: &[Diagnostic], code| {
        all.iter().filter(|diagnostic| diagnostic.code() == code).count()
    };
    let mut followed = Vec::new();
    for found in &all {
        let Some(mended) = follow(&text, found) else { continue };
        machine.write(path, &mended);
        let (after, left) = (powers(&machine), advice(&machine));
        assert!(after.is_subset(&before), "{found}\n{mended}\n{before:?} became {after:?}");
        assert!(count(&left, found.code()) < count(&all, found.code()), "{found}\n{mended}");
        for breakage in [Code::YamlInvalid, Code::KeyDuplicate] {
            assert!(count(&left, breakage) <= count(&all, breakage), "{found}\n{mended}");
        }
        followed.push(found.code());
    }
    followed
}

#[test]
fn a_mechanical_remedy_mends_its_problem_and_grants_nothing() {
    for (path, lines, code) in [
        (SKILL, "version: 1.0\ndisable-model-invocation: true", Code::SpecKey),
        (SKILL, "disable-model-invokation: true", Code::KeyMisspelled),
        (SKILL, "disable_model_invocation: true", Code::KeyMisspelled),
        (SKILL, "disable-model-invocation: maybe", Code::ValueInvalid),
        (SKILL, "disalowed-tools: Bash", Code::KeyMisspelled),
        (SKILL, "compatibility: ''", Code::SpecCompatibility),
        (SKILL, "when_to_use: Use: it\ndisable-model-invocation: true", Code::YamlInvalid),
        (SKILL, "when_to_use: issue #1\ndisable-model-invocation: true", Code::DescriptionCut),
        (SKILL, "license: a\u{2028}disable-model-invocation: true", Code::HiddenCharacter),
        (SKILL, "argument-hint: a\n---\n```sh\nawk '{print $1}'\n```", Code::PlaceholderInCode),
        (COMMAND, "argument-hint: [a] [b]\ndisable-model-invocation: true", Code::HintUnquoted),
        (COMMAND, "argument_hint: a", Code::KeyMisspelled),
        (CLAUDE, "tools:", Code::ValueInvalid),
        (CLAUDE, "allowed-tools: Read", Code::KeyMisspelled),
        (CLAUDE, "excludeTools: Bash", Code::KeyMisspelled),
        (CLAUDE, "disallowedTools: Wrte", Code::ToolUnknown),
        (CLAUDE, "permissionMode: plna", Code::ValueInvalid),
        (CLAUDE, "permission-mode: plan", Code::KeyMisspelled),
        (CLAUDE, "readonly: perhaps", Code::ValueInvalid),
        (CLAUDE, "tools: Read\nmodel: a\u{202E}b", Code::HiddenCharacter),
        (CLAUDE, "---\ntools: Read\n", Code::RestrictionMisplaced),
        (COPILOT, "infer: nope", Code::HarnessRejects),
        (OPENCODE, "permission:\n  edit: deny\nbash: deny", Code::RestrictionMisplaced),
        (CODEX, "sandbox_mode = 'readonyl'", Code::HarnessRejects),
        (CODEX, "tool_policy = 'strict'", Code::HarnessRejects),
        (CODEX, "web_search = 'of'", Code::HarnessRejects),
        ("project/.cursor/agents/x.md", "sandbox: strict", Code::RestrictionIgnored),
    ] {
        assert!(follow_each(path, lines).contains(&code), "{lines}");
    }
}

#[test]
fn no_edit_is_dictated_where_the_obvious_one_would_widen_or_break() {
    for (path, lines) in [
        (SKILL, "disable-model-invocation: true"),
        (SKILL, "disallowed-tools: Bash\nuser-invocable: false\npaths: src\ncontext: fork"),
        (SKILL, "alowed-tools: Bash"),
        (SKILL, "path: src"),
        (COPILOT, "agnets: [a]"),
        (SKILL, "disable-model-invocation: false\ndisable-model-invocation: true"),
        (CLAUDE, "tools: Read\ntools: Read, Bash"),
        (CLAUDE, "tools: Read, Bash\nallowed-tools: Read"),
        (CLAUDE, "tools: Teleport"),
        (CLAUDE, "tools: all"),
        (CLAUDE, "tools: Bsah"),
        (CLAUDE, "disallowedTools: Teleport"),
        (CLAUDE, "tools: Read\nmemroy: project"),
        (CLAUDE, "permission-mode: bypassPermissions"),
        (GEMINI, "tools: [read_file, glob"),
        (OPENCODE, "allowedTools: Read"),
        (CODEX, "allowed_tools = ['Read']"),
    ] {
        assert_eq!(follow_each(path, lines), [], "{lines}");
    }
}

#[test]
fn a_suggested_tool_is_one_that_the_files_own_harness_has() {
    let remedy = |path, lines| advice(&machine(path, lines))[0].remedy().map(str::to_owned);
    assert_eq!(remedy(GEMINI, "tools: [red_file]").unwrap(), "did you mean `read_file`?");
    assert!(!remedy(GEMINI, "tools: [Gerp]").unwrap().contains("Grep"));
    assert!(!remedy(CLAUDE, "tools: red_file").unwrap().contains("read_file"));
}

#[test]
fn a_prompts_key_in_an_agent_is_not_taken_for_the_list_of_subagents() {
    assert_eq!(advice(&machine(COPILOT, "agent: agent")), []);
}

#[test]
fn no_remedy_for_a_toml_file_speaks_of_a_yaml_header() {
    for (text, code) in [
        ("developer_instructions = 'Go.'", Code::DescriptionMissing),
        ("description = 'd'", Code::FieldMissing),
        ("developer_instructions = 'Go.'\ndisallowedTools = 'Bash('", Code::RestrictionUnreadable),
    ] {
        let machine = Machine::new();
        machine.write(CODEX, text);
        let all = advice(&machine);
        let remedy = all.iter().find(|found| found.code() == code).unwrap().remedy().unwrap();
        assert!(!["---", "header", "YAML"].iter().any(|word| remedy.contains(word)), "{remedy}");
    }
}

#[test]
fn a_broken_sidecar_is_to_be_mended_and_not_removed() {
    let machine = machine(SKILL, "");
    let sidecar = "policy: [allow_implicit_invocation: false";
    machine.write("project/.claude/skills/x/agents/openai.yaml", sidecar);
    let found = &advice(&machine)[0];
    assert_eq!(found.code(), Code::SidecarInvalid);
    assert!(!found.message().contains("remove") && !powers(&machine).contains("visible"));
}
