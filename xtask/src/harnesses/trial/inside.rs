//! Serves the stand-in and runs one program against it, inside the sandbox.

use std::fs::{self, File};
use std::net::Ipv4Addr;
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use oxhttp::model::{Body, Response, StatusCode};

use super::driver::{Driver, Launch};
use super::stand_in::{self, StandIn};
use super::wire::{Protocol, Request};
use super::{OUTCOME_FILE, Outcome, TRIAL_FILE, Trial};
use crate::write;

/// Every port is free in a network of one's own.
const PORT: u16 = 8099;

pub(super) fn run(driver: &'static Driver, program: &Utf8Path) -> Result<()> {
    let home = Utf8PathBuf::from(std::env::var("HOME")?);
    let project = Utf8PathBuf::try_from(std::env::current_dir()?)?;
    let trial: Trial = serde_json::from_slice(&fs::read(home.join(TRIAL_FILE))?)?;
    let mut ip = Command::new("ip");
    ip.args(["link", "set", "lo", "up"]).env("PATH", "/usr/sbin:/sbin:/usr/bin:/bin");
    ensure!(ip.status().context("this needs `ip`")?.success(), "loopback did not come up");

    let stand_in = Arc::new(Mutex::new(StandIn::new(driver, project.clone(), trial.clone())));
    serve(Arc::clone(&stand_in))?;

    // The sandbox made us root, and the programs treat root unlike their users.
    let mut command = Command::new("unshare");
    command.args(["--map-user=1000", "--map-group=1000", program.as_str()]);
    let launch = Launch {
        program,
        home: &home,
        project: &project,
        url: &format!("http://{}:{PORT}", Ipv4Addr::LOCALHOST),
        model: trial.model.as_deref().unwrap_or(driver.model),
        prompt: stand_in::MAIN_TASK,
    };
    (driver.launch)(&launch, &mut command)?;
    let log = home.join("printed");
    let file = File::create(&log)?;
    command.args(&trial.arguments).stdin(Stdio::null()).stdout(file.try_clone()?).stderr(file);
    command.status()?;

    let printed = String::from_utf8_lossy(&fs::read(log)?).into_owned();
    let stand_in = stand_in.lock().unwrap_or_else(PoisonError::into_inner);
    let (agents, opening) = (stand_in.findings(), stand_in.opening());
    let agents = agents.with_context(|| format!("the program printed:\n{printed}"))?;
    write(&home.join(OUTCOME_FILE), serde_json::to_string(&Outcome { agents, opening, printed })?)
}

fn serve(stand_in: Arc<Mutex<StandIn>>) -> Result<()> {
    let server = oxhttp::Server::new(move |request| {
        let path = request.uri().path().to_owned();
        let body = std::mem::take(request.body_mut()).to_vec().unwrap_or_default();
        let (Some(protocol), Ok(body)) = (Protocol::at(&path), serde_json::from_slice(&body))
        else {
            let mut response = Response::new(Body::empty());
            *response.status_mut() = StatusCode::NOT_FOUND;
            return response;
        };
        let request = Request::read(&path, &body);
        let (id, calls) = stand_in.lock().unwrap_or_else(PoisonError::into_inner).answer(request);
        let response = Response::builder().header("content-type", "text/event-stream");
        response.body(protocol.reply(&id, &calls).into()).unwrap_or_default()
    });
    server.bind((Ipv4Addr::LOCALHOST, PORT)).spawn()?;
    Ok(())
}
