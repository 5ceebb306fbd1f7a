//! A problem: its limits, its programs, its format and its tests.

mod assignment;
mod function;
mod group;
mod hardened;
mod lacks;
mod regression;
mod tests_on_disk;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use judge_runner::{BuildCommand, CacheEntry, Key, Languages, Limits, Source, has_makefile};

use crate::check::{Check, CostRuling, Objective};
use crate::config::{LimitSettings, Workspace};
use crate::error::{ProblemError, Result};
use crate::format::InputFormat;
use crate::package::Package;
use crate::programs::{GeneratorProgram, Interactor, Reference, Validator};
use crate::submission::{Expectation, Submission, find_submissions};
use crate::test::{Exit, TestSettings};
use crate::verdict::Verdict;

pub use assignment::{ListedTests, reference_result};
pub use group::{FixedInput, Group};
pub use hardened::HARDEN_PREFIX;
pub use regression::regression_name;

/// Everything that is known of a problem before any program runs. The flags of a command are laid
/// over it by changing its fields.
#[derive(Clone, Debug)]
pub struct Problem {
    /// The name of its folder.
    pub name: String,
    /// Its title, for people.
    pub title: String,
    /// Its other names.
    pub aliases: Vec<String>,
    /// Its folder. A problem given by flags alone has none.
    pub folder: Option<PathBuf>,
    /// Its limits, before a language's allowance.
    pub limits: LimitSettings,
    /// How outputs are checked.
    pub check: Check,
    /// Set if the first number of an output is a cost, which must be no worse than the answer's.
    pub objective: Option<Objective>,
    /// What gives the right answers.
    pub reference: Option<Reference>,
    /// What its inputs look like.
    pub format: Option<InputFormat>,
    /// What rules on inputs beyond the format.
    pub validator: Option<Validator>,
    /// What makes inputs in place of the format.
    pub generator: Option<GeneratorProgram>,
    /// Files that are built with each submission and with the reference.
    pub supplied: Vec<PathBuf>,
    /// The functions that are called in place of starting a program. An input that names none calls
    /// the first.
    pub functions: Vec<String>,
    /// Whether another of its own functions was put first, for this run only.
    pub has_other_first: bool,
    /// The calls, imports and keywords that a submission may not use.
    pub forbid: Vec<String>,
    /// Whether a submission in C or C++ fails if it loses memory.
    pub forbid_leaks: bool,
    /// What builds a submission in place of its language's commands.
    pub build: Option<BuildCommand>,
    /// The languages of its submissions and its reference, if it changes the workspace's.
    pub languages: Option<Languages>,
    /// Its test groups, in test order.
    pub groups: Vec<Group>,
    /// What the solution talks with, in place of reading the input.
    pub interactor: Option<Interactor>,
    /// Whether it must not be judged without one.
    pub needs_interactor: bool,
    /// How often a solution may be run on one test.
    pub passes: usize,
    /// The name under which a solution finds the input, beside standard input.
    pub input_file: Option<String>,
    /// The file that a solution writes in place of standard output.
    pub output_file: Option<String>,
    /// Whether standard output counts where that file is not written.
    pub output_file_optional: bool,
    /// Whether what a program prints to ask for input is left out of its output.
    pub ignore_prompts: bool,
    /// The exit codes that pass, where a test does not say. With none, any but 0 is a run-time error.
    pub exit: Option<Exit>,
    /// Whether tests are used byte for byte.
    pub verbatim: bool,
    /// The tests of its `problem.toml`.
    pub listed: Option<Arc<ListedTests>>,
    /// What the reference gave for the tests that leave something to it.
    pub reference_results: Option<CacheEntry>,
    /// The settings of an input that is no test. See [`Problem::like_test`].
    pub usual_settings: Option<Arc<TestSettings>>,
    /// The rest of the ICPC or Polygon package that it was read from.
    pub package: Option<Arc<Package>>,
    /// The archive that it came from, and the place where that is unpacked.
    pub archive: Option<(PathBuf, CacheEntry)>,
}

impl Problem {
    /// A problem with no folder, for the flags to fill in.
    pub fn blank(workspace: &Workspace) -> Self {
        Self {
            name: String::new(),
            title: String::new(),
            aliases: Vec::new(),
            folder: None,
            limits: workspace.limits,
            check: Check::default(),
            objective: None,
            reference: None,
            format: None,
            validator: None,
            generator: None,
            supplied: Vec::new(),
            functions: Vec::new(),
            has_other_first: false,
            forbid: Vec::new(),
            forbid_leaks: false,
            build: None,
            languages: None,
            groups: Vec::new(),
            interactor: None,
            needs_interactor: false,
            passes: 1,
            input_file: None,
            output_file: None,
            output_file_optional: false,
            ignore_prompts: false,
            exit: None,
            verbatim: false,
            listed: None,
            reference_results: None,
            usual_settings: None,
            package: None,
            archive: None,
        }
    }

    /// Whether `source` is the very file of the reference.
    pub fn is_reference(&self, source: &Path) -> bool {
        let Some(Reference::Program(own)) = &self.reference else {
            return false;
        };
        own.canonicalize()
            .is_ok_and(|own| source.canonicalize().is_ok_and(|it| it == own))
    }

    /// The base limits.
    pub fn limits(&self) -> Limits {
        self.limits.resolve()
    }

    /// A hash of how a solution is run and checked, apart from the tests and the programs' texts.
    pub fn rules_key(&self) -> Key {
        let mut key = Key::stable("rules");
        key.add(&self.check)
            .add(self.interactor.as_ref().map(|it| &it.calling));
        if let Some(objective) = self.objective {
            key.add(objective.name());
        }
        key.add(self.passes)
            .add(&self.input_file)
            .add(&self.output_file)
            .add(self.output_file_optional);
        key.add(&self.functions).add(&self.forbid);
        key.add(self.forbid_leaks).add(&self.build);
        key.add(self.languages.as_ref().map(|it| Vec::from_iter(it.iter())));
        key.add(self.ignore_prompts)
            .add(self.exit.map(|it| it.to_string()));
        key.add(self.limits()).finish()
    }

    /// How the cost of `output` stands to that of `answer`, if there is an objective and the answer has one.
    pub fn rule_on_cost(&self, answer: &[u8], output: &[u8]) -> Option<CostRuling> {
        let tolerance = match &self.check {
            Check::Compare(comparison) => comparison.tolerance,
            _ => None,
        };
        self.objective?.rule(answer, output, tolerance)
    }

    /// Whether it was read from an ICPC or a Polygon package.
    pub fn is_package(&self) -> bool {
        self.package.is_some()
    }

    /// Whether a solution just reads its standard input once and prints, so that any executor can
    /// run it, warm or cold. Other problems need a referee.
    pub fn is_plain(&self) -> bool {
        self.interactor.is_none()
            && self.passes == 1
            && !self.ever_ignores_prompts()
            && self
                .usual_settings
                .as_ref()
                .is_none_or(|it| !it.has_side_inputs())
            && self.input_file.is_none()
            && self.output_file.is_none()
            && self.package.as_ref().is_none_or(|package| {
                package.admission.files().is_empty() && !package.has_side_inputs()
            })
    }

    /// The sources of its reference, checker, interactor, validators and generator.
    pub fn programs(&self) -> Vec<&Path> {
        let mut programs = Vec::new();
        if let Some(Reference::Program(reference)) = &self.reference {
            programs.push(reference);
        }
        if let Check::Program(checker, _) = &self.check {
            programs.push(checker);
        }
        programs.extend(self.interactor.iter().map(|interactor| &interactor.program));
        programs.extend(
            self.validator
                .iter()
                .flat_map(|validator| &validator.programs),
        );
        let generators = self
            .generator
            .iter()
            .chain(self.groups.iter().flat_map(|group| &group.generator));
        programs.extend(generators.map(|generator| &generator.program));
        programs.into_iter().map(PathBuf::as_path).collect()
    }

    /// Says how the reference is built and called. One that is a single file is compiled as usual where
    /// the students write the Makefile.
    pub fn describe_reference(&self, source: &mut Source) {
        let is_project = source.path.is_dir() || self.supplied.iter().any(|it| has_makefile(it));
        source.build = self.build.clone().filter(|_| is_project);
        source.functions.clone_from(&self.functions);
        source.languages.clone_from(&self.languages);
    }

    /// The files that are built with a solution.
    pub fn supplied_to(&self, source: &Source, languages: &Languages) -> Vec<PathBuf> {
        let included = self
            .package
            .as_ref()
            .and_then(|package| package.admission.included_with(source, languages));
        self.supplied
            .iter()
            .cloned()
            .chain(included.map(Path::to_owned))
            .collect()
    }

    /// The folder, for a job that saves tests in it.
    pub fn writable_folder(&self) -> Result<&Path, ProblemError> {
        match &self.archive {
            Some((archive, _)) => Err(ProblemError::Archived(archive.clone())),
            None => self.require_folder(),
        }
    }

    /// Refuses a problem that says that it is interactive, and no more.
    pub fn require_interactor_if_due(&self) -> Result<(), ProblemError> {
        match self.needs_interactor && self.interactor.is_none() {
            true => Err(ProblemError::NoInteractor),
            false => Ok(()),
        }
    }

    /// The reference, for a job that needs one.
    pub fn require_reference(&self) -> Result<&Reference, ProblemError> {
        self.reference.as_ref().ok_or(ProblemError::NoReference)
    }

    /// The format, for a job that needs one.
    pub fn require_format(&self) -> Result<&InputFormat, ProblemError> {
        self.format.as_ref().ok_or(ProblemError::NoFormat)
    }

    /// The folder, for a job that needs one.
    pub fn require_folder(&self) -> Result<&Path, ProblemError> {
        self.folder.as_deref().ok_or(ProblemError::NoFolder)
    }

    /// The problem's own submissions, folder by folder.
    pub fn submissions(&self, languages: &Languages) -> Result<Vec<Submission>> {
        let languages = self.languages.as_ref().unwrap_or(languages);
        if let Some(package) = &self.package {
            return Ok(package.submissions.clone());
        }
        let class = |verdict| match verdict {
            Verdict::RuntimeError => vec![verdict, Verdict::MemoryLimit],
            _ => vec![verdict],
        };
        let found = find_submissions(&self.require_folder()?.join("submissions"))?;
        let submission = |(folder, name, path): (String, String, PathBuf)| {
            Submission::new(
                name,
                &path,
                None,
                Expectation::of_folder(&folder, class),
                languages,
            )
        };
        Ok(found.into_iter().map(submission).collect())
    }
}
