//! The integration tests, as one program, because each further one is linked anew.

mod head;
mod header;
mod loaders;
mod manual_only;
