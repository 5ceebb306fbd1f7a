//! Reads a sanitizer's report, and a compiler's warnings, for the kind and the line of undefined
//! behaviour.

use crate::{Ending, Program, Run, Runner, RunnerError};

/// Words of a report, and the kind of fault that they show. The first that is found counts.
const KINDS: &[(&str, &str)] = &[
    // What unset variables and blocks are filled with, as numbers of 32 and of 64 bits.
    ("-16843010", Fault::UNSET),
    ("-1094795586", Fault::UNSET),
    ("-72340172838076674", Fault::UNSET),
    ("-4702111234474983746", Fault::UNSET),
    ("0xbebebebe", Fault::UNSET),
    ("0xfefefefe", Fault::UNSET),
    ("out of bounds", OUT_OF_BOUNDS),
    ("buffer-overflow", OUT_OF_BOUNDS),
    ("buffer-underflow", OUT_OF_BOUNDS),
    ("container-overflow", OUT_OF_BOUNDS),
    ("size()' failed", OUT_OF_BOUNDS),
    ("< _Nm", OUT_OF_BOUNDS),
    (
        "empty()' failed",
        "an element taken from an empty container",
    ),
    ("integer overflow", OVERFLOW),
    ("cannot be represented", OVERFLOW),
    (
        "shift exponent",
        "a shift by too much or by a negative amount",
    ),
    ("division by zero", "a division by zero"),
    ("without returning a value", Fault::NO_RETURN),
    ("variable length array", "an array of negative length"),
    ("use-after-", "a use of memory that is no longer there"),
    ("double-free", "memory that is freed twice"),
    ("dealloc-mismatch", "memory that is freed in the wrong way"),
    ("attempting free", "memory that is freed in the wrong way"),
    ("param-overlap", "a copy between overlapping ranges"),
    ("null pointer", "a use of a null pointer"),
    ("not a valid value for type", Fault::UNSET),
    ("SEGV", "a bad memory access"),
    ("-param", "a bad memory access"),
    ("-poison", "a bad memory access"),
    ("unknown-crash", "a bad memory access"),
    (
        "undefined behaviour: ",
        "an operation with no defined result",
    ),
    ("Assertion '", "a misuse of the standard library"),
];
const OUT_OF_BOUNDS: &str = "an index out of bounds";
const OVERFLOW: &str = "an overflow of a signed integer";
/// A sanitized run needs more of the stack than the program does.
const NO_FAULT: &str = "stack-overflow";

/// A line of the solution.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceLine {
    /// The name that the file's author gave it.
    pub file: String,
    /// Counted from 1.
    pub line: usize,
}

/// A piece of undefined behaviour.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// What it is, in fixed words that hold nothing of the input.
    pub kind: &'static str,
    /// The tool's own words, which may.
    pub detail: String,
    /// The innermost line of the solution, if that is known.
    pub place: Option<SourceLine>,
}

impl Fault {
    /// The kind for reading a variable or memory before writing it.
    pub const UNSET: &str = "a use of a value that was never set";
    /// The kind for reaching the end of a function that must return a value.
    pub const NO_RETURN: &str = "a function that ends without returning a value";
}

impl Program {
    /// Whether the sanitizers ended a cold run of it for lack of stack, which is no fault of its own.
    pub fn has_overflowed_stack(&self, run: &Run) -> bool {
        run.reason.as_ref().is_some_and(|it| it.contains(NO_FAULT))
    }

    /// What the sanitizers found in a cold run of it.
    pub fn fault(&self, run: &Run) -> Option<Fault> {
        let is_reported = self.is_sanitized() && run.uncaught && !self.has_overflowed_stack(run);
        if !is_reported || run.ending == Ending::OutOfMemory {
            return None;
        }
        let what = run.reason.as_ref()?.lines().next()?;
        let (_, kind) = KINDS.iter().find(|(sign, _)| what.contains(sign))?;
        // The reason ends with the innermost place, which may be in the problem's driver.
        let what = match what.rsplit_once(" (") {
            Some((what, place)) if place.contains(", line ") => what,
            _ => what,
        };
        Some(Fault {
            kind,
            detail: what.trim_start_matches("undefined behaviour: ").to_owned(),
            place: self.crash_line(run),
        })
    }

    /// The innermost line of the solution in the sanitizers' report on a cold run.
    pub fn crash_line(&self, run: &Run) -> Option<SourceLine> {
        let stderr = String::from_utf8_lossy(&run.stderr);
        let starts = ["ERROR: AddressSanitizer", ": runtime error: "].map(|it| stderr.rfind(it));
        let start = stderr[..starts.into_iter().max()??].rfind('\n');
        let mut report = stderr[start.unwrap_or(0)..].trim_start().lines();
        report.find_map(|line| self.line_named_in(line))
    }

    fn line_named_in(&self, message: &str) -> Option<SourceLine> {
        let place = self.artifact().names.locate(message)?;
        let (name, line) = place.rsplit_once(", line ")?;
        let mut files = self.recipe().files.iter();
        let file = files.find(|it| it.is_submitted && it.name == name)?;
        Some(SourceLine {
            file: file.name.clone(),
            line: line.parse().ok()?,
        })
    }
}

impl Runner {
    /// What the compiler suspects in a C or C++ program: each read of a variable that may not be
    /// set, the sure ones first, and then each function that may return nothing.
    pub fn suspected_faults(&self, program: &Program) -> Result<Vec<Fault>, RunnerError> {
        let warnings = self.doubts(program)?;
        let mut faults = Vec::new();
        for (option, kind) in [
            ("=uninitialized]", Fault::UNSET),
            ("-Wuninitialized]", Fault::UNSET),
            ("-uninitialized]", Fault::UNSET),
            ("return-type]", Fault::NO_RETURN),
        ] {
            for line in warnings.lines().filter(|line| line.ends_with(option)) {
                let detail = line.split_once("error: ").map(|(_, it)| it);
                let detail = detail.and_then(|it| it.rsplit_once(" ["));
                if let (Some((detail, _)), Some(place)) = (detail, program.line_named_in(line)) {
                    faults.push(Fault {
                        kind,
                        detail: detail.to_owned(),
                        place: Some(place),
                    });
                }
            }
        }
        Ok(faults)
    }
}
