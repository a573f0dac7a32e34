//! Serves a stand-in and runs one program against it, inside the sandbox.

use std::fs::{self, File};
use std::net::Ipv4Addr;
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use oxhttp::model::{Body, Response, StatusCode};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::driver::{Driver, Launch};
use super::stand_in::{self, StandIn};
use super::visitor::{Visit, Visitor};
use super::wire::{Protocol, Reply, Request};
use super::{OUTCOME_FILE, Outcome, TRIAL_FILE, Trial};
use crate::write;

/// Every port is free in a network of one's own.
const PORT: u16 = 8099;

pub(super) fn try_agents(driver: &'static Driver, program: &Utf8Path) -> Result<()> {
    let stage = Stage::open(program)?;
    let trial: Trial = stage.task()?;
    let stand_in =
        serve(StandIn::new(driver, stage.project.clone(), trial.clone()), StandIn::answer)?;
    let model = trial.model.as_deref().unwrap_or(driver.model);
    let launch = stage.launch(Some(model), stand_in::MAIN_TASK);
    let mut command = stage.command();
    (driver.launch)(&launch, &mut command)?;
    (driver.permit)(&launch, &mut command)?;
    let printed = stage.run(command.args(&trial.arguments))?;

    let stand_in = lock(&stand_in);
    let (agents, opening) = (stand_in.findings(), stand_in.opening());
    let agents = agents.with_context(|| format!("the program printed:\n{printed}"))?;
    stage.report(&Outcome { agents, opening, printed })
}

pub(super) fn visit(driver: &'static Driver, program: &Utf8Path) -> Result<()> {
    let stage = Stage::open(program)?;
    let Visit { typed, model, errand } = stage.task()?;
    let visitor = serve(Visitor::new(errand), Visitor::answer)?;
    let mut command = stage.command();
    (driver.launch)(&stage.launch(model.as_deref(), &typed), &mut command)?;
    let printed = stage.run(&mut command)?;
    stage.report(&lock(&visitor).transcript(printed))
}

struct Stage<'a> {
    program: &'a Utf8Path,
    home: Utf8PathBuf,
    project: Utf8PathBuf,
    url: String,
}

impl<'a> Stage<'a> {
    fn open(program: &'a Utf8Path) -> Result<Stage<'a>> {
        let mut ip = Command::new("ip");
        ip.args(["link", "set", "lo", "up"]).env("PATH", "/usr/sbin:/sbin:/usr/bin:/bin");
        ensure!(ip.status().context("this needs `ip`")?.success(), "loopback did not come up");
        Ok(Stage {
            program,
            home: std::env::var("HOME")?.into(),
            project: std::env::current_dir()?.try_into()?,
            url: format!("http://{}:{PORT}", Ipv4Addr::LOCALHOST),
        })
    }

    fn task<T: DeserializeOwned>(&self) -> Result<T> {
        Ok(serde_json::from_slice(&fs::read(self.home.join(TRIAL_FILE))?)?)
    }

    fn launch(&'a self, model: Option<&'a str>, prompt: &'a str) -> Launch<'a> {
        let Stage { program, home, project, url } = self;
        Launch { program, home, project, url, model, prompt }
    }

    fn command(&self) -> Command {
        // The sandbox made us root, and the programs treat root unlike their users.
        let mut command = Command::new("unshare");
        command.args(["--map-user=1000", "--map-group=1000", self.program.as_str()]);
        command
    }

    /// What `command` prints.
    fn run(&self, command: &mut Command) -> Result<String> {
        let log = self.home.join("printed");
        let file = File::create(&log)?;
        command.stdin(Stdio::null()).stdout(file.try_clone()?).stderr(file).status()?;
        Ok(String::from_utf8_lossy(&fs::read(log)?).into_owned())
    }

    fn report(&self, outcome: &impl Serialize) -> Result<()> {
        write(&self.home.join(OUTCOME_FILE), serde_json::to_string(outcome)?)
    }
}

fn lock<M>(model: &Mutex<M>) -> MutexGuard<'_, M> {
    model.lock().unwrap_or_else(PoisonError::into_inner)
}

fn serve<M: Send + 'static>(
    model: M,
    answer: fn(&mut M, Request) -> Reply,
) -> Result<Arc<Mutex<M>>> {
    let model = Arc::new(Mutex::new(model));
    let shared = Arc::clone(&model);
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
        let (id, calls) = answer(&mut lock(&shared), request);
        let response = Response::builder().header("content-type", "text/event-stream");
        response.body(protocol.reply(&id, &calls).into()).unwrap_or_default()
    });
    server.bind((Ipv4Addr::LOCALHOST, PORT)).spawn()?;
    Ok(model)
}
