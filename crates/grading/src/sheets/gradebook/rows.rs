//! Which row of a gradebook each mark goes into. A mark in doubt goes into none.

use judge_engine::Warning;

use super::Gradebook;
use crate::report::Student;
use crate::sheets::matching::site_key;
use crate::sheets::{Identity, Owner};

/// What Canvas writes in place of the mark of a student who need not hand in.
const EXCUSED: &str = "EX";

impl Gradebook {
    /// Each row that gets a mark, with that mark; why the other marks have no row; and the warnings.
    pub(super) fn place(
        &self,
        students: &[Student],
    ) -> (Vec<(usize, f64)>, Vec<String>, Vec<Warning>) {
        let (mut claims, mut left_out, mut warnings) = (Vec::new(), Vec::new(), Vec::new());
        let mut leave_out =
            |at: usize, why: &str| left_out.push((at, format!("`{}` {why}", students[at].student)));
        for (at, owner) in self.find_owners(students).into_iter().enumerate() {
            let student = &students[at];
            tracing::debug!(student = student.student, ?owner, "matched the gradebook");
            let Some(score) = student.score else { continue };
            match owner {
                Owner::Person(person) => claims.push((at, person, score)),
                Owner::Team(members) => {
                    claims.extend(members.into_iter().map(|it| (at, it, score)))
                }
                Owner::OtherName(person) if self.trusts_the_id(student) => {
                    warnings.push(self.roster.other_name(&student.student, person, true));
                    claims.push((at, person, score));
                }
                Owner::OtherName(person) => {
                    let name = self.roster.people[person].shown_name();
                    leave_out(at, &format!("has the number of the row of `{name}`"));
                }
                Owner::Several(_) => leave_out(at, "fits several of its rows"),
                Owner::Nobody => leave_out(at, "has no row in it"),
            }
        }
        let mut counts = vec![0; self.places.len()];
        claims
            .iter()
            .for_each(|&(_, person, _)| counts[person] += 1);
        let mut placed = Vec::new();
        for (at, person, score) in claims {
            let row = self.places[person];
            match self.table.rows[row].get(self.column) {
                EXCUSED => leave_out(at, "is excused in it"),
                _ if counts[person] > 1 => leave_out(at, "shares a row with another submission"),
                _ => placed.push((row, score)),
            }
        }
        left_out.sort();
        left_out.dedup();
        (
            placed,
            left_out.into_iter().map(|(_, why)| why).collect(),
            warnings,
        )
    }

    /// Whether an ID is a person's own, whatever name stands beside it. The teacher's own short
    /// numbers, and Moodle's, which may be a team's, are not.
    fn trusts_the_id(&self, student: &Student) -> bool {
        match student.id {
            Some(_) => self.roster.has_personal_ids,
            None => !student
                .known_as()
                .any(|id| id.len() < 5 && id.parse::<u32>().is_ok()),
        }
    }

    /// The site's own ID decides where the download gave one. A name is enough only for files that
    /// did not come from the site.
    fn find_owners(&self, students: &[Student]) -> Vec<Owner> {
        let as_handed_in = students.iter().map(|it| Identity {
            names: match it.id {
                Some(_) => [it.name_in_download()]
                    .into_iter()
                    .chain(it.name.as_deref())
                    .collect(),
                None => it.known_as().collect(),
            },
            id: it.id.as_deref(),
        });
        let as_enrolled = students.iter().map(|it| Identity {
            names: vec![it.shown_name()],
            id: None,
        });
        let owners = self.roster.find_owners(&Vec::from_iter(as_handed_in));
        let by_name = self.roster.find_owners(&Vec::from_iter(as_enrolled));
        let has_id = |person: usize, id: &str| {
            self.roster.people[person].site_id.as_deref().map(site_key) == Some(site_key(id))
        };
        let decide = |(student, (owner, by_name)): (&Student, (Owner, Owner))| match (
            &student.id,
            &student.roster_id,
            owner,
            by_name,
        ) {
            (Some(id), _, Owner::Person(person), _) if !has_id(person, id) => Owner::Nobody,
            (None, Some(id), Owner::Several(mut namesakes), _) => {
                namesakes.retain(|&person| self.roster.people[person].ids.contains(id));
                match namesakes[..] {
                    [person] => Owner::Person(person),
                    _ => Owner::Several(namesakes),
                }
            }
            // The file `7.py` is number 7 on the teacher's roster, and the site's 7 may be another person.
            (None, Some(_), Owner::Person(person), by_name) => match by_name {
                Owner::Person(other) if other != person => Owner::Several(vec![person, other]),
                Owner::Several(others) if !others.contains(&person) => Owner::Several(others),
                Owner::Nobody
                    if student.name.as_deref().is_some_and(|name| {
                        !self.roster.people[person].agrees_with(&[name], "")
                    }) =>
                {
                    Owner::OtherName(person)
                }
                _ => Owner::Person(person),
            },
            (None, Some(_), Owner::Nobody, by_name) => by_name,
            (_, _, owner, _) => owner,
        };
        students
            .iter()
            .zip(owners.into_iter().zip(by_name))
            .map(decide)
            .collect()
    }
}
