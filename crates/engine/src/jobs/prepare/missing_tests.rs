//! Makes the tests that a Polygon package describes but does not hold.

use std::path::{Path, PathBuf};

use judge_problem::package::{Command, Recipes};
use judge_problem::{GeneratorProgram, Problem, Reference, files, text};
use judge_runner::RunRequest;

use crate::exec::{ANSWERING, Case, Start};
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
            generate(engine, problem, command, inputs, &drafted)?;
        }
        let Some(main) = recipes
            .main
            .as_ref()
            .filter(|_| !recipes.unanswered.is_empty())
        else {
            return Ok(());
        };
        engine.begin(Phase::Answering, Some(recipes.unanswered.len() as u64));
        // A reference given by a flag has no say in the package's own answers.
        let mut problem = problem.clone();
        problem.reference = Some(Reference::Program(main.clone()));
        let mut worker = engine
            .build_programs(&problem, ANSWERING, Start::Cold)?
            .worker();
        for test in &recipes.unanswered {
            let case = Case::new(text::read_test(&drafted(&test.input))?);
            let answer = worker.require_answer(&case, &test.name)?;
            files::replace(&drafted(&test.answer), &answer)?;
            engine.advance(1);
        }
        Ok(())
    })
}

fn generate(
    engine: &Engine,
    problem: &Problem,
    (program, args): &Command,
    inputs: &[(PathBuf, Option<String>)],
    drafted: &dyn Fn(&Path) -> PathBuf,
) -> Result<()> {
    let generator = GeneratorProgram {
        program: program.clone(),
        args: Vec::new(),
    };
    let mut programs = engine.build_programs(problem, &[], Start::Cold)?;
    programs.add_generators(engine, [&generator], Start::Cold)?;
    let job = RunRequest {
        args: args.clone(),
        collect: inputs.iter().filter_map(|(_, file)| file.clone()).collect(),
        ..RunRequest::default()
    };
    let mut worker = programs.worker();
    let run = worker.run_generator(0, &job, Start::Cold)?;
    let failed = |reason| worker.generator_failed(0, &job, reason);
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
