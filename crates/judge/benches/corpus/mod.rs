//! What the benchmarks on a folder of problems share: choosing the problems, and counting.

use std::error::Error;
use std::path::{Path, PathBuf};

use judge_problem::files;
use rand::SeedableRng;
use rand::rngs::StdRng;
use rand::seq::SliceRandom;

pub(crate) type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Cargo starts a benchmark in its crate's folder, so a path is taken from the shell's.
pub(crate) fn from_shell(path: &Path) -> PathBuf {
    PathBuf::from(std::env::var_os("PWD").unwrap_or_default()).join(path)
}

/// The problems in `folders`, or else the bundled ones; at most `sample` of them, chosen by the seed.
pub(crate) fn problems(
    folders: &[PathBuf],
    sample: Option<usize>,
    seed: u64,
) -> Result<Vec<PathBuf>> {
    let bundled = [Path::new(env!("CARGO_MANIFEST_DIR")).join("../../testcases")];
    let folders = match folders {
        [] => &bundled,
        given => given,
    };
    let mut problems = Vec::new();
    for folder in folders {
        problems.extend(files::list(&from_shell(folder))?);
    }
    problems.retain(|it| it.is_dir());
    problems.shuffle(&mut StdRng::seed_from_u64(seed));
    problems.truncate(sample.unwrap_or(usize::MAX));
    problems.sort();
    Ok(problems)
}

/// For each figure in the order first met: how often it held, and how often it was measured.
pub(crate) struct Figures {
    counts: Vec<(&'static str, usize, usize)>,
    prints_misses: bool,
}

impl Figures {
    pub(crate) fn new(prints_misses: bool) -> Self {
        Self {
            counts: Vec::new(),
            prints_misses,
        }
    }

    pub(crate) fn count(&mut self, name: &'static str, holds: bool, subject: &Path) {
        let counts = &mut self.counts;
        let known = counts.iter().position(|it| it.0 == name);
        let at = known.unwrap_or_else(|| {
            counts.push((name, 0, 0));
            counts.len() - 1
        });
        counts[at].1 += usize::from(holds);
        counts[at].2 += 1;
        if self.prints_misses && !holds {
            println!("not among the {name}: {}", subject.display());
        }
    }

    pub(crate) fn print(&self) {
        for (name, held, measured) in &self.counts {
            let percent = 100.0 * *held as f64 / *measured as f64;
            println!("{name:58} {held:5} of {measured:5} {percent:6.1}%");
        }
    }
}
