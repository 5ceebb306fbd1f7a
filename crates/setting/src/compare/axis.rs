//! The name along which growth is measured, and inputs at chosen values of it.
//!
//! All of it is learnt by narrowing the format, so it works for whatever can be narrowed: a count,
//! a value, or the length of a string. Another size is *held* if it shares a bound with this one:
//! it is then kept to what it can be when this one is largest. What must hold: every input is valid
//! in the problem's own format.

use judge_generator::{Format, Input};
use judge_problem::InputFormat;
use judge_problem::diagnostic::{Diagnostic, Document};

/// How many sizes are measured.
const STEPS: u32 = 16;
/// A bound above this is taken to depend on other names.
const UNBOUNDED: u128 = 10u128.pow(30);

#[derive(Clone)]
pub(super) struct Axis {
    /// Narrowed by what is `held`.
    format: Format,
    seed: u64,
    pub(super) name: String,
    /// Rising geometrically, up to the largest value that the name can have.
    pub(super) sizes: Vec<u128>,
    /// The sizes that share a bound with this one, each with the most that it may be.
    pub(super) held: Vec<(String, u128)>,
    /// The other names that have one value in every input.
    fixed: Vec<(String, u128)>,
}

impl Axis {
    pub(super) fn named(format: &InputFormat, name: &str, seed: u64) -> Result<Self, Diagnostic> {
        format.narrow(&Document::new("--size", &format!("{name}: 1..{UNBOUNDED}")))?;
        Ok(Self::along(&format.format, name, seed))
    }

    /// The name that the length of an input depends on most, or with none the one with the widest range.
    pub(super) fn likeliest(format: &Format, seed: u64) -> Option<Self> {
        let weigh = |name: &String| {
            let (least, most) = static_range(format, name);
            if most == UNBOUNDED {
                return (false, 0, 0);
            }
            let length = |size| length(format, name, size, seed).unwrap_or(0);
            let (short, long) = (length(least).max(1), length(most));
            if long < (short + 16).max(short * 2) {
                return (false, 0, most - least);
            }
            // A graph's vertices decide its length only while they are too few for its edges.
            let decides_at_the_top = length(well_below(least, most)) * 4 < long;
            (decides_at_the_top, (long / short).ilog2(), 0)
        };
        let name = names(format).into_iter().rev().max_by_key(weigh)?;
        Some(Self::along(format, &name, seed))
    }

    fn along(format: &Format, name: &str, seed: u64) -> Self {
        let (least, mut most) = static_range(format, name);
        let can_be = |size| pinned(format, name, size, seed, 0).is_some();
        // Other names or a `require` may keep it below its own bound.
        if !can_be(most) {
            most = last_true(least, most, can_be);
        }
        let mut axis = Self {
            format: format.clone(),
            seed,
            name: name.to_owned(),
            sizes: rising_sizes(least, most),
            held: Vec::new(),
            fixed: Vec::new(),
        };
        for other in names(format).into_iter().filter(|other| other != name) {
            axis.hold(other, well_below(least, most), most);
        }
        axis
    }

    /// Keeps `other` to what it can be at the `top` of this axis, if it would else fill the room
    /// that a `lower` size leaves. Under `total(n) <= 2e5` a smaller `n` only means more cases, and
    /// a quadratic solution would look linear.
    fn hold(&mut self, other: String, lower: u128, top: u128) {
        let (least, most) = static_range(&self.format, &other);
        let within = |low: u128, high: u128| {
            let narrowed = self.format.narrow(&format!("{other}: {low}..{high}"));
            narrowed.ok()
        };
        let length_with =
            |value: u128, size| length(&within(value, value)?, &self.name, size, self.seed);
        let fills_room = || {
            let full = length(&self.format, &self.name, lower, self.seed);
            length_with(least, lower).is_some_and(|bare| Some(bare * 2) <= full)
        };
        let fits = |value| length_with(value, top).is_some();
        if most == UNBOUNDED || !fills_room() || fits(most) || !fits(least) {
            return;
        }
        let cap = last_true(least, most, fits);
        if let Some(format) = within(least, cap) {
            self.format = format;
            self.held.push((other, cap));
        }
    }

    /// The other names, each with its middle value and then its least.
    pub(super) fn other_values(&self) -> Vec<(String, u128)> {
        let mut values = Vec::new();
        for name in names(&self.format)
            .into_iter()
            .filter(|it| *it != self.name)
        {
            let (least, most) = static_range(&self.format, &name);
            let may_be_zero = self.format.narrow(&format!("{name}: 0..0")).is_ok();
            let least = if may_be_zero { 0 } else { least };
            let middle = Some(least.midpoint(most)).filter(|&it| most < UNBOUNDED && it > least);
            let tried = middle.into_iter().chain((least < most).then_some(least));
            values.extend(tried.map(|value| (name.clone(), value)));
        }
        values
    }

    /// This axis with `name` at `value`, in place of any value that it was fixed at before.
    pub(super) fn with_fixed(&self, name: &str, value: u128) -> Option<Self> {
        let mut axis = self.clone();
        axis.fixed.retain(|(other, _)| other != name);
        axis.fixed.push((name.to_owned(), value));
        axis.narrowed().map(|_| axis)
    }

    fn narrowed(&self) -> Option<Format> {
        let fix = |format: Format, (name, value): &(String, u128)| {
            format.narrow(&format!("{name}: {value}..{value}")).ok()
        };
        self.fixed.iter().try_fold(self.format.clone(), fix)
    }

    /// The fixed names, as in `m = 0, k = 1`.
    pub(super) fn setting(&self) -> String {
        let fixed = self
            .fixed
            .iter()
            .map(|(name, value)| format!("{name} = {value}"));
        fixed.collect::<Vec<_>>().join(", ")
    }

    /// What an input is called.
    pub(super) fn name_of(&self, size: u128, shape: u64) -> String {
        let comma = if self.fixed.is_empty() { "" } else { ", " };
        format!(
            "{} = {size}{comma}{} (draw {})",
            self.name,
            self.setting(),
            shape + 1
        )
    }

    /// An input with the name at `size` and the free sizes at their limits. `shape` varies the rest.
    pub(super) fn input(&self, size: u128, shape: u64) -> Option<Vec<u8>> {
        let format = self.narrowed()?;
        pinned(&format, &self.name, size, self.seed, shape).map(|input| format.write(&input))
    }
}

/// The names that can be narrowed to a range of positive numbers, in the order of the format.
fn names(format: &Format) -> Vec<String> {
    let text = format.fingerprint();
    let mut names: Vec<String> = Vec::new();
    for word in text.split(|letter: char| !letter.is_alphanumeric() && letter != '_') {
        if word.starts_with(|first: char| !first.is_ascii_digit())
            && !names.iter().any(|name| name == word)
            && format.narrow(&format!("{word}: 1..{UNBOUNDED}")).is_ok()
        {
            names.push(word.to_owned());
        }
    }
    names
}

fn rising_sizes(least: u128, most: u128) -> Vec<u128> {
    let ratio = most as f64 / least as f64;
    let size_at = |step| least as f64 * ratio.powf(f64::from(step) / f64::from(STEPS - 1));
    let mut sizes: Vec<u128> = (0..STEPS - 1)
        .map(|step| two_digits(size_at(step).round() as u128).clamp(least, most))
        .chain([most])
        .collect();
    sizes.dedup();
    sizes
}

fn well_below(least: u128, most: u128) -> u128 {
    (most / 16).max(least)
}

/// How many values the largest input has in which `name` is `size`.
fn length(format: &Format, name: &str, size: u128, seed: u64) -> Option<u64> {
    pinned(format, name, size, seed, 0).map(|input| input.extent().size)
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
    fn a_graph_grows_by_its_edges() {
        assert_eq!(likeliest("n: 2..1000, m: 1..2000; e: graph(n, m)").0, "m");
    }

    #[test]
    fn only_a_size_that_shares_a_bound_is_held() {
        let held = |text: &str| {
            let axis = Axis::likeliest(&Format::parse(text).unwrap(), 1).unwrap();
            assert_eq!(axis.name, "n");
            axis.held
        };
        let cases = "t: 1..100; repeat t { n: 1..2000, k: 1..n; a[n]: 1..99 }";
        assert_eq!(held(cases), []);
        assert_eq!(
            held(&format!("{cases}; require total(n) <= 5000")),
            [("t".into(), 2)]
        );
        assert_eq!(held("n: 1..2000; a[n]: 1..99; require sum(a) <= 3000"), []);
    }

    #[test]
    fn a_bound_that_depends_on_another_name_is_found() {
        let format = Format::parse("n: 1..300, k: 1..n").unwrap();
        assert_eq!(Axis::along(&format, "k", 1).sizes.last(), Some(&300));
    }
}
