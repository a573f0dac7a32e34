//! The walk below one folder of commands.

use std::collections::VecDeque;
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_frontmatter::{command_name, lint_command, parse_command, parse_declared_command};
use chimera_fs::FileKind;
use chimera_model::limits::SKILL_FILE_BYTES;
use chimera_model::{Code, Diagnostic, Harness};

use super::reader::{Reached, Reader, Walked};
use super::skills::is_readme;
use crate::catalog::found::{Found, Item};
use crate::files::links;
use crate::files::tree::Lister;
use crate::site::{Declared, Site};

/// Endings of files that were probably meant as commands, for this harness or another.
const COMMAND_LIKE: [&str; 7] = ["md", "prompt.md", "toml", "markdown", "mdx", "mdc", "md.txt"];

pub(super) fn walk(reader: &Reader<'_>, harness: Harness, real: Utf8PathBuf) -> Walked {
    let (fs, site) = (reader.fs, reader.site);
    if let Some(declared @ Declared { content: Some(content), .. }) = site.declared.as_deref() {
        let command = reader.within_budget(&site.dir, || inline(site, declared, content));
        return (Vec::from_iter(command), Vec::new());
    }
    if site.declared.is_some() || fs.kind(&real) != Some(FileKind::Folder) {
        let name = site.dir.file_name().unwrap_or_default();
        let command = reader
            .within_budget(&site.dir, || load(reader, harness, site.dir.clone(), name.into()));
        return (Vec::from_iter(command), Vec::new());
    }

    let mut lister = Lister::new(fs, &site.dir);
    let mut files = Vec::new();
    let top = Reached { path: site.dir.clone(), real: Some(real) };
    // Links wait until the real folders are done, so that an alias does not rename their commands.
    let (mut folders, mut linked) = (VecDeque::from([(top, 1)]), VecDeque::new());
    while let Some((folder, depth)) = folders.pop_front().or_else(|| linked.pop_front()) {
        if depth > 1 && !reader.claims.folder(site, folder.real()) {
            continue;
        }
        // A path through a text link can name a folder, but cannot open it.
        let opens = fs.kind(&folder.path) == Some(FileKind::Folder);
        let listed = if opens { &folder.path } else { folder.real() };
        for (name, kind) in lister.list(listed, |name, _| site.takes(&folder.path, name)) {
            let mut entry = folder.child(&name);
            let leads_to = links::leads_to(fs, entry.real(), kind, &site.origin);
            if leads_to != Some(FileKind::Folder) {
                let relative = entry.path.strip_prefix(&site.dir).unwrap_or(&entry.path);
                if command_name(harness, relative).is_some() || is_command_like(&name) {
                    let load = || load(reader, harness, entry.path.clone(), relative);
                    files.extend(reader.within_budget(&entry.path, load));
                } else if leads_to.is_none() {
                    lister
                        .diagnostics
                        .extend(links::resolve_any(fs, &entry.path, &site.origin).err());
                }
            } else if depth >= site.depth() {
                lister.diagnostics.push(too_deep(depth).with_path(&*entry.path));
            } else if kind == FileKind::Folder {
                folders.push_back((entry, depth + 1));
            } else {
                match links::resolve_any(fs, &entry.path, &site.origin) {
                    Err(reason) => lister.diagnostics.push(reason),
                    Ok(real) if folder.real().starts_with(&real) => {
                        lister.diagnostics.push(links::cycle(&entry.path, real.as_str()));
                    }
                    Ok(real) => {
                        entry.real = Some(real);
                        linked.push_back((entry, depth + 1));
                    }
                }
            }
        }
    }
    (files, lister.diagnostics)
}

fn is_command_like(file_name: &str) -> bool {
    let parts = file_name.split_once('.');
    parts.is_some_and(|(stem, ending)| COMMAND_LIKE.contains(&ending) && !is_readme(stem))
}

fn too_deep(depth: usize) -> Diagnostic {
    let problem = format!("files more than {depth} deep are not searched for commands");
    Diagnostic::new(Code::DepthLimit, problem)
}

/// `relative` is the file's path below the site, which names it.
fn load(
    reader: &Reader<'_>,
    harness: Harness,
    path: Utf8PathBuf,
    relative: &Utf8Path,
) -> Arc<Found> {
    let (declared, rules) = (reader.site.declared.as_deref(), reader.site.rules);
    let Some(name) = declared.map(|it| it.name.clone()).or_else(|| command_name(harness, relative))
    else {
        let harness = harness.display_name();
        let problem = format!("{harness} does not read a file with this ending as a command");
        let reason = Diagnostic::new(Code::LooseFile, problem).with_path(&*path);
        let reason = reason.with_remedy("if it is one, save it as that harness's commands are");
        return reader.refuse(path, relative.file_stem().unwrap_or_default(), reason);
    };
    // One byte more than the limit lets the parser refuse the file under its own name.
    reader.read_whole(path, None, &name, SKILL_FILE_BYTES + 1, |bytes, origin| {
        let parsed = match declared {
            Some(it) => parse_declared_command(bytes, &it.name, &it.fields, origin.clone()),
            None => parse_command(bytes, harness, relative, origin.clone()),
        };
        let mut found = Found::skill(parsed, || origin);
        if let Some(command) = found.as_skill().filter(|_| !rules.rejected.is_empty()) {
            let problems = lint_command(bytes, command);
            found.reject_for(problems, |problem| rules.rejected.contains(&problem.code()));
        }
        // As with any skill, the body is read again when it is used, so a catalog stays small.
        if let Item::Skill(command) = &mut found.item {
            *command = command.clone().without_body();
        }
        found
    })
}

/// A command whose text is in its plugin's manifest. It has no file, so it keeps its body.
fn inline(site: &Site, Declared { name, fields, .. }: &Declared, content: &str) -> Arc<Found> {
    let origin = || site.origin.clone();
    let parsed = parse_declared_command(content.as_bytes(), name, fields, origin());
    let mut found = Found::skill(parsed, origin);
    for diagnostic in &mut found.diagnostics {
        let problem = format!("in the `content` of the command `{name}`, {}", diagnostic.problem());
        let placed = Diagnostic::new(diagnostic.code(), problem).with_path(&*site.dir);
        *diagnostic = diagnostic.remedy().into_iter().fold(placed, Diagnostic::with_remedy);
    }
    Arc::new(found)
}
