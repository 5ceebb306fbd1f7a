//! One try at compiling a bundle, and the changes that are worth another.

use std::fs;
use std::path::{Path, PathBuf};

use super::workshop::{Compiled, Refusal, Tools};
use super::{OUTPUT, PROGRAM, diagnosis, go, header, object_name};
use crate::cache::CacheEntry;
use crate::language::Family;
use crate::source::Bundle;

const SANITIZERS: &[&str] = &[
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
pub(super) struct Attempt {
    with_fallback: bool,
    with_spares: bool,
    with_large_data: bool,
    without_header: bool,
    pub(super) is_static: bool,
}

impl Attempt {
    /// All the flags, where one of the user's replaces the language's flag of the same name
    /// (`-std=`).
    pub(super) fn flags(&self, tools: Tools<'_>, bundle: &Bundle) -> Vec<String> {
        let mut flags = tools.language.flags.clone();
        let mut add = |more: &[String]| {
            flags.retain(|flag| !more.iter().any(|other| same_option(flag, other)));
            flags.extend_from_slice(more);
        };
        if self.with_fallback {
            add(&tools.language.fallback_flags);
        }
        add(&bundle.flags);
        if bundle.sanitize {
            let start = flags.len() - bundle.flags.len();
            flags.splice(start..start, SANITIZERS.iter().map(|flag| flag.to_string()));
        }
        flags.extend(self.with_large_data.then(|| "-mcmodel=medium".into()));
        flags
    }

    /// The next try, if the refusal may be due to this one's choices rather than to the source.
    fn remedy(&self, tools: Tools<'_>, bundle: &Bundle, refusal: &Refusal) -> Option<Self> {
        let (fallback, signs) = (
            &tools.language.fallback_flags,
            &tools.language.fallback_signs,
        );
        let is_overruled = |flag: &String| bundle.flags.iter().any(|own| same_option(flag, own));
        let mut next = self.clone();
        if refusal.passed_a_limit() {
            return None;
        } else if !self.without_header && refusal.says(&[".gch", "PCH", "precompiled header"]) {
            next.without_header = true;
        } else if self.is_static
            && refusal.says(&[
                "cannot find -l",
                "unable to find library",
                "attempted static link",
                "rcrt1.o",
            ])
        {
            next.is_static = false;
        } else if !self.with_large_data
            && cfg!(target_arch = "x86_64")
            && tools.language.family == Family::C
            && refusal.says(&["relocation truncated", "GOTPCREL", "out of range: "])
        {
            // Static arrays above 2 GiB: the program should run, and meet the memory limit.
            // The static C library cannot reach past such arrays.
            (next.with_large_data, next.is_static) = (true, false);
        } else if !self.with_spares && !bundle.spare_units.is_empty() {
            next.with_spares = true;
        } else if !self.with_fallback
            && !fallback.iter().all(is_overruled)
            && (signs.is_empty() || signs.iter().any(|sign| refusal.output.contains(sign)))
        {
            next.with_fallback = true;
        } else {
            return None;
        }
        Some(next)
    }

    fn run(&self, tools: Tools<'_>, bundle: &Bundle, draft: &Path, folder: &Path) -> Compiled<()> {
        let Tools {
            runner, language, ..
        } = tools;
        let output = draft.join(OUTPUT);
        let _ = fs::remove_dir_all(&output);
        fs::create_dir(&output).map_err(|cause| runner.cache().failure(cause))?;
        let Some(compile) = &language.compile else {
            return Ok(Ok(()));
        };
        let spares = bundle.spare_units.iter().filter(|_| self.with_spares);
        let units: Vec<&String> = bundle.units.iter().chain(spares).collect();
        if let Some(done) = runner.compilers().compile(tools, bundle, &units, &output)? {
            return Ok(done);
        }

        let flags = self.flags(tools, bundle);
        let header = if self.without_header {
            None
        } else {
            header::get(tools, bundle, &flags)?
        };
        let read: Vec<&Path> = header.iter().map(CacheEntry::path).collect();
        let mut workshop = tools.workshop(draft, folder, &read)?;
        let _go_cache = go::prepare(tools, draft, &mut workshop)?;
        let flags = [flags, bundle.search_flags.clone()].concat();
        let mut values = tools.values();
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
            super::join_paths([output.clone()].into_iter().chain(jars)),
        );

        let mut commands = Vec::new();
        if compile.has("object") {
            let objects: Vec<_> = (0..units.len())
                .map(|index| output.join(object_name(index)))
                .collect();
            for (unit, object) in units.iter().zip(&objects) {
                let header = header
                    .iter()
                    .filter(|_| bundle.precompilable.contains(*unit));
                let search = header.map(|header| format!("-I{}", header.path().display()));
                let mut values = values.clone();
                values.set_all("flags", flags.iter().cloned().chain(search));
                values.set("sources", unit);
                values.set("object", object);
                commands.push(compile.expand(&values));
            }
            values.set_all("objects", objects);
        } else {
            commands.push(compile.expand(&values));
        }
        commands.extend(language.link.iter().map(|link| link.expand(&values)));
        for command in commands {
            if let Err(refusal) = workshop.run(command)? {
                return Ok(Err(refusal));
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
    tools: Tools<'_>,
    bundle: &Bundle,
    draft: &Path,
    folder: &Path,
) -> Compiled<Attempt> {
    let sanitized = bundle.sanitize
        || bundle
            .flags
            .iter()
            .any(|flag| flag.starts_with("-fsanitize="));
    let mut attempt = Attempt {
        is_static: !sanitized && !tools.language.static_flags.is_empty(),
        ..Attempt::default()
    };
    let mut clearest: Option<Refusal> = None;
    loop {
        let Err(refusal) = attempt.run(tools, bundle, draft, folder)? else {
            return Ok(Ok(attempt));
        };
        let next = attempt.remedy(tools, bundle, &refusal);
        let is_guess = attempt.with_fallback || attempt.with_spares;
        let best = match clearest {
            Some(earlier) if is_guess && !diagnosis::is_clearer(&refusal, &earlier) => earlier,
            _ => refusal,
        };
        match next {
            Some(next) => (attempt, clearest) = (next, Some(best)),
            None => return Ok(Err(best)),
        }
    }
}
