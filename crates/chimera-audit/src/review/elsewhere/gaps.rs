//! What a scan could not read, as files that are unread.

use chimera_config::Label;
use chimera_discovery::steps::{self, Layout, Texts};
use chimera_model::{Ask, AskKind, Code, Diagnostic, Digest, Origin, Scope, Source};
use foldhash::HashSet;

use super::reviewed_file::ReviewedFile;

/// One file for each path among `gaps`.
pub(in crate::review) fn of_gaps(
    gaps: &[Diagnostic],
    layout: &Layout<'_>,
    texts: &Texts<'_>,
) -> Vec<ReviewedFile> {
    let mut seen = HashSet::default();
    let gaps = gaps.iter().filter(|gap| seen.insert(gap.path()));
    gaps.map(|gap| of_gap(gap, layout, texts)).collect()
}

/// What `gap` has kept a scan from reading. It can be approved if it can at least be hashed.
fn of_gap(gap: &Diagnostic, layout: &Layout<'_>, texts: &Texts<'_>) -> ReviewedFile {
    let (source, path) = (Source::foreign("unread"), gap.path().unwrap_or(&layout.top));
    let relative = path.strip_prefix(&layout.top).ok();
    let mut file =
        ReviewedFile::new(source.clone(), Label::of_file(&source, relative.unwrap_or(path)), path);
    let origin = match (relative, path.parent().and_then(|dir| layout.fs.resolve(dir).ok())) {
        (None, Some(dir)) => Origin::new(Scope::Plugin, source).with_boundary(dir),
        _ => layout.repository_origin(path),
    };
    let is_cut_short =
        matches!(gap.code(), Code::ScanLimit | Code::EntryLimit) || gap.path().is_none();
    let hash =
        || steps::fingerprint(layout.fs, texts, &origin, path).ok().map(|files| files.digest());
    // A harness cannot read it either, and it is reviewed as soon as it can be read.
    let by_name = || (gap.code() == Code::Unreadable).then(|| Digest::of(b""));
    match if is_cut_short { None } else { hash().or_else(by_name) } {
        Some(digest) => {
            file.show_whole(digest, [Ask::new(AskKind::Unread, gap.problem(), gap.path())])
        }
        None => file.refuse(gap.problem()),
    }
    file
}
