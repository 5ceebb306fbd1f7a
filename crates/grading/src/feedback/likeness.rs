//! Whether an input gives a secret test away.
//!
//! A *value* is a word of an input other than 0 and 1, which shrinking puts everywhere. A *piece* is
//! eight bytes in a row, with all spacing made alike; pieces find what is left of long strings and
//! grids. A list of zeros and ones has no values and few different pieces, so a *stretch* is 32 bytes in
//! a row. Only a few of each may survive, and a shrink that was cut short must keep less than half.
//! A drawn input shares values with tests by chance, so it counts only if it is a near copy.

use std::collections::{HashMap, HashSet};

use judge_problem::text::words;

const PIECE: usize = 8;
const STRETCH: usize = 32;
const MOST_STRETCHES: usize = 8;
const MOST_VALUES: usize = 8;
const MOST_PIECES: usize = 32;

/// `is_least` says that the shrinking ran to its end.
pub(super) fn gives_away(secret: &[u8], shrunk: &[u8], is_least: bool) -> bool {
    let mut unmatched: HashMap<&[u8], usize> = HashMap::new();
    values(shrunk).for_each(|value| *unmatched.entry(value).or_default() += 1);
    let survives = |value: &&[u8]| {
        unmatched
            .get_mut(*value)
            .filter(|left| **left > 0)
            .map(|left| *left -= 1)
            .is_some()
    };
    let kept_values = values(secret).filter(survives).count();
    let (kept_pieces, _) = shared_runs(secret, shrunk, PIECE);
    let (kept_stretches, _) = shared_runs(secret, shrunk, STRETCH);
    kept_values > MOST_VALUES
        || kept_pieces > MOST_PIECES
        || kept_stretches > MOST_STRETCHES
        || is_near_copy(secret, shrunk)
        || (!is_least && kept_values > 0 && 2 * kept_values >= values(secret).count())
}

/// Whether `input`, wherever it came from, holds half of the pieces of `secret`.
pub(super) fn is_near_copy(secret: &[u8], input: &[u8]) -> bool {
    // The lengths spare nearly every pair the count.
    secret.len() <= 4 * input.len()
        && matches!(shared_runs(secret, input, PIECE), (kept, all) if kept > 2 && 2 * kept >= all)
}

/// How many different runs of `length` bytes of `secret` are in `input`, and how many runs it has.
fn shared_runs(secret: &[u8], input: &[u8], length: usize) -> (usize, usize) {
    let [secret, input] = [secret, input].map(|text| Vec::from_iter(words(text)).join(&b' '));
    let mut pieces: HashSet<&[u8]> = input.windows(length).collect();
    let kept = secret.windows(length).filter(|piece| pieces.remove(piece));
    (kept.count(), secret.windows(length).len())
}

fn values(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    words(text).filter(|word| !matches!(*word, b"0" | b"1"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_near_copy_gives_a_test_away_and_a_small_remnant_does_not() {
        let digits = "20\n3 1 4 1 5 9 2 6 5 3 5 8 9 7 9 3 2 3 8 4\n";
        let text = "thequickbrownfoxjumpsoverthelazydogandrunsfarawayintothewoods\n";
        let bits =
            "40\n1 0 0 1 1 1 0 1 0 0 0 1 1 0 1 1 1 1 0 0 1 0 1 0 0 0 0 1 1 0 0 1 0 1 1 1 0 1 1 0\n";
        for (secret, shrunk, is_least, expected) in [
            (
                digits,
                "20\n3 0 4 0 5 0 2 0 5 0 5 0 9 0 9 0 2 0 8 0\n",
                true,
                true,
            ),
            (digits, "2\n5 9\n", false, false),
            (text, &text.replace("fox", "a"), true, true),
            (bits, &bits.replace("40\n1 0 ", "38\n"), false, true),
            (bits, &format!("38\n{}", "0 ".repeat(38)), true, false),
            (text, "thea\n", false, false),
            ("57 93 12\n", "57 93 0\n", false, true),
            ("50 0\n", "51 0\n", true, false),
            ("731906524 80417\n", "731906524 80410\n", true, true),
            ("731906524 80417\n", "1000 0\n", true, false),
        ] {
            assert_eq!(
                gives_away(secret.as_bytes(), shrunk.as_bytes(), is_least),
                expected,
                "{shrunk}"
            );
        }
    }
}
