//! Colours. They only repeat what the words say, so nothing is lost without them.

use std::fmt::Display;

use anstyle::{AnsiColor, Style};
use judge_problem::Verdict;

pub(crate) const GOOD: Style = AnsiColor::Green.on_default();
pub(crate) const BAD: Style = AnsiColor::Red.on_default();
pub(crate) const WARY: Style = AnsiColor::Yellow.on_default();
pub(crate) const STRONG: Style = Style::new().bold();
pub(crate) const FAINT: Style = Style::new().dimmed();

pub(crate) fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

pub(crate) fn verdict(verdict: Verdict) -> String {
    let style = match verdict {
        Verdict::Accepted => GOOD,
        Verdict::JudgeError => WARY,
        _ => BAD,
    };
    paint(style.bold(), verdict)
}
