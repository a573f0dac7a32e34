//! The integration tests, as one program, because each further one is linked anew.

mod documents;
mod head;
mod header;
mod loaders;
mod manual_only;
mod parsed_once;
