//! The `{{name}}` sequences that stand for a package's constants in its programs.

use std::collections::BTreeMap;
use std::path::Path;

use judge_runner::{CacheEntry, Key};

use super::names::{PROGRAM_FOLDERS, ignored_at};
use super::yaml::YamlValue;
use crate::config::Workspace;
use crate::error::Result;
use crate::files::{self, relative_name};
use crate::text;

/// What each sequence stands for, by what lies between its braces.
pub(super) struct Constants(BTreeMap<String, String>);

impl Constants {
    pub(super) fn new(stated: &BTreeMap<String, YamlValue>) -> Self {
        let mut values = BTreeMap::new();
        for (name, constant) in stated {
            let variants = match constant {
                YamlValue::Map(variants) => variants.clone(),
                plain => [("value".to_owned(), plain.clone())].into(),
            };
            for (variant, value) in variants {
                if let YamlValue::Text(value) = value {
                    values.extend((variant == "value").then(|| (name.clone(), value.clone())));
                    values.insert(format!("{name}.{variant}"), value);
                }
            }
        }
        Self(values)
    }

    pub(super) fn fill_in(&self, text: &[u8]) -> Vec<u8> {
        let (mut filled, mut rest) = (Vec::new(), text);
        while let Some(start) = memchr::memmem::find(rest, b"{{") {
            let after = &rest[start + 2..];
            let length = after
                .iter()
                .take_while(|byte| byte.is_ascii_alphanumeric() || b"_.".contains(byte))
                .count();
            let name = str::from_utf8(&after[..length])
                .ok()
                .filter(|_| after[length..].starts_with(b"}}"));
            match name.and_then(|name| self.0.get(name)) {
                Some(value) => {
                    filled.extend([&rest[..start], value.as_bytes()].concat());
                    rest = &after[length + 2..];
                }
                None => {
                    filled.extend(&rest[..=start]);
                    rest = &rest[start + 1..];
                }
            }
        }
        filled.extend(rest);
        filled
    }

    /// A copy of the package's programs with the constants filled in and no ignored files, unless
    /// every program can be built where it lies.
    pub(super) fn copy_programs(
        &self,
        workspace: &Workspace,
        folder: &Path,
    ) -> Result<Option<CacheEntry>> {
        let (mut programs, mut is_needed) = (Vec::new(), false);
        for (part, depth) in PROGRAM_FOLDERS {
            let part = folder.join(part);
            for path in files::walk(&part)?
                .into_iter()
                .filter(|path| path.is_file())
            {
                match ignored_at(&path, &part) {
                    Some(at) => is_needed |= at >= depth,
                    None => programs.push(path),
                }
            }
        }
        for path in programs.iter().filter(|_| !self.0.is_empty()) {
            let text = text::read_raw(path)?;
            is_needed |= self.fill_in(&text) != text[..];
        }
        if !is_needed {
            return Ok(None);
        }
        let mut key = Key::of("constants");
        key.add(&self.0);
        for path in &programs {
            key.add(relative_name(path, folder)).add(files::hash(path)?);
        }
        let entry = workspace.cache_entry(&key.finish())?;
        entry.fill(|draft| -> Result<()> {
            for path in &programs {
                files::replace(
                    &draft.join(relative_name(path, folder)),
                    &self.fill_in(&text::read_raw(path)?),
                )?;
            }
            Ok(())
        })?;
        Ok(Some(entry))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_sequences_of_known_names_are_replaced() {
        let text = |text: &str| YamlValue::Text(text.to_owned());
        let most = YamlValue::Map(
            [
                ("value".to_owned(), text("1000")),
                ("tex".to_owned(), text("10^3")),
            ]
            .into(),
        );
        let constants =
            Constants::new(&[("k".to_owned(), text("5")), ("most".to_owned(), most)].into());
        assert_eq!(
            constants.fill_in(
                b"int a[] = {{{k}}, {{most}}}; {{most.tex}} {{k.value}} {{j}} {{ k }} {{k}"
            ),
            b"int a[] = {5, 1000}; 10^3 5 {{j}} {{ k }} {{k}"
        );
    }
}
