//! JSON that is safe to print.

use std::io::{self, BufWriter, Write};

use chimera_model::text;
use serde::Serialize;

/// Writes `value` as it is serialised, so that a long listing is never held in memory.
pub(crate) fn write(output: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    let mut output = BufWriter::with_capacity(32 * 1024, Escaping(output));
    serde_json::to_writer_pretty(&mut output, value)?;
    output.write_all(b"\n")?;
    output.flush()
}

/// JSON may hold C1 controls and bidi characters raw, and a terminal would obey them.
///
/// The serialiser writes whole strings, and a `BufWriter` never splits one, so each write is UTF-8.
struct Escaping<'a>(&'a mut dyn Write);

impl Write for Escaping<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let json = str::from_utf8(bytes).map_err(io::Error::other)?;
        let mut copied = 0;
        for (at, c) in text::hidden(json) {
            self.0.write_all(&bytes[copied..at])?;
            for unit in c.encode_utf16(&mut [0; 2]) {
                write!(self.0, "\\u{unit:04x}")?;
            }
            copied = at + c.len_utf8();
        }
        self.0.write_all(&bytes[copied..]).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
