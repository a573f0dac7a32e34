//! A folder that many skills name or link to is hashed and recorded once, and still counts for each.

use chimera_interop::view::ReviewStatus;
use chimera_interop::{Interop, Sources};

use crate::common::{Machine, approve_pending};

const SKILLS: usize = 100;
const FILES: usize = 800;
const RECORD: &str = "home/.chimera/approved.toml";

fn open(machine: &Machine) -> Interop {
    machine
        .write("home/.chimera/config.toml", "policy.review = 'required'\nskills.bundled = false");
    machine.builder().sources(Sources::new().with_plugin(machine.path("kit"))).build()
}

#[test]
#[cfg_attr(windows, ignore = "Wine cannot make links")]
fn a_hundred_skills_share_a_large_folder() {
    let machine = Machine::new();
    for file in 0..FILES {
        machine.write(&format!("kit/lib/part-{}/{file}.py", file % 40), "pass\n");
    }
    for skill in 0..SKILLS {
        let body = if skill % 2 == 0 { "Use ${CLAUDE_PLUGIN_ROOT}/lib/." } else { "Use lib/." };
        machine.define(&format!("kit/skills/s{skill}/SKILL.md"), "description: d", body);
        if skill % 2 == 1 {
            machine.link(&format!("kit/skills/s{skill}/lib"), "kit/lib");
        }
    }
    let interop = open(&machine);
    approve_pending(&interop);
    assert_eq!(machine.read(RECORD).matches("part-0/0.py").count(), 1);
    assert_eq!(interop.scan().skills().len(), SKILLS);

    machine.write("kit/lib/part-0/0.py", "changed\n");
    assert_eq!(interop.scan().skills().len(), 0);
    let report = interop.review().only(&["s0", "s1"]).unwrap();
    let changes =
        Vec::from_iter(report.items.iter().map(|item| (item.status, item.changes.concat())));
    let changed = |folder: &str| (ReviewStatus::Changed, format!("changed {folder}/part-0/0.py"));
    assert_eq!(changes, [changed("${CLAUDE_PLUGIN_ROOT}/lib"), changed("lib")]);
    assert_eq!(report.items[1].asks[0].to_string(), "script: lib/ (800 scripts)");

    interop.revoke(&["plugin:kit"]).unwrap();
    assert_eq!(machine.read(RECORD).trim(), "version = 2");
}
