//! What a checker's points mean on one test.

use super::Ruling;

/// The points that a checker gave.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Award {
    /// testlib's `points X`, which does not say whether the output is right.
    Points(f64),
    /// ICPC's `score.txt`, for an accepted output.
    Score(f64),
    /// ICPC's `score_multiplier.txt`, for an accepted output.
    Multiplier(f64),
}

/// The scale on which a test is scored.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Worth {
    /// A share of the test, from 0 to 1.
    #[default]
    Share,
    /// Points change nothing.
    Ignored,
    /// The test passes or fails, and points are the checker's mistake.
    Whole,
    /// From 0 to this many.
    UpTo(f64),
    /// From 0 to 100, as a percentage of this many.
    Percent(f64),
    /// Any number. It may be `required` of every accepted output.
    Open {
        /// Whether an accepted output must have points.
        required: bool,
    },
}

impl Worth {
    /// The ruling on an output that the checker did not reject.
    pub fn rule(self, award: Option<Award>, said: impl Fn() -> String) -> Ruling {
        let broken = |fault: &str| Ruling::Broken(format!("the checker {fault}"));
        let (given, most, rate) = match (self, award) {
            (Self::Open { required: true }, None) => {
                return broken("accepts the output but writes no score.txt");
            }
            (Self::Ignored, Some(Award::Points(0.0))) => {
                return Ruling::Wrong {
                    reason: said(),
                    place: None,
                };
            }
            (Self::Ignored, _) | (_, None) => return Ruling::Right,
            (Self::Whole, _) => return broken("gives points in a group that is pass-fail"),
            (Self::Open { .. }, Some(Award::Multiplier(_))) => {
                return broken("gives a multiplier for a test that has no maximum");
            }
            (Self::Open { .. }, Some(Award::Points(points) | Award::Score(points))) => {
                return Ruling::Scored {
                    points,
                    right: true,
                    reason: String::new(),
                };
            }
            (
                Self::Share,
                Some(Award::Points(given) | Award::Score(given) | Award::Multiplier(given)),
            ) => (given, 1.0, 1.0),
            (Self::UpTo(most) | Self::Percent(most), Some(Award::Multiplier(given))) => {
                (given, 1.0, most)
            }
            (Self::UpTo(most), Some(Award::Points(given) | Award::Score(given))) => {
                (given, most, 1.0)
            }
            (Self::Percent(most), Some(Award::Points(given) | Award::Score(given))) => {
                (given, 100.0, most / 100.0)
            }
        };
        // A checker prints a third of the points with a few decimals.
        let slack = 1e-6 * most;
        if given < 0.0 || given > most + slack {
            return broken(&format!(
                "gives {given} points, but this test's run from 0 to {most}"
            ));
        }
        let right = !matches!(award, Some(Award::Points(_))) || given >= most - slack;
        let reason = if right {
            String::new()
        } else {
            format!("{given} of {most} points ({})", said())
        };
        Ruling::Scored {
            points: given.min(most) * rate,
            right,
            reason,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ruled(worth: Worth, award: Award) -> Option<(f64, bool)> {
        match worth.rule(Some(award), String::new) {
            Ruling::Scored { points, right, .. } => Some((points, right)),
            Ruling::Broken(_) => None,
            other => panic!("{other:?}"),
        }
    }

    #[test]
    fn points_are_read_on_the_tests_own_scale() {
        assert_eq!(
            ruled(Worth::Share, Award::Points(0.25)),
            Some((0.25, false))
        );
        assert_eq!(ruled(Worth::Share, Award::Points(1.0)), Some((1.0, true)));
        assert_eq!(
            ruled(Worth::UpTo(8.0), Award::Score(2.0)),
            Some((2.0, true))
        );
        assert_eq!(
            ruled(Worth::UpTo(8.0), Award::Multiplier(0.5)),
            Some((4.0, true))
        );
        assert_eq!(
            ruled(Worth::Percent(50.0), Award::Points(50.0)),
            Some((25.0, false))
        );
        assert_eq!(
            ruled(Worth::Open { required: true }, Award::Score(-3.0)),
            Some((-3.0, true))
        );
    }

    #[test]
    fn points_that_the_test_cannot_have_are_the_checkers_failure() {
        assert_eq!(ruled(Worth::Share, Award::Points(50.0)), None);
        assert_eq!(ruled(Worth::UpTo(8.0), Award::Score(-1.0)), None);
        assert_eq!(ruled(Worth::Whole, Award::Score(1.0)), None);
        assert_eq!(
            ruled(Worth::Open { required: false }, Award::Multiplier(1.0)),
            None
        );
        assert!(matches!(
            Worth::Open { required: true }.rule(None, String::new),
            Ruling::Broken(_)
        ));
    }
}
