//! The outcomes of searches, kept in the output folder so that none is made twice.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use judge_engine::Result;
use judge_engine::judging::Judged;
use judge_problem::files;
use judge_runner::Key;
use serde::{Deserialize, Serialize};

use super::secrets::SecretInputs;
use crate::report::Evidence;

/// The outcome of a search.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct SearchResult {
    /// The most time that a search has had.
    pub(super) budget: Duration,
    pub(super) cases: u64,
    pub(super) exhausted: bool,
    pub(super) evidence: Option<Evidence>,
    /// In place of `evidence`: a failure that is too like a secret test for a student to see.
    pub(super) withheld: Option<Evidence>,
    /// Tells later whether the input has become a secret test.
    pub(super) digest: Option<String>,
}

impl SearchResult {
    /// A longer search may take another path, so what was found before can be the better.
    fn or_shorter(self, earlier: Self) -> Self {
        let length = |result: &Self| {
            let evidence = result.evidence.as_ref();
            evidence.map_or(usize::MAX, |it| it.input.len())
        };
        match length(&earlier) < length(&self) {
            true => earlier,
            false => self,
        }
    }

    fn is_secret(&self, secrets: &SecretInputs) -> bool {
        let mut inputs = self.evidence.iter().map(|it| it.input.as_bytes());
        self.digest.iter().any(|it| secrets.all.has_digest(it))
            || inputs.any(|input| secrets.are_near(input))
    }
}

/// The kept searches of one problem.
pub(super) struct KeptSearches {
    pub(super) folder: PathBuf,
    /// A hash of what decides any input of the problem.
    pub(super) rules: Key,
    /// Whether to forget what earlier runs kept.
    pub(super) fresh: bool,
}

impl KeptSearches {
    /// The result kept for this program and this search of it, unless `budget` is more than it had. Then
    /// `search_anew` tries again, even after a search that ran to its end: a budget also limits each run.
    pub(super) fn get_or(
        &self,
        secrets: &SecretInputs,
        judged: &Judged,
        search: Key,
        budget: Duration,
        search_anew: impl FnOnce() -> Result<SearchResult>,
    ) -> Result<SearchResult> {
        let mut key = Key::of("feedback");
        key.add(&judged.program).add(judged.limits).add(search);
        key.add(&self.rules).add(secrets.all.is_empty());
        let path = self.folder.join(key.finish().as_str());
        let bytes = fs::read(&path).unwrap_or_default();
        let kept = serde_json::from_slice::<SearchResult>(&bytes)
            .ok()
            .filter(|result| !self.fresh && !result.is_secret(secrets))
            .unwrap_or_default();
        if kept.budget >= budget {
            tracing::debug!(
                program = judged.program,
                "an earlier search had as much time, and is reused"
            );
            return Ok(kept);
        }
        let result = SearchResult {
            budget,
            ..search_anew()?.or_shorter(kept)
        };
        if let Ok(bytes) = serde_json::to_vec(&result) {
            files::replace(&path, &bytes)?;
        }
        Ok(result)
    }
}
