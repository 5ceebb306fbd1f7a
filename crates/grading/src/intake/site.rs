//! The names that Canvas, Moodle and Blackboard give to the files of a download.

use crate::SiteTime;

/// What a name at the top of a download says. `file` is the student's own name for the file.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum SiteName<'a> {
    Canvas(CanvasName<'a>),
    /// A team's `participant` is its group's number, and the default team has none.
    Moodle {
        name: &'a str,
        participant: &'a str,
        file: &'a str,
    },
    /// `owner` is the assignment's title and the user's name. A receipt has no file.
    Blackboard {
        owner: &'a str,
        at: SiteTime,
        file: Option<&'a str>,
    },
}

impl<'a> SiteName<'a> {
    pub(super) fn parse(entry: &'a str) -> Option<Self> {
        Self::moodle(entry)
            .or_else(|| Self::blackboard(entry))
            .or_else(|| CanvasName::parse(entry).map(Self::Canvas))
    }

    /// `<Full Name>_<participant>_assignsubmission_<kind>[_<file>]`
    fn moodle(entry: &'a str) -> Option<Self> {
        let (owner, rest) = entry.split_once("_assignsubmission_")?;
        let numbered = owner.rsplit_once('_').filter(|(_, id)| is_number(id));
        let (name, participant) = numbered.unwrap_or((owner, ""));
        let file = rest.split_once('_').map_or("", |(_, file)| file);
        Some(Self::Moodle {
            name,
            participant,
            file,
        })
    }

    /// `<Assignment>_<user>_attempt_<YYYY-MM-DD-HH-MM-SS>` and then `_<file>` or `.txt`
    fn blackboard(entry: &'a str) -> Option<Self> {
        const MARK: &str = "_attempt_";
        entry.match_indices(MARK).find_map(|(start, _)| {
            let (at, rest) =
                entry[start + MARK.len()..].split_at_checked("YYYY-MM-DD-HH-MM-SS".len())?;
            let file = match rest {
                ".txt" => None,
                _ => Some(rest.strip_prefix('_').unwrap_or(rest)),
            };
            Some(Self::Blackboard {
                owner: &entry[..start],
                at: at.parse().ok()?,
                file,
            })
        })
    }
}

/// `<lastfirst>[_LATE]_<user>_<attachment>_<file>`, or `_<user>_text.html` for a typed answer. A
/// group's name stands in place of the person's, and `[LATE_]anon_<id>` in place of both and the user.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct CanvasName<'a> {
    pub(super) name: &'a str,
    pub(super) late: bool,
    pub(super) user: &'a str,
    pub(super) attachment: u64,
    pub(super) file: &'a str,
}

impl<'a> CanvasName<'a> {
    fn parse(entry: &'a str) -> Option<Self> {
        let mut ends = entry.match_indices('_');
        Self::anonymous(entry).or_else(|| ends.find_map(|(end, _)| Self::with_name_to(entry, end)))
    }

    /// The other way to read `team_1_101_5001_a.py`, in which the first number ends a group's name.
    pub(super) fn as_a_group(self, entry: &'a str) -> Option<Self> {
        let is_open = !self.late && Self::anonymous(entry).is_none();
        is_open.then(|| Self::with_name_to(entry, self.name.len() + 1 + self.user.len()))?
    }

    fn anonymous(entry: &'a str) -> Option<Self> {
        let rest = entry.strip_prefix("LATE_").unwrap_or(entry);
        let (id, after) = rest.strip_prefix("anon_")?.split_once('_')?;
        let (attachment, file) = Self::upload(after)?;
        let name = &rest[.."anon_".len() + id.len()];
        // Such an ID must not pass for a user's number.
        let user = if is_number(id) { name } else { id };
        Some(Self {
            name,
            late: rest != entry,
            user,
            attachment,
            file,
        })
    }

    fn with_name_to(entry: &'a str, end: usize) -> Option<Self> {
        let (user, rest) = entry[end + 1..]
            .split_once('_')
            .filter(|(user, _)| is_number(user))?;
        let (attachment, file) = Self::upload(rest)?;
        let owner = &entry[..end];
        let name = ["_LATE", "_late"]
            .iter()
            .find_map(|mark| owner.strip_suffix(mark));
        Some(Self {
            name: name.unwrap_or(owner),
            late: name.is_some(),
            user,
            attachment,
            file,
        })
    }

    fn upload(rest: &str) -> Option<(u64, &str)> {
        match rest.split_once('_') {
            Some((attachment, file)) if is_number(attachment) => {
                Some((attachment.parse().ok()?, file))
            }
            _ => ["text.html", "link.html"]
                .contains(&rest)
                .then_some((0, rest)),
        }
    }
}

pub(super) fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The full name and the user name in a Blackboard receipt, whose first line is `Name: Ann Lee (alee)`
/// in the site's language.
pub(super) fn read_receipt(text: &str) -> Option<(&str, &str)> {
    let (_, value) = text.lines().next()?.split_once(':')?;
    let (name, user) = value.trim().strip_suffix(')')?.rsplit_once('(')?;
    Some((name.trim(), user))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_site_is_known_by_its_names() {
        assert_eq!(
            SiteName::parse("de_la_cruzana_LATE_101_5001_hw_1_2_x.py"),
            Some(SiteName::Canvas(CanvasName {
                name: "de_la_cruzana",
                late: true,
                user: "101",
                attachment: 5001,
                file: "hw_1_2_x.py"
            }))
        );
        for (entry, file) in [
            ("_file", ""),
            ("_file_", ""),
            ("_file_my_main.c", "my_main.c"),
            ("_onlinetext", ""),
        ] {
            let entry = format!("Ann_B Lee_77_assignsubmission{entry}");
            assert_eq!(
                SiteName::parse(&entry),
                Some(SiteName::Moodle {
                    name: "Ann_B Lee",
                    participant: "77",
                    file
                })
            );
        }
        let at = "2026-03-14 09:05:00".parse().unwrap();
        for (ending, file) in [(".txt", None), ("_notes.txt", Some("notes.txt"))] {
            let entry = format!("HW_1_2_a_lee_attempt_2026-03-14-09-05-00{ending}");
            assert_eq!(
                SiteName::parse(&entry),
                Some(SiteName::Blackboard {
                    owner: "HW_1_2_a_lee",
                    at,
                    file
                })
            );
        }
        for plain in [
            "alice.py",
            "20231234_kim.py",
            "kim_1107_v2.py",
            "a_attempt_2.py",
        ] {
            assert_eq!(SiteName::parse(plain), None);
        }
    }
}
