//! Joins the people who handed something in with the people who should have.

use std::collections::{HashMap, HashSet};

use judge_engine::Warning;

use super::GradeError;
use super::intake::HandIn;
use super::names::fold;
use super::report::{Student, no_such_student};
use super::sheets::{Identity, Owner, Person, Roster};

/// Gives each member of a team a copy of its hand-in, where one of the `tables` names the teams.
pub(super) fn share_among_teams(mut hand_ins: Vec<HandIn>, tables: &[&Roster]) -> Vec<HandIn> {
    for table in tables {
        for hand_in in &mut hand_ins {
            let is_listed = |id: &&String| {
                table.people.iter().any(|it| {
                    it.site_id.as_ref() == Some(id) && it.agrees_with(&[&hand_in.student], id)
                })
            };
            if let Some(id) = hand_in.other_ids.iter().find(is_listed) {
                hand_in.id = Some(id.clone());
            }
        }
        let owners = table.find_owners(&Vec::from_iter(hand_ins.iter().map(HandIn::identity)));
        let share = |(hand_in, owner): (HandIn, Owner)| match owner {
            Owner::Team(members) if hand_in.team.is_none() => {
                tracing::debug!(
                    team = hand_in.student,
                    members = members.len(),
                    "a team's hand-in"
                );
                members
                    .iter()
                    .map(|&it| hand_in.copy_for(&table.people[it]))
                    .collect()
            }
            _ => vec![hand_in],
        };
        hand_ins = hand_ins.into_iter().zip(owners).flat_map(share).collect();
    }
    hand_ins
}

/// One student for each hand-in, in the same order, and after them one for each person on the
/// roster who sent nothing. `listed` is the gradebook's people, who are the roster if there is no other.
pub(super) fn enrol(
    hand_ins: &[HandIn],
    roster: Option<&Roster>,
    listed: Option<&Roster>,
) -> (Vec<Student>, Vec<Warning>) {
    let new = |hand_in: &HandIn| Student {
        student: hand_in.student.clone(),
        name: hand_in.name.clone(),
        id: hand_in.id.clone(),
        team: hand_in.team.clone().map(|(team, _)| team),
        notes: hand_in.notes.clone(),
        ..Student::default()
    };
    let mut students: Vec<Student> = hand_ins.iter().map(new).collect();
    let identities: Vec<Identity> = hand_ins.iter().map(HandIn::identity).collect();
    let mut warnings = Vec::new();
    if let Some(roster) = roster.or(listed) {
        let missing = match_roster(&mut students, &identities, roster, &mut warnings);
        students.extend(missing);
    }
    tell_namesakes_apart(&mut students);
    (students, warnings)
}

/// Gives the students their roster's names, and returns those who are missing.
fn match_roster(
    students: &mut [Student],
    identities: &[Identity],
    roster: &Roster,
    warnings: &mut Vec<Warning>,
) -> Vec<Student> {
    let mut claims = vec![Vec::new(); roster.people.len()];
    for (place, owner) in roster.find_owners(identities).into_iter().enumerate() {
        let student = &mut students[place];
        tracing::debug!(student = student.student, ?owner, "matched the roster");
        match owner {
            Owner::Nobody => student.notes.push("not on the roster".into()),
            Owner::Person(person) => claims[person].push(place),
            Owner::OtherName(person) => {
                warnings.push(roster.other_name(&student.student, person, roster.has_personal_ids));
                let name = roster.people[person].shown_name();
                student
                    .notes
                    .push(format!("has the ID of {name}, but another name"));
                claims[person].extend(roster.has_personal_ids.then_some(place));
            }
            Owner::Several(people) | Owner::Team(people) => student
                .notes
                .push(format!("fits {} people on the roster", people.len())),
        }
    }
    for (person, places) in roster.people.iter().zip(&claims) {
        for &place in places {
            let student = &mut students[place];
            tracing::debug!(
                student = student.student,
                person = person.shown_name(),
                "enrolled"
            );
            take_roster_details(student, person);
            student.notes.extend(
                (places.len() > 1).then(|| "another submission is the same person's".into()),
            );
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
        .filter(|(_, claims)| claims.is_empty())
        .map(|(person, _)| absent(person))
        .collect()
}

fn take_roster_details(student: &mut Student, person: &Person) {
    student.name = person.name.clone().or(student.name.take());
    student.roster_id = person.ids.first().cloned();
    student.other_ids = person.ids.iter().skip(1).cloned().collect();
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

/// For each student, whether `--only` asks for them. An exact name means that student
/// alone, and their team, which has one submission.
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
            found = fitting(&|student| {
                student
                    .known_as()
                    .chain(student.team.as_deref())
                    .any(|known| fold(known) == fold(name))
            });
        }
        if found.is_empty() {
            return Err(GradeError::Argument(no_such_student(name, students)));
        }
        found.into_iter().for_each(|place| wanted[place] = true);
    }
    let teams = students.iter().zip(&wanted).filter(|(_, wanted)| **wanted);
    let teams: HashSet<&String> = teams.flat_map(|(student, _)| &student.team).collect();
    for (student, wanted) in students.iter().zip(&mut wanted) {
        *wanted |= student
            .team
            .as_ref()
            .is_some_and(|team| teams.contains(team));
    }
    Ok(wanted)
}
