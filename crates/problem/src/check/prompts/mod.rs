//! Takes a program's prompts out of its output.
//!
//! The input was fed a line at a time, and a *read* is the length that the output had whenever the
//! program waited for more. A *stretch* is what it printed between two reads. Only the end of a
//! stretch, in whole lines, can be a prompt; what follows the last read never is. So nothing is
//! picked out of the middle of a line, and an answer that stands inside a prompt goes with it.
//!
//! What is dropped must not look like an answer, or a program could print one guess before each
//! read. A *late* prompt is one that the program did not flush: it comes out in front of a later
//! line, and is known only by its wording.

mod wording;

use std::collections::{HashMap, HashSet};

use judge_runner::Buffering;

use super::Comparison;
use crate::text::words;
use wording::{Shape, is_candidate, is_complaint, is_request, leading_request, numbers};

/// How many different shapes of the answer's lines a dropped line is held against.
const MOST_SHAPES: usize = 64;

/// An output, with the places at which the program waited for input.
#[derive(Clone, Copy, Debug)]
pub struct Prompted<'a> {
    /// All that it printed.
    pub output: &'a [u8],
    /// Offsets in `output`, ascending.
    pub reads: &'a [usize],
    /// Whether its prompts can come late.
    pub buffering: Buffering,
}

fn lines(text: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    text.split_inclusive(|&byte| byte == b'\n')
}

fn first_letter(line: &[u8]) -> Option<&u8> {
    line.trim_ascii_start().first()
}

impl<'a> Prompted<'a> {
    /// The output without its prompts, going by their wording alone: for the reference, and for a
    /// check that is no comparison of words.
    pub fn by_wording(self) -> Vec<u8> {
        let (mut asked, states) = (HashSet::new(), self.states());
        let mut first_prompt = None;
        self.cut(|index, stretch| {
            let mut kept = stretch.len();
            let mut asks_again = false;
            for line in lines(stretch).rev() {
                let (own, is_last) = (Shape::of(line), kept == stretch.len());
                // An empty line repeats a prompt only within a menu.
                let is_repeat =
                    asked.contains(&own) && (asks_again || first_letter(line).is_some());
                let is_next = line.len() == stretch.len()
                    && first_prompt.as_ref().is_some_and(|it| own.follows(it));
                // Nothing that comes before any input is an answer to it.
                let is_prompt = index == 0
                    || is_repeat
                    || is_next
                    || (is_request(line) && (is_last || !asks_again))
                    || (is_complaint(line) && (asks_again || (is_last && !line.ends_with(b"\n"))));
                if !is_prompt || states.contains(&own) {
                    break;
                }
                // After `Enter a number`, `Even number` is an answer.
                if index == 0 && is_last && !is_request(line) {
                    first_prompt = Some(own);
                }
                asks_again |= is_repeat;
                kept -= line.len();
            }
            let dropped = lines(&stretch[kept..]).map(Shape::of);
            asked.extend(dropped.filter(|shape| shape.has_letters() || shape.is_blank()));
            kept
        })
    }

    /// The shapes of the lines that show a state above a prompt, as `Amount due: 25` does: their
    /// numbers change from one stretch to another, and not by counting up.
    fn states(self) -> HashSet<Shape> {
        let (mut seen, mut states) = (HashMap::new(), HashSet::new());
        self.cut(|_, stretch| {
            let above = lines(stretch).rev().skip(1);
            let above: HashMap<_, _> = above.map(|it| (Shape::of(it), numbers(it))).collect();
            for (shape, own) in above {
                let jumps =
                    |(old, new): (&u64, &u64)| !matches!(new.checked_sub(*old), Some(0 | 1));
                let earlier = seen.insert(shape.clone(), own.clone());
                if earlier.is_some_and(|it| it.iter().zip(&own).any(jumps)) {
                    states.insert(shape);
                }
            }
            0
        });
        states
    }

    /// The output without its prompts, where each line that goes on with `answer` is kept.
    pub fn by_answer(self, answer: &[u8], comparison: &Comparison) -> Vec<u8> {
        let mut shapes: Vec<(Shape, &[u8])> = Vec::new();
        for line in lines(answer) {
            let shape = Shape::of(line);
            if shapes.len() < MOST_SHAPES && shapes.iter().all(|(it, _)| *it != shape) {
                shapes.push((shape, line));
            }
        }
        let (wanted, mut matched): (Vec<_>, _) = (words(answer).collect(), 0);
        let mut asked = HashSet::new();
        self.cut(|index, stretch| {
            let (mut kept, matched_before) = (0, matched);
            for line in lines(stretch) {
                let own: Vec<_> = words(line).collect();
                let agree = |(wanted, got): (&&[u8], &&[u8])| comparison.same_word(wanted, got);
                match wanted.get(matched..matched + own.len()) {
                    Some(next) if next.iter().zip(&own).all(agree) => matched += own.len(),
                    _ => break,
                }
                kept += line.len();
            }
            let has_answered = matched > matched_before;
            let is_whole = matched == wanted.len() && matched > 0;
            let mut end = stretch.len();
            let mut asks_again = false;
            for line in lines(&stretch[kept..]).rev() {
                let own = Shape::of(line);
                let is_repeat = asked.contains(&own);
                // Input that got its answer was not refused.
                let is_retry = asks_again && !has_answered && is_complaint(line);
                let asks = is_repeat || own.is_blank() || is_request(line) || is_retry;
                // Where a new line would be a second answer, it must plainly ask.
                let is_first_prompt = asked.is_empty() && line.ends_with(b"\n");
                let must_ask = is_whole || (has_answered && (asks_again || is_first_prompt));
                let is_drawn_alike = |(shape, row): &(Shape, &[u8])| {
                    shape.is_blank()
                        && first_letter(row).is_some_and(|it| Some(it) == first_letter(line))
                };
                // One more row of a picture is no decoration.
                let is_row = index > 0
                    && !is_repeat
                    && own.is_blank()
                    && line.ends_with(b"\n")
                    && shapes.iter().any(is_drawn_alike);
                if is_row || (is_candidate(line, &shapes) && !is_retry) || (must_ask && !asks) {
                    break;
                }
                asks_again |= is_repeat && first_letter(line).is_some();
                end -= line.len();
            }
            asked.extend(lines(&stretch[end..]).map(Shape::of));
            // Blank lines that only lead up to a prompt belong to it.
            match stretch[..end].trim_ascii().is_empty() && end < stretch.len() {
                true => 0,
                false => end,
            }
        })
    }

    /// Joins the stretches. `keep` is given each that ends at a read, with its number, and says how
    /// much of it stays.
    fn cut(self, mut keep: impl FnMut(usize, &[u8]) -> usize) -> Vec<u8> {
        let (mut joined, mut start, mut silent_reads, mut is_midline) = (Vec::new(), 0, 0, false);
        for (index, read) in self
            .reads
            .iter()
            .copied()
            .map(Some)
            .chain([None])
            .enumerate()
        {
            let end = read.unwrap_or(usize::MAX).clamp(start, self.output.len());
            let mut stretch = &self.output[start..end];
            start = end;
            if stretch.is_empty() {
                silent_reads += 1;
                continue;
            }
            // No Enter key ends the line of a prompt here, so many programs do it themselves.
            if is_midline {
                stretch = stretch.strip_prefix(b"\n").unwrap_or(stretch);
            }
            // A program that ends each line as it goes may have asked before any of them.
            let has_flushed = self.reads.first().is_some_and(|&first| first > 0);
            let late = if has_flushed || self.buffering == Buffering::Never {
                0
            } else {
                silent_reads.max(1)
            };
            let stretch = self.without_late(stretch, late.min(self.reads.len()));
            let kept = read.map_or(stretch.len(), |_| keep(index, &stretch));
            is_midline = kept < stretch.len() && !stretch.ends_with(b"\n");
            joined.extend(&stretch[..kept]);
            silent_reads = 0;
        }
        joined
    }

    /// Takes away up to `most` requests that stand in front of other text on their lines, and any
    /// repeats of them, since one line of input may hold the values for several.
    fn without_late(self, stretch: &[u8], mut most: usize) -> Vec<u8> {
        if most == 0 {
            return stretch.to_vec();
        }
        let (mut rest, mut asked) = (Vec::with_capacity(stretch.len()), HashSet::new());
        for mut line in lines(stretch) {
            let labels = self.buffering == Buffering::Lines && rest.is_empty();
            while let Some(length) = leading_request(line, labels) {
                let request = Shape::of(&line[..length]);
                if most == 0 && !asked.contains(&request) {
                    break;
                }
                asked.insert(request);
                (line, most) = (&line[length..], most.saturating_sub(1));
                line = if line.trim_ascii().is_empty() {
                    &[]
                } else {
                    line
                };
            }
            rest.extend(line);
        }
        rest
    }
}

/// A saved answer without the plain requests that its lines start with, unless it has none. Such a
/// file is usually all that the teacher's own program printed.
pub fn without_saved_prompts(answer: &[u8]) -> Option<Vec<u8>> {
    let saved = Prompted {
        output: answer,
        reads: &[],
        buffering: Buffering::Optional,
    };
    Some(saved.without_late(answer, usize::MAX))
        .filter(|rest| rest != answer && !rest.trim_ascii().is_empty())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// `|` marks a read.
    fn split(session: &str) -> (Vec<u8>, Vec<usize>) {
        let reads = session.match_indices('|').enumerate();
        let reads = reads.map(|(before, (at, _))| at - before).collect();
        (session.replace('|', "").into_bytes(), reads)
    }

    fn passes(session: &str, answer: &str) -> bool {
        let ((output, reads), comparison) = (split(session), Comparison::default());
        let prompted = Prompted {
            output: &output,
            reads: &reads,
            buffering: Buffering::Optional,
        };
        let kept = prompted.by_answer(answer.as_bytes(), &comparison);
        comparison.rule(answer.as_bytes(), &kept).is_right()
    }

    fn by_wording(session: &str) -> String {
        let (output, reads) = split(session);
        let prompted = Prompted {
            output: &output,
            reads: &reads,
            buffering: Buffering::Optional,
        };
        String::from_utf8(prompted.by_wording()).unwrap()
    }

    #[test]
    fn a_right_program_passes_however_it_asks() {
        for (session, answer) in [
            ("||7\n", "7"),
            ("Number 1: |Number 2: |7\n", "7"),
            ("Welcome!\nGive 2 numbers\n|And the other one\n|7\n", "7"),
            ("a|b|7", "7"),
            ("1st |2nd |7", "7"),
            ("||Enter a: Enter b: 7\n", "7"),
            ("n? |1\nn? |4\nn? |", "1 4"),
            ("|1 |4 |", "1 4"),
            (
                "Height: |Invalid height\nHeight: |Too big, try again: |#\n",
                "#",
            ),
            (
                "Year: |It is a leap year\nPress Enter to exit|",
                "It is a leap year",
            ),
            ("Enter: |3 is the median|", "3 is the median"),
            ("word: |YES\nword: |NO\nword: |", "YES NO"),
            ("Welcome!\nPalavra\n|YES\n", "YES"),
            ("단어\n|Yes\n", "Yes"),
            ("Number 1\n|Number 2\n|Sum: 7\n", "Sum: 7"),
            ("*****\n> |Invalid\n> |*\n**\n> |", "*\n**\n"),
            ("Odd or even\n|even\n", "even"),
            ("||Enter n: Enter x: 1\nEnter x: 4\nEnter x: 9\n", "1 4 9"),
            ("1) |2) |7\n", "7"),
            ("Valor: |Inválido\nValor: |Par\n", "Par"),
            ("n: |7\nOnce more (y/n) |", "7"),
            (
                "1. Add\n2. Quit\n> |a: |7 pears\n\n1. Add\n2. Quit\n> |",
                "7 pears",
            ),
        ] {
            assert!(passes(session, answer), "{session:?}");
        }
    }

    #[test]
    fn guesses_and_hidden_answers_are_wrong() {
        for (session, answer) in [
            ("YES\n|NO\n|", "YES"),
            ("YES\n|NO\n|", "NO"),
            ("YES|NO|", "NO"),
            ("|6\n7\n8\n|", "7"),
            ("|7\n8\n|", "7"),
            ("6\n|7\n", "7"),
            ("|Sum is 6\n|Sum is 7\n", "Sum is 7"),
            ("|It is a leap year\nNo way\n|", "It is a leap year"),
            ("Is it 7? |", "7"),
            ("a: |7 is the sum, press Enter: |", "7"),
            ("||Sum: 7\n", "7"),
            ("a: |Enter 6 or 7: 7\n", "7"),
            ("a: |7\nBye\n", "7"),
            ("|prime\nnot prime\n|prime\n|", "prime\nprime"),
            ("n: |prime\nnot a prime\nn: |", "prime"),
            ("n: |1\nImpossible to do\nn: |4\n", "1\n4"),
            ("|1\nhere I am\n|4\n", "1\n4"),
            ("not prime\n|prime\n", "prime"),
            ("yes\n|NO\n", "NO"),
            ("n: |*\n**\n***\nn: |", "*\n**\n"),
            ("prime\n|not a prime\n", "not a prime"),
            ("odd\n|even\n", "even"),
        ] {
            assert!(!passes(session, answer), "{session:?}");
        }
    }

    #[test]
    fn the_references_prompts_are_known_by_their_wording() {
        for (session, answer) in [
            (
                "Hello\nFirst number\n|Enter the second\n|Sum: 7\n",
                "Sum: 7\n",
            ),
            ("Number 1\n|1\nNumber 2\n|4\n", "1\n4\n"),
            ("Height: |That is invalid\nHeight: |\n #\n", " #\n"),
            ("|1 |4 |", "1 4 "),
            ("a = |b = |7\n", "7\n"),
            ("Primeiro valor\n|Segundo valor\n|7\n", "7\n"),
            ("Enter number\n|Even number\n|", "Even number\n"),
            ("Round 1\nn: |1\nRound 2\nn: |4\n", "1\n4\n"),
            ("==\n1 Add\n==\n> |7\n==\n1 Add\n==\n> |", "7\n"),
            (
                "Due: 50\nCoin: |Due: 25\nCoin: |Change: 0\n",
                "Due: 50\nDue: 25\nChange: 0\n",
            ),
            ("a: |Sum: 7|", "Sum: 7"),
            ("Usage: caesar key\n", "Usage: caesar key\n"),
        ] {
            assert_eq!(by_wording(session), answer, "{session:?}");
        }
        let saved = without_saved_prompts(b"Please enter 3 numbers > 6 is the median\n");
        assert_eq!(saved.unwrap(), b"6 is the median\n");
        assert_eq!(without_saved_prompts(b"Sum: 7\n"), None);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            cases: 2000,
            ..ProptestConfig::default()
        })]

        #[test]
        fn no_number_on_a_line_of_its_own_is_ever_dropped(
            session in r"(n: \||[1-3]\n|\|){0,8}",
            answer in "([1-3]\n){0,3}",
        ) {
            let printed = session.chars().filter(char::is_ascii_digit);
            let is_right = printed.eq(answer.chars().filter(char::is_ascii_digit));
            prop_assert_eq!(passes(&session, &answer), is_right);
        }
    }
}
