//! The steps of one grading run, in order.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use judge_runner::Source;
use rayon::prelude::*;

use super::assignment::{Assignment, Part};
use super::enrolment::{enrol, pick};
use super::feedback::Tutor;
use super::intake::{HandIn, Intake, Moment, Staged, shared_folder};
use super::report::{Basis, Report, State, Student, Submission, VERSION};
use super::{Corrections, GradeError, OutputFolder, Roster, Shard};
use crate::files::FileError;
use crate::judging::{Judged, Outcome, Store};
use crate::verdict::Verdict;
use crate::{Engine, Error, Phase, Result};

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
    /// The teacher's changes to marks.
    pub corrections: Option<Corrections>,
    /// The percentage that a late student loses.
    pub late_penalty: f64,
    /// The deadline, for a site that gives times.
    pub due: Option<Moment>,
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
    pub report: Report,
    /// With `only`: those students, and the others as the last report in the folder had them.
    pub whole: Option<Report>,
    /// How many tests it ran.
    pub new_runs: usize,
    /// How many results it took from earlier runs.
    pub kept_runs: usize,
    /// Why some audits could not be made.
    pub failed_audits: BTreeSet<String>,
}

/// A program, with the place of its row among the report's submissions.
type Entrant = (usize, Source);

struct Run<'a> {
    engine: &'a Engine,
    options: &'a GradeOptions,
    out: &'a OutputFolder,
    store: Store,
}

impl Engine {
    /// Grades a class. One submission's trouble, the judge's own included, is told in its row.
    pub fn grade(
        &self,
        assignment: &Assignment,
        options: &GradeOptions,
        out: &OutputFolder,
    ) -> Result<Graded> {
        let run = Run {
            engine: self,
            options,
            out,
            store: Store::open(out.private("results"), options.fresh)?,
        };
        run.check(assignment)?;
        self.begin(Phase::Unpacking, None);
        let work = out.work()?;
        let work = work.canonicalize().map_err(FileError::writing(&work))?;
        let intake = Intake {
            runner: &self.runner,
            build: &options.build,
            problems: &assignment.names,
            due: options.due,
            work: &work,
        };
        let hand_ins = run.take_in(&intake, assignment)?;
        let mut report = run.open_report(assignment, &hand_ins)?;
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
        let entrants = run.stage(&intake, assignment, &mut report, &theirs)?;
        let mut failed_audits = BTreeSet::new();
        for (part, entrants) in assignment.parts.iter().zip(entrants) {
            let judged = run.judge(part, entrants, &mut report.submissions)?;
            run.teach(part, &judged, &mut report.submissions, &mut failed_audits)?;
        }
        report.put_in_order();
        let [new_runs, kept_runs] =
            [run.store.made, run.store.recalled].map(AtomicUsize::into_inner);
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
}

impl Run<'_> {
    /// Says what is amiss before any work is done.
    fn check(&self, assignment: &Assignment) -> Result<()> {
        let languages = self.engine.runner.languages();
        if let Some(name) = self
            .options
            .build
            .language
            .as_ref()
            .filter(|name| languages.find(name).is_none())
        {
            let help =
                crate::diagnostic::suggest(name, languages.iter().map(|language| language.name()))
                    .unwrap_or_default();
            return Err(
                GradeError::Argument(format!("there is no language `{name}`: {help}")).into(),
            );
        }
        for part in &assignment.parts {
            let name = &part.problem.name;
            if self.options.audit.is_some() && !Tutor::can_search(part) {
                return Err(GradeError::Argument(format!(
                    "--audit needs a reference, and a format or a generator, which {name} lacks"
                ))
                .into());
            }
            if let Some(change) = self.engine.staleness_if_generated(&part.problem).first() {
                self.engine.warn(format!("the suite of {name} is stale ({change}); it is used as it is, and `judge gen` renews it"));
            }
        }
        Ok(())
    }

    fn take_in(&self, intake: &Intake, assignment: &Assignment) -> Result<Vec<HandIn>> {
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
        let is_source = |path: &PathBuf| self.engine.runner.languages().detect(path).is_some();
        let is_inside = skip
            .last()
            .zip(options.class.canonicalize().ok())
            .is_some_and(|(out, class)| out.starts_with(&class) && *out != class);
        if let Some(file) = crate::files::list(self.out.path())?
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
                return Err(GradeError::Argument("Blackboard says when work came, not whether it was late: --late-penalty needs --due".into()).into());
            }
            (false, Some(_)) => self
                .engine
                .warn("--due has no effect: only Blackboard's names say when work came".into()),
            _ => {}
        }
        Ok(hand_ins)
    }

    /// The report with no submissions yet. Its first students are those of the hand-ins, in order.
    fn open_report(&self, assignment: &Assignment, hand_ins: &[HandIn]) -> Result<Report> {
        let options = self.options;
        let problems: Vec<_> = assignment.parts.iter().map(Part::task).collect();
        let mut students = enrol(hand_ins, options.roster.as_ref());
        let corrections = options
            .corrections
            .as_ref()
            .map(|file| file.hand_out(&mut students, &problems))
            .transpose()?;
        let class = options.shard.map(|_| {
            let mut hasher = blake3::Hasher::new();
            students.iter().for_each(|student| {
                _ = hasher.update(
                    format!("{:?}", (&student.student, &student.name, student.late)).as_bytes(),
                )
            });
            hand_ins
                .iter()
                .for_each(|hand_in| hand_in.hash_into(&mut hasher));
            hasher.finalize().to_string()
        });
        Ok(Report {
            version: VERSION,
            judge: env!("CARGO_PKG_VERSION").into(),
            sandbox: self.engine.runner.isolation().to_string(),
            shard: options.shard,
            basis: Basis {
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

    /// Gives every student a row for each problem, and returns each problem's programs.
    fn stage(
        &self,
        intake: &Intake,
        assignment: &Assignment,
        report: &mut Report,
        hand_ins: &[Option<&HandIn>],
    ) -> Result<Vec<Vec<Entrant>>> {
        let parts = &assignment.parts;
        self.engine
            .begin(Phase::Unpacking, Some(hand_ins.len() as u64));
        let sort = |(number, (student, hand_in)): (usize, (&Student, &Option<&HandIn>))| {
            self.engine.carry_on()?;
            let chosen: Vec<_> = parts
                .iter()
                .map(|part| student.chosen_file(&part.problem.name))
                .collect();
            let sorted = hand_in
                .map(|hand_in| intake.sort_files(number, hand_in, &chosen))
                .transpose();
            self.engine.advance(1);
            sorted
        };
        let sorted: Vec<_> = self.engine.pool.install(|| {
            report
                .students
                .par_iter()
                .zip(hand_ins)
                .enumerate()
                .map(sort)
                .collect::<Result<_>>()
        })?;
        let mut entrants = vec![Vec::new(); parts.len()];
        for ((student, hand_in), sorted) in report.students.iter_mut().zip(hand_ins).zip(sorted) {
            let first = report.submissions.len();
            report.submissions.extend(
                parts
                    .iter()
                    .map(|part| Submission::missing(&student.student, part)),
            );
            let Some((hand_in, sorted)) = hand_in.zip(sorted) else {
                continue;
            };
            student.notes.extend(sorted.notes);
            for (problem, program) in sorted.programs.into_iter().enumerate() {
                let submission = &mut report.submissions[first + problem];
                submission.path = Some(place_in(
                    &self.options.class,
                    hand_in,
                    program.as_ref().ok(),
                ));
                match program {
                    Ok(Staged { source, files, .. }) => {
                        submission.files = files;
                        entrants[problem].push((first + problem, source));
                    }
                    Err(refusal) => submission.refuse(refusal),
                }
                submission
                    .path
                    .take_if(|_| submission.state == State::Missing && submission.files.is_empty());
            }
        }
        Ok(entrants)
    }

    /// Fills in the rows, and returns the programs that ran and have a mark.
    fn judge(
        &self,
        part: &Part,
        entrants: Vec<Entrant>,
        rows: &mut [Submission],
    ) -> Result<Vec<(Entrant, Box<Judged>)>> {
        let sources: Vec<Source> = entrants.iter().map(|(_, source)| source.clone()).collect();
        let outcomes =
            match self
                .engine
                .judge_keeping(&part.problem, &part.set, &sources, Some(&self.store))
            {
                Ok(outcomes) => outcomes,
                Err(error) if error.fault() == crate::Fault::Judge => {
                    entrants
                        .iter()
                        .for_each(|(row, _)| rows[*row].give_up(error.to_string()));
                    return Ok(Vec::new());
                }
                Err(error) => return Err(error),
            };
        let mut marked = Vec::new();
        for (entrant, outcome) in entrants.into_iter().zip(outcomes) {
            rows[entrant.0].record(part, &outcome);
            if let (Outcome::Judged(judged), State::Graded) = (outcome, rows[entrant.0].state) {
                marked.push((entrant, judged));
            }
        }
        Ok(marked)
    }

    fn teach(
        &self,
        part: &Part,
        marked: &[(Entrant, Box<Judged>)],
        rows: &mut [Submission],
        failed_audits: &mut BTreeSet<String>,
    ) -> Result<()> {
        let (engine, options) = (self.engine, self.options);
        let (right, wrong): (Vec<_>, Vec<_>) = marked
            .iter()
            .partition(|(_, judged)| judged.verdict == Verdict::Accepted);
        // Until something better is found, the failed test itself serves, if the student may see it.
        for ((row, _), judged) in &wrong {
            let is_public = judged
                .failure
                .as_ref()
                .is_some_and(|(test, _)| part.set.tests[*test].is_in(crate::problem::SAMPLE));
            rows[*row].counterexample = rows[*row]
                .failure
                .clone()
                .filter(|_| is_public || options.reveal_secret);
        }
        let wants_examples = !wrong.is_empty() && !options.feedback_budget.is_zero();
        if !Tutor::can_search(part) || !(wants_examples || options.audit.is_some()) {
            return Ok(());
        }
        let tutor = Tutor::new(
            engine,
            part,
            self.out.private("feedback"),
            options.fresh,
            options.reveal_secret,
        )?;
        if wants_examples {
            engine.begin(Phase::Explaining, Some(wrong.len() as u64));
            let next = AtomicUsize::new(0);
            let found = engine.lanes(wrong.len(), || {
                let turns = std::iter::from_fn(|| {
                    wrong
                        .get(next.fetch_add(1, Ordering::Relaxed))
                        .filter(|_| engine.carry_on().is_ok())
                });
                let found = turns.map(|((row, source), judged)| {
                    (
                        *row,
                        tutor.counterexample(source, judged, options.feedback_budget),
                    )
                });
                found.inspect(|_| engine.advance(1)).collect::<Vec<_>>()
            });
            engine.carry_on()?;
            let mut troubles = Vec::new();
            for (row, found) in found.into_iter().flatten() {
                match found {
                    Ok(example) => {
                        rows[row].counterexample = example.or(rows[row].counterexample.take())
                    }
                    Err(error) => troubles.push(error),
                }
            }
            if let Some(first) = troubles.first() {
                engine.warn(format!(
                    "the search for a counterexample failed for {} of the programs: {first}",
                    troubles.len()
                ));
            }
        }
        if let Some(budget) = options.audit {
            engine.begin(Phase::Auditing, Some(right.len() as u64));
            for ((row, source), judged) in right {
                match tutor.audit(source, judged, budget) {
                    Ok(audit) => rows[*row].audit = Some(audit),
                    Err(Error::Interrupted) => return Err(Error::Interrupted),
                    Err(error) => _ = failed_audits.insert(error.to_string()),
                }
                engine.advance(1);
            }
        }
        Ok(())
    }
}

/// Where the teacher finds a submission: its one file, or the folder of its files.
fn place_in(class: &Path, hand_in: &HandIn, program: Option<&Staged>) -> String {
    let place = match program.map_or(&[][..], |program| &program.origins) {
        [file] => file,
        files => Some(shared_folder(files.iter().map(String::as_str)))
            .filter(|folder| !folder.is_empty())
            .unwrap_or(&hand_in.origin),
    };
    class
        .join(place)
        .components()
        .collect::<PathBuf>()
        .display()
        .to_string()
}
