//! Reads what a language's runtime prints as a program dies.
//!
//! A program can print the same words. So they count only together with the exit status or
//! signal that the runtime would end with, and can then only turn one failure into another.

use judge_sandbox::Ending;

use crate::build::shorten;
use crate::language::Family;
use crate::source::FileNames;

const SIGABRT: i32 = 6;
const REPORT_LINES: usize = 16;

#[derive(Debug, Default, PartialEq)]
pub(super) struct Crash {
    /// The exception or the runtime's message.
    pub(super) what: String,
    /// The innermost line of the user's own code.
    pub(super) place: Option<String>,
    /// Further lines to show.
    pub(super) report: Vec<String>,
    pub(super) out_of_memory: bool,
}

struct ErrorLines<'a> {
    lines: Vec<&'a str>,
    names: &'a FileNames,
}

impl ErrorLines<'_> {
    fn last(&self, test: impl Fn(&str) -> bool) -> Option<usize> {
        self.lines.iter().rposition(|line| test(line))
    }

    /// A crash whose first frame in the user's code is on line `from` or after it.
    fn crash(&self, what: &str, from: usize) -> Crash {
        Crash {
            what: shorten(what.trim()),
            place: self.lines[from..]
                .iter()
                .find_map(|line| self.names.locate(line)),
            ..Crash::default()
        }
    }

    fn exhausted(&self, test: impl Fn(&str) -> bool) -> Option<Crash> {
        let at = self.last(test)?;
        Some(self.crash(self.lines[at], at).out_of_memory(true))
    }
}

impl Crash {
    pub(super) fn describe(&self) -> String {
        match &self.place {
            Some(place) => format!("{} ({place})", self.what),
            None => self.what.clone(),
        }
    }

    fn out_of_memory(self, out_of_memory: bool) -> Self {
        Self {
            out_of_memory,
            ..self
        }
    }
}

pub(super) fn read(
    family: Family,
    sanitized: bool,
    ending: Ending,
    stderr: &str,
    names: &FileNames,
) -> Option<Crash> {
    let words = ErrorLines {
        lines: stderr.lines().collect(),
        names,
    };
    match (family, ending) {
        (Family::C, Ending::Exited(1) | Ending::Signalled(SIGABRT)) if sanitized => {
            sanitizer(&words)
        }
        (Family::C, Ending::Signalled(SIGABRT)) => native(&words),
        (Family::Java | Family::Kotlin, Ending::Exited(3)) => {
            let line = words.lines.last()?.strip_prefix("Terminating due to ")?;
            Some(
                words
                    .crash(line, 0)
                    .out_of_memory(line.starts_with("java.lang.OutOfMemoryError")),
            )
        }
        (Family::Java | Family::Kotlin, Ending::Exited(1)) => jvm(&words),
        (Family::Python, Ending::Exited(1)) => python(&words),
        (Family::Python, Ending::Signalled(SIGABRT)) => {
            words.exhausted(|line| line.to_lowercase().starts_with("using too much memory"))
        }
        (Family::Rust, Ending::Exited(101)) => rust(&words),
        (Family::Rust, Ending::Signalled(SIGABRT)) => words
            .exhausted(|line| line.starts_with("memory allocation of "))
            .or_else(|| {
                Some(words.crash(
                    words.lines[words.last(|line| line.contains("overflowed its stack"))?],
                    0,
                ))
            }),
        (Family::Go, Ending::Exited(2)) => go(&words),
        (Family::Node, Ending::Exited(1 | 7)) => node(&words),
        (Family::Node, Ending::Signalled(_)) => words.exhausted(|line| {
            line.starts_with("FATAL ERROR:") && line.contains("out of memory")
                || line.starts_with("# Fatal JavaScript invalid size")
        }),
        _ => None,
    }
}

fn native(words: &ErrorLines<'_>) -> Option<Crash> {
    const THROWN: &str = "terminate called after throwing an instance of '";
    let last = words.lines.len().checked_sub(1)?;
    if let Some(at) = words
        .last(|line| line.contains(THROWN))
        .filter(|at| at + 1 >= last)
    {
        let kind = words.lines[at].split(THROWN).last()?.trim_end_matches('\'');
        let message = words.lines[last]
            .trim()
            .strip_prefix("what():")
            .map(str::trim)
            .filter(|message| *message != kind);
        let what = message.map_or(format!("uncaught {kind}"), |message| {
            format!("uncaught {kind}: {message}")
        });
        return Some(
            words
                .crash(&what, at)
                .out_of_memory(kind == "std::bad_alloc"),
        );
    }
    let line = words.lines[last];
    let assertion = line.find("Assertion ").map(|start| &line[start..]);
    let from_libc = [
        "***",
        "free()",
        "malloc()",
        "munmap_chunk()",
        "double free",
        "corrupted",
    ];
    let what = assertion.or(from_libc
        .iter()
        .any(|start| line.starts_with(start))
        .then_some(line))?;
    Some(words.crash(what, last))
}

fn sanitizer(words: &ErrorLines<'_>) -> Option<Crash> {
    let at = words.last(|line| {
        line.contains("ERROR: AddressSanitizer") || line.contains(": runtime error: ")
    })?;
    let line = words.lines[at];
    let before = ErrorLines {
        lines: words.lines[..at]
            .iter()
            .copied()
            .filter(|line| !line.starts_with("====") && !line.ends_with("DEADLYSIGNAL"))
            .collect(),
        names: words.names,
    };
    // After an abort the report has the stack, and the lines before it have the cause.
    let cause = native(&before).filter(|_| line.contains("ABRT"));
    let what = match (&cause, line.split_once(": runtime error: ")) {
        (Some(cause), _) => cause.what.clone(),
        (None, Some((_, what))) => format!("undefined behaviour: {what}"),
        (None, None) => line
            .split("ERROR: ")
            .last()?
            .split(" on ")
            .next()?
            .to_owned(),
    };
    let report = words.lines[at..]
        .iter()
        .take_while(|line| !line.starts_with("Shadow bytes"));
    let is_noise = |line: &&&str| {
        line.is_empty() || line.contains("__libc_start") || line.contains(" in _start")
    };
    let too_large = [
        "out of memory",
        "requested allocation size",
        "out-of-memory",
    ]
    .iter()
    .any(|sign| line.contains(sign));
    Some(Crash {
        report: report
            .filter(|line| !is_noise(line))
            .take(REPORT_LINES)
            .map(|line| shorten(line))
            .collect(),
        out_of_memory: too_large || cause.is_some_and(|cause| cause.out_of_memory),
        ..words.crash(&what, at)
    })
}

/// What ended a thread of a program that went on, and exited with 0.
pub(super) fn of_thread(family: Family, stderr: &str, names: &FileNames) -> Option<Crash> {
    let start = match family {
        Family::Rust => 0,
        _ => stderr.rfind("Exception in thread ")?,
    };
    let words = ErrorLines {
        lines: stderr[start..].lines().collect(),
        names,
    };
    match family {
        Family::Java | Family::Kotlin => jvm(&words),
        Family::Python => python(&words),
        // The main thread can only have caught its panic.
        Family::Rust if !stderr.contains("thread 'main'") => rust(&words),
        _ => None,
    }
}

/// It is the cause at the bottom of the trace that is named.
fn jvm(words: &ErrorLines<'_>) -> Option<Crash> {
    let start = words.last(|line| line.contains("Exception in thread \""))?;
    let cause = words
        .last(|line| line.starts_with("Caused by: "))
        .filter(|at| *at > start);
    let what = match cause {
        Some(at) => words.lines[at].strip_prefix("Caused by: ")?,
        None => words.lines[start].split_once("\" ")?.1,
    };
    let crash = words.crash(what, cause.unwrap_or(start));
    // The library throws these itself, so the JVM does not exit on them as it does on a full heap.
    let too_large = ["Cannot reserve", "Direct buffer", "Required ", "Requested "]
        .iter()
        .any(|sign| what.contains(sign));
    Some(Crash {
        place: crash.place.or_else(|| words.crash(what, start).place),
        out_of_memory: what.starts_with("java.lang.OutOfMemoryError") && too_large,
        ..crash
    })
}

fn python(words: &ErrorLines<'_>) -> Option<Crash> {
    let frame = words.last(|line| line.starts_with("  File \""))?;
    let at = frame
        + words.lines[frame..]
            .iter()
            .position(|line| !line.starts_with(' '))?;
    let what = words.lines[at];
    let is_raised = words.lines[frame..at]
        .iter()
        .any(|line| line.contains("raise MemoryError"));
    let kind = what.split(':').next()?;
    Some(Crash {
        what: shorten(what),
        place: words.lines[..at]
            .iter()
            .rev()
            .find_map(|line| words.names.locate(line)),
        out_of_memory: (kind == "MemoryError" || kind.ends_with("._ArrayMemoryError"))
            && !is_raised,
        report: Vec::new(),
    })
}

fn rust(words: &ErrorLines<'_>) -> Option<Crash> {
    let at = words
        .lines
        .iter()
        .position(|line| line.contains("thread '") && line.contains(" panicked at "))?;
    let line = words.lines[at];
    let message = words
        .lines
        .get(at + 1)
        .filter(|_| line.ends_with(':'))
        .copied();
    Some(words.crash(
        &format!(
            "panic: {}",
            message.unwrap_or(line.split(" panicked at ").last()?)
        ),
        at,
    ))
}

fn go(words: &ErrorLines<'_>) -> Option<Crash> {
    let at = words.last(|line| line.starts_with("panic: ") || line.starts_with("fatal error: "))?;
    let line = words.lines[at];
    let exhausted = line.starts_with("fatal")
        && (line.ends_with("out of memory") || line.ends_with("cannot allocate memory"));
    Some(words.crash(line, at).out_of_memory(exhausted))
}

fn node(words: &ErrorLines<'_>) -> Option<Crash> {
    // The source line with a caret under it comes first, and then what was thrown.
    let caret = words
        .last(|line| line.contains('^') && line.chars().all(|c| c == '^' || c.is_whitespace()));
    let is_error = |line: &str| {
        line.split([':', ' '])
            .next()
            .is_some_and(|kind| kind.ends_with("Error"))
    };
    let after_caret = caret.and_then(|caret| {
        Some(
            caret
                + 1
                + words.lines[caret + 1..]
                    .iter()
                    .position(|line| !line.is_empty())?,
        )
    });
    let has_trailer = words.lines.last()?.starts_with("Node.js v");
    let at = after_caret.or_else(|| words.last(is_error).filter(|_| has_trailer))?;
    let crash = words.crash(words.lines[at], at);
    Some(Crash {
        place: crash
            .place
            .or_else(|| words.crash("", at.saturating_sub(4)).place),
        out_of_memory: words.lines[at] == "RangeError: Array buffer allocation failed",
        ..crash
    })
}
