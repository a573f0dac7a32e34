//! The forms that a loader wants the values of an agent's keys in.

use chimera_model::{Diagnostic, Node, ScalarKind, text};

use super::file::refusal;

/// What a value must be.
#[derive(Clone, Copy)]
pub(crate) enum Form {
    Any,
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
    Either(&'static [Form]),
}

/// A key of a header, the form of its value, and a remedy that allows no more than was meant.
pub(crate) type Field = (&'static str, Form, &'static str);

/// The remedy for a value that must be a string.
pub(crate) const QUOTE: &str = "write it as text in quotes";

/// The part of a value that does not have its form.
struct Misfit<'a> {
    /// The keys that lead to it, from the innermost.
    keys: Vec<&'a str>,
    wanted: Form,
}

impl Form {
    pub(crate) fn fits(self, value: &Node) -> bool {
        self.misfit(value).is_none()
    }

    fn misfit(self, value: &Node) -> Option<Misfit<'_>> {
        let fits = match self {
            Form::Any => true,
            Form::Null => value.is_null(),
            Form::Text => value.as_text().is_some(),
            Form::Bool => value.as_bool().is_some(),
            Form::Number => number(value).is_some(),
            Form::Count => number(value).is_some_and(|n| n >= 1.0 && n.fract() == 0.0),
            Form::Word(words) => value.as_text().is_some_and(|word| words.contains(&word)),
            Form::Matching(passes, _) => value.as_text().is_some_and(passes),
            Form::List(item) => {
                value.as_list().is_some_and(|all| all.iter().all(|one| item.fits(one)))
            }
            Form::Map(known, other) if value.as_map().is_some() => {
                return value.fields().find_map(|(key, inner)| {
                    let form =
                        known.iter().find(|(name, _)| *name == key).map_or(other, |(_, form)| form);
                    let mut misfit = form.misfit(inner)?;
                    misfit.keys.push(key);
                    Some(misfit)
                });
            }
            Form::Map(..) => false,
            Form::Either(forms) => {
                let misfits: Option<Vec<_>> = forms.iter().map(|form| form.misfit(value)).collect();
                // The form that got furthest into the value is the one that was meant.
                match misfits?.into_iter().find(|misfit| !misfit.keys.is_empty()) {
                    Some(deepest) => return Some(deepest),
                    None => false,
                }
            }
        };
        (!fits).then(|| Misfit { keys: Vec::new(), wanted: self })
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
            Form::List(Form::Any | Form::Map(..)) => "a list".to_owned(),
            Form::List(item) => format!("a list in which each item is {}", item.describe()),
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
        let &(name, form, remedy) = fields.iter().find(|(name, ..)| *name == key.written())?;
        let Misfit { keys, wanted } = form.misfit(value)?;
        let path = Vec::from_iter([name].into_iter().chain(keys.into_iter().rev())).join(".");
        let problem = format!("its `{}` is not {}", text::shorten(&path, 60), wanted.describe());
        Some((key, refusal(problem, remedy)))
    })
}

/// The refusal for a header that lacks `key`.
pub(crate) fn missing(key: &str) -> Diagnostic {
    refusal(format!("it has no `{key}`"), "add one before its other keys")
}

/// The refusal for a `key` that the loader does not know. `how_to_restrict` is in its own words.
pub(crate) fn unknown(key: &str, how_to_restrict: &str) -> Diagnostic {
    refusal(
        format!("it has the unknown key `{}`", text::shorten(key, 40)),
        format!("remove it; if it restricts the agent, first {how_to_restrict}"),
    )
}
