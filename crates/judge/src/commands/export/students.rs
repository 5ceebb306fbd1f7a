//! `judge export --to students`.

use std::path::Path;

use clap::Parser;
use judge_engine::Warning;
use judge_engine::runner::Source;
use judge_problem::Problem;
use judge_problem::files::FileError;
use judge_problem::pack::StudentPack;
use serde_json::json;

use super::{Export, archive, first_line};
use crate::cli::{CheckFlags, LimitFlags};
use crate::context::Context;
use crate::report::words::{count, some_of};
use crate::report::{inline, inline_path, json};
use crate::status::{Result, Status, Stop};

/// The flags of `judge grade` that change a verdict, and that a pack can state.
#[derive(Parser)]
#[command(no_binary_name = true)]
struct VerdictFlags {
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    check: CheckFlags,
}

impl Export {
    pub(super) fn export_to_students(&self, context: &Context) -> Result {
        self.check_pack_flags(context)?;
        let flags = VerdictFlags::try_parse_from(&self.grade_flags).map_err(|error| {
            let reason = first_line(&error);
            Stop::mistake(format!(
                "a pack takes only limits and ways of checking after --: {reason}"
            ))
        })?;
        let mut packs: Vec<(String, StudentPack)> = Vec::new();
        for name in self.problems.names() {
            let problem = context.problem(name, &[&flags.limits, &flags.check])?;
            // Students may unpack it where the case of a folder's name does not count.
            let folded = problem.name.to_lowercase();
            if packs.iter().any(|it| it.0.to_lowercase() == folded) {
                return Err(Stop::mistake(format!(
                    "two problems are named `{}`",
                    problem.name
                )));
            }
            packs.push((problem.name.clone(), self.pack(context, &problem)?));
        }
        let names = Vec::from_iter(packs.iter().map(|it| it.0.clone()));
        let pack = match packs.len() {
            1 => packs.remove(0).1,
            _ => StudentPack::joined(packs),
        };
        archive::write(&self.out, &pack.members, &[])?;
        report(context, &self.out, &names, &pack);
        Ok(Status::Passed)
    }

    fn pack(&self, context: &Context, problem: &Problem) -> Result<StudentPack> {
        let (engine, workspace) = (context.engine()?, context.workspace()?);
        let dependencies = |source: &Source| Ok(engine.runner().dependencies(source)?);
        let pack = StudentPack::of(problem, workspace, &dependencies, &self.allow)?;
        let work = tempfile::tempdir().map_err(FileError::writing(&std::env::temp_dir()))?;
        let packed = pack.read_back(problem, workspace, work.path())?;
        // With nothing to judge this still builds the checker, from the pack's files alone.
        engine.judge(&packed, &packed.test_set()?, &[])?;
        context.check_cancelled()?;
        Ok(pack)
    }

    fn check_pack_flags(&self, context: &Context) -> Result<()> {
        let is_zip = self
            .out
            .extension()
            .is_some_and(|it| it.eq_ignore_ascii_case("zip"));
        let out = self.out.canonicalize().ok();
        let is_out = |path: &Path| out.is_some() && path.canonicalize().ok() == out;
        let mut sources = self.problems.names().flatten().flat_map(Path::ancestors);
        let mistake = if self.binary.is_some() {
            "a pack holds no judge binary: leave --binary out"
        } else if !context.flags.running.include.is_empty() {
            "--include does not carry over to a pack: put those files in the problem's folder"
        } else if !is_zip {
            "`judge test -p` knows a pack by its ending: give --out a name that ends in .zip"
        } else if sources.any(is_out) {
            "the pack would replace the problem itself: choose another --out"
        } else {
            return Ok(());
        };
        Err(Stop::mistake(mistake))
    }
}

fn report(context: &Context, out: &Path, problems: &[String], pack: &StudentPack) {
    let console = &context.console;
    if !pack.code.is_empty() {
        let message = format!(
            "the visible tests need these files, so students can read them; see that none gives a solution or a secret test away: {}",
            some_of(&pack.code, 20)
        );
        console.report(Warning::new("code-in-pack", message));
    }
    if !pack.dropped_places.is_empty() {
        let message = format!(
            "the pack names no place on this machine, so students' tools are found on their PATH, and not in {}",
            pack.dropped_places.join(", ")
        );
        console.report(Warning::new("place-not-packed", message));
    }
    let tests = Vec::from_iter(pack.tests.iter().map(|it| it.name.clone()));
    console.say(format_args!(
        "Wrote {shown}: {} of {} ({}). Students run: judge test PROGRAM -p {shown}{}",
        count(tests.len(), "visible test"),
        inline(problems.join(", ")),
        inline(some_of(&tests, 10)),
        if problems.len() > 1 { "/PROBLEM" } else { "" },
        shown = inline_path(out),
    ));
    let files = Vec::from_iter(pack.members.keys());
    console.record(|| {
        json!({ "file": json::path(out), "problems": problems, "languages": [], "tests": tests, "files": files })
    });
}
