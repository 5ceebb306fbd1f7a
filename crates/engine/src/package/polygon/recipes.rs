//! The tests that a standard Polygon package leaves out: it holds the commands that make them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use judge_runner::{Ending, Job};

use super::FILE;
use super::descriptor::Element;
use crate::files::{self, relative_name};
use crate::judging::Jury;
use crate::package::Origin;
use crate::package::store::{Key, Place};
use crate::problem::{Problem, Test};
use crate::program::{Role, Start, describe_ending};
use crate::{Engine, Phase, Result, text};

/// A generator with its arguments.
type Command = (PathBuf, Vec<String>);

#[derive(Debug)]
pub(in crate::package) struct Recipes {
    place: Place,
    /// What each command makes: an input, from its standard output or from a file that it writes.
    inputs: BTreeMap<Command, Vec<(PathBuf, Option<String>)>>,
    /// The tests whose answer the main solution gives.
    unanswered: Vec<Test>,
    main: Option<PathBuf>,
}

impl Recipes {
    /// Points each missing file of `tests` at the place where it will be made.
    pub(super) fn plan(
        origin: &Origin<'_>,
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
        let mut key = Key::new("polygon");
        let programs = files::walk(&origin.folder.join("files"))?
            .into_iter()
            .chain(main.map(Path::to_owned));
        for path in programs
            .chain([origin.folder.join(FILE)])
            .chain(tests.iter().map(|test| test.input.clone()))
        {
            if path.is_file() {
                key.text(&relative_name(&path, origin.folder)).file(&path)?;
            }
        }
        // Only what is missing is made.
        let answered: Vec<bool> = tests.iter().map(|test| test.answer.is_file()).collect();
        key.text(&format!("{answered:?}"));
        let mut recipes = Self {
            place: key.place()?,
            inputs: BTreeMap::new(),
            unanswered: Vec::new(),
            main: main.map(Path::to_owned),
        };
        for (index, (test, element)) in tests.iter_mut().zip(listed).enumerate() {
            let made = recipes.place.path().join((index + 1).to_string());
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
                .malformed("answers are missing, and no main solution can be run to give them")
                .into());
        }
        Ok(Some(recipes))
    }

    /// Makes the missing files, unless an earlier run has.
    pub(in crate::package) fn cook(&self, engine: &Engine, problem: &Problem) -> Result<()> {
        self.place.fill(|draft| {
            let drafted = |path: &Path| {
                path.strip_prefix(self.place.path())
                    .map_or(path.to_owned(), |name| draft.join(name))
            };
            engine.begin(
                Phase::Generating,
                Some(self.inputs.values().map(Vec::len).sum::<usize>() as u64),
            );
            for (command, inputs) in &self.inputs {
                generate(engine, command, inputs, &drafted)?;
            }
            let Some(main) = self.main.as_ref().filter(|_| !self.unanswered.is_empty()) else {
                return Ok(());
            };
            engine.begin(Phase::Answering, Some(self.unanswered.len() as u64));
            let mut solution = engine
                .build_own(Role::Reference, main, &problem.supplied, Start::Cold)?
                .executor();
            let mut referee = Jury::build(engine, problem, Start::Cold)?.referee();
            for test in &self.unanswered {
                let answer = referee.answer(
                    &mut solution,
                    &text::read_test(&drafted(&test.input))?,
                    None,
                    &test.name,
                )?;
                files::replace(&drafted(&test.answer), &answer)?;
                engine.advance(1);
            }
            Ok(())
        })
    }
}

fn command(origin: &Origin<'_>, root: Element<'_>, test: Element<'_>) -> Result<Command> {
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
    Ok((super::assets::vital(origin, source)?, args.to_vec()))
}

fn generate(
    engine: &Engine,
    (program, args): &Command,
    inputs: &[(PathBuf, Option<String>)],
    drafted: &dyn Fn(&Path) -> PathBuf,
) -> Result<()> {
    let mut generator = engine
        .build_own(Role::Generator, program, &[], Start::Cold)?
        .executor();
    let collect = inputs.iter().filter_map(|(_, file)| file.clone()).collect();
    let run = generator.run(
        &Job {
            args: args.clone(),
            collect,
            ..Job::default()
        },
        Start::Cold,
    )?;
    let failed = |reason| {
        generator
            .built
            .failed(format!("the arguments `{}`", args.join(" ")), reason)
    };
    if run.ending != Ending::Exited(0) {
        return Err(failed(describe_ending(&run)).into());
    }
    let mut written = run.collected.iter();
    for (path, file) in inputs {
        let input = match file {
            Some(file) => written
                .next()
                .and_then(Option::as_ref)
                .ok_or_else(|| failed(format!("it wrote no file `{file}`")))?,
            None => &run.stdout,
        };
        files::replace(&drafted(path), input)?;
        engine.advance(1);
    }
    Ok(())
}
