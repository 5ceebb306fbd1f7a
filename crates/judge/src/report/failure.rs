//! A failure on one screen: the input, the outputs, standard error, and the command that repeats it.

use judge_engine::exec::{Excerpt, Failure};
use judge_problem::Verdict;

use super::style::{self, FAINT, STRONG, WARY, paint};
use super::{block, diff, inline, inline_path, words};
use crate::report::Invocation;

/// The most of a text that is shown.
#[derive(Clone, Copy)]
struct MostShown {
    lines: usize,
    bytes: usize,
}

const FOR_INPUT: MostShown = MostShown {
    lines: 24,
    bytes: 2400,
};
const FOR_OUTPUT: MostShown = MostShown {
    lines: 6,
    bytes: 400,
};
const FOR_STDERR: MostShown = MostShown {
    lines: 14,
    bytes: 1400,
};

/// Whether the screen shows the whole input. If not, it should be in a file.
pub(crate) fn shows_whole_input(failure: &Failure) -> bool {
    !failure.input.is_cut()
        && fitting(&failure.input.bytes, FOR_INPUT).len() == failure.input.bytes.len()
}

/// `subject` says who failed and on what; it must be escaped already.
pub(crate) fn screen(subject: &str, failure: &Failure, repeat: Option<&Invocation>) -> String {
    let verdict = format!(
        "{} ({})",
        style::verdict(failure.verdict),
        failure.verdict.words()
    );
    let mut parts = vec![format!(
        "{}: {verdict}\n{}",
        paint(STRONG, subject),
        block(failure.reason.trim_end())
    )];
    if let Some(hint) = &failure.hint {
        parts.push(format!("{} {}", paint(WARY.bold(), "Hint:"), block(hint)));
    }
    if failure.verdict != Verdict::CompileError {
        parts.extend(evidence(failure));
    }
    if let Some(command) = repeat {
        parts.push(format!("{} {command}", paint(STRONG, "Repeat with:")));
    }
    parts.join("\n\n")
}

fn evidence(failure: &Failure) -> Vec<String> {
    let mut input = section("Input", &failure.input, FOR_INPUT);
    if let Some(file) = failure
        .file
        .as_ref()
        .filter(|_| !shows_whole_input(failure))
    {
        input = format!("{input}\nThe whole input is in {}", inline_path(file));
    }
    let labelled = |label, text: String| format!("{} {}", paint(STRONG, label), inline(text));
    let mut parts = Vec::from_iter(failure.given.command().map(|it| labelled("Command:", it)));
    let files = &failure.given.files;
    parts.extend((!files.is_empty()).then(|| labelled("Files:", words::some_of(files, 8))));
    parts.push(input);
    match &failure.transcript {
        Some(transcript) => parts.push(ending_of(transcript)),
        None => parts.extend(outputs(failure)),
    }
    if !failure.stderr.bytes.is_empty() {
        parts.push(section("Standard error", &failure.stderr, FOR_STDERR));
    }
    parts
}

fn outputs(failure: &Failure) -> Vec<String> {
    let expected = failure.expected.as_ref();
    if let Some(rows) = expected.and_then(|expected| diff::render(expected, &failure.actual)) {
        let title = failure
            .compared
            .as_ref()
            .map_or("Output:".into(), |what| format!("In {}:", inline(what)));
        return vec![format!("{}\n{}", paint(STRONG, title), rows.join("\n"))];
    }
    let mut parts =
        Vec::from_iter(expected.map(|expected| section("Expected", expected, FOR_OUTPUT)));
    if failure.verdict == Verdict::WrongAnswer || !failure.actual.bytes.is_empty() {
        parts.push(section("Actual", &failure.actual, FOR_OUTPUT));
    }
    parts
}

/// The last lines of a transcript, or those around the last reply if the solution went on for long
/// after it. Each is cut to a width that can be read.
fn ending_of(transcript: &Excerpt) -> String {
    const WIDTH: usize = 200;
    let lines: Vec<&[u8]> = transcript
        .bytes
        .split_inclusive(|&byte| byte == b'\n')
        .collect();
    let replied = &transcript.bytes[..transcript.mark.unwrap_or(transcript.bytes.len())];
    let replied = replied.split_inclusive(|&byte| byte == b'\n').count();
    let end = match lines.len() - replied > FOR_INPUT.lines / 2 {
        true => replied + FOR_OUTPUT.lines,
        false => lines.len(),
    };
    let (hidden, shown) = lines[..end].split_at(end.saturating_sub(FOR_INPUT.lines));
    let mut rows = vec![format!(
        "{} (> the solution, < the interactor)",
        paint(STRONG, "Transcript:")
    )];
    match transcript.lines_before + hidden.len() {
        0 if shown.is_empty() => rows.push(paint(FAINT, "(empty)")),
        0 => {}
        earlier => rows.push(paint(
            FAINT,
            format_args!("… ({})", words::count(earlier, "earlier line")),
        )),
    }
    rows.extend(shown.iter().map(|line| match line.trim_ascii_end() {
        long if long.len() > WIDTH => format!("{}{}", inline(&long[..WIDTH]), paint(FAINT, "…")),
        line => inline(line),
    }));
    if end < lines.len() || transcript.bytes_after > 0 {
        rows.push(paint(
            FAINT,
            "… (the solution went on, with no further reply)",
        ));
    }
    rows.join("\n")
}

/// An input under a title, with no indent, so that it can be pasted.
pub(crate) fn input_section(title: &str, input: &Excerpt) -> String {
    section(title, input, FOR_INPUT)
}

fn section(title: &str, text: &Excerpt, room: MostShown) -> String {
    let shown = fitting(&text.bytes, room);
    let body = match text.bytes.len() - shown.len() + text.bytes_after {
        0 if shown.is_empty() => paint(FAINT, "(empty)"),
        0 => block(shown.strip_suffix(b"\n").unwrap_or(shown)),
        rest => format!(
            "{}{}",
            block(shown),
            paint(
                FAINT,
                format_args!("… ({} more)", words::count(rest, "byte"))
            )
        ),
    };
    format!("{}\n{body}", paint(STRONG, format_args!("{title}:")))
}

/// The start of `text` that fits. One that does not fit whole is cut well short, since the part
/// cannot be pasted anyway.
fn fitting(text: &[u8], room: MostShown) -> &[u8] {
    let lines = || text.split_inclusive(|&byte| byte == b'\n');
    if text.len() <= room.bytes && lines().count() <= room.lines {
        return text;
    }
    let by_lines: usize = lines()
        .take(room.lines.min(FOR_STDERR.lines))
        .map(<[u8]>::len)
        .sum();
    &text[..by_lines.min(room.bytes / 2)]
}
