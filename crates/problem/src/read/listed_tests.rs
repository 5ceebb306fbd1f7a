//! The `[[tests]]` of `problem.toml`. Their texts are written to the cache, so that they become
//! tests with files like any others.

use std::collections::HashSet;
use std::path::PathBuf;

use judge_runner::Key;
use toml::{Spanned, Value};

use super::folder::ProblemFolder;
use super::listed_files::Texts;
use super::manifest::{CheckTable, TestTable, Text};
use crate::check::{Check, Comparison, Unit};
use crate::config::Workspace;
use crate::diagnostic::Diagnostic;
use crate::error::{ProblemError, Result};
use crate::files;
use crate::problem::{ListedTests, Problem};
use crate::test::{Expected, NO_ANSWER, REGRESSION, SAMPLE, Test, TestSettings};

impl ProblemFolder<'_> {
    pub(super) fn list_tests(
        &self,
        workspace: &Workspace,
        problem: &mut Problem,
        tables: Vec<Spanned<TestTable>>,
    ) -> Result<()> {
        if tables.is_empty() {
            return Ok(());
        }
        let entry =
            workspace.cache_entry(&Key::of("listed tests").add(&*self.document.text).finish())?;
        let mut texts = Texts {
            folder: entry.path(),
            texts: Vec::new(),
        };
        let (mut tests, mut needs_reference, mut names) = (Vec::new(), None, HashSet::new());
        for (number, table) in (1..).zip(tables) {
            let (heading, table) = (table.span(), table.into_inner());
            let name_span = table.name.as_ref().map_or(heading.clone(), Spanned::span);
            let test = self.test(problem, number, table, &mut texts)?;
            if !names.insert(test.name.clone()) {
                return Err(self
                    .document
                    .mistake(name_span, "an earlier test has this name")
                    .into());
            }
            if test.is_in(SAMPLE) || test.is_in(REGRESSION) {
                return Err(self
                    .document
                    .mistake(
                        name_span,
                        "this name is that of a folder of tests: choose another",
                    )
                    .into());
            }
            let Expected {
                exit,
                stderr,
                writes,
                any_output,
            } = &test.settings.expected;
            let fault = if writes.iter().any(|(_, text)| text.is_none()) {
                "`writes` lists names, which need a reference to give the files' texts"
            } else if *any_output && exit.is_none() && stderr.is_none() && writes.is_empty() {
                "this test checks nothing"
            } else {
                ""
            };
            if !fault.is_empty() && needs_reference.is_none() {
                let help = "state what it expects, such as `output` or `exit = 0`, or give the problem a `reference`";
                needs_reference = Some(self.document.mistake(heading, fault).with_help(Some(help)));
            }
            tests.push(test);
        }
        entry.fill(|draft| {
            let write = |(name, text): &(PathBuf, String)| {
                files::replace(&draft.join(name), text.as_bytes())
            };
            texts
                .texts
                .iter()
                .try_for_each(write)
                .map_err(ProblemError::from)
        })?;
        problem.listed = Some(
            ListedTests {
                tests,
                needs_reference,
                guess: self.document.guess,
                texts: entry,
            }
            .into(),
        );
        Ok(())
    }

    fn test(
        &self,
        problem: &mut Problem,
        number: usize,
        table: TestTable,
        texts: &mut Texts<'_>,
    ) -> Result<Test> {
        let points = match &table.points {
            Some(points) if !(0.0..=1e9).contains(points.get_ref()) => {
                return Err(self
                    .document
                    .mistake(points.span(), "expected points from 0 to 1e9")
                    .into());
            }
            points => points.as_ref().map_or(1.0, |points| *points.get_ref()),
        };
        let name = match table.name {
            Some(name) if name.get_ref().trim().is_empty() => {
                return Err(self
                    .document
                    .mistake(name.span(), "a test's name cannot be empty")
                    .into());
            }
            name => name.map_or_else(|| format!("test {number}"), Spanned::into_inner),
        };
        if let Some(stderr) = table.stderr.as_ref().filter(|it| it.get_ref().is_empty()) {
            return Err(self
                .document
                .mistake(
                    stderr.span(),
                    "every text contains this one: leave `stderr` out",
                )
                .into());
        }
        let input = match (table.call, table.input) {
            (Some(_), Some(input)) => {
                return Err(self
                    .document
                    .mistake(input.span(), "a test has a `call` or an `input`, not both")
                    .into());
            }
            (Some(call), None) => self.call(problem, call)?,
            (None, input) => input.map(Spanned::into_inner).unwrap_or_default(),
        };
        let mut settings = TestSettings {
            args: table
                .args
                .map(|args| self.arguments(args))
                .transpose()?
                .unwrap_or_default(),
            files: table
                .files
                .map(|files| self.given_files(files, texts))
                .transpose()?
                .unwrap_or_default(),
            expected: Expected {
                exit: table.exit,
                stderr: table.stderr.map(Spanned::into_inner),
                writes: table
                    .writes
                    .map(|writes| self.written_files(writes, texts))
                    .transpose()?
                    .unwrap_or_default(),
                any_output: table.output.is_none(),
            },
            ..TestSettings::default()
        };
        let usual = match problem.check {
            Check::Compare(comparison) => comparison,
            _ => Comparison::default(),
        };
        if let Some(check) = table.check {
            settings.ignore_prompts = check.get_ref().ignore_prompts;
            settings.comparison = self.own_comparison(check, usual)?;
        }
        let answer = match table.output {
            Some(output) => {
                texts.add(self.output(problem, output, settings.comparison.unwrap_or(usual))?)
            }
            None => NO_ANSWER.into(),
        };
        Ok(Test {
            settings,
            points: Some(points),
            hint: table.hint,
            visible: table.visible,
            ..Test::new(name, texts.add(input), answer)
        })
    }

    fn call(&self, problem: &mut Problem, call: Text) -> Result<String, Diagnostic> {
        let parsed = judge_value::Call::parse(call.get_ref());
        let function = parsed
            .map_err(|fault| self.document.mistake(call.span(), fault))?
            .function;
        if let Some(function) = function.filter(|it| !problem.functions.contains(it)) {
            problem.functions.push(function);
        }
        Ok(call.into_inner())
    }

    fn output(
        &self,
        problem: &Problem,
        output: Spanned<Value>,
        comparison: Comparison,
    ) -> Result<String, Diagnostic> {
        let span = output.span();
        let is_result = !problem.functions.is_empty()
            && matches!(problem.check, Check::Compare(_))
            && comparison.compares_values();
        let text = match output.into_inner() {
            // Unlike a file of bare words, it has quotes that show where it starts and ends.
            Value::String(text) if is_result && judge_value::Value::parse(&text).is_err() => {
                judge_value::Value::Text(text).to_string()
            }
            Value::String(text) => text,
            Value::Array(_) | Value::Table(_) if problem.functions.is_empty() => {
                return Err(self.document.mistake(span, "expected text in quotes"));
            }
            // TOML writes numbers, booleans and lists as JSON does, and its tables differ in `=` alone.
            value @ (Value::Array(_) | Value::Table(_)) => serde_json::to_string(&value)
                .map_err(|fault| self.document.mistake(span.clone(), fault))?,
            _ => self.document.text[span.clone()].replace('_', ""),
        };
        if comparison.unit == Unit::Regex {
            comparison
                .pattern(text.as_bytes())
                .map_err(|fault| self.document.mistake(span, fault))?;
        }
        Ok(text)
    }

    fn own_comparison(
        &self,
        check: Spanned<CheckTable>,
        usual: Comparison,
    ) -> Result<Option<Comparison>, Diagnostic> {
        let table = check.get_ref();
        if table.builtin.is_some()
            || table.program.is_some()
            || table.protocol.is_some()
            || table.objective.is_some()
        {
            return Err(self.document.mistake(check.span(), "a test's own check takes `compare`, `ignore_case`, `tolerance` and `ignore_prompts`"));
        }
        let compares =
            table.compare.is_some() || table.ignore_case.is_some() || table.tolerance.is_some();
        Ok(compares.then(|| Comparison {
            unit: table.compare.unwrap_or(usual.unit),
            ignore_case: table.ignore_case.unwrap_or(usual.ignore_case),
            tolerance: table.tolerance.or(usual.tolerance),
            ..usual
        }))
    }

    fn arguments(&self, args: Spanned<Value>) -> Result<Vec<String>, Diagnostic> {
        let word = |value: &Value| match value {
            Value::String(text) => Some(text.clone()).filter(|text| !text.contains('\0')),
            Value::Integer(number) => Some(number.to_string()),
            _ => None,
        };
        let words = args
            .get_ref()
            .as_array()
            .and_then(|all| all.iter().map(word).collect());
        words.ok_or_else(|| {
            self.document.mistake(
                args.span(),
                r#"expected a list of arguments in quotes, such as ["-n", "2.5"]"#,
            )
        })
    }
}
