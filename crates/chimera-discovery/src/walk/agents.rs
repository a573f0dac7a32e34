//! The walk below one folder of agents.

use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_frontmatter::{Dialect, lint_agent, parse_agent};
use chimera_fs::FileKind;
use chimera_model::limits::FILE_BYTES;
use chimera_model::{Code, Diagnostic};

use super::reader::{Reader, Walked};
use crate::catalog::found::Found;
use crate::files::{links, tree};

/// Files past the limit that are still recorded, so that `why` can name them.
const MOST_UNREAD: usize = 1000;
/// Endings that editors and other tools give to what was meant as a `.md` file.
const NEARLY_MARKDOWN: [&str; 4] = [".markdown", ".mdx", ".mdc", ".md.txt"];

pub(super) fn walk(
    reader: &Reader<'_>,
    dialect: &'static Dialect,
    real: &Utf8Path,
    max_files: usize,
) -> Walked {
    let (fs, site) = (reader.fs, reader.site);
    let is_agent = |path: &Utf8Path| {
        path.extension().is_some_and(|own| own.eq_ignore_ascii_case(dialect.extension()))
    };
    if is_agent(&site.dir) && fs.kind(real) != Some(FileKind::Folder) {
        let name = site.dir.file_name().unwrap_or_default();
        let load = || load(reader, dialect, site.dir.clone(), name.into(), None);
        return (Vec::from_iter(reader.within_budget(&site.dir, load)), Vec::new());
    }

    let tree::Tree { entries, mut diagnostics } =
        tree::list_where(fs, &site.dir, site.depth(), |dir, name, _| site.takes(dir, name));
    let (mut found, mut files) = (Vec::new(), Vec::new());
    for (relative, kind) in entries {
        let path = site.dir.join(&relative);
        let leads_to = links::leads_to(fs, &path, kind, &site.origin);
        if kind == FileKind::Folder {
            if relative.iter().count() == site.depth() {
                diagnostics.push(too_deep(site.depth() - 1).with_path(&*path));
            }
        } else if leads_to == Some(FileKind::Folder) {
            let problem = "this link to a folder is not followed";
            diagnostics.push(Diagnostic::new(Code::FolderLinkSkipped, problem).with_path(&*path));
        } else if is_agent(&relative) {
            let real = (kind != FileKind::Link).then(|| real.join(&relative));
            files.push((path, relative, real));
        } else if leads_to.is_none() {
            diagnostics.extend(links::resolve_any(fs, &path, &site.origin).err());
        } else {
            found.extend(misnamed(reader, dialect, &path));
        }
    }

    let unread = files.split_off(max_files.min(files.len()));
    for (path, relative, real) in files {
        found.extend(
            reader.within_budget(&path, || load(reader, dialect, path.clone(), &relative, real)),
        );
    }
    if let Some((_, first, _)) = unread.first() {
        let problem = format!(
            "only the first {max_files} files are read; {} more are not, from {first} on",
            unread.len()
        );
        diagnostics.push(Diagnostic::new(Code::FileLimit, problem).with_path(&*site.dir));
    }
    for (path, relative, _) in unread.into_iter().take(MOST_UNREAD) {
        let problem = format!("it comes after the first {max_files} files, so it was not read");
        let reason = Diagnostic::new(Code::NotRead, problem).with_path(&*path);
        let mut refused = reader.refuse(path, dialect.name_of_file(&relative), reason);
        // The warning above speaks for all of them.
        Arc::make_mut(&mut refused).diagnostics.clear();
        found.push(refused);
    }
    (found, diagnostics)
}

fn too_deep(most_folders: usize) -> Diagnostic {
    let folders = match most_folders {
        0 => "subfolders".to_owned(),
        _ => format!("folders more than {most_folders} deep"),
    };
    Diagnostic::new(Code::DepthLimit, format!("{folders} are not searched for agents"))
}

/// Notes a file that only its extension keeps from being read.
fn misnamed(reader: &Reader<'_>, dialect: &Dialect, path: &Utf8Path) -> Option<Arc<Found>> {
    let file_name = path.file_name()?;
    let name = NEARLY_MARKDOWN.iter().find_map(|ending| file_name.strip_suffix(ending))?;
    let extension = dialect.extension();
    let reason =
        Diagnostic::new(Code::LooseFile, format!("only `.{extension}` files are read here"))
            .with_remedy(format!("if it is an agent, save it as {name}.{extension}"));
    Some(reader.refuse(path.to_owned(), name, reason.with_path(path)))
}

/// `real` is known unless the file may be a link.
fn load(
    reader: &Reader<'_>,
    dialect: &'static Dialect,
    path: Utf8PathBuf,
    relative: &Utf8Path,
    real: Option<Utf8PathBuf>,
) -> Arc<Found> {
    // One read gives both the tools and the body, so they cannot come from two versions.
    // One byte more than the limit lets the parser refuse the file under its own name.
    reader.read_whole(
        path,
        real,
        dialect.name_of_file(relative),
        FILE_BYTES + 1,
        |bytes, origin| {
            let mut found =
                Found::agent(parse_agent(bytes, dialect, relative, origin.clone()), || origin);
            let rejected = reader.site.rules.rejected;
            if found.is_definition() && !rejected.is_empty() {
                let problems = lint_agent(bytes, dialect, relative, found.origin());
                found.reject_for(problems, |problem| rejected.contains(&problem.code()));
            }
            found
        },
    )
}
