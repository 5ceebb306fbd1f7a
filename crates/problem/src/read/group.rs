//! Checks the `[[groups]]` tables of `problem.toml`.

use super::folder::ProblemFolder;
use super::manifest::{GroupTable, Text};
use crate::diagnostic::{Diagnostic, Document, suggest};
use crate::format::InputFormat;
use crate::problem::{FixedInput, Group, Problem};
use crate::programs::GeneratorProgram;
use crate::test::{REGRESSION, SAMPLE};

/// The most tests that `gen` draws for one group.
const MOST_TESTS: u32 = 10_000;
/// How many it draws for a group that says nothing of where its tests come from.
const USUAL_COUNT: u32 = 10;

impl ProblemFolder<'_> {
    pub(super) fn groups(
        &self,
        problem: &Problem,
        tables: &[GroupTable],
    ) -> Result<Vec<Group>, Diagnostic> {
        let mut groups = Vec::new();
        for table in tables {
            groups.push(self.group(problem, table, &groups)?);
        }
        // With no points anywhere, the groups share 100 equally.
        if tables.iter().all(|table| table.points.is_none()) {
            for group in &mut groups {
                group.points = 100.0 / tables.len() as f64;
            }
        }
        Ok(groups)
    }

    fn group(
        &self,
        problem: &Problem,
        table: &GroupTable,
        earlier: &[Group],
    ) -> Result<Group, Diagnostic> {
        let generator = self.group_generator(problem, table)?;
        let can_draw = generator.is_some() || problem.format.is_some();
        let count = match &table.count {
            Some(count) if *count.get_ref() > MOST_TESTS => {
                let message = format!("a group holds at most {MOST_TESTS} drawn tests");
                return Err(self.document.mistake(count.span(), message));
            }
            Some(count) => *count.get_ref(),
            None if can_draw && table.inputs.is_empty() && table.include.is_empty() => USUAL_COUNT,
            None => 0,
        };
        let points = match &table.points {
            Some(points) if !(0.0..=1e9).contains(points.get_ref()) => {
                return Err(self
                    .document
                    .mistake(points.span(), "expected points from 0 to 1e9"));
            }
            points => points.as_ref().map_or(0.0, |points| *points.get_ref()),
        };
        for name in &table.include {
            if ![SAMPLE, REGRESSION].contains(&name.get_ref().as_str()) {
                self.earlier_group(name, earlier, &[SAMPLE, REGRESSION])?;
            }
        }
        let depends = table
            .depends
            .iter()
            .map(|name| self.earlier_group(name, earlier, &[]));
        let inputs = table.inputs.iter().map(|input| match input.get_ref() {
            text if text.contains('\n') => Ok(FixedInput::Text(text.clone())),
            _ => self.file(input).map(FixedInput::File),
        });
        Ok(Group {
            name: self.group_name(&table.name, earlier)?,
            points,
            scoring: table.scoring,
            count: count as usize,
            format: match &table.narrow {
                Some(narrowing) => Some(self.narrow(problem, narrowing)?),
                None => problem.format.clone(),
            },
            include: table
                .include
                .iter()
                .map(|name| name.get_ref().clone())
                .collect(),
            depends: depends.collect::<Result<_, _>>()?,
            inputs: inputs.collect::<Result<_, _>>()?,
            generator,
        })
    }

    fn group_name(&self, name: &Text, earlier: &[Group]) -> Result<String, Diagnostic> {
        let text = name.get_ref();
        let fits_a_folder = (1..=100).contains(&text.len())
            && !text.starts_with(['.', ' '])
            && !text.contains(|letter: char| letter.is_control() || "/\\".contains(letter));
        let fault = if !fits_a_folder {
            "a group's name is a folder's name: 1 to 100 bytes, with no slash and no leading dot"
        } else if [SAMPLE, REGRESSION].contains(&text.as_str()) {
            "this name is taken: to score those tests, `include` them in a group"
        } else if earlier
            .iter()
            .any(|group| group.name.eq_ignore_ascii_case(text))
        {
            "an earlier group has this name"
        } else {
            return Ok(text.clone());
        };
        Err(self.document.mistake(name.span(), fault))
    }

    fn earlier_group(
        &self,
        name: &Text,
        earlier: &[Group],
        also: &[&str],
    ) -> Result<usize, Diagnostic> {
        let names = || earlier.iter().map(|group| group.name.as_str());
        names()
            .position(|known| known == name.get_ref())
            .ok_or_else(|| {
                self.document
                    .mistake(
                        name.span(),
                        format!("no group above this one is named `{name}`"),
                    )
                    .with_help(suggest(name.get_ref(), names().chain(also.iter().copied())))
            })
    }

    fn group_generator(
        &self,
        problem: &Problem,
        table: &GroupTable,
    ) -> Result<Option<GeneratorProgram>, Diagnostic> {
        let generator = match &table.generator {
            Some(path) => Some(self.generator(path)?),
            None => problem.generator.clone(),
        };
        match (generator, &table.args) {
            (None, Some(args)) => Err(self
                .document
                .mistake(args.span(), "`args` needs a `generator`")),
            (Some(generator), Some(args)) => Ok(Some(GeneratorProgram {
                args: args.get_ref().clone(),
                ..generator
            })),
            (generator, None) => Ok(generator),
        }
    }

    fn narrow(&self, problem: &Problem, narrowing: &Text) -> Result<InputFormat, Diagnostic> {
        let (text, span) = (narrowing.get_ref(), narrowing.span());
        let Some(format) = &problem.format else {
            return Err(self
                .document
                .mistake(span, "`narrow` needs an input.format beside this file"));
        };
        format
            .narrow(&Document::new("narrow", text))
            .map_err(|inner| {
                // The place inside the string carries over unless the string holds escapes.
                let span = match self.document.text[span.clone()].find(text.as_str()) {
                    Some(quote) => {
                        span.start + quote + inner.span.start..span.start + quote + inner.span.end
                    }
                    None => span,
                };
                self.document
                    .mistake(span, inner.message)
                    .with_help(inner.help)
            })
    }
}
