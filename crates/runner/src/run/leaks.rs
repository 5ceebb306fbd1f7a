//! Reads the line that the leak checker writes as a program ends. See `leaks/checker.c`.

use judge_sandbox::{Blob, Ending};

use super::Run;
use crate::build::shorten;
use crate::{Program, Runner, RunnerError};

const MARKER: &[u8] = b"\n==judge leaks== ";
/// The checker's line is shorter.
const LONGEST: usize = 1024;

#[derive(Debug, PartialEq)]
pub(super) struct LeakReport {
    bytes: u64,
    blocks: u64,
    /// The calls that led to a few of the lost blocks, innermost first.
    traces: Vec<Vec<u64>>,
}

impl LeakReport {
    /// Takes the report out of standard error, which is then the program's own.
    pub(super) fn take(stderr: &mut Blob) -> Option<Self> {
        let start = memchr::memmem::rfind(stderr, MARKER)?;
        let rest = &stderr[start + MARKER.len()..];
        let end = memchr::memchr(b'\n', rest).filter(|&end| end <= LONGEST)?;
        let mut words = std::str::from_utf8(&rest[..end]).ok()?.split(' ');
        let (bytes, blocks) = (words.next()?.parse().ok()?, words.next()?.parse().ok()?);
        let trace = |word: &str| {
            let addresses = word.split(',').map(|it| u64::from_str_radix(it, 16).ok());
            addresses.collect::<Option<Vec<_>>>()
        };
        let traces = words.take(3).map(trace).collect::<Option<_>>()?;
        *stderr = [&stderr[..start], &rest[end + 1..]].concat().into();
        Some(Self {
            bytes,
            blocks,
            traces,
        })
    }

    fn describe(&self, runner: &Runner, program: &Program) -> Result<String, RunnerError> {
        let count = |number: u64, noun: &str| {
            format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
        };
        let (bytes, blocks) = (count(self.bytes, "byte"), count(self.blocks, "block"));
        let mut places = Vec::new();
        for trace in &self.traces {
            let place = place_of(program, &runner.symbolize(program, trace)?);
            places.extend(place.filter(|place| !places.contains(place)));
        }
        let mut reason = format!("memory leak: {bytes} in {blocks} never freed");
        if !places.is_empty() {
            reason += &format!(", allocated {}", places.join("; and "));
        }
        Ok(reason)
    }
}

/// The innermost line of the program's own files and the line that called it, or else a function.
fn place_of(program: &Program, frames: &[(String, String)]) -> Option<String> {
    let names = &program.artifact().names;
    let locate = |(_, line): &(String, String)| names.locate(&names.restore(line, &[]));
    let mut lines = Vec::from_iter(frames.iter().filter_map(locate));
    lines.dedup();
    match &lines[..] {
        [only] => Some(format!("at {only}")),
        [inner, outer, ..] => Some(format!("at {inner} (called from {outer})")),
        [] => {
            let is_own = |name: &&String| !name.starts_with(['?', '_']) && !name.contains("std::");
            let function = frames.iter().map(|(name, _)| name).find(is_own)?;
            Some(format!(
                "in `{}` (compile with -g to see the line)",
                shorten(function)
            ))
        }
    }
}

impl Run {
    /// Fails a run that ended by itself, unless the report shows that it lost nothing.
    pub(super) fn refuse_leaks(
        &mut self,
        report: Option<LeakReport>,
        runner: &Runner,
        program: &Program,
    ) -> Result<(), RunnerError> {
        let Ending::Exited(code) = self.ending else {
            return Ok(());
        };
        let reason = match report {
            _ if self.uncaught => return Ok(()),
            Some(report) if report.blocks == 0 => return Ok(()),
            Some(report) => report.describe(runner, program)?,
            None => {
                "its memory could not be checked for leaks: it must be linked without -static, \
                     and end by `exit` or by returning from `main`"
                    .into()
            }
        };
        (self.ending, self.uncaught) = (Ending::Exited(code.max(1)), true);
        (self.reason, self.hint) = (Some(reason), None);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn the_report_leaves_what_the_program_wrote() {
        let mut stderr = Blob::from(b"Usage\n==judge leaks== 24 2 1f,a0 b\nlate".to_vec());
        let expected = LeakReport {
            bytes: 24,
            blocks: 2,
            traces: vec![vec![0x1f, 0xa0], vec![0xb]],
        };
        assert_eq!(LeakReport::take(&mut stderr), Some(expected));
        assert_eq!(&stderr[..], b"Usagelate");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn what_is_no_report_is_left_alone(line in "[0-9a-g, \n\u{e9}]{0,24}") {
            let written = [MARKER, line.as_bytes()].concat();
            let mut stderr = Blob::from(written.clone());
            let is_taken = LeakReport::take(&mut stderr).is_some();
            prop_assert_eq!(is_taken, stderr[..] != written[..]);
        }
    }
}
