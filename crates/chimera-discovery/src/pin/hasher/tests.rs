use chimera_fs::MemoryFs;
use chimera_model::{Handle, Plugin};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const FOLDERS: [&str; 7] =
    ["skills/s", "skills/s/in", "skills", "lib", "lib/deep", "lib/deep/er", "other"];

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// Stored approvals were made file by file.
    #[test]
    fn sharing_changes_no_digest(
        links in prop::collection::vec((0..FOLDERS.len(), 0..FOLDERS.len()), 0..3),
        names in prop::collection::vec((0..FOLDERS.len(), 0..FOLDERS.len(), "(|/a.py|/link0)"), 0..4),
    ) {
        let (root, mut fs) = (Utf8Path::new("/kit"), MemoryFs::new());
        for (index, folder) in FOLDERS.iter().enumerate() {
            let named = names.iter().filter(|(from, ..)| *from == index);
            let text = named.map(|(_, to, end)| format!("{PLUGIN_ROOT}{}{end} ", FOLDERS[*to]));
            fs = fs.with_file(root.join(folder).join("SKILL.md"), String::from_iter(text));
            fs = fs.with_file(root.join(folder).join("a.py"), *folder);
        }
        for (number, (from, to)) in links.into_iter().enumerate() {
            let link = root.join(FOLDERS[from]).join(format!("link{number}"));
            fs = fs.with_link(link, root.join(FOLDERS[to]));
        }
        let (dir, texts) = (&root.join(FOLDERS[0]), &Texts::new(&fs));
        let origin = Origin::in_plugin(Plugin::new(Handle::lossy("kit"), root));
        let origin = &origin.with_path(dir.join("SKILL.md"));

        let start = |hasher: &mut Hasher<'_>| hasher.add_path("", dir);
        let shared = Hasher::run(&fs, texts, origin, Some(dir), None, start);
        let mut alone = Hasher { dir: Some(dir), ..Hasher::new(&fs, texts, origin, Job::Alone) };
        start(&mut alone);
        prop_assert_eq!(shared.fingerprint, alone.fingerprint());
    }
}
