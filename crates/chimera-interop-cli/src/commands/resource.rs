//! `skills read`.

use chimera_fs::Decoded;
use chimera_interop::view::ResourceFile;
use chimera_interop::{Kind, Utf8Path};
use chimera_model::limits::FILE_BYTES;

use crate::args::Invoker;
use crate::screen::CAUTION;
use crate::{App, Failure};

pub(super) fn read(
    app: &mut App<'_>,
    name: &str,
    path: &Utf8Path,
    actor: Invoker,
) -> Result<(), Failure> {
    let catalog = app.interop.scan_only(Kind::Skill);
    let session = super::skills::session(app);
    let skill = super::skills::find(app, &catalog, &session, name, actor)?;
    let bytes = match actor {
        Invoker::Owner => session.read_resource(skill, path)?,
        Invoker::Model => session.read_resource_for_model(&catalog, skill, path, FILE_BYTES)?,
    };
    let file = ResourceFile::new(skill, path, bytes, catalog.settings());
    if app.json {
        return Ok(app.screen.json(&file)?);
    }
    let text = Decoded::new(&file.bytes);
    if !app.process.stdout_is_terminal {
        app.screen.raw(&file.bytes)?;
    } else if text.first_invalid().is_none() {
        app.screen.document(text.as_str())?;
    } else {
        app.screen.aside(CAUTION, "not text", &format!("send {path} to a file or a pipe"));
    }
    app.screen.diagnostics(&file.diagnostics);
    Ok(())
}
