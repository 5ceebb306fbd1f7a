//! Sorts the items of a class to their students.
//!
//! A name that has a course site's form says whose it is. Any other is *plain*, and is itself the
//! student's name. Two people's files must never join in one hand-in, so a name that only looks
//! like a site's counts as plain.

use std::collections::{BTreeMap, BTreeSet};

use judge_problem::archive::archive_stem;
use judge_problem::files::is_backup;
use judge_runner::{Bytes, decode};

use super::item::ClassItem;
use super::site::{SiteName, read_receipt};
use super::{HandIn, Intake};
use crate::SiteTime;

/// Everything under one name at the top of the class. The items' paths start below that name.
pub(super) struct NamedEntry {
    pub(super) name: String,
    pub(super) items: Vec<ClassItem>,
}

impl NamedEntry {
    pub(super) fn gather(items: Vec<ClassItem>) -> Vec<Self> {
        let mut entries: BTreeMap<String, Vec<ClassItem>> = BTreeMap::new();
        for item in items {
            let (name, rest) = item.split();
            let (name, rest) = (name.to_owned(), rest.to_owned());
            entries.entry(name).or_default().push(item.moved_to(rest));
        }
        entries
            .into_iter()
            .map(|(name, items)| Self { name, items })
            .filter(|entry| !entry.is_spare_copy())
            .collect()
    }

    /// A folder or a site's name stands for a student, however it ends.
    fn is_spare_copy(&self) -> bool {
        is_backup(&self.name) && !self.is_folder() && SiteName::parse(&self.name).is_none()
    }

    /// The entries one level down.
    pub(super) fn inside(&self) -> Vec<Self> {
        Self::gather(
            self.items
                .iter()
                .filter(|item| !item.path.is_empty())
                .cloned()
                .collect(),
        )
    }

    pub(super) fn is_folder(&self) -> bool {
        self.items
            .iter()
            .any(|item| item.is_folder() || !item.path.is_empty())
    }

    /// The name without a file's ending.
    pub(super) fn stem(&self) -> &str {
        if self.is_folder() {
            return &self.name;
        }
        let stem = archive_stem(&self.name).or_else(|| Some(self.name.rsplit_once('.')?.0));
        stem.filter(|stem| !stem.is_empty()).unwrap_or(&self.name)
    }

    /// The items, as if the entry were called `name`.
    pub(super) fn items_under(&self, name: &str) -> impl Iterator<Item = ClassItem> {
        self.items.iter().map(move |item| {
            let parts = [name, &item.path]
                .into_iter()
                .filter(|part| !part.is_empty());
            item.clone().moved_to(parts.collect::<Vec<_>>().join("/"))
        })
    }

    /// Where the teacher finds it.
    pub(super) fn origin(&self) -> String {
        let first = &self.items[0];
        first
            .origin
            .strip_suffix(&first.path)
            .unwrap_or(&first.origin)
            .trim_end_matches('/')
            .to_owned()
    }
}

struct BlackboardFile<'a> {
    entry: &'a NamedEntry,
    owner: &'a str,
    at: SiteTime,
    file: Option<&'a str>,
}

impl Intake<'_> {
    /// One hand-in for each student. Every entry ends up in one of them.
    pub(super) fn sort_to_owners(&self, entries: &[NamedEntry]) -> Vec<HandIn> {
        let mut canvas = Vec::new();
        let mut moodle: BTreeMap<(&str, &str), HandIn> = BTreeMap::new();
        let mut blackboard = Vec::new();
        let mut plain = Vec::new();
        for entry in entries {
            let read_as = SiteName::parse(&entry.name);
            tracing::debug!(name = entry.name, ?read_as, "read a name");
            match read_as {
                Some(SiteName::Canvas(name)) => canvas.push((entry, name)),
                Some(SiteName::Moodle {
                    name,
                    participant,
                    file,
                }) => {
                    let new = || HandIn {
                        id: Some(participant.to_owned()).filter(|id| !id.is_empty()),
                        is_from_moodle: true,
                        ..HandIn::new(name, entry.origin())
                    };
                    moodle
                        .entry((participant, name))
                        .or_insert_with(new)
                        .items
                        .extend(entry.items_under(file));
                }
                Some(SiteName::Blackboard { owner, at, file }) => blackboard.push(BlackboardFile {
                    entry,
                    owner,
                    at,
                    file,
                }),
                None => plain.push(entry),
            }
        }
        let mut hand_ins: Vec<HandIn> = moodle.into_values().collect();
        hand_ins.extend(self.canvas_hand_ins(canvas, &mut plain));
        hand_ins.extend(self.blackboard_hand_ins(&blackboard));
        hand_ins.extend(self.plain_hand_ins(&plain));
        hand_ins
    }

    fn blackboard_hand_ins(&self, files: &[BlackboardFile]) -> Vec<HandIn> {
        let mut full_names = BTreeMap::new();
        let mut titles = BTreeSet::new();
        for file in files.iter().filter(|file| file.file.is_none()) {
            let head = file.entry.items[0].head(Bytes::kib(1)).unwrap_or_default();
            let (text, _) = decode(head.split(|&byte| byte == b'\n').next().unwrap_or_default());
            if let Some((name, user)) = read_receipt(&text)
                && let Some(title) = file
                    .owner
                    .strip_suffix(user)
                    .filter(|title| title.ends_with('_'))
            {
                full_names.insert(user.to_owned(), name.to_owned());
                titles.insert(title);
            }
        }
        // Titles and user names may both hold underscores. With no receipt to tell, the title is
        // what all the names start with.
        let shared = shared_title(files);
        let mut users: BTreeMap<&str, BTreeMap<&str, Vec<&BlackboardFile>>> = BTreeMap::new();
        for file in files {
            let title = titles
                .iter()
                .rev()
                .copied()
                .chain(shared)
                .find(|title| file.owner.starts_with(title));
            let length =
                title.map_or_else(|| file.owner.rfind('_').map_or(0, |at| at + 1), str::len);
            let (title, user) = file.owner.split_at(length);
            users
                .entry(user)
                .or_default()
                .entry(title.trim_matches(['_', '.']))
                .or_default()
                .push(file);
        }
        let hand_in = |(user, assignments): (&str, BTreeMap<&str, Vec<&BlackboardFile>>)| {
            let mut hand_in = HandIn::new(user, String::new()).with_id(user);
            hand_in.name = full_names.get(user).cloned();
            for (title, files) in assignments {
                let times: BTreeSet<SiteTime> = files.iter().map(|file| file.at).collect();
                if times.len() > 1 {
                    hand_in.notes.push(format!(
                        "{} attempts were made; the latest is graded",
                        times.len()
                    ));
                }
                for file in files.iter().filter(|file| Some(&file.at) == times.last()) {
                    hand_in.submitted = hand_in.submitted.max(Some(file.at));
                    hand_in.origin = file.entry.origin();
                    if let Some(own) = file.file {
                        hand_in
                            .items
                            .extend(file.entry.items_under(&format!("{title}/{own}")));
                    }
                }
            }
            hand_in
        };
        users.into_iter().map(hand_in).collect()
    }

    /// Each file or folder is a student. `ann.pdf` joins `ann.py`, and `ann_dice.py` joins
    /// `ann_remote.py`; but `ann.py` and `ann.cpp` stay apart, under their whole names.
    fn plain_hand_ins(&self, entries: &[&NamedEntry]) -> Vec<HandIn> {
        let mut owners: BTreeMap<String, Vec<&NamedEntry>> = BTreeMap::new();
        for &entry in entries {
            let shorter = (!entry.is_folder())
                .then(|| self.problems.remove_from(entry.stem()))
                .flatten();
            owners
                .entry(shorter.unwrap_or_else(|| entry.stem().to_owned()))
                .or_default()
                .push(entry);
        }
        let hand_in = |owner: &str, entries: &[&NamedEntry]| {
            let mut hand_in = HandIn::new(owner, entries[0].origin());
            for entry in entries {
                hand_in
                    .items
                    .extend(entry.items_under(if entry.is_folder() { "" } else { &entry.name }));
            }
            hand_in
        };
        let mut hand_ins = Vec::new();
        for (owner, entries) in owners {
            let programs: Vec<_> = entries
                .iter()
                .filter(|entry| entry.stem() == owner && self.may_hold_a_program(entry))
                .collect();
            if programs.len() < 2 {
                hand_ins.push(hand_in(&owner, &entries));
                continue;
            }
            hand_ins.extend(entries.iter().map(|entry| HandIn {
                alias: Some(owner.clone()),
                ..hand_in(&entry.name, &[entry])
            }));
        }
        hand_ins
    }

    pub(super) fn may_hold_a_program(&self, entry: &NamedEntry) -> bool {
        entry.is_folder() || archive_stem(&entry.name).is_some() || self.is_source_name(&entry.name)
    }
}

/// The longest start, up to an underscore, that at least two different owners all share.
fn shared_title<'a>(files: &[BlackboardFile<'a>]) -> Option<&'a str> {
    let first = files.first()?.owner;
    files.iter().find(|file| file.owner != first)?;
    let mut starts = first.rmatch_indices('_').map(|(at, _)| &first[..=at]);
    starts.find(|start| files.iter().all(|file| file.owner.starts_with(start)))
}
