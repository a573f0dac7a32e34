//! Which entries of a walk are commands.

use std::sync::Arc;

use camino::Utf8Path;
use chimera_frontmatter::{Strictness, command_name, parse_command, parse_declared_command};
use chimera_fs::{Entry, FileKind, Walk, Way};
use chimera_model::limits::SKILL_FILE_BYTES;
use chimera_model::{Code, Diagnostic, Harness};

use super::visit::{Visit, Walked};
use crate::catalog::record::{Item, Record};
use crate::format::is_readme;
use crate::site::{Declared, Site};

/// Endings of files that were probably meant as commands, for this harness or another.
const COMMAND_LIKE: [&str; 7] = ["md", "prompt.md", "toml", "markdown", "mdx", "mdc", "md.txt"];

pub(super) fn walk(visit: &Visit<'_>, harness: Harness, top: Way) -> Walked {
    let (fs, site) = (visit.fs, visit.site);
    if let Some(declared @ Declared { content: Some(content), .. }) = site.declared.as_deref() {
        let command = visit.within_budget(top, |_| inline(site, declared, content));
        return (Vec::from_iter(command), Vec::new());
    }
    if site.declared.is_some() || fs.kind(top.real()) != Some(FileKind::Folder) {
        let name = site.dir.file_name().unwrap_or_default();
        let command = visit.within_budget(top, |way| load(visit, harness, way, name.into()));
        return (Vec::from_iter(command), Vec::new());
    }

    let is_new = |real: &Utf8Path| visit.claims.folder(site, real);
    let mut walk = Walk::new(fs, top).sharing_links(&is_new);
    let mut files = Vec::new();
    while let Some(folders) = walk.next_level(|dir, name, _| site.takes(dir, name)) {
        for folder in &folders {
            for Entry { name, kind } in &folder.entries {
                let mut way = folder.way.child(name);
                let relative = way.path().strip_prefix(&site.dir).unwrap_or(way.path()).to_owned();
                match way.follow_to_folder(fs, *kind, &site.origin) {
                    Ok(true) if folder.depth + 1 >= site.depth() => {
                        walk.diagnostics.push(too_deep(folder.depth + 1).with_path(way.path()));
                    }
                    Ok(true) => walk.enter(folder, way),
                    _ if command_name(harness, &relative).is_some() || is_command_like(name) => {
                        files.extend(
                            visit.within_budget(way, |way| load(visit, harness, way, &relative)),
                        );
                    }
                    Ok(false) => {}
                    Err(reason) => walk.diagnostics.push(reason),
                }
            }
        }
    }
    (files, walk.diagnostics)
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
fn load(visit: &Visit<'_>, harness: Harness, way: Way, relative: &Utf8Path) -> Arc<Record> {
    let (declared, rules) = (visit.site.declared.as_deref(), visit.site.rules);
    let Some(name) =
        declared.map(|declared| declared.name.clone()).or_else(|| command_name(harness, relative))
    else {
        let harness = harness.display_name();
        let problem = format!("{harness} does not read a file with this ending as a command");
        let reason = Diagnostic::new(Code::LooseFile, problem).with_path(way.path());
        let reason = reason.with_remedy("if it is one, save it as that harness's commands are");
        return visit.refuse(way.path(), relative.file_stem().unwrap_or_default(), reason);
    };
    // One byte more than the limit lets the parser refuse the file under its own name.
    visit.read_whole(way, &name, SKILL_FILE_BYTES + 1, |bytes, origin| {
        let parsed = match declared {
            Some(Declared { name, fields, .. }) => {
                parse_declared_command(bytes, name, fields, origin.clone())
            }
            None => parse_command(bytes, harness, relative, origin.clone()),
        };
        let mut record = Record::skill(parsed, || origin);
        if record.is_definition() && !rules.rejected.is_empty() {
            let problems = record.lint(bytes, None, Strictness::Lenient);
            record.reject_for(problems, |problem| rules.rejected.contains(&problem.code()));
        }
        // As with any skill, the body is read again when it is used, so a catalog stays small.
        if let Item::Skill(command) = &mut record.item {
            *command = command.clone().without_body();
        }
        record
    })
}

/// A command whose text is in its plugin's manifest. It has no file of its own, so it keeps its body.
fn inline(site: &Site, Declared { name, fields, .. }: &Declared, content: &str) -> Arc<Record> {
    // Several plugins of a marketplace may share one folder.
    let key = site.origin.qualify(name);
    let origin = || site.origin.clone().with_path(&*site.dir).with_entry(key.as_str(), None);
    let parsed = parse_declared_command(content.as_bytes(), name, fields, origin());
    let mut record = Record::skill(parsed, origin);
    for diagnostic in &mut record.diagnostics {
        let problem = format!("in the `content` of the command `{name}`, {}", diagnostic.problem());
        let mut placed = Diagnostic::new(diagnostic.code(), problem).with_path(&*site.dir);
        if let Some(remedy) = diagnostic.remedy() {
            placed = placed.with_remedy(remedy);
        }
        *diagnostic = placed;
    }
    Arc::new(record)
}
