//! The steps of one grading run, in order.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::atomic::AtomicUsize;

use judge_engine::judging::Store;
use judge_engine::{Engine, Phase, Result, Warning};
use judge_problem::diagnostic::suggest;
use judge_problem::{ProblemError, Test, files};
use judge_runner::{Key, Language, Source};

use crate::assignment::{AssignedProblem, Assignment};
use crate::enrolment::{enrol, pick, share_among_teams};
use crate::intake::{HandIn, Intake};
use crate::regrade::KeptRows;
use crate::report::{BASIS_VERSION, Basis, ClassReport, Student, VERSION};
use crate::teams::Teammates;
use crate::{GradeError, GradeOptions, OutputFolder, feedback, lateness, programs};

/// What a run yields.
pub struct Graded {
    /// The students that it graded.
    pub report: ClassReport,
    /// With `only`: those students, and the others as the last report in the folder had them.
    pub whole: Option<ClassReport>,
    /// How many tests it ran.
    pub new_runs: usize,
    /// How many results it took from earlier runs.
    pub kept_runs: usize,
    /// Why some audits could not be made.
    pub failed_audits: BTreeSet<String>,
}

/// Grades a class. One submission's trouble, the judge's own included, is told in its row.
pub fn grade(
    engine: &Engine,
    assignment: &Assignment,
    options: &GradeOptions,
    out: &OutputFolder,
) -> Result<Graded> {
    let store = Store::open(out.private("results"), options.fresh)?;
    check(engine, assignment, options)?;
    for part in &assignment.problems {
        engine.warn_of_tests(&part.problem, &part.set);
    }
    engine.begin(Phase::Unpacking, None);
    let tables = Vec::from_iter(options.listed.iter().chain(&options.roster));
    let people = tables.iter().flat_map(|table| &table.people);
    let intake = Intake {
        engine,
        build: &options.build,
        problems: &assignment.names,
        tables: &tables,
        known_ids: people.flat_map(|it| &it.ids).map(String::as_str).collect(),
        work: &out.work()?,
    };
    let hand_ins = share_among_teams(read_hand_ins(&intake, assignment, options, out)?, &tables);
    let mut report = empty_report(engine, assignment, options, out, &hand_ins)?;
    let mut wanted = pick(&report.students, &options.only)?;
    let kept = match options.only.is_empty() {
        true => None,
        false => KeptRows::find(
            engine,
            assignment,
            options,
            out,
            &mut report,
            hand_ins.len(),
            &mut wanted,
        )?,
    };
    if let Some(corrections) = &options.corrections {
        report
            .assign(corrections)?
            .into_iter()
            .for_each(|it| engine.report(it));
    }
    if options.late_penalty.percent > 0.0 && !report.students.iter().any(Student::is_late) {
        let advice = "Canvas's names, --due, a Moodle --gradebook or the corrections say who is";
        let message = format!("--late-penalty finds nobody late; {advice}");
        engine.report(Warning::new("nobody-late", message));
    }
    lateness::report_doubts(engine, options, &hand_ins, &mut report);
    let everyone = std::mem::take(&mut report.students);
    let mut theirs = Vec::new();
    for (place, student) in everyone.iter().enumerate() {
        if wanted[place] && options.shard.is_none_or(|shard| shard.holds(student)) {
            report.students.push(student.clone());
            theirs.push(hand_ins.get(place));
        }
    }
    let teammates = Teammates::set_aside(&report.students, &mut theirs);
    let mut staged = programs::stage(&intake, assignment, &options.class, &mut report, &theirs)?;
    let (rows, mut failed_audits) = (&mut report.submissions, BTreeSet::new());
    programs::refuse_readers_of_secrets(engine, assignment, options, &mut staged, rows);
    let judged = programs::judge(engine, assignment, &store, options.deadline, &staged, rows)?;
    for (place, (part, judged)) in assignment.problems.iter().zip(&judged).enumerate() {
        let earlier = Vec::from_iter(kept.iter().flat_map(|it| it.counterexamples(place)));
        failed_audits.extend(feedback::add(
            engine,
            part,
            options,
            out,
            judged,
            &earlier,
            &mut report,
        )?);
    }
    let mut tests = assignment.problems.iter().flat_map(|it| &it.set.tests);
    tests.try_for_each(Test::check_unchanged)?;
    if problems_key(engine, assignment, options, out)? != report.basis.problems {
        return Err(ProblemError::Changed("a problem's file".into()).into());
    }
    let unrun: usize = report.submissions.iter().map(|row| row.unrun).sum();
    if unrun > 0 {
        let message =
            format!("the deadline left no time for {unrun} of the tests, which earn nothing");
        engine.report(Warning::new("deadline", message));
    }
    teammates.copy_results(&mut report);
    report.put_in_order();
    let [new_runs, kept_runs] = [store.made, store.recalled].map(AtomicUsize::into_inner);
    tracing::debug!(new_runs, kept_runs, "graded");
    let whole = kept.map(|kept| kept.join(&report, &everyone));
    Ok(Graded {
        report,
        whole,
        new_runs,
        kept_runs,
        failed_audits,
    })
}

/// Says what is amiss before any work is done.
fn check(engine: &Engine, assignment: &Assignment, options: &GradeOptions) -> Result<()> {
    let languages = engine.runner().languages();
    if let Some(name) = &options.build.language
        && languages.find(name).is_none()
        && !assignment
            .problems
            .iter()
            .flat_map(|it| &it.problem.languages)
            .any(|it| it.find(name).is_some())
    {
        let help = suggest(name, languages.iter().map(Language::name)).unwrap_or_default();
        return Err(GradeError::Argument(format!("there is no language `{name}`: {help}")).into());
    }
    for part in &assignment.problems {
        let name = &part.problem.name;
        if options.audit.is_some() && part.problem.is_package() {
            part.problem.refuse_side_inputs()?;
        }
        let supplied = Vec::from_iter(
            part.problem
                .supplied
                .iter()
                .flat_map(|it| it.canonicalize()),
        );
        let is_supplied = |test: &&Test| {
            test.input
                .canonicalize()
                .is_ok_and(|input| supplied.iter().any(|it| input.starts_with(it)))
        };
        if let Some(test) = part
            .set
            .tests
            .iter()
            .filter(|it| !it.is_visible() && !supplied.is_empty())
            .find(is_supplied)
        {
            let message = format!(
                "`supplied` gives the secret test {} of {name} to every student's program",
                test.name
            );
            engine.report(Warning::new("secret-supplied", message));
        }
        let dependencies = |source: &Source| Ok(engine.runner().dependencies(source)?);
        // What cannot be read is reported by the builds.
        if options.included_folders().is_empty()
            && let Ok(Some(message)) = part.problem.unsupplied_file(languages, &dependencies)
        {
            engine.report(Warning::new("not-supplied", message));
        }
        if let Some(change) = engine.staleness_if_generated(&part.problem).first() {
            let advice = "it is used as it is, and `judge gen` renews it";
            let message = format!("the suite of {name} is stale ({change}); {advice}");
            engine.report(Warning::new("stale-suite", message));
        }
    }
    Ok(())
}

fn read_hand_ins(
    intake: &Intake,
    assignment: &Assignment,
    options: &GradeOptions,
    out: &OutputFolder,
) -> Result<Vec<HandIn>> {
    let (engine, class) = (intake.engine, &options.class);
    let mut skip = options.not_submissions.clone();
    skip.extend(
        assignment
            .problems
            .iter()
            .flat_map(|it| it.problem.folder.clone()),
    );
    skip.extend(out.own_files().chain([out.path().to_owned()]));
    let skip: Vec<PathBuf> = skip.iter().flat_map(|path| path.canonicalize()).collect();
    if options.single {
        return Ok(vec![intake.read_one(class, &skip)?]);
    }
    let is_source = |path: &&PathBuf| engine.runner().languages().detect(path).is_some();
    if let (Ok(inner), Ok(outer)) = (out.path().canonicalize(), class.canonicalize())
        && inner.starts_with(&outer)
        && inner != outer
        && let Some(file) = files::list(out.path())?.iter().find(is_source)
    {
        let file = file.display();
        let message = format!("{file} lies in the output folder, so it is not graded");
        engine.report(Warning::new("not-graded", message));
    }
    intake.read_class(class, &skip)
}

/// The report with no submissions yet. Its first students are those of the hand-ins, in order.
fn empty_report(
    engine: &Engine,
    assignment: &Assignment,
    options: &GradeOptions,
    out: &OutputFolder,
    hand_ins: &[HandIn],
) -> Result<ClassReport> {
    let (mut students, warnings) =
        enrol(hand_ins, options.roster.as_ref(), options.listed.as_ref());
    warnings
        .into_iter()
        .for_each(|warning| engine.report(warning));
    lateness::note_times(engine, options, hand_ins, &mut students)?;
    // Every shard must have seen the same people and the same files.
    let class = options.shard.map(|_| {
        let mut key = Key::stable("class");
        for it in &students {
            key.add(&it.student).add(&it.name).add(it.late);
            key.add(it.site_days_late)
                .add(it.submitted.map(String::from))
                .add(it.due.map(String::from));
        }
        key.add(hand_ins).finish().to_string()
    });
    Ok(ClassReport {
        version: VERSION,
        judge: env!("CARGO_PKG_VERSION").into(),
        sandbox: engine.runner().isolation().to_string(),
        shard: options.shard,
        basis: Basis {
            version: BASIS_VERSION,
            problems: problems_key(engine, assignment, options, out)?,
            class,
            corrections: None,
            late_penalty: options.late_penalty.percent,
            late_penalty_per_day: options.late_penalty.per_day,
            reveal_secret: options.reveal_secret,
            audit: options.audit.is_some(),
        },
        problems: assignment
            .problems
            .iter()
            .map(AssignedProblem::summary)
            .collect(),
        students,
        submissions: Vec::new(),
        guesses: Vec::new(),
        starter: None,
        similarity: None,
    })
}

/// An included folder may hold the class and the reports, which are no part of the problems.
fn problems_key(
    engine: &Engine,
    assignment: &Assignment,
    options: &GradeOptions,
    out: &OutputFolder,
) -> Result<String> {
    let theirs = [options.class.as_path(), out.path()]
        .into_iter()
        .chain(options.not_submissions.iter().map(PathBuf::as_path));
    let skip = Vec::from_iter(theirs.flat_map(|path| path.canonicalize()));
    Ok(assignment.key(engine, options, &skip)?.to_string())
}
