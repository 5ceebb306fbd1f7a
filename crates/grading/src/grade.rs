//! The steps of one grading run, in order.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::atomic::AtomicUsize;

use judge_engine::judging::Store;
use judge_engine::{Engine, Phase, Result};
use judge_problem::diagnostic::suggest;
use judge_problem::files;
use judge_runner::{Key, Language};

use crate::assignment::{AssignedProblem, Assignment};
use crate::enrolment::{enrol, pick};
use crate::intake::{HandIn, Intake};
use crate::regrade::KeptRows;
use crate::report::{BASIS_VERSION, Basis, ClassReport, Student, VERSION};
use crate::{GradeError, GradeOptions, OutputFolder, feedback, programs};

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
    engine.begin(Phase::Unpacking, None);
    let intake = Intake {
        engine,
        build: &options.build,
        problems: &assignment.names,
        due: options.due,
        work: &out.work()?,
    };
    let hand_ins = read_hand_ins(&intake, assignment, options, out)?;
    let mut report = empty_report(engine, assignment, options, &hand_ins)?;
    let mut wanted = pick(&report.students, &options.only)?;
    let kept = match options.only.is_empty() {
        true => None,
        false => KeptRows::find(
            engine,
            assignment,
            out,
            &mut report,
            hand_ins.len(),
            &mut wanted,
        )?,
    };
    if let Some(corrections) = &options.corrections {
        report.basis.corrections =
            Some(corrections.assign(&mut report.students, &report.problems)?);
    }
    if options.late_penalty > 0.0 && !report.students.iter().any(Student::is_late) {
        let advice = "Canvas's names, --due, a Moodle --gradebook or the corrections say who is";
        engine.warn(format!("--late-penalty finds nobody late; {advice}"));
    }
    let everyone = std::mem::take(&mut report.students);
    let mut theirs = Vec::new();
    for (place, student) in everyone.iter().enumerate() {
        if wanted[place]
            && options
                .shard
                .is_none_or(|shard| shard.holds(&student.student))
        {
            report.students.push(student.clone());
            theirs.push(hand_ins.get(place));
        }
    }
    let staged = programs::stage(&intake, assignment, &options.class, &mut report, &theirs)?;
    let (rows, mut failed_audits) = (&mut report.submissions, BTreeSet::new());
    for (part, staged) in assignment.problems.iter().zip(staged) {
        let judged = programs::judge(engine, part, &store, staged, rows)?;
        failed_audits.extend(feedback::add(engine, part, options, out, &judged, rows)?);
    }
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
    {
        let help = suggest(name, languages.iter().map(Language::name)).unwrap_or_default();
        return Err(GradeError::Argument(format!("there is no language `{name}`: {help}")).into());
    }
    for part in &assignment.problems {
        let name = &part.problem.name;
        if options.audit.is_some() && !part.can_search() {
            let lack = "--audit needs a reference, and a format or a generator";
            return Err(GradeError::Argument(format!("{lack}, which {name} lacks")).into());
        }
        if let Some(change) = engine.staleness_if_generated(&part.problem).first() {
            let advice = "it is used as it is, and `judge gen` renews it";
            engine.warn(format!("the suite of {name} is stale ({change}); {advice}"));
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
        engine.warn(format!(
            "{file} lies in the output folder, so it is not graded"
        ));
    }
    let hand_ins = intake.read_class(class, &skip)?;
    match (hand_ins.iter().any(|hand_in| hand_in.is_timed), options.due) {
        (true, None) if options.late_penalty > 0.0 => {
            let message = "Blackboard gives times, not lateness: --late-penalty needs --due";
            return Err(GradeError::Argument(message.into()).into());
        }
        (false, Some(_)) => {
            engine.warn("--due has no effect: only Blackboard's names say when work came".into());
        }
        _ => {}
    }
    Ok(hand_ins)
}

/// The report with no submissions yet. Its first students are those of the hand-ins, in order.
fn empty_report(
    engine: &Engine,
    assignment: &Assignment,
    options: &GradeOptions,
    hand_ins: &[HandIn],
) -> Result<ClassReport> {
    let students = enrol(hand_ins, options.roster.as_ref(), options.listed.as_ref());
    // Every shard must have seen the same people and the same files.
    let class = options.shard.map(|_| {
        let mut key = Key::stable("class");
        for it in &students {
            key.add(&it.student).add(&it.name).add(it.late);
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
            problems: assignment.key(engine, &options.build)?.to_string(),
            class,
            corrections: None,
            late_penalty: options.late_penalty,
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
    })
}
