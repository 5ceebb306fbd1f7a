//! Spread, ratios, and whether a difference is more than noise.

/// Two means differ when they are this many standard errors apart...
const ERRORS: f64 = 3.0;
/// ...and by this share of the larger, since code layout alone moves a time that much...
const LEAST_SHARE: f64 = 0.05;
/// ...and by this many seconds, which is about what the clock and the sandbox add to a run.
const LEAST_SECONDS: f64 = 0.0005;

/// Repeated measurements of one thing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Spread {
    /// The mean.
    pub mean: f64,
    /// The sample standard deviation.
    pub deviation: f64,
    /// The least.
    pub least: f64,
    /// The most.
    pub most: f64,
    /// How many there were.
    pub runs: usize,
}

/// How many times longer one solution takes than another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ratio {
    /// The ratio of the means.
    pub times: f64,
    /// Its standard error.
    pub error: f64,
    /// Whether the difference is within the noise, so that the ratio shows nothing.
    pub is_noise: bool,
}

/// A time in seconds, with its standard error.
#[derive(Clone, Copy, Debug)]
pub(super) struct Estimate {
    value: f64,
    error: f64,
}

impl Spread {
    pub(super) fn of(values: &[f64]) -> Option<Self> {
        let mean = values.iter().sum::<f64>() / values.len() as f64;
        let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
        Some(Self {
            mean,
            deviation: (squares / (values.len().max(2) - 1) as f64).sqrt(),
            least: values.iter().copied().reduce(f64::min)?,
            most: values.iter().copied().reduce(f64::max)?,
            runs: values.len(),
        })
    }

    pub(super) fn estimate(self) -> Estimate {
        Estimate {
            value: self.mean,
            error: self.deviation / (self.runs as f64).sqrt(),
        }
    }
}

impl Estimate {
    /// What is left without `part`, unless that is lost in the noise.
    pub(super) fn less(self, part: Self) -> Option<Self> {
        (self.value > part.value && self.differs(part)).then(|| Self {
            value: self.value - part.value,
            error: self.error.hypot(part.error),
        })
    }

    pub(super) fn over(self, base: Self) -> Ratio {
        let floor = |estimate: Self| estimate.value.max(1e-6);
        let times = floor(self) / floor(base);
        Ratio {
            times,
            error: times * (self.error / floor(self)).hypot(base.error / floor(base)),
            is_noise: !self.differs(base),
        }
    }

    fn differs(self, other: Self) -> bool {
        let noise = (ERRORS * self.error.hypot(other.error))
            .max(LEAST_SHARE * self.value.max(other.value))
            .max(LEAST_SECONDS);
        (self.value - other.value).abs() > noise
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn estimate(values: &[f64]) -> Estimate {
        Spread::of(values).unwrap().estimate()
    }

    #[test]
    fn spread_is_the_sample_deviation() {
        assert_eq!(
            Spread::of(&[1.0, 3.0, 5.0]),
            Some(Spread {
                mean: 3.0,
                deviation: 2.0,
                least: 1.0,
                most: 5.0,
                runs: 3
            })
        );
        assert_eq!(Spread::of(&[]), None);
    }

    #[test]
    fn start_up_can_hide_a_large_ratio() {
        let (start_up, fast, slow) = (
            estimate(&[0.1; 5]),
            estimate(&[0.12; 5]),
            estimate(&[0.2; 5]),
        );
        assert!((slow.over(fast).times - 5.0 / 3.0).abs() < 1e-9);
        let net = slow
            .less(start_up)
            .unwrap()
            .over(fast.less(start_up).unwrap());
        assert!((net.times - 5.0).abs() < 1e-9 && !net.is_noise);
        assert!(estimate(&[0.101; 5]).less(start_up).is_none());
    }

    #[test]
    fn scatter_small_shares_and_tiny_times_are_noise() {
        assert!(
            estimate(&[1.0, 1.6, 1.3])
                .over(estimate(&[0.8, 1.3, 1.0]))
                .is_noise
        );
        assert!(estimate(&[1.02; 9]).over(estimate(&[1.0; 9])).is_noise);
        assert!(estimate(&[0.0006; 9]).over(estimate(&[0.0003; 9])).is_noise);
        assert!(
            !estimate(&[1.2, 1.21, 1.19])
                .over(estimate(&[1.0, 1.01, 0.99]))
                .is_noise
        );
    }
}
