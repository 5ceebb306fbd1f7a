//! The order of a report's rows, and the names of their pages. Both follow from the students' names
//! alone, so merged shards come out as one run does.

use std::collections::HashMap;

use judge_problem::files::natural_order;

use super::{ClassReport, Student};

impl ClassReport {
    /// Sorts the rows by student, and works out the marks.
    pub(crate) fn put_in_order(&mut self) {
        let order = |left: &str, right: &str| {
            natural_order(
                left.to_lowercase().as_bytes(),
                right.to_lowercase().as_bytes(),
            )
            .then_with(|| left.cmp(right))
        };
        self.students
            .sort_by(|left, right| order(&left.student, &right.student));
        self.submissions
            .sort_by(|left, right| order(&left.student, &right.student));
        name_pages(&mut self.students);
        self.add_up();
    }
}

/// Names each student's page after them, in letters that are safe in a path and in a link. Names
/// that would be one file where case does not count each get a mark of their own.
fn name_pages(students: &mut [Student]) {
    let plain = |student: &Student| {
        let keep = |letter: char| {
            if letter.is_alphanumeric() || "-.".contains(letter) {
                letter
            } else {
                '_'
            }
        };
        let name: String = student.student.chars().map(keep).take(48).collect();
        name.trim_matches(['.', '-', '_']).to_owned()
    };
    let mut counts: HashMap<String, usize> = HashMap::new();
    for student in students.iter() {
        *counts.entry(plain(student).to_lowercase()).or_default() += 1;
    }
    for student in students {
        let name = plain(student);
        student.page = match counts[&name.to_lowercase()] {
            1 if !name.is_empty() => format!("{name}.html"),
            _ => format!(
                "{name}~{}.html",
                &blake3::hash(student.student.as_bytes()).to_hex()[..12]
            ),
        };
    }
}
