//! `judge grade` beside an `xargs` script and beside pytest, and on a class ten times as large.
//!
//! `cargo bench -p judge --bench grade -- --help` lists the options.

#![allow(
    clippy::print_stdout,
    reason = "the figures are the benchmark's result"
)]

mod functions;

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::thread::sleep;
use std::time::{Duration, Instant};

use clap::{Parser, ValueEnum};
use serde_json::Value;

type Outcome<T> = Result<T, Box<dyn Error>>;

const TESTS: usize = 30;
const HERE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/grade");
const REMOTE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../testcases/remote");

/// Measures `judge grade`. Every run uses two cores and the best sandbox that works.
#[derive(Parser)]
struct Options {
    /// Only this part
    part: Option<Part>,
    /// The binary to measure
    #[arg(long, default_value = env!("CARGO_BIN_EXE_judge"))]
    judge: PathBuf,
    /// How many submissions the part `functions` has
    #[arg(long, default_value_t = 200)]
    functions: usize,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    /// 10 C++, 10 Java and 10 Python submissions, beside the script
    Class,
    /// 100 and 1,000 C submissions, a tenth of them wrong
    Scale,
    /// Python functions on 10 tests, beside pytest, which pip installs in a temporary folder
    Functions,
}

struct Bench {
    judge: PathBuf,
    folder: tempfile::TempDir,
}

struct Measured {
    seconds: f64,
    peak_megabytes: f64,
    sandbox: String,
}

fn main() -> Outcome<()> {
    let options = Options::parse();
    let bench = Bench {
        judge: options.judge,
        folder: tempfile::tempdir()?,
    };
    bench.lay_out_problem()?;
    let is_wanted = |part| options.part.is_none_or(|wanted| wanted == part);
    if is_wanted(Part::Class) {
        bench.class()?;
    }
    if is_wanted(Part::Scale) {
        bench.scale()?;
    }
    if is_wanted(Part::Functions) {
        bench.functions(options.functions)?;
    }
    Ok(())
}

impl Bench {
    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn write(&self, name: &str, text: impl AsRef<[u8]>) -> Outcome<()> {
        let path = self.path(name);
        fs::create_dir_all(path.parent().ok_or("no folder")?)?;
        Ok(fs::write(path, text)?)
    }

    /// `remote`, with 30 of its secret tests, from tiny to maximal.
    fn lay_out_problem(&self) -> Outcome<()> {
        let mut inputs = judge_problem::files::walk(&Path::new(REMOTE).join("data/secret"))?;
        inputs.retain(|path| path.extension().is_some_and(|ending| ending == "in"));
        for number in 0..TESTS {
            for ending in ["in", "ans"] {
                let bytes = fs::read(inputs[number * inputs.len() / TESTS].with_extension(ending))?;
                self.write(&format!("remote/data/secret/{number}.{ending}"), bytes)?;
            }
        }
        self.write(
            "remote/input.format",
            fs::read(Path::new(REMOTE).join("input.format"))?,
        )?;
        self.write(
            "remote/problem.toml",
            "reference = { builtin = \"remote\" }\n",
        )
    }

    fn class(&self) -> Outcome<()> {
        for (ending, opening) in [
            ("cpp", "#include <bits/stdc++.h>\n//"),
            ("java", "//"),
            ("py", "#"),
        ] {
            let source =
                fs::read_to_string(format!("{REMOTE}/submissions/accepted/digits.{ending}"))?;
            // The number makes each a program of its own to the judge's caches.
            for number in 0..10 {
                self.write(
                    &format!("class/s{number}-{ending}.{ending}"),
                    format!("{opening} {number}\n{source}"),
                )?;
            }
        }
        // Both sides use an empty environment. A version manager's shim, or the start-up hook of an
        // installed package, would cost the script more for each run than the program does.
        Command::new("python3")
            .args(["-m", "venv", "--without-pip"])
            .arg(self.path("python"))
            .status()?;
        let mut script = Command::new("bash");
        script
            .arg(format!("{HERE}/xargs.sh"))
            .args([self.path("class"), self.path("remote/data/secret")])
            .arg(self.path("python/bin/python3"));
        let began = Instant::now();
        let marks = String::from_utf8(script.output()?.stdout)?;
        let script = began.elapsed().as_secs_f64();
        if marks
            .lines()
            .filter(|line| line.ends_with(&format!(" {TESTS}")))
            .count()
            != 30
        {
            return Err(format!("the script did not accept all 30 programs:\n{marks}").into());
        }
        let first = self.grade("class", 30, 30 * TESTS)?;
        let again = self.grade("class", 30, 0)?;
        println!(
            "10 C++, 10 Java and 10 Python submissions on {TESTS} tests (sandbox: {})",
            first.sandbox
        );
        println!("  xargs -P2, no sandbox   {script:7.2} s");
        for (name, run, target) in [
            ("judge, empty cache", first, 1.5),
            ("judge, unchanged", again, 30.0),
        ] {
            println!(
                "  {name:<23} {:7.2} s  {:6.1} times as fast (target: {target})",
                run.seconds,
                script / run.seconds
            );
        }
        Ok(())
    }

    fn scale(&self) -> Outcome<()> {
        println!(
            "C submissions on {TESTS} tests, from an empty cache; each tenth is wrong and gets a counterexample"
        );
        let source = fs::read_to_string(format!("{HERE}/outward.c"))?;
        let mut seconds = Vec::new();
        for count in [100, 1000] {
            for number in 0..count {
                let wrong = u8::from(number % 10 == 0);
                self.write(
                    &format!("class{count}/s{number}.c"),
                    format!("#define SKIP_ZERO {wrong} // {number}\n{source}"),
                )?;
            }
            let run = self.grade(&format!("class{count}"), count / 10 * 9, count * TESTS)?;
            println!(
                "  {count:>4} submissions {:7.2} s  {:5.0} MB at the judge's peak (target: under 500)",
                run.seconds, run.peak_megabytes
            );
            seconds.push(run.seconds);
        }
        println!(
            "  ten times the class takes {:.1} times as long (target: about 10)",
            seconds[1] / seconds[0]
        );
        Ok(())
    }

    /// Grades a class with the default settings and a cache of its own, and checks that the work was done.
    fn grade(&self, class: &str, accepted: usize, runs: usize) -> Outcome<Measured> {
        self.grade_with(class, &["-p", "remote"], accepted, runs)
    }

    fn grade_with(
        &self,
        class: &str,
        flags: &[&str],
        accepted: usize,
        runs: usize,
    ) -> Outcome<Measured> {
        let printed = self.path("printed.json");
        let began = Instant::now();
        let mut judge = Command::new(&self.judge)
            .args([
                "grade",
                class,
                "-j",
                "2",
                "--json",
                "--out",
                &format!("{class}-marks"),
            ])
            .args(flags)
            .current_dir(self.folder.path())
            .env("VIRTUAL_ENV", self.path("python"))
            .env("XDG_CACHE_HOME", self.path(&format!("{class}-cache")))
            .stdout(fs::File::create(&printed)?)
            .spawn()?;
        let mut peak = 0.0_f64;
        while judge.try_wait()?.is_none() {
            peak = peak.max(peak_megabytes(judge.id()).unwrap_or(0.0));
            sleep(Duration::from_millis(5));
        }
        let seconds = began.elapsed().as_secs_f64();
        let report: Value = serde_json::from_slice(&fs::read(printed)?)?;
        let rows = report["submissions"].as_array().ok_or("no submissions")?;
        let passed = rows.iter().filter(|row| row["verdict"] == "AC").count();
        if passed != accepted || report["new_runs"] != runs {
            return Err(format!(
                "{class}: {passed} accepted in {} runs; error: {}",
                report["new_runs"], report["error"]
            )
            .into());
        }
        Ok(Measured {
            seconds,
            peak_megabytes: peak,
            sandbox: report["sandbox"].as_str().unwrap_or_default().to_owned(),
        })
    }
}

/// The kernel's high-water mark of a process's resident memory.
fn peak_megabytes(process: u32) -> Option<f64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let (_, rest) = status.split_once("VmHWM:")?;
    Some(rest.split_whitespace().next()?.parse::<f64>().ok()? * 1.024e-3)
}
