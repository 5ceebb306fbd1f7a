//! Hand-ins from the names in a Canvas download.
//!
//! Canvas adds a *suffix* to a name that a student has uploaded before: `-1` to `-7`, and then a
//! UUID. A download holds the latest attempt alone, so a student's files all belong together, and
//! `lab-1.c` beside `lab-2.c` are their own names. Files are *versions* of one, of which the latest
//! counts, only where the names show that two downloads were put together, and the files are not the
//! parts of one program.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::owners::NamedEntry;
use super::site::{CanvasName, is_number};
use super::{HandIn, Intake};

type Upload<'a> = (&'a NamedEntry, CanvasName<'a>);

impl Intake<'_> {
    /// One hand-in for each user. The entries that only look like Canvas's join `plain`.
    pub(super) fn canvas_hand_ins<'a>(
        &self,
        mut uploads: Vec<Upload<'a>>,
        plain: &mut Vec<&'a NamedEntry>,
    ) -> Vec<HandIn> {
        self.read_group_names(&mut uploads);
        let mut users: BTreeMap<&str, Vec<Upload>> = BTreeMap::new();
        for upload in uploads {
            users.entry(upload.1.user).or_default().push(upload);
        }
        let is_alone = users.len() == 1;
        let mut hand_ins = Vec::new();
        for (user, uploads) in users {
            // `kim_2026_01_x.py` beside `lee_2026_02_x.py`, or `hw_1_2_kim.py` beside `hw_1_2_lee.py`,
            // only look like Canvas: there a user has one name, and each file a number of its own.
            let first = uploads[0].1;
            let one_name = uploads.iter().all(|(_, it)| it.name == first.name);
            let one_number = uploads.len() > 1
                && uploads
                    .iter()
                    .all(|(_, it)| it.attachment == first.attachment);
            if one_name && !(is_alone && one_number) {
                hand_ins.push(self.canvas_hand_in(user, &uploads));
            } else {
                tracing::debug!(user, "these names only look like Canvas's");
                plain.extend(uploads.iter().map(|(entry, _)| entry));
            }
        }
        hand_ins
    }

    /// Three numbers in a row are a group's, a user's and a file's, as in `team_1_101_5001_a.py`, or
    /// end in the file's own name, as in `leeann_101_5001_1107_a.py`. The teacher's tables decide
    /// which is the user's; failing that the other names do, and then the numbers' lengths.
    fn read_group_names(&self, uploads: &mut [Upload]) {
        let mut names: HashMap<&str, HashSet<&str>> = HashMap::new();
        let mut files: HashMap<(&str, u64), usize> = HashMap::new();
        for (_, it) in uploads.iter() {
            names.entry(it.user).or_default().insert(it.name);
            *files.entry((it.user, it.attachment)).or_default() += 1;
        }
        for (entry, read) in uploads {
            if let Some(group) = self.group_with_several_numbers(*read, &entry.name) {
                *read = group;
                continue;
            }
            let Some(group) = read.as_a_group(&entry.name) else {
                continue;
            };
            let is_a_group = match [read.user, group.user].map(|id| self.known_ids.contains(id)) {
                [first, second] if first != second => second,
                _ => {
                    let is_impossible =
                        names[read.user].len() > 1 || files[&(read.user, read.attachment)] > 1;
                    let is_long = |length: usize| length > read.user.len();
                    let file_fits =
                        group.attachment == 0 || is_long(group.attachment.to_string().len());
                    (is_impossible && group.attachment != 0)
                        || (read.user.len() <= 2 && is_long(group.user.len()) && file_fits)
                }
            };
            if is_a_group {
                *read = group;
            }
        }
    }

    /// The reading of `team_1_2_101_5001_a.py` in which the group's name keeps its short numbers.
    fn group_with_several_numbers<'a>(
        &self,
        first: CanvasName<'a>,
        entry: &'a str,
    ) -> Option<CanvasName<'a>> {
        let is_a_user = |it: &CanvasName| it.user.len() > 2 || self.known_ids.contains(it.user);
        let readings = std::iter::successors(Some(first), |it| it.as_a_group(entry));
        let (passed, group) = readings.enumerate().find(|(_, it)| is_a_user(it))?;
        (passed > 1).then_some(group)
    }

    fn canvas_hand_in(&self, user: &str, uploads: &[Upload]) -> HandIn {
        let mut by_own_name: BTreeMap<String, Vec<(Suffix, Upload)>> = BTreeMap::new();
        for &(entry, name) in uploads {
            let (own, suffix) = match without_suffix(name.file) {
                (own, suffix @ Suffix::Count(_)) if !self.is_own_name(name.file, &own, uploads) => {
                    (own, suffix)
                }
                (own, Suffix::Uuid) => (own, Suffix::Uuid),
                _ => (name.file.to_owned(), Suffix::None),
            };
            by_own_name
                .entry(own)
                .or_default()
                .push((suffix, (entry, name)));
        }
        let (entry, first) = uploads[0];
        let name = if first.name.is_empty() {
            user
        } else {
            first.name
        };
        let mut hand_in = HandIn::new(name, entry.origin()).with_id(user);
        for (own, mut alike) in by_own_name {
            alike.sort_by_key(|(suffix, (_, name))| (name.attachment, *suffix));
            let count = alike.len();
            let is_one_file = are_versions(&alike);
            for (_, (entry, name)) in alike.drain(if is_one_file { count - 1 } else { 0 }..) {
                if is_one_file && count > 1 {
                    hand_in.notes.push(format!(
                        "{own} was uploaded {count} times; the latest, {}, is graded",
                        name.file
                    ));
                }
                hand_in.late |= name.late;
                hand_in
                    .items
                    .extend(entry.items_under(if is_one_file { &own } else { name.file }));
            }
        }
        hand_in
    }

    /// Whether the number in `file` is the student's: it names a problem, or another file refers to it.
    fn is_own_name(&self, file: &str, stripped: &str, uploads: &[Upload]) -> bool {
        // `require` needs no ending.
        let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
        let quoted = [file, stem]
            .map(|it| [format!("{it}\""), format!("{it}'")])
            .concat();
        let mentions_it =
            |(entry, name): &Upload| name.file != file && entry.items[0].holds_any(&quoted);
        self.problems.named_in(stripped) != self.problems.named_in(file)
            || uploads.iter().take(100).any(mentions_it)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Suffix {
    None,
    Count(u32),
    Uuid,
}

/// Whether these files, in the order of their upload, are one file's versions. They are if Canvas's
/// count starts among them, or if some were late and some not, which one attempt cannot be.
fn are_versions(alike: &[(Suffix, Upload)]) -> bool {
    let suffixes = Vec::from_iter(alike.iter().map(|(suffix, _)| *suffix));
    let starts_the_count = suffixes.starts_with(&[Suffix::None, Suffix::Count(1)]);
    (starts_the_count && !are_parts(alike[0].1, alike[1].1))
        || suffixes.last() == Some(&Suffix::Uuid)
        || suffixes.iter().all(|suffix| *suffix == suffixes[0])
        || alike
            .iter()
            .any(|(_, (_, name))| name.late != alike[0].1.1.late)
}

/// Whether `lab.c` and `lab-1.c` are two parts of one program: the second uses the first, or only one
/// has a `main`.
fn are_parts((first, name): Upload, (second, _): Upload) -> bool {
    let (first, second, file) = (&first.items[0], &second.items[0], name.file);
    let (stem, ending) = file.rsplit_once('.').unwrap_or((file, ""));
    match ending {
        "py" => {
            let imports = ["\n", "\r", " "].map(|end| format!("import {stem}{end}"));
            second.holds_any(&imports) || second.holds_any(&[format!("from {stem} import")])
        }
        "js" | "mjs" => second.holds_any(
            &[file, stem]
                .map(|it| [format!("./{it}\""), format!("./{it}'")])
                .concat(),
        ),
        // No class can be called `Lab-1`.
        "java" => false,
        _ => first.has_main() != second.has_main(),
    }
}

/// `main-2.py` gives `main.py`. The suffix stands before the endings, of which only the last may
/// start with a digit.
fn without_suffix(file: &str) -> (String, Suffix) {
    const UUID: &str = "-00000000-0000-0000-0000-000000000000";
    let is_plain = |ending: &str| ending.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let mut stem = file;
    while let Some((before, ending)) = stem.rsplit_once('.')
        && is_plain(ending)
        && (stem == file || ending.starts_with(char::is_alphabetic))
    {
        stem = before;
    }
    let fits = |(wanted, byte): (u8, u8)| {
        if wanted == b'-' {
            byte == b'-'
        } else {
            byte.is_ascii_hexdigit()
        }
    };
    let uuid = stem.split_at_checked(stem.len().saturating_sub(UUID.len()));
    let (own, suffix) = match (uuid, stem.rsplit_once('-')) {
        (Some((own, rest)), _) if !own.is_empty() && UUID.bytes().zip(rest.bytes()).all(fits) => {
            (own, Suffix::Uuid)
        }
        (_, Some((own, count)))
            if !own.is_empty()
                && count.len() <= 2
                && is_number(count)
                && !count.starts_with('0') =>
        {
            (own, Suffix::Count(count.parse().unwrap_or_default()))
        }
        _ => (stem, Suffix::None),
    };
    (format!("{own}{}", &file[stem.len()..]), suffix)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::site::SiteName;
    use super::*;

    #[test]
    fn only_a_small_count_or_a_uuid_before_the_endings_is_canvas_s() {
        for (file, own, suffix) in [
            ("hw-1-2.tar.gz", "hw-1.tar.gz", Suffix::Count(2)),
            ("ex1.2-1.py", "ex1.2.py", Suffix::Count(1)),
            ("Makefile-3", "Makefile", Suffix::Count(3)),
            (
                "Main-0f8fad5b-d9cb-469f-a165-70867728950e.java",
                "Main.java",
                Suffix::Uuid,
            ),
            ("boj-1107.py", "boj-1107.py", Suffix::None),
            ("lab-01.c", "lab-01.c", Suffix::None),
        ] {
            assert_eq!(without_suffix(file), (own.into(), suffix));
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn one_reading_of_a_name_is_the_one_that_canvas_wrote(
            name in "[b-z가-힣]{1,5}(_[a-z]{1,3})?(_[0-9]{1,4})?",
            late: bool,
            user in "[1-9][0-9]{0,5}",
            attachment in 1..99_999_999_u64,
            file in "[a-c0-9é_.-]{0,12}",
        ) {
            let entry = format!("{name}{}_{user}_{attachment}_{file}", if late { "_LATE" } else { "" });
            let Some(SiteName::Canvas(read)) = SiteName::parse(&entry) else { panic!("{entry}") };
            let wrote = CanvasName { name: &name, late, user: &user, attachment, file: &file };
            prop_assert!(read == wrote || read.as_a_group(&entry) == Some(wrote), "{read:?}");
            prop_assert!(without_suffix(&file).0.len() <= file.len());
        }
    }
}
