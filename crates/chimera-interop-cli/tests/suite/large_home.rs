//! The owner's screens on a home with 470 skills, which no fixture could hold.

use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

fn write(home: &Path, path: &str, text: &str) {
    fs::create_dir_all(home.join(path).parent().expect("a folder")).expect("it is made");
    fs::write(home.join(path), text).expect("it is written");
}

fn add_skills(home: &Path, dir: &str, numbers: std::ops::Range<usize>, extra: &str) {
    for number in numbers {
        let description = "Does one thing, and says at length when to use it. ".repeat(7);
        let text = format!("---\nname: s{number}\ndescription: {description}\n{extra}---\n");
        write(home, &format!("{dir}/s{number}/SKILL.md"), &text);
    }
}

/// Every harness is set up, and much needs attention.
fn large_home() -> TempDir {
    let dir = tempfile::tempdir().expect("a scratch folder");
    let home = dir.path();
    add_skills(home, ".claude/skills", 0..426, "");
    add_skills(home, ".agents/skills", 426..460, "");
    add_skills(home, ".agents/skills", 460..465, "disable-model-invocation: true\n");
    add_skills(home, ".codex/skills", 426..431, "license: MIT\n");
    add_skills(home, ".gemini/skills", 431..432, "license: MIT\n");
    write(home, ".copilot/skills/bare/SKILL.md", "No header");
    write(home, ".config/opencode/opencode.json", "{}");
    write(home, ".cursor/mcp.json", "{}");
    write(home, ".claude/agents/broken.md", "---\nname: [\n---\n");
    dir
}

/// Standard output and then standard error, at 80 columns.
fn screen(home: &TempDir, arguments: &[&str]) -> String {
    let output = Command::new(env!("CARGO_BIN_EXE_chimera-interop"))
        .args(arguments)
        .env_clear()
        .envs([("HOME", home.path()), ("USERPROFILE", home.path())])
        .current_dir(home.path())
        .output()
        .expect("it starts");
    assert!(output.status.success());
    String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned()
}

/// The numbers in the `nth` line that starts with `harness`.
fn figures(screen: &str, harness: &str, nth: usize) -> Vec<usize> {
    let rows = screen.lines().filter_map(|line| line.strip_prefix(harness));
    let row = rows.filter(|rest| rest.starts_with("  ")).nth(nth).expect(screen);
    row.split(' ').filter_map(|word| word.replace(',', "").parse().ok()).collect()
}

#[test]
fn the_first_screen_fits_a_terminal_and_counts_each_harnesss_skills() {
    let first = screen(&large_home(), &[]);
    assert!(first.lines().count() <= 24, "{first}");
    assert!(first.lines().all(|line| line.chars().count() <= 80), "{first}");
    assert_eq!(figures(&first, "Claude Code", 0)[0], 426);
    assert_eq!(figures(&first, "OpenCode", 0)[0], 465);
    assert_eq!(first.matches("Next: ").count(), 1);
    assert!(!first.contains("config set"), "{first}");
}

#[test]
fn harnesses_opens_with_the_totals_and_has_no_rows_until_asked() {
    let home = large_home();
    let (brief, full) = (screen(&home, &["harnesses"]), screen(&home, &["harnesses", "--full"]));
    assert!(brief.lines().count() < 150 && !brief.contains("s222"), "{brief}");
    assert!(full.lines().count() > 470);
    for screen in [brief, full] {
        assert!(screen.lines().nth(2).unwrap().starts_with("Claude Code    426"), "{screen}");
    }
}

#[test]
fn advice_to_link_says_what_following_it_adds() {
    let home = large_home();
    let before = screen(&home, &["harnesses"]);
    let &[lacked, .., foretold] = &figures(&before, "Gemini CLI", 1)[..] else {
        panic!("{before}")
    };
    assert_eq!(lacked, 426);
    add_skills(home.path(), ".agents/skills", 0..426, "");
    let characters = |screen: &str| figures(screen, "Gemini CLI", 0)[3];
    assert_eq!(characters(&screen(&home, &["harnesses"])) - characters(&before), foretold);
}
