//! What was said, in the notation of ICPC `.interaction` files.

use crate::exec::Excerpt;

/// How much is kept. It is the end, or the last reply, that explains a failure.
const KEPT: usize = 32 * 1024;

/// Who speaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Speaker {
    Solution,
    Interactor,
}

#[derive(Default)]
pub(super) struct Transcript {
    /// Its mark is the end of the interactor's last reply, while that is still kept.
    kept: Excerpt,
    /// Who has begun a line and not ended it.
    midline: Option<Speaker>,
    /// What stood around the last reply, once the solution has said so much that it was dropped.
    around_reply: Option<Excerpt>,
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
            if speaker == Speaker::Interactor {
                (self.kept.mark, self.around_reply) = (Some(text.len()), None);
            }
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
        if kept.mark.is_some_and(|reply| reply < cut + KEPT / 8) {
            self.around_reply = Some(kept.within(KEPT));
            kept.mark = None;
        }
        kept.mark = kept.mark.map(|reply| reply - cut);
        kept.lines_before += memchr::memchr_iter(b'\n', &kept.bytes[..cut]).count();
        kept.bytes_before += cut;
        kept.bytes.drain(..cut);
    }

    pub(super) fn finish(mut self) -> Excerpt {
        let kept = &mut self.kept;
        kept.bytes.extend(self.midline.map(|_| b'\n'));
        let length = kept.bytes_before + kept.bytes.len();
        kept.mark.get_or_insert(kept.bytes.len());
        self.around_reply.map_or(self.kept, |around| Excerpt {
            bytes_after: length - around.bytes_before - around.bytes.len(),
            ..around
        })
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
    fn a_flood_does_not_hide_the_last_reply() {
        let mut transcript = Transcript::default();
        for reply in ["first\n", "last\n"] {
            transcript.record(Interactor, reply.as_bytes());
            (0..100_000).for_each(|_| transcript.record(Solution, b"? 1\n"));
        }
        let kept = transcript.finish();
        assert!(kept.bytes[..kept.mark.unwrap()].ends_with(b"> ? 1\n< last\n"));
        assert_eq!(
            kept.bytes_before + kept.bytes.len() + kept.bytes_after,
            15 + 1_200_000
        );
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
