//! From a download to a program for each student and problem.
//!
//! - An *item* is one file or folder of the download, and an *entry* is all that lies under one name.
//! - A *hand-in* is all the items of one student.
//! - A *staged* program is a hand-in's files for one problem, laid out in a folder for the runner.
//!
//! The download is first listed as flat [`item`]s. The [`layout`] says at which level the students
//! stand, and the names there, plain or a [`site`]'s, give each item one of its [`owners`]. A
//! student's own archives are then opened, and their [`files`] sorted to the problems and
//! [`staged`](stage). Each step guesses from names, so two things must hold: every entry ends up in
//! one hand-in, and nothing but the [`ignored`] files is left out without a note.

mod canvas;
mod files;
mod ignored;
mod item;
mod layout;
mod owners;
mod problem_names;
mod site;
mod sources;
mod stage;

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use judge_engine::{Engine, Result, Warning};
use judge_problem::archive::{Content, UnpackError, Unpacker, archive_stem};
use judge_problem::files::FileError;
use judge_runner::{KeyBuilder, KeyPart, Source};

use self::item::ClassItem;
pub(super) use self::problem_names::ProblemNames;
pub(super) use self::sources::Sources;
pub(super) use self::stage::{NotGradable, StagedProgram, shared_folder};
use super::sheets::{Identity, Person, Roster};
use super::{GradeError, SiteTime};

/// What one student handed in.
#[derive(Clone, Debug, Default)]
pub(super) struct HandIn {
    /// What the download calls them.
    pub(super) student: String,
    /// Another name that a roster may know them by.
    alias: Option<String>,
    pub(super) name: Option<String>,
    pub(super) id: Option<String>,
    /// Moodle numbers its participants anew in each assignment, so several downloads give several IDs.
    pub(super) other_ids: Vec<String>,
    /// Whether its ID holds in one download alone.
    is_from_moodle: bool,
    /// The problems that came under this name in any of Moodle's downloads, if several people have it.
    namesakes_problems: BTreeSet<usize>,
    /// For one member's copy of a team's hand-in: the team, and the member's first ID on the roster.
    pub(super) team: Option<(String, Option<String>)>,
    /// Its place in the class.
    pub(super) origin: String,
    pub(super) late: bool,
    /// When the last of it came, if the site says that rather than whether it was late.
    pub(super) submitted: Option<SiteTime>,
    pub(super) notes: Vec<String>,
    items: Vec<ClassItem>,
}

impl HandIn {
    fn new(student: &str, origin: String) -> Self {
        Self {
            // A wide or unbreakable space would look plain, and match nothing that is typed.
            student: student.replace(char::is_whitespace, " "),
            origin,
            ..Self::default()
        }
    }

    fn with_id(self, id: &str) -> Self {
        Self {
            id: Some(id.to_owned()),
            ..self
        }
    }

    pub(super) fn identity(&self) -> Identity<'_> {
        let names = [self.alias.as_ref(), Some(&self.student), self.name.as_ref()];
        Identity {
            names: names.into_iter().flatten().map(String::as_str).collect(),
            id: self
                .id
                .as_deref()
                .or_else(|| self.team.as_ref()?.1.as_deref()),
        }
    }

    /// A team's hand-in as one member's.
    pub(super) fn copy_for(&self, member: &Person) -> Self {
        Self {
            student: member.label().to_owned(),
            alias: None,
            name: member.name.clone(),
            id: member.site_id.clone(),
            team: member
                .team
                .clone()
                .map(|team| (team, member.ids.first().cloned())),
            ..self.clone()
        }
    }
}

/// The names and the bytes of its files. One that cannot be read adds its name alone.
impl KeyPart for HandIn {
    fn add_to(&self, key: &mut KeyBuilder) {
        for item in self.items.iter().filter(|item| !item.is_folder()) {
            key.add(&item.path)
                .bytes(&item.head(item::largest(item.name())).unwrap_or_default());
        }
    }
}

/// What the intake needs to know of the assignment.
pub(super) struct Intake<'a> {
    pub(super) engine: &'a Engine,
    /// How students' programs are built. Its path does not count.
    pub(super) build: &'a Source,
    pub(super) problems: &'a ProblemNames,
    /// The teacher's lists of people.
    pub(super) tables: &'a [&'a Roster],
    /// Every ID that those hold.
    pub(super) known_ids: HashSet<&'a str>,
    /// An empty folder to unpack and stage in.
    pub(super) work: &'a Path,
}

impl Intake<'_> {
    /// Everyone's hand-in. `skip` holds the canonical paths of the teacher's own files.
    pub(super) fn read_class(&self, class: &Path, skip: &[PathBuf]) -> Result<Vec<HandIn>> {
        let refuse = |reason: String| GradeError::Class {
            path: class.to_owned(),
            reason,
        };
        let languages = self.engine.runner().languages();
        let name = class.file_name().unwrap_or_default().to_string_lossy();
        let (listing, archive) = match class.metadata().map_err(FileError::reading(class))? {
            kind if kind.is_dir() => (item::list_folder(class, skip, languages)?, None),
            kind if !kind.is_file() => {
                return Err(refuse("is neither a folder nor an archive".into()).into());
            }
            _ if languages.detect(class).is_some() => {
                let reason = "is one program, not a class: give its folder, or use `judge test`";
                return Err(refuse(reason.into()).into());
            }
            _ => match Unpacker::new(self.work.join("class"), item::CLASS).unpack(class) {
                Ok(listing) => (listing, Some(archive_stem(&name).unwrap_or(&name))),
                Err(UnpackError::Refused(reason)) => return Err(refuse(reason).into()),
                Err(UnpackError::Disk(error)) => return Err(error.into()),
            },
        };
        if let Some(guess) = listing.guess {
            self.engine.report(Warning::new(
                "encoding-guessed",
                format!("a name in {} {guess}", class.display()),
            ));
        }
        let items = listing.members.into_iter().map(ClassItem::new).collect();
        let hand_ins = self.find_students(items, archive);
        for hand_in in &hand_ins {
            let files = Vec::from_iter(hand_in.items.iter().map(|item| &item.origin));
            tracing::debug!(
                student = hand_in.student,
                id = hand_in.id,
                late = hand_in.late,
                ?files,
                "found a hand-in"
            );
        }
        if hand_ins.is_empty() {
            return Err(refuse("holds no submissions".into()).into());
        }
        Ok(hand_ins)
    }

    /// A file, folder or archive that is all one student's.
    pub(super) fn read_one(&self, path: &Path, skip: &[PathBuf]) -> Result<HandIn> {
        let name = path
            .file_name()
            .unwrap_or("submission".as_ref())
            .to_string_lossy();
        let members = match path.metadata().map_err(FileError::reading(path))?.is_dir() {
            true => item::list_folder(path, skip, self.engine.runner().languages())?.members,
            false => vec![(
                name.to_string(),
                Content::File(path.canonicalize().map_err(FileError::reading(path))?),
            )],
        };
        Ok(HandIn {
            items: members.into_iter().map(ClassItem::new).collect(),
            ..HandIn::new(&name, String::new())
        })
    }
}
