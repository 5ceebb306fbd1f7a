//! Ten builds through the runner, from an empty cache and then from a full one, against the bare
//! compiler run ten times. Run it with `cargo bench -p judge-runner --bench builds`.

use std::error::Error;
use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use judge_runner::{
    Build, Cancel, DEFAULT_CACHE_CAP, Isolation, Languages, Runner, RunnerSettings, Source, probe,
};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const COUNT: u32 = 10;
/// A file's name, its text, and the bare compiler's command.
const PROGRAMS: [(&str, &str, &[&str]); 2] = [
    (
        "sort.cpp",
        include_str!("programs/sort.cpp"),
        &["g++", "-O2", "sort.cpp"],
    ),
    (
        "Sort.java",
        include_str!("programs/Sort.java"),
        &["javac", "Sort.java"],
    ),
];

fn main() -> Result<()> {
    judge_runner::serve_if_helper();
    let mut out = io::stdout();
    writeln!(
        out,
        "{COUNT} builds of     bare   sandboxed, empty cache   one cached build"
    )?;
    for (name, text, compiler) in PROGRAMS {
        let folder = tempfile::tempdir()?;
        let mut sources = Vec::new();
        let began = Instant::now();
        for number in 0..COUNT {
            let own = folder.path().join(number.to_string());
            fs::create_dir(&own)?;
            fs::write(own.join(name), format!("{text}// {number}\n"))?;
            sources.push(Source::new(own.join(name)));
            if !Command::new(compiler[0])
                .args(&compiler[1..])
                .current_dir(own)
                .status()?
                .success()
            {
                return Err(format!("{} failed", compiler[0]).into());
            }
        }
        let bare = began.elapsed();
        let cache = folder.path().join("cache");
        let empty = build(&cache, &sources)?;
        let cached = build(&cache, &sources[..1])?;
        let gain = bare.div_duration_f64(empty);
        writeln!(
            out,
            "{name:12} {bare:8.1?} {empty:10.1?} ({gain:.1}x as fast) {cached:16.1?}"
        )?;
    }
    Ok(())
}

/// The time that a new runner takes to start and to build these, one after another.
fn build(cache: &Path, sources: &[Source]) -> Result<Duration> {
    let mut levels = [Isolation::Full, Isolation::Basic].into_iter();
    let isolation = levels
        .find(|level| probe(*level).is_ok())
        .ok_or("no sandbox works here")?;
    let began = Instant::now();
    let runner = Runner::new(RunnerSettings {
        isolation,
        languages: Languages::builtin(),
        cache: cache.to_owned(),
        cache_cap: DEFAULT_CACHE_CAP,
        cancel: Cancel::new()?,
    })?;
    runner.expect(sources);
    for source in sources {
        if let Build::Failed(error) = runner.build(source)? {
            return Err(error.message.into());
        }
    }
    Ok(began.elapsed())
}
