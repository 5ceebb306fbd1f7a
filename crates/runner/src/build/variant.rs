//! Builds a [`Variant`] of a program that has been built.
//!
//! It starts from the program's own copy of its sources and from the flags that compiled it, so it
//! is the same program even if the user's file has changed since. A variant is never needed for a
//! verdict: where one cannot be made, the caller gets the reason and does without.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io};

use judge_trace::{Instrumenter, Sites};

use super::attempt::SANITIZERS;
use super::compiler::{BuildContext, CompilerFailure, CompilerSandbox};
use super::{object_name, precompiled_header};
use crate::key::Key;
use crate::language::{Family, PYTHON_2, Template, Values};
use crate::program::{OUTPUT, PROGRAM, SITES, SOURCES, Variant};
use crate::source::{PYTHON_SOURCE, SECOND_TRY};
use crate::{Program, Runner, RunnerError};

const TRACER: &str = include_str!("../../hosts/trace/trace.c");
const SANITIZED: &str = include_str!("../../hosts/trace/sanitized.c");
const PYTHON_TRACER: &str = include_str!("../../hosts/trace/judge_trace.py");
const PYTHON_INSTRUMENTER: &str = include_str!("../../hosts/trace/instrument.py");
const MACROS: Option<&str> = if cfg!(target_arch = "x86_64") {
    Some(include_str!("../../hosts/trace/x86_64.s"))
} else if cfg!(target_arch = "aarch64") {
    Some(include_str!("../../hosts/trace/aarch64.s"))
} else {
    None
};
/// Raise it when `judge_trace::Instrumenter` changes what it writes.
const INSTRUMENTER_VERSION: usize = 3;

/// Jump tables are sized for the code as it is before it is instrumented, and a compiler would
/// expand a comparison of texts in place.
const TRACED_FLAGS: &str = "-O0 -g1 -fno-lto -fno-jump-tables -fno-builtin-strcmp \
    -fno-builtin-strncmp -fno-builtin-memcmp -fno-builtin-strstr";
const COVERAGE: &str = "-fsanitize-coverage=trace-pc,trace-cmp";
/// These add no site and stop no run. They only mark a case as worth a sanitized run, which takes as
/// long as fifty traced ones.
const CHEAP_CHECKS: &str = "-fsanitize=signed-integer-overflow,bounds";
/// Right programs have `1 << 31` and `memcpy(NULL, p, 0)`, and no compiler holds that against
/// them. For the length of an array, see `sanitized.c`.
const SANITIZED_FLAGS: &str = "-g1 -fno-sanitize=shift-base,nonnull-attribute \
    -fsanitize-recover=vla-bound -Wl,--wrap=__ubsan_handle_vla_bound_not_positive";
/// GCC has it from version 12.
const FILL_VARIABLES: &str = "-ftrivial-auto-var-init=pattern";
/// GCC then calls a function before each read of memory, and needs no library for it.
const READS_FLAGS: &str = "-fsanitize=kernel-address --param=asan-instrumentation-with-call-threshold=0 \
    --param=asan-instrument-writes=0 --param=asan-stack=0 --param=asan-globals=0";
const DOUBTS: &str = "-O2 -Wuninitialized -Wmaybe-uninitialized -Wreturn-type";

/// Why no variant was made.
enum Obstacle {
    Reason(String),
    Error(RunnerError),
}

impl From<RunnerError> for Obstacle {
    fn from(error: RunnerError) -> Self {
        Self::Error(error)
    }
}

impl From<io::Error> for Obstacle {
    fn from(cause: io::Error) -> Self {
        Self::Reason(cause.to_string())
    }
}

impl From<CompilerFailure> for Obstacle {
    fn from(failure: CompilerFailure) -> Self {
        Self::Reason(format!("{}\n{}", failure.reason, failure.output))
    }
}

fn split<T>(made: Result<T, Obstacle>) -> Result<Result<T, String>, RunnerError> {
    match made {
        Ok(made) => Ok(Ok(made)),
        Err(Obstacle::Reason(reason)) => Ok(Err(reason)),
        Err(Obstacle::Error(error)) => Err(error),
    }
}

impl Program {
    /// Why it can have no such variant, if that is known without compiling.
    pub fn lacks(&self, variant: Variant) -> Option<&'static str> {
        let language = self.definition();
        let takes_flags = |it: &Template| it.has("flags") && it.has("object");
        match language.family {
            Family::Python if variant != Variant::Traced => Some("it is not in C or C++"),
            Family::Python if language.name() == PYTHON_2 => Some("it is in Python 2"),
            Family::Python => None,
            Family::C if self.has_build_command() => Some("a `build` command builds it"),
            Family::C if language.link.is_none() || !language.compile.iter().any(takes_flags) => {
                Some("its language has commands of its own")
            }
            Family::C if MACROS.is_none() && variant != Variant::Sanitized => {
                Some("this kind of processor is not supported")
            }
            Family::C => None,
            _ => Some("it is not in C, C++ or Python"),
        }
    }
}

impl Runner {
    /// A variant of `program`. The inner error says why there is none.
    pub fn build_variant(
        &self,
        program: &Program,
        variant: Variant,
    ) -> Result<Result<Program, String>, RunnerError> {
        if let Some(reason) = program.lacks(variant) {
            return Ok(Err(reason.into()));
        }
        let flags = flags(program, variant);
        let key = Key::of("variant")
            .add(program.key())
            .add(&flags)
            .add(INSTRUMENTER_VERSION)
            .add([TRACER, SANITIZED, PYTHON_TRACER, PYTHON_INSTRUMENTER].as_slice())
            .add(MACROS)
            .finish();
        let entry = self.cache().get_or_compile(&key, |draft| {
            let build = VariantBuild::new(self.context_of(program), program, draft);
            split(build.and_then(|mut build| {
                build.orders_headers = program.is_own()
                    && program.is_slow_to_compile()
                    && variant != Variant::UnsetReads;
                match program.definition().family {
                    Family::Python => build.trace_python(),
                    _ if variant == Variant::Sanitized => build.sanitize(&flags),
                    _ => build.trace_native(&flags),
                }
            }))
        })?;
        Ok(entry.map(|entry| program.as_variant(variant, entry, flags)))
    }

    /// The compiler's warnings about variables that may be read before they are set, and about
    /// functions that may return nothing, with the user's file names.
    pub(crate) fn doubts(&self, program: &Program) -> Result<String, RunnerError> {
        let draft = self.cache().draft()?;
        let build = VariantBuild::new(self.context_of(program), program, draft.path());
        let output = build.and_then(|mut build| {
            let mut flags = program.artifact().flags.clone();
            flags.retain(|flag| !flag.starts_with("-W") && flag != "-w");
            // A command's messages are kept only if it fails.
            let more = Vec::from_iter(DOUBTS.split(' ').map(|it| it.replace("-W", "-Werror=")));
            build.compile(&flags, &more, &build.output.clone())
        });
        let output = split(output)?.err().unwrap_or_default();
        Ok(program.artifact().names.restore(&output, &[]))
    }
}

/// The flags that a variant is compiled and linked with.
fn flags(program: &Program, variant: Variant) -> Vec<String> {
    let mut flags = program.artifact().flags.clone();
    if program.definition().family != Family::C {
        return flags;
    }
    let replaced = ["-fsanitize", "-fno-sanitize", "-g"];
    flags.retain(|flag| !replaced.iter().any(|start| flag.starts_with(start)));
    let more = match variant {
        Variant::Traced | Variant::Unoptimised => vec![TRACED_FLAGS],
        Variant::UnsetReads => vec![TRACED_FLAGS, READS_FLAGS, FILL_VARIABLES],
        Variant::Sanitized => [SANITIZERS, &[SANITIZED_FLAGS]].concat(),
    };
    let more = more.into_iter().flat_map(|it| it.split(' '));
    flags.extend(more.chain(["-w"]).map(String::from));
    if !program.definition().is_source(Path::new("a.cpp")) {
        // In C an `inline` function has no code of its own, for the calls that are not inlined.
        flags.push("-fgnu89-inline".into());
    }
    flags
}

struct VariantBuild<'a> {
    context: BuildContext<'a>,
    program: &'a Program,
    sandbox: CompilerSandbox<'a>,
    draft: &'a Path,
    /// Where commands start: the submission's folder in the copy.
    folder: PathBuf,
    output: PathBuf,
    /// Whether a precompiled header is worth making for it.
    orders_headers: bool,
}

impl<'a> VariantBuild<'a> {
    fn new(
        context: BuildContext<'a>,
        program: &'a Program,
        draft: &'a Path,
    ) -> Result<Self, Obstacle> {
        let (sources, output) = (draft.join(SOURCES), draft.join(OUTPUT));
        copy_folder(&program.entry().path().join(SOURCES), &sources)?;
        fs::create_dir(&output)?;
        let folder = PathBuf::from_iter(sources.join(&program.artifact().base).components());
        Ok(Self {
            context,
            program,
            sandbox: context.open_sandbox(draft, &folder, &[])?,
            draft,
            folder,
            output,
            orders_headers: false,
        })
    }

    fn trace_python(&mut self) -> Result<(), Obstacle> {
        let (program, main) = (self.program, &self.program.artifact().main);
        let wanted = program.callable().into_iter().flat_map(|it| &it.wanted);
        let called = wanted.map(|it| it.name.as_str()).chain(["Solution"]);
        let plan = serde_json::json!({
            "files": Vec::from_iter(program.recipe().files.iter().map(|it| &it.path)),
            "main": main,
            "called": Vec::from_iter(called),
            "called_file": Path::new(main).with_file_name(PYTHON_SOURCE),
            "trials": program.callable().map_or(&[][..], |it| &it.trials),
        });
        let [script, plan_file] = ["instrument.py", "plan.json"].map(|it| self.output.join(it));
        fs::write(&script, PYTHON_INSTRUMENTER)?;
        fs::write(&plan_file, plan.to_string())?;
        let tracer = self.folder.join(main).with_file_name("judge_trace.py");
        fs::write(tracer, PYTHON_TRACER)?;
        let paths = [script, plan_file, self.draft.join(SITES)];
        self.run_tool(&["-I", "-S"], paths)
    }

    fn trace_native(&mut self, flags: &[String]) -> Result<(), Obstacle> {
        let files = &self.program.recipe().files;
        let mut texts = Vec::new();
        for file in files {
            let path = self.folder.join(&file.path);
            let text = without_optimizing(&fs::read(&path)?);
            fs::write(path, &text)?;
            texts.push(String::from_utf8_lossy(&text).into_owned());
        }
        // Clang would leave out the blocks that it can deduce from others.
        let is_clang = self.context.toolchain.tool.version.contains("clang");
        let coverage = [COVERAGE, if is_clang { ",no-prune" } else { "" }].concat();
        let assembling = [flags, &[coverage, CHEAP_CHECKS.into()]].concat();
        let listings = self.draft.join("assembly");
        fs::create_dir(&listings)?;
        let units = self.compile(&assembling, &["-S".into()], &listings)?;

        let own = files.iter().zip(&texts);
        let mut instrumenter = Instrumenter::new(own.map(|(it, text)| (&*it.path, &**text)));
        let mut rewritten = Vec::new();
        for unit in &units {
            let assembly = instrumenter.rewrite(&String::from_utf8_lossy(&fs::read(unit)?));
            rewritten.push([MACROS.unwrap_or_default(), &assembly].concat());
        }
        let (tables, sites): (String, Sites) = instrumenter.finish();
        rewritten.iter_mut().take(1).for_each(|it| *it += &tables);
        for (index, (unit, assembly)) in units.iter().zip(rewritten).enumerate() {
            fs::write(unit, assembly)?;
            let paths = [self.output.join(object_name(index)), unit.clone()];
            self.run_tool(&["-c", "-x", "assembler", "-o"], paths)?;
        }
        fs::remove_dir_all(listings)?;
        let sites = serde_json::to_vec(&sites).map_err(io::Error::from)?;
        fs::write(self.draft.join(SITES), sites)?;
        let is_static = self.program.is_static();
        self.link(flags, ("trace.c", TRACER), is_static)
    }

    fn sanitize(&mut self, flags: &[String]) -> Result<(), Obstacle> {
        // Reports then name the files as those of the program itself do.
        let (from, to) = (self.folder.display(), &self.program.artifact().built_in);
        let (mut compiling, naming) = (flags.to_vec(), format!("-fdebug-prefix-map={from}={to}"));
        let trial = [FILL_VARIABLES, "-fsyntax-only", "-x", "c", "/dev/null"];
        if split(self.run_tool(&trial, []))?.is_ok() {
            compiling.push(FILL_VARIABLES.into());
        }
        self.compile(&compiling, &[naming], &self.output.clone())?;
        self.link(flags, ("sanitized.c", SANITIZED), false)
    }

    /// Compiles each unit into `folder`, and gives the files. A precompiled header depends on `flags`,
    /// and not on `more`.
    ///
    /// A short search ends before `bits/stdc++.h` is compiled, and would do so after every edit. So a
    /// build that is stopped has a header made for the next.
    fn compile(
        &mut self,
        flags: &[String],
        more: &[String],
        folder: &Path,
    ) -> Result<Vec<PathBuf>, Obstacle> {
        let (context, program, mut made) = (self.context, self.program, Vec::new());
        let recipe = program.recipe();
        let mut all = [flags, more, &recipe.search_flags].concat();
        all.extend((program.artifact().is_second_try).then(|| format!("-D{SECOND_TRY}")));
        for (index, unit) in recipe.units.iter().enumerate() {
            made.push(folder.join(object_name(index)));
            let mut values = context.values();
            values.set("sources", unit);
            values.set("object", &made[index]);
            let path = self.folder.join(unit);
            let text = fs::read(&path)?;
            if let Some(header) = precompiled_header::find(context, recipe, &text, flags)? {
                values.set_all("flags", all.iter().cloned().chain(header.flags()));
                let words = context
                    .language
                    .compile
                    .iter()
                    .flat_map(|it| it.expand(&values));
                let mut sandbox =
                    context.open_sandbox(self.draft, &self.folder, &[header.folder()])?;
                fs::write(&path, &header.rest)?;
                let compiled = sandbox.run(words.collect())?;
                fs::write(&path, &text)?;
                match compiled {
                    Ok(()) => continue,
                    Err(failure) if precompiled_header::is_in_doubt(&failure) => {}
                    Err(failure) => return Err(failure.into()),
                }
            }
            values.set_all("flags", &all);
            let compiled = self.run(context.language.compile.as_ref(), &values);
            let is_stopped = matches!(compiled, Err(Obstacle::Error(RunnerError::Cancelled)));
            if is_stopped && self.orders_headers {
                precompiled_header::order(context, recipe, &text, flags);
            }
            compiled?;
        }
        Ok(made)
    }

    /// Links the units and one file of the judge's, which becomes the last object.
    fn link(
        &mut self,
        flags: &[String],
        own: (&str, &str),
        is_static: bool,
    ) -> Result<(), Obstacle> {
        let (runner, language) = (self.context.runner, self.context.language);
        let compiled = runner.compile_host(self.program, &[own], &["-O2", "-fPIE"])?;
        let compiled = compiled.map_err(Obstacle::Reason)?;
        let last = self.program.recipe().units.len();
        let objects = Vec::from_iter((0..=last).map(|index| self.output.join(object_name(index))));
        fs::copy(
            compiled.path().join(own.0).with_extension("o"),
            &objects[last],
        )?;
        let mut values = self.context.values();
        values.set_all("flags", flags);
        values.set_all("objects", objects);
        let static_flags = language.static_flags.iter().filter(|_| is_static);
        values.set_all("static_flags", static_flags);
        values.set("program", self.output.join(PROGRAM));
        self.run(language.link.as_ref(), &values)
    }

    fn run(&mut self, command: Option<&Template>, values: &Values) -> Result<(), Obstacle> {
        let words = command.map(|it| it.expand(values)).unwrap_or_default();
        Ok(self.sandbox.run(words)??)
    }

    fn run_tool(
        &mut self,
        options: &[&str],
        paths: impl IntoIterator<Item = PathBuf>,
    ) -> Result<(), Obstacle> {
        let mut words = vec![OsString::from(&self.context.toolchain.tool.path)];
        words.extend(options.iter().map(OsString::from));
        words.extend(paths.into_iter().map(OsString::from));
        Ok(self.sandbox.run(words)??)
    }
}

/// An optimiser moves and merges lines, so a source must not turn it on again by a pragma or an
/// attribute. A compiler ignores one whose name it does not know, and a preamble may hold this one.
fn without_optimizing(text: &[u8]) -> Vec<u8> {
    use memchr::memmem::{find, find_iter};
    let mut result = Vec::with_capacity(text.len());
    for line in text.split_inclusive(|&byte| byte == b'\n') {
        let mut copied = 0;
        if find(line, b"ragma").or(find(line, b"attribute")).is_some() {
            for at in find_iter(line, b"optimize") {
                result.extend([&line[copied..at], b"optimization"].concat());
                copied = at + b"optimize".len();
            }
        }
        result.extend(&line[copied..]);
    }
    result
}

fn copy_folder(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir(to)?;
    for child in fs::read_dir(from)? {
        let (child, target) = child.map(|it| (it.path(), to.join(it.file_name())))?;
        match fs::symlink_metadata(&child)?.file_type() {
            kind if kind.is_dir() => copy_folder(&child, &target)?,
            kind if kind.is_file() => fs::write(target, fs::read(child)?)?,
            _ => {}
        }
    }
    Ok(())
}
