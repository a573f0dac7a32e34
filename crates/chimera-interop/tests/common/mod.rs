//! A scratch machine on the real disk.
#![allow(dead_code, reason = "each test file uses its own part")]

use std::fs;

use chimera_interop::{Environment, Interop, InteropBuilder, Utf8Path, Utf8PathBuf};

pub(crate) struct Machine {
    _scratch: tempfile::TempDir,
    root: Utf8PathBuf,
}

impl Machine {
    pub(crate) fn new() -> Machine {
        let scratch = tempfile::tempdir().expect("a temporary folder");
        let root =
            Utf8Path::from_path(scratch.path()).and_then(|root| root.canonicalize_utf8().ok());
        let machine = Machine { _scratch: scratch, root: root.expect("a UTF-8 path") };
        machine.folder("home");
        machine.folder("project");
        machine
    }

    pub(crate) fn path(&self, path: &str) -> Utf8PathBuf {
        self.root.join(path)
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

    #[cfg(unix)]
    pub(crate) fn link(&self, path: &str, target: &str) {
        std::os::unix::fs::symlink(self.path(target), self.prepare(path)).expect("a new link");
    }

    pub(crate) fn environment(&self) -> Environment {
        Environment::new().with_home(self.path("home"))
    }

    pub(crate) fn builder(&self) -> InteropBuilder {
        Interop::builder(self.path("project")).environment(self.environment())
    }
}
