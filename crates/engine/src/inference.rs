//! A format that nobody wrote: inferred from a problem's tests or from files, and from a statement.

use std::path::{Path, PathBuf};

use judge_generator::Signature;
use judge_infer::{InferError, Input, LeftOut};
use judge_problem::diagnostic::Document;
use judge_problem::{Fault, InputFormat, Problem, REGRESSION, text};
use judge_runner::{Blob, Languages};

use crate::error::{JobError, Result};
use crate::event::Warning;

/// An inferred format. Whoever uses it shows its text and reports its warnings.
#[derive(Clone, Debug)]
pub struct Inferred {
    /// The format.
    pub format: InputFormat,
    /// Its text, with a comment on each guess.
    pub text: String,
    /// The number of inputs that were given, apart from the statement's examples.
    pub inputs: usize,
    /// The inputs that it need not accept. The warnings name them too.
    pub left_out: Vec<LeftOut>,
    /// The statement that was read.
    pub statement: Option<PathBuf>,
    /// What was left out, or is in doubt.
    pub warnings: Vec<Warning>,
}

impl JobError for InferError {
    fn fault(&self) -> Fault {
        Fault::User
    }
}

impl Inferred {
    /// Makes this the problem's format, and gives the warnings to report.
    pub fn apply(mut self, problem: &mut Problem) -> Vec<Warning> {
        self.format.is_inferred = true;
        problem.format = Some(self.format);
        self.warnings
    }

    /// From the problem's tests, and from `statement` or else the problem's own.
    pub fn from_problem(problem: &Problem, statement: Option<&Path>) -> Result<Self> {
        let own = problem.statement();
        let statement = statement.or(own.as_deref());
        match problem.functions.first() {
            Some(function) => Self::of_function(problem, function, statement),
            None => Self::new(&inputs_of(problem)?, statement, None),
        }
    }

    /// From the problem's tests that call one of its functions, and from a statement's examples.
    pub fn of_function(
        problem: &Problem,
        function: &str,
        statement: Option<&Path>,
    ) -> Result<Self> {
        let mut inputs = inputs_of(problem)?;
        let is_other = |name: String| name != function && problem.functions.contains(&name);
        inputs.retain(|(_, input)| !problem.function_called(input).is_some_and(is_other));
        let signature = problem.signature_of(function, &Languages::builtin());
        let mut inferred = Self::new(&inputs, statement, Some(signature))?;
        if problem.functions.first().is_some_and(|it| it != function) {
            inferred.format.name_function();
        }
        Ok(inferred)
    }

    /// From inputs with their names, and from a statement.
    pub fn from_inputs(inputs: &[(String, Blob)], statement: Option<&Path>) -> Result<Self> {
        Self::new(inputs, statement, None)
    }

    /// With a `function`, the inputs are its calls, and a statement adds only its examples.
    fn new(
        inputs: &[(String, Blob)],
        statement: Option<&Path>,
        function: Option<Signature>,
    ) -> Result<Self> {
        let document = statement.map(Document::read).transpose()?;
        let inputs: Vec<_> = inputs
            .iter()
            .map(|(name, bytes)| Input { name, bytes })
            .collect();
        let prose: Option<&str> = document.as_ref().map(|it| it.text.as_ref());
        let inference = match function {
            Some(function) => {
                let samples = prose.map(judge_infer::samples).unwrap_or_default();
                let examples = samples.iter().map(|it| Input {
                    name: "an example of the statement",
                    bytes: it.input.as_bytes(),
                });
                judge_infer::infer_calls(
                    &Vec::from_iter(inputs.iter().copied().chain(examples)),
                    &function,
                )?
            }
            None => judge_infer::infer(&inputs, prose)?,
        };
        let guessed = document.and_then(|it| it.guess).zip(statement);
        let guessed = guessed.map(|(guess, file)| {
            Warning::new("encoding-guessed", format!("{} {guess}", file.display()))
        });
        let warnings = inference
            .warnings
            .into_iter()
            .map(|it| Warning::new(it.kind, it.message));
        Ok(Self {
            format: InputFormat::parse(Document::new("the inferred format", &inference.format))?,
            text: inference.format,
            inputs: inputs.len(),
            left_out: inference.left_out,
            statement: statement.map(Path::to_owned),
            warnings: guessed.into_iter().chain(warnings).collect(),
        })
    }
}

/// The inputs of a problem's tests, with their names. Saved counterexamples are not among them
/// unless there is nothing else: they may come from an earlier guess, which they would then confirm.
pub fn inputs_of(problem: &Problem) -> Result<Vec<(String, Blob)>> {
    let mut tests = if problem.folder.is_some() {
        problem.tests_on_disk()?
    } else {
        Vec::new()
    };
    if !tests.iter().all(|test| test.is_in(REGRESSION)) {
        tests.retain(|test| !test.is_in(REGRESSION));
    }
    let read = tests
        .into_iter()
        .map(|test| Ok((test.name, text::read_test(&test.input)?)));
    read.collect()
}
