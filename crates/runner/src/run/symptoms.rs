//! From the way that a run ended to a hint.
//!
//! A hint is right or absent. So each rests on what the runtime said, or on a pitfall of the source
//! together with the ending that it causes.

use std::fs;

use judge_sandbox::{Blob, Ending};

use super::crash::{self, Crash};
use crate::hint::with_advice;
use crate::language::Family;
use crate::source::Pitfalls;
use crate::{Program, Run};

const SIGBUS: i32 = 7;
const SIGFPE: i32 = 8;
const SIGSEGV: i32 = 11;

/// How runtimes say that a file does not exist.
const NOT_FOUND: &[&str] = &[
    "No such file or directory",
    "no such file or directory",
    "NoSuchFileException",
];

const SANITIZE: &str = "run it with --sanitize to see the line";

/// All that is known of a finished run.
pub(super) struct Symptoms<'a> {
    pub(super) program: &'a Program,
    pub(super) run: &'a Run,
    pub(super) crash: Option<&'a Crash>,
    /// The end of standard error, with the user's own file names.
    pub(super) stderr: &'a str,
    /// The files that the run was given.
    pub(super) files: &'a [(String, Blob)],
}

impl Symptoms<'_> {
    pub(super) fn hint(&self) -> Option<String> {
        self.missing_file()
            .or_else(|| self.end_of_input())
            .or_else(|| self.exception())
            .or_else(|| self.dead_thread())
            .or_else(|| self.undefined_behaviour())
            .or_else(|| self.no_output())
    }

    fn family(&self) -> Family {
        self.program.definition().family
    }

    fn pitfalls(&self) -> &Pitfalls {
        &self.program.artifact().pitfalls
    }

    fn says(&self, signs: &[&str]) -> bool {
        signs.iter().any(|sign| self.stderr.contains(sign))
    }

    /// The line of the main file on which it crashed, with no spaces.
    fn crashed_line(&self) -> Option<String> {
        let (file, number) = self.crash?.place.as_ref()?.rsplit_once(", line ")?;
        let artifact = self.program.artifact();
        let main = artifact.names.restore(&artifact.main, &[]);
        let path = self.program.sources().join(&artifact.main);
        let text = fs::read_to_string(Some(path).filter(|_| main.ends_with(file))?).ok()?;
        let line = text
            .lines()
            .nth(number.parse::<usize>().ok()?.checked_sub(1)?)?;
        Some(line.replace([' ', '\t'], ""))
    }

    fn missing_file(&self) -> Option<String> {
        let pitfalls = self.pitfalls();
        let is_missing = |line: &str| NOT_FOUND.iter().any(|sign| line.contains(sign));
        // Starting a command that does not exist fails in the same words.
        let crash = self.crash.filter(|crash| {
            is_missing(&crash.what) && !self.says(&["subprocess.py", "Cannot run program"])
        });
        let fails_to_open = |name: &&String| match self.family() {
            // In C and Go, a file that fails to open is seldom noticed.
            Family::C | Family::Go => {
                !pitfalls.has_fallback && pitfalls.writes.as_ref() != Some(name)
            }
            Family::Rust => crash.is_some(),
            _ => self
                .stderr
                .lines()
                .any(|line| is_missing(line) && line.contains(*name)),
        };
        let is_absent = |name: &&String| self.files.iter().all(|(given, _)| given != *name);
        match pitfalls.reads.as_ref().filter(is_absent).filter(fails_to_open) {
            Some(name) => Some(format!(
                "it opens {name}, which does not exist here; the test's input comes on standard input"
            )),
            None => crash.map(|_| {
                "it opens a file or a folder that does not exist here; the test's input comes on standard input".into()
            }),
        }
    }

    fn end_of_input(&self) -> Option<String> {
        let (pitfalls, ending) = (self.pitfalls(), self.run.ending);
        let has_run_out = self.has_run_out_of_input();
        // Go's readers return an error, which programs seldom look at.
        let is_unnoticed = self.family() == Family::Go && matches!(ending, Ending::Exited(_));
        let hint = if pitfalls.readers > 1 && (has_run_out || is_unnoticed) {
            let reader = match self.family() {
                Family::Go => "bufio.Reader or bufio.Scanner",
                Family::Rust => "BufReader",
                _ => "Scanner or BufferedReader",
            };
            return Some(format!(
                "it makes more than one {reader} for standard input. The first one takes the input \
                 that the next one needs, so make only one, and use it everywhere"
            ));
        } else if has_run_out {
            "it tries to read after the input has ended: compare what it reads with the lines that the input has"
        } else if self.reads_an_empty_line() {
            "it reads a number from an empty line, or after the input has ended"
        } else if pitfalls.ignores_end && matches!(ending, Ending::OutOfTime | Ending::OutOfOutput)
        {
            "`while (scanf(...))` does not stop when the input ends, since scanf then returns EOF, which is not 0: \
             compare its result with the number of values to read"
        } else {
            return None;
        };
        Some(hint.into())
    }

    fn has_run_out_of_input(&self) -> bool {
        let Some(Crash { what, .. }) = self.crash else {
            return false;
        };
        let line_has = |code: &str| self.crashed_line().is_some_and(|line| line.contains(code));
        match self.family() {
            Family::Python => {
                what == "EOFError: EOF when reading a line"
                    || what == "EOFError" && line_has("input(")
            }
            // Empty collections throw the same exception as a Scanner does.
            Family::Java | Family::Kotlin
                if what.starts_with("java.util.NoSuchElementException") =>
            {
                self.says(&["java.util.Scanner."]) && !self.pitfalls().scans_text
            }
            Family::Java | Family::Kotlin => {
                let is_null_number = what.starts_with("java.lang.NumberFormatException")
                    && (what.ends_with(": null") || what.ends_with("null string"));
                let is_null_line = what.starts_with("java.lang.NullPointerException")
                    && (self.says(&["StringTokenizer.<init>"]) || !what.contains(" because "));
                what.starts_with("kotlin.io.ReadAfterEOFException")
                    || what.ends_with("BufferedReader.readLine()\" is null")
                    || (is_null_number || is_null_line) && line_has("readLine()")
            }
            Family::Rust => {
                what.ends_with("on a `None` value")
                    && (line_has("lines.next().unwrap()") || line_has("lines().next().unwrap()"))
                    && !line_has("split")
            }
            Family::Go => ["panic: EOF", "panic: unexpected EOF"].contains(&what.as_str()),
            _ => false,
        }
    }

    fn reads_an_empty_line(&self) -> bool {
        self.crash.is_some_and(|crash| match self.family() {
            Family::Python => {
                crash.what == "ValueError: invalid literal for int() with base 10: ''"
                    && self.crashed_line().is_some_and(|line| {
                        !line.contains("split")
                            && ["int(input(", "stdin.readline("]
                                .iter()
                                .any(|call| line.contains(call))
                    })
            }
            Family::Rust => {
                crash.what.ends_with("ParseIntError { kind: Empty }")
                    && self.crashed_line().is_some_and(|line| {
                        line.contains(".trim().parse") && !line.contains("split")
                    })
            }
            _ => false,
        })
    }

    fn exception(&self) -> Option<String> {
        let what = &self.crash?.what;
        let too_deep = "its calls nest too deeply: check that the recursion always reaches its end";
        match (self.family(), what.split(':').next()?) {
            (Family::Python, "RecursionError") if self.pitfalls().sets_recursion_limit => {
                Some(too_deep.into())
            }
            (Family::Python, "RecursionError") => Some(format!(
                "{too_deep}. If it needs a depth of more than 1000, call sys.setrecursionlimit"
            )),
            (family, kind)
                if kind == "ModuleNotFoundError"
                    || family == Family::Node && what.contains("Cannot find module") =>
            {
                Some(with_advice(
                    "it imports a module that is not here: check the spelling, keep a module of your own \
                     beside the program, and otherwise use the standard library",
                    "install the module, or give its folder with --include",
                ))
            }
            _ => None,
        }
    }

    fn dead_thread(&self) -> Option<String> {
        let names = &self.program.artifact().names;
        let crash = crash::of_thread(self.family(), self.stderr, names)
            .filter(|_| self.run.ending == Ending::Exited(0))?;
        Some(format!("one of its threads died of {}", crash.describe()))
    }

    /// What C and C++ leave to chance. A sanitizer has said it better already.
    fn undefined_behaviour(&self) -> Option<String> {
        let pitfalls = self.pitfalls();
        if self.family() != Family::C {
            return None;
        }
        let is_found_by_libc = self.crash.is_some_and(|crash| {
            !crash.what.starts_with("Assertion") && !crash.what.starts_with("uncaught")
        });
        let cause = match self.run.ending {
            Ending::Exited(1..)
                if pitfalls.void_main == Some(true)
                    && !pitfalls.calls_exit
                    && self.crash.is_none() =>
            {
                return Some(
                    "`void main` leaves the exit code to chance, and any but 0 means failure: \
                     write `int main`, and end it with `return 0;`"
                        .into(),
                );
            }
            _ if self.program.artifact().sanitized => return None,
            Ending::Signalled(SIGSEGV | SIGBUS) => {
                let mut causes = String::from(
                    "it used memory that is not its own. The usual causes are an index outside an array, \
                     a missing & in scanf, a pointer that was never set, and recursion that never ends",
                );
                if self.program.definition().is_source("a.cpp".as_ref()) {
                    causes += ". In C++ another is a function that is not `void` and ends without `return`";
                }
                return Some(with_advice(&causes, SANITIZE));
            }
            Ending::Signalled(SIGFPE) => "check that no / or % has 0 on its right",
            Ending::Signalled(_) if is_found_by_libc => {
                "it wrote past the end of an array, or freed memory that it should not have"
            }
            _ => return None,
        };
        Some(with_advice(cause, SANITIZE))
    }

    fn no_output(&self) -> Option<String> {
        let pitfalls = self.pitfalls();
        if !self.run.stdout.is_empty() || self.run.ending != Ending::Exited(0) {
            None
        } else if let Some(name) = &pitfalls.writes {
            Some(format!(
                "it writes to {name}; print to standard output instead"
            ))
        } else {
            let hint = "it has no main part: it never reads standard input or prints anything";
            pitfalls.silent.then(|| hint.into())
        }
    }
}
