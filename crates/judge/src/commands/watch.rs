//! `--watch`: runs a command again whenever one of its sources is saved.
//!
//! The files are polled. They are few, and polling sees what file-system events miss: editors that
//! save by renaming, and folders shared with a virtual machine or over a network.

use std::path::PathBuf;
use std::time::{Duration, SystemTime};
use std::{fs, thread};

use judge_engine::runner::Source;

use crate::context::Context;
use crate::report::style::{FAINT, paint};
use crate::status::{Result, Status};

const POLL: Duration = Duration::from_millis(50);

/// Each file with its time and length, which a missing file lacks.
type Snapshot = Vec<(PathBuf, Option<(SystemTime, u64)>)>;

/// Ends only on Ctrl-C.
pub(super) fn repeat(context: &Context, sources: &[Source], run: impl Fn() -> Result) -> Result {
    let runner = context.engine()?.runner();
    loop {
        let files = sources.iter().flat_map(|source| {
            let mut files = runner.dependencies(source).unwrap_or_default();
            files.push(source.path.clone());
            files
        });
        // Taken before the run, so that a save during it is not missed.
        let mut seen = snapshot(files);
        match run() {
            Err(stop) if stop.status() == Status::Interrupted => return Err(stop),
            Err(stop) => context.console.complain(&stop),
            Ok(_) => {}
        }
        context
            .console
            .remark(paint(FAINT, "Watching for a save; Ctrl-C ends."));
        // After a change, one quiet interval shows that the editor has finished writing.
        let mut changed = false;
        loop {
            thread::sleep(POLL);
            context.check_cancelled()?;
            let now = snapshot(seen.iter().map(|(file, _)| file.clone()));
            if now == seen && changed {
                break;
            }
            changed |= now != seen;
            seen = now;
        }
        context.console.say("");
    }
}

fn snapshot(files: impl Iterator<Item = PathBuf>) -> Snapshot {
    let state = |file: &PathBuf| {
        fs::metadata(file)
            .and_then(|found| Ok((found.modified()?, found.len())))
            .ok()
    };
    files.map(|file| (file.clone(), state(&file))).collect()
}
