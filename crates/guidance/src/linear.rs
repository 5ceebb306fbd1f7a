//! Small integer solutions of `Σ slope × step = want`, exactly or modulo a number.
//!
//! Nothing here is complete: a solution that is found is right, and many are missed.

use num_integer::Integer;
use rand::Rng;
use rand::seq::SliceRandom;

use crate::Random;

/// With slopes, moduli and steps within these, no sum of a few products overflows.
const LARGEST_SLOPE: i128 = 1 << 64;
const LARGEST_STEP: i128 = 1 << 55;
const MOST_TERMS: usize = 64;
/// The most sums on each side of a meeting in the middle. It solves for moduli up to about its square.
const MOST_SUMS: u128 = 1 << 17;
const TRIES: usize = 2048;

/// One unknown. Its step is from `low` to `high`, and those have zero between them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Term {
    pub(crate) slope: i128,
    pub(crate) low: i128,
    pub(crate) high: i128,
}

/// Steps that come as near to `want` as taking the steepest term first does.
pub(crate) fn greedy(terms: &[Term], mut want: i128) -> Vec<i128> {
    let mut order: Vec<_> = (0..terms.len()).collect();
    order.sort_by_key(|&index| std::cmp::Reverse(terms[index].slope.unsigned_abs()));
    let mut steps = vec![0; terms.len()];
    for index in order {
        let Term { slope, low, high } = terms[index];
        steps[index] = want.checked_div(slope).unwrap_or(0).clamp(low, high);
        want -= steps[index] * slope;
    }
    steps
}

/// A step for each term, not all zero, and how many sums were made to find them.
pub(crate) fn solve(
    terms: &[Term],
    want: i128,
    modulus: Option<i128>,
    random: &mut Random,
) -> (Option<Vec<i128>>, u64) {
    let is_tame = |value: i128| (-LARGEST_SLOPE..=LARGEST_SLOPE).contains(&value);
    if terms.is_empty()
        || terms.len() > MOST_TERMS
        || !is_tame(want)
        || !modulus.is_none_or(is_tame)
    {
        return (None, 0);
    }
    let tamed = |term: &Term| match is_tame(term.slope) {
        true => Term {
            low: term.low.max(-LARGEST_STEP),
            high: term.high.min(LARGEST_STEP),
            ..*term
        },
        false => Term {
            slope: 0,
            low: 0,
            high: 0,
        },
    };
    let terms: Vec<_> = terms.iter().map(tamed).collect();
    let divisor = terms
        .iter()
        .fold(modulus.unwrap_or(0), |all, term| all.gcd(&term.slope));
    if divisor == 0 || want % divisor != 0 {
        return (None, 0);
    }
    match by_congruence(&terms, want, modulus, random) {
        Some(steps) => (Some(steps), 0),
        None => meet_in_the_middle(&terms, want, modulus, random),
    }
}

/// Solves for the term with the widest range, after random steps of a few others. With no modulus, the
/// second widest takes the place of one.
fn by_congruence(
    terms: &[Term],
    want: i128,
    modulus: Option<i128>,
    random: &mut Random,
) -> Option<Vec<i128>> {
    let mut order: Vec<_> = (0..terms.len())
        .filter(|&it| terms[it].slope != 0)
        .collect();
    order.shuffle(random);
    order.sort_by_key(|&index| {
        std::cmp::Reverse((terms[index].high - terms[index].low).checked_ilog2())
    });
    let (&first, mut others) = order.split_first()?;
    let (second, Term { slope, low, high }) =
        (others.first().filter(|_| modulus.is_none()), terms[first]);
    others = &others[usize::from(second.is_some())..];
    let other = match second {
        Some(&second) => terms[second],
        None => Term {
            slope: modulus?,
            low: -LARGEST_STEP * 32,
            high: LARGEST_STEP * 32,
        },
    };
    let period = other.slope.abs() / slope.gcd(&other.slope);
    let divisor = other.slope.abs() / period;
    let inverse = (slope / divisor)
        .mod_floor(&period)
        .extended_gcd(&period)
        .x
        .mod_floor(&period);
    let mut steps = vec![0; terms.len()];
    for tried in 0..if others.is_empty() { 1 } else { TRIES } {
        let mut rest = want;
        for &index in others.iter().take(3) {
            let (term, reach) = (terms[index], (tried * tried) as i128);
            steps[index] = random.random_range(term.low.max(-reach)..=term.high.min(reach));
            rest -= steps[index] * term.slope;
        }
        if rest % divisor != 0 {
            continue;
        }
        // The steps of the first term for which the other one stays within its range.
        let ends = [other.low, other.high].map(|step| (rest - step * other.slope) / slope);
        let (least, most) = (
            low.max(ends[0].min(ends[1])),
            high.min(ends[0].max(ends[1])),
        );
        let residue = multiply((rest / divisor).mod_floor(&period), inverse, period);
        let lowest = least + (residue - least).mod_floor(&period);
        if lowest > most {
            continue;
        }
        steps[first] = lowest + period * random.random_range(0..=(most - lowest) / period);
        let other_step = (rest - steps[first] * slope) / other.slope;
        if let Some(&second) = second {
            steps[second] = other_step;
        }
        if (other.low..=other.high).contains(&other_step) && steps.iter().any(|&step| step != 0) {
            return Some(steps);
        }
    }
    None
}

/// The product of two residues, modulo a number up to 2^64.
pub(crate) fn multiply(left: i128, right: i128, modulus: i128) -> i128 {
    (left as u128 * right as u128 % modulus as u128) as i128
}

/// Lists the sums of small steps of two halves of the terms, and looks for two that add up. By the
/// birthday bound, a few times the square root of the modulus on each side are enough.
fn meet_in_the_middle(
    terms: &[Term],
    want: i128,
    modulus: Option<i128>,
    random: &mut Random,
) -> (Option<Vec<i128>>, u64) {
    let count = modulus.map_or(1 << 10, |modulus| 3 * modulus.unsigned_abs().isqrt() + 8);
    if count > 2 * MOST_SUMS {
        return (None, 0);
    }
    let mut order: Vec<_> = (0..terms.len())
        .filter(|&it| terms[it].slope != 0)
        .collect();
    order.shuffle(random);
    let halves = order.split_at(order.len() / 2);
    let count = count.min(MOST_SUMS) as usize;
    let left = Sums::new(terms, halves.0, 0, 1, modulus, count);
    let right = Sums::new(terms, halves.1, want, -1, modulus, count);
    let work = (left.sums.len() + right.sums.len()) as u64;
    let places: rustc_hash::FxHashMap<_, _> = left.sums.iter().zip(0..).collect();
    let start = random.random_range(0..right.sums.len());
    let found = (start..right.sums.len()).chain(0..start).find_map(|place| {
        let other = *places.get(&right.sums[place])?;
        let mut steps = vec![0; terms.len()];
        left.decode(other, &mut steps);
        right.decode(place, &mut steps);
        steps.iter().any(|&step| step != 0).then_some(steps)
    });
    (found, work)
}

/// Every sum of some steps of some terms. A sum's place, read in mixed radix, gives its steps.
struct Sums {
    sums: Vec<i64>,
    /// Each term's number, its least step, and how many steps it has.
    digits: Vec<(usize, i128, usize)>,
}

impl Sums {
    fn new(
        terms: &[Term],
        chosen: &[usize],
        start: i128,
        sign: i128,
        modulus: Option<i128>,
        count: usize,
    ) -> Self {
        // With no modulus a sum past 64 bits is only a wasted try, since every solution is run.
        let reduce =
            |value: i128| modulus.map_or(value, |modulus| value.mod_floor(&modulus)) as i64;
        let wrap = modulus.unwrap_or(0) as i64;
        let (mut sums, mut digits) = (vec![reduce(start)], Vec::new());
        for (done, &index) in chosen.iter().enumerate() {
            let Term { slope, low, high } = terms[index];
            let missing = count as f64 / sums.len() as f64;
            let wanted = missing
                .powf(1.0 / (chosen.len() - done).min(4) as f64)
                .ceil();
            let width = (high - low + 1).min(wanted as i128).max(1);
            let least = (-width / 2).clamp(low, high - width + 1);
            let before = std::mem::take(&mut sums);
            for step in least..least + width {
                let added = reduce(sign * step * slope);
                sums.extend(before.iter().map(|sum| match sum.wrapping_add(added) {
                    sum if sum >= wrap => sum - wrap,
                    sum => sum,
                }));
            }
            digits.push((index, least, width as usize));
        }
        Self { sums, digits }
    }

    fn decode(&self, mut place: usize, steps: &mut [i128]) {
        for &(index, least, width) in &self.digits {
            steps[index] = least + (place % width) as i128;
            place /= width;
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    /// Each equation is made from a solution, so it has one.
    #[test]
    fn solutions_are_right_and_most_are_found() {
        let mut random = Random::seed_from_u64(1);
        for (count, reach, slopes, modulus) in [
            (2, 1_000_000, 1 << 20, None),
            (6, 3, 1000, None),
            (1, 1 << 40, 1 << 29, Some(1_000_000_007)),
            (2, 1 << 20, 1 << 31, Some(1 << 32)),
            (16, 12, 1 << 19, Some(1_000_003)),
            (40, 1, 1 << 19, Some(1_000_003)),
        ] {
            let mut found = 0;
            for _ in 0..20 {
                let term = |_| Term {
                    slope: random.random_range(-slopes..slopes),
                    low: -reach,
                    high: reach,
                };
                let terms: Vec<_> = (0..count).map(term).collect();
                let want: i128 = terms
                    .iter()
                    .map(|it| it.slope * random.random_range(-reach..=reach))
                    .sum();
                let want = modulus.map_or(want, |modulus| want % modulus);
                if let Some(steps) = solve(&terms, want, modulus, &mut random).0 {
                    let sum: i128 = terms
                        .iter()
                        .zip(&steps)
                        .map(|(term, step)| term.slope * step)
                        .sum();
                    assert_eq!(modulus.map_or(sum - want, |it| (sum - want) % it), 0);
                    assert!(steps.iter().all(|step| step.abs() <= reach));
                    found += 1;
                }
            }
            assert!(found >= 17, "{found} of {count} terms modulo {modulus:?}");
        }
    }
}
