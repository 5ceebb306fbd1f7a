//! The progress bar, which only a terminal gets.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use judge_engine::Phase;
use parking_lot::Mutex;

#[derive(Default)]
pub(super) struct Progress {
    bar: Mutex<Option<ProgressBar>>,
}

impl Progress {
    pub(super) fn begin(&self, phase: Phase, steps: Option<u64>) {
        let (doing, unit) = match phase {
            Phase::Building => ("building", ""),
            Phase::Judging => ("judging", "tests"),
            Phase::Rechecking => ("running timeouts again, alone", "runs"),
            Phase::Searching => ("searching", "cases"),
            Phase::Inspecting => ("inspecting", ""),
            Phase::Shrinking => ("shrinking", "runs"),
            Phase::Generating => ("drawing inputs", "inputs"),
            Phase::Unpacking => ("reading the class", "students"),
            Phase::Explaining => ("finding counterexamples", "programs"),
            Phase::Auditing => ("auditing", "programs"),
            Phase::Answering => ("running the reference", "tests"),
            Phase::Verifying => ("verifying", "checks"),
            Phase::Hardening => ("hardening", "seconds"),
            Phase::Comparing => ("comparing", "programs"),
            Phase::Measuring => ("measuring", "runs"),
        };
        let (bar, template) = match steps {
            Some(steps) => (
                ProgressBar::new(steps),
                "{prefix} [{bar:30}] {human_pos}/{human_len} {msg}, {elapsed}",
            ),
            None if unit.is_empty() => (ProgressBar::no_length(), "{spinner} {prefix}, {elapsed}"),
            None => (
                ProgressBar::no_length(),
                "{spinner} {prefix}: {human_pos} {msg}, {elapsed}",
            ),
        };
        if let Ok(style) = ProgressStyle::with_template(template) {
            bar.set_style(style.progress_chars("=> "));
        }
        self.end();
        let bar = bar.with_prefix(doing).with_message(unit);
        bar.enable_steady_tick(Duration::from_millis(100));
        *self.bar.lock() = Some(bar);
    }

    pub(super) fn advance(&self, steps: u64) {
        if let Some(bar) = &*self.bar.lock() {
            bar.inc(steps);
        }
    }

    /// Takes the bar off the screen while `print` runs.
    pub(super) fn aside(&self, print: impl FnOnce()) {
        match &*self.bar.lock() {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }

    pub(super) fn end(&self) {
        if let Some(bar) = self.bar.lock().take() {
            bar.finish_and_clear();
        }
    }
}
