//! How `similar`, `grade` and `merge` compare a class.

use std::path::PathBuf;

use clap::Args;
use judge_engine::Engine;
use judge_grading::{SimilarityOptions, read_given};
use judge_problem::Problem;

use crate::status::{Result, Stop};

#[derive(Args)]
#[command(next_help_heading = "Who copied")]
pub(crate) struct SimilarityFlags {
    /// Code that everyone was given, which is no sign of copying: a file, folder or archive
    #[arg(long, value_name = "PATH")]
    pub(crate) starter: Vec<PathBuf>,
    /// List every pair, not only the suspect ones
    #[arg(long)]
    all: bool,
}

impl SimilarityFlags {
    pub(crate) fn is_given(&self) -> bool {
        self.all || !self.starter.is_empty()
    }

    /// The files that `problems` supply count as starter code too.
    pub(crate) fn options<'a>(
        &self,
        engine: &Engine,
        problems: impl IntoIterator<Item = &'a Problem>,
    ) -> Result<SimilarityOptions> {
        let mut starter = Vec::new();
        for path in &self.starter {
            let given = read_given(engine, path)?;
            if given.is_empty() {
                return Err(Stop::mistake(format!(
                    "the starter {} holds no C, C++, Java or Python code",
                    path.display()
                )));
            }
            starter.extend(given);
        }
        for path in problems.into_iter().flat_map(|it| &it.supplied) {
            starter.extend(read_given(engine, path)?);
        }
        Ok(SimilarityOptions {
            starter,
            all: self.all,
        })
    }
}
