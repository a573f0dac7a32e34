//! Writing agents in another harness's format.

#[expect(dead_code, reason = "nothing plans an export yet")]
mod translate;
