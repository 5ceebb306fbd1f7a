//! Testing numbers for being prime, and moving them to primes nearby.

use crate::domain::Domain;

/// Miller-Rabin with these bases is exact below 2^64.
const BASES: [u64; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];
/// Below 2^64, no two neighbouring primes are further apart.
const WIDEST_GAP: usize = 1600;

pub fn is_prime(number: u64) -> bool {
    if number < 2 || BASES.iter().any(|&base| number.is_multiple_of(base)) {
        return BASES.contains(&number);
    }
    let times =
        |left: u64, right: u64| (u128::from(left) * u128::from(right) % u128::from(number)) as u64;
    let twos = (number - 1).trailing_zeros();
    // The first four are enough for 31 bits.
    let bases = &BASES[..if number < 1 << 31 { 4 } else { 12 }];
    bases.iter().all(|&base| {
        let odd = (number - 1) >> twos;
        let mut power = (0..=odd.ilog2()).rev().fold(1, |power, bit| {
            times(
                times(power, power),
                if odd >> bit & 1 == 1 { base } else { 1 },
            )
        });
        power == 1
            || (0..twos).any(|_| {
                let square = times(power, power);
                std::mem::replace(&mut power, square) == number - 1
            })
    })
}

/// The first prime of the domain from `start` on, going by `step`, which is 1 or -1.
pub fn next_prime(domain: &Domain, start: i128, step: i128) -> Option<i128> {
    let start = if step > 0 { start.max(2) } else { start };
    let numbers = std::iter::successors(Some(start), |number| number.checked_add(step));
    let mut numbers = numbers
        .take(WIDEST_GAP)
        .take_while(|&it| it >= domain.low.max(2) && it <= domain.high);
    numbers.find(|&it| domain.contains(it) && u64::try_from(it).is_ok_and(is_prime))
}

/// Moves each number down to a prime of the domain, or else up, keeping their order. One for which
/// no prime is left stays as it is.
pub fn move_to_primes(numbers: &mut [i128], domain: &Domain, is_distinct: bool) {
    let mut order: Vec<_> = (0..numbers.len()).collect();
    order.sort_by_key(|&at| numbers[at]);
    for (step, mut limit) in [(-1, domain.high), (1, domain.low)] {
        order.reverse();
        for &at in &order {
            let start = if step < 0 {
                numbers[at].min(limit)
            } else {
                numbers[at].max(limit)
            };
            let prime = next_prime(domain, start, step);
            numbers[at] = prime.unwrap_or(if step < 0 { domain.low } else { numbers[at] });
            limit = numbers[at].saturating_add(step * i128::from(is_distinct));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::is_prime;

    #[test]
    fn agrees_with_trial_division_and_sees_through_strong_pseudoprimes() {
        for number in (0..20_000).chain((1 << 31) - 200..(1u64 << 31) + 200) {
            let has_factor = (2..=number.isqrt()).any(|it| number % it == 0);
            assert_eq!(is_prime(number), number > 1 && !has_factor, "{number}");
        }
        assert!(!is_prime(3_215_031_751) && !is_prime(3_825_123_056_546_413_051));
        assert!(is_prime(u64::MAX - 58));
    }
}
