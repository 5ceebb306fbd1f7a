//! Gives each student the times that the course site has for their work.
//!
//! Blackboard's names say when work came, Canvas's only that it was late, and Moodle's worksheet
//! says both. The times in Moodle's zip are those of the download, so they are never read.

use judge_engine::{Engine, Warning};

use crate::intake::HandIn;
use crate::report::{ClassReport, Student};
use crate::sheets::{Owner, WorksheetTimes};
use crate::{GradeError, GradeOptions};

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
    for (place, times) in worksheet_rows(options, hand_ins) {
        take_worksheet_row(&mut students[place], times, options)?;
    }
    let uses_due = students.iter().any(|it| it.due.is_some());
    if options.due.is_some() && !uses_due && !options.single {
        let message = "--due has no effect: it is held against Blackboard's names, and under a \
            penalty by the day against the times in a Moodle --gradebook";
        engine.report(Warning::new("due-ignored", message));
    }
    Ok(())
}

/// Once the corrections are in, names the students whose days of lateness still need the teacher's word.
pub(crate) fn report_doubts(
    engine: &Engine,
    options: &GradeOptions,
    hand_ins: &[HandIn],
    report: &mut ClassReport,
) {
    if !options.late_penalty.per_day {
        return;
    }
    report
        .unknown_lateness()
        .into_iter()
        .for_each(|it| engine.report(it));
    let mut doubtful = Vec::new();
    for (place, times) in worksheet_rows(options, hand_ins) {
        let student = &mut report.students[place];
        let mut corrections = student.corrections.iter();
        let is_settled = corrections
            .any(|it| it.late == Some(false) || it.due.is_some() || it.days_late.is_some());
        if let Some(doubt) = doubt(student, times).filter(|_| !is_settled) {
            doubtful.push(format!("`{}` {doubt}", student.student));
            // Under --only a student keeps the notes of the last report.
            student.notes.retain(|note| *note != doubt);
            student.notes.push(doubt);
        }
    }
    if !doubtful.is_empty() {
        let message = format!("check these students' lateness: {}", doubtful.join("; "));
        engine.report(Warning::new("lateness-in-doubt", message));
    }
}

/// The place of each hand-in that has a row in a Moodle worksheet, with that row's times.
fn worksheet_rows<'a>(
    options: &'a GradeOptions,
    hand_ins: &[HandIn],
) -> Vec<(usize, &'a WorksheetTimes)> {
    let Some(listed) = &options.listed else {
        return Vec::new();
    };
    let owners = listed.find_owners(&Vec::from_iter(hand_ins.iter().map(HandIn::identity)));
    let row = |(place, owner): (usize, Owner)| match owner {
        Owner::Person(person) => Some((place, listed.people[person].times.as_ref()?)),
        _ => None,
    };
    owners.into_iter().enumerate().filter_map(row).collect()
}

/// Under a single penalty the site's own word stands. By the day, its time is held against the
/// student's deadline on the site, or else against the class's.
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
    let deadline = times.own_due.or(options.due).or(times.class_due);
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
