//! Which entries of a walk are agents.

use std::sync::Arc;

use camino::Utf8Path;
use chimera_frontmatter::{Dialect, Strictness, parse_agent};
use chimera_fs::{FileKind, Tree, Way, list};
use chimera_model::limits::FILE_BYTES;
use chimera_model::{Code, Diagnostic};

use super::visit::{Visit, Walked};
use crate::catalog::record::Record;
use crate::files::exported::Stamp;

/// Files past the limit that are still recorded, so that `why` can name them.
const MOST_UNREAD: usize = 1000;
/// Endings that editors and other tools give to what was meant as a `.md` file.
const NEARLY_MARKDOWN: [&str; 4] = [".markdown", ".mdx", ".mdc", ".md.txt"];

pub(super) fn walk(
    visit: &Visit<'_>,
    dialect: &'static Dialect,
    top: Way,
    max_files: usize,
) -> Walked {
    let (fs, site) = (visit.fs, visit.site);
    let is_agent = |path: &Utf8Path| {
        path.extension().is_some_and(|own| own.eq_ignore_ascii_case(dialect.extension()))
    };
    if is_agent(&site.dir) && fs.kind(top.real()) != Some(FileKind::Folder) {
        let name = site.dir.file_name().unwrap_or_default();
        let agent = visit.within_budget(top, |way| load(visit, dialect, way, name.into()));
        return (Vec::from_iter(agent), Vec::new());
    }

    let Tree { entries, mut diagnostics } =
        list(fs, &site.dir, site.depth(), |dir, name, _| site.takes(dir, name));
    let (mut found, mut files) = (Vec::new(), Vec::new());
    for (relative, kind) in entries {
        let mut way = top.child(relative.as_str());
        let followed = way.follow_to_folder(fs, kind, &site.origin);
        let path = way.path();
        if kind == FileKind::Folder {
            if relative.iter().count() == site.depth() {
                diagnostics.push(too_deep(site.depth() - 1).with_path(path));
            }
        } else if followed == Ok(true)
            || (followed.is_err() && fs.kind(path) == Some(FileKind::Folder))
        {
            let problem = "this link to a folder is not followed";
            diagnostics.push(Diagnostic::new(Code::FolderLinkSkipped, problem).with_path(path));
        } else if is_agent(&relative) {
            files.push((way, relative));
        } else if let Err(reason) = followed {
            diagnostics.push(reason);
        } else {
            found.extend(misnamed(visit, dialect, path));
        }
    }

    let (mut files, mut room) = (files.into_iter(), max_files);
    while room > 0
        && let Some((way, relative)) = files.next()
    {
        let record = visit.within_budget(way, |way| load(visit, dialect, way, &relative));
        // An export must not push the agents beside it past the limit.
        room -= usize::from(record.as_deref().and_then(Record::stamp).is_none());
        found.extend(record);
    }
    let unread = Vec::from_iter(files);
    if let Some((_, first)) = unread.first() {
        let problem = format!(
            "only the first {max_files} files are read; {} more are not, from {first} on",
            unread.len()
        );
        diagnostics.push(Diagnostic::new(Code::FileLimit, problem).with_path(&*site.dir));
    }
    for (way, relative) in unread.into_iter().take(MOST_UNREAD) {
        let problem = format!("it comes after the first {max_files} files, so it was not read");
        let reason = Diagnostic::new(Code::NotRead, problem).with_path(way.path());
        let mut refused = visit.refuse(way.path(), dialect.name_of_file(&relative), reason);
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
fn misnamed(visit: &Visit<'_>, dialect: &Dialect, path: &Utf8Path) -> Option<Arc<Record>> {
    let file_name = path.file_name()?;
    let name = NEARLY_MARKDOWN.iter().find_map(|ending| file_name.strip_suffix(ending))?;
    let extension = dialect.extension();
    let reason =
        Diagnostic::new(Code::LooseFile, format!("only `.{extension}` files are read here"))
            .with_remedy(format!("if it is an agent, save it as {name}.{extension}"));
    Some(visit.refuse(path, name, reason.with_path(path)))
}

/// `relative` is the file's path below the site, which may name it.
fn load(
    visit: &Visit<'_>,
    dialect: &'static Dialect,
    way: Way,
    relative: &Utf8Path,
) -> Arc<Record> {
    // One read gives both the tools and the body, so they cannot come from two versions.
    // One byte more than the limit lets the parser refuse the file under its own name.
    visit.read_whole(way, dialect.name_of_file(relative), FILE_BYTES + 1, |bytes, origin| {
        let mut record =
            Record::agent(parse_agent(bytes, dialect, relative, origin.clone()), || origin);
        record.stamp = Stamp::on(bytes).map(Box::new);
        let rejected = visit.site.rules.rejected;
        if record.is_definition() && !rejected.is_empty() {
            let problems = record.lint(bytes, Some(dialect), Strictness::Lenient);
            record.reject_for(problems, |problem| rejected.contains(&problem.code()));
        }
        record
    })
}
