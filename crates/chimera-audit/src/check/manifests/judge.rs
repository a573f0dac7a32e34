//! Holding one file to a [`Shape`].

use std::collections::HashSet;
use std::ops::Range;

use camino::Utf8PathBuf;
use chimera_fs::{FileKind, FileSystem, join_plainly, links};
use chimera_model::{Code, Diagnostic, Node, Origin, text};

use super::super::spelling::Spelling;
use super::rules::Rules;
use super::shape::{Breach, JsonType, Key, Outcome, Shape};
use super::{scripts, user_config};

/// Loading stops at this many paths in one key, and so does the search for them here.
const MOST_PATHS: usize = 1000;
/// A guess at a path lists folders, so only a file's first faults get one.
const MOST_GUESSES: usize = 20;

/// Something wrong at one place in a file.
pub(super) struct Fault {
    pub(super) span: Range<usize>,
    /// What is wrong, whichever harness minds.
    pub(super) cause: String,
    pub(super) diagnostic: Diagnostic,
}

/// A value, with what a message calls it and what its faults lead to.
#[derive(Clone, Copy)]
pub(super) struct Subject<'n> {
    value: &'n Node,
    name: Name<'n>,
    outcome: Outcome,
}

#[derive(Clone, Copy)]
enum Name<'n> {
    File,
    Key(&'n str),
    ItemOf(&'n str),
}

impl<'n> Subject<'n> {
    pub(super) fn file(value: &'n Node, outcome: Outcome) -> Subject<'n> {
        Subject { value, name: Name::File, outcome }
    }

    /// The value of `key`, or this one itself if it has no such key.
    pub(super) fn key(self, key: &'n str) -> Subject<'n> {
        self.value.get(key).map_or(self, |value| self.under(key, value))
    }

    pub(super) fn item(self, value: &'n Node) -> Subject<'n> {
        let name = if let Name::Key(key) = self.name { Name::ItemOf(key) } else { self.name };
        Subject { value, name, ..self }
    }

    fn under(self, key: &'n str, value: &'n Node) -> Subject<'n> {
        Subject { value, name: Name::Key(key), ..self }
    }

    fn label(self) -> String {
        match self.name {
            Name::File => "it".to_owned(),
            Name::Key(key) => format!("`{key}`"),
            Name::ItemOf(key) => format!("an entry of `{key}`"),
        }
    }
}

/// One harness's look at one file.
pub(super) struct Judge<'a> {
    pub(super) fs: &'a dyn FileSystem,
    pub(super) origin: &'a Origin,
    pub(super) rules: &'static Rules,
    /// The code of an error in this kind of file.
    pub(super) code: Code,
    /// Where paths start. A plugin that is fetched has no folder here.
    pub(super) dir: Option<Utf8PathBuf>,
    /// The options that the plugin's manifest declares, if that is known.
    pub(super) options: Option<HashSet<String>>,
    pub(super) faults: Vec<Fault>,
    /// The further files that this one names, which are yet to be judged.
    pub(super) named: Vec<(Utf8PathBuf, &'static Shape)>,
}

impl Judge<'_> {
    pub(super) fn hold(&mut self, it: Subject<'_>, shape: &Shape) {
        let (value, json) = (it.value, JsonType::of(it.value));
        if !shape.admits(json) {
            let remedy = format!("make it {}", shape.types());
            let outcome = shape.outcome().unwrap_or(it.outcome);
            return self.breach(Subject { outcome, ..it }, &format!("is {}", json.noun()), &remedy);
        }
        match *shape {
            Shape::Word(words) if !words.contains(&value.written()) => {
                self.breach(it, "has an unknown value", &choose(value.written(), words));
            }
            Shape::Spelled(fits, Breach(fault, remedy)) if !fits(value.written()) => {
                self.breach(it, fault, remedy);
            }
            Shape::Such(fits, Breach(fault, remedy)) if !fits(value) => {
                self.breach(it, fault, remedy);
            }
            Shape::DeclaredOptions => self.declared_options(it),
            Shape::Any | Shape::Null | Shape::Bool | Shape::Number | Shape::Text => {}
            Shape::Word(_) | Shape::Spelled(..) | Shape::Such(..) => {}
            Shape::Inside => drop(self.inside(it)),
            Shape::Path => drop(self.existing(it)),
            Shape::Folder => self.folder(it),
            Shape::File(shape) => {
                let path = self.existing(it);
                self.named.extend(path.map(|path| (path, shape)));
            }
            Shape::OneOrMore(shape) if json != JsonType::List => self.hold(it, shape),
            Shape::OneOrMore(shape) => self.paths(it, shape),
            Shape::List(shape) => {
                value.items().iter().for_each(|item| self.hold(it.item(item), shape));
            }
            Shape::Map(shape) => {
                value.fields().for_each(|(key, value)| self.hold(it.under(key, value), shape));
            }
            Shape::Events(events, shape_of) => self.events(it, events, shape_of),
            Shape::Object(keys) => self.object(it, keys, None),
            Shape::Closed(keys, outcome) => self.object(it, keys, Some(outcome)),
            Shape::Either(shapes) => {
                if let Some(shape) = shapes.iter().find(|shape| shape.admits(json)) {
                    self.hold(it, shape);
                }
            }
            Shape::All(shapes) => {
                let earlier = self.faults.len();
                for shape in shapes {
                    if self.faults.len() == earlier {
                        self.hold(it, shape);
                    }
                }
            }
            Shape::Chosen(choose) => self.hold(it, choose(value)),
            Shape::Else(outcome, shape) => self.hold(Subject { outcome, ..it }, shape),
        }
    }

    fn object(&mut self, it: Subject<'_>, keys: &[&[Key]], for_others: Option<Outcome>) {
        let keys = keys.iter().copied().flatten();
        let absent = keys.clone().filter(|key| it.value.get(key.name).is_none());
        let absent: Vec<&Key> = absent.collect();
        for key in absent.iter().filter(|key| key.is_required) {
            let remedy = match key.shape {
                Shape::Word(words) => format!("add it, and {}", one_of(words)),
                Shape::Any => "add it".to_owned(),
                shape => format!("add it, as {}", shape.types()),
            };
            self.breach(it, &format!("has no `{}`", key.name), &remedy);
        }
        let mut seen = HashSet::new();
        for (written, value) in it.value.as_map().unwrap_or_default() {
            let name = written.written();
            if let Some(key) = keys.clone().find(|key| key.name == name) {
                if !seen.insert(name) {
                    self.breach(it.under(name, written), "is written twice", "remove one of them");
                }
                self.hold(it.under(name, value), &key.shape);
                continue;
            }
            // A harness's keys grow with each version, so one that it only ignores must look like a slip.
            let meant = text::near(name, absent.iter().map(|key| key.name)).into_iter().next();
            if let Some(outcome) = for_others.or(meant.map(|_| Outcome::Ignores)) {
                let remedy = meant.map_or("remove it".to_owned(), did_you_mean);
                let key = Subject { outcome, ..it.under(name, written) };
                self.breach(key, "is not a known key here", &remedy);
            }
        }
    }

    fn events(&mut self, it: Subject<'_>, events: &[&str], shape_of: fn(&str) -> &'static Shape) {
        for (written, value) in it.value.as_map().unwrap_or_default() {
            let name = written.written();
            if events.contains(&name) {
                self.hold(it.under(name, value), shape_of(name));
                continue;
            }
            let remedy = match text::near(name, events.iter().copied()).first() {
                Some(meant) => did_you_mean(meant),
                None if name == "hooks" => "put the events in its place".to_owned(),
                None => "if it is another harness's, give each a hooks file of its own".to_owned(),
            };
            let key = Subject { outcome: Outcome::Ignores, ..it.under(name, written) };
            self.breach(key, "is not a known event", &remedy);
        }
    }

    fn declared_options(&mut self, it: Subject<'_>) {
        let Some(declared) = &self.options else { return };
        if let Some(name) = user_config::undeclared(it.value, declared) {
            let fault = format!("uses the option `{name}`, which the manifest does not declare");
            self.breach(it, &fault, "add it to `userConfig`, or correct its name");
        }
    }

    fn paths(&mut self, it: Subject<'_>, shape: &Shape) {
        let items = it.value.items();
        items.iter().take(MOST_PATHS).for_each(|item| self.hold(it.item(item), shape));
        if items.len() > MOST_PATHS {
            let cause =
                format!("only the first {MOST_PATHS} entries of {} are checked", it.label());
            let diagnostic = Diagnostic::new(Code::EntryLimit, &cause).with_remedy("list fewer");
            self.faults.push(Fault { span: it.value.span(), cause, diagnostic });
        }
    }

    /// Where the path leads, if that is in a plugin that is at hand.
    fn inside(&mut self, it: Subject<'_>) -> Option<Utf8PathBuf> {
        let (dir, written) = (self.dir.as_ref()?, it.value.written());
        let path = join_plainly(dir, written);
        if path.starts_with(dir) {
            return Some(path);
        }
        let codes = (Code::PluginPathRefused, Code::ManifestIgnored);
        let remedy = Code::PluginPathRefused.remedy().unwrap_or_default();
        self.report(it, codes, format!("`{written}` leaves the plugin"), remedy);
        None
    }

    fn existing(&mut self, it: Subject<'_>) -> Option<Utf8PathBuf> {
        let (path, written) = (self.inside(it)?, it.value.written());
        if !links::is_missing(self.fs, &path, self.origin) {
            return Some(path);
        }
        let remedy = self.guess(written, "correct the path, or remove it");
        let cause = format!("`{written}` does not exist in the plugin's folder");
        self.report(it, (self.code, Code::PluginMissing), cause, &remedy);
        None
    }

    fn folder(&mut self, it: Subject<'_>) {
        // A link that git has checked out as text is a folder where the plugin is installed.
        let real =
            self.existing(it).and_then(|path| links::resolve(self.fs, &path, self.origin).ok());
        if real.is_some_and(|real| self.fs.kind(&real) == Some(FileKind::File)) {
            self.breach(it, "names a file", "name the folder that holds it");
        }
    }

    /// Warns of each of the plugin's scripts that a hook or a server in `value` runs, and that is not there.
    pub(super) fn scripts(&mut self, value: &Node) {
        let Some(dir) = self.dir.clone() else { return };
        for (span, script) in scripts::run_by(value, self.rules.roots) {
            if links::is_missing(self.fs, &join_plainly(&dir, &script), self.origin) {
                let cause = format!("this runs `{script}`, which the plugin does not have");
                let remedy = self.guess(&script, "add the file, or correct the path");
                let diagnostic = Diagnostic::new(Code::FileMissing, &cause).with_remedy(remedy);
                self.faults.push(Fault { span, cause, diagnostic });
            }
        }
    }

    /// The remedy for a path that leads nowhere.
    pub(super) fn guess(&self, written: &str, otherwise: &str) -> String {
        let path = written.trim_start_matches("./");
        let start = &written[..written.len() - path.len()];
        let dir = self.dir.as_ref().filter(|_| self.faults.len() < MOST_GUESSES);
        let meant =
            dir.and_then(|dir| Spelling::new(self.fs, dir).nearest(path.trim_end_matches('/')));
        meant.map_or(otherwise.to_owned(), |meant| did_you_mean(&format!("{start}{meant}")))
    }

    /// Reports that `it` has this `fault`, such as "has a space".
    pub(super) fn breach(&mut self, it: Subject<'_>, fault: &str, remedy: &str) {
        let cause = format!("{} {fault}", it.label());
        self.report(it, (self.code, Code::ManifestIgnored), cause, remedy);
    }

    fn report(&mut self, it: Subject<'_>, codes: (Code, Code), cause: String, remedy: &str) {
        let diagnostic = self.rules.verdict(it.outcome, codes, &cause).with_remedy(remedy);
        self.faults.push(Fault { span: it.value.span(), cause, diagnostic });
    }
}

fn choose(written: &str, words: &[&str]) -> String {
    let meant = text::near(written, words.iter().copied()).into_iter().next();
    meant.filter(|_| words.len() > 1).map_or_else(|| one_of(words), did_you_mean)
}

fn one_of(words: &[&str]) -> String {
    format!("write `{}`", words.join("` or `"))
}

fn did_you_mean(meant: &str) -> String {
    format!("did you mean `{meant}`?")
}
