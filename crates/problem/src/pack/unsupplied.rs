//! Finds what a supplied file needs and `supplied` leaves out.
//!
//! The teacher's own builds follow an include wherever it leads, and a student's do not. So such a
//! problem passes `judge test`, and fails everybody in `grade` and in a pack.

use std::path::Path;

use judge_runner::{Languages, Source, unsupplied_imports};

use super::{Dependencies, whole};
use crate::error::Result;
use crate::problem::Problem;
use crate::programs::Reference;

impl Problem {
    /// Names the first such file, and says what to do.
    pub fn unsupplied_file(
        &self,
        languages: &Languages,
        dependencies: Dependencies<'_>,
    ) -> Result<Option<String>> {
        let languages = self.languages.as_ref().unwrap_or(languages);
        let imports = unsupplied_imports(&self.supplied, languages)?;
        let (mut reference, mut built_from) = (None, Vec::new());
        if let Some(Reference::Program(path)) = &self.reference
            && !imports.is_empty()
        {
            let mut source = Source::new(path);
            (source.own, source.is_reference) = (true, true);
            source.supplied.clone_from(&self.supplied);
            self.describe_reference(&mut source);
            (reference, built_from) = (Some(whole(path)?), dependencies(&source)?);
        }
        let is_header = |file: &Path| languages.iter().any(|it| it.is_header(file));
        for (file, user) in imports {
            let whole = whole(&file)?;
            // A module beside a driver may be a template of what the students write, unless the
            // reference is built with it too.
            let is_needed = is_header(&file) || built_from.contains(&whole);
            if is_needed && !reference.as_ref().is_some_and(|it| whole.starts_with(it)) {
                return Ok(Some(format!(
                    "the supplied {} needs {}, which students' programs do not get. Add it to `supplied`; \
                    or, if students write it themselves, move it into a folder with the reference",
                    user.display(),
                    file.display()
                )));
            }
        }
        Ok(None)
    }
}
