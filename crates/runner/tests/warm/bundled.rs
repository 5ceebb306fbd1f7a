//! Every bundled submission, warm and cold, on its problem's tests.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use judge_runner::{Limits, Mode, Source};

use crate::pair::{LIMITS, Pair, isolations, job, no_deadline, thorough};

/// How many of a problem's inputs run, shortest first, unless the tests are thorough.
const QUICK_INPUTS: usize = 3;
/// A run that takes longer is too near the time limit to end the same way each time.
const SLOW: Duration = Duration::from_millis(200);

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for path in fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        files.extend(if path.is_dir() {
            files_under(&path)
        } else {
            vec![path]
        });
    }
    files.sort();
    files
}

#[test]
fn every_bundled_submission_does_the_same_warm_and_cold() {
    let mut compared = 0;
    for problem in
        fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../testcases")).unwrap()
    {
        let problem = problem.unwrap().path();
        if !problem.is_dir() {
            continue;
        }
        let mut inputs = files_under(&problem.join("data"));
        inputs.retain(|path| path.extension().is_some_and(|extension| extension == "in"));
        let mut jobs: Vec<_> = inputs
            .iter()
            .map(|path| job(fs::read(path).unwrap()))
            .collect();
        jobs.sort_by_key(|job| job.input.len());
        jobs.dedup_by_key(|job| job.input.clone());
        jobs.truncate(if thorough() { usize::MAX } else { QUICK_INPUTS });

        for path in files_under(&problem.join("submissions")) {
            let limits = Limits {
                cpu: SLOW * 4,
                ..LIMITS
            };
            let Some(mut pair) = Pair::open(&Source::new(&path), isolations()[0], limits) else {
                continue;
            };
            for (index, job) in jobs.iter().enumerate() {
                let job = std::slice::from_ref(job);
                if pair.host.run(job, no_deadline()).unwrap()[0].usage.cpu > SLOW {
                    break;
                }
                pair.compare(job, &format!("{}, input {index}", path.display()));
                compared += 1;
            }
            assert_eq!(pair.warmed.mode(), Mode::Reset, "{}", path.display());
        }
    }
    assert!(compared > 0);
}
