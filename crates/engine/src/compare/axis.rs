//! The name along which growth is measured, and inputs at chosen values of it.
//!
//! All of it is learnt by narrowing the format, so it works for whatever can be narrowed: a count,
//! a value, or the length of a string.

use judge_generator::{Format, Input};

use crate::diagnostic::{Diagnostic, Document};
use crate::problem::InputFormat;

/// How many sizes are measured.
const STEPS: u32 = 16;
/// A bound above this is taken to depend on other names.
const UNBOUNDED: u128 = 10u128.pow(30);

pub(super) struct Axis<'a> {
    format: &'a Format,
    seed: u64,
    pub(super) name: String,
    /// Rising geometrically, up to the largest value that the name can have.
    pub(super) sizes: Vec<u128>,
}

impl<'a> Axis<'a> {
    pub(super) fn named(
        format: &'a InputFormat,
        name: &str,
        seed: u64,
    ) -> Result<Self, Diagnostic> {
        format.narrow(&Document::new("--size", &format!("{name}: 1..{UNBOUNDED}")))?;
        Ok(Self::along(&format.format, name, seed))
    }

    /// The name that the length of an input depends on most, or with none the one with the widest range.
    pub(super) fn likeliest(format: &'a Format, seed: u64) -> Option<Self> {
        let text = format.fingerprint();
        let mut names: Vec<&str> = Vec::new();
        for word in text.split(|letter: char| !letter.is_alphanumeric() && letter != '_') {
            if word.starts_with(|first: char| !first.is_ascii_digit())
                && !names.contains(&word)
                && format.narrow(&format!("{word}: 1..{UNBOUNDED}")).is_ok()
            {
                names.push(word);
            }
        }
        let weigh = |name: &&str| {
            let (least, most) = static_range(format, name);
            let length =
                |size| pinned(format, name, size, seed, 0).map_or(0, |input| input.extent().size);
            let (short, long) = (
                length(least),
                if most < UNBOUNDED { length(most) } else { 0 },
            );
            let shrinkage = if long > short + 16 {
                long / short.max(1)
            } else {
                1
            };
            (
                shrinkage.max(1).ilog2(),
                if shrinkage < 2 && most < UNBOUNDED {
                    most - least
                } else {
                    0
                },
            )
        };
        let name = names.into_iter().rev().max_by_key(weigh)?;
        Some(Self::along(format, name, seed))
    }

    fn along(format: &'a Format, name: &str, seed: u64) -> Self {
        let (least, mut most) = static_range(format, name);
        let can_be = |size| pinned(format, name, size, seed, 0).is_some();
        // Other names or a `require` may keep it below its own bound.
        if !can_be(most) {
            most = last_true(least, most, can_be);
        }
        let ratio = most as f64 / least as f64;
        let mut sizes: Vec<u128> = (0..STEPS)
            .map(|step| {
                (least as f64 * ratio.powf(f64::from(step) / f64::from(STEPS - 1))).round() as u128
            })
            .collect();
        sizes
            .iter_mut()
            .for_each(|size| *size = two_digits(*size).clamp(least, most));
        sizes[STEPS as usize - 1] = most;
        sizes.dedup();
        Self {
            format,
            seed,
            name: name.to_owned(),
            sizes,
        }
    }

    /// An input with the name at `size` and the other sizes at their limits. `shape` varies the rest.
    pub(super) fn input(&self, size: u128, shape: u64) -> Option<Vec<u8>> {
        pinned(self.format, &self.name, size, self.seed, shape)
            .map(|input| self.format.write(&input))
    }
}

fn pinned(format: &Format, name: &str, size: u128, seed: u64, shape: u64) -> Option<Input> {
    format
        .narrow(&format!("{name}: {size}..{size}"))
        .ok()?
        .largest(seed, shape)
        .ok()
}

/// The least and the greatest positive value that the name's own range allows.
fn static_range(format: &Format, name: &str) -> (u128, u128) {
    let overlaps = |low: u128, high: u128| format.narrow(&format!("{name}: {low}..{high}")).is_ok();
    let most = last_true(1, UNBOUNDED, |low| overlaps(low, UNBOUNDED));
    (last_true(0, most - 1, |high| !overlaps(1, high)) + 1, most)
}

/// The greatest value up to `high` that `holds`, given that `low` does.
fn last_true(mut low: u128, mut high: u128, holds: impl Fn(u128) -> bool) -> u128 {
    while low < high {
        // Halving the number of digits first spares most of the tries.
        let middle = if high / 4 > low.max(1) {
            low.max(1) << ((high / low.max(1)).ilog2() / 2)
        } else {
            (low + high).div_ceil(2)
        };
        if holds(middle) {
            low = middle
        } else {
            high = middle - 1
        }
    }
    low
}

fn two_digits(size: u128) -> u128 {
    let unit = 10u128.pow(size.max(10).ilog10() - 1);
    (size + unit / 2) / unit * unit
}

#[cfg(test)]
mod tests {
    use super::*;

    fn likeliest(text: &str) -> (String, u128, u128) {
        let format = Format::parse(text).unwrap();
        let axis = Axis::likeliest(&format, 1).unwrap();
        assert!(
            axis.sizes.is_sorted() && axis.sizes.iter().all(|&size| axis.input(size, 1).is_some())
        );
        (axis.name, axis.sizes[0], axis.sizes[axis.sizes.len() - 1])
    }

    #[test]
    fn the_axis_is_a_length_or_else_the_widest_value() {
        assert_eq!(
            likeliest("k: 1..1e9, n: 3..2000; a[n]: -1e9..1e9"),
            ("n".into(), 3, 2000)
        );
        assert_eq!(likeliest("s: string(1..500, \"ab\")"), ("s".into(), 1, 500));
        assert_eq!(
            likeliest("m: 0..5, x: 0..777_777; a[m]: 0..9"),
            ("x".into(), 1, 777_777)
        );
    }

    #[test]
    fn a_bound_that_depends_on_another_name_is_found() {
        let format = Format::parse("n: 1..300, k: 1..n").unwrap();
        assert_eq!(Axis::along(&format, "k", 1).sizes.last(), Some(&300));
    }
}
