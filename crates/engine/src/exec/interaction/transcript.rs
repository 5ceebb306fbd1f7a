//! What was said, in the notation of ICPC `.interaction` files.

use crate::exec::Excerpt;

/// How much is kept. It is the end that explains a failure.
const KEPT: usize = 32 * 1024;

/// Who speaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Speaker {
    Solution,
    Interactor,
}

#[derive(Default)]
pub(super) struct Transcript {
    kept: Excerpt,
    /// Who has begun a line and not ended it.
    midline: Option<Speaker>,
}

impl Transcript {
    pub(super) fn record(&mut self, speaker: Speaker, said: &[u8]) {
        let text = &mut self.kept.bytes;
        for line in said.split_inclusive(|&byte| byte == b'\n') {
            if self.midline != Some(speaker) {
                text.extend(self.midline.map(|_| b'\n'));
                text.extend(match speaker {
                    Speaker::Solution => b"> ",
                    Speaker::Interactor => b"< ",
                });
            }
            text.extend(line);
            self.midline = (!line.ends_with(b"\n")).then_some(speaker);
        }
        if text.len() > 2 * KEPT {
            self.drop_oldest();
        }
    }

    fn drop_oldest(&mut self) {
        let kept = &mut self.kept;
        let least = kept.bytes.len() - KEPT;
        let next_line = memchr::memchr(b'\n', &kept.bytes[least..least + KEPT / 2]);
        let cut = least + next_line.map_or(0, |end| end + 1);
        kept.lines_before += memchr::memchr_iter(b'\n', &kept.bytes[..cut]).count();
        kept.bytes_before += cut;
        kept.bytes.drain(..cut);
    }

    pub(super) fn finish(mut self) -> Excerpt {
        self.kept.bytes.extend(self.midline.map(|_| b'\n'));
        self.kept
    }
}

#[cfg(test)]
mod tests {
    use super::Speaker::{Interactor, Solution};
    use super::*;

    #[test]
    fn lines_are_marked_however_the_bytes_arrive() {
        let mut transcript = Transcript::default();
        transcript.record(Interactor, b"10\n2");
        transcript.record(Interactor, b"0\n");
        transcript.record(Solution, b"? 5");
        transcript.record(Interactor, b"no");
        assert_eq!(transcript.finish().bytes, b"< 10\n< 20\n> ? 5\n< no\n");
    }

    #[test]
    fn a_long_talk_keeps_its_end_and_counts_the_rest() {
        let mut transcript = Transcript::default();
        for turn in 0..100_000 {
            transcript.record(Solution, format!("{turn}\n").as_bytes());
        }
        let kept = transcript.finish();
        assert!(kept.bytes.len() <= 2 * KEPT && kept.bytes.ends_with(b"> 99999\n"));
        assert!(
            kept.bytes
                .starts_with(format!("> {}\n", kept.lines_before).as_bytes())
        );
    }
}
