//! Many mutants of a C, C++ or Java source in one program, which takes the number of the one to
//! run as its argument. Number 0 is the original.

use std::collections::BTreeMap;
use std::ops::Range;

use super::switch_site::{SiteKind, SwitchSite};
use super::{Dialect, Mutations};

/// Runs any Python source that is given as its argument.
pub const PYTHON_HOST: &str = include_str!("support/host.py");
/// What [`PYTHON_HOST`] prints on standard error for a source that does not compile.
pub const PYTHON_REFUSAL: &[u8] = b"judge: this mutant does not compile\n";

/// The source of a program that holds many mutants.
pub struct Schema {
    /// The source.
    pub text: String,
    /// The mutant with number n is at index n - 1.
    pub mutants: Vec<usize>,
    switches: Vec<Switch>,
    /// The line that `text` has reached, from 1.
    line: usize,
}

/// The lines of the schema that stand for one site.
struct Switch {
    form: SiteKind,
    lines: Range<usize>,
    /// Each mutant, with the lines that hold it and nothing else.
    arms: Vec<(usize, Range<usize>)>,
}

/// The mutants that a schema's compile errors point at.
#[derive(Debug, Default)]
pub struct FailedMutants {
    /// They would not compile alone either.
    pub broken: Vec<usize>,
    /// The switch may be at fault, and not they.
    pub suspect: Vec<usize>,
}

enum Edit<'a> {
    Text(&'a str),
    Switch(&'a SwitchSite, Vec<usize>),
}

impl Mutations {
    /// One program for `chosen`, less any that cannot be switched.
    pub fn schema(&self, chosen: &[usize]) -> Schema {
        let java = self.dialect == Dialect::Java;
        let mut edits: BTreeMap<(usize, usize), Edit<'_>> = BTreeMap::new();
        if let Some(entry) = &self.entry {
            let (parameters, selection) = match java {
                true => (
                    "(String[] judgeArguments)",
                    "JudgeMutant.chosen = Integer.parseInt(judgeArguments[0]);",
                ),
                false => (
                    "(signed judge_count, char **judge_arguments)",
                    "judge_select(judge_arguments[judge_count - 1]);",
                ),
            };
            edits.insert(
                (entry.parameters.start, entry.parameters.end),
                Edit::Text(parameters),
            );
            edits.insert((entry.body, entry.body), Edit::Text(selection));
        }
        for &mutant in chosen {
            if let Some(site) = &self.mutants[mutant].site
                && let Edit::Switch(_, mutants) = edits
                    .entry((site.range.start, site.range.end))
                    .or_insert(Edit::Switch(site, Vec::new()))
            {
                mutants.push(mutant);
            }
        }
        let mut schema = Schema {
            text: String::new(),
            mutants: Vec::new(),
            switches: Vec::new(),
            line: 1,
        };
        if !java {
            schema.write(include_str!("support/select.c"));
        }
        let mut copied = 0;
        for ((start, end), edit) in edits {
            if start < copied {
                continue;
            }
            schema.write(&self.text[copied..start]);
            copied = end;
            match edit {
                Edit::Text(text) => schema.write(text),
                Edit::Switch(site, mutants) => schema.switch(self, site, &mutants),
            }
        }
        schema.write(&self.text[copied..]);
        if java {
            schema.write(concat!("\n", include_str!("support/JudgeMutant.java")));
        }
        schema
    }
}

impl Schema {
    fn write(&mut self, text: &str) {
        self.line += text.matches('\n').count();
        self.text.push_str(text);
    }

    fn switch(&mut self, source: &Mutations, site: &SwitchSite, mutants: &[usize]) {
        let java = source.dialect == Dialect::Java;
        let chosen = if java {
            "JudgeMutant.chosen"
        } else {
            "judge_mutant"
        };
        let arm = |test: Option<String>, code: &str| match (site.form, test) {
            (SiteKind::Statement, Some(test)) => format!("if ({test}) {{ {code} }} else\n"),
            (SiteKind::Statement, None) => format!("{{ {code} }}\n"),
            (form, test) => {
                let truth = if form == SiteKind::Condition && !java {
                    "!!"
                } else {
                    ""
                };
                test.map_or(format!("{truth}({code})\n"), |test| {
                    format!("{test} ? {truth}({code}) :\n")
                })
            }
        };
        let (first, last) = (self.mutants.len() + 1, self.mutants.len() + mutants.len());
        self.write(if site.form == SiteKind::Statement {
            "{\n"
        } else {
            "(\n"
        });
        let opening = self.line - 1;
        self.write(&arm(
            Some(format!("{chosen} < {first} || {chosen} > {last}")),
            &source.text[site.range.clone()],
        ));
        let mut arms = Vec::new();
        for (number, &mutant) in (first..).zip(mutants) {
            let start = self.line;
            let test = (number < last).then(|| format!("{chosen} == {number}"));
            self.write(&arm(test, &source.within(mutant, site.range.clone())));
            arms.push((mutant, start..self.line));
        }
        self.write(if site.form == SiteKind::Statement {
            "}"
        } else {
            ")"
        });
        self.switches.push(Switch {
            form: site.form,
            lines: opening..self.line + 1,
            arms,
        });
        self.mutants.extend(mutants);
    }

    /// Reads the lines of the errors from a compiler's message about `file`.
    pub fn blame(&self, file: &str, message: &str) -> FailedMutants {
        let mut blame = FailedMutants::default();
        let marker = format!("{file}:");
        for report in message
            .lines()
            .filter(|line| line.contains("error") || line.contains("required from here"))
        {
            let place = report
                .split_once(&marker)
                .and_then(|(_, rest)| rest.split(':').next());
            let Some(line) = place.and_then(|digits| digits.parse::<usize>().ok()) else {
                continue;
            };
            for switch in self
                .switches
                .iter()
                .filter(|switch| switch.lines.contains(&line))
            {
                match switch.arms.iter().find(|(_, lines)| lines.contains(&line)) {
                    Some(&(mutant, _)) if switch.form == SiteKind::Value => {
                        blame.suspect.push(mutant)
                    }
                    Some(&(mutant, _)) => blame.broken.push(mutant),
                    None => blame
                        .suspect
                        .extend(switch.arms.iter().map(|(mutant, _)| mutant)),
                }
            }
        }
        blame
    }
}
