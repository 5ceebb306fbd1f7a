//! How the time limit of a package that states none follows from its submissions.

use std::time::Duration;

/// The limit is the slowest time times `multiplier`, rounded up to a multiple of `resolution`.
#[derive(Clone, Copy, Debug)]
pub struct TimeRule {
    /// The margin over the slowest time.
    pub multiplier: f64,
    /// The step to which it is rounded up.
    pub resolution: Duration,
}

impl TimeRule {
    /// The limit, given the slowest time.
    pub fn limit(self, slowest: Duration) -> Duration {
        let steps =
            (slowest.as_secs_f64() * self.multiplier / self.resolution.as_secs_f64()).ceil();
        self.resolution * (steps as u32).max(1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_is_the_least_whole_number_of_steps_that_leaves_the_margin() {
        let limit = |multiplier, resolution, slowest| {
            let timing = TimeRule {
                multiplier,
                resolution: Duration::from_millis(resolution),
            };
            timing.limit(Duration::from_millis(slowest)).as_millis()
        };
        assert_eq!(limit(5.0, 1000, 0), 1000);
        assert_eq!(limit(5.0, 1000, 200), 1000);
        assert_eq!(limit(5.0, 1000, 201), 2000);
        assert_eq!(limit(2.0, 250, 260), 750);
    }
}
