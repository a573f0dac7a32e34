//! Chimera's `.env`: who reads it, and what is kept of it.

use std::sync::Arc;

use chimera_config::{Config, Environment, Host, Reach, Settings};
use chimera_fs::MemoryFs;

fn load(host: Host, text: &str) -> Settings {
    let fs =
        MemoryFs::new().with_file("/home/.chimera/.env", text).with_file("/home/.goose/.env", text);
    Config::new(host, Environment::new().with_home("/home")).with_file_system(Arc::new(fs)).load()
}

#[test]
fn only_chimera_reads_it() {
    let text = "CHIMERA_REACH=read_only\nGOOSE_REACH=read_only\n";
    assert_eq!(load(Host::default(), text).reach(), Reach::ReadOnly);
    assert_eq!(load(Host::new("goose").unwrap(), text).reach(), Reach::WorkspaceShell);
}

#[test]
fn the_usual_spellings_are_taken() {
    for text in [
        "CHIMERA_TOOL_DENYLIST=grep, http_get # no search\n",
        "chimera_tool_denylist=glob\nCHIMERA_TOOL_DENYLIST=grep,http_get\n",
        "  export chimera_tool_denylist = 'grep,http_get'\r\n",
        "NAME=O'Brien\nCHIMERA_TOOL_DENYLIST=\"grep,http_get\"",
        "KEY=\"one\n\\\"two\nthree\"\nDIR=C:\\x\nCHIMERA_TOOL_DENYLIST=grep,http_get\n",
    ] {
        let clean = load(Host::default(), "CHIMERA_TOOL_DENYLIST=grep,http_get");
        assert_eq!(clean.deny().len(), 2);
        let settings = load(Host::default(), text);
        assert_eq!(settings.deny(), clean.deny(), "{text}");
        assert_eq!(settings.diagnostics(), [], "{text}");
    }
}

#[test]
fn a_broken_line_narrows_and_keeps_no_other_value() {
    for text in [
        "KEY=secret\nCHIMERA_TOOL_DENYLIST=${KEY}\n",
        "CHIMERA_TOOL_DENYLIST=run_shell KEY=secret\n",
        "CHIMERA_TOOL_DENYLIST=\"run_shell\nKEY=secret\"\n",
        "CHIMERA_TOOL_DENYLIST='run_shell\nKEY=secret\n",
        "KEY=\"secret\nCHIMERA_TOOL_DENYLIST=run_shell\nOTHER=\"secret\"\n",
        "KEY=secretCHIMERA_TOOL_DENYLIST=run_shell\n",
        "set CHIMERA_TOOL_DENYLIST=run_shell & set KEY=secret\n",
        "CHIMERA_REACH=secret\n",
        "CHIMERA_REACH=workspace\nKEY=secretCHIMERA_REACH=read_only\n",
        "KEY=\"secret\nCHIMERA_TOOL_DENYLIST=grep",
    ] {
        let settings = load(Host::default(), text);
        assert_eq!(settings.reach(), Reach::ReadOnly, "{text}");
        assert_eq!(settings.diagnostics().len(), 1, "{text}");
        assert!(!format!("{settings:?}").to_lowercase().contains("secret"), "{text}");
    }
}

#[test]
fn a_broken_line_is_named_by_its_number_and_matters_only_beside_a_setting() {
    assert_eq!(load(Host::default(), "KEY=one\nsecret two\n").diagnostics(), []);

    let settings = load(Host::default(), "CHIMERA_REACH=workspace\nsecret two\n");
    assert_eq!(settings.reach(), Reach::ReadOnly);
    assert!(settings.diagnostics()[0].message().contains("mend line 2 first"));
    assert!(!format!("{settings:?}").contains("secret"));
}

#[test]
fn a_data_folder_that_cannot_be_read_may_have_held_a_policy() {
    assert_eq!(load(Host::default(), "CHIMERA_HOME=~/data\n").reach(), Reach::WorkspaceShell);
    for text in ["CHIMERA_HOME=~/data\nsecret two\n", "CHIMERA_HOME=${HOME}/data\n"] {
        let settings = load(Host::default(), text);
        assert_eq!(settings.reach(), Reach::ReadOnly, "{text}");
        assert!(settings.diagnostics()[0].message().contains("tools are read-only"), "{text}");
    }
}
