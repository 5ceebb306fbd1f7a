//! What a package asks of a submission's source, and what it adds to it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use judge_runner::{Bytes, CompileError, Languages, Source};

use crate::files::relative_name;
use crate::submission::{language_of, program_files};

/// The languages and sizes of source that a package takes, and the files that it adds.
#[derive(Debug, Default)]
pub struct Admission {
    /// The codes of the languages that are allowed; all of them if `None`.
    pub(crate) allowed: Option<Vec<String>>,
    pub(crate) largest: Option<Bytes>,
    /// The folders of `include/`, by language code or `default`.
    pub(crate) included: BTreeMap<String, PathBuf>,
}

/// Our name for the language with this ICPC code.
pub(crate) fn language_named(code: &str) -> &str {
    match code {
        "cgmp" => "c",
        "cppgmp" => "cpp",
        "javaalgs4" => "java",
        "python3" | "python3numpy" => "python",
        "javascript" => "node",
        other => other,
    }
}

fn stands_for(code: &str, language: &str) -> bool {
    language_named(code)
        == if language == "pypy" {
            "python"
        } else {
            language
        }
}

fn written_in<'a>(source: &Source, languages: &'a Languages) -> Option<&'a str> {
    let stated = source
        .language
        .as_deref()
        .and_then(|name| Some(languages.find(name)?.name()));
    stated.or_else(|| language_of(&source.path, languages))
}

impl Admission {
    /// Refuses `source` where a contest system would.
    pub fn admit(&self, source: &Source, languages: &Languages) -> Result<(), CompileError> {
        let restricted = self.allowed.is_some() || self.largest.is_some();
        let Some(language) = restricted.then(|| written_in(source, languages)).flatten() else {
            return Ok(());
        };
        let refuse = |message| {
            Err(CompileError {
                language: language.to_owned(),
                message,
                hint: None,
            })
        };
        if let Some(allowed) = self
            .allowed
            .as_ref()
            .filter(|codes| !codes.iter().any(|code| stands_for(code, language)))
        {
            return refuse(format!("this problem takes only {}", allowed.join(", ")));
        }
        if let Some(largest) = self.largest {
            let sizes = program_files(&source.path)
                .into_iter()
                .filter_map(|file| Some(file.metadata().ok()?.len()));
            if sizes.sum::<u64>() > largest.get() {
                return refuse(format!("this problem takes at most {largest} of source"));
            }
        }
        Ok(())
    }

    /// The folder of the files that are built with `source`.
    pub(crate) fn included_with(&self, source: &Source, languages: &Languages) -> Option<&Path> {
        self.included
            .first_key_value()
            .and_then(|_| self.folder(written_in(source, languages)?))
    }

    fn folder(&self, language: &str) -> Option<&Path> {
        let own = self
            .included
            .iter()
            .find(|(code, _)| stands_for(code, language));
        own.map(|(_, folder)| folder)
            .or(self.included.get("default"))
            .map(PathBuf::as_path)
    }

    /// The included files, by the names under which a program of this language may open them.
    pub fn beside(&self, language: &str) -> Vec<(String, PathBuf)> {
        let named = |folder| {
            program_files(folder)
                .into_iter()
                .map(move |file| (relative_name(&file, folder), file))
        };
        self.folder(language).into_iter().flat_map(named).collect()
    }

    /// Every included file.
    pub fn files(&self) -> Vec<PathBuf> {
        self.included
            .values()
            .flat_map(|folder| program_files(folder))
            .collect()
    }
}
