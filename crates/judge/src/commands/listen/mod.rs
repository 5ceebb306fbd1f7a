//! `judge listen`.

mod http;
mod task;

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, TcpListener, TcpStream};
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, SyncSender};
use std::thread;
use std::time::Duration;

use clap::Args;
use judge_engine::Warning;
use judge_engine::inference::Inferred;
use judge_problem::Problem;
use serde_json::{Value, json};

use crate::context::Context;
use crate::report::words::count;
use crate::report::{inline, inline_path, json};
use crate::status::{Result, Status, Stop};
use http::Reply;
use task::Task;

/// The extension posts each problem to all of its ports, so one is enough.
const PORTS: [u16; 3] = [1327, 10043, 27121];
/// How many requests are read at once on each address. It bounds the memory that senders can take.
const READERS: usize = 8;

/// Take problems from the Competitive Companion browser extension
#[derive(Args)]
#[command(
    after_help = "Example:\n  judge listen      then press the extension's button on a problem's or a contest's page"
)]
pub(crate) struct Listen {
    /// The port on localhost [default: the first free one of 1327, 10043 and 27121]
    #[arg(long, value_name = "PORT")]
    port: Option<u16>,
    /// Stop after this many problems [default: go on until Ctrl-C]
    #[arg(long, value_name = "N")]
    count: Option<NonZeroUsize>,
}

/// A request that has been read, and the stream for its reply.
type Arrival = (TcpStream, Result<Task, Reply>);

impl Listen {
    pub(super) fn run(&self, context: &Context) -> Result {
        let problems = &context.workspace()?.problems;
        let (sender, arrivals) = mpsc::sync_channel(0);
        let port = self.listen(&sender)?;
        let shown = inline_path(problems);
        context.console.remark(format_args!(
            "Listening on 127.0.0.1:{port}. Problems go to {shown}; Ctrl-C stops."
        ));
        let mut taken = Vec::new();
        let outcome = loop {
            if let Err(stop) = context.check_cancelled() {
                break Err(stop.into());
            }
            if self.count.is_some_and(|count| taken.len() >= count.get()) {
                break Ok(Status::Passed);
            }
            let Ok((stream, request)) = arrivals.recv_timeout(Duration::from_millis(50)) else {
                continue;
            };
            let reply = match request.and_then(|task| take(context, problems, &task)) {
                Ok(entry) => {
                    taken.push(entry);
                    Reply::new("200 OK", "taken")
                }
                Err(refusal) => {
                    context.console.report(Warning::new(
                        "request-refused",
                        format!("a request was refused: {}", refusal.words),
                    ));
                    refusal
                }
            };
            reply.send(&stream);
        };
        context
            .console
            .record(|| json!({ "port": port, "problems": taken }));
        outcome
    }

    /// Starts the readers, and gives the port.
    fn listen(&self, sender: &SyncSender<Arrival>) -> Result<u16> {
        let ports = self.port.as_ref().map_or(&PORTS[..], std::slice::from_ref);
        let mut bound = Err(io::ErrorKind::AddrInUse.into());
        for &port in ports {
            bound = bound.or_else(|_: io::Error| TcpListener::bind((Ipv4Addr::LOCALHOST, port)));
        }
        let ports = ports
            .iter()
            .map(u16::to_string)
            .collect::<Vec<_>>()
            .join(", ");
        let failed = |error| {
            Stop::undecided(format!(
                "cannot listen on port {ports}: {error}; choose another with --port"
            ))
        };
        let listener = bound.map_err(failed)?;
        let port = listener.local_addr().map_err(failed)?.port();
        // `localhost` may mean either, and not every machine has the second.
        for listener in [listener]
            .into_iter()
            .chain(TcpListener::bind((Ipv6Addr::LOCALHOST, port)))
            .map(Arc::new)
        {
            for _ in 0..READERS {
                let (listener, sender) = (Arc::clone(&listener), sender.clone());
                thread::Builder::new()
                    .spawn(move || read_requests(&listener, &sender))
                    .map_err(failed)?;
            }
        }
        Ok(port)
    }
}

fn read_requests(listener: &TcpListener, sender: &SyncSender<Arrival>) {
    for stream in listener.incoming() {
        let Ok(stream) = stream else {
            // Out of descriptors, most likely: give the others time to finish.
            thread::sleep(Duration::from_millis(100));
            continue;
        };
        let Some(body) = http::read_post(&stream).transpose() else {
            continue;
        };
        let task = body.and_then(|body| Task::parse(&body).map_err(Reply::bad));
        if sender.send((stream, task)).is_err() {
            return;
        }
    }
}

/// It is not saved: a saved format is trusted, and a few examples give only a guess.
fn first_format(context: &Context, folder: &Path) -> Option<String> {
    let problem = Problem::read(context.workspace().ok()?, folder).ok()?;
    Some(Inferred::from_problem(&problem, None).ok()?.text)
}

fn take(context: &Context, problems: &Path, task: &Task) -> Result<Value, Reply> {
    let (folder, is_new) = task
        .save(problems)
        .map_err(|error| Reply::new("500 Internal Server Error", error.to_string()))?;
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    let state = match (is_new, task.interactive) {
        (false, _) => "here already, and left as it is".to_owned(),
        (true, Some(true)) => "interactive, so it needs an interactor and tests".to_owned(),
        (true, _) => format!(
            "{}; judge test FILE -p {name}",
            count(task.tests.len(), "example")
        ),
    };
    context
        .console
        .say(format_args!("{}: {}", inline(&task.name), inline(state)));
    let inferred = is_new.then(|| first_format(context, &folder)).flatten();
    if let Some(format) = &inferred {
        context.console.say(format_args!(
            "A first format, from the examples alone; judge infer -p {name} --save keeps it:"
        ));
        format
            .lines()
            .for_each(|line| context.console.say(format_args!("  {}", inline(line))));
    }
    Ok(json!({
        "problem": name,
        "title": task.name,
        "folder": json::path(&folder),
        "tests": task.tests.len(),
        "created": is_new,
    "inferred_format": inferred,
    }))
}
