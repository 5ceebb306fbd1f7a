//! Joins the people who handed something in with the people who should have.

use std::collections::{HashMap, HashSet};

use super::GradeError;
use super::intake::HandIn;
use super::names::fold;
use super::report::{Student, no_such_student};
use super::sheets::{Identity, Person, Roster};

/// One student for each hand-in, in the same order, and after them one for each person on the
/// roster who sent nothing. `listed` is the gradebook's people, who are the roster if there is no other.
pub(super) fn enrol(
    hand_ins: &[HandIn],
    roster: Option<&Roster>,
    listed: Option<&Roster>,
) -> Vec<Student> {
    let new = |hand_in: &HandIn| Student {
        student: hand_in.student.clone(),
        name: hand_in.name.clone(),
        id: hand_in.id.clone(),
        late: hand_in.late,
        notes: hand_in.notes.clone(),
        ..Student::default()
    };
    let mut students: Vec<Student> = hand_ins.iter().map(new).collect();
    let identities: Vec<Identity> = hand_ins.iter().map(HandIn::identity).collect();
    if let Some(listed) = listed {
        for (student, found) in students.iter_mut().zip(listed.find_owners(&identities)) {
            student.late |= matches!(found[..], [person] if listed.people[person].late);
        }
    }
    if let Some(roster) = roster.or(listed) {
        let missing = match_roster(&mut students, &identities, roster);
        students.extend(missing);
    }
    tell_namesakes_apart(&mut students);
    students
}

/// Gives the students their roster's names, and returns those who are missing.
fn match_roster(
    students: &mut [Student],
    identities: &[Identity],
    roster: &Roster,
) -> Vec<Student> {
    let owners = roster.find_owners(identities);
    let mut claims = vec![0; roster.people.len()];
    for found in &owners {
        if let &[person] = &found[..] {
            claims[person] += 1;
        }
    }
    for (student, found) in students.iter_mut().zip(&owners) {
        let people = Vec::from_iter(found.iter().map(|&person| roster.people[person].label()));
        tracing::debug!(student = student.student, ?people, "matched the roster");
        match found[..] {
            [] => student.notes.push("not on the roster".into()),
            [person] => {
                take_roster_details(student, &roster.people[person]);
                student.notes.extend(
                    (claims[person] > 1).then(|| "another submission is the same person's".into()),
                );
            }
            _ => student
                .notes
                .push(format!("fits {} people on the roster", found.len())),
        }
    }
    let absent = |person: &Person| {
        let mut student = Student {
            student: person.label().to_owned(),
            ..Student::default()
        };
        take_roster_details(&mut student, person);
        student
    };
    roster
        .people
        .iter()
        .zip(claims)
        .filter(|(_, claims)| *claims == 0)
        .map(|(person, _)| absent(person))
        .collect()
}

fn take_roster_details(student: &mut Student, person: &Person) {
    student.name = person.name.clone().or(student.name.take());
    student.roster_id = person.ids.first().cloned();
}

/// Two people called Ann Lee become `Ann Lee (101)` and `Ann Lee (102)`.
pub(crate) fn tell_namesakes_apart(students: &mut [Student]) {
    let mut counts: HashMap<String, usize> = HashMap::new();
    for student in students.iter() {
        *counts.entry(student.student.clone()).or_default() += 1;
    }
    let mut taken = HashSet::new();
    for student in students {
        if let Some(id) = student.shown_id().filter(|_| counts[&student.student] > 1) {
            student.student = format!("{} ({id})", student.student);
        }
        let name = student.student.clone();
        let mut number = 1;
        while !taken.insert(student.student.clone()) {
            number += 1;
            student.student = format!("{name} ({number})");
        }
    }
}

/// For each student, whether `--only` asks for them. An exact name means that student alone.
pub(super) fn pick(students: &[Student], only: &[String]) -> Result<Vec<bool>, GradeError> {
    let mut wanted = vec![only.is_empty(); students.len()];
    for name in only {
        let fitting = |fits: &dyn Fn(&Student) -> bool| -> Vec<usize> {
            (0..students.len())
                .filter(|&place| fits(&students[place]))
                .collect()
        };
        let mut found = fitting(&|student| student.student == *name);
        if found.is_empty() {
            found = fitting(&|student| student.known_as().any(|known| fold(known) == fold(name)));
        }
        if found.is_empty() {
            return Err(GradeError::Argument(no_such_student(name, students)));
        }
        found.into_iter().for_each(|place| wanted[place] = true);
    }
    Ok(wanted)
}
