//! All that is known of a client by its name. Each entry was seen in a run of the real program.

use chimera_prompt::PartSize;
use rmcp::model::Implementation;

/// How to answer one client.
#[derive(Clone, Copy)]
pub(crate) struct Client {
    pub(crate) instructions: Instructions,
    /// The most that a tool's result may hold.
    pub(crate) result: PartSize,
    pub(crate) typed_words: TypedWords,
}

/// How much of the instructions a client shows to its model.
#[derive(Clone, Copy)]
pub(crate) enum Instructions {
    /// This many characters.
    Whole(usize),
    /// This many characters of the first line.
    FirstLine(usize),
}

/// How a client passes on what a user types after the name of a prompt.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum TypedWords {
    /// It gives them all to the only argument.
    Together,
    /// It does so only if that argument is required, and then sends it even if it is empty.
    ToRequired,
    /// It gives one to each argument, drops the rest, and fails if a required argument gets none.
    OneEach,
}

/// This suits OpenCode and Copilot CLI, and has to do for a client that is not known.
const ANY: Client = Client {
    instructions: Instructions::Whole(8000),
    // Copilot CLI moves a result of over 20,480 bytes to a file, and OpenCode one of over 2,000 lines.
    result: PartSize { bytes: 20_000, lines: 1900 },
    typed_words: TypedWords::Together,
};

impl Client {
    pub(crate) fn of(info: Option<&Implementation>) -> Client {
        match info.map(|info| info.name.as_str()) {
            Some("claude-code") => Client {
                instructions: Instructions::Whole(2048),
                typed_words: TypedWords::OneEach,
                ..ANY
            },
            Some("codex-mcp-client") => Client {
                // More would only be paid for again with each tool that the model looks up.
                instructions: Instructions::FirstLine(250),
                // It cuts at 12,000 bytes for a model that is not in its catalog.
                result: PartSize { bytes: 11_500, ..ANY.result },
                ..ANY
            },
            Some("gemini-cli-mcp-client") => Client { typed_words: TypedWords::ToRequired, ..ANY },
            _ => ANY,
        }
    }
}
