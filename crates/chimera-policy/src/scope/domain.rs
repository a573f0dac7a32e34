//! The scopes of WebFetch.

use url::{Host, Url};

use super::Flaw;

#[derive(Clone, Debug)]
pub(super) enum Domain {
    Exact(String),
    /// `*.example.com`, kept as `.example.com`.
    Below(String),
}

/// What follows `domain:`.
pub(super) fn name_in(scope: &str) -> Option<&str> {
    scope.trim().strip_prefix("domain:").map(str::trim)
}

impl Domain {
    pub(super) fn list(scope: &str) -> Result<Vec<Domain>, Flaw> {
        scope.split(',').map(|one| Domain::new(one).ok_or(Flaw::NotADomain)).collect()
    }

    fn new(scope: &str) -> Option<Domain> {
        let host = |name: &str| {
            let host = Host::parse(name).ok().filter(|_| !name.contains('*'))?;
            Some(host.to_string().trim_end_matches('.').to_owned())
        };
        let name = name_in(scope)?;
        match name.strip_prefix("*.") {
            Some(parent) => Some(Domain::Below(format!(".{}", host(parent)?))),
            None => host(name).map(Domain::Exact),
        }
    }

    pub(super) fn allows(&self, host: &str) -> bool {
        match self {
            Domain::Exact(name) => host == name,
            Domain::Below(suffix) => host.ends_with(suffix),
        }
    }
}

/// The host of a web URL that every parser would read alike.
pub(super) fn host_of(url: &str) -> Option<String> {
    if url.contains(|c: char| c == '\\' || c.is_control()) {
        return None;
    }
    let url = Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
    let has_credentials = !url.username().is_empty() || url.password().is_some();
    Some(url.host_str().filter(|_| !has_credentials)?.trim_end_matches('.').to_owned())
}
