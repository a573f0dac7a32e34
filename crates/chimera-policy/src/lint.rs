//! What is wrong with a rule in any session.

use chimera_model::{CanonicalTool, Code, Diagnostic, Kind, Origin, ToolPattern, ToolRule};

use crate::scope::{self, Flaw};

/// A warning if `rule`, which a definition of this `kind` lists, is dropped or can match nothing.
///
/// A skill's `allowed-tools` are not enforced here, so they are held only to what would fail in
/// Claude Code too.
pub fn lint_rule(rule: &ToolRule, kind: Kind, origin: &Origin) -> Option<Diagnostic> {
    let scope = rule.scope()?;
    let directories = scope::in_any_project(origin, None);
    let flaw = |pattern: &ToolPattern| {
        let tool = match pattern {
            // A name that is not known here may be the host's for a tool that takes a scope.
            ToolPattern::Named(name) => Some(CanonicalTool::named(name)?),
            _ => None,
        };
        let braces = scope::has_choice(tool, scope).then_some(Flaw::Braces);
        braces.or_else(|| scope::flaw(tool, scope, directories))
    };
    // A rule may name several tools, and is of use if its scope suits any of them.
    let flaws: Vec<Flaw> = rule.patterns().iter().map(flaw).collect::<Option<_>>()?;
    let flaw = flaws.first().filter(|flaw| kind == Kind::Agent || !flaw.is_ours_alone())?;
    let warning = Diagnostic::new(Code::ScopeUnusable, format!("`{rule}` allows nothing: {flaw}"));
    Some(match flaw {
        Flaw::ToolTakesNone => warning.with_remedy("did you mean a tool that takes one, such as `Read`? Without its scope, this rule allows the whole tool"),
        Flaw::Braces => warning.with_remedy("if each choice should be allowed, write one rule for each"),
        _ => warning,
    })
}
