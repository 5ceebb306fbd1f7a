//! Makes the tests that a Polygon package describes but does not hold.

use std::path::{Path, PathBuf};

use judge_problem::package::{Command, Recipes};
use judge_problem::{Problem, files, text};
use judge_runner::{Ending, Job};

use crate::exec::{Jury, Start};
use crate::role::{Role, describe_ending};
use crate::{Engine, Phase, Result};

/// Makes the missing files, unless an earlier run has.
pub(super) fn make(recipes: &Recipes, engine: &Engine, problem: &Problem) -> Result<()> {
    recipes.entry.fill(|draft| {
        let drafted = |path: &Path| {
            path.strip_prefix(recipes.entry.path())
                .map_or(path.to_owned(), |name| draft.join(name))
        };
        engine.begin(
            Phase::Generating,
            Some(recipes.inputs.values().map(Vec::len).sum::<usize>() as u64),
        );
        for (command, inputs) in &recipes.inputs {
            generate(engine, command, inputs, &drafted)?;
        }
        let Some(main) = recipes
            .main
            .as_ref()
            .filter(|_| !recipes.unanswered.is_empty())
        else {
            return Ok(());
        };
        engine.begin(Phase::Answering, Some(recipes.unanswered.len() as u64));
        let mut solution = engine
            .build_own(Role::Reference, main, &problem.supplied, Start::Cold)?
            .executor();
        let mut referee = Jury::build(engine, problem, Start::Cold)?.referee();
        for test in &recipes.unanswered {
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
