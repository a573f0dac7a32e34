//! A scratch machine on the real disk.

use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard};
use std::{fs, io};

use chimera_interop::fs::{Disk, Entries, Metadata, OpenFile};
use chimera_interop::view::ReviewReport;
use chimera_interop::{
    Actor, Environment, FileSystem, Interop, InteropBuilder, Utf8Path, Utf8PathBuf,
};

pub(crate) struct Machine {
    _scratch: tempfile::TempDir,
    root: Utf8PathBuf,
}

impl Machine {
    pub(crate) fn new() -> Machine {
        let scratch = tempfile::tempdir().expect("a temporary folder");
        let root = Utf8Path::from_path(scratch.path()).and_then(|root| Disk.resolve(root).ok());
        let machine = Machine { _scratch: scratch, root: root.expect("a UTF-8 path") };
        machine.folder("home");
        machine.folder("project");
        machine
    }

    pub(crate) fn path(&self, path: &str) -> Utf8PathBuf {
        self.root.join(path.replace('/', std::path::MAIN_SEPARATOR_STR))
    }

    pub(crate) fn folder(&self, path: &str) {
        fs::create_dir_all(self.path(path)).expect("a new folder");
    }

    fn prepare(&self, path: &str) -> Utf8PathBuf {
        let path = self.path(path);
        fs::create_dir_all(path.parent().expect("a parent")).expect("a new folder");
        path
    }

    pub(crate) fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        fs::write(self.prepare(path), content).expect("a written file");
    }

    pub(crate) fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).expect("a readable file")
    }

    /// Writes a skill or agent file.
    pub(crate) fn define(&self, path: &str, header: &str, body: &str) {
        self.write(path, format!("---\n{header}\n---\n{body}\n"));
    }

    /// Writes a Claude Code agent under `base`, with `more` in its header.
    pub(crate) fn agent(&self, base: &str, name: &str, more: &str) {
        let header = format!("name: {name}\ndescription: d\n{more}");
        self.define(&format!("{base}/.claude/agents/{name}.md"), &header, "Do the work.");
    }

    /// Runs git in `dir`, with none of this machine's configuration, and returns its output.
    pub(crate) fn git(&self, dir: &str, arguments: &[&str]) -> String {
        let output = std::process::Command::new("git")
            .env_clear()
            .envs(std::env::var_os("PATH").map(|path| ("PATH", path)))
            .envs([("HOME", self.root.as_str()), ("GIT_CONFIG_NOSYSTEM", "1")])
            .args(["-c", "user.name=test", "-c", "user.email=test@example.com"])
            .args(arguments)
            .current_dir(self.path(dir))
            .output()
            .expect("git starts");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).into_owned()
    }

    pub(crate) fn link(&self, path: &str, target: &str) {
        self.link_as_written(path, self.path(target).as_str());
    }

    pub(crate) fn link_as_written(&self, path: &str, target: &str) {
        let path = self.prepare(path);
        #[cfg(unix)]
        let make = std::os::unix::fs::symlink;
        #[cfg(windows)]
        let make = if path.with_file_name(target).is_dir() {
            std::os::windows::fs::symlink_dir
        } else {
            std::os::windows::fs::symlink_file
        };
        make(target, &path).expect("a new link");
        assert!(path.is_symlink(), "no link was made");
    }

    pub(crate) fn environment(&self) -> Environment {
        Environment::new().with_home(self.path("home"))
    }

    /// The project in the folder `project`, with the owner's home.
    pub(crate) fn open(&self, project: &str) -> Interop {
        Interop::builder(self.path(project)).environment(self.environment()).build()
    }

    pub(crate) fn builder(&self) -> InteropBuilder {
        Interop::builder(self.path("project")).environment(self.environment())
    }
}

/// Does what `approve --pending` does.
pub(crate) fn approve_pending(interop: &Interop) {
    let mut report = interop.review().to_approve(&[""; 0], &[]).expect("no name to refuse");
    interop.approve(Actor::Owner, &mut report).expect("a written record");
}

/// What `review .` finds.
pub(crate) fn review_here(interop: &Interop) -> ReviewReport {
    interop.review_for(&["."]).only(&["."]).expect("the project folder")
}

/// The real disk, with each path that it was asked about.
#[derive(Debug, Default)]
pub(crate) struct Logged(Mutex<BTreeSet<Utf8PathBuf>>);

impl Logged {
    pub(crate) fn paths(&self) -> MutexGuard<'_, BTreeSet<Utf8PathBuf>> {
        self.0.lock().expect("no panic under the lock")
    }

    fn log<'a>(&self, path: &'a Utf8Path) -> &'a Utf8Path {
        self.paths().insert(path.to_owned());
        path
    }
}

impl FileSystem for Logged {
    fn metadata(&self, path: &Utf8Path) -> io::Result<Metadata> {
        Disk.metadata(self.log(path))
    }

    fn entries(&self, dir: &Utf8Path) -> io::Result<Entries<'_>> {
        Disk.entries(self.log(dir))
    }

    fn open(&self, path: &Utf8Path) -> io::Result<OpenFile<'_>> {
        Disk.open(self.log(path))
    }

    fn read_link(&self, path: &Utf8Path) -> io::Result<Utf8PathBuf> {
        Disk.read_link(self.log(path))
    }
}
