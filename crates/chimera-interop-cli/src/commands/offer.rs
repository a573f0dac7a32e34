//! The host's tools, as the command line describes them.

use chimera_interop::{Offer, Tool};

use crate::args::SessionArgs;
use crate::failure::Failure;

const DEFAULT_TOOLS: &str =
    "Read,Glob,Grep,Edit,Write,NotebookEdit,Bash,WebFetch,WebSearch,TodoWrite,Skill,Agent";

pub(super) fn offer(args: &SessionArgs) -> Result<Offer, Failure> {
    let list = args.tools.as_ref().map_or(DEFAULT_TOOLS.to_owned(), |items| items.join(","));
    let (own, known): (Vec<&str>, Vec<&str>) =
        items(&list, ',').partition(|item| item.contains('='));
    let mut tools = args.vocabulary.tools(known);
    for item in own {
        tools.push(own_tool(item)?);
    }
    Ok(Offer::new(tools).authorizing_each_call())
}

fn items(list: &str, separator: char) -> impl Iterator<Item = &str> {
    list.split(separator).map(str::trim).filter(|item| !item.is_empty())
}

/// Reads `NAME=KIND`, or `NAME=KIND:A+B` for a tool that files call `A` and `B`.
fn own_tool(item: &str) -> Result<Tool, Failure> {
    let misuse = |why: &str| {
        Failure::Usage(format!(
            "--tools: write `{item}` as NAME=KIND or NAME=KIND:TOOL, such as sh=run:Bash; {why}"
        ))
    };
    let (name, meaning) = item.split_once('=').unwrap_or_default();
    let (kind, stands_for) = meaning.split_once(':').unwrap_or((meaning, name));
    let stands_for: Vec<&str> = items(stands_for, '+').collect();
    if name.is_empty() || stands_for.is_empty() {
        return Err(misuse("a name is missing"));
    }
    Tool::described(name.trim(), kind.trim(), stands_for).map_err(|why| misuse(&why.message))
}
