//! Finds the level of a class's tree at which the students stand.
//!
//! A *wrapper* is a lone folder that holds the class, and not one student's project. Stepping into a
//! project would make a student of each of its files, so in doubt a folder is one student's.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use judge_engine::Warning;
use judge_problem::archive::archive_stem;

use super::item::ClassItem;
use super::owners::NamedEntry;
use super::site::SiteName;
use super::{HandIn, Intake};
use crate::names::fold;
use crate::sheets::{Identity, Owner};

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
            return self.join_problem_folders(entries);
        }
        self.sort_to_owners(&entries)
    }

    /// Reads each problem's folder as a class, and what lies beside them as one more, and joins each
    /// student's parts.
    fn join_problem_folders(&self, entries: Vec<NamedEntry>) -> Vec<HandIn> {
        let (folders, mut loose): (Vec<_>, Vec<_>) =
            (entries.into_iter()).partition(|it| self.problem_of(it).is_some());
        loose.retain(|entry| !self.is_unpacked_download(entry, &folders));
        let parts = folders
            .iter()
            .map(|folder| (Some(folder), self.sort_to_owners(&folder.inside())));
        let parts = Vec::from_iter(parts.chain([(None, self.sort_to_owners(&loose))]));
        let namesakes = self.namesakes(parts.iter().map(|(_, parts)| &parts[..]));
        let mut students: BTreeMap<(String, Option<String>), HandIn> = BTreeMap::new();
        let mut problems_of_name: BTreeMap<String, BTreeSet<usize>> = BTreeMap::new();
        for (folder, parts) in parts {
            for mut part in parts {
                if let Some(folder) = folder {
                    for item in &mut part.items {
                        item.path = format!("{}/{}", folder.name, item.path);
                    }
                }
                if part.is_from_moodle && namesakes.contains(&part.student) {
                    let problems = problems_of_name.entry(part.student.clone()).or_default();
                    problems.extend(folder.and_then(|it| self.problem_of(it)));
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
        let mut students = Vec::from_iter(students.into_values());
        for student in &mut students {
            let problems = problems_of_name.get(&student.student).cloned();
            student.namesakes_problems = problems.unwrap_or_default();
        }
        students
    }

    /// The names that several people have: in one download, or in one of the teacher's tables.
    fn namesakes<'h>(&self, downloads: impl Iterator<Item = &'h [HandIn]>) -> HashSet<String> {
        let (mut namesakes, mut names) = (HashSet::new(), BTreeSet::new());
        for download in downloads {
            let mut seen = BTreeSet::new();
            let students = download.iter().map(|it| it.student.as_str());
            namesakes.extend(students.filter(|it| !seen.insert(*it)).map(str::to_owned));
            names.extend(seen);
        }
        let identities = Vec::from_iter(names.iter().map(|&name| Identity {
            names: vec![name],
            id: None,
        }));
        for table in self.tables {
            let owners = names.iter().zip(table.find_owners(&identities));
            let shared = owners.filter(|(_, owner)| matches!(owner, Owner::Several(_)));
            namesakes.extend(shared.map(|(name, _)| (*name).to_owned()));
        }
        namesakes
    }

    /// Whether this is an archive such as `dice.zip` beside the folder `dice`, which is then said.
    fn is_unpacked_download(&self, entry: &NamedEntry, folders: &[NamedEntry]) -> bool {
        let stem = archive_stem(&entry.name).filter(|_| !entry.is_folder());
        let problem = stem.and_then(|stem| self.problems.find(stem));
        let folder = folders.iter().find(|it| self.problem_of(it) == problem);
        if let Some(folder) = folder {
            let (archive, folder) = (&entry.name, &folder.name);
            let message =
                format!("{archive} is left out, since the folder {folder} lies beside it");
            self.engine.report(Warning::new("not-graded", message));
        }
        folder.is_some()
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
                .filter(|entry| self.problem_of(entry).is_some())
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

    /// Whether there is a folder for each problem, with the students inside. Other entries may lie
    /// beside them, such as a rubric or a hand-in that came by mail, but fewer than the students.
    fn is_by_problem(&self, entries: &[NamedEntry]) -> bool {
        let (folders, others): (Vec<_>, Vec<_>) =
            (entries.iter()).partition(|it| self.problem_of(it).is_some());
        let is_work = |entry: &NamedEntry| {
            self.may_hold_a_program(entry) && self.problems.find(entry.stem()).is_none()
        };
        let outnumbers_the_others = |folder: &&NamedEntry| {
            let inside = folder.inside();
            let students = inside.iter().filter(|it| is_work(it)).count();
            self.looks_like_a_class(&inside, true)
                && students > others.iter().filter(|it| is_work(it)).count()
        };
        self.problems.count() > 1
            && !folders.is_empty()
            && (others.is_empty() || folders.iter().any(outnumbers_the_others))
    }

    /// The problem that a folder is named for.
    fn problem_of(&self, entry: &NamedEntry) -> Option<usize> {
        self.problems
            .find(&entry.name)
            .filter(|_| entry.is_folder())
    }
}
