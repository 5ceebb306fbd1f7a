//! The pack of one of our own problems: a `problem.toml`, and the examples under `data`.

use std::collections::BTreeSet;
use std::path::Path;

use toml::{Table, Value};

use super::languages::portable_tables;
use super::{Packer, file_name, mebibytes, refusal, whole};
use crate::check::{Calling, Check, Comparison};
use crate::config::toml_file::VERSION;
use crate::error::Result;
use crate::test::{Exit, Test};
use crate::{Problem, text};

const MANIFEST: &str = "problem.toml";

/// Sets a key, unless there is no value for it.
fn set(table: &mut Table, key: &str, value: Option<impl Into<Value>>) {
    table.extend(value.map(|value| (key.to_owned(), value.into())));
}

fn list(items: &[String]) -> Option<Vec<String>> {
    (!items.is_empty()).then(|| items.to_vec())
}

fn flag(is_set: bool) -> Option<bool> {
    is_set.then_some(true)
}

fn exit(exit: Exit) -> Value {
    match exit {
        Exit::Code(code) => code.into(),
        Exit::Nonzero => "nonzero".into(),
        Exit::Any => "any".into(),
    }
}

fn comparison(comparison: Comparison) -> Table {
    let mut table = Table::new();
    set(&mut table, "compare", Value::try_from(comparison.unit).ok());
    set(&mut table, "ignore_case", Some(comparison.ignore_case));
    set(
        &mut table,
        "tolerance",
        comparison.tolerance.and_then(|it| Value::try_from(it).ok()),
    );
    table
}

/// The functions that these tests call. That a secret test calls another is a secret too.
fn called(problem: &Problem, tests: &[Test]) -> Result<Vec<String>> {
    let functions = &problem.functions;
    let Some(usual) = functions.first() else {
        return Ok(Vec::new());
    };
    let mut names = BTreeSet::new();
    for test in tests {
        names.extend(problem.function_called(&text::read_test(&test.input)?));
    }
    let called = Vec::from_iter(functions.iter().filter(|it| names.contains(*it)).cloned());
    Ok(if called.is_empty() {
        vec![usual.clone()]
    } else {
        called
    })
}

impl Packer<'_> {
    pub(super) fn add_folder(&mut self, tests: &[Test]) -> Result<()> {
        let mut manifest = self.rules(tests)?;
        let mut listed = Vec::new();
        for (number, test) in (1..).zip(tests) {
            match test.points {
                Some(_) => listed.push(self.listed_test(number, test)?),
                None => self.add_example(test)?,
            }
        }
        set(
            &mut manifest,
            "tests",
            Some(listed).filter(|it| !it.is_empty()),
        );
        self.add_text(MANIFEST, manifest.to_string());
        Ok(())
    }

    /// The keys that say how a program is built, run and checked.
    fn rules(&mut self, tests: &[Test]) -> Result<Table> {
        let (problem, mut keys) = (self.problem, Table::new());
        let (base, mut limits) = (problem.limits(), Table::new());
        set(&mut limits, "time", Some(base.cpu.as_secs_f64()));
        set(&mut limits, "memory", Some(mebibytes(base.memory)));
        set(&mut limits, "output", Some(mebibytes(base.output)));
        let mut check = match &problem.check {
            Check::Compare(usual) => comparison(*usual),
            Check::Builtin(checker) => {
                Table::from_iter([("builtin".into(), checker.name().into())])
            }
            Check::Program(checker, calling) => self.program("checker", checker, calling)?,
        };
        set(&mut check, "ignore_prompts", flag(problem.ignore_prompts));
        set(
            &mut check,
            "objective",
            problem.objective.map(|it| it.name()),
        );
        let interactor = problem.interactor.as_ref();
        let interactor = interactor.map(|it| self.program("interactor", &it.program, &it.calling));
        let build = problem.build.as_ref().map(|build| {
            let program = build.program.to_string_lossy().into_owned();
            let keys = [("command", build.command.clone()), ("program", program)];
            Table::from_iter(keys.map(|(key, text)| (key.to_owned(), text.into())))
        });
        let mut supplied: Vec<String> = Vec::new();
        for path in &problem.supplied {
            // A folder's path may end in dots, and a file that is a link goes by its own name.
            let named = if path.is_dir() {
                whole(path)?
            } else {
                path.clone()
            };
            let mut name = format!("supplied/{}", file_name(&named));
            if supplied.contains(&name) {
                name = name.replacen('/', &format!("-{}/", supplied.len()), 1);
            }
            self.add_supplied(&name, path)?;
            supplied.push(name);
        }
        let own = problem.require_folder()?.join(MANIFEST);
        let languages = portable_tables(&own, &mut self.pack.dropped_places)?;

        set(&mut keys, "version", Some(VERSION));
        set(&mut keys, "title", Some(problem.title.as_str()));
        set(&mut keys, "aliases", list(&problem.aliases));
        set(&mut keys, "limits", Some(limits));
        set(&mut keys, "check", Some(check));
        set(&mut keys, "interactor", interactor.transpose()?);
        set(&mut keys, "input_file", problem.input_file.clone());
        set(&mut keys, "output_file", problem.output_file.clone());
        set(
            &mut keys,
            "output_file_optional",
            flag(problem.output_file_optional),
        );
        set(&mut keys, "function", list(&called(problem, tests)?));
        set(&mut keys, "forbid", list(&problem.forbid));
        set(&mut keys, "forbid_leaks", flag(problem.forbid_leaks));
        set(&mut keys, "build", build);
        set(&mut keys, "languages", languages);
        set(&mut keys, "supplied", list(&supplied));
        set(&mut keys, "exit", problem.exit.map(exit));
        set(&mut keys, "verbatim", flag(problem.verbatim));
        Ok(keys)
    }

    fn program(&mut self, folder: &str, program: &Path, calling: &Calling) -> Result<Table> {
        let mut table = Table::new();
        set(
            &mut table,
            "program",
            Some(self.add_program(folder, program)?),
        );
        set(&mut table, "protocol", Some(calling.protocol.name()));
        Ok(table)
    }

    /// A test on disk, with the files beside it.
    fn add_example(&mut self, test: &Test) -> Result<()> {
        let (stem, settings) = (format!("data/{}", test.name), &test.settings);
        self.add_test_file(format!("{stem}.in"), &test.input);
        self.add_test_file(format!("{stem}.ans"), &test.answer);
        let args = shlex::try_join(settings.args.iter().map(String::as_str)).ok();
        let code = settings
            .expected
            .exit
            .map(|it| exit(it).to_string().replace('"', ""));
        for (ending, text) in [
            ("args", args),
            ("exit", code),
            ("err", settings.expected.stderr.clone()),
        ] {
            if let Some(text) = text.filter(|it| !it.is_empty()) {
                self.add_text(&format!("{stem}.{ending}"), text + "\n");
            }
        }
        self.add_given_files(&format!("{stem}.files"), test)
    }

    /// A `[[tests]]` table that states all that the teacher's left to the reference.
    fn listed_test(&mut self, number: usize, test: &Test) -> Result<Table> {
        let (problem, settings, expected) = (self.problem, &test.settings, &test.settings.expected);
        let read = |file: &Path| {
            String::from_utf8(text::read_raw(file)?.to_vec()).map_err(|_| {
                let reason = format!(
                    "what the reference gives on `{}` is not UTF-8 text",
                    test.name
                );
                refusal(problem, reason)
            })
        };
        let mut check = settings.comparison.map(comparison).unwrap_or_default();
        set(&mut check, "ignore_prompts", settings.ignore_prompts);
        let mut writes = Table::new();
        for (name, file) in &expected.writes {
            set(&mut writes, name, file.as_deref().map(read).transpose()?);
        }
        // A path that starts with a dot is found in the working folder by its last part alone.
        let folder = format!("files/{number}");
        self.add_given_files(&folder, test)?;
        let tops = settings
            .files
            .iter()
            .filter_map(|(name, _)| name.split('/').next());
        let files = BTreeSet::from_iter(tops.map(|top| format!("./{folder}/{top}")));
        let output = match test.answer.is_file() {
            true => Some(read(&test.answer)?),
            false => (!expected.any_output).then(String::new),
        };

        let mut keys = Table::new();
        set(&mut keys, "name", Some(test.name.as_str()));
        set(&mut keys, "visible", Some(true));
        set(&mut keys, "points", test.points);
        set(&mut keys, "hint", test.hint.clone());
        set(&mut keys, "args", list(&settings.args));
        set(&mut keys, "input", Some(read(&test.input)?));
        set(&mut keys, "files", list(&Vec::from_iter(files)));
        set(&mut keys, "output", output);
        set(&mut keys, "check", Some(check).filter(|it| !it.is_empty()));
        set(&mut keys, "exit", expected.exit.map(exit));
        set(&mut keys, "stderr", expected.stderr.clone());
        set(
            &mut keys,
            "writes",
            Some(writes).filter(|it| !it.is_empty()),
        );
        Ok(keys)
    }
}
