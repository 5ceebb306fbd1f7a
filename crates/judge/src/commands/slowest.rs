//! `judge stress --slowest`.

use judge_engine::Warning;
use judge_engine::exec::Excerpt;
use judge_engine::jobs::stress::{StressOptions, keep_input};
use judge_engine::runner::Source;
use judge_problem::{Problem, Verdict};
use serde_json::json;

use crate::context::Context;
use crate::report::style::{STRONG, paint};
use crate::report::words::{count, memory, time};
use crate::report::{failure, inline_path, json};
use crate::status::{Result, Status, Stop};

/// The most of the input that the JSON holds. Its file has all of it.
const KEPT: usize = 64 << 10;

pub(super) fn run(
    context: &Context,
    problem: &Problem,
    source: &Source,
    options: &StressOptions,
    save: bool,
) -> Result {
    let (console, subject) = (&context.console, inline_path(&source.path));
    let mut slowest = match context
        .engine()?
        .climb_to_slowest(problem, source, options)?
    {
        Ok(slowest) => slowest,
        Err(error) => return Ok(super::unbuilt(context, &source.path, &error)),
    };
    let file = match &slowest.answer {
        Some(answer) if save => problem.save_regression("slowest", &slowest.input, answer)?,
        _ => keep_input(&slowest.input)?,
    };
    if save && slowest.answer.is_none() {
        console.report(Warning::new(
            "not-saved",
            "the input was not saved in the problem, since the reference gave no answer to it",
        ));
    }
    slowest
        .failure
        .iter_mut()
        .for_each(|failure| failure.file = Some(file.clone()));
    let input = Excerpt::around(&slowest.input, None, KEPT);
    console.record(|| {
        let found = json!({
            "input": json::text(&input.bytes),
            "truncated": input.is_cut(),
            "file": json::path(&file),
        });
        json!({
            "cases": slowest.cases,
            "cold_cases": slowest.cases,
            "seconds": slowest.elapsed.as_secs_f64(),
            "failure": slowest.failure.as_ref().map(json::failure),
            "slowest": json::merged(found, json::usage(Some(slowest.usage))),
        })
    });
    let (usage, limits) = (slowest.usage, slowest.limits);
    let (cases, seed, isolation) = (
        count(slowest.cases, "input"),
        options.seed,
        context.isolation(),
    );
    console.say(format_args!(
        "Climbed through {cases} in {}. Seed: {seed}. Sandbox: {isolation}.\n",
        time(slowest.elapsed)
    ));
    match &slowest.failure {
        Some(found) => console.insist(failure::screen(&subject, found, None)),
        None => {
            let (cpu, peak) = (paint(STRONG, time(usage.cpu)), memory(usage.memory));
            console.say(format_args!(
                "{subject} takes {cpu} of {} on the slowest input found, and {peak} of {}.\n",
                time(limits.cpu),
                limits.memory
            ));
            console.say(failure::input_section("Input", &input));
        }
    }
    console.say(format_args!("\nSaved as {}", inline_path(&file)));
    match &slowest.failure {
        _ if slowest.interrupted => Ok(Status::Interrupted),
        Some(found) if found.verdict == Verdict::JudgeError => {
            Err(Stop::undecided(found.reason.clone()))
        }
        found => Ok(Status::passed_if(found.is_none())),
    }
}
