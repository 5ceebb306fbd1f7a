//! `judge export`.

mod archive;
mod binary;
mod gradescope;
mod students;

use std::env;
use std::path::{Path, PathBuf};

use clap::{Args, Parser, ValueEnum};
use judge_engine::Warning;
use judge_engine::runner::Source;
use judge_problem::files::{self, FileError};
use judge_problem::pack::Member;
use judge_problem::{FixedInput, Problem, Reference, TIME_LIMIT_FILE};
use serde_json::json;

use crate::cli::ProblemsFlag;
use crate::commands::parse::Cli;
use crate::context::Context;
use crate::report::words::count;
use crate::report::{inline, inline_path, json};
use crate::status::{Result, Status, Stop};
use gradescope::Autograder;

/// Write a self-contained autograder for a course site, or a pack of the visible tests for students
#[derive(Args)]
#[command(after_help = "Examples:
  judge export -p remote --to students --out remote.zip
  judge export -p remote --to gradescope --out autograder.zip
  judge export -p remote -p dice --to gradescope --out week3.zip -- --feedback-budget 5")]
pub(crate) struct Export {
    #[command(flatten)]
    problems: ProblemsFlag,
    /// Whom it is for
    #[arg(long, value_enum, value_name = "TARGET")]
    to: ExportTarget,
    /// The zip to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// A language that students may use, whose toolchain the autograder installs; it may repeat
    #[arg(long, value_name = "NAME", default_values = ["c", "cpp", "java", "python"])]
    language: Vec<String>,
    /// The static x86-64 judge binary to pack, if this one is another
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,
    /// A file that students may read although it looks secret, if their pack needs it; it may repeat
    #[arg(long, value_name = "FILE")]
    allow: Vec<PathBuf>,
    /// Flags for the `judge grade` that the autograder runs; for students, its limits and ways of checking
    #[arg(last = true, value_name = "GRADE-FLAGS")]
    grade_flags: Vec<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum ExportTarget {
    Gradescope,
    Students,
}

impl Export {
    pub(super) fn run(&self, context: &Context) -> Result {
        match self.to {
            ExportTarget::Gradescope => self.export_to_gradescope(context),
            ExportTarget::Students => self.export_to_students(context),
        }
    }

    fn export_to_gradescope(&self, context: &Context) -> Result {
        let mut autograder = self.empty_autograder(context)?;
        let (mut names, mut tests) = (Vec::new(), 0);
        for name in self.problems.names() {
            let problem = context.problem(name, &[])?;
            if names.contains(&problem.name) {
                return Err(Stop::mistake(format!(
                    "two problems are named `{}`",
                    problem.name
                )));
            }
            tests += self.add(context, &problem, &mut autograder)?;
            names.push(problem.name);
        }
        autograder.languages.sort();
        autograder.languages.dedup();
        for language in autograder
            .languages
            .iter()
            .filter(|language| !gradescope::can_install(language))
        {
            let advice = "add that to it, or choose an image that has it";
            let message = format!("setup.sh does not install {language}: {advice}");
            context
                .console
                .report(Warning::new("not-installed", message));
        }
        if env::var_os("VIRTUAL_ENV").is_some()
            && autograder.languages.iter().any(|it| it == "python")
        {
            let message = "setup.sh does not install the packages of your virtual environment, \
                so a program that imports one fails on the site: add them to it";
            context
                .console
                .report(Warning::new("not-installed", message));
        }
        if autograder.languages.iter().any(|it| it == "java") {
            autograder.java = java_release(context)?;
        }
        let languages = autograder.languages.clone();
        context.check_cancelled()?;
        autograder.write(&self.out)?;
        let (shown, tests) = (inline_path(&self.out), count(tests, "test"));
        context.console.say(format_args!(
            "Wrote {shown}: {}; {tests}; {}.",
            inline(names.join(", ")),
            inline(languages.join(", "))
        ));
        context.console.record(
            || json!({ "file": json::path(&self.out), "problems": names, "languages": languages }),
        );
        Ok(Status::Passed)
    }

    /// The autograder with no problem in it yet.
    fn empty_autograder(&self, context: &Context) -> Result<Autograder> {
        if !context.flags.running.include.is_empty() {
            return Err(Stop::mistake(
                "--include does not carry over to an autograder: put those files in the problem's folder",
            ));
        }
        let trial = [
            "judge",
            "grade",
            "submission",
            "--problem=p",
            "--out=marks",
            "--gradescope=results.json",
        ];
        if let Err(error) = Cli::try_parse_from(
            trial
                .into_iter()
                .chain(self.grade_flags.iter().map(String::as_str)),
        ) {
            let reason = first_line(&error);
            return Err(Stop::mistake(format!(
                "`judge grade` would refuse the flags after --: {reason}"
            )));
        }
        let workspace = context.workspace()?;
        let binary = binary::choose(context, self.binary.as_deref())?;
        let settings = workspace
            .file
            .clone()
            .map_or_else(|| Member::Text("version = 1\n".into()), Member::File);
        let language = |name: &String| {
            let found = workspace
                .languages
                .find(name)
                .map(|language| language.name().to_owned());
            found.ok_or_else(|| {
                Stop::mistake(format!(
                    "there is no language `{name}`: `judge doctor` lists them"
                ))
            })
        };
        let is_given = self
            .grade_flags
            .iter()
            .any(|flag| flag.starts_with("--encoding"));
        let encoding = context.flags.running.encoding.filter(|_| !is_given);
        let encoding = encoding.map(|it| format!("--encoding={}", it.name()));
        Ok(Autograder {
            members: [
                ("judge".into(), Member::File(binary)),
                ("judge.toml".into(), settings),
            ]
            .into(),
            problems: Vec::new(),
            java: None,
            build_tools: Vec::new(),
            suites: Vec::new(),
            languages: self.language.iter().map(language).collect::<Result<_>>()?,
            isolation: context.flags.running.sandbox.isolation(),
            grade_flags: encoding
                .into_iter()
                .chain(self.grade_flags.clone())
                .collect(),
        })
    }

    /// Adds a problem's folder, and whatever its programs need from outside it. Gives the number of tests.
    fn add(
        &self,
        context: &Context,
        problem: &Problem,
        autograder: &mut Autograder,
    ) -> Result<usize> {
        let set = problem.test_set()?;
        let engine = context.engine()?;
        engine.warn_of_tests(problem, &set);
        let dependencies = |source: &Source| Ok(engine.runner().dependencies(source)?);
        if let Some(message) =
            problem.unsupplied_file(engine.runner().languages(), &dependencies)?
        {
            engine.report(Warning::new("not-supplied", message));
        }
        let whole = |path: &Path| path.canonicalize().map_err(FileError::reading(path));
        let folder = whole(problem.require_folder()?)?;
        autograder
            .build_tools
            .extend(problem.build.iter().flat_map(|it| it.tools()));
        let mut outside = Vec::new();
        for program in problem.programs() {
            let mut source = Source::new(program);
            source.own = true;
            if matches!(&problem.reference, Some(Reference::Program(path)) if path == program) {
                problem.describe_reference(&mut source);
            }
            let needed = context
                .engine()?
                .runner()
                .dependencies(&source)
                .map_err(judge_engine::Error::from)?;
            let languages = needed
                .iter()
                .filter_map(|file| context.workspace().ok()?.languages.detect(file));
            autograder
                .languages
                .extend(languages.map(|language| language.name().to_owned()));
            outside.extend(needed);
        }
        outside.extend(
            problem
                .supplied
                .iter()
                .flat_map(|path| files::walk(path).unwrap_or_else(|_| vec![path.clone()])),
        );
        outside.extend(problem.listed.iter().flat_map(|it| it.given_files()));
        for input in problem.groups.iter().flat_map(|group| &group.inputs) {
            if let FixedInput::File(file) = input {
                outside.push(file.clone());
            }
        }
        let mut outside = outside
            .iter()
            .map(|file| whole(file))
            .collect::<Result<Vec<_>, _>>()?;
        // A package holds all that it needs; its programs may be copies with constants filled in.
        outside.retain(|file| !file.starts_with(&folder) && !problem.is_package());
        // Paths such as ../lib/check.h keep their meaning below the nearest folder that holds them all.
        let holds_all = |above: &&Path| outside.iter().all(|file| file.starts_with(above));
        let base = folder.ancestors().find(holds_all).unwrap_or(&folder);
        let name = |file: &Path| {
            let below = file.strip_prefix(base).unwrap_or(file).to_string_lossy();
            format!("problems/{}/{below}", problem.name)
                .trim_end_matches('/')
                .to_owned()
        };
        let out = self.out.canonicalize().ok();
        let files = files::walk(&folder)?
            .into_iter()
            .chain(outside.iter().cloned());
        for file in files.filter(|file| file.is_file() && Some(file) != out.as_ref()) {
            autograder.members.insert(name(&file), Member::File(file));
        }
        if problem.is_package() {
            // A limit that was derived here is not derived again in each student's container.
            let seconds = format!("{}\n", problem.limits().cpu.as_secs_f64());
            autograder
                .members
                .insert(name(&folder.join(TIME_LIMIT_FILE)), Member::Text(seconds));
        }
        autograder
            .problems
            .push((name(&folder), set.tests[0].name.clone()));
        let tests = set.tests.len();
        autograder.suites.push(set);
        Ok(tests)
    }
}

/// What a mistake in the flags is, without the usage.
fn first_line(error: &clap::Error) -> String {
    let text = error.render().to_string();
    text.lines()
        .next()
        .unwrap_or_default()
        .trim_start_matches("error: ")
        .to_owned()
}

/// The feature release of the Java that judge uses here: 17 for `Java 17.0.15`, and 8 for `1.8.0`.
fn java_release(context: &Context) -> Result<Option<u32>> {
    let toolchains = context.engine()?.runner().toolchains();
    let java = toolchains.into_iter().find(|it| it.language == "java");
    let version = java.and_then(|it| it.found.ok()).map(|it| it.version);
    let numbers = version
        .iter()
        .flat_map(|it| it.split(|letter: char| !letter.is_ascii_digit()));
    let release = numbers
        .flat_map(str::parse)
        .find(|&number: &u32| number > 1);
    if release.is_none() {
        let message = "there is no Java here, so setup.sh installs the site's default, which may be as old as Java 11";
        context
            .console
            .report(Warning::new("java-version", message));
    }
    Ok(release)
}
