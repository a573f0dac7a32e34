//! What third parties ask for, and what the owner has approved.
//!
//! The `inventory` finds the files, with one listing of the `repository`. `keys` reads the keys
//! that ask for something, wherever they stand: `definition` applies it to a skill or agent and
//! its `files`, and `elsewhere` to the settings files of a repository or plugin. The `report` sets
//! all that against the record of approvals.

mod codex_rules;
mod definition;
mod elsewhere;
mod files;
mod inventory;
mod keys;
mod report;
mod repository;
