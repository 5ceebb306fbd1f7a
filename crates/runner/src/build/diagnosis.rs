//! Reads the messages of a compiler that failed: what to show of it, and what it suggests.

use judge_sandbox::Ending;

use super::compiler::CompilerFailure;
use crate::language::Family;

const MAX_LINES: usize = 30;
const MAX_LINE: usize = 300;

pub(super) const NO_MAIN: &str = "the program has no `main`: submit a whole program that reads standard input and \
                                  prints its answer, not a function alone";

/// Words in a compiler's messages, and what they usually mean.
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
        &["File size limit exceeded", "File too large"],
        "the compiled program is larger than a build may write; is a huge array given initial values?",
    ),
    (
        &["Missing parentheses in call to 'print'"],
        "this looks like Python 2; the judge runs Python 3, where print is a function",
    ),
    (
        &[
            "conio.h: No such",
            "indows.h: No such",
            "stdafx.h: No such",
            "pch.h: No such",
            "scanf_s",
        ],
        "it uses something that only Windows compilers have; keep to the standard library",
    ),
    (
        &[
            ": No such file or directory",
            "' file not found",
            "file not found for module",
        ],
        "a build sees the submission's own files, the problem's supplied files and --include folders; is the file \
         among them?",
    ),
];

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

pub(super) fn hint(failure: &CompilerFailure) -> Option<String> {
    let (_, hint) = HINTS.iter().find(|(signs, _)| failure.says(signs))?;
    Some((*hint).to_owned())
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
