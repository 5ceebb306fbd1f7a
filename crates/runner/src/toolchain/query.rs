//! Asks an installed tool a question. This runs outside the sandbox, and never on anything from a
//! submission.

use std::ffi::OsStr;
use std::io::{self, Read, Seek};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use judge_sandbox::memory_file;

const TIMEOUT: Duration = Duration::from_secs(60);

/// What the tool prints on standard output, or else on standard error.
pub(super) fn query(tool: &Path, args: &[impl AsRef<OsStr>]) -> Result<String, String> {
    match run(tool, args) {
        Ok((true, [out, err])) => Ok(if out.is_empty() { err } else { out }),
        Ok((false, [out, err])) => {
            let said = err.lines().chain(out.lines()).next().unwrap_or("it failed");
            Err(format!("{} does not work ({said})", tool.display()))
        }
        Err(error) => Err(format!("{} does not start ({error})", tool.display())),
    }
}

fn run(tool: &Path, args: &[impl AsRef<OsStr>]) -> io::Result<(bool, [String; 2])> {
    // Files rather than pipes: a tool that leaves a daemon behind would hold a pipe open.
    let (out, err) = (memory_file("out")?, memory_file("err")?);
    let mut child = Command::new(tool)
        .args(args)
        .env("LC_ALL", "C.UTF-8")
        .env("GOTOOLCHAIN", "local")
        .env_remove("NODE_OPTIONS")
        .env_remove("JAVA_TOOL_OPTIONS")
        .env_remove("_JAVA_OPTIONS")
        .stdin(Stdio::null())
        .stdout(out.try_clone()?)
        .stderr(err.try_clone()?)
        .spawn()?;
    let deadline = Instant::now() + TIMEOUT;
    let status = loop {
        if let Some(status) = child.try_wait()? {
            break status;
        }
        if Instant::now() > deadline {
            child.kill()?;
            child.wait()?;
            return Err(io::ErrorKind::TimedOut.into());
        }
        std::thread::sleep(Duration::from_millis(1));
    };
    let read = |mut file: std::fs::File| {
        let mut bytes = Vec::new();
        file.rewind()?;
        file.take(1 << 20).read_to_end(&mut bytes)?;
        io::Result::Ok(String::from_utf8_lossy(&bytes).trim().to_owned())
    };
    Ok((status.success(), [read(out)?, read(err)?]))
}
