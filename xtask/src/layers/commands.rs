//! Finds text that tells its reader to run our binary, which a host's users may not have.

use super::source::Module;

/// The first literal of `module` that names a command of the binary, or a flag.
pub(super) fn named_in(module: &Module) -> Option<&String> {
    module.literals.iter().find(|literal| {
        literal.contains("chimera-interop ")
            || literal.contains("`chimera-interop")
            || literal.split("`--").skip(1).any(|rest| rest.starts_with(char::is_alphabetic))
    })
}
