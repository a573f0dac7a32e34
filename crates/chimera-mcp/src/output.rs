//! Writing messages as lines, and the answers to a batch as one line.

use std::io::{self, Write};

pub(crate) struct Output<W> {
    stream: W,
    batch: Option<Batch>,
}

/// Each answer is written as it comes, so that a batch takes no more memory than one request.
#[derive(Default)]
struct Batch {
    has_answers: bool,
    /// These wait until the line of answers ends.
    notifications: Vec<Vec<u8>>,
}

impl<W: Write> Output<W> {
    pub(crate) fn new(stream: W) -> Output<W> {
        Output { stream, batch: None }
    }

    pub(crate) fn answer(&mut self, json: Vec<u8>) -> io::Result<()> {
        let Some(batch) = &mut self.batch else { return self.end_line(json) };
        self.stream.write_all(if batch.has_answers { b"," } else { b"[" })?;
        batch.has_answers = true;
        self.stream.write_all(&json)
    }

    pub(crate) fn notify(&mut self, json: Vec<u8>) -> io::Result<()> {
        let Some(batch) = &mut self.batch else { return self.end_line(json) };
        batch.notifications.push(json);
        Ok(())
    }

    pub(crate) fn start_batch(&mut self) {
        self.batch = Some(Batch::default());
    }

    /// A batch without requests gets no answer, not even an empty one.
    pub(crate) fn end_batch(&mut self) -> io::Result<()> {
        let Batch { has_answers, notifications } = self.batch.take().unwrap_or_default();
        if has_answers {
            self.end_line(b"]".into())?;
        }
        notifications.into_iter().try_for_each(|json| self.end_line(json))
    }

    fn end_line(&mut self, mut json: Vec<u8>) -> io::Result<()> {
        json.push(b'\n');
        self.stream.write_all(&json)?;
        self.stream.flush()
    }
}
