//! Gives each student the times that the course site has for their work.
//!
//! Blackboard's names say when work came, Canvas's only that it was late, and Moodle's worksheet
//! says both. The times in Moodle's zip are those of the download, so they are never read.

use judge_engine::{Engine, Warning};

use crate::intake::HandIn;
use crate::report::{ClassReport, Correction, Student};
use crate::sheets::{Owner, WorksheetTimes};
use crate::{GradeError, GradeOptions, SiteTime};

/// The first of `students` are those of `hand_ins`, in order.
pub(crate) fn note_times(
    engine: &Engine,
    options: &GradeOptions,
    hand_ins: &[HandIn],
    students: &mut [Student],
) -> Result<(), GradeError> {
    let penalty = options.late_penalty;
    let is_timed = hand_ins.iter().any(|it| it.submitted.is_some());
    if is_timed && options.due.is_none() && penalty.percent > 0.0 {
        let message = "Blackboard gives times, not lateness: --late-penalty needs --due";
        return Err(GradeError::Argument(message.into()));
    }
    for (student, hand_in) in students.iter_mut().zip(hand_ins) {
        student.submitted = hand_in.submitted;
        student.due = hand_in.submitted.and(options.due);
        student.late = hand_in.late || student.due.is_some_and(|due| hand_in.submitted > Some(due));
    }
    for (student, times) in students.iter_mut().zip(worksheet_rows(options, hand_ins)) {
        if let Some(times) = times {
            take_worksheet_row(student, times, options)?;
        }
    }
    let uses_due = students.iter().any(|it| it.due.is_some());
    if options.due.is_some() && !uses_due && !options.single {
        let message = "--due has no effect: it is compared with the times in Blackboard's names, and under a \
            penalty by the day with the times in a Moodle --gradebook";
        engine.report(Warning::new("due-ignored", message));
    }
    Ok(())
}

/// Once the corrections are in, names the students whose lateness still needs the teacher's word.
pub(crate) fn report_doubts(
    engine: &Engine,
    options: &GradeOptions,
    hand_ins: &[HandIn],
    report: &mut ClassReport,
) {
    if options.late_penalty.percent == 0.0 {
        return;
    }
    report
        .unknown_lateness()
        .into_iter()
        .for_each(|it| engine.report(it));
    let has_worksheet = worksheet_times(options).next().is_some();
    let has_timed_names = hand_ins.iter().any(|it| it.submitted.is_some());
    let mut doubtful = Vec::new();
    let rows = worksheet_rows(options, hand_ins);
    for (student, times) in report.students.iter_mut().zip(rows) {
        let is_unknown = student.submitted.is_none() && !student.late;
        let uncounted = |why| Some(format!("{why}, so counts as on time"));
        let doubt = match times {
            None if is_unknown && has_worksheet => {
                uncounted("matches no row of the worksheet by both name and number")
            }
            None if is_unknown && has_timed_names => uncounted("has no time in the files' names"),
            Some(times) if is_unknown && times.lists_no_work => uncounted(
                "has no submission in the worksheet, which may be older than the download",
            ),
            Some(times) if options.late_penalty.per_day => doubt(student, times),
            _ => None,
        };
        let settles = |it: &Correction| match is_unknown {
            true => it.late.is_some() || it.days_late.is_some(),
            false => it.late == Some(false) || it.due.is_some() || it.days_late.is_some(),
        };
        let Some(doubt) = doubt else { continue };
        // Under --only a student keeps the notes of the last report.
        student.notes.retain(|note| *note != doubt);
        if !student.corrections.iter().any(settles) {
            doubtful.push(format!("`{}` {doubt}", student.student));
            student.notes.push(doubt);
        }
    }
    if !doubtful.is_empty() {
        let message = format!(
            "check these students' lateness, and give `late` or `days_late` in the corrections: {}",
            doubtful.join("; ")
        );
        engine.report(Warning::new("lateness-in-doubt", message));
    }
}

/// Every row's times, if the gradebook is a Moodle worksheet.
fn worksheet_times(options: &GradeOptions) -> impl Iterator<Item = &WorksheetTimes> {
    let people = options.listed.iter().flat_map(|it| &it.people);
    people.filter_map(|it| it.times.as_ref())
}

/// For each hand-in, the times in its row of a Moodle worksheet, if it has one.
fn worksheet_rows<'a>(
    options: &'a GradeOptions,
    hand_ins: &[HandIn],
) -> Vec<Option<&'a WorksheetTimes>> {
    let Some(listed) = &options.listed else {
        return vec![None; hand_ins.len()];
    };
    let owners = listed.find_owners(&Vec::from_iter(hand_ins.iter().map(HandIn::identity)));
    let row = |owner| match owner {
        Owner::Person(person) => listed.people[person].times.as_ref(),
        _ => None,
    };
    owners.into_iter().map(row).collect()
}

/// A row's deadline. `--due` replaces the class's due date, and leaves a student's own. The
/// worksheet does not say which is the class's: it is `--due` if any row has that, or else the
/// commonest. An extension never brings a deadline forward.
fn deadline(times: &WorksheetTimes, options: &GradeOptions) -> Option<SiteTime> {
    let is_listed = |due: &SiteTime| worksheet_times(options).any(|it| it.due == Some(*due));
    let class_due = options.due.filter(is_listed).or(times.class_due);
    let own = times.due.filter(|due| Some(*due) != class_due);
    own.or(options.due).or(class_due).max(times.extension)
}

/// Under a single penalty the site's own word stands. By the day, its time is compared with the
/// student's deadline on the site, or else with the class's.
fn take_worksheet_row(
    student: &mut Student,
    times: &WorksheetTimes,
    options: &GradeOptions,
) -> Result<(), GradeError> {
    student.late |= times.is_late == Some(true);
    student.site_days_late = times.delay.map(|it| it.days);
    student.submitted = student.submitted.or(times.submitted);
    if !options.late_penalty.per_day {
        return Ok(());
    }
    let deadline = deadline(times, options);
    if let Some((place, message)) = times.unreadable.clone()
        && (deadline.is_some() || times.is_late.is_none())
    {
        return Err(GradeError::Sheet { place, message });
    }
    match (times.submitted, deadline) {
        (Some(submitted), Some(due)) => (student.due, student.late) = (deadline, submitted > due),
        (Some(_), None) if times.is_late.is_none() => {
            let message = "lateness is read from an English worksheet alone: with this one, --late-penalty needs --due";
            return Err(GradeError::Argument(message.into()));
        }
        _ => {}
    }
    Ok(())
}

/// Why the days that are counted may not be the true ones.
fn doubt(student: &Student, times: &WorksheetTimes) -> Option<String> {
    let Some(due) = student.due else {
        let days = times.delay.filter(|it| it.is_cut_to_days)?.days;
        return Some(format!(
            "is late by {} hours or up to one more, so another day may have begun; --due would settle it",
            u64::from(days) * 24
        ));
    };
    let word = |is_late| if is_late { "late" } else { "on time" };
    match times.is_late {
        _ if times.has_unread_dates => Some(format!(
            "has dates in the worksheet that may be a deadline of their own, and is held to {due}"
        )),
        Some(is_late) if is_late != student.late => Some(format!(
            "is {} on Moodle, and counts as {} by the deadline {due}",
            word(is_late),
            word(student.late)
        )),
        _ => None,
    }
}
