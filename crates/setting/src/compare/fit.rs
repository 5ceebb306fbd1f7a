//! Fits `time = fixed + scale × size^exponent`.
//!
//! A straight line through the logarithms would take the start-up for slow growth, so the fixed
//! part is fitted too. For one exponent the rest is linear least squares, on relative errors; the
//! exponent is found by trying each in turn.

/// The exponents that are tried, in hundredths. Past the last, growth is likely exponential.
const HUNDREDTHS: std::ops::RangeInclusive<u32> = 10..=800;
/// Only this many of the largest sizes count. Below them, a JIT compiler's warming up looks like growth.
const FITTED: usize = 8;
/// Times are blurred by about this many seconds, so shorter ones weigh no more.
const BLUR: f64 = 0.001;
/// Time grows if the fit rises by this share, and by twice the blur.
const LEAST_RISE: f64 = 0.3;
/// The fit must leave at most this share of the error that a flat line leaves.
const MOST_ERROR: f64 = 0.4;

/// How a time depends on a size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Growth {
    /// Too few sizes were measured.
    Unknown,
    /// No growth stands out from the noise.
    Flat,
    /// It grows as a power of the size.
    Power(Power),
}

/// A fitted power law.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Power {
    /// The exponent that fits best.
    pub exponent: f64,
    /// How far other exponents lie that fit about as well.
    pub margin: f64,
    fixed: f64,
    /// The growing part of the time, at `top`.
    scale: f64,
    top: f64,
}

impl Power {
    /// The time, in seconds, that the fit gives for a size.
    pub fn at(&self, size: f64) -> f64 {
        self.fixed + self.scale * (size / self.top).powf(self.exponent)
    }
}

/// Each point is a positive size and a time in seconds, and the sizes rise.
pub(super) fn fit(points: &[(f64, f64)]) -> Growth {
    let points = &points[points.len().saturating_sub(FITTED)..];
    if points.len() < 4 {
        return Growth::Unknown;
    }
    let sizes = || points.iter().map(|point| point.0);
    let (bottom, top) = (
        sizes().fold(f64::INFINITY, f64::min),
        sizes().fold(0.0, f64::max),
    );
    let sum = |term: &dyn Fn(f64, f64) -> f64| {
        points
            .iter()
            .map(|&(size, time)| term(size, time) / (time + BLUR).powi(2))
            .sum::<f64>()
    };
    let (weight, times) = (sum(&|_, _| 1.0), sum(&|_, time| time));
    let with_exponent = |hundredths: u32| {
        let exponent = f64::from(hundredths) / 100.0;
        let x = |size: f64| (size / top).powf(exponent);
        let (xs, squares, products) = (
            sum(&|size, _| x(size)),
            sum(&|size, _| x(size).powi(2)),
            sum(&|size, time| x(size) * time),
        );
        let free = (weight * products - xs * times) / (weight * squares - xs * xs);
        let fixed = ((times - free.max(0.0) * xs) / weight).max(0.0);
        let power = Power {
            exponent,
            margin: 0.0,
            fixed,
            scale: ((products - fixed * xs) / squares).max(0.0),
            top,
        };
        (power, sum(&|size, time| (time - power.at(size)).powi(2)))
    };
    let fits: Vec<(Power, f64)> = HUNDREDTHS.map(with_exponent).collect();
    let Some(&(best, error)) = fits.iter().min_by(|one, other| one.1.total_cmp(&other.1)) else {
        return Growth::Unknown;
    };
    let rise = best.at(top) - best.at(bottom);
    if rise < (LEAST_RISE * best.at(bottom)).max(2.0 * BLUR)
        || error > MOST_ERROR * sum(&|_, time| (time - times / weight).powi(2))
    {
        return Growth::Flat;
    }
    // Two standard errors: the sum of squares may rise by four times the variance of one point.
    let tolerated = error * (1.0 + 4.0 / (points.len() - 3) as f64);
    let margin = fits
        .iter()
        .filter(|fit| fit.1 <= tolerated)
        .map(|fit| (fit.0.exponent - best.exponent).abs())
        .fold(0.0, f64::max);
    Growth::Power(Power { margin, ..best })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn rising_sizes(time: impl Fn(usize, f64) -> f64) -> Vec<(f64, f64)> {
        (0..14)
            .map(|step| 2f64.powi(step))
            .enumerate()
            .map(|(step, size)| (size, time(step, size / 8192.0)))
            .collect()
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn the_exponent_is_found_under_start_up_and_noise(
            exponent in 0.8..3.0f64,
            start_up in 0.0005..0.08f64,
            noise in prop::collection::vec(0.97..1.03f64, 14),
        ) {
            let Growth::Power(power) = fit(&rising_sizes(|step, share| (start_up + 2.0 * share.powf(exponent)) * noise[step])) else {
                panic!("no growth was found");
            };
            prop_assert!((power.exponent - exponent).abs() < 0.2, "{power:?}");
        }

        #[test]
        fn noise_alone_is_no_growth(noise in prop::collection::vec(0.9..1.1f64, 14)) {
            prop_assert_eq!(fit(&rising_sizes(|step, _| 0.06 * noise[step])), Growth::Flat);
        }
    }

    #[test]
    fn a_fit_predicts_and_needs_enough_points() {
        let points = rising_sizes(|_, share| 0.05 + share * share);
        let Growth::Power(power) = fit(&points) else {
            panic!("no growth was found")
        };
        assert!((power.at(81_920.0) - 100.05).abs() < 0.1 && power.margin < 0.02);
        assert_eq!(fit(&points[..3]), Growth::Unknown);
    }
}
