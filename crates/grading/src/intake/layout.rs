//! Finds the level of a class's tree at which the students stand.
//!
//! A *wrapper* is a lone folder that holds the class, and not one student's project. Stepping into a
//! project would make a student of each of its files, so in doubt a folder is one student's.

use std::collections::{BTreeMap, HashSet};

use super::item::ClassItem;
use super::owners::NamedEntry;
use super::site::SiteName;
use super::{HandIn, Intake};
use crate::names::fold;

/// Names that show a folder to be one student's project rather than a class.
const PROJECT_PARTS: [&str; 10] = [
    "main", "solution", "src", "source", "include", "lib", "test", "tests", "makefile", "bin",
];

impl Intake<'_> {
    /// `archive` is the class's name if it came packed.
    pub(super) fn find_students(
        &self,
        items: Vec<ClassItem>,
        archive: Option<&str>,
    ) -> Vec<HandIn> {
        let mut entries = NamedEntry::gather(items);
        while let [only] = &entries[..]
            && only.is_folder()
            && SiteName::parse(&only.name).is_none()
        {
            let inside = only.inside();
            if !self.is_wrapper(only, &inside, archive) {
                break;
            }
            tracing::debug!(folder = only.name, "a lone folder wraps the class");
            entries = inside;
        }
        if self.is_by_problem(&entries) {
            tracing::debug!("the class has a folder for each problem");
            return self.join_problem_folders(&entries);
        }
        self.sort_to_owners(&entries)
    }

    /// Reads each problem's folder as a class, and joins each student's parts.
    fn join_problem_folders(&self, folders: &[NamedEntry]) -> Vec<HandIn> {
        let mut students: BTreeMap<(String, Option<String>), HandIn> = BTreeMap::new();
        let parts = folders
            .iter()
            .map(|folder| (folder, self.sort_to_owners(&folder.inside())));
        let parts = Vec::from_iter(parts);
        let mut namesakes = HashSet::new();
        for (_, parts) in &parts {
            let mut seen = HashSet::new();
            namesakes.extend(
                parts
                    .iter()
                    .map(|it| it.student.clone())
                    .filter(|it| !seen.insert(it.clone())),
            );
        }
        for (folder, parts) in parts {
            for mut part in parts {
                for item in &mut part.items {
                    item.path = format!("{}/{}", folder.name, item.path);
                }
                let student = part.alias.take().unwrap_or(part.student);
                let id = part
                    .id
                    .clone()
                    .filter(|_| !part.is_from_moodle || namesakes.contains(&student));
                let whole = students.entry((student.clone(), id));
                let whole = whole.or_insert_with(|| HandIn {
                    id: part.id.clone(),
                    name: part.name,
                    ..HandIn::new(&student, part.origin)
                });
                whole
                    .other_ids
                    .extend(part.id.filter(|id| whole.id.as_ref() != Some(id)));
                whole.late |= part.late;
                whole.submitted = whole.submitted.max(part.submitted);
                whole.items.extend(part.items);
                whole.notes.extend(part.notes);
            }
        }
        students.into_values().collect()
    }

    /// Whether a lone folder holds the class, as when a folder is zipped whole, or is one student's.
    fn is_wrapper(
        &self,
        folder: &NamedEntry,
        inside: &[NamedEntry],
        archive: Option<&str>,
    ) -> bool {
        if inside
            .iter()
            .any(|entry| SiteName::parse(&entry.name).is_some())
        {
            return true;
        }
        if self.is_by_problem(inside)
            && inside
                .iter()
                .all(|problem| self.looks_like_a_class(&problem.inside(), true))
        {
            return true;
        }
        if archive.is_some_and(|name| fold(name) == fold(&folder.name)) {
            return !inside.is_empty();
        }
        self.looks_like_a_class(inside, archive.is_some())
    }

    /// Whether these look like many people's work. `is_likely` lowers the bar.
    fn looks_like_a_class(&self, inside: &[NamedEntry], is_likely: bool) -> bool {
        let is_project_part = |entry: &NamedEntry| {
            PROJECT_PARTS.contains(&fold(entry.stem()).as_str())
                || self.problems.find(entry.stem()).is_some()
        };
        let folders = inside.iter().filter(|entry| entry.is_folder()).count();
        let holders = inside
            .iter()
            .filter(|entry| self.may_hold_a_program(entry))
            .count();
        let looks_like_a_class = match is_likely {
            true => holders >= 2 || (folders == 1 && inside.len() == 1),
            false => folders >= 2 || holders >= 4,
        };
        // Among many students, one may be called Bin, and a teacher may leave a `test.py`.
        let parts = inside.iter().filter(|entry| is_project_part(entry)).count();
        looks_like_a_class && holders > 8 * parts
    }

    /// Whether there is a folder for each problem, with the students inside.
    fn is_by_problem(&self, entries: &[NamedEntry]) -> bool {
        let is_problem =
            |entry: &NamedEntry| entry.is_folder() && self.problems.find(&entry.name).is_some();
        self.problems.count() > 1 && !entries.is_empty() && entries.iter().all(is_problem)
    }
}
