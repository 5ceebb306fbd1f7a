//! Remote control: the fewest presses that take a television from channel 100 to channel N, with
//! `+`, `-` and the digits that are not broken.
//!
//! Constraints: 0 ≤ N ≤ 500,000, and 0 to 10 distinct broken digits.

use crate::scanner::{InputError, Scanner};

const FIRST_CHANNEL: u32 = 100;
const HIGHEST_TARGET: u32 = 500_000;

/// A target channel and the digits that work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Input {
    target: u32,
    keypad: Keypad,
}

impl Input {
    /// Reads N, M and the M broken digits, however they are spaced.
    ///
    /// # Errors
    ///
    /// The text breaks the constraints.
    pub fn parse(text: &[u8]) -> Result<Self, InputError> {
        let mut scanner = Scanner::new(text);
        let target = scanner.number("N", 0..=HIGHEST_TARGET)?;
        let mut keypad = Keypad { broken: 0 };
        for _ in 0..scanner.number("M", 0..=10u8)? {
            let digit = scanner.number("a broken digit", 0..=9)?;
            if !keypad.works(digit) {
                return Err(scanner.error(format!("the broken digit {digit} is listed twice")));
            }
            keypad.broken |= 1 << digit;
        }
        scanner.finish()?;
        Ok(Self { target, keypad })
    }

    /// The presses that type `channel` and then step to the target.
    fn presses_through(&self, channel: u32) -> u32 {
        digit_count(channel) + channel.abs_diff(self.target)
    }

    fn presses_without_digits(&self) -> u32 {
        FIRST_CHANNEL.abs_diff(self.target)
    }
}

/// The ten digit buttons; bit d of `broken` stands for digit d.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Keypad {
    broken: u16,
}

impl Keypad {
    fn works(self, digit: u32) -> bool {
        self.broken & (1 << digit) == 0
    }

    fn working(self) -> impl DoubleEndedIterator<Item = u32> {
        (0..10).filter(move |&digit| self.works(digit))
    }

    fn can_type(self, channel: u32) -> bool {
        self.works(channel % 10) && (channel < 10 || self.can_type(channel / 10))
    }
}

fn digit_count(channel: u32) -> u32 {
    channel.checked_ilog10().map_or(1, |exponent| exponent + 1)
}

/// `prefix` followed by `count` copies of `digit`.
fn pad(prefix: u32, digit: u32, count: u32) -> u32 {
    (0..count).fold(prefix, |channel, _| channel * 10 + digit)
}

/// The fewest presses, in O(log² N) time and O(1) memory.
///
/// Stepping one channel further from N costs a press and saves at most one digit, so only the
/// nearest typeable channel on each side matters. If it has as many digits as N, it copies a prefix
/// of N, takes the next working digit below (or above) N's, and fills up with the highest (or
/// lowest) digit. Otherwise it is the highest channel with one digit fewer, or the lowest with one
/// more.
pub fn solve(input: &Input) -> u32 {
    let Input { target, keypad } = *input;
    let mut best = input.presses_without_digits();
    let (Some(lowest), Some(highest)) = (keypad.working().next(), keypad.working().next_back())
    else {
        return best;
    };
    let mut consider = |channel| best = best.min(input.presses_through(channel));

    let length = digit_count(target);
    if length > 1 {
        consider(pad(0, highest, length - 1));
    }
    if let Some(leading) = keypad.working().find(|&digit| digit > 0) {
        consider(pad(leading, lowest, length));
    }
    for remaining in (0..length).rev() {
        let through_here = target / 10u32.pow(remaining);
        let (prefix, wanted) = (through_here / 10 * 10, through_here % 10);
        if let Some(below) = keypad.working().rfind(|&digit| digit < wanted) {
            consider(pad(prefix + below, highest, remaining));
        }
        if let Some(above) = keypad.working().find(|&digit| digit > wanted) {
            consider(pad(prefix + above, lowest, remaining));
        }
        if !keypad.works(wanted) {
            break;
        }
        if remaining == 0 {
            consider(target);
        }
    }
    best
}

/// The fewest presses, found by trying every channel that could beat `+` and `-` alone: O(N log N).
pub fn solve_plain(input: &Input) -> u32 {
    let stepping = input.presses_without_digits();
    (0..=input.target + stepping)
        .filter(|&channel| input.keypad.can_type(channel))
        .map(|channel| input.presses_through(channel))
        .fold(stepping, u32::min)
}

pub(crate) fn answer(text: &[u8]) -> Result<Vec<u8>, InputError> {
    Ok(format!("{}\n", solve(&Input::parse(text)?)).into_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_same_as_plain(target: u32, broken: u16) {
        let input = Input {
            target,
            keypad: Keypad { broken },
        };
        assert_eq!(solve(&input), solve_plain(&input), "{input:?}");
    }

    #[test]
    fn agrees_with_the_plain_version_on_small_targets_for_every_keypad() {
        for broken in 0..1024 {
            for target in (0..=125).chain(985..=1015) {
                assert_same_as_plain(target, broken);
            }
        }
    }

    #[test]
    fn agrees_with_the_plain_version_on_large_targets_for_every_keypad() {
        let edges = [9_999, 10_000, 99_999, 100_000, 499_999, HIGHEST_TARGET];
        for broken in 0..1024 {
            let scattered = u32::from(broken) * 104_729 % HIGHEST_TARGET;
            assert_same_as_plain(scattered >> (broken % 3 * 3), broken);
            if broken % 7 == 0 {
                assert_same_as_plain(edges[usize::from(broken) % edges.len()], broken);
            }
        }
    }
}
