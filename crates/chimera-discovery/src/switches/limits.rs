//! The tools that a harness's settings take from its agents.

use chimera_model::{Name, Node, ToolRule};

/// Keys and values as the header of one of the harness's agents would have them.
pub(super) type Fields = Vec<(String, Node)>;

/// What one settings file says of its harness's agents' tools.
#[derive(Default)]
pub(super) struct Limits {
    pub(super) for_all: Fields,
    /// These follow the fields for all, and so may override them.
    pub(super) for_one: Vec<(Name, Fields)>,
    /// Denials that keep their scope.
    pub(super) exceptions: Vec<ToolRule>,
}

impl Limits {
    pub(super) fn is_empty(&self) -> bool {
        self.for_all.is_empty() && self.for_one.is_empty() && self.exceptions.is_empty()
    }

    /// How many rules it puts on one agent, at most.
    pub(super) fn len(&self) -> usize {
        let of_fields =
            |fields: &Fields| fields.iter().map(|(_, value)| count(value)).sum::<usize>();
        let of_one = self.for_one.iter().map(|(_, fields)| of_fields(fields)).max();
        self.exceptions.len() + of_fields(&self.for_all) + of_one.unwrap_or(0)
    }

    /// Each list of fields that holds for the agent called `exact`, which all of `names` find.
    pub(super) fn lists_for(&self, exact: &Name, names: &[Name]) -> Vec<Fields> {
        let own = self.for_one.iter().filter(|(name, _)| names.contains(name));
        let mut lists: Vec<Fields> =
            own.clone().map(|(_, fields)| [&self.for_all[..], fields].concat()).collect();
        // To the harness, a name in another case is another agent, so it overrides nothing.
        if !own.clone().any(|(name, _)| name.as_str() == exact.as_str()) {
            lists.push(self.for_all.clone());
        }
        lists
    }
}

/// How many scalars `value` holds.
fn count(value: &Node) -> usize {
    if let Some(items) = value.as_list() {
        items.iter().map(count).sum()
    } else if let Some(fields) = value.as_map() {
        fields.iter().map(|(_, value)| count(value)).sum()
    } else {
        1
    }
}
