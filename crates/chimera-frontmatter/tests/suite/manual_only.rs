//! `disable-model-invocation` holds wherever it was meant as a header, and nowhere else.

#![expect(clippy::unwrap_used, reason = "a failure here is a failed test")]

use chimera_frontmatter::{
    Code, Diagnostic, Dialect, Harness, Origin, Scope, Source, parse_agent, parse_command,
    parse_skill, parse_skill_head,
};
use chimera_model::{Handle, Invocation, Plugin};

const MANUAL: &str = "disable-model-invocation: true";

/// `KEYS` stands for a name and a description.
const MEANT: [&str; 19] = [
    "---\nKEYS\n---\nMANUAL\nShip it.",
    "---\nKEYS\n---\n\n# Ship\n\nMANUAL\n\nShip it.",
    "---\nKEYS\n---\ntags:\n- git\nMANUAL",
    "---\nKEYS\n---\n\n---\nMANUAL\n---\nShip it.",
    "---\nKEYS\n---\nand more of the description\nMANUAL\n---\nShip it.",
    "---\nKEYS\n---\nDisable_Model-Invocation: perhaps\nShip it.",
    "This ships the release.\n\n---\nKEYS\nMANUAL\n---\nShip it.",
    "This ships the release.\n\nMANUAL\n",
    "<!-- A licence\n---\nKEYS\nMANUAL\n---\nShip it.",
    "---\n---\nKEYS\n\nMANUAL\n---\nShip it.",
    "\u{FEFF}\u{FEFF}---\nKEYS\nMANUAL\n---\nShip it.",
    "\u{200B}---\nKEYS\nMANUAL\n---\nShip it.",
    "\u{200B}MANUAL\nShip it.",
    "    ---\n    name: ship\n    description: d\n    MANUAL\n    ---\nShip it.",
    "Ship it.\n\n    ---\n    name: ship\n    description: d\n    MANUAL\n    ---",
    "```yaml\nKEYS\nMANUAL\n```\nShip it.",
    "# Ship\n\n~~~\n---\nKEYS\nMANUAL\n---\n~~~\nShip it.",
    "+++\nname = \"ship\"\ndisable-model-invocation = true\n+++\nShip it.",
    "+++\nKEYS\nMANUAL\n+++\nShip it.",
];

const EXPLAINED: [&str; 10] = [
    "---\nKEYS\n---\ndisable-model-invocation: false # open\nShip it.",
    "---\nKEYS\n---\n`MANUAL` hides a skill.",
    "---\nKEYS\n---\n- MANUAL\n- user-invocable: false",
    "---\nKEYS\n---\n# Hiding\n\n```yaml\n---\nKEYS\nMANUAL\n---\n```",
    "---\nKEYS\n---\nExample:\n\n    MANUAL\n",
    "---\nKEYS\n---\nTo hide a skill, write this:\n\nMANUAL\n",
    "---\nKEYS\n---\n# Hiding\n\nA skill is hidden by the line\nMANUAL\nin its header.",
    "To hide a skill, write this:\n\n```yaml\nMANUAL\n```",
    "To hide a skill, write this:\n\n    MANUAL\n",
    "| `MANUAL` | hides it |\n> MANUAL",
];

fn file(layout: &str) -> Vec<u8> {
    layout.replace("KEYS", "name: ship\ndescription: d").replace("MANUAL", MANUAL).into_bytes()
}

fn origin() -> Origin {
    Origin::new(Scope::User, Source::native("mine"))
}

/// What a listing, an activation, a command and an agent make of a file.
fn readings(file: &[u8]) -> [(Invocation, Vec<Diagnostic>); 4] {
    let [listed, whole, command] = [
        parse_skill_head(file, "ship", origin()).unwrap(),
        parse_skill(file, "ship", origin()),
        parse_command(file, Harness::Claude, "ship.md".into(), origin()),
    ]
    .map(|parsed| {
        (parsed.clone().into_result().unwrap().invocation(), parsed.diagnostics().to_vec())
    });
    // Only a plugin's agent loads without a header.
    let plugin = Origin::in_plugin(Plugin::new(Handle::new("kit").unwrap(), "/kit"));
    let agent = parse_agent(file, Dialect::claude(), "ship.md".into(), plugin);
    let agent = (agent.clone().into_result().unwrap().invocation(), agent.diagnostics().to_vec());
    [listed, whole, command, agent]
}

#[test]
fn a_line_that_was_meant_as_a_header_holds_with_a_warning() {
    let is_misplaced = |warning: &Diagnostic| {
        matches!(warning.code(), Code::RestrictionMisplaced | Code::HeaderMisplaced)
            && warning.location().is_some()
    };
    for layout in MEANT {
        for (invocation, diagnostics) in readings(&file(layout)) {
            assert_eq!(invocation, Invocation::ManualOnly, "{layout}");
            assert!(diagnostics.iter().any(is_misplaced), "{layout}");
        }
    }
}

#[test]
fn a_body_that_explains_the_key_is_unchanged() {
    for layout in EXPLAINED {
        let invocations = readings(&file(layout)).map(|(invocation, _)| invocation);
        assert_eq!(invocations[..3], [Invocation::Anyone; 3], "{layout}");
    }
}

#[test]
fn a_skill_that_was_pasted_with_its_introduction_keeps_the_restriction() {
    let pasted = file("Here is the skill:\n\n```markdown\n---\nKEYS\nMANUAL\n---\nShip it.\n```");
    let [listed, _, command, _] = readings(&pasted).map(|(invocation, _)| invocation);
    // A command needs no header, so there the same text is an example.
    assert_eq!((listed, command), (Invocation::ManualOnly, Invocation::Anyone));
}

#[test]
fn a_listing_reads_on_where_its_first_read_ends_at_the_header() {
    for padding in 950..1010 {
        let layout = format!("---\nKEYS\nnote: {}\n---\nMANUAL\n", "x".repeat(padding));
        assert_eq!(readings(&file(&layout))[0].0, Invocation::ManualOnly, "{padding}");
    }
}

#[test]
fn an_agent_of_any_dialect_is_manual_only_and_keeps_its_tools() {
    for name in ["native", "claude", "gemini", "opencode", "copilot", "cursor"] {
        let (file, dialect) = (file("---\nKEYS\nMANUAL\n---\nGo."), Dialect::named(name).unwrap());
        let agent = parse_agent(&file, dialect, "ship.md".into(), origin()).into_result().unwrap();
        assert_eq!((agent.invocation(), agent.plan_mode()), (Invocation::ManualOnly, false));
    }
}

#[test]
fn a_misplaced_list_of_denials_holds_too() {
    let file = file("---\nKEYS\n---\ndisallowed-tools:\n  - Bash\n\nShip it.");
    let skill = parse_skill(&file, "ship", origin()).into_result().unwrap();
    assert_eq!(skill.disallowed_tool_list().rules()[0].name(), "Bash");
}

#[test]
fn an_agent_whose_header_is_not_found_is_no_documentation() {
    for (layout, code) in [("KEYS\nMANUAL", Code::FieldMissing), ("KEYS", Code::Documentation)] {
        let file = file(&format!("Some prose.\n\n---\n{layout}\n---\nGo."));
        let agent = parse_agent(&file, Dialect::claude(), "ship.md".into(), origin());
        assert_eq!(agent.into_result().unwrap_err().code(), code);
    }
}
