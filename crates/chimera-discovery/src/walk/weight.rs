//! Estimates of the memory that a definition holds, by which a scan and the cache keep to their bounds.

use chimera_model::{
    Agent, Diagnostic, Header, Name, Node, Skill, ToolAccess, ToolPattern, ToolRule, Value,
};

use crate::catalog::record::{Item, Record, WrittenAgent};

/// What a value costs besides its text: its place in a list that may be half empty, and an allocation.
const OVERHEAD: usize = 96;

pub(super) trait Weigh {
    fn weight(&self) -> usize;
}

impl Weigh for str {
    fn weight(&self) -> usize {
        OVERHEAD + self.len()
    }
}

impl Weigh for String {
    fn weight(&self) -> usize {
        OVERHEAD + self.capacity()
    }
}

impl<T: Weigh> Weigh for [T] {
    fn weight(&self) -> usize {
        self.iter().map(T::weight).sum()
    }
}

impl<T: Weigh + ?Sized> Weigh for Option<&T> {
    fn weight(&self) -> usize {
        self.map_or(0, T::weight)
    }
}

impl Weigh for Name {
    fn weight(&self) -> usize {
        // It is kept both as written and without case.
        2 * self.as_str().weight()
    }
}

impl Weigh for (String, Value) {
    fn weight(&self) -> usize {
        self.0.weight() + self.1.weight()
    }
}

impl Weigh for (String, Node) {
    fn weight(&self) -> usize {
        self.0.weight() + self.1.size()
    }
}

impl Weigh for Value {
    fn weight(&self) -> usize {
        match self {
            Value::List(items) => 2 * OVERHEAD + items.weight(),
            Value::Map(fields) => 2 * OVERHEAD + fields.weight(),
            scalar => scalar.as_str().unwrap_or_default().weight(),
        }
    }
}

impl Weigh for Header {
    fn weight(&self) -> usize {
        OVERHEAD + self.size()
    }
}

impl Weigh for ToolPattern {
    fn weight(&self) -> usize {
        match self {
            ToolPattern::Named(name) => name.weight(),
            ToolPattern::Mcp { server, tool, .. } => server.weight() + tool.weight(),
            _ => OVERHEAD,
        }
    }
}

impl Weigh for ToolRule {
    fn weight(&self) -> usize {
        OVERHEAD + self.name().weight() + self.scope().weight() + self.patterns().weight()
    }
}

impl Weigh for Diagnostic {
    fn weight(&self) -> usize {
        let (path, at) = (self.path(), self.location());
        let texts = [
            Some(self.problem()),
            self.remedy(),
            path.map(|path| path.as_str()),
            at.map(|at| at.excerpt()),
        ];
        texts.weight()
    }
}

impl Weigh for Skill {
    fn weight(&self) -> usize {
        [Some(self.description()), self.when_to_use(), self.argument_hint(), self.body()].weight()
            + self.arguments().weight()
            + self.allowed_tools().weight()
            + self.disallowed_tool_list().rules().weight()
            + [Some(self.header()), self.sidecar()].weight()
            + self.overrides().weight()
            + self.extra().weight()
    }
}

impl Weigh for Agent {
    fn weight(&self) -> usize {
        let listed = match self.tools() {
            ToolAccess::Listed(lists) => lists.iter().map(|list| list.weight()).sum(),
            _ => 0,
        };
        [Some(self.description()), Some(self.body()), self.model()].weight()
            + listed
            + self.denied().weight()
            + self.skills().weight()
            + self.notes().weight()
            + self.header().weight()
            + self.extra().weight()
    }
}

impl Weigh for Record {
    fn weight(&self) -> usize {
        const FIXED: usize = 1024;
        let held = match &self.item {
            Item::Skill(skill) => skill.weight(),
            Item::Agent(agent) => agent.weight(),
            Item::Refused(refusal) => match self.written.as_deref() {
                Some(WrittenAgent::Refused(header)) => refusal.1.weight() + header.weight(),
                _ => refusal.1.weight(),
            },
            Item::Alias(_) => 0,
        };
        // The path is also the cache's key, and the real one may be as long.
        let paths = 3 * self.origin().real_path().map_or(0, |path| path.as_str().len());
        // Each path that was hashed also has a key and a digest.
        let shared = self.pin.iter().flat_map(|pin| &pin.first_shared);
        let own = self.pin.iter().flat_map(|pin| &pin.stamps);
        let stamps = own.chain(shared.flat_map(|folder| &folder.stamps));
        let hashed: usize = stamps.map(|(path, _)| 2 * path.as_str().weight()).sum();
        let stamp =
            self.stamp.as_ref().map_or(0, |stamp| stamp.name.weight() + stamp.source.weight());
        FIXED + paths + hashed + stamp + self.name().weight() + self.diagnostics.weight() + held
    }
}
