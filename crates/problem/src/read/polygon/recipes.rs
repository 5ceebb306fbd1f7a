//! Finds the commands that make the tests which a standard Polygon package leaves out.

use std::collections::BTreeMap;
use std::path::Path;

use judge_runner::Key;

use super::FILE;
use super::descriptor::Element;
use crate::error::Result;
use crate::files::{self, relative_name};
use crate::package::{Command, Recipes};
use crate::read::package_folder::PackageFolder;
use crate::test::Test;

impl Recipes {
    /// Points each missing file of `tests` at the place where it will be made.
    pub(super) fn plan(
        origin: &PackageFolder<'_>,
        root: Element<'_>,
        listed: &[Option<Element<'_>>],
        tests: &mut [Test],
        main: Option<&Path>,
    ) -> Result<Option<Self>> {
        if tests
            .iter()
            .all(|test| test.input.is_file() && test.answer.is_file())
        {
            return Ok(None);
        }
        let mut key = Key::of("polygon");
        let programs = files::walk(&origin.folder.join("files"))?
            .into_iter()
            .chain(main.map(Path::to_owned));
        for path in programs
            .chain([origin.folder.join(FILE)])
            .chain(tests.iter().map(|test| test.input.clone()))
        {
            if path.is_file() {
                key.add(relative_name(&path, origin.folder))
                    .add(files::hash(&path)?);
            }
        }
        // Only what is missing is made.
        let answered: Vec<bool> = tests.iter().map(|test| test.answer.is_file()).collect();
        key.add(answered);
        let mut recipes = Self {
            entry: origin.workspace.cache_entry(&key.finish())?,
            inputs: BTreeMap::new(),
            unanswered: Vec::new(),
            main: main.map(Path::to_owned),
        };
        for (index, (test, element)) in tests.iter_mut().zip(listed).enumerate() {
            let made = recipes.entry.path().join((index + 1).to_string());
            if !test.input.is_file() {
                let missing = || {
                    origin.malformed(format!(
                        "{} is missing",
                        relative_name(&test.input, origin.folder)
                    ))
                };
                let element = element
                    .filter(|element| element.attribute("cmd").is_some())
                    .ok_or_else(missing)?;
                let from_file = element.attribute("from-file").map(String::from);
                recipes
                    .inputs
                    .entry(command(origin, root, element)?)
                    .or_default()
                    .push((made.clone(), from_file));
                test.input = made.clone();
            }
            if !test.answer.is_file() {
                test.answer = made.with_extension("a");
                recipes.unanswered.push(test.clone());
            }
        }
        if main.is_none() && !recipes.unanswered.is_empty() {
            return Err(origin
                .malformed("answers are missing, and no main solution can be run to give them"));
        }
        Ok(Some(recipes))
    }
}

fn command(origin: &PackageFolder<'_>, root: Element<'_>, test: Element<'_>) -> Result<Command> {
    let line = test.attribute("cmd").unwrap_or_default();
    let words =
        shlex::split(line).unwrap_or_else(|| line.split_whitespace().map(String::from).collect());
    let (name, args) = words
        .split_first()
        .ok_or_else(|| test.mistake("the command is empty"))?;
    let is_named = |source: &Element<'_>| {
        let path = Path::new(source.attribute("path").unwrap_or_default());
        [path.file_stem(), path.file_name()].contains(&Some(name.trim_end_matches(".exe").as_ref()))
    };
    let source = root
        .all("files/executables/executable/source")
        .into_iter()
        .find(is_named);
    let source =
        source.ok_or_else(|| test.mistake(format!("the package has no generator `{name}`")))?;
    Ok((
        super::assets::require_runnable(origin, source)?,
        args.to_vec(),
    ))
}
