//! How much of a search is guided.
//!
//! Drawn cases are cheaper than guided ones, and find most mistakes at once. So guidance starts late,
//! and has at most half of the time. Its *loss* is the time that it took, less the time in which as many
//! cases would have been drawn. Unless an answer is still missing, it runs only while the loss is a small
//! part of the whole: a part that grows, since each further second of drawing is worth less.
//!
//! A search for a number of cases must not depend on timing, so there the share is a number too.

use std::time::Duration;

/// For how long a search only draws.
const DRAWING_TIME: Duration = Duration::from_millis(300);
/// The first cases grow from tiny to the largest, and find most mistakes. Guidance waits for them too,
/// unless the programs are so slow that they take this long.
const FIRST_CASES: u64 = 400;
const LONGEST_WAIT: Duration = Duration::from_secs(4);
/// A search for no more cases than this only draws.
pub const UNGUIDED_CASES: u64 = 5000;
/// The part of the time that may be lost: a hundredth for each second of the search, within these.
const LEAST_LOSS: f64 = 0.04;
const MOST_LOSS: f64 = 0.3;

/// The seconds that guidance may lose in any case, while it gets further into the programs.
const LOSS_WHILE_GAINING: f64 = 2.5;

/// How the guided search is going.
#[derive(Clone, Copy)]
pub(super) enum Progress {
    /// An answer has never come, so more of the same cases are worth little.
    MissingAnswer,
    /// It is still getting further into the programs.
    Gaining,
    Stalled,
}

/// How many of the cases are guided. It grows more slowly than they do, as a traced run may be slow.
pub(crate) fn guided_cases(cases: u64) -> u64 {
    (cases.saturating_sub(UNGUIDED_CASES) / 2).min(20 * cases.isqrt())
}

/// One worker's time and cases, of one kind.
#[derive(Clone, Copy, Default)]
pub(super) struct Throughput {
    pub(super) time: Duration,
    pub(super) cases: u64,
}

/// Whether guidance has the next turn, after `elapsed` of a search by so many `workers`.
pub(super) fn is_due(
    elapsed: Duration,
    workers: usize,
    drawn: Throughput,
    guided: Throughput,
    progress: Progress,
) -> bool {
    let (whole, spent) = (
        elapsed.as_secs_f64() * workers as f64,
        guided.time.as_secs_f64(),
    );
    let loss = spent - guided.cases as f64 * drawn.time.as_secs_f64() / drawn.cases.max(1) as f64;
    let allowed = (elapsed.as_secs_f64() / 100.0).clamp(LEAST_LOSS, MOST_LOSS);
    let most_loss = match progress {
        Progress::MissingAnswer => whole,
        Progress::Gaining => (whole * allowed).max(LOSS_WHILE_GAINING),
        Progress::Stalled => whole * allowed,
    };
    let has_drawn = drawn.cases * workers as u64 >= FIRST_CASES || elapsed >= LONGEST_WAIT;
    has_drawn && elapsed >= DRAWING_TIME && spent < whole / 2.0 && loss < most_loss
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The part of ten seconds that is guided, if a guided case takes `slowdown` times as long.
    fn share(slowdown: u64, progress: Progress) -> f64 {
        let (mut drawn, mut guided, tick) = (
            Throughput::default(),
            Throughput::default(),
            Duration::from_millis(10),
        );
        for ticks in 0..1000 {
            let is_guided = is_due(tick * ticks, 1, drawn, guided, progress);
            assert!(!is_guided || ticks >= 30);
            let effort = if is_guided { &mut guided } else { &mut drawn };
            effort.time += tick;
            effort.cases += if is_guided { 1000 / slowdown } else { 1000 };
        }
        guided.time.as_secs_f64() / 10.0
    }

    #[test]
    fn dear_guidance_that_gains_nothing_gets_a_tenth() {
        assert!((0.09..0.11).contains(&share(100, Progress::Stalled)));
        assert!((0.24..0.26).contains(&share(100, Progress::Gaining)));
        assert!((0.49..0.51).contains(&share(100, Progress::MissingAnswer)));
        assert!((0.49..0.51).contains(&share(1, Progress::Stalled)));
    }

    #[test]
    fn the_first_cases_are_drawn_however_slowly_the_programs_start() {
        let after = |seconds, cases| {
            let time = Duration::from_secs(seconds);
            is_due(
                time,
                1,
                Throughput { time, cases },
                Throughput::default(),
                Progress::MissingAnswer,
            )
        };
        assert_eq!(
            [after(2, 3), after(2, 400), after(4, 3)],
            [false, true, true]
        );
    }
}
