use std::collections::BTreeMap;

use crate::keyword::keywords;

keywords! {
    /// A level of model, which the owner maps to a real one.
    pub enum Role {
        /// The cheapest.
        Weak = "weak",
        /// The everyday model.
        Mid = "mid",
        /// The most expensive.
        Top = "top",
    }
}

keywords! {
    /// A model family that an agent file may name.
    pub enum Alias {
        /// [`Role::Weak`] by default.
        Haiku = "haiku",
        /// [`Role::Mid`] by default.
        Sonnet = "sonnet",
        /// [`Role::Top`] by default.
        Opus = "opus",
        /// [`Role::Top`] by default.
        Fable = "fable",
    }
}

/// The owner's map from aliases to roles, and from roles to model ids.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Models {
    roles: BTreeMap<Alias, Role>,
    ids: BTreeMap<Role, String>,
}

impl Models {
    /// The role that `alias` stands for.
    pub fn role(&self, alias: Alias) -> Role {
        self.roles.get(&alias).copied().unwrap_or(match alias {
            Alias::Haiku => Role::Weak,
            Alias::Sonnet => Role::Mid,
            Alias::Opus | Alias::Fable => Role::Top,
        })
    }

    /// The model that plays `role`. `None` means the conversation's model.
    pub fn id(&self, role: Role) -> Option<&str> {
        self.ids.get(&role).map(String::as_str)
    }

    /// Makes `alias` stand for `role`.
    pub fn set_role(&mut self, alias: Alias, role: Role) {
        self.roles.insert(alias, role);
    }

    /// Makes the model `id` play `role`; `None` leaves it to the conversation's model.
    pub fn set_id(&mut self, role: Role, id: Option<String>) {
        match id {
            Some(id) => self.ids.insert(role, id),
            None => self.ids.remove(&role),
        };
    }
}
