//! The file system that every `chimera-interop` layer reads through.
//!
//! [`Disk`] is the real one and [`MemoryFs`] is held in memory. A host with a sandbox, a remote
//! workspace or an archive implements [`FileSystem`], which takes three methods. The link policy
//! and the limits are applied above the trait, so they hold for any of them.
//!
//! ```
//! use chimera_fs::{Code, FileSystem, MemoryFs};
//!
//! let files = MemoryFs::new().with_file("/notes/a.md", "Hello").with_link("/a", "notes/a.md");
//! let fs: &dyn FileSystem = &files;
//!
//! assert_eq!(fs.read("/a".into(), 1024)?, b"Hello");
//! assert_eq!(fs.read("/notes".into(), 1024).unwrap_err().code(), Code::NotAFile);
//! # Ok::<(), chimera_fs::Diagnostic>(())
//! ```

mod decoded;
mod density;
mod disk;
mod file_system;
pub mod links;
mod memory;
mod metadata;
#[cfg(unix)]
mod near;
pub mod parallel;
mod paths;
mod read;
mod text_link;
mod walk;
mod way;

pub use camino::{Utf8Path, Utf8PathBuf};
pub use chimera_model::{Code, Diagnostic};
pub use decoded::{ByteOrderMark, Decoded};
pub use density::{is_too_deep_toml, is_too_dense};
pub use disk::{Disk, when_free, when_free_since};
pub use file_system::{Entries, FileSystem, OpenFile};
pub use memory::MemoryFs;
pub use metadata::{FileKind, Metadata};
pub use paths::{child, is_clutter, join_locally, join_plainly, path_order, tidy, with_slashes};
pub use read::{is_absent, not_utf8, too_large, unreadable};
pub use walk::{Entry, Folder, Tree, Walk, list};
pub use way::{File, Lookup, Way};
