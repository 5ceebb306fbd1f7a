//! Carries the `[languages.NAME]` tables of the teacher's `judge.toml` to the student's machine.
//!
//! They cannot simply join those of `problem.toml`: a package has none, and `flags` there also turns
//! off the second tries of a build.

use std::collections::BTreeMap;
use std::path::Path;

use judge_runner::{LanguageSettings, Languages};
use serde::Deserialize;
use toml::{Spanned, Table, Value};

use super::{Packer, file_name};
use crate::config::{Workspace, read_languages, toml_file};
use crate::diagnostic::Document;
use crate::error::Result;

const FILE: &str = "course-languages.toml";

#[derive(Deserialize)]
struct CourseLanguages {
    languages: BTreeMap<Spanned<String>, LanguageSettings>,
}

/// The workspace with the languages of the pack in `folder`, if that has any.
pub(crate) fn course_workspace(workspace: &Workspace, folder: &Path) -> Result<Option<Workspace>> {
    let file = folder.join(FILE);
    if !file.is_file() {
        return Ok(None);
    }
    let document = Document::read(&file)?;
    let tables = || toml_file::parse(&document).map(|it: CourseLanguages| it.languages);
    // A pack may come from anywhere, so it reaches no further into the machine than a problem may.
    read_languages(&document, tables()?, |it| {
        workspace.languages.for_problem(it)
    })?;
    Ok(Some(Workspace {
        languages: read_languages(&document, tables()?, Languages::with)?,
        ..workspace.clone()
    }))
}

/// The language tables of a file, if it has any, without comments. Tools are named as the PATH has
/// them, and the places that are left out join `dropped`.
pub(super) fn portable_tables(file: &Path, dropped: &mut Vec<String>) -> Result<Option<Table>> {
    if !file.is_file() {
        return Ok(None);
    }
    let mut keys: Table = toml_file::parse(&Document::read(file)?)?;
    let Some(Value::Table(mut tables)) = keys.remove("languages") else {
        return Ok(None);
    };
    for table in tables.iter_mut().filter_map(|(_, it)| it.as_table_mut()) {
        if let Some(Value::Array(paths)) = table.remove("paths") {
            dropped.extend(paths.iter().filter_map(Value::as_str).map(String::from));
        }
        let tools = match table.get_mut("tool") {
            Some(Value::Array(tools)) => &mut tools[..],
            tool => tool.map(std::slice::from_mut).unwrap_or_default(),
        };
        for tool in tools {
            if let Some(path) = tool.as_str().filter(|it| it.contains('/')) {
                dropped.push(path.to_owned());
                *tool = file_name(Path::new(path)).into();
            }
        }
    }
    Ok(Some(tables))
}

impl Packer<'_> {
    pub(super) fn add_course_languages(&mut self, workspace: &Workspace) -> Result<()> {
        if let Some(file) = &workspace.file
            && let Some(tables) = portable_tables(file, &mut self.pack.dropped_places)?
        {
            let keys = Table::from_iter([("languages".to_owned(), tables.into())]);
            self.add_text(FILE, keys.to_string());
        }
        Ok(())
    }
}
