//! Reads the messages of a compiler that failed: what to show of it, and what it suggests.

use judge_sandbox::Ending;

use super::compiler::CompilerFailure;
use crate::hint::with_advice;
use crate::language::{Family, Language};

const MAX_LINES: usize = 30;
const MAX_LINE: usize = 300;

pub(super) const NO_MAIN: &str = "the program has no `main` to start in: check how `main` is spelt and declared, and \
                                  hand in a whole program, not a function alone";

/// Words in a compiler's errors, and what they mean. The first that fits is taken.
const HINTS: &[(&[&str], &str)] = &[
    (
        &[
            "reference to `main'",
            "undefined symbol: main",
            "error[E0601]",
            "function main is undeclared",
        ],
        NO_MAIN,
    ),
    (
        &[
            "main' must return 'int'",
            "return type of 'main' is not 'int'",
        ],
        "write `int main`, not `void main`, and end it with `return 0;`",
    ),
    (
        &["File size limit exceeded", "File too large"],
        "the compiled program is larger than a build may write; is a huge array given initial values?",
    ),
    (
        &["Missing parentheses in call to 'print'"],
        "the judge runs Python 3, where print needs parentheses: write print(x), not Python 2's print x",
    ),
    (
        &[
            "conio.h: No such",
            "indows.h: No such",
            "stdafx.h: No such",
            "pch.h: No such",
            "scanf_s'",
        ],
        "it uses something that only Windows compilers have; keep to the standard library",
    ),
];

const MISSING_FILE: &[&str] = &[
    ": No such file or directory",
    "' file not found",
    "file not found for module",
];

/// The usual headers of C++, which a C compiler does not find.
const CPP_HEADERS: &str = "iostream bits/stdc++.h cstdio cstdlib cstring cmath vector algorithm iomanip fstream sstream map set queue";

/// What a compiler says when the machine fails it. A source can say the same with `#error`, so
/// these prove nothing.
const MACHINE_FAULT_SIGNS: &[&str] = &[
    "No such file",
    "not found",
    "No space left",
    "quota exceeded",
    "Permission denied",
    "not permitted",
    "Input/output error",
    "temporarily unavailable",
    "Too many open files",
    "Cannot allocate",
    "cannot execute",
    "cannot access",
    "can't find crate",
    "Killed",
    "internal compiler error",
];

fn is_error(line: &str) -> bool {
    // This line only sums up what the linker said before it.
    !line.starts_with("collect2:")
        && !line.contains("linker command failed")
        && [
            "error:",
            "error[",
            "undefined reference",
            "multiple definition",
        ]
        .iter()
        .any(|sign| line.contains(sign))
}

/// Whether a second try's messages say more about the source than the first's.
pub(super) fn is_clearer(later: &CompilerFailure, earlier: &CompilerFailure) -> bool {
    let errors =
        |failure: &CompilerFailure| failure.output.lines().filter(|line| is_error(line)).count();
    let unsupported = later.says(&[
        "unrecognized command",
        "invalid value",
        "argument for `--edition`",
        "is unstable",
    ]);
    !unsupported && !later.passed_a_limit() && errors(later) < errors(earlier)
}

/// Whether the machine, rather than the source, may have made the compiler fail.
pub(super) fn may_be_machine_fault(failure: &CompilerFailure) -> bool {
    !matches!(failure.ending, Ending::Exited(_)) || failure.says(MACHINE_FAULT_SIGNS)
}

pub(super) fn hint(language: &Language, failure: &CompilerFailure) -> Option<String> {
    // Neither a warning nor a quoted line of the source says why the build failed.
    let lines = failure.output.lines();
    let lines = lines.filter(|line| !line.starts_with(' ') && !line.contains("warning:"));
    let errors = lines
        .collect::<Vec<_>>()
        .join("\n")
        .replace(['‘', '’'], "'");
    let says = |signs: &[&str]| signs.iter().any(|sign| errors.contains(sign));
    let is_c = language.family == Family::C && !language.is_source("a.cpp".as_ref());
    if is_c && is_cpp(&errors, &failure.output) {
        return Some(with_advice(
            "this is C++, but it was compiled as C: the name of a C++ file ends in .cpp",
            "--language cpp compiles it as C++ under any name",
        ));
    }
    if let Some((_, hint)) = HINTS.iter().find(|(signs, _)| says(signs)) {
        return Some((*hint).to_owned());
    }
    says(MISSING_FILE).then(|| {
        with_advice(
            "a file that it names was not found: check the spelling, and keep a file of your own beside the program",
            "a build also sees the problem's supplied files and the --include folders",
        )
    })
}

/// Whether a C compiler's errors are those that C++ causes.
fn is_cpp(errors: &str, output: &str) -> bool {
    let is_missing = |header| {
        errors.contains(&format!(": {header}: No such file"))
            || errors.contains(&format!("'{header}' file not found"))
    };
    // A `cout` with no `<<` is more likely a misspelt `count`.
    let is_streamed = |(name, operator): (&str, &str)| {
        errors.contains(&format!("'{name}'"))
            && output
                .replace(' ', "")
                .contains(&format!("{name}{operator}"))
    };
    CPP_HEADERS.split(' ').any(is_missing)
        || errors.contains("unknown type name 'using'")
        || [("cout", "<<"), ("cin", ">>")].into_iter().any(is_streamed)
}

/// The first errors, after the way the compiler ended if that was unusual.
pub(super) fn message(family: Family, failure: &CompilerFailure) -> String {
    let is_noise = |line: &&str| match family {
        Family::Node => {
            line.starts_with("    at ") || line.starts_with("Node.js v") || line.is_empty()
        }
        Family::Go => line.starts_with("# command-line"),
        _ => false,
    };
    let mut lines: Vec<&str> = failure
        .output
        .trim_end()
        .lines()
        .filter(|line| !is_noise(line))
        .collect();
    if let (Family::C, Some(first)) = (family, lines.iter().position(|line| is_error(line))) {
        // Warnings before the first error go, but not the lines that lead up to it.
        let leads_up = |line: &&&str| {
            ["In ", "in function", " from "]
                .iter()
                .any(|sign| line.contains(sign))
        };
        let context = lines[..first]
            .iter()
            .rev()
            .take_while(leads_up)
            .take(MAX_LINES / 2)
            .count();
        lines.drain(..first - context);
    }
    let mut shown: Vec<String> = lines
        .iter()
        .take(MAX_LINES)
        .map(|line| shorten(line))
        .collect();
    if lines.len() > MAX_LINES {
        shown.push("(more messages follow)".into());
    }
    if shown.is_empty() || !matches!(failure.ending, Ending::Exited(_)) {
        shown.insert(0, failure.reason.clone());
    }
    shown.join("\n")
}

pub(crate) fn shorten(line: &str) -> String {
    match line.char_indices().nth(MAX_LINE) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line.to_owned(),
    }
}
