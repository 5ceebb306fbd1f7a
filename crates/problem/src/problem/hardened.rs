//! Whether `harden` has run on a suite. The tests that it added show that, and where it added none, a
//! note in their folder does. The lock stays as it is, so the first release can still read it.

use std::path::PathBuf;

use super::Problem;
use crate::error::Result;
use crate::files;
use crate::lock::has_lock;
use crate::test::{REGRESSION, find_tests};

/// What the names of the tests that `harden` adds begin with.
pub const HARDEN_PREFIX: &str = "harden";
const NOTE: &str = "hardened.txt";
const NOTE_TEXT: &str = "`judge harden` found no test to add to this suite. This file tells `judge gen` and `judge verify` that it has run.\n";

impl Problem {
    /// Whether its tests are the ones that a teacher listed, and none is drawn. A format beside them
    /// serves searches, and promises nothing about the tests.
    pub fn has_only_listed_tests(&self) -> bool {
        self.listed.is_some()
            && self.groups.is_empty()
            && !self.folder.as_deref().is_some_and(has_lock)
    }

    /// Whether its suite is made here from a format or a generator, and `harden` has never run on it.
    pub fn needs_hardening(&self) -> Result<bool> {
        let can_be_hardened = !self.is_package()
            && !self.has_only_listed_tests()
            && !self.lacks_inputs()
            && self.reference.is_some()
            && self.writable_folder().is_ok()
            && self.refuse_side_inputs().is_ok();
        Ok(can_be_hardened && !self.is_hardened()?)
    }

    /// Records that `harden` has run, unless that shows already or nobody would ask.
    pub fn note_hardened(&self) -> Result<()> {
        if !self.is_package() && !self.is_hardened()? && self.format_is_written() {
            files::replace(&self.regression_folder()?.join(NOTE), NOTE_TEXT.as_bytes())?;
        }
        Ok(())
    }

    fn format_is_written(&self) -> bool {
        self.format.as_ref().is_none_or(|it| !it.is_inferred)
    }

    fn is_hardened(&self) -> Result<bool> {
        let (folder, prefix) = (self.regression_folder()?, format!("{HARDEN_PREFIX}-"));
        let mut tests = find_tests(&folder, &folder)?.into_iter();
        Ok(folder.join(NOTE).is_file() || tests.any(|test| test.name.starts_with(&prefix)))
    }

    fn regression_folder(&self) -> Result<PathBuf> {
        Ok(self.require_folder()?.join("data").join(REGRESSION))
    }
}
