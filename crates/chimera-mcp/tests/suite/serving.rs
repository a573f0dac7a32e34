//! What a client gets.

use crate::common::{CONFIG, Client, Era, Machine, OWN, each, refused};
use chimera_interop::Kind;
use chimera_interop::model::Digest;
use chimera_mcp::Server;
use serde_json::json;

const PNG: &[u8] = b"\x89PNG\r\n\x1a\n\0";

#[test]
fn each_era_gets_the_sessions_own_text() {
    let machine = Machine::new();
    machine.skill("project/.chimera/skills", "release", "");
    machine.skill(OWN, "triage", "user-invocable: false");
    machine.write(&format!("{OWN}/triage/notes.md"), "\u{FEFF}Look.\r\n");
    let interop = machine.unbundled().build();
    let (catalog, session) = (interop.scan_only(Kind::Skill), interop.session([]));
    let fenced = session.activate(catalog.skill("release").unwrap(), "v2").unwrap().to_string();
    assert!(fenced.contains("<untrusted-project-data") && fenced.contains("release for v2."));

    for era in [Era::Initialize, Era::Modern] {
        let mut client = Client::new(Server::new(interop.clone()), era);
        let tools = client.ask("tools/list", json!({})).unwrap()["tools"].clone();
        assert_eq!(each(&tools, "name"), ["search_skills", "load_skill", "read_skill_resource"]);
        assert!((0..3).all(|at| tools[at]["annotations"]["readOnlyHint"] == true));

        let found = client.search("releasing");
        assert!(found.contains("All about release") && !found.contains("triage"), "{found}");
        let loaded = client.call("load_skill", json!({ "name": "release", "arguments": "v2" }));
        assert_eq!(loaded.unwrap(), fenced);
        assert_eq!(client.read("triage", "notes.md").unwrap(), "Look.\n");

        assert_eq!(client.list("prompts", "name"), ["release"]);
        let prompt = json!({ "name": "release", "arguments": { "arguments": "v2" } });
        let prompt = client.ask("prompts/get", prompt).unwrap();
        assert_eq!(prompt["messages"][0]["content"]["text"], fenced);
        refused(client.ask("prompts/get", json!({ "name": "triage" })), "for the model alone");
    }
}

#[test]
fn an_entry_describes_the_very_bytes_that_are_served() {
    let machine = Machine::new();
    let main = "---\r\nname: pdf\r\ndescription: Fills forms\r\nversion: 1.5\r\n---\r\n$0 <s>\r\n";
    let large = "x".repeat(2 << 20);
    let files = [("SKILL.md", main.as_bytes()), ("a b#é.png", PNG), ("z/big", large.as_bytes())];
    for (path, bytes) in files.into_iter().chain([(".env", &b"secret"[..])]) {
        machine.write(&format!("{OWN}/pdf/{path}"), bytes);
    }
    let mut client = machine.client();
    let uris =
        ["SKILL.md", "a%20b%23%C3%A9.png", "z/big"].map(|file| format!("skill://pdf/{file}"));
    let resources = uris.iter().zip(files).map(
        |(uri, (_, bytes))| json!({ "uri": uri, "digest": Digest::of(bytes), "size": bytes.len() }),
    );
    let entry = json!({
        "uri": uris[0],
        "frontmatter": { "name": "pdf", "description": "Fills forms", "version": 1.5 },
        "resources": resources.collect::<Vec<_>>(),
    });
    assert_eq!(client.ask("skills/list", json!({})).unwrap()["skills"], json!([entry]));
    assert_eq!(client.ask("skills/get", json!({ "uri": uris[0] })).unwrap()["skill"], entry);
    assert_eq!(client.list("resources", "uri"), uris[..1]);

    assert_eq!(client.fetch(&uris[0]).unwrap()["text"], main);
    assert_eq!(client.fetch(&uris[2]).unwrap()["text"], large);
    let blob = json!({ "uri": uris[1], "mimeType": "image/png", "blob": "iVBORw0KGgoA" });
    assert_eq!(client.fetch(&uris[1]).unwrap(), blob);
    refused(client.fetch("skill://pdf/.env"), "no such file");

    let call = json!({ "name": "pdf", "path": "a b#é.png" });
    let read =
        client.ask("tools/call", json!({ "name": "read_skill_resource", "arguments": call }));
    assert_eq!(read.unwrap()["content"][0]["resource"], blob);
    refused(client.read("pdf", "z/big"), "over the limit of 1 MiB");
}

#[test]
fn a_skill_that_no_client_could_verify_is_left_to_the_tools() {
    let machine = Machine::new();
    let files = [
        ("unnamed", "---\ndescription: d\n---\n"),
        ("moved", "---\nname: other\ndescription: d\n---\n"),
        ("colon", "---\nname: colon\ndescription: a: b\n---\n"),
        ("marked", "\u{FEFF}---\nname: marked\ndescription: d\n---\n"),
        ("ruled", "---\nname: ruled\ndescription: d\n-----\n"),
        ("12", "---\nname: 12\ndescription: d\n---\n"),
        ("表", "---\nname: 表\ndescription: d\n---\n"),
        ("crowded", "---\nname: crowded\ndescription: d\n---\n"),
    ];
    for (folder, file) in files {
        machine.write(&format!("{OWN}/{folder}/SKILL.md"), format!("{file}Work.\n"));
    }
    (0..511).for_each(|number| machine.write(&format!("{OWN}/crowded/{number}"), ""));
    let mut client = machine.client();
    assert_eq!(client.list("skills", "uri"), ["skill://crowded/SKILL.md"]);

    machine.write(&format!("{OWN}/crowded/one-more"), "");
    assert_eq!(client.list("skills", "uri"), [""; 0]);
    refused(client.fetch("skill://crowded/SKILL.md"), "over 512 files");
    refused(client.fetch("skill://unnamed/SKILL.md"), "`name` is missing");
    assert!(files.iter().all(|(folder, _)| client.load(folder).unwrap().contains("Work.")));
}

#[test]
fn changes_on_the_disk_are_followed_and_announced() {
    for era in [Era::Initialize, Era::Modern] {
        let machine = Machine::new();
        let mut client = Client::new(Server::new(machine.unbundled().build()), era);
        if era == Era::Modern {
            let wanted = json!({ "promptsListChanged": true, "toolsListChanged": true });
            let wanted = json!({ "notifications": wanted });
            client.request("listening", "subscriptions/listen", wanted);
        }
        refused(client.load("late"), "was not found");

        machine.skill(OWN, "late", "");
        client.next(|message| message["method"] == "notifications/tools/list_changed");
        client.next(|message| message["method"] == "notifications/prompts/list_changed");
        assert!(client.descriptions().contains("Names: late."));
        machine.skill(OWN, "later", "");
        assert!(client.search("later").contains("All about later"));

        std::fs::remove_dir_all(machine.path(&format!("{OWN}/late"))).unwrap();
        refused(client.load("late"), "was not found");
        refused(client.fetch("skill://late/SKILL.md"), "no skill is there");
    }
}

#[test]
fn a_denial_that_changes_a_tools_description_is_announced() {
    let machine = Machine::new();
    machine.skill(OWN, "wipe", "");
    let mut client = machine.client_named("test");
    assert!(client.descriptions().contains("wipe"));
    machine.write(CONFIG, "policy.deny = ['Skill']");
    client.next(|message| message["method"] == "notifications/tools/list_changed");
    assert!(!client.descriptions().contains("wipe"));
}

#[test]
fn many_skills_are_paged_and_still_followed() {
    let machine = Machine::new();
    (0..1001).for_each(|number| machine.skill(OWN, &format!("skill-{number}"), ""));
    let mut client = machine.client();

    let (mut uris, mut request) = (Vec::new(), json!({}));
    for _ in 0..5 {
        let page = client.ask("skills/list", request).unwrap();
        uris.extend(each(&page["skills"], "uri"));
        request = json!({ "cursor": page["nextCursor"] });
    }
    uris.dedup();
    assert_eq!((uris.len(), request), (1001, json!({ "cursor": null })));

    machine.skill(OWN, "zebra", "");
    assert!(client.search("zebra").contains("All about zebra"));
    machine.skill(OWN, "skill-1", "disable-model-invocation: true");
    refused(client.read("skill-1", "SKILL.md"), "manual-only");
    machine.write(CONFIG, "skills.disabled = ['zebra']");
    refused(client.load("zebra"), "switched off");
}
