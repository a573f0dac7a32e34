//! The four protocols in which the programs talk to a model.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

const LAST_WORDS: &str = "Done.";

#[derive(Clone, Copy)]
pub(super) enum Protocol {
    Messages,
    Responses,
    ChatCompletions,
    GenerateContent,
}

/// What a program asks of the model.
#[derive(Default)]
pub(super) struct Request {
    pub(super) model: String,
    /// A tool in a namespace is `namespace.tool`.
    pub(super) tools: BTreeSet<String>,
    /// The system prompt, and each message that is neither the model's nor a tool's.
    pub(super) texts: Vec<String>,
    /// The descriptions of the tools and of their parameters.
    pub(super) manuals: Vec<String>,
    /// What the tools answered, by the id of the call.
    pub(super) answers: BTreeMap<String, String>,
}

pub(super) struct Call {
    pub(super) tool: String,
    /// An object, or a string for a tool that takes free text.
    pub(super) input: Value,
}

/// An id for a reply, and the calls that it makes, each with an id of its own.
pub(super) type Reply = (String, Vec<(String, Call)>);

impl Protocol {
    pub(super) fn at(path: &str) -> Option<Protocol> {
        match path.rsplit(['/', ':']).next()? {
            "messages" => Some(Protocol::Messages),
            "responses" => Some(Protocol::Responses),
            "completions" => Some(Protocol::ChatCompletions),
            "streamGenerateContent" => Some(Protocol::GenerateContent),
            _ => None,
        }
    }

    /// A stream of events that makes `calls`, each with its id, or ends the turn if there are none.
    pub(super) fn reply(self, id: &str, calls: &[(String, Call)]) -> String {
        let events = match self {
            Protocol::Messages => messages(id, calls),
            Protocol::Responses => responses(id, calls),
            Protocol::ChatCompletions => vec![chat_completion(id, calls)],
            Protocol::GenerateContent => vec![generated_content(calls)],
        };
        let frames = events.iter().map(|event| match event["type"].as_str() {
            Some(kind) => format!("event: {kind}\ndata: {event}\n\n"),
            None => format!("data: {event}\n\n"),
        });
        frames.collect()
    }
}

impl Request {
    /// Reads any of the protocols, which differ little and never use one key for two things.
    pub(super) fn read(path: &str, body: &Value) -> Request {
        let model = body["model"].as_str().or_else(|| path.rsplit(['/', ':']).nth(1));
        let mut request = Request { model: model.unwrap_or("").to_owned(), ..Request::default() };
        for key in ["system", "instructions", "systemInstruction", "messages", "input", "contents"]
        {
            request.add_message(&body[key]);
        }
        request.offer(&body["tools"]);
        request
    }

    fn add_message(&mut self, value: &Value) {
        let answer_to = ["tool_use_id", "tool_call_id", "call_id"].map(|key| value[key].as_str());
        let answer_to = answer_to.into_iter().flatten().next();
        if let Some(id) = answer_to.or(value["functionResponse"]["id"].as_str()) {
            let mut parts = Vec::new();
            collect(value, &["content", "text", "output", "error"], &mut parts);
            self.answers.insert(id.to_owned(), parts.join("\n"));
            return;
        }
        match value {
            Value::String(text) => self.texts.push(text.clone()),
            Value::Array(items) => items.iter().for_each(|item| self.add_message(item)),
            Value::Object(_) if value["type"] == "additional_tools" => self.offer(&value["tools"]),
            Value::Object(_) if value["role"] != "assistant" && value["role"] != "model" => {
                for key in ["content", "parts", "text", "encrypted_content"] {
                    self.add_message(&value[key]);
                }
            }
            _ => {}
        }
    }

    fn offer(&mut self, tools: &Value) {
        self.add_tools("", tools);
        // The provider keeps a deferred tool from the model until a search finds it.
        for tool in tools.as_array().into_iter().flatten() {
            if tool["defer_loading"] != true {
                collect(tool, &["description"], &mut self.manuals);
            }
        }
    }

    fn add_tools(&mut self, prefix: &str, tools: &Value) {
        for tool in tools.as_array().into_iter().flatten() {
            let kind = tool["type"].as_str().unwrap_or("");
            // A tool that the provider runs, such as `web_search`, has a type and no name.
            let name = tool["name"].as_str().or(tool[kind]["name"].as_str()).unwrap_or(kind);
            if let Some(declared) = tool.get("functionDeclarations") {
                self.add_tools(prefix, declared);
            } else if kind == "namespace" {
                self.add_tools(&format!("{name}."), &tool["tools"]);
            } else {
                self.tools.insert(format!("{prefix}{name}"));
            }
        }
    }
}

/// Adds each string that lies under one of `keys`, at any depth.
fn collect(value: &Value, keys: &[&str], found: &mut Vec<String>) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| collect(item, keys, found)),
        Value::Object(entries) => {
            for (key, value) in entries {
                match value {
                    Value::String(text) if keys.contains(&key.as_str()) => found.push(text.clone()),
                    _ => collect(value, keys, found),
                }
            }
        }
        _ => {}
    }
}

fn messages(id: &str, calls: &[(String, Call)]) -> Vec<Value> {
    let mut blocks = Vec::from_iter(calls.iter().map(|(id, Call { tool, input })| {
        let start = json!({"type": "tool_use", "id": id, "name": tool, "input": {}});
        (start, json!({"type": "input_json_delta", "partial_json": input.to_string()}))
    }));
    if calls.is_empty() {
        let words = json!({"type": "text_delta", "text": LAST_WORDS});
        blocks.push((json!({"type": "text", "text": ""}), words));
    }
    let usage = json!({"input_tokens": 1, "output_tokens": 1});
    let message = json!({
        "id": id, "type": "message", "role": "assistant", "model": "stand-in", "content": [],
        "usage": usage,
    });
    let mut events = vec![json!({"type": "message_start", "message": message})];
    for (index, (start, delta)) in blocks.into_iter().enumerate() {
        events.push(json!({"type": "content_block_start", "index": index, "content_block": start}));
        events.push(json!({"type": "content_block_delta", "index": index, "delta": delta}));
        events.push(json!({"type": "content_block_stop", "index": index}));
    }
    let reason = if calls.is_empty() { "end_turn" } else { "tool_use" };
    events.push(json!({"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage}));
    events.push(json!({"type": "message_stop"}));
    events
}

fn responses(id: &str, calls: &[(String, Call)]) -> Vec<Value> {
    let mut items = Vec::from_iter(calls.iter().map(|(id, Call { tool, input })| {
        let (namespace, name) = tool.split_once('.').unzip();
        let (kind, key, input) = match input {
            Value::String(text) => ("custom_tool_call", "input", text.clone()),
            _ => ("function_call", "arguments", input.to_string()),
        };
        let name = name.unwrap_or(tool);
        json!({"type": kind, "call_id": id, "namespace": namespace, "name": name, key: input})
    }));
    if calls.is_empty() {
        let content = json!([{"type": "output_text", "text": LAST_WORDS}]);
        items.push(json!({"type": "message", "role": "assistant", "content": content}));
    }
    let done = |item| json!({"type": "response.output_item.done", "item": item});
    let mut events = Vec::from_iter(items.into_iter().map(done));
    events.push(json!({"type": "response.completed", "response": {"id": id}}));
    events
}

fn chat_completion(id: &str, calls: &[(String, Call)]) -> Value {
    let made = calls.iter().enumerate().map(|(index, (id, Call { tool, input }))| {
        let (kind, call) = match input {
            Value::String(text) => ("custom", json!({"name": tool, "input": text})),
            _ => ("function", json!({"name": tool, "arguments": input.to_string()})),
        };
        json!({"index": index, "id": id, "type": kind, kind: call})
    });
    let (delta, reason) = match calls {
        [] => (json!({"role": "assistant", "content": LAST_WORDS}), "stop"),
        _ => (json!({"role": "assistant", "tool_calls": Value::from_iter(made)}), "tool_calls"),
    };
    json!({
        "id": id, "object": "chat.completion.chunk", "created": 0, "model": "stand-in",
        "choices": [{"index": 0, "delta": delta, "finish_reason": reason}],
        "usage": {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
    })
}

fn generated_content(calls: &[(String, Call)]) -> Value {
    let mut parts = Vec::from_iter(calls.iter().map(|(id, Call { tool, input })| {
        json!({"functionCall": {"id": id, "name": tool, "args": input}})
    }));
    if calls.is_empty() {
        parts.push(json!({"text": LAST_WORDS}));
    }
    json!({"candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}]})
}
