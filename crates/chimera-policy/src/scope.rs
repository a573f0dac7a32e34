//! Scoped rules: `Bash(git *)`, `Edit(docs/**)`, `WebFetch(domain:x)` and `Agent(a, b)`.

use std::fmt;
use std::sync::OnceLock;

use camino::{Utf8Path, Utf8PathBuf};
use chimera_model::{CanonicalTool, Name};
use globset::{Glob, GlobBuilder, GlobSet};
use url::{Host, Url};

use crate::{Call, PathResolver, command};

/// Compiling a pattern takes time and stack in proportion to its length.
const LONGEST_PATH_PATTERN: usize = 256;
/// No system takes a longer path, and resolving one takes quadratic time.
const LONGEST_PATH: usize = 4096;

/// The scopes that one list puts on one tool. Each part of a call must match one of them.
#[derive(Clone, Debug)]
pub(crate) struct Limit {
    written: Vec<String>,
    allowed: Allowed,
}

#[derive(Clone, Debug)]
enum Allowed {
    Commands(Vec<command::Pattern>),
    Paths(Vec<PathPattern>),
    Domains(Vec<Domain>),
    Agents(Vec<Name>),
}

impl Limit {
    /// Reads the `scopes` of `tool`. One that cannot be enforced is left
    /// out, and with none left there is no limit that could make the tool safe.
    pub(crate) fn new(tool: Option<CanonicalTool>, scopes: &[&str]) -> Option<Limit> {
        fn read<T>(
            scopes: &[&str],
            written: &mut Vec<String>,
            parse: impl Fn(&str) -> Option<Vec<T>>,
        ) -> Vec<T> {
            let mut all = Vec::new();
            for scope in scopes {
                if let Some(parsed) = parse(scope).filter(|parsed| !parsed.is_empty()) {
                    written.push((*scope).to_owned());
                    all.extend(parsed);
                }
            }
            all
        }
        let mut written = Vec::new();
        let allowed = match tool? {
            CanonicalTool::Bash | CanonicalTool::Monitor | CanonicalTool::PowerShell => {
                Allowed::Commands(read(scopes, &mut written, |scope| {
                    Some(vec![command::Pattern::new(tool?.as_str(), scope, &|_| None).ok()?])
                }))
            }
            CanonicalTool::Read
            | CanonicalTool::Write
            | CanonicalTool::Edit
            | CanonicalTool::NotebookEdit
            | CanonicalTool::NotebookRead => Allowed::Paths(read(scopes, &mut written, |scope| {
                Some(vec![PathPattern::new(scope)?])
            })),
            CanonicalTool::WebFetch => Allowed::Domains(read(scopes, &mut written, |scope| {
                scope.split(',').map(Domain::new).collect()
            })),
            CanonicalTool::Agent => Allowed::Agents(read(scopes, &mut written, |scope| {
                Some(
                    scope
                        .split(',')
                        .map(str::trim)
                        .filter(|name| !name.is_empty())
                        .map(Name::from)
                        .collect(),
                )
            })),
            _ => return None,
        };
        (!written.is_empty()).then_some(Limit { written, allowed })
    }

    pub(crate) fn scopes(&self) -> impl Iterator<Item = &str> {
        self.written.iter().map(String::as_str)
    }

    /// Says why `call` is outside this limit, if it is.
    pub(crate) fn check(&self, call: &Call, resolver: &dyn PathResolver) -> Result<(), String> {
        let within = |allowed: bool, what: &str| {
            allowed.then_some(()).ok_or_else(|| format!("`{what}` is outside its scope ({self})"))
        };
        match &self.allowed {
            Allowed::Commands(patterns) => {
                each(&call.commands, "command", |command| command::check(patterns, command, self))
            }
            Allowed::Paths(patterns) => each(&call.paths, "path", |path| {
                let allows = |real: &Utf8Path| {
                    real.strip_prefix(resolver.project())
                        .is_ok_and(|inside| patterns.iter().any(|pattern| pattern.allows(inside)))
                };
                within(leads_only_to(path, resolver, allows), path.as_str())
            }),
            Allowed::Domains(domains) => each(&call.urls, "URL", |url| {
                within(
                    host_of(url)
                        .is_some_and(|host| domains.iter().any(|domain| domain.allows(&host))),
                    url,
                )
            }),
            Allowed::Agents(names) => each(&call.agents, "agent", |name| {
                within(names.contains(&name.as_str().into()), name)
            }),
        }
    }
}

/// Checks each of `items`, of which the call must have at least one.
pub(crate) fn each<T>(
    items: &[T],
    what: &str,
    check: impl FnMut(&T) -> Result<(), String>,
) -> Result<(), String> {
    if items.is_empty() {
        return Err(format!("the call names no {what}, so it cannot be held to its scope"));
    }
    items.iter().try_for_each(check)
}

/// Whether `path` ends up somewhere that `allows` accepts, however the host reads it.
pub(crate) fn leads_only_to(
    path: &Utf8Path,
    resolver: &dyn PathResolver,
    allows: impl Fn(&Utf8Path) -> bool,
) -> bool {
    // A host may expand `~`, and may drop `link/..` before the system follows the link.
    if path.as_str().starts_with('~')
        || path.as_str().contains('\0')
        || path.as_str().len() > LONGEST_PATH
    {
        return false;
    }
    let absolute = resolver.project().join(path);
    let Ok(tidied) = Utf8PathBuf::try_from(path_clean::clean(&absolute)) else { return false };
    let passes = |path: &Utf8Path| resolver.resolve(path).is_some_and(|real| allows(&real));
    passes(&absolute) && (tidied == absolute || passes(&tidied))
}

impl PartialEq for Limit {
    fn eq(&self, other: &Limit) -> bool {
        self.written == other.written
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.written.join(" or "))
    }
}

/// A gitignore-style pattern, from the project folder.
#[derive(Clone, Debug)]
struct PathPattern {
    glob: Glob,
    /// Compiled on first use, since listing agents makes a grant for each but checks no call.
    compiled: OnceLock<GlobSet>,
    folders_only: bool,
}

impl PathPattern {
    fn new(scope: &str) -> Option<PathPattern> {
        // These are Claude Code's forms for paths outside the project.
        let outside = scope.starts_with("//") || scope.starts_with('~');
        if outside || scope.is_empty() || scope.len() > LONGEST_PATH_PATTERN {
            return None;
        }
        let folder = scope.strip_suffix('/');
        let pattern = folder.unwrap_or(scope);
        let pattern = match pattern.strip_prefix("./").or(pattern.strip_prefix('/')) {
            Some(anchored) => anchored.to_owned(),
            None if pattern.contains('/') => pattern.to_owned(),
            None => format!("**/{pattern}"),
        };
        let glob = GlobBuilder::new(&pattern).literal_separator(true).build().ok()?;
        Some(PathPattern { glob, compiled: OnceLock::new(), folders_only: folder.is_some() })
    }

    /// A pattern that matches a folder allows all that is in it.
    fn allows(&self, path: &Utf8Path) -> bool {
        // A set, because a lone glob panics if it cannot be compiled. An empty set allows nothing.
        let compiled = self.compiled.get_or_init(|| GlobSet::new([&self.glob]).unwrap_or_default());
        let mut candidates = path.ancestors().skip(self.folders_only.into());
        candidates.any(|path| !path.as_str().is_empty() && compiled.is_match(path))
    }
}

#[derive(Clone, Debug)]
enum Domain {
    Exact(String),
    /// `*.example.com`, kept as `.example.com`.
    Below(String),
}

impl Domain {
    fn new(scope: &str) -> Option<Domain> {
        let host = |name: &str| {
            Some(
                Host::parse(name)
                    .ok()
                    .filter(|_| !name.contains('*'))?
                    .to_string()
                    .trim_end_matches('.')
                    .to_owned(),
            )
        };
        let name = scope.trim().strip_prefix("domain:")?.trim();
        match name.strip_prefix("*.") {
            Some(parent) => Some(Domain::Below(format!(".{}", host(parent)?))),
            None => host(name).map(Domain::Exact),
        }
    }

    fn allows(&self, host: &str) -> bool {
        match self {
            Domain::Exact(name) => host == name,
            Domain::Below(suffix) => host.ends_with(suffix),
        }
    }
}

/// The host of a web URL that every parser would read alike.
fn host_of(url: &str) -> Option<String> {
    if url.contains(|c: char| c == '\\' || c.is_control()) {
        return None;
    }
    let url = Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
    let has_credentials = !url.username().is_empty() || url.password().is_some();
    Some(url.host_str().filter(|_| !has_credentials)?.trim_end_matches('.').to_owned())
}
