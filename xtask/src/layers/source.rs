//! What each file of a crate mentions, read from its tokens so that macro calls count too.

use std::collections::BTreeMap;
use std::fs;

use anyhow::{Context, Result, anyhow};
use camino::{Utf8Path, Utf8PathBuf};
use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// The segments of a path such as `crate::walk::Candidate`.
pub(super) type Path = Vec<String>;

/// A crate's modules by their paths, of which the root's is empty. Test code is left out.
pub(super) type Modules = BTreeMap<Path, Module>;

#[derive(Default)]
pub(super) struct Module {
    /// Its file, below `src`.
    pub(super) file: Utf8PathBuf,
    /// Each path that it imports for itself or spells in its code.
    pub(super) paths: Vec<Path>,
    /// What each name that it imports or re-exports stands for.
    pub(super) imports: BTreeMap<String, Path>,
    /// The methods that it calls with no argument.
    pub(super) bare_calls: Vec<String>,
    /// Its literals, as they are written. Doc comments are not among them.
    pub(super) literals: Vec<String>,
    pub(super) has_hidden_item: bool,
}

pub(super) fn read(src: &Utf8Path) -> Result<Modules> {
    let mut collector = Collector { src, modules: Modules::new() };
    collector.file(&[], "lib.rs".into())?;
    Ok(collector.modules)
}

struct Collector<'a> {
    src: &'a Utf8Path,
    modules: Modules,
}

impl Collector<'_> {
    fn file(&mut self, at: &[String], file: Utf8PathBuf) -> Result<()> {
        let path = self.src.join(&file);
        let text = fs::read_to_string(&path).with_context(|| format!("cannot read {path}"))?;
        self.module(at).file = file;
        self.tokens(at, text.parse().map_err(|error| anyhow!("{path}: {error}"))?)
    }

    fn module(&mut self, at: &[String]) -> &mut Module {
        self.modules.entry(at.to_vec()).or_default()
    }

    fn tokens(&mut self, at: &[String], stream: TokenStream) -> Result<()> {
        use TokenTree::{Group, Ident, Literal, Punct};

        let tokens: Vec<TokenTree> = stream.into_iter().collect();
        let mut rest = &tokens[..];
        let mut is_public = false;
        while let [first, after @ ..] = rest {
            let was_public = std::mem::take(&mut is_public);
            rest = match (first, after) {
                (
                    Punct(hash),
                    [Group(attribute), item @ ..] | [Punct(_), Group(attribute), item @ ..],
                ) if hash.as_char() == '#' => {
                    let text = attribute.stream().to_string().replace(' ', "");
                    self.module(at).has_hidden_item |=
                        !text.starts_with("doc=") && text.contains("doc(hidden");
                    // An error's message is in its attribute.
                    if text.starts_with("error(") {
                        self.module(at).literals.push(attribute.stream().to_string());
                    }
                    if text == "cfg(test)" { after_item(item) } else { item }
                }
                (Ident(word), _) if word == "pub" => {
                    is_public = true;
                    if let [Group(_), item @ ..] = after { item } else { after }
                }
                (Ident(word), [Ident(name), body, rest @ ..]) if word == "mod" => {
                    self.child(at, name.to_string(), body)?;
                    rest
                }
                (Ident(word), _) if word == "use" => {
                    let mut found = Vec::new();
                    let rest = paths(&[], after, &mut found);
                    let module = self.module(at);
                    // A re-export is no dependency: those who use it are led to its source.
                    module
                        .paths
                        .extend(found.iter().filter(|_| !was_public).map(|(_, path)| path.clone()));
                    module.imports.extend(found);
                    rest
                }
                (Punct(dot), [Ident(method), Group(arguments), rest @ ..])
                    if dot.as_char() == '.' && arguments.stream().is_empty() =>
                {
                    self.module(at).bare_calls.push(method.to_string());
                    rest
                }
                (Ident(_), _) if after_colons(after).is_some() => {
                    let mut found = Vec::new();
                    let rest = paths(&[], rest, &mut found);
                    self.module(at).paths.extend(found.into_iter().map(|(_, path)| path));
                    rest
                }
                (Literal(literal), _) => {
                    self.module(at).literals.push(literal.to_string());
                    after
                }
                (Group(group), _) => {
                    self.tokens(at, group.stream())?;
                    after
                }
                _ => after,
            };
        }
        Ok(())
    }

    fn child(&mut self, parent: &[String], name: String, body: &TokenTree) -> Result<()> {
        let at = [parent, &[name]].concat();
        if let TokenTree::Group(inline) = body {
            self.module(&at).file = self.module(parent).file.clone();
            return self.tokens(&at, inline.stream());
        }
        let stem = at.join("/");
        let is_folder = self.src.join(&stem).join("mod.rs").exists();
        self.file(&at, (stem + if is_folder { "/mod.rs" } else { ".rs" }).into())
    }
}

/// Adds each path of the tree that starts `tokens`, with the name that it binds.
fn paths<'a>(
    prefix: &[String],
    tokens: &'a [TokenTree],
    found: &mut Vec<(String, Path)>,
) -> &'a [TokenTree] {
    match tokens {
        [TokenTree::Ident(segment), rest @ ..] => {
            let mut path = prefix.to_vec();
            path.extend((segment != "self" || prefix.is_empty()).then(|| segment.to_string()));
            if let Some(rest) = after_colons(rest) {
                return paths(&path, rest, found);
            }
            let name = match rest {
                [TokenTree::Ident(word), name, ..] if word == "as" => name.to_string(),
                _ => path.last().cloned().unwrap_or_default(),
            };
            found.push((name, path));
            rest
        }
        [TokenTree::Group(group), rest @ ..] => {
            let inner: Vec<TokenTree> = group.stream().into_iter().collect();
            // A last comma leaves an empty branch, which is no glob.
            for branch in inner.split(|token| is(token, ',')).filter(|branch| !branch.is_empty()) {
                paths(prefix, branch, found);
            }
            rest
        }
        // A glob or a turbofish binds no name.
        _ => {
            found.push((String::new(), prefix.to_vec()));
            tokens
        }
    }
}

fn is(token: &TokenTree, mark: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == mark)
}

fn after_colons(tokens: &[TokenTree]) -> Option<&[TokenTree]> {
    let (colons, rest) = tokens.split_at_checked(2)?;
    colons.iter().all(|token| is(token, ':')).then_some(rest)
}

fn after_item(tokens: &[TokenTree]) -> &[TokenTree] {
    let end = tokens.iter().position(|token| match token {
        TokenTree::Group(group) => group.delimiter() == Delimiter::Brace,
        _ => is(token, ';'),
    });
    end.map_or(&[], |end| &tokens[end + 1..])
}
