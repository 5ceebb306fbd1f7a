//! Compiles Java in a sandboxed JVM that is already running, which is several times quicker than
//! starting `javac`.
//!
//! The server only saves time. Whenever it does anything but answer in good time, it is dropped
//! and the build goes to `javac`, which then decides under the usual limits.

use std::collections::HashMap;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsFd;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use judge_sandbox::{Blob, Bytes, Limits, Process, Sandbox, Streams, Wakeup};

use crate::cache::lock;
use crate::error::RunnerError;
use crate::key::Key;
use crate::language::Language;
use crate::toolchain::Toolchain;

const SERVER: &str = "CompileServer.java";
const JVM_OPTIONS: &str =
    "-XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData -Xss64m -Xmx512m -Xms64m";
/// The largest class file, or text of messages, that is taken from a server.
const MAX_FIELD: Bytes = Bytes::mib(16);
/// More than any ordinary submission takes, with the server's own start.
const TIMEOUT: Duration = Duration::from_secs(10);
/// After this many servers in a row have failed, this JDK is taken to be unable to run one.
const MAX_FAILURES: usize = 2;

/// The running servers of each language.
#[derive(Debug, Default)]
pub(crate) struct CompileServers(Mutex<HashMap<String, Arc<ServerPool>>>);

#[derive(Debug)]
struct ServerPool {
    slots: Vec<Mutex<Option<CompileServer>>>,
    builds: AtomicUsize,
    failures: AtomicUsize,
}

impl CompileServers {
    /// Compiles `sources`, each a name and a text. `None` when this build is left to `javac`.
    pub(crate) fn compile(
        &self,
        language: &Language,
        announced_builds: usize,
        sources: &[(&str, &[u8])],
        start: impl FnOnce() -> Result<CompileServer, RunnerError>,
    ) -> Result<Option<ServerReply>, RunnerError> {
        let pool = Arc::clone(
            lock(&self.0)
                .entry(Key::of("compile server").add(language).finish().to_string())
                .or_insert_with(ServerPool::new),
        );
        let number = pool.builds.fetch_add(1, Ordering::Relaxed);
        // A server takes longer to start than `javac` does, so a build or two go without.
        let is_alone = number < 2 && announced_builds < 3;
        if is_alone || pool.failures.load(Ordering::Relaxed) >= MAX_FAILURES {
            return Ok(None);
        }
        let free = pool.slots.iter().find_map(|slot| slot.try_lock().ok());
        let mut slot = free.unwrap_or_else(|| lock(&pool.slots[number % pool.slots.len()]));
        let mut server = match slot.take() {
            Some(server) => server,
            None => start()?,
        };
        let answer = server.compile(sources, TIMEOUT.min(language.compile_time));
        if let Err(reason) = &answer {
            tracing::debug!(%reason, "the compile server failed, so javac decides");
            pool.failures.fetch_add(1, Ordering::Relaxed);
        } else {
            tracing::debug!("compiled in the compile server");
            *slot = Some(server);
            pool.failures.store(0, Ordering::Relaxed);
        }
        Ok(answer.ok())
    }
}

impl ServerPool {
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
pub(crate) struct CompileServer {
    process: Process,
    requests: PipeWriter,
    answers: PipeReader,
}

pub(crate) struct ServerReply {
    pub(crate) compiled: bool,
    pub(crate) messages: String,
    pub(crate) classes: Vec<(String, Vec<u8>)>,
}

impl CompileServer {
    pub(crate) fn start(
        sandbox: Sandbox,
        toolchain: &Toolchain,
        flags: &[String],
        limits: Limits,
    ) -> Result<Self, RunnerError> {
        let mut words = vec![toolchain.tool.home.join("bin/java").into()];
        words.extend(JVM_OPTIONS.split(' ').chain([SERVER]).map(Into::into));
        words.extend(flags.iter().map(Into::into));
        let mut command = toolchain.command(words, limits);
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
            process: sandbox.start(&command, streams)?,
            requests,
            answers,
        })
    }

    /// The sandbox ends a server that takes too long, and that ends any read or write here.
    fn compile(&mut self, sources: &[(&str, &[u8])], timeout: Duration) -> io::Result<ServerReply> {
        self.process
            .renew(timeout, timeout * 3)
            .map_err(io::Error::other)?;
        let mut request = Vec::from((sources.len() as u32).to_be_bytes());
        for field in sources
            .iter()
            .flat_map(|(name, text)| [name.as_bytes(), text])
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
        Ok(ServerReply {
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
        if u64::from(length) > MAX_FIELD.get() {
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
