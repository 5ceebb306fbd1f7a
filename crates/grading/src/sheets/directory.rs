//! Finds the student that a row of the corrections names.

use std::collections::{BTreeSet, HashMap};

use crate::names::fold;
use crate::report::{Student, no_such_student};

/// The students, by all that a teacher may call them.
pub(super) struct Directory {
    exact: HashMap<String, usize>,
    folded: HashMap<String, Vec<usize>>,
    teams: HashMap<String, Vec<usize>>,
}

impl Directory {
    pub(super) fn of(students: &[Student]) -> Self {
        let (mut exact, mut folded, mut teams) =
            <(HashMap<_, _>, HashMap<_, Vec<_>>, HashMap<_, Vec<_>>)>::default();
        for (place, student) in students.iter().enumerate() {
            exact.insert(student.student.clone(), place);
            for key in student.known_as().map(fold) {
                let places = folded.entry(key).or_default();
                places.extend((places.last() != Some(&place)).then_some(place));
            }
            if let Some(team) = &student.team {
                teams.entry(fold(team)).or_default().push(place);
            }
        }
        // These come last, so that they make no other name ambiguous.
        let mut others: HashMap<_, Vec<_>> = HashMap::new();
        for (place, student) in students.iter().enumerate() {
            for key in BTreeSet::from_iter(student.other_ids.iter().map(|it| fold(it))) {
                others.entry(key).or_default().push(place);
            }
        }
        others.retain(|key, _| !folded.contains_key(key) && !teams.contains_key(key));
        folded.extend(others);
        Self {
            exact,
            folded,
            teams,
        }
    }

    /// One student, or all the members of a team.
    pub(super) fn find(&self, who: &str, students: &[Student]) -> Result<Vec<usize>, String> {
        if let Some(&place) = self.exact.get(who) {
            return Ok(vec![place]);
        }
        let (key, either) = (fold(who), |one, other| {
            format!("`{who}` could be `{one}` or `{other}`: write one of those")
        });
        match (
            self.folded.get(&key).map(Vec::as_slice),
            self.teams.get(&key),
        ) {
            (Some(&[first, second, ..]), _) => {
                Err(either(&students[first].student, &students[second].student))
            }
            (Some(one), _) => Ok(one.to_vec()),
            (None, Some(members)) => {
                let teams = BTreeSet::from_iter(members.iter().flat_map(|&it| &students[it].team));
                let is_named =
                    |it: &usize| teams.len() == 1 || students[*it].team.as_deref() == Some(who);
                match (
                    Vec::from_iter(members.iter().copied().filter(is_named)),
                    Vec::from_iter(teams.clone()),
                ) {
                    (none, teams) if none.is_empty() => Err(either(teams[0], teams[1])),
                    (members, _) => Ok(members),
                }
            }
            (None, None) => Err(no_such_student(who, students)),
        }
    }
}
