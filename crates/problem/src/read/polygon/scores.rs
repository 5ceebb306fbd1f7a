//! Polygon's points: for each test, or for complete groups, with dependencies between groups.

use super::descriptor::Element;
use crate::check::Worth;
use crate::diagnostic::Diagnostic;
use crate::score::{Aggregation, Marking, Rubric, RubricPart, ScoredTest};
use crate::test::{SECRET, Test};

/// What Polygon knows of one test's score.
pub(super) struct TestPoints<'a> {
    pub(super) group: Option<&'a str>,
    pub(super) points: Option<f64>,
}

/// `percent` says that a checker's points are a percentage of the test's.
pub(super) fn marking(
    testset: Element<'_>,
    listed: &[TestPoints<'_>],
    percent: bool,
    tests: &mut [Test],
) -> Result<Marking, Diagnostic> {
    let stated = testset.all("groups/group");
    let describing = |name: Option<&str>| {
        stated
            .iter()
            .copied()
            .find(|group| name.is_some() && group.attribute("name") == name)
    };
    let mut names: Vec<Option<&str>> = Vec::new();
    for test in listed {
        names.extend((!names.contains(&test.group)).then_some(test.group));
    }
    let mut groups = Vec::new();
    for &name in &names {
        let members: Vec<usize> = (0..listed.len())
            .filter(|&test| listed[test].group == name)
            .collect();
        let sum: f64 = members.iter().filter_map(|&test| listed[test].points).sum();
        let worth = describing(name).map(Element::points).transpose()?.flatten();
        let complete = describing(name).and_then(|group| group.attribute("points-policy"))
            == Some("complete-group");
        let leaf = |&test: &usize| {
            let own = listed[test].points.unwrap_or(0.0);
            let (points, scale) = match worth.unwrap_or(sum) {
                whole if complete => (whole, if own > 0.0 { own } else { whole }),
                whole if sum == 0.0 => (whole / members.len() as f64, whole / members.len() as f64),
                _ => (own, own),
            };
            tests[test].settings.worth = Some(match scale {
                0.0 => Worth::Ignored,
                _ if percent => Worth::Percent(scale),
                _ => Worth::UpTo(scale),
            });
            RubricPart::Test(ScoredTest {
                rate: if scale > 0.0 { points / scale } else { 0.0 },
                ..ScoredTest::worth(test, points)
            })
        };
        let (name, total) = (
            format!("{SECRET}/{}", name.unwrap_or("tests")),
            if complete {
                Aggregation::Min
            } else {
                Aggregation::Sum
            },
        );
        groups.push(Rubric::totalling(
            name,
            total,
            members.iter().map(leaf).collect(),
        ));
    }
    if groups.iter().all(|group| group.full_marks() == 0.0) {
        // A students' pack says so where it holds just the unscored examples of a scored problem.
        let is_ignored = testset.attribute("checker-points") == Some("ignored");
        for test in tests.iter_mut().filter(|_| !is_ignored) {
            test.settings.worth = Some(if percent {
                Worth::Percent(1.0)
            } else {
                Worth::Share
            });
        }
        let leaves = (0..tests.len()).map(|test| RubricPart::Test(ScoredTest::worth(test, 0.0)));
        return Ok(Marking::pass_fail(Rubric::totalling(
            "",
            Aggregation::Sum,
            leaves.collect(),
        )));
    }
    let mut direct = Vec::new();
    for &name in &names {
        let mut needed = Vec::new();
        for dependency in describing(name)
            .map(|group| group.all("dependencies/dependency"))
            .unwrap_or_default()
        {
            let other = dependency.attribute("group");
            match names
                .iter()
                .position(|&name| name.is_some() && name == other)
            {
                Some(index) => needed.push(index),
                // A group with no tests has nothing to fail.
                None if describing(other).is_some() => {}
                None => return Err(dependency.mistake("no group has this name")),
            }
        }
        direct.push(needed);
    }
    let plain = groups.clone();
    for (index, group) in groups.iter_mut().enumerate() {
        reachable(&direct, index)
            .into_iter()
            .for_each(|other| group.wait_for(&plain[other]));
    }
    let secret = Rubric::totalling(
        SECRET,
        Aggregation::Sum,
        groups.into_iter().map(RubricPart::Group).collect(),
    );
    Ok(Marking::of_package(Rubric::totalling(
        "",
        Aggregation::Sum,
        vec![RubricPart::Group(secret)],
    )))
}

/// The groups that `start` depends on, directly or not. Polygon lets them stand in any order.
fn reachable(direct: &[Vec<usize>], start: usize) -> Vec<usize> {
    let (mut seen, mut open) = (vec![false; direct.len()], direct[start].clone());
    while let Some(group) = open.pop() {
        if !std::mem::replace(&mut seen[group], true) {
            open.extend(&direct[group]);
        }
    }
    (0..direct.len()).filter(|&group| seen[group]).collect()
}
