//! Flags that replace or fill in parts of a problem.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use judge_problem::check::{Check, Comparison, Objective, Protocol, Tolerance, Unit};
use judge_problem::config::{LimitSettings, Mebibytes, Seconds};
use judge_problem::diagnostic::Document;
use judge_problem::{GeneratorProgram, InputFormat, Interactor, Problem, Reference, Validator};

use crate::status::{Result, Stop};

/// Flags that are laid over a problem.
pub(crate) trait Overlay {
    fn apply(&self, problem: &mut Problem) -> Result<()>;
}

#[derive(Args)]
#[command(next_help_heading = "Limits (the base, before a language's allowance)")]
pub(crate) struct LimitFlags {
    /// CPU time
    #[arg(long, value_name = "SECONDS")]
    time_limit: Option<Seconds>,
    /// Peak memory
    #[arg(long, value_name = "MIB")]
    memory_limit: Option<Mebibytes>,
    /// The size of the output
    #[arg(long, value_name = "MIB")]
    output_limit: Option<Mebibytes>,
}

impl Overlay for LimitFlags {
    fn apply(&self, problem: &mut Problem) -> Result<()> {
        let flags = LimitSettings {
            time: self.time_limit,
            memory: self.memory_limit,
            output: self.output_limit,
        };
        problem.limits = flags.over(problem.limits);
        Ok(())
    }
}

#[derive(Args)]
#[command(next_help_heading = "Checking")]
pub(crate) struct CheckFlags {
    /// What must agree with the answer [default: tokens]
    #[arg(long, value_enum, value_name = "UNIT")]
    compare: Option<UnitName>,
    /// Match letters in either case
    #[arg(long)]
    ignore_case: bool,
    /// Leave out what a program prints to ask for input
    #[arg(long)]
    ignore_prompts: bool,
    /// Use inputs and answers byte for byte, and add no final newline
    #[arg(long)]
    verbatim: bool,
    /// The absolute or relative error that a decimal may have
    #[arg(long, value_name = "E")]
    tolerance: Option<Tolerance>,
    /// The first number of an output is a cost, and must be no worse than the answer's
    #[arg(long, value_name = "min|max", conflicts_with = "interactor")]
    objective: Option<Objective>,
    /// A program that rules on each output
    #[arg(long, value_name = "FILE", conflicts_with_all = ["compare", "ignore_case", "tolerance"])]
    checker: Option<PathBuf>,
    /// How the checker is called [default: testlib]
    #[arg(long, value_enum, value_name = "NAME", requires = "checker")]
    checker_protocol: Option<ProtocolName>,
    #[command(flatten)]
    pub(crate) interactor: InteractorFlags,
    #[command(flatten)]
    function: super::FunctionFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum UnitName {
    Tokens,
    Lines,
    Exact,
    Numbers,
    Contains,
    Regex,
}

#[derive(Clone, Copy, ValueEnum)]
enum ProtocolName {
    Testlib,
    Icpc,
}

fn protocol(name: Option<ProtocolName>) -> Protocol {
    match name {
        None | Some(ProtocolName::Testlib) => Protocol::Testlib,
        Some(ProtocolName::Icpc) => Protocol::Icpc,
    }
}

impl Overlay for CheckFlags {
    fn apply(&self, problem: &mut Problem) -> Result<()> {
        self.function.apply(problem)?;
        problem.objective = self.objective.or(problem.objective);
        problem.ignore_prompts |= self.ignore_prompts;
        problem.verbatim |= self.verbatim;
        self.interactor.apply(problem)?;
        if let Some(checker) = &self.checker {
            problem.check = Check::Program(checker.clone(), protocol(self.checker_protocol).into());
        } else if self.compare.is_some() || self.ignore_case || self.tolerance.is_some() {
            let below = match problem.check {
                Check::Compare(comparison) => comparison,
                _ => Comparison::default(),
            };
            problem.check = Check::Compare(Comparison {
                unit: match self.compare {
                    Some(UnitName::Tokens) => Unit::Tokens,
                    Some(UnitName::Lines) => Unit::Lines,
                    Some(UnitName::Exact) => Unit::Exact,
                    Some(UnitName::Numbers) => Unit::Numbers,
                    Some(UnitName::Contains) => Unit::Contains,
                    Some(UnitName::Regex) => Unit::Regex,
                    None => below.unit,
                },
                ignore_case: self.ignore_case || below.ignore_case,
                tolerance: self.tolerance.or(below.tolerance),
                icpc: below.icpc,
            });
        }
        Ok(())
    }
}

#[derive(Args)]
pub(crate) struct InteractorFlags {
    /// A program that talks with the solution, for an interactive problem
    #[arg(long, value_name = "FILE")]
    interactor: Option<PathBuf>,
    /// How the interactor is called [default: testlib]
    #[arg(long, value_enum, value_name = "NAME", requires = "interactor")]
    interactor_protocol: Option<ProtocolName>,
}

impl InteractorFlags {
    pub(crate) fn is_given(&self) -> bool {
        self.interactor.is_some()
    }
}

impl Overlay for InteractorFlags {
    fn apply(&self, problem: &mut Problem) -> Result<()> {
        if let Some(program) = self.interactor.clone() {
            problem.interactor = Some(Interactor {
                program,
                calling: protocol(self.interactor_protocol).into(),
            });
        }
        Ok(())
    }
}

#[derive(Args)]
pub(crate) struct ReferenceFlag {
    /// A program that gives the right answers, in any language
    #[arg(long, value_name = "FILE")]
    pub(crate) reference: Option<PathBuf>,
}

impl Overlay for ReferenceFlag {
    fn apply(&self, problem: &mut Problem) -> Result<()> {
        if let Some(path) = &self.reference {
            problem.reference = Some(Reference::Program(path.clone()));
        }
        Ok(())
    }
}

#[derive(Args)]
#[command(next_help_heading = "Inputs")]
pub(crate) struct InputFlags {
    /// The input format, such as 'n: 1..2e5; a[n]: -1e9..1e9'
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    format: Option<String>,
    /// A file that holds the input format
    #[arg(long, value_name = "FILE", conflicts_with = "format")]
    format_file: Option<PathBuf>,
    /// Smaller ranges for some of the format's names, such as 'n: 1..8'
    #[arg(long, value_name = "TEXT")]
    narrow: Vec<String>,
    /// A program that prints an input, given a decimal seed as its argument
    #[arg(long, value_name = "FILE")]
    generator: Option<PathBuf>,
    /// A program that reads an input and says whether it is valid
    #[arg(long, value_name = "FILE")]
    validator: Option<PathBuf>,
    /// Which exit code means valid: 0 for testlib, 42 for icpc [default: testlib]
    #[arg(long, value_enum, value_name = "NAME", requires = "validator")]
    validator_protocol: Option<ProtocolName>,
}

impl InputFlags {
    /// Whether these flags say by themselves what the inputs are.
    pub(crate) fn are_complete(&self) -> bool {
        self.format.is_some() || self.format_file.is_some() || self.generator.is_some()
    }
}

impl Overlay for InputFlags {
    fn apply(&self, problem: &mut Problem) -> Result<()> {
        let document = match (&self.format, &self.format_file) {
            (Some(text), _) if Path::new(text).is_file() => {
                let message =
                    format!("--format takes the format itself: give --format-file {text}");
                return Err(Stop::mistake(message));
            }
            (Some(text), _) => Some(Document::new("--format", text)),
            (None, Some(path)) => Some(Document::read(path)?),
            (None, None) => None,
        };
        if let Some(document) = document {
            problem.format = Some(InputFormat::parse(document)?);
            problem.generator = None;
        }
        for text in &self.narrow {
            problem.format = Some(
                problem
                    .require_format()?
                    .narrow(&Document::new("--narrow", text))?,
            );
        }
        if let Some(path) = &self.generator {
            problem.generator = Some(GeneratorProgram {
                program: path.clone(),
                args: Vec::new(),
            });
        }
        if let Some(path) = &self.validator {
            problem.validator = Some(Validator::new(
                path.clone(),
                protocol(self.validator_protocol),
            ));
        }
        Ok(())
    }
}
