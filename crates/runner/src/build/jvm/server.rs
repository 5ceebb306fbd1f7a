//! Compiles Java in a sandboxed JVM that is already running, which is several times quicker than
//! starting `javac`.
//!
//! The server is only a short cut. Whenever it does anything but answer in good time, it is dropped
//! and the build goes to `javac`, which then decides under the usual limits.

use std::collections::HashMap;
use std::fs;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsFd;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use judge_sandbox::{Blob, Process, Streams, Wakeup};

use crate::RunnerError;
use crate::build::workshop::{MAX_MESSAGES, Refusal, Tools};
use crate::cache::lock;
use crate::language::Family;
use crate::source::Bundle;

const SERVER: &str = "CompileServer.java";
const JVM_OPTIONS: &[&str] = &[
    "-XX:+UseSerialGC",
    "-XX:TieredStopAtLevel=1",
    "-XX:-UsePerfData",
    "-Xss64m",
    "-Xmx512m",
    "-Xms64m",
];
/// More than any ordinary submission takes, with the server's own start.
const PATIENCE: Duration = Duration::from_secs(10);
/// After this many servers in a row have failed, this JDK is taken to be unable to run one.
const MAX_FAILURES: usize = 2;

/// The running servers of each language.
#[derive(Debug, Default)]
pub(crate) struct Compilers(Mutex<HashMap<String, Arc<Pool>>>);

#[derive(Debug)]
struct Pool {
    slots: Vec<Mutex<Option<Server>>>,
    builds: AtomicUsize,
    failures: AtomicUsize,
}

impl Compilers {
    /// Writes the classes to `output`. `None` when this build is left to the language's own
    /// command.
    pub(in crate::build) fn compile(
        &self,
        tools: Tools<'_>,
        bundle: &Bundle,
        units: &[&String],
        output: &Path,
    ) -> Result<Option<Result<(), Refusal>>, RunnerError> {
        let Tools {
            runner, language, ..
        } = tools;
        let runs_no_processors = language.flags.iter().any(|flag| flag == "-proc:none");
        let is_plain = bundle.flags.is_empty() && bundle.jars.is_empty() && !language.own_compile;
        if language.family != Family::Java || !is_plain || !runs_no_processors {
            return Ok(None);
        }
        let pool = Arc::clone(
            lock(&self.0)
                .entry(language.name().to_owned())
                .or_insert_with(Pool::new),
        );
        let number = pool.builds.fetch_add(1, Ordering::Relaxed);
        // A server takes longer to start than `javac` does, so a build or two go without.
        let is_alone = number < 2 && runner.expected(language) < 3;
        if is_alone || pool.failures.load(Ordering::Relaxed) >= MAX_FAILURES {
            return Ok(None);
        }
        let free = pool.slots.iter().find_map(|slot| slot.try_lock().ok());
        let mut slot = free.unwrap_or_else(|| lock(&pool.slots[number % pool.slots.len()]));
        let mut server = match slot.take() {
            Some(server) => server,
            None => Server::start(tools)?,
        };
        let Ok(answer) = server.ask(bundle, units, PATIENCE.min(language.compile_time)) else {
            pool.failures.fetch_add(1, Ordering::Relaxed);
            return if runner.cancel().is_raised() {
                Err(RunnerError::Cancelled)
            } else {
                Ok(None)
            };
        };
        *slot = Some(server);
        pool.failures.store(0, Ordering::Relaxed);
        if !answer.compiled {
            // Anything but an error in a source, such as a crash of the compiler, is for `javac` to
            // confirm.
            return Ok(answer
                .messages
                .contains(": error: ")
                .then(|| Err(Refusal::plain(answer.messages))));
        }
        for (name, bytes) in answer.classes {
            let path = output.join(format!(
                "{}.class",
                name.replace('.', "/").trim_start_matches('/')
            ));
            if path
                .parent()
                .map_or(Ok(()), fs::create_dir_all)
                .and_then(|()| fs::write(&path, bytes))
                .is_err()
            {
                return Ok(None);
            }
        }
        Ok(Some(Ok(())))
    }
}

impl Pool {
    fn new() -> Arc<Self> {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Arc::new(Self {
            slots: (0..(cores / 4).clamp(1, 4))
                .map(|_| Mutex::default())
                .collect(),
            builds: AtomicUsize::new(0),
            failures: AtomicUsize::new(0),
        })
    }
}

#[derive(Debug)]
struct Server {
    process: Process,
    requests: PipeWriter,
    answers: PipeReader,
}

struct Answer {
    compiled: bool,
    messages: String,
    classes: Vec<(String, Vec<u8>)>,
}

impl Server {
    fn start(tools: Tools<'_>) -> Result<Self, RunnerError> {
        let mut layout = tools.toolchain.layout();
        layout.threads = 256;
        let mut words = vec![tools.toolchain.tool.home.join("bin/java").into()];
        words.extend(JVM_OPTIONS.iter().chain([&SERVER]).map(Into::into));
        words.extend(tools.language.flags.iter().map(Into::into));
        let mut command = tools.toolchain.command(words, tools.limits());
        command.files = vec![(
            SERVER.into(),
            Blob::from(include_bytes!("CompileServer.java").to_vec()),
        )];
        let pipe = || io::pipe().map_err(|cause| RunnerError::io("make a pipe", cause));
        let ((its_input, requests), (answers, its_output)) = (pipe()?, pipe()?);
        let streams = Streams {
            stdin: Some(its_input.into()),
            stdout: Some(its_output.into()),
            ..Streams::default()
        };
        Ok(Self {
            process: tools.runner.sandbox(&layout)?.start(&command, streams)?,
            requests,
            answers,
        })
    }

    /// The sandbox ends a server that takes too long, and that ends any read or write here.
    fn ask(
        &mut self,
        bundle: &Bundle,
        units: &[&String],
        patience: Duration,
    ) -> io::Result<Answer> {
        self.process
            .renew(patience, patience * 3)
            .map_err(io::Error::other)?;
        let mut request = Vec::from((units.len() as u32).to_be_bytes());
        for field in units
            .iter()
            .flat_map(|unit| [unit.as_bytes(), bundle.text(unit)])
        {
            request.extend((field.len() as u32).to_be_bytes());
            request.extend(field);
        }
        self.requests.write_all(&request)?;
        let event = self
            .process
            .watch(self.answers.as_fd(), None)
            .map_err(io::Error::other)?;
        if !matches!(event, Wakeup::Readable) {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let (compiled, messages) = (self.number()? == 1, self.text()?);
        let classes = (0..self.number()?).map(|_| Ok((self.text()?, self.field()?)));
        let classes = classes.collect::<io::Result<_>>()?;
        self.process
            .renew(Duration::MAX, Duration::MAX)
            .map_err(io::Error::other)?;
        Ok(Answer {
            compiled,
            messages,
            classes,
        })
    }

    fn number(&mut self) -> io::Result<u32> {
        let mut bytes = [0; 4];
        self.answers.read_exact(&mut bytes)?;
        Ok(u32::from_be_bytes(bytes))
    }

    fn field(&mut self) -> io::Result<Vec<u8>> {
        let length = self.number()?;
        if u64::from(length) > MAX_MESSAGES.get() {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        let mut bytes = vec![0; length as usize];
        self.answers.read_exact(&mut bytes)?;
        Ok(bytes)
    }

    fn text(&mut self) -> io::Result<String> {
        String::from_utf8(self.field()?).map_err(io::Error::other)
    }
}
