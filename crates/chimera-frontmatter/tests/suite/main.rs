//! The integration tests, as one program, because each further one is linked anew.

mod agent_verdicts;
mod documents;
mod head;
mod header;
mod loaders;
mod manual_only;
mod parsed_once;
