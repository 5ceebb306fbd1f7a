//! Scores as `test_group.yaml` gives them: `secret`, and one level of groups below it.

use super::data::DataFolder;
use super::yaml::words;
use crate::check::Worth;
use crate::error::Result;
use crate::read::package_folder::PackageFolder;
use crate::score::{Aggregation, GroupPolicy, Marking, Rubric, RubricPart, ScoredTest};
use crate::test::{SAMPLE, SECRET, Test};

/// How a folder scores, with the defaults filled in.
#[derive(Clone, Copy)]
struct GroupScale {
    /// `None` if it is unbounded.
    most: Option<f64>,
    total: Aggregation,
}

pub(super) fn marking(
    origin: &PackageFolder<'_>,
    root: &DataFolder,
    tests: &mut [Test],
) -> Result<Marking> {
    let find = |name| root.folders().find(|folder| folder.name == name);
    let secret = find(SECRET).ok_or_else(|| origin.malformed("data/secret has no tests"))?;
    let samples = find(SAMPLE).map(DataFolder::tests).unwrap_or_default();
    let sample = Rubric::totalling(
        SAMPLE,
        Aggregation::Whole(0.0),
        samples
            .into_iter()
            .map(|test| RubricPart::Test(ScoredTest::worth(test, 0.0)))
            .collect(),
    );
    let scale = GroupScale::of(secret, Some(100.0), "sum")?;
    let mut scored = if secret.folders().any(|folder| folder.described) {
        let groups = groups(origin, secret, &sample, tests)?;
        Rubric::totalling(
            SECRET,
            scale.total,
            groups.into_iter().map(RubricPart::Group).collect(),
        )
    } else {
        scale.group(secret, tests)
    };
    wait(&mut scored, secret, &[&sample])?;
    let earned = scored.full_marks();
    if scale.most.is_some_and(|most| earned > most + 1e-6) {
        return Err(secret
            .yaml
            .mistake(
                "max_score",
                format!("the groups are worth {earned}, more than `secret` is"),
            )
            .into());
    }
    let policy = GroupPolicy {
        last_only: true,
        ..GroupPolicy::default()
    };
    let mut marking = Marking::of_package(Rubric::new(
        "",
        policy,
        vec![RubricPart::Group(sample), RubricPart::Group(scored)],
    ));
    marking.bounded = scale.most.is_some();
    marking.most = scale.most.unwrap_or(marking.most);
    Ok(marking)
}

fn groups(
    origin: &PackageFolder<'_>,
    secret: &DataFolder,
    sample: &Rubric,
    tests: &mut [Test],
) -> Result<Vec<Rubric>> {
    if secret.folders().filter(|folder| folder.described).count() < secret.entries.len() {
        return Err(
            origin.malformed("data/secret holds both test groups and tests that are in no group")
        );
    }
    let mut groups: Vec<Rubric> = Vec::new();
    for folder in secret.folders() {
        if let Some(below) = folder.folders().find(|below| below.described) {
            return Err(
                origin.unsupported(format!("a test group within a test group ({})", below.name))
            );
        }
        let mut group = GroupScale::of(folder, None, "pass-fail")?.group(folder, tests);
        wait(
            &mut group,
            folder,
            &groups.iter().chain([sample]).collect::<Vec<_>>(),
        )?;
        groups.push(group);
    }
    Ok(groups)
}

fn wait(group: &mut Rubric, folder: &DataFolder, earlier: &[&Rubric]) -> Result<()> {
    for name in words(folder.keys.require_pass.as_ref()) {
        let found = earlier
            .iter()
            .find(|other| other.name == name || other.name == format!("{SECRET}/{name}"));
        group.wait_for(found.ok_or_else(|| {
            folder.yaml.mistake(
                "require_pass",
                format!("no earlier group is named `{name}`"),
            )
        })?);
    }
    Ok(())
}

impl GroupScale {
    fn of(folder: &DataFolder, usual_most: Option<f64>, usual_total: &str) -> Result<Self> {
        let (keys, yaml) = (&folder.keys, &folder.yaml);
        let most = match keys
            .max_score
            .as_ref()
            .map(|most| most.words().join(" "))
            .as_deref()
        {
            None => usual_most,
            Some("unbounded") => None,
            Some(text) => {
                let most = text.parse().ok().filter(|most| (0.0..=1e15).contains(most));
                Some(most.ok_or_else(|| {
                    yaml.mistake("max_score", "expected a number, 0 or more, or `unbounded`")
                })?)
            }
        };
        let total = match (
            keys.score_aggregation.as_deref().unwrap_or(usual_total),
            most,
        ) {
            ("sum", _) => Aggregation::Sum,
            ("min", _) => Aggregation::Min,
            ("pass-fail", Some(most)) => Aggregation::Whole(most),
            ("pass-fail", None) => {
                return Err(yaml
                    .mistake("score_aggregation", "a pass-fail group needs a `max_score`")
                    .into());
            }
            _ => {
                return Err(yaml
                    .mistake("score_aggregation", "expected `pass-fail`, `sum` or `min`")
                    .into());
            }
        };
        Ok(Self { most, total })
    }

    /// The group of all the tests below `folder`, each of which learns what it is worth.
    fn group(self, folder: &DataFolder, tests: &mut [Test]) -> Rubric {
        let members = folder.tests();
        let each = self.most.map(|most| {
            if self.total == Aggregation::Sum {
                most / members.len() as f64
            } else {
                most
            }
        });
        let worth = match (self.total, each) {
            (Aggregation::Whole(_), _) => Worth::Whole,
            (_, Some(most)) => Worth::UpTo(most),
            (_, None) => Worth::Open { required: true },
        };
        let leaf = |test: usize| {
            tests[test].settings.worth = Some(worth);
            RubricPart::Test(ScoredTest::worth(test, each.unwrap_or(0.0)))
        };
        Rubric::totalling(
            &folder.name,
            self.total,
            members.into_iter().map(leaf).collect(),
        )
    }
}
