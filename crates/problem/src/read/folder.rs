//! Reads a problem's folder: checks what `problem.toml` says, and finds what it leaves out.

use std::ops::Range;
use std::path::{Path, PathBuf};

use judge_runner::Languages;
use toml::Spanned;

use super::manifest::{CheckTable, PathOr, ProblemToml, ProgramTable, ReferenceTable, Text};
use super::package;
use super::unpack::Archive;
use crate::check::{Check, Comparison, Protocol};
use crate::config::{Workspace, read_languages, toml_file};
use crate::diagnostic::{Diagnostic, Document, suggest};
use crate::error::Result;
use crate::files::{self, FileError};
use crate::format::InputFormat;
use crate::pack::languages::course_workspace;
use crate::problem::Problem;
use crate::programs::{GeneratorProgram, Interactor, Reference, Validator};

pub(super) const MANIFEST: &str = "problem.toml";
pub(super) const FORMAT: &str = "input.format";

/// A problem's folder with the text of its `problem.toml`, which is empty if there is none.
pub(super) struct ProblemFolder<'a> {
    pub(super) path: &'a Path,
    pub(super) document: Document,
}

impl Problem {
    /// Reads the problem or the package in `path`, a folder, an archive or a folder in one. Every
    /// file there is optional.
    pub fn read(workspace: &Workspace, path: &Path) -> Result<Self> {
        let (file, inner) = Archive::split(path).unzip();
        if let Some(file) = file.or(path.is_file().then_some(path)) {
            let archive = Archive::unpack(workspace, file)?;
            let name = inner.map_or_else(|| archive.name(), str::to_owned);
            let problem = Self::read_named(workspace, &archive.folder(inner)?, name)?;
            return Ok(Self {
                archive: Some((archive.file, archive.entry)),
                ..problem
            });
        }
        let whole = path.canonicalize().map_err(FileError::reading(path))?;
        let name = path.file_name().or(whole.file_name()).unwrap_or_default();
        Self::read_named(workspace, path, name.to_string_lossy().into_owned())
    }

    fn read_named(workspace: &Workspace, path: &Path, name: String) -> Result<Self> {
        let course = course_workspace(workspace, path)?;
        let mut problem = Self::read_in(course.as_ref().unwrap_or(workspace), path, name)?;
        problem.languages = problem.languages.or(course.map(|it| it.languages));
        Ok(problem)
    }

    fn read_in(workspace: &Workspace, path: &Path, name: String) -> Result<Self> {
        let format_file = path.join(FORMAT);
        let mut problem = Self {
            title: name.clone(),
            name,
            folder: Some(path.to_owned()),
            format: match format_file.exists() {
                true => Some(InputFormat::parse(Document::read(&format_file)?)?),
                false => None,
            },
            ..Self::blank(workspace)
        };
        if package::is_package(path) && !path.join(MANIFEST).exists() {
            package::read(workspace, path, &mut problem)?;
            return Ok(problem);
        }
        ProblemFolder::open(path)?.describe(workspace, problem)
    }
}

/// Whether a name is that of a file in a folder, and no path.
pub fn is_file_name(name: &str) -> bool {
    name.len() <= 255
        && !name.contains('\0')
        && Path::new(name).file_name().is_some_and(|last| last == name)
}

impl<'a> ProblemFolder<'a> {
    pub(super) fn open(path: &'a Path) -> Result<Self> {
        let file = path.join(MANIFEST);
        let document = match file.exists() {
            true => Document::read(&file)?,
            false => Document::new(MANIFEST, ""),
        };
        Ok(Self { path, document })
    }

    pub(super) fn manifest(&self) -> Result<ProblemToml, Diagnostic> {
        toml_file::parse(&self.document)
    }

    /// Fills in what `problem.toml` says.
    fn describe(&self, workspace: &Workspace, bare: Problem) -> Result<Problem> {
        let manifest = self.manifest()?;
        let has_function = manifest.function.is_some();
        let build = manifest
            .build
            .map(|table| self.build_command(table, has_function));
        let languages = (!manifest.languages.is_empty()).then(|| {
            read_languages(&self.document, manifest.languages, |tables| {
                workspace.languages.for_problem(tables)
            })
        });
        let languages = languages.transpose()?;
        let validator = manifest
            .validator
            .map(|entry| self.program(entry))
            .transpose()?;
        let interactor = manifest
            .interactor
            .map(|entry| self.program(entry))
            .transpose()?;
        let mut problem = Problem {
            title: manifest.title.unwrap_or(bare.title),
            aliases: manifest.aliases,
            limits: manifest.limits.over(workspace.limits),
            objective: manifest
                .check
                .as_ref()
                .and_then(|table| table.get_ref().objective),
            ignore_prompts: manifest
                .check
                .as_ref()
                .is_some_and(|table| table.get_ref().ignore_prompts == Some(true)),
            exit: manifest.exit,
            verbatim: manifest.verbatim,
            check: manifest
                .check
                .map(|table| self.check(table))
                .transpose()?
                .unwrap_or_default(),
            reference: match manifest.reference {
                Some(reference) => Some(self.reference(reference)?),
                None => self.find_reference(languages.as_ref().unwrap_or(&workspace.languages))?,
            },
            validator: validator.map(|(program, protocol)| Validator::new(program, protocol)),
            interactor: interactor.map(|(program, protocol)| Interactor {
                program,
                calling: protocol.into(),
            }),
            needs_interactor: manifest.interactive,
            functions: self.functions(manifest.function)?,
            forbid: self.forbidden(manifest.forbid)?,
            forbid_leaks: manifest.forbid_leaks,
            build: build.transpose()?,
            languages,
            input_file: manifest
                .input_file
                .map(|name| self.file_name(name))
                .transpose()?,
            output_file: manifest
                .output_file
                .map(|name| self.file_name(name))
                .transpose()?,
            output_file_optional: manifest.output_file_optional,
            generator: manifest
                .generator
                .map(|path| self.generator(&path))
                .transpose()?,
            supplied: manifest
                .supplied
                .iter()
                .map(|path| self.file(path))
                .collect::<Result<_, _>>()?,
            ..bare
        };
        problem.groups = self.groups(&problem, &manifest.groups)?;
        self.list_tests(workspace, &mut problem, manifest.tests)?;
        Ok(problem)
    }

    fn file_name(&self, name: Text) -> Result<String, Diagnostic> {
        match is_file_name(name.get_ref()) {
            true => Ok(name.into_inner()),
            false => Err(self
                .document
                .mistake(name.span(), "expected a file's name, with no folder")),
        }
    }

    /// The file or folder that a key names, which must exist.
    pub(super) fn file(&self, name: &Text) -> Result<PathBuf, Diagnostic> {
        self.file_at(name.get_ref(), name.span())
    }

    pub(super) fn file_at(&self, name: &str, span: Range<usize>) -> Result<PathBuf, Diagnostic> {
        let path = self.path.join(name);
        if !name.is_empty() && path.exists() {
            return Ok(path);
        }
        let beside = path
            .parent()
            .and_then(|parent| files::list(parent).ok())
            .unwrap_or_default();
        let beside: Vec<String> = beside
            .iter()
            .map(|file| files::relative_name(file, self.path))
            .collect();
        let message = format!("there is no `{name}` in {}", self.path.display());
        let help = suggest(name, beside.iter().map(String::as_str));
        Err(self.document.mistake(span, message).with_help(help))
    }

    pub(super) fn generator(&self, path: &Text) -> Result<GeneratorProgram, Diagnostic> {
        Ok(GeneratorProgram {
            program: self.file(path)?,
            args: Vec::new(),
        })
    }

    fn reference(&self, entry: Spanned<PathOr<ReferenceTable>>) -> Result<Reference, Diagnostic> {
        let span = entry.span();
        match entry.into_inner() {
            PathOr::Path(path) => self.file_at(&path, span).map(Reference::Program),
            PathOr::Table(ReferenceTable {
                builtin: None,
                program: Some(path),
            }) => self.file(&path).map(Reference::Program),
            PathOr::Table(ReferenceTable {
                builtin: Some(name),
                program: None,
            }) => self
                .builtin(&name, judge_core::solvers(), judge_core::Solver::name)
                .map(Reference::Builtin),
            PathOr::Table(_) => Err(self
                .document
                .mistake(span, "give one of `builtin` and `program`")),
        }
    }

    /// With no `reference` key, the reference is the source named `reference`, if there is one,
    /// or else the first accepted submission.
    fn find_reference(&self, languages: &Languages) -> Result<Option<Reference>> {
        let is_source = |path: &PathBuf| path.is_dir() || languages.detect(path).is_some();
        let is_named = |path: &PathBuf| {
            path.file_stem()
                .is_some_and(|stem| stem.eq_ignore_ascii_case("reference"))
        };
        let named = files::list(self.path)?.into_iter().filter(is_named);
        let accepted = files::list(&self.path.join("submissions/accepted"))?;
        Ok(named
            .chain(accepted)
            .find(is_source)
            .map(Reference::Program))
    }

    fn program(
        &self,
        entry: Spanned<PathOr<ProgramTable>>,
    ) -> Result<(PathBuf, Protocol), Diagnostic> {
        let span = entry.span();
        Ok(match entry.into_inner() {
            PathOr::Path(path) => (self.file_at(&path, span)?, Protocol::default()),
            PathOr::Table(table) => (self.file(&table.program)?, table.protocol),
        })
    }

    fn check(&self, table: Spanned<CheckTable>) -> Result<Check, Diagnostic> {
        let span = table.span();
        let table = table.into_inner();
        let compares =
            table.compare.is_some() || table.ignore_case.is_some() || table.tolerance.is_some();
        match (compares, &table.builtin, &table.program, table.protocol) {
            (_, None, None, None) => Ok(Check::Compare(Comparison {
                unit: table.compare.unwrap_or_default(),
                ignore_case: table.ignore_case.unwrap_or(false),
                tolerance: table.tolerance,
                icpc: None,
            })),
            (false, Some(name), None, None) => self
                .builtin(name, judge_core::checkers(), judge_core::Checker::name)
                .map(Check::Builtin),
            (false, None, Some(path), protocol) => {
                Ok(Check::Program(self.file(path)?, protocol.unwrap_or_default().into()))
            }
            _ => Err(self.document.mistake(span, "these keys do not go together").with_help(Some(
                "give `compare`, `ignore_case` and `tolerance`; or `builtin`; or `program` and `protocol`",
            ))),
        }
    }

    fn builtin<T>(
        &self,
        name: &Text,
        known: &'static [T],
        name_of: fn(&T) -> &'static str,
    ) -> Result<&'static T, Diagnostic> {
        known
            .iter()
            .find(|item| name_of(item) == name.get_ref())
            .ok_or_else(|| {
                self.document
                    .mistake(name.span(), format!("nothing built in is named `{name}`"))
                    .with_help(suggest(name.get_ref(), known.iter().map(name_of)))
            })
    }
}
