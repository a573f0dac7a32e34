//! What third parties ask for, and what the owner has approved.
//!
//! The `inventory` finds the files, with one listing of the `repository`. All is shown that is not
//! `known` to be harmless: `definition` reads each skill or agent that is `found`, with its `files`, and `elsewhere` the
//! other files of a repository or plugin. Both use `keys` for what has keys, and `content` and `snippets` for the rest.
//! `status` sets the result against its `history` in the record, for a `report` or to `revoke`.

mod content;
mod definition;
mod elsewhere;
mod files;
mod found;
mod history;
mod inventory;
mod keys;
mod known;
mod report;
mod repository;
mod revoke;
mod snippets;
mod status;
