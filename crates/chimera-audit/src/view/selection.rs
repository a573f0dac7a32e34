//! Which parts of a review the owner means by a name, a source, a path or a digest.

use std::collections::{BTreeSet, HashSet};

use camino::{Utf8Path, Utf8PathBuf};
use chimera_fs::{is_clutter, tidy};
use chimera_model::{Cause, Code, Digest, Name, Refusal, Source, text};

use super::review::{ReviewItem, ReviewReport};

/// The most files that a refusal of an ambiguous name lists.
const MOST_PLACES: usize = 10;

/// The path that `name` is, from the `project` folder, if it is written as one.
pub(crate) fn path_named(name: &str, project: &Utf8Path) -> Option<Utf8PathBuf> {
    let is_path = name.contains(std::path::is_separator) || name == "." || name == "..";
    is_path.then(|| tidy(&project.join(name)))
}

/// Positions in the two lists of a report.
#[derive(Default)]
pub(crate) struct Chosen {
    pub(crate) items: BTreeSet<usize>,
    pub(crate) entries: BTreeSet<usize>,
}

impl Chosen {
    pub(crate) fn is_empty(&self) -> bool {
        self.items.is_empty() && self.entries.is_empty()
    }

    fn add(&mut self, other: Chosen) {
        self.items.extend(other.items);
        self.entries.extend(other.entries);
    }
}

impl ReviewReport {
    /// Keeps what `names` mean. Each is a definition's name, a source's label, or a path.
    ///
    /// A hook or a server comes with the scripts that it runs, wherever those lie.
    pub fn only(self, names: &[impl AsRef<str>]) -> Result<ReviewReport, Refusal> {
        let mut chosen = Chosen::default();
        for name in names.iter().map(AsRef::as_ref) {
            chosen.add(self.require(name)?);
        }
        Ok(self.keeping(&chosen))
    }

    /// Keeps what is to be approved: what `names` mean, or with no names all that is pending.
    ///
    /// If there are `digests`, only that content is kept, and each must be there. A name that
    /// several pending definitions have is refused, unless the digests tell them apart.
    pub fn to_approve(
        self,
        names: &[impl AsRef<str>],
        digests: &[Digest],
    ) -> Result<ReviewReport, Refusal> {
        let wanted: HashSet<&Digest> = digests.iter().collect();
        let narrow = |chosen: &mut Chosen| {
            let is_wanted = |digest: Option<Digest>| {
                wanted.is_empty() || digest.is_some_and(|digest| wanted.contains(&digest))
            };
            chosen.items.retain(|&at| is_wanted(self.items[at].digest));
            chosen.entries.retain(|&at| is_wanted(self.elsewhere[at].digest));
        };
        let changed = |what: String| {
            Refusal::new(Cause::Changed, format!("{what}, so nothing was approved; review again"))
        };
        let mut chosen = Chosen::default();
        if names.is_empty() {
            chosen.items = positions(&self.items, |item| item.is_pending() || !wanted.is_empty());
            chosen.entries =
                positions(&self.elsewhere, |entry| entry.is_pending() || !wanted.is_empty());
            narrow(&mut chosen);
        }
        for name in names.iter().map(AsRef::as_ref) {
            let mut meant = self.require(name)?;
            narrow(&mut meant);
            if wanted.is_empty() {
                self.refuse_namesakes(name)?;
            } else if meant.is_empty() {
                return Err(changed(format!("`{name}` does not have that digest")));
            }
            if let Some(problem) =
                meant.items.iter().find_map(|&at| self.items[at].problem.as_ref())
            {
                let is_large = problem.code() == Code::ReviewLimit;
                let cause = if is_large { Cause::TooLarge } else { Cause::File };
                return Err(Refusal::new(cause, format!("nothing was approved: {problem}")));
            }
            chosen.add(meant);
        }
        let report = self.keeping(&chosen);
        let of_items = report.items.iter().filter_map(|item| item.digest);
        let found: HashSet<Digest> =
            of_items.chain(report.elsewhere.iter().filter_map(|entry| entry.digest)).collect();
        match digests.iter().find(|digest| !found.contains(digest)) {
            Some(digest) => Err(changed(format!("nothing of these has the digest {digest}"))),
            None => Ok(report),
        }
    }

    /// Whether `name` means a whole folder, and not one source, file or definition.
    pub fn is_folder(&self, name: &str) -> bool {
        let Some(path) = self.path_of(name) else { return false };
        let items = self.items.iter().map(|item| (&item.source, item.path.as_ref()));
        let mut all =
            items.chain(self.elsewhere.iter().map(|entry| (&entry.source, Some(&entry.file))));
        !all.any(|(source, file)| source.as_str() == name || file == Some(&path))
    }

    fn keeping(mut self, chosen: &Chosen) -> ReviewReport {
        self.items = pick(self.items, &chosen.items);
        self.elsewhere = pick(self.elsewhere, &chosen.entries);
        self
    }

    fn refuse_namesakes(&self, name: &str) -> Result<(), Refusal> {
        let named = self.named(name).into_iter().map(|at| &self.items[at]);
        let pending = Vec::from_iter(named.filter(|item| item.is_pending()));
        if pending.iter().all(|item| item.digest == pending[0].digest) {
            return Ok(());
        }
        let place = |item: &&ReviewItem| {
            item.path.as_ref().map_or(item.name.to_string(), ToString::to_string)
        };
        let mut places = Vec::from_iter(pending.iter().take(MOST_PLACES).map(place));
        places.extend(
            (pending.len() > MOST_PLACES).then(|| format!("{} more", pending.len() - MOST_PLACES)),
        );
        let refusal = Refusal::new(Cause::Ambiguous, format!("`{name}` is ambiguous"));
        Err(refusal.with_remedy(&format!("name one of {}", places.join(", "))))
    }

    /// What `name` means, which may be nothing only if it is the path of something.
    fn require(&self, name: &str) -> Result<Chosen, Refusal> {
        let mut meant = self.meant_by(name);
        self.add_scripts(&mut meant);
        let exists = self.is_path_of_something(name);
        if meant.is_empty() && !exists { Err(self.not_found(name)) } else { Ok(meant) }
    }

    /// A bare word is not taken for one, so that a slip in a name is never passed over.
    pub(crate) fn is_path_of_something(&self, name: &str) -> bool {
        let path = path_named(name, &self.project);
        path.is_some_and(|path| path == self.project || self.existing.contains_key(name))
    }

    pub(crate) fn meant_by(&self, name: &str) -> Chosen {
        let mut meant = Chosen { items: self.named(name), entries: BTreeSet::new() };
        if meant.is_empty() {
            // A link in the project is meant both as it is written and as where it leads.
            let paths = [path_named(name, &self.project), self.path_of(name)];
            let covers = |source: &Source, path: Option<&Utf8Path>| {
                source.as_str() == name
                    || path
                        .is_some_and(|path| paths.iter().flatten().any(|dir| path.starts_with(dir)))
            };
            meant.items =
                positions(&self.items, |item| covers(&item.source, item.place.as_deref()));
            meant.entries =
                positions(&self.elsewhere, |entry| covers(&entry.source, Some(&entry.file)));
        }
        meant
    }

    /// Adds the scripts that all in `meant` runs.
    fn add_scripts(&self, meant: &mut Chosen) {
        let of_items = meant.items.iter().flat_map(|&at| &self.items[at].named);
        let of_entries = meant.entries.iter().flat_map(|&at| &self.elsewhere[at].named);
        let mut seen = HashSet::new();
        let groups = of_items.chain(of_entries).filter(|group| seen.insert(group.as_ptr()));
        let scripts: HashSet<&Utf8PathBuf> = groups.flat_map(|group| group.iter()).collect();
        meant.entries.extend(positions(&self.elsewhere, |entry| scripts.contains(&entry.file)));
    }

    fn path_of(&self, name: &str) -> Option<Utf8PathBuf> {
        self.existing.get(name).cloned().or_else(|| path_named(name, &self.project))
    }

    fn named(&self, name: &str) -> BTreeSet<usize> {
        let (name, nested) = (Name::from(name), Name::from(name.trim_start_matches("./")));
        match positions(&self.items, |item| item.name == name) {
            whole if whole.is_empty() => positions(&self.items, |item| {
                item.name.bare() == name || self.nested_name(item).is_some_and(|own| own == nested)
            }),
            whole => whole,
        }
    }

    /// The name that a scan gives `item` beside a namesake, if it lies in a nested folder.
    fn nested_name(&self, item: &ReviewItem) -> Option<Name> {
        let below = item.path.as_ref()?.strip_prefix(&self.project).ok()?;
        let folder = below.iter().take_while(|part| !is_clutter(part)).collect::<Utf8PathBuf>();
        Some(format!("{}:{}", Name::of_folder(&folder), item.name).into())
    }

    pub(crate) fn not_found(&self, name: &str) -> Refusal {
        let known = self.items.iter().flat_map(|item| [item.name.as_str(), item.source.as_str()]);
        let known = known.chain(self.elsewhere.iter().map(|entry| entry.source.as_str()));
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

fn positions<T>(values: &[T], is_meant: impl Fn(&T) -> bool) -> BTreeSet<usize> {
    (0..values.len()).filter(|&at| is_meant(&values[at])).collect()
}

fn pick<T>(values: Vec<T>, positions: &BTreeSet<usize>) -> Vec<T> {
    let values = values.into_iter().enumerate();
    values.filter(|(at, _)| positions.contains(at)).map(|(_, value)| value).collect()
}
