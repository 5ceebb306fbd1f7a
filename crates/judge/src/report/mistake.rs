//! Errors as a terminal shows them. One that has a place in a file shows the line.

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use judge_engine::Error;
use judge_problem::diagnostic::Diagnostic;

use super::style::{BAD, paint};
use super::{block, inline};
use crate::status::Stop;

pub(super) fn render(stop: &Stop) -> String {
    match stop {
        Stop::Engine(Error::Problem(judge_problem::ProblemError::Mistake(diagnostic))) => {
            point(diagnostic)
        }
        Stop::Engine(Error::Interrupted) => "interrupted".into(),
        _ => format!(
            "{}: {}",
            paint(BAD.bold(), "error"),
            block(stop.to_string())
        ),
    }
}

fn point(diagnostic: &Diagnostic) -> String {
    let Diagnostic {
        document,
        span,
        message,
        help,
    } = diagnostic;
    // The pieces are escaped one by one, so that the span still fits.
    let text = &document.text;
    let pieces = [&text[..span.start], &text[span.clone()], &text[span.end..]];
    let [before, inside, after] = pieces.map(|piece| block(piece.replace('\r', "")));
    let span = before.len()..before.len() + inside.trim_end().len();
    let snippet = Snippet::source([before, inside, after].concat())
        .path(inline(&*document.origin))
        .annotation(AnnotationKind::Primary.span(span));
    let help = help.iter().map(|help| Level::HELP.message(block(help)));
    let report = Level::ERROR
        .primary_title(block(message))
        .element(snippet)
        .elements(help);
    Renderer::styled().render(&[report])
}
