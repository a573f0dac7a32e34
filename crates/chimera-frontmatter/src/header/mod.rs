//! From the text of a file to the entries of its header.
//!
//! [`split`] and [`titled`] find the header, and [`parse`] makes an [`Entry`] of each key. A [`Schema`]
//! says which keys a kind of file knows. What YAML refuses or misreads goes to [`recover`].
//! [`table`] makes the same entries of a TOML file. The definition keeps all of it as its
//! [`Header`](chimera_model::Header), with each restriction as it is [`settled`].

mod advice;
mod entry;
mod parse;
mod recover;
mod schema;
mod settled;
mod split;
pub(crate) mod table;
mod titled;
mod warn;

pub(crate) use advice::respell;
pub(crate) use entry::Entry;
pub(crate) use parse::ParsedHeader;
pub(crate) use recover::misplaced::{HeaderNeed, Searched};
pub(crate) use recover::tool_list;
pub(crate) use recover::wording::{is_restriction_value, speaks_of_restriction, without_comment};
pub(crate) use schema::{COMMON, Key, MANUAL_ONLY, Schema, Shape, fold, same_key, slips};
pub(crate) use split::{Document, check_encoding, evident_name};
