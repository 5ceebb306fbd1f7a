//! Compiles a bundle, and tries again with other options where those may be the cause of a failure.
//!
//! An *attempt* is one run of the language's commands. Each retry changes one option, chosen by
//! *signs*, which are phrases in the compiler's messages, and no option changes back, so retries
//! end. A source that the first attempt accepts is never built another way. If all fail, the
//! messages shown are the first attempt's, unless a later one has fewer errors.

use std::fs;
use std::path::{Path, PathBuf};

use super::compiler::{BuildContext, Compiled, CompilerFailure};
use super::{command, diagnosis, go, object_name, precompiled_header};
use crate::language::Family;
use crate::program::{OUTPUT, PROGRAM, join_paths};
use crate::source::processor::C_FLAGS;
use crate::source::{Bundle, SECOND_TRY};

pub(super) const SANITIZERS: &[&str] = &[
    "-g",
    "-O1",
    "-fsanitize=address,undefined",
    // AddressSanitizer finds the same faults, and says more about them.
    "-fno-sanitize=object-size",
    "-fno-sanitize-recover=all",
    "-fno-omit-frame-pointer",
    "-D_GLIBCXX_ASSERTIONS",
];

/// The choices that one try is made with.
#[derive(Clone, Debug, Default)]
pub(super) struct BuildOptions {
    with_stated_standard: bool,
    /// The flags of the language's fallback or of one of its retries.
    retry_flags: Vec<String>,
    /// How many of those, in order, have been tried or passed over.
    retries_done: usize,
    with_optional_units: bool,
    with_large_data: bool,
    without_header: bool,
    /// See [`SECOND_TRY`].
    pub(super) is_second_try: bool,
    pub(super) is_static: bool,
}

impl BuildOptions {
    /// All the flags, where one of the user's replaces the language's flag of the same name
    /// (`-std=`).
    pub(super) fn flags(&self, context: BuildContext<'_>, bundle: &Bundle) -> Vec<String> {
        let mut flags = context.language.flags.clone();
        if context.language.family == Family::C {
            flags.splice(..0, C_FLAGS.iter().map(|flag| flag.to_string()));
        }
        let mut add = |more: &[String]| {
            flags.retain(|flag| !more.iter().any(|other| same_option(flag, other)));
            flags.extend_from_slice(more);
        };
        if self.with_stated_standard {
            add(bundle.standard_flag.as_slice());
        }
        add(&self.retry_flags);
        if bundle.forbid_leaks {
            // An optimiser drops allocations, and the pointers that would keep others reachable.
            // With DWARF 5, addr2line 2.40 puts a line of an included file in the including one.
            let level = (!context.language.own_flags).then_some("-O0");
            add(&Vec::from_iter(
                level.into_iter().chain(["-gdwarf-4"]).map(String::from),
            ));
        }
        add(&bundle.flags);
        if bundle.sanitize {
            let start = flags.len() - bundle.flags.len();
            flags.splice(start..start, SANITIZERS.iter().map(|flag| flag.to_string()));
        }
        flags.extend(self.with_large_data.then(|| "-mcmodel=medium".into()));
        flags
    }

    /// The next try, if the failure may be due to this one's choices rather than to the source.
    /// `messages` are those of all the tries so far.
    fn next(
        &self,
        context: BuildContext<'_>,
        bundle: &Bundle,
        failure: &CompilerFailure,
        messages: &str,
    ) -> Option<Self> {
        let mut next = self.clone();
        let reason = if failure.passed_a_limit() {
            return None;
        } else if !self.without_header && precompiled_header::is_in_doubt(failure) {
            next.without_header = true;
            "the precompiled header was refused, or is in the messages"
        } else if self.is_static
            && failure.says(&[
                "cannot find -l",
                "unable to find library",
                "attempted static link",
                "rcrt1.o",
            ])
        {
            next.is_static = false;
            "a static library is missing"
        } else if !self.with_large_data
            && cfg!(target_arch = "x86_64")
            && context.language.family == Family::C
            && failure.says(&["relocation truncated", "GOTPCREL", "out of range: "])
        {
            // Static arrays above 2 GiB: the program should run, and meet the memory limit.
            // The static C library cannot reach past such arrays.
            (next.with_large_data, next.is_static) = (true, false);
            "its static arrays pass 2 GiB"
        } else if !self.with_optional_units && !bundle.optional_units.is_empty() {
            next.with_optional_units = true;
            "it may need the classes beside it"
        } else if self.with_stated_standard {
            next.with_stated_standard = false;
            "this compiler may not take it under the stated standard"
        } else if let Some((index, flags)) = self.next_retry(context, bundle, messages) {
            (next.retries_done, next.retry_flags) = (index + 1, flags.to_vec());
            "its errors suggest another version of the language"
        } else if !self.is_second_try
            && bundle
                .callable
                .as_ref()
                .is_some_and(|it| !it.forms.is_empty())
        {
            (next.is_second_try, next.retries_done, next.retry_flags) = (true, 0, Vec::new());
            "a function may count on the usual headers, or clash with them"
        } else {
            return None;
        };
        tracing::debug!(reason, options = ?next, "compiling again");
        Some(next)
    }

    /// The first of the language's remaining retries whose signs are in `messages`.
    fn next_retry<'a>(
        &self,
        context: BuildContext<'a>,
        bundle: &Bundle,
        messages: &str,
    ) -> Option<(usize, &'a [String])> {
        let language = context.language;
        let shows = |text: &str, signs: &[String]| {
            signs.is_empty() || signs.iter().any(|sign| text.contains(sign))
        };
        // What is only a warning is no reason to retry, and nor is an error that the user asked
        // for.
        let errors: String = messages
            .split_inclusive('\n')
            .filter(|line| line.contains("error"))
            .collect();
        let is_strict = |flag: &String| flag == "-pedantic-errors" || flag == "-Werror";
        let is_strict = language.flags.iter().chain(&bundle.flags).any(is_strict);
        let fallback = (
            &language.fallback_flags,
            shows(messages, &language.fallback_signs),
        );
        let retries = language
            .retries
            .iter()
            .map(|retry| (&retry.flags, !is_strict && shows(&errors, &retry.signs)));
        let is_overruled = |flag: &String| bundle.flags.iter().any(|own| same_option(flag, own));
        let mut remaining = [fallback]
            .into_iter()
            .chain(retries)
            .enumerate()
            .skip(self.retries_done);
        remaining.find_map(|(index, (flags, is_shown))| {
            (is_shown && !flags.iter().all(is_overruled)).then_some((index, flags.as_slice()))
        })
    }

    fn run(
        &self,
        context: BuildContext<'_>,
        bundle: &Bundle,
        draft: &Path,
        folder: &Path,
    ) -> Compiled<()> {
        let BuildContext {
            runner, language, ..
        } = context;
        let output = draft.join(OUTPUT);
        let _ = fs::remove_dir_all(&output);
        fs::create_dir(&output).map_err(|cause| runner.cache().failure(cause))?;
        let Some(compile) = &language.compile else {
            return Ok(Ok(()));
        };
        let optional = bundle
            .optional_units
            .iter()
            .filter(|_| self.with_optional_units);
        let units: Vec<&String> = bundle.units.iter().chain(optional).collect();
        if let Some(done) = super::jvm::compile_in_server(context, bundle, &units, &output)? {
            return Ok(done);
        }

        let flags = self.flags(context, bundle);
        let mut headers = Vec::new();
        for unit in &units {
            let header = (!self.without_header)
                .then(|| precompiled_header::get(context, bundle, unit, &flags));
            headers.push(header.transpose()?.flatten());
        }
        let read = Vec::from_iter(headers.iter().flatten().map(|it| it.folder()));
        let mut sandbox = context.open_sandbox(draft, folder, &read)?;
        let _go_cache = go::prepare(context, draft, &mut sandbox)?;
        let second_try = Vec::from_iter(self.is_second_try.then(|| format!("-D{SECOND_TRY}")));
        let flags = [flags, bundle.search_flags.clone(), second_try].concat();
        let mut values = context.values();
        values.set_all("flags", &flags);
        values.set_all(
            "static_flags",
            language.static_flags.iter().filter(|_| self.is_static),
        );
        values.set_all("sources", &units);
        values.set("main", &bundle.main);
        values.set("folder", &output);
        values.set("program", output.join(PROGRAM));
        let jars = bundle.jars.iter().map(PathBuf::from);
        values.set(
            "class_path",
            join_paths([output.clone()].into_iter().chain(jars)),
        );

        let mut commands = Vec::new();
        if compile.has("object") {
            let objects: Vec<_> = (0..units.len())
                .map(|index| output.join(object_name(index)))
                .collect();
            for ((unit, object), header) in units.iter().zip(&objects).zip(&headers) {
                let mut values = values.clone();
                let included = header.iter().flat_map(|it| it.flags());
                values.set_all("flags", flags.iter().cloned().chain(included));
                values.set("sources", unit);
                values.set("object", object);
                // The unit keeps its path, which its messages and its own includes depend on.
                let put = |text: &[u8]| {
                    fs::write(folder.join(unit), text).map_err(|it| runner.cache().failure(it))
                };
                if let Some(header) = header {
                    put(header.rest.as_bytes())?;
                }
                let compiled = sandbox.run(compile.expand(&values))?;
                if header.is_some() {
                    put(bundle.text(unit))?;
                }
                if compiled.is_err() {
                    return Ok(compiled);
                }
            }
            values.set_all("objects", objects);
        } else {
            commands.push(compile.expand(&values));
        }
        commands.extend(language.link.iter().map(|link| link.expand(&values)));
        for command in commands {
            if let Err(failure) = sandbox.run(command)? {
                return Ok(Err(failure));
            }
        }
        Ok(Ok(()))
    }
}

fn same_option(flag: &str, other: &str) -> bool {
    let name = flag.split_once('=').map(|(name, _)| name);
    name.is_some() && name == other.split('=').next()
}

/// Compiles the copy of `bundle` whose base is `folder`, and gives the attempt that worked.
pub(super) fn compile(
    context: BuildContext<'_>,
    bundle: &Bundle,
    draft: &Path,
    folder: &Path,
) -> Compiled<BuildOptions> {
    if let Some(build) = &bundle.build {
        return Ok(command::run(context, bundle, build, draft)?.map(|()| BuildOptions::default()));
    }
    let sanitized = bundle.sanitize
        || bundle
            .flags
            .iter()
            .any(|flag| flag.starts_with("-fsanitize="));
    let mut attempt = BuildOptions {
        is_static: !sanitized && !bundle.forbid_leaks && !context.language.static_flags.is_empty(),
        with_stated_standard: bundle.standard_flag.is_some(),
        ..BuildOptions::default()
    };
    let mut clearest: Option<CompilerFailure> = None;
    let mut messages = String::new();
    loop {
        let Err(failure) = attempt.run(context, bundle, draft, folder)? else {
            return Ok(Ok(attempt));
        };
        messages += &failure.output;
        let next = attempt.next(context, bundle, &failure, &messages);
        let is_guess = attempt.retries_done > 0
            || attempt.with_optional_units
            || attempt.is_second_try
            || bundle.standard_flag.is_some() && !attempt.with_stated_standard;
        let best = match clearest {
            Some(earlier) if is_guess && !diagnosis::is_clearer(&failure, &earlier) => earlier,
            _ => failure,
        };
        match next {
            Some(next) => (attempt, clearest) = (next, Some(best)),
            None => return Ok(Err(best)),
        }
    }
}
