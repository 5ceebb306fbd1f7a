//! All the code of a hand-in, for comparing. It need not build, or be one program.

use std::fs;

use judge_engine::Result;
use judge_problem::archive::Content;
use judge_runner::{Bytes, decode_source, notebook_code};

use super::files::{listed, why_unusable};
use super::item::{self, ClassItem};
use super::site::SiteName;
use super::stage::{NotGradable, is_text};
use super::{HandIn, Intake};
use crate::report::SourceFile;

/// How much code of one hand-in is read: some 15,000 lines.
const MOST_CODE: Bytes = Bytes::kib(512);
const MOST_FILES: usize = 500;
const HEADERS: [&str; 6] = ["h", "hh", "hpp", "hxx", "ipp", "tpp"];

/// The source files of a hand-in.
pub(crate) struct Sources {
    pub(crate) files: Vec<SourceFile>,
    /// What was left out.
    pub(crate) notes: Vec<String>,
}

impl HandIn {
    /// Whether it is a folder of a course site's names, and so no one student's.
    pub(crate) fn holds_a_class(&self) -> bool {
        self.items
            .iter()
            .any(|it| SiteName::parse(it.split().0).is_some())
    }
}

impl Intake<'_> {
    /// Reads the hand-in of the student with this number.
    pub(crate) fn sources(
        &self,
        number: usize,
        hand_in: &HandIn,
        drops_tests: bool,
    ) -> Result<Sources> {
        let unpacked = self.work.join(number.to_string());
        let mut items = self.open_archives(&hand_in.items, &unpacked)?;
        let mut notes = Vec::new();
        if drops_tests {
            notes.extend(self.drop_tests_and_build_files(&mut items, &[]));
        }
        self.drop_copies(&mut items);
        let is_given =
            self.build.language.is_some() && matches!(&items[..], [only] if is_text(only));
        let is_code = |item: &&ClassItem| {
            matches!(item.content, Content::File(_))
                && (is_given || self.is_source(item) || item.ends_in(&HEADERS))
        };
        let code = Vec::from_iter(items.iter().filter(is_code));
        if code.is_empty() {
            notes.push(NotGradable::no_program(&Vec::from_iter(&items)).reason);
        } else {
            let unusable = items
                .iter()
                .filter_map(|it| why_unusable(it).or_else(|| self.foreign_source(it)));
            notes.extend(unusable.take(5));
        }
        let (mut files, mut room, mut unread) = (Vec::new(), MOST_CODE.get() as usize, Vec::new());
        for item in code {
            let saved = item.head(item::largest(item.name()));
            let text = saved.and_then(|saved| match item.ends_in(&["ipynb"]) {
                true => notebook_code(&saved),
                false => Some(decode_source(&saved).0),
            });
            match text {
                None => notes.push(format!("{} cannot be read as code", item.name())),
                Some(text) if text.len() > room || files.len() == MOST_FILES => unread.push(item),
                Some(text) => {
                    room -= text.len();
                    files.push(SourceFile {
                        name: item.path.clone(),
                        text,
                        truncated: false,
                    });
                }
            }
        }
        if !unread.is_empty() {
            notes.push(format!(
                "at most {MOST_CODE} in {MOST_FILES} files are read, which leaves out {}",
                listed(&unread)
            ));
        }
        // The texts are in memory, and what is left may be large.
        fs::remove_dir_all(unpacked).ok();
        Ok(Sources { files, notes })
    }
}
