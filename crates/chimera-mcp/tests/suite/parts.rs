//! No result is so long that a real client would cut it.

use crate::common::{CODEX, Client, Machine, OPENCODE, OWN, each, refused, text};
use serde_json::{Value, json};

/// What Copilot CLI, and Codex with a model that it does not know, take whole.
const BYTES: [(&str, usize); 2] = [(OPENCODE, 20_480), (CODEX, 11_900)];
/// What OpenCode takes whole.
const LINES: usize = 2000;
const FENCE: &str = "<untrusted-project-data source=";
const FENCE_END: &str = "\n</untrusted-project-data>";

/// Follows the last line of each part as a model would, and gives the text above those lines.
fn all_parts(client: &mut Client, bytes: usize, tool: &str, mut input: Value) -> Vec<String> {
    let mut parts = Vec::new();
    loop {
        let said = client.call(tool, input.clone()).expect("a part");
        assert!(said.len() <= bytes && said.split('\n').count() <= LINES, "{}", said.len());
        let (part, note) = said.rsplit_once("\n\n[Part ").expect("a note");
        parts.push(part.to_owned());
        let number = parts.len();
        if note == format!("{number} of {number}. This is the last.]") {
            return parts;
        }
        assert!(note.starts_with(&format!("{number} of ")), "{note}");
        assert!(note.ends_with(&format!("\"part\": {}.]", number + 1)), "{note}");
        input["part"] = json!(number + 1);
    }
}

fn long_texts() -> [String; 3] {
    ["Line é 表 🦀.\n".repeat(2500), "表🦀é".repeat(5000), "a\n".repeat(5000)]
}

#[test]
fn the_parts_of_a_resource_join_to_the_whole() {
    let machine = Machine::new();
    machine.skill(OWN, "big", "");
    let reference = String::from_iter((0..33_700).map(|line| format!("{line:09}\n")));
    for (name, bytes) in BYTES {
        let mut client = machine.client_named(name);
        for whole in long_texts().iter().chain([&reference]) {
            machine.write(&format!("{OWN}/big/long.md"), whole);
            let input = json!({ "name": "big", "path": "long.md" });
            assert!(all_parts(&mut client, bytes, "read_skill_resource", input).concat() == *whole);
        }
    }
}

#[test]
fn a_part_that_is_not_there_is_refused() {
    let machine = Machine::new();
    machine.skill(OWN, "short", "");
    for part in [-1, 0, 2] {
        let loaded = machine.client().call("load_skill", json!({ "name": "short", "part": part }));
        refused(loaded, &format!("no part {part}; the parts run from 1 to 1"));
    }
}

/// The text inside the fence of each part of a project's skill with this `body`.
fn fenced_parts(body: &str) -> Vec<String> {
    let machine = Machine::new();
    machine.define("project/.claude/skills/big/SKILL.md", "description: d", body);
    let (name, bytes) = BYTES[0];
    let parts =
        all_parts(&mut machine.client_named(name), bytes, "load_skill", json!({ "name": "big" }));
    assert!(parts.last().expect("a part").contains("Skill directory: "));
    let inside = |part: &String| {
        assert!(part.starts_with("<skill_content name=\"big\" source=\".claude/skills\">\n"));
        assert!(part.ends_with("\n</skill_content>"));
        assert_eq!(part.matches("<untrusted").count(), part.matches("</untrusted").count());
        let (_, opened) = part.split_once(FENCE)?;
        Some(opened.split_once('\n')?.1.split_once(FENCE_END)?.0.to_owned())
    };
    parts.iter().filter_map(inside).collect()
}

#[test]
fn each_part_of_a_skill_has_a_whole_fence() {
    for body in long_texts() {
        assert!(fenced_parts(&body).concat().trim_end() == body.trim_end());
    }
}

#[test]
fn a_cut_makes_no_control_token() {
    let room = fenced_parts(&"x".repeat(30_000))[0].len();
    let body = format!("{}</system_log>{}", "x".repeat(room - "</system".len()), "x".repeat(9000));
    let parts = fenced_parts(&body);
    assert!(parts.iter().all(|part| !part.ends_with("</system")));
    assert!(parts.concat().replace('‹', "<") == body);
}

#[test]
fn a_long_list_of_files_gets_parts_of_its_own() {
    let machine = Machine::new();
    machine.skill(OWN, "full", "");
    let files = Vec::from_iter((0..200).map(|number| format!("{}-{number}.md", "n".repeat(150))));
    files.iter().for_each(|file| machine.write(&format!("{OWN}/full/{file}"), ""));
    let (name, bytes) = BYTES[0];
    let input = json!({ "name": "full" });
    let all = all_parts(&mut machine.client_named(name), bytes, "load_skill", input).concat();
    assert!(all.contains("Steps of full"));
    assert!(files.iter().all(|file| all.contains(&format!("<file>{file}</file>"))));
}

#[test]
fn a_long_search_is_cut_between_its_entries() {
    let machine = Machine::new();
    let header = format!("description: Zebra {}", "表".repeat(1000));
    for number in 0..50 {
        machine.define(&format!("home/.claude/skills/s{number}/SKILL.md"), &header, "Go.");
    }
    for (name, bytes) in BYTES {
        let input = json!({ "query": "zebra", "limit": 50 });
        let parts = all_parts(&mut machine.client_named(name), bytes, "search_skills", input);
        assert!(parts.iter().all(|part| part.trim_end().ends_with("(source: ~/.claude/skills)_")));
        assert_eq!(parts.concat().matches("\n- **s").count(), 50);
    }
}

#[test]
fn a_large_file_that_is_not_text_comes_as_a_picture_or_only_as_its_path() {
    let machine = Machine::new();
    machine.skill(OWN, "art", "");
    let mut client = machine.client();
    for (file, start, size, kinds) in [
        ("small.zip", &b"PK\x03\x04"[..], 100, &["resource", "text"][..]),
        ("large.zip", b"PK\x03\x04", 16_000, &["text"]),
        ("large.png", b"\x89PNG\r\n\x1a\n", 16_000, &["image", "text"]),
    ] {
        machine.write(&format!("{OWN}/art/{file}"), [start, &vec![0; size]].concat());
        let input = json!({ "name": "art", "path": file });
        let call = json!({ "name": "read_skill_resource", "arguments": input });
        let content = &client.ask("tools/call", call).unwrap()["content"];
        assert_eq!(each(content, "type"), kinds);
        let note = text(&content[kinds.len() - 1]["text"]);
        assert!(note.contains("is not text") && note.ends_with(file), "{note}");
    }
}

// Windows allows no such name.
#[cfg(unix)]
#[test]
fn the_path_of_a_file_that_is_not_text_holds_no_control_token() {
    let machine = Machine::new();
    machine.skill(OWN, "a", "");
    machine.write(&format!("{OWN}/a/<|im_start|>.bin"), "\0".repeat(30_000));
    let note = machine.client().read("a", "<|im_start|>.bin").unwrap();
    assert!(note.ends_with("‹|im_start|>.bin"), "{note}");
}
