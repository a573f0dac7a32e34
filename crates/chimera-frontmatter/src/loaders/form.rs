//! The forms that a loader wants the values of an agent's keys in.

use chimera_model::{Diagnostic, Node, ScalarKind, text};

use super::file::refusal;

/// What a value must be.
#[derive(Clone, Copy)]
pub(crate) enum Form {
    Any,
    /// Nothing fits, since the loader does not know the key.
    Known,
    Null,
    Text,
    Bool,
    Number,
    /// A whole number above zero.
    Count,
    Word(&'static [&'static str]),
    /// A string that passes the test, and the words for such a string.
    Matching(fn(&str) -> bool, &'static str),
    List(&'static Form),
    /// A map, with the forms of some keys and then the form of every other.
    Map(&'static [(&'static str, Form)], &'static Form),
    /// A map of that form which has each of these keys.
    With(&'static [&'static str], &'static Form),
    Either(&'static [Form]),
}

/// Keys of a header with spaces between them, the form of their values, and a remedy that allows no more than was meant.
pub(crate) type Field = (&'static str, Form, &'static str);

/// A map with any keys.
pub(crate) const MAP: Form = Form::Map(&[], &Form::Any);

/// The remedy for a value that must be a string.
pub(crate) const QUOTE: &str = "write it as text in quotes";

/// The part of a value that does not have its form.
struct Misfit {
    /// The way to it, such as `.args[0]`.
    path: String,
    wanted: Form,
}

impl Misfit {
    fn below(self, step: String) -> Misfit {
        Misfit { path: step + &self.path, ..self }
    }
}

impl Form {
    fn misfit(self, value: &Node) -> Option<Misfit> {
        let fits = match self {
            Form::Any => true,
            Form::Null => value.is_null(),
            Form::Text => value.as_text().is_some(),
            Form::Bool => value.as_bool().is_some(),
            Form::Number => number(value).is_some(),
            Form::Count => number(value).is_some_and(|n| n >= 1.0 && n.fract() == 0.0),
            Form::Word(words) => value.as_text().is_some_and(|word| words.contains(&word)),
            Form::Matching(passes, _) => value.as_text().is_some_and(passes),
            Form::List(item) if value.as_list().is_some() => {
                let mut items = value.items().iter().enumerate();
                return items
                    .find_map(|(at, one)| Some(item.misfit(one)?.below(format!("[{at}]"))));
            }
            Form::Map(known, other) if value.as_map().is_some() => {
                return value.fields().find_map(|(key, inner)| {
                    let form = known.iter().find(|(names, _)| names_key(names, key));
                    Some(
                        form.map_or(other, |(_, form)| form)
                            .misfit(inner)?
                            .below(format!(".{key}")),
                    )
                });
            }
            Form::With(keys, map) if keys.iter().all(|key| value.get(key).is_some()) => {
                return map.misfit(value);
            }
            Form::Either(forms) => {
                let misfits: Option<Vec<_>> = forms.iter().map(|form| form.misfit(value)).collect();
                // The form that got inside the value is the one that was meant.
                match misfits?.into_iter().find(|misfit| !misfit.path.is_empty()) {
                    Some(inside) => return Some(inside),
                    None => false,
                }
            }
            Form::Known | Form::List(_) | Form::Map(..) | Form::With(..) => false,
        };
        (!fits).then(|| Misfit { path: String::new(), wanted: self })
    }

    fn describe(self) -> String {
        match self {
            Form::Any => "a value".to_owned(),
            Form::Null => "blank".to_owned(),
            Form::Text => "a string".to_owned(),
            Form::Bool => "`true` or `false`".to_owned(),
            Form::Number => "a number".to_owned(),
            Form::Count => "a whole number above 0".to_owned(),
            Form::Word(words) => format!("one of `{}`", words.join("`, `")),
            Form::Matching(_, what) => what.to_owned(),
            Form::Known => "a known key".to_owned(),
            Form::List(_) => "a list".to_owned(),
            Form::With(keys, _) => format!("a map with `{}`", keys.join("`, `")),
            Form::Map(..) => "a map".to_owned(),
            Form::Either(forms) => {
                let stated = forms.iter().filter(|form| !matches!(form, Form::Null));
                Vec::from_iter(stated.map(|form| form.describe())).join(", or ")
            }
        }
    }
}

fn number(value: &Node) -> Option<f64> {
    match value.kind()? {
        ScalarKind::Integer => value.as_integer().map(|whole| whole as f64),
        ScalarKind::Float => value.written().parse().ok().filter(|n: &f64| n.is_finite()),
        _ => None,
    }
}

/// The first key of `header` whose value is not as `fields` want it, and the refusal for that.
///
/// It quotes no value, since one may be a token.
pub(crate) fn mistyped<'a>(header: &'a Node, fields: &[Field]) -> Option<(&'a Node, Diagnostic)> {
    header.as_map()?.iter().find_map(|(key, value)| {
        let &(_, form, remedy) =
            fields.iter().find(|(names, ..)| names_key(names, key.written()))?;
        let Misfit { path, wanted } = form.misfit(value)?.below(key.written().to_owned());
        let problem = format!("its `{}` is not {}", text::shorten(&path, 60), wanted.describe());
        Some((key, refusal(problem, remedy)))
    })
}

/// The refusal for a header that lacks `key`.
pub(crate) fn missing(key: &str) -> Diagnostic {
    refusal(format!("it has no `{key}`"), "add one before its other keys")
}

/// The first key of `header` that is none of `fields`, and the refusal for that.
///
/// `how_to_restrict` is what to do before a restriction is removed.
pub(crate) fn unknown<'a>(
    header: &'a Node,
    fields: &[Field],
    how_to_restrict: &str,
) -> Option<(&'a Node, Diagnostic)> {
    let is_known = |key: &Node| fields.iter().any(|(names, ..)| names_key(names, key.written()));
    let (key, _) = header.as_map()?.iter().find(|(key, _)| !is_known(key))?;
    let problem = format!("it has the unknown key `{}`", text::shorten(key.written(), 40));
    Some((
        key,
        refusal(problem, format!("remove it; if it restricts the agent, first {how_to_restrict}")),
    ))
}

fn names_key(names: &str, key: &str) -> bool {
    names.split_whitespace().any(|name| name == key)
}
