//! The list of languages: the built-in ones, and what the tables of a file make of them.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;
use std::sync::{Arc, LazyLock};

use super::{Language, LanguageSettings};

/// A `[languages.NAME]` table does not describe a language.
#[derive(Clone, Debug, thiserror::Error)]
#[error("[languages.{language}]: {problem}")]
pub struct LanguageError {
    language: String,
    problem: String,
}

impl LanguageError {
    /// The name of the table at fault.
    pub fn language(&self) -> &str {
        &self.language
    }
}

/// The languages that the judge knows. Of two that share an extension, the earlier one takes the
/// file.
#[derive(Clone, Debug)]
pub struct Languages(Arc<[Language]>);

/// The name of Python 2, which old packages still use.
pub const PYTHON_2: &str = "python2";

/// The built-in languages, and Python 2 apart from them.
static BUILTIN: LazyLock<(Languages, Language)> = LazyLock::new(|| {
    let tables = toml::from_str(include_str!("builtin.toml")).expect("the built-in table is TOML");
    let mut languages = merge(Vec::new(), tables).expect("the built-in table is sound");
    for language in &mut languages {
        (language.own_compile, language.own_start, language.own_flags) = (false, false, false);
    }
    let python_2 = languages.remove(position(&languages, PYTHON_2).expect("it is in the table"));
    (Languages(languages.into()), python_2)
});

/// A version manager's shim may be there with no Python 2 behind it, so each name is tried.
static HAS_PYTHON_2: LazyLock<bool> = LazyLock::new(|| {
    let works = |tool| {
        Command::new(tool)
            .arg("-V")
            .output()
            .is_ok_and(|it| it.status.success())
    };
    BUILTIN.1.tools.iter().any(works)
});

impl Languages {
    /// The languages that need no settings.
    pub fn builtin() -> Self {
        BUILTIN.0.clone()
    }

    /// The built-in languages, changed and extended by the tables of `judge.toml`.
    pub fn with(tables: BTreeMap<String, LanguageSettings>) -> Result<Self, LanguageError> {
        BUILTIN.0.changed_by(tables)
    }

    /// These languages, changed and extended by the tables of a `problem.toml`. A course that states
    /// its flags means those alone, so no retry adds to them. A problem may come from anywhere, so it
    /// cannot reach further into the machine than `judge.toml` does.
    pub fn for_problem(
        &self,
        mut tables: BTreeMap<String, LanguageSettings>,
    ) -> Result<Self, LanguageError> {
        tables.values_mut().for_each(LanguageSettings::drop_retries);
        let changed = self.changed_by(tables)?;
        let known = Vec::from_iter(self.iter().flat_map(Language::places));
        for language in changed.iter() {
            if let Some(place) = language.places().find(|place| !known.contains(place)) {
                return Err(LanguageError {
                    language: language.name.clone(),
                    problem: format!(
                        "only judge.toml may name {}, which is outside the sandbox; a problem names a tool as the PATH has it",
                        place.display()
                    ),
                });
            }
        }
        Ok(changed)
    }

    fn changed_by(
        &self,
        tables: BTreeMap<String, LanguageSettings>,
    ) -> Result<Self, LanguageError> {
        let claims: Vec<String> = tables
            .iter()
            .filter(|(_, table)| table.extensions.is_some())
            .map(|(name, _)| name.clone())
            .collect();
        let mut languages = merge(self.0.to_vec(), tables)?;
        // A table that lists extensions takes them from the built-in languages.
        languages.sort_by_key(|language| !claims.iter().any(|name| language.answers_to(name)));
        Ok(Self(languages.into()))
    }

    /// The language of a source file, by the ending of its name in either case.
    pub fn detect(&self, path: &Path) -> Option<&Language> {
        self.iter().find(|language| language.is_source(path))
    }

    /// The language with this name or alias. Python 2 is found where it is installed, although it
    /// is not listed.
    pub fn find(&self, name: &str) -> Option<&Language> {
        let listed = position(&self.0, name).map(|index| &self.0[index]);
        listed.or_else(|| (name == PYTHON_2 && *HAS_PYTHON_2).then(|| &BUILTIN.1))
    }

    /// Every language.
    pub fn iter(&self) -> impl Iterator<Item = &Language> {
        self.0.iter()
    }
}

fn position(languages: &[Language], name: &str) -> Option<usize> {
    let named = languages.iter().position(|known| known.name == name);
    named.or_else(|| languages.iter().position(|known| known.answers_to(name)))
}

fn merge(
    mut languages: Vec<Language>,
    tables: BTreeMap<String, LanguageSettings>,
) -> Result<Vec<Language>, LanguageError> {
    let mut tables = Vec::from_iter(tables);
    tables.sort_by_key(|(_, table)| table.like.is_some());
    while !tables.is_empty() {
        // A copy is made after its model is final, and comes after it in the list.
        let is_pending = |like: &String| tables.iter().any(|(name, _)| name == like);
        let next = tables
            .iter()
            .position(|(_, table)| !table.like.as_ref().is_some_and(is_pending));
        let (name, table) = tables.remove(next.unwrap_or(0));
        let fault = |problem| LanguageError {
            language: name.clone(),
            problem,
        };
        let model = table.like.as_deref().map(|like| {
            let model = position(&languages, like).map(|index| languages[index].clone());
            model.ok_or_else(|| fault(format!("`like`: there is no language {like:?}")))
        });
        let index = match (position(&languages, &name), model.transpose()?) {
            (Some(index), None) => index,
            (Some(_), Some(_)) => {
                return Err(fault(
                    "`like` starts a new language; give the table a new name".into(),
                ));
            }
            (None, model) => {
                languages.push(Language {
                    name: name.clone(),
                    aliases: Vec::new(),
                    ..model.unwrap_or_else(Language::blank)
                });
                languages.len() - 1
            }
        };
        table.apply(&mut languages[index]).map_err(fault)?;
    }
    Ok(languages)
}
