//! The steps of one grading run, in order.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::atomic::AtomicUsize;
use std::time::Duration;

use judge_engine::judging::{Outcome, Store};
use judge_engine::{Engine, Phase, Result};
use judge_problem::Fault;
use judge_problem::diagnostic::suggest;
use judge_problem::files::{self, FileError};
use judge_runner::{Key, Language, Source};

use super::assignment::{AssignedProblem, Assignment};
use super::enrolment::{enrol, pick};
use super::feedback::JudgedProgram;
use super::intake::{HandIn, Intake, SiteTime};
use super::programs::StudentProgram;
use super::report::{
    BASIS_VERSION, Basis, ClassReport, Student, SubmissionResult, SubmissionState, VERSION,
};
use super::{Corrections, GradeError, OutputFolder, Roster, Shard};

/// What to grade, and how.
pub struct GradeOptions {
    /// The folder or archive.
    pub class: PathBuf,
    /// Whether it is all one student's, and not a class.
    pub single: bool,
    /// The teacher's own files, which are no submissions if they lie in the class's folder.
    pub not_submissions: Vec<PathBuf>,
    /// How students' programs are built. Its path and its trust do not count.
    pub build: Source,
    /// Who should have handed in.
    pub roster: Option<Roster>,
    /// Whom the gradebook lists, and whether it calls them late.
    pub listed: Option<Roster>,
    /// The teacher's changes to marks.
    pub corrections: Option<Corrections>,
    /// The percentage that a late student loses.
    pub late_penalty: f64,
    /// The deadline, for a site that gives times.
    pub due: Option<SiteTime>,
    /// How long to look for each counterexample.
    pub feedback_budget: Duration,
    /// Whether students may see secret tests.
    pub reveal_secret: bool,
    /// How long to stress-test each accepted program, if at all.
    pub audit: Option<Duration>,
    /// The students to grade; everyone if there are none.
    pub only: Vec<String>,
    /// The share of the class to grade.
    pub shard: Option<Shard>,
    /// Whether to forget the kept results.
    pub fresh: bool,
}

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

/// What the steps share.
pub(super) struct Grader<'a> {
    pub(super) engine: &'a Engine,
    pub(super) options: &'a GradeOptions,
    pub(super) out: &'a OutputFolder,
    store: Store,
}

/// Grades a class. One submission's trouble, the judge's own included, is told in its row.
pub fn grade(
    engine: &Engine,
    assignment: &Assignment,
    options: &GradeOptions,
    out: &OutputFolder,
) -> Result<Graded> {
    let grader = Grader {
        engine,
        options,
        out,
        store: Store::open(out.private("results"), options.fresh)?,
    };
    grader.check(assignment)?;
    engine.begin(Phase::Unpacking, None);
    let work = out.work()?;
    let work = work.canonicalize().map_err(FileError::writing(&work))?;
    let intake = Intake {
        engine,
        build: &options.build,
        problems: &assignment.names,
        due: options.due,
        work: &work,
    };
    let hand_ins = grader.read_hand_ins(&intake, assignment)?;
    let mut report = grader.empty_report(assignment, &hand_ins)?;
    let wanted = pick(&report.students, &options.only)?;
    let (mut others, mut theirs) = (Vec::new(), Vec::new());
    for (place, student) in std::mem::take(&mut report.students).into_iter().enumerate() {
        if wanted[place]
            && options
                .shard
                .is_none_or(|shard| shard.holds(&student.student))
        {
            report.students.push(student);
            theirs.push(hand_ins.get(place));
        } else {
            others.push(student);
        }
    }
    let programs = grader.stage_programs(&intake, assignment, &mut report, &theirs)?;
    let mut failed_audits = BTreeSet::new();
    for (part, programs) in assignment.problems.iter().zip(programs) {
        let judged = grader.judge(part, programs, &mut report.submissions)?;
        failed_audits.extend(grader.give_feedback(part, &judged, &mut report.submissions)?);
    }
    report.put_in_order();
    let [new_runs, kept_runs] =
        [grader.store.made, grader.store.recalled].map(AtomicUsize::into_inner);
    let whole = (!options.only.is_empty())
        .then(|| report.with_earlier_rows(out.path(), others))
        .flatten();
    Ok(Graded {
        report,
        whole,
        new_runs,
        kept_runs,
        failed_audits,
    })
}

impl Grader<'_> {
    /// Says what is amiss before any work is done.
    fn check(&self, assignment: &Assignment) -> Result<()> {
        let languages = self.engine.runner().languages();
        if let Some(name) = self
            .options
            .build
            .language
            .as_ref()
            .filter(|name| languages.find(name).is_none())
        {
            let help = suggest(name, languages.iter().map(Language::name)).unwrap_or_default();
            return Err(
                GradeError::Argument(format!("there is no language `{name}`: {help}")).into(),
            );
        }
        for part in &assignment.problems {
            let name = &part.problem.name;
            if self.options.audit.is_some() && !part.can_search() {
                return Err(GradeError::Argument(format!(
                    "--audit needs a reference, and a format or a generator, which {name} lacks"
                ))
                .into());
            }
            if let Some(change) = self.engine.staleness_if_generated(&part.problem).first() {
                let advice = "it is used as it is, and `judge gen` renews it";
                self.engine
                    .warn(format!("the suite of {name} is stale ({change}); {advice}"));
            }
        }
        Ok(())
    }

    fn read_hand_ins(&self, intake: &Intake, assignment: &Assignment) -> Result<Vec<HandIn>> {
        let options = self.options;
        let problems = assignment
            .parts
            .iter()
            .filter_map(|part| part.problem.folder.clone());
        let skip = options
            .not_submissions
            .iter()
            .cloned()
            .chain(problems)
            .chain(self.out.own_files())
            .chain([self.out.path().to_owned()]);
        let skip: Vec<PathBuf> = skip.filter_map(|path| path.canonicalize().ok()).collect();
        if options.single {
            return Ok(vec![intake.read_one(&options.class, &skip)?]);
        }
        let is_source = |path: &PathBuf| self.engine.runner().languages().detect(path).is_some();
        let is_inside = skip
            .last()
            .zip(options.class.canonicalize().ok())
            .is_some_and(|(out, class)| out.starts_with(&class) && *out != class);
        if let Some(file) = files::list(self.out.path())?
            .into_iter()
            .find(|path| is_inside && is_source(path))
        {
            self.engine.warn(format!(
                "{} lies in the output folder, so it is not graded",
                file.display()
            ));
        }
        let hand_ins = intake.read_class(&options.class, &skip)?;
        match (hand_ins.iter().any(|hand_in| hand_in.is_timed), options.due) {
            (true, None) if options.late_penalty > 0.0 => {
                let message = "Blackboard gives times, not lateness: --late-penalty needs --due";
                return Err(GradeError::Argument(message.into()).into());
            }
            (false, Some(_)) => self
                .engine
                .warn("--due has no effect: only Blackboard's names say when work came".into()),
            _ => {}
        }
        Ok(hand_ins)
    }

    /// The report with no submissions yet. Its first students are those of the hand-ins, in order.
    fn empty_report(&self, assignment: &Assignment, hand_ins: &[HandIn]) -> Result<ClassReport> {
        let options = self.options;
        let problems: Vec<_> = assignment
            .problems
            .iter()
            .map(AssignedProblem::summary)
            .collect();
        let mut students = enrol(hand_ins, options.roster.as_ref(), options.listed.as_ref());
        let corrections = options
            .corrections
            .as_ref()
            .map(|file| file.assign(&mut students, &problems))
            .transpose()?;
        if options.late_penalty > 0.0 && !students.iter().any(Student::is_late) {
            let advice =
                "Canvas's names, --due, a Moodle --gradebook or the corrections say who is";
            self.engine
                .warn(format!("--late-penalty finds nobody late; {advice}"));
        }
        let class = options.shard.map(|_| hash_class(&students, hand_ins));
        Ok(ClassReport {
            version: VERSION,
            judge: env!("CARGO_PKG_VERSION").into(),
            sandbox: self.engine.runner().isolation().to_string(),
            shard: options.shard,
            basis: Basis {
                version: BASIS_VERSION,
                problems: assignment.fingerprint(self.engine, &options.build)?,
                class,
                corrections,
                late_penalty: options.late_penalty,
                reveal_secret: options.reveal_secret,
                audit: options.audit.is_some(),
            },
            problems,
            students,
            submissions: Vec::new(),
        })
    }

    /// Fills in the rows, and returns the programs that ran and have a mark.
    fn judge(
        &self,
        part: &AssignedProblem,
        programs: Vec<StudentProgram>,
        rows: &mut [SubmissionResult],
    ) -> Result<Vec<JudgedProgram>> {
        let sources: Vec<Source> = programs.iter().map(|it| it.source.clone()).collect();
        let outcomes =
            match self
                .engine
                .judge_keeping(&part.problem, &part.set, &sources, Some(&self.store))
            {
                Ok(outcomes) => outcomes,
                Err(error) if error.fault() == Fault::Judge => {
                    programs
                        .iter()
                        .for_each(|it| rows[it.row].mark_undecided(error.to_string()));
                    return Ok(Vec::new());
                }
                Err(error) => return Err(error),
            };
        let mut judged_programs = Vec::new();
        for (program, outcome) in programs.into_iter().zip(outcomes) {
            rows[program.row].record(part, &outcome);
            if let (Outcome::Judged(judged), SubmissionState::Graded) =
                (outcome, rows[program.row].state)
            {
                judged_programs.push((program, judged));
            }
        }
        Ok(judged_programs)
    }
}

/// What every shard must have seen alike: who is in the class, and what they sent.
fn hash_class(students: &[Student], hand_ins: &[HandIn]) -> String {
    let mut key = Key::stable("class");
    for student in students {
        key.add(&student.student)
            .add(&student.name)
            .add(student.late);
    }
    key.add(hand_ins).finish().to_string()
}
