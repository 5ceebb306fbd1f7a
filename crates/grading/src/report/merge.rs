//! Joins the shards of a class.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use judge_engine::Result;

use super::ClassReport;
use super::Shard;
use crate::GradeError;

impl ClassReport {
    /// Joins the shards in these folders into the report that one run would have made.
    pub fn merge(folders: &[PathBuf]) -> Result<Self> {
        let mut seen: BTreeMap<u32, &Path> = BTreeMap::new();
        let mut whole: Option<(Self, Shard)> = None;
        for folder in folders {
            let refuse =
                |reason: String| GradeError::Merge(format!("{} {reason}", folder.display()));
            let part = Self::read(folder)?;
            let shard = part
                .shard
                .ok_or_else(|| refuse("is not a shard: it was graded without --shard".into()))?;
            if let Some(what) = whole
                .as_ref()
                .and_then(|(whole, _)| whole.differs_from(&part))
            {
                let first = folders[0].display();
                return Err(refuse(format!(
                    "does not match {first}: {what}; grade every shard with the same command"
                ))
                .into());
            }
            if let Some(other) = seen.insert(shard.index, folder) {
                return Err(refuse(format!(
                    "and {} are both shard {shard}: give each shard once",
                    other.display()
                ))
                .into());
            }
            match &mut whole {
                Some((whole, _)) => whole.append(part),
                None => whole = Some((part, shard)),
            }
        }
        let (mut whole, Shard { count, .. }) =
            whole.ok_or_else(|| GradeError::Merge("there are no shards to merge".into()))?;
        let missing = (1..=count).filter(|index| !seen.contains_key(index));
        let missing: Vec<String> = missing
            .take(20)
            .map(|index| Shard { index, count }.to_string())
            .collect();
        if !missing.is_empty() {
            let given = seen.len();
            return Err(GradeError::Merge(format!(
                "only {given} of {count} shards were given; missing: {}",
                missing.join(", ")
            ))
            .into());
        }
        whole.shard = None;
        whole.basis.class = None;
        whole.put_in_order();
        Ok(whole)
    }

    /// What keeps the rows of two reports from standing together, in words.
    fn differs_from(&self, other: &Self) -> Option<&'static str> {
        let (ours, theirs) = (&self.basis, &other.basis);
        let counts = [self, other].map(|report| report.shard.map(|shard| shard.count));
        let differences = [
            (
                self.judge != other.judge || ours.version != theirs.version,
                "another release of judge graded it",
            ),
            (
                counts[0] != counts[1],
                "the class was cut into another number of shards",
            ),
            (
                ours.problems != theirs.problems,
                "the problems, tests, weights, limits or flags differ",
            ),
            (
                ours.class != theirs.class,
                "the submissions or the roster differ, or the deadline does",
            ),
            (
                ours.corrections != theirs.corrections,
                "the corrections differ",
            ),
            (
                ours.penalty() != theirs.penalty(),
                "the late penalty differs",
            ),
            (
                ours.reveal_secret != theirs.reveal_secret,
                "only one has --reveal-secret",
            ),
            (ours.audit != theirs.audit, "only one has --audit"),
        ];
        differences
            .into_iter()
            .find_map(|(differs, what)| differs.then_some(what))
    }

    /// Adds the rows of `part`.
    pub(crate) fn append(&mut self, part: Self) {
        let strength = |sandbox: &str| {
            ["none", "basic", "full"]
                .iter()
                .position(|known| *known == sandbox)
        };
        if strength(&part.sandbox) < strength(&self.sandbox) {
            self.sandbox = part.sandbox;
        }
        for guesses in part.guesses {
            match self
                .guesses
                .iter_mut()
                .find(|it| it.problem == guesses.problem && it.format == guesses.format)
            {
                Some(known) => {
                    known.agreeing.extend(guesses.agreeing);
                    known.agreeing.sort();
                    known.agreeing.dedup();
                }
                None => self.guesses.push(guesses),
            }
        }
        self.starter = self.starter.take().or(part.starter);
        self.students.extend(part.students);
        self.submissions.extend(part.submissions);
    }
}
