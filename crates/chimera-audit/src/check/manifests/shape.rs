//! The words in which a harness's rules for a JSON file are written down.

use chimera_model::{Node, ScalarKind};

/// What a value has to be.
#[derive(Clone, Copy)]
pub(super) enum Shape {
    Any,
    Null,
    Bool,
    Number,
    Text,
    /// One of these texts.
    Word(&'static [&'static str]),
    /// A text that passes the test.
    Spelled(fn(&str) -> bool, Breach),
    /// Any value that passes the test.
    Such(fn(&Node) -> bool, Breach),
    /// Any value whose each `${user_config.NAME}` is declared in the plugin's manifest.
    DeclaredOptions,
    /// A path that does not leave the plugin.
    Inside,
    /// The path of something in the plugin.
    Path,
    /// The path of a folder in the plugin.
    Folder,
    /// The path of a JSON file in the plugin, which has this shape.
    File(&'static Shape),
    List(&'static Shape),
    /// One such value, or a list of them.
    OneOrMore(&'static Shape),
    /// An object with any keys, and such values.
    Map(&'static Shape),
    /// An object whose keys are these events, with such values. It may have others in vain.
    Events(&'static [&'static str], fn(&str) -> &'static Shape),
    /// An object with these keys. It may have others.
    Object(&'static [&'static [Key]]),
    /// An object with these keys, where any other has this outcome.
    Closed(&'static [&'static [Key]], Outcome),
    /// The first of these that is of the value's JSON type.
    Either(&'static [Shape]),
    /// Each of these in turn, up to the first that fails.
    All(&'static [Shape]),
    /// What a look at the value chooses.
    Chosen(fn(&Node) -> &'static Shape),
    /// A shape whose faults have another outcome than those around it.
    Else(Outcome, &'static Shape),
}

/// What is said of a value that fails a test, as in "`name` has a space", and the remedy.
#[derive(Clone, Copy)]
pub(super) struct Breach(pub(super) &'static str, pub(super) &'static str);

/// What a harness does about a fault.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Outcome {
    /// It refuses to validate, install or load the plugin.
    Rejects,
    /// It fails to install the plugin of a marketplace's entry, or to load all of it.
    RejectsEntry,
    /// It installs the plugin without the skills that the author meant it to have.
    LosesSkills,
    /// It loads the plugin without this file.
    SkipsFile,
    /// It loads the plugin without the hook that has this value.
    SkipsHook,
    /// It loads the plugin without the server that has this value.
    SkipsServer,
    /// It loads the plugin without this value.
    Ignores,
}

/// A key of an object.
#[derive(Clone, Copy)]
pub(super) struct Key {
    pub(super) name: &'static str,
    pub(super) shape: Shape,
    pub(super) is_required: bool,
}

pub(super) const fn must(name: &'static str, shape: Shape) -> Key {
    Key { name, shape, is_required: true }
}

pub(super) const fn may(name: &'static str, shape: Shape) -> Key {
    Key { name, shape, is_required: false }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum JsonType {
    Null,
    Bool,
    Number,
    Text,
    List,
    Object,
}

impl JsonType {
    pub(super) fn of(value: &Node) -> JsonType {
        match value.kind() {
            Some(ScalarKind::Null) => JsonType::Null,
            Some(ScalarKind::Bool) => JsonType::Bool,
            Some(ScalarKind::Integer | ScalarKind::Float) => JsonType::Number,
            Some(_) => JsonType::Text,
            None if value.as_list().is_some() => JsonType::List,
            None => JsonType::Object,
        }
    }

    pub(super) fn noun(self) -> &'static str {
        match self {
            JsonType::Null => "null",
            JsonType::Bool => "a boolean",
            JsonType::Number => "a number",
            JsonType::Text => "a string",
            JsonType::List => "a list",
            JsonType::Object => "an object",
        }
    }
}

impl Shape {
    /// The outcome of its faults, if that is not the one around it.
    pub(super) fn outcome(&self) -> Option<Outcome> {
        if let Shape::Else(outcome, _) = self { Some(*outcome) } else { None }
    }

    /// The types that it admits, as in "a string or a list". Nobody is advised to write null.
    pub(super) fn types(&self) -> String {
        use JsonType::*;
        let types =
            [Text, Number, Bool, List, Object].into_iter().filter(|json| self.admits(*json));
        Vec::from_iter(types.map(JsonType::noun)).join(" or ")
    }

    /// Whether a value of this type could have the shape.
    pub(super) fn admits(&self, json: JsonType) -> bool {
        use Shape::*;
        match self {
            Any | Such(..) | DeclaredOptions | Chosen(_) => true,
            Null => json == JsonType::Null,
            Bool => json == JsonType::Bool,
            Number => json == JsonType::Number,
            Text | Word(_) | Spelled(..) | Inside | Path | Folder | File(_) => {
                json == JsonType::Text
            }
            List(_) => json == JsonType::List,
            Map(_) | Events(..) | Object(_) | Closed(..) => json == JsonType::Object,
            OneOrMore(item) => json == JsonType::List || item.admits(json),
            Either(shapes) => shapes.iter().any(|shape| shape.admits(json)),
            All(shapes) => shapes.iter().all(|shape| shape.admits(json)),
            Else(_, shape) => shape.admits(json),
        }
    }
}
