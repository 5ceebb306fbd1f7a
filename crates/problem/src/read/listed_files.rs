//! The `files` and `writes` of a test in `problem.toml`.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use toml::{Spanned, Value};

use super::folder::ProblemFolder;
use crate::diagnostic::Diagnostic;
use crate::error::Result;
use crate::files::{self, relative_name};

/// The texts that go into the cache entry, by their paths there.
pub(super) struct Texts<'a> {
    pub(super) folder: &'a Path,
    pub(super) texts: Vec<(PathBuf, String)>,
}

impl Texts<'_> {
    pub(super) fn add(&mut self, text: String) -> PathBuf {
        let name = PathBuf::from(self.texts.len().to_string());
        self.texts.push((name.clone(), text));
        self.folder.join(name)
    }
}

impl ProblemFolder<'_> {
    /// A list of names, or a table from names to texts.
    fn named_texts(
        &self,
        value: &Spanned<Value>,
    ) -> Result<BTreeMap<String, Option<String>>, Diagnostic> {
        let text = |value: &Value| value.as_str().map(String::from);
        let named = match value.get_ref() {
            Value::Array(names) => names.iter().map(|name| Some((text(name)?, None))).collect(),
            Value::Table(texts) => texts
                .iter()
                .map(|(name, own)| Some((name.clone(), Some(text(own)?))))
                .collect(),
            _ => None,
        };
        let expected = r#"expected a list such as ["a.txt"], or a table such as { "a.txt" = "text" } with its names in quotes"#;
        named.ok_or_else(|| self.document.mistake(value.span(), expected))
    }

    fn inner_name(&self, name: String, value: &Spanned<Value>) -> Result<String, Diagnostic> {
        let is_plain = |part| matches!(part, Component::Normal(_));
        match !name.is_empty()
            && !name.contains('\0')
            && Path::new(&name).components().all(is_plain)
        {
            true => Ok(name),
            false => Err(self.document.mistake(
                value.span(),
                format!("`{name}` is not a name inside the working folder"),
            )),
        }
    }

    /// A file of the problem is found under its path, and under its bare name too where that is free.
    pub(super) fn given_files(
        &self,
        value: Spanned<Value>,
        texts: &mut Texts<'_>,
    ) -> Result<Vec<(String, PathBuf)>> {
        let (mut given, mut bare) = (BTreeMap::new(), Vec::new());
        for (name, text) in self.named_texts(&value)? {
            if let Some(text) = text {
                given.insert(self.inner_name(name, &value)?, texts.add(text));
                continue;
            }
            let path = self.file_at(&name, value.span())?;
            let base = match self.inner_name(name, &value) {
                Ok(_) => self.path,
                Err(_) => path.parent().unwrap_or(self.path),
            };
            let files = if path.is_dir() {
                files::walk(&path)?
            } else {
                vec![path.clone()]
            };
            given.extend(
                files
                    .into_iter()
                    .map(|file| (relative_name(&file, base), file)),
            );
            bare.extend(
                path.parent()
                    .filter(|_| path.is_file())
                    .map(|folder| (relative_name(&path, folder), path.clone())),
            );
        }
        for (name, path) in bare {
            given.entry(name).or_insert(path);
        }
        Ok(given.into_iter().collect())
    }

    pub(super) fn written_files(
        &self,
        value: Spanned<Value>,
        texts: &mut Texts<'_>,
    ) -> Result<Vec<(String, Option<PathBuf>)>, Diagnostic> {
        let named = self.named_texts(&value)?.into_iter();
        named
            .map(|(name, text)| {
                Ok((
                    self.inner_name(name, &value)?,
                    text.map(|text| texts.add(text)),
                ))
            })
            .collect()
    }
}
