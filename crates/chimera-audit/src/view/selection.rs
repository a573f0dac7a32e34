//! Which items of a review the owner means by a name, a source, a path or a digest.

use camino::Utf8Path;
use chimera_model::{Cause, Code, Digest, Name, Refusal, Source, text};

use super::review::{ElsewhereEntry, ReviewItem, ReviewReport};

impl ReviewReport {
    /// Keeps what `names` mean. Each is a definition's name, a source's label, or a path with a `/`.
    pub fn only(mut self, names: &[impl AsRef<str>]) -> Result<ReviewReport, Refusal> {
        let (mut items, mut entries) = (Vec::new(), Vec::new());
        for name in names.iter().map(AsRef::as_ref) {
            let before = items.len() + entries.len();
            items.extend(self.meant_by(name));
            let is_meant =
                |entry: &ElsewhereEntry| self.covers(name, &entry.source, entry.ask.path());
            entries.extend((0..self.elsewhere.len()).filter(|&at| is_meant(&self.elsewhere[at])));
            if items.len() + entries.len() == before {
                return Err(self.not_found(name));
            }
        }
        self.items = pick(&self.items, items);
        self.elsewhere = pick(&self.elsewhere, entries);
        Ok(self)
    }

    /// Keeps the definitions to approve: those that `names` mean, or with no names all that are pending.
    ///
    /// If there are `digests`, only that content is kept, and each must be there. A name that
    /// several pending definitions have is refused, unless the digests tell them apart.
    pub fn to_approve(
        mut self,
        names: &[impl AsRef<str>],
        digests: &[Digest],
    ) -> Result<ReviewReport, Refusal> {
        let items = &self.items;
        let is_wanted = |at: &usize| {
            digests.is_empty() || items[*at].digest.is_some_and(|digest| digests.contains(&digest))
        };
        let changed = |what: String| {
            Refusal::new(Cause::Changed, format!("{what}, so nothing was approved; review again"))
        };
        let mut chosen = Vec::new();
        if names.is_empty() {
            let is_due = |at: &usize| items[*at].is_pending() || !digests.is_empty();
            chosen.extend((0..items.len()).filter(is_due).filter(is_wanted));
        }
        for name in names.iter().map(AsRef::as_ref) {
            let mut meant = self.meant_by(name);
            if meant.is_empty() {
                return Err(self.not_found(name));
            }
            meant.retain(is_wanted);
            if meant.is_empty() {
                return Err(changed(format!("`{name}` does not have that digest")));
            }
            if digests.is_empty() {
                self.refuse_namesakes(name)?;
            }
            if let Some(problem) = meant.iter().find_map(|&at| items[at].problem.as_ref()) {
                let is_large = problem.code() == Code::ReviewLimit;
                let cause = if is_large { Cause::TooLarge } else { Cause::File };
                return Err(Refusal::new(cause, format!("nothing was approved: {problem}")));
            }
            chosen.extend(meant);
        }
        let is_found =
            |digest: &&Digest| chosen.iter().any(|&at| items[at].digest == Some(**digest));
        if let Some(digest) = digests.iter().find(|digest| !is_found(digest)) {
            return Err(changed(format!("no such definition has the digest {digest}")));
        }
        self.items = pick(items, chosen);
        self.elsewhere.clear();
        Ok(self)
    }

    fn refuse_namesakes(&self, name: &str) -> Result<(), Refusal> {
        let mut pending = pick(&self.items, self.named(name));
        pending.retain(ReviewItem::is_pending);
        if pending.iter().all(|item| item.digest == pending[0].digest) {
            return Ok(());
        }
        let place = |item: &ReviewItem| {
            item.path.as_ref().map_or(item.name.to_string(), ToString::to_string)
        };
        let places = pending.iter().map(place).collect::<Vec<_>>().join(", ");
        let refusal = Refusal::new(Cause::Ambiguous, format!("`{name}` is ambiguous"));
        Err(refusal.with_remedy(&format!("name one of {places}")))
    }

    /// The positions of the items that `name` means.
    pub(crate) fn meant_by(&self, name: &str) -> Vec<usize> {
        match self.named(name) {
            named if named.is_empty() => {
                self.positions(|item| self.covers(name, &item.source, item.path.as_deref()))
            }
            named => named,
        }
    }

    fn named(&self, name: &str) -> Vec<usize> {
        let name = Name::from(name);
        match self.positions(|item| item.name == name) {
            whole if whole.is_empty() => self.positions(|item| item.name.bare() == name),
            whole => whole,
        }
    }

    fn positions(&self, is_meant: impl Fn(&ReviewItem) -> bool) -> Vec<usize> {
        (0..self.items.len()).filter(|&at| is_meant(&self.items[at])).collect()
    }

    /// Whether `name` is the label of `source`, or a path at or above `path`.
    fn covers(&self, name: &str, source: &Source, path: Option<&Utf8Path>) -> bool {
        let is_path = name.contains(std::path::is_separator);
        source.as_str() == name
            || is_path && path.is_some_and(|path| path.starts_with(self.project.join(name)))
    }

    pub(crate) fn not_found(&self, name: &str) -> Refusal {
        let known = self.items.iter().flat_map(|item| [item.name.as_str(), item.source.as_str()]);
        let problem = format!("no repository, plugin or foreign folder has `{name}`");
        match text::near(name, known).first() {
            Some(near) => {
                Refusal::new(Cause::NotFound, format!("{problem}; did you mean `{near}`?"))
            }
            None => Refusal::new(Cause::NotFound, problem)
                .with_remedy("a review of everything shows what there is"),
        }
    }
}

/// The values at `positions`, each once and in their order.
fn pick<T: Clone>(values: &[T], mut positions: Vec<usize>) -> Vec<T> {
    positions.sort_unstable();
    positions.dedup();
    positions.into_iter().map(|at| values[at].clone()).collect()
}
