//! Messages as lines on blocking streams.
//!
//! A thread reads the input and hands each message to `rmcp`, whose answers the calling thread
//! writes. The reader waits for each answer before it reads on, so a client that sends faster than
//! it reads cannot fill the memory, and no request is unanswered when the input ends.
//!
//! The transport of `rmcp` has no such bound, and is silent about a line that is not JSON.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::{fmt, future, thread};

use chimera_fs::Decoded;
use rmcp::model::{
    ClientJsonRpcMessage, ClientRequest, ErrorData, JsonRpcMessage, RequestId, ServerJsonRpcMessage,
};
use rmcp::transport::Transport;
use rmcp::{RoleServer, ServerHandler, ServiceExt};
use serde::Deserializer;
use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde_json::Value;
use tokio::sync::mpsc::{self, Receiver, Sender, UnboundedReceiver, UnboundedSender};

use crate::output::Output;

/// Bytes in one message from the client.
const MESSAGE_BYTES: usize = 1 << 20;

enum Outgoing {
    Message(Box<ServerJsonRpcMessage>),
    /// The answers up to `BatchEnd` go into one array.
    BatchStart,
    BatchEnd,
    End(io::Result<()>),
}

/// Runs `handler` until the input ends.
pub(crate) fn serve(
    handler: impl ServerHandler,
    input: impl Read + Send + 'static,
    output: impl Write,
) -> io::Result<()> {
    let (to_handler, incoming) = mpsc::channel(1);
    let (to_writer, outgoing) = mpsc::unbounded_channel();
    let (to_intake, answered) = mpsc::unbounded_channel();
    let link = Link { incoming, to_writer: to_writer.clone() };
    let mut intake = Intake { to_handler, to_writer, answered };
    // It is not joined, because a read of standard input cannot be interrupted.
    thread::Builder::new().spawn(move || {
        let result = intake.read(BufReader::new(input));
        intake.to_writer.send(Outgoing::End(result)).ok();
        // The writer must end first, because `rmcp` fails if its input closes before a request.
        while intake.answered.blocking_recv().is_some() {}
    })?;
    let handle = async {
        handler.serve(link).await.map_err(io::Error::other)?.waiting().await?;
        io::Result::Ok(())
    };
    tokio::runtime::Builder::new_current_thread().enable_time().build()?.block_on(async {
        tokio::select! {
            biased;
            result = write(outgoing, output, to_intake) => result,
            result = handle => result,
        }
    })
}

async fn write(
    mut outgoing: UnboundedReceiver<Outgoing>,
    output: impl Write,
    to_intake: UnboundedSender<Option<RequestId>>,
) -> io::Result<()> {
    let mut output = Output::new(output);
    loop {
        match outgoing.recv().await.unwrap_or(Outgoing::End(Ok(()))) {
            Outgoing::Message(message) => {
                let json = serde_json::to_vec(&message)?;
                let id = match *message {
                    JsonRpcMessage::Response(response) => Some(response.id),
                    JsonRpcMessage::Error(error) => error.id,
                    _ => {
                        output.notify(json)?;
                        continue;
                    }
                };
                output.answer(json)?;
                to_intake.send(id).ok();
            }
            Outgoing::BatchStart => output.start_batch(),
            Outgoing::BatchEnd => output.end_batch()?,
            Outgoing::End(result) => return result,
        }
    }
}

struct Intake {
    to_handler: Sender<ClientJsonRpcMessage>,
    to_writer: UnboundedSender<Outgoing>,
    /// The id of each answer that has been written.
    answered: UnboundedReceiver<Option<RequestId>>,
}

impl Intake {
    fn read(&mut self, mut input: impl BufRead) -> io::Result<()> {
        while !self.to_writer.is_closed() {
            let mut line = Vec::new();
            if input.by_ref().take(MESSAGE_BYTES as u64 + 1).read_until(b'\n', &mut line)? == 0 {
                break;
            }
            let decoded = Decoded::new(&line);
            let json = decoded.as_str().trim_ascii();
            if line.len() > MESSAGE_BYTES && !line.ends_with(b"\n") {
                input.skip_until(b'\n')?;
                let problem = "the message is over the limit of 1 MiB; send less";
                self.refuse(json, ErrorData::invalid_request(problem, None));
            } else if decoded.first_invalid().is_some() {
                self.refuse(json, ErrorData::parse_error("the line is not valid text", None));
            } else if json.starts_with('[') {
                self.take_batch(json);
            } else if !json.is_empty() {
                self.take(json);
            }
        }
        Ok(())
    }

    /// Only the protocol of 2025-03-26 has batches, but no harm comes of answering one in another.
    fn take_batch(&mut self, json: &str) {
        match serde_json::from_str::<Vec<Value>>(json) {
            Ok(messages) if messages.is_empty() => {
                self.refuse(json, ErrorData::invalid_request("the batch is empty", None));
            }
            Ok(messages) => {
                self.to_writer.send(Outgoing::BatchStart).ok();
                messages.iter().for_each(|message| self.take(&message.to_string()));
                self.to_writer.send(Outgoing::BatchEnd).ok();
            }
            Err(error) => self.refuse(json, not_a_message(&error)),
        }
    }

    fn take(&mut self, json: &str) {
        match serde_json::from_str(json) {
            Ok(message) => self.pass_on(message),
            Err(error) => self.refuse(json, not_a_message(&error)),
        }
    }

    fn pass_on(&mut self, message: ClientJsonRpcMessage) {
        let awaited = match &message {
            JsonRpcMessage::Request(request) => match request.request {
                // A subscription is answered only when it ends.
                ClientRequest::SubscriptionsListenRequest(_) => None,
                _ => Some(request.id.clone()),
            },
            JsonRpcMessage::Notification(_) => None,
            // The server asks nothing, and `rmcp` would quit over an answer that came first.
            JsonRpcMessage::Response(_) | JsonRpcMessage::Error(_) => return,
        };
        if self.to_handler.blocking_send(message).is_ok() && awaited.is_some() {
            self.wait_for(&awaited);
        }
    }

    fn refuse(&mut self, json: &str, error: ErrorData) {
        let mut id = None;
        serde_json::Deserializer::from_str(json).deserialize_map(FindId(&mut id)).ok();
        let refusal = Box::new(JsonRpcMessage::error(error, id.clone()));
        self.to_writer.send(Outgoing::Message(refusal)).ok();
        self.wait_for(&id);
    }

    fn wait_for(&mut self, id: &Option<RequestId>) {
        while self.answered.blocking_recv().is_some_and(|answered| answered != *id) {}
    }
}

fn not_a_message(error: &serde_json::Error) -> ErrorData {
    if error.is_data() {
        ErrorData::invalid_request(format!("the line is no JSON-RPC 2.0 message: {error}"), None)
    } else {
        ErrorData::parse_error(format!("the line is not JSON: {error}"), None)
    }
}

/// Takes the `id` from an object, even if what follows it is cut off or broken.
struct FindId<'a>(&'a mut Option<RequestId>);

impl<'de> Visitor<'de> for FindId<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(key) = map.next_key::<String>()? {
            if key == "id" {
                return map.next_value().map(|id| *self.0 = id);
            }
            map.next_value::<IgnoredAny>()?;
        }
        Ok(())
    }
}

/// The ends of the channels that `rmcp` holds.
struct Link {
    incoming: Receiver<ClientJsonRpcMessage>,
    to_writer: UnboundedSender<Outgoing>,
}

impl Transport<RoleServer> for Link {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let sent = self.to_writer.send(Outgoing::Message(Box::new(message)));
        future::ready(sent.map_err(|_| io::ErrorKind::BrokenPipe.into()))
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        self.incoming.recv().await
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}
