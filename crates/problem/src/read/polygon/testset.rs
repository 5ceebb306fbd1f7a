//! The testset that is judged, and its tests.

use super::descriptor::Element;
use super::scores::TestPoints;
use crate::error::Result;
use crate::test::{SAMPLE, SECRET, Test, TestSettings, ValidatorArgs};

const MOST_TESTS: usize = 100_000;

/// The testset `tests`, or else the first. Each of the others gets a warning.
pub(super) fn choose<'a>(judging: Element<'a>, warnings: &mut Vec<String>) -> Result<Element<'a>> {
    let all = judging.all("testset");
    let chosen = all
        .iter()
        .position(|set| set.attribute("name") == Some("tests"))
        .unwrap_or(0);
    let others = all.iter().enumerate().filter(|&(index, _)| index != chosen);
    warnings.extend(others.map(|(_, set)| {
        format!(
            "the testset `{}` is not run",
            set.attribute("name").unwrap_or_default()
        )
    }));
    Ok(all
        .get(chosen)
        .copied()
        .map_or_else(|| judging.require("testset"), Ok)?)
}

/// Each test's element. A testset may give only their count.
pub(super) fn elements(testset: Element<'_>) -> Result<Vec<Option<Element<'_>>>> {
    let mut elements: Vec<_> = testset.all("tests/test").into_iter().map(Some).collect();
    if let Some(stated) = testset.find("test-count") {
        let count = stated.number()?;
        if count > MOST_TESTS || count < elements.len() {
            return Err(stated
                .mistake(format!(
                    "expected from {} to {MOST_TESTS} tests",
                    elements.len()
                ))
                .into());
        }
        elements.resize(count, None);
    }
    Ok(elements)
}

pub(super) fn tests<'a>(
    testset: Element<'a>,
    elements: &[Option<Element<'a>>],
) -> Result<(Vec<Test>, Vec<TestPoints<'a>>)> {
    let (inputs, answers) = (
        testset.require("input-path-pattern")?,
        testset.find("answer-path-pattern"),
    );
    let width = elements.len().to_string().len().max(2);
    let (mut tests, mut listed) = (Vec::new(), Vec::new());
    for (number, element) in (1..).zip(elements) {
        let attribute = |name| element.and_then(|element| element.attribute(name));
        let name = match attribute("group") {
            _ if attribute("sample") == Some("true") => format!("{SAMPLE}/{number:0width$}"),
            Some(group) => format!("{SECRET}/{group}/{number:0width$}"),
            None => format!("{SECRET}/{number:0width$}"),
        };
        let input = inputs.numbered(number)?;
        let answer = answers.map_or_else(
            || Ok(input.with_added_extension("a")),
            |pattern| pattern.numbered(number),
        )?;
        let settings = validated_in(testset.attribute("name"), attribute("group"));
        tests.push(Test {
            as_listed: Default::default(),
            settings,
            ..Test::new(name, input, answer)
        });
        listed.push(TestPoints {
            group: attribute("group"),
            points: element.map(Element::points).transpose()?.flatten(),
        });
    }
    Ok((tests, listed))
}

/// A testlib validator learns from its arguments which limits hold.
pub(super) fn validated_in(testset: Option<&str>, group: Option<&str>) -> TestSettings {
    let options = [("--testset", testset), ("--group", group)];
    let args = options
        .into_iter()
        .filter_map(|(option, value)| Some([option, value?]))
        .flatten()
        .map(String::from);
    TestSettings {
        validator_args: Some(ValidatorArgs::ForAll(args.collect())),
        ..TestSettings::default()
    }
}
