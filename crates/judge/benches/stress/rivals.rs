//! The same work done the usual ways: by shell loops, and by oj.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant, SystemTime};

use serde_json::json;

use crate::workload::{Workload, in_repository, plain_python, workshop};
use crate::{Outcome, output_of};

/// With this variable Node.js reads certificates at each start, which would flatter the judge.
const SLOWS_NODE: &str = "NODE_EXTRA_CA_CERTS";

/// The commands of a workload's programs, built as a contestant would build them.
pub(crate) struct Programs {
    solution: Vec<String>,
    reference: Vec<String>,
    generator: Vec<String>,
}

impl Programs {
    pub(crate) fn build(workload: &Workload) -> Outcome<Self> {
        Ok(Self {
            solution: build(&in_repository(workload.solution), workload.language)?,
            reference: build(&in_repository(workload.reference), None)?,
            generator: build(&in_repository(workload.generator), None)?,
        })
    }

    /// Cases a second of so many loops side by side.
    pub(crate) fn shell_loops(&self, jobs: usize, duration: Duration) -> Outcome<f64> {
        let started = Instant::now();
        let start = |job| -> Outcome<_> {
            let folder = workshop().join(format!("loop-{job}"));
            fs::create_dir_all(&folder)?;
            let mut bash = Command::new("bash");
            bash.arg(in_repository("crates/judge/benches/stress/loop.sh"));
            bash.arg(duration.as_micros().to_string());
            for command in [&self.generator, &self.reference, &self.solution] {
                bash.arg(quoted(command)?);
            }
            bash.env_remove(SLOWS_NODE);
            Ok(bash.current_dir(folder).stdout(Stdio::piped()).spawn()?)
        };
        let mut cases = 0.0;
        for child in (0..jobs).map(start).collect::<Outcome<Vec<_>>>()? {
            let printed = String::from_utf8(child.wait_with_output()?.stdout)?;
            cases += printed
                .trim()
                .parse::<f64>()
                .map_err(|_| "a shell loop failed")?;
        }
        Ok(cases / started.elapsed().as_secs_f64())
    }

    /// Cases a second of `oj generate-input`, from its first finished case on.
    pub(crate) fn oj(&self, oj: &Path, jobs: usize, duration: Duration) -> Outcome<f64> {
        let mut child = Command::new(oj)
            .args(["generate-input", "-j", &jobs.to_string()])
            .args(["--hack-actual", &quoted(&self.solution)?])
            .args(["--hack-expected", &quoted(&self.reference)?])
            .arg(quoted(&self.generator)?)
            .current_dir(workshop())
            .env("XDG_CACHE_HOME", skip_update_check()?)
            .env_remove(SLOWS_NODE)
            .stdout(Stdio::piped())
            // The programs that it is running complain when it is killed.
            .stderr(Stdio::null())
            .spawn()?;
        let log = BufReader::new(child.stdout.take().ok_or("oj has no output")?);
        let (mut first, mut cases, mut rate) = (None, 0.0, None);
        for line in log.lines().map_while(Result::ok) {
            if line.contains("hack...") {
                let elapsed = first.get_or_insert_with(Instant::now).elapsed();
                if elapsed >= duration {
                    rate = Some(cases / elapsed.as_secs_f64());
                    break;
                }
                cases += 1.0;
            }
        }
        child.kill()?;
        child.wait()?;
        Ok(rate.ok_or("oj stopped early; it needs Python 3.11, or pass --no-oj")?)
    }
}

fn quoted(command: &[String]) -> Outcome<String> {
    Ok(shlex::try_join(command.iter().map(String::as_str))?)
}

fn build(source: &Path, language: Option<&str>) -> Outcome<Vec<String>> {
    let text = |path: &Path| path.to_string_lossy().into_owned();
    let name = source.file_name().ok_or("a source has no name")?;
    let built = workshop().join("built").join(name);
    fs::create_dir_all(&built)?;
    match language.or(source.extension().and_then(|ending| ending.to_str())) {
        Some("js" | "mjs") => Ok(vec!["node".into(), text(source)]),
        Some("pypy") => Ok(vec!["pypy3".into(), text(source)]),
        Some(ending @ ("cpp" | "rs")) => {
            let program = built.join("program");
            let (compiler, flags): (_, &[_]) = match ending {
                "rs" => ("rustc", &["-O", "--edition=2021"]),
                _ => ("g++", &["-O2"]),
            };
            output_of(
                Command::new(compiler)
                    .args(flags)
                    .arg(source)
                    .arg("-o")
                    .arg(&program),
            )?;
            Ok(vec![text(&program)])
        }
        Some("java") => {
            let copy = built.join("Main.java");
            fs::copy(source, &copy)?;
            output_of(Command::new("javac").arg(copy))?;
            Ok(vec![
                "java".into(),
                "-cp".into(),
                text(&built),
                "Main".into(),
            ])
        }
        _ => Ok(vec![
            text(&plain_python().join("bin/python3")),
            text(source),
        ]),
    }
}

/// Installs oj into a virtual environment of its own, once.
pub(crate) fn install_oj() -> Outcome<PathBuf> {
    let environment = workshop().join("oj");
    let oj = environment.join("bin/oj");
    if !oj.exists() {
        output_of(
            Command::new("python3")
                .args(["-m", "venv"])
                .arg(&environment),
        )?;
        let packages = ["install", "online-judge-tools==11.5.1", "setuptools"];
        output_of(Command::new(environment.join("bin/pip")).args(packages))?;
    }
    Ok(oj)
}

/// A cache folder which tells oj that it has just looked for updates, so it stays off the network.
fn skip_update_check() -> Outcome<PathBuf> {
    let cache = workshop().join("oj-cache");
    let now = SystemTime::now()
        .duration_since(SystemTime::UNIX_EPOCH)?
        .as_secs();
    let checked = json!({"time": now, "version": "0.0.0"});
    let record = json!({"online-judge-tools": checked, "online-judge-api-client": checked});
    fs::create_dir_all(cache.join("online-judge-tools"))?;
    fs::write(
        cache.join("online-judge-tools/pypi.json"),
        record.to_string(),
    )?;
    Ok(cache)
}
