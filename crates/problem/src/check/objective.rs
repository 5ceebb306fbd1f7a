//! Optimisation problems, where the first number of an output is a cost.

use std::cmp::Ordering;
use std::str::FromStr;

use serde::Deserialize;

use super::{Place, Ruling, Tolerance, decimal};

/// Which cost is the better one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Objective {
    /// The lower.
    Min,
    /// The higher.
    Max,
}

/// How an output's cost stands to the answer's.
#[derive(Clone, Debug, PartialEq)]
pub enum CostRuling {
    /// It is the same.
    Equal,
    /// It is better, as these words say.
    Better(String),
    /// It is worse, or the output has none.
    Worse(Ruling),
}

impl Objective {
    /// The name that users write.
    pub fn name(self) -> &'static str {
        match self {
            Self::Min => "min",
            Self::Max => "max",
        }
    }

    /// `None` if the answer has no cost, as when it says that there is no solution.
    pub fn rule(
        self,
        answer: &[u8],
        output: &[u8],
        tolerance: Option<Tolerance>,
    ) -> Option<CostRuling> {
        let (expected, wanted) = first_number(answer)?;
        let wrong = |reason, actual| {
            let place = Some(Place { expected, actual });
            Some(CostRuling::Worse(Ruling::Wrong { reason, place }))
        };
        let Some((actual, got)) = first_number(output) else {
            return wrong(
                format!("the output has no number: expected a cost of {wanted}"),
                0,
            );
        };
        // Integers past 2^53 must not be rounded.
        let order = match (got.parse::<i128>(), wanted.parse::<i128>()) {
            (Ok(got), Ok(wanted)) => got.cmp(&wanted),
            _ => decimal(got.as_bytes())?.partial_cmp(&decimal(wanted.as_bytes())?)?,
        };
        let is_near = tolerance.is_some_and(|it| it.admits(wanted.as_bytes(), got.as_bytes()));
        let words = |how| format!("its cost, {got}, is {how} than the answer's {wanted}");
        match (order, self) {
            _ if order.is_eq() || is_near => Some(CostRuling::Equal),
            (Ordering::Less, Self::Min) | (Ordering::Greater, Self::Max) => {
                Some(CostRuling::Better(words("better")))
            }
            _ => wrong(words("worse"), actual),
        }
    }
}

impl FromStr for Objective {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let mut all = [Self::Min, Self::Max].into_iter();
        all.find(|it| it.name() == name)
            .ok_or("expected `min` or `max`")
    }
}

/// The first word that is a finite number, with its offset.
fn first_number(text: &[u8]) -> Option<(usize, &str)> {
    let mut offset = 0;
    for word in text.split(u8::is_ascii_whitespace) {
        if decimal(word).is_some_and(f64::is_finite) {
            return Some((offset, str::from_utf8(word).ok()?));
        }
        offset += word.len() + 1;
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_worse_or_missing_cost_is_wrong() {
        for (objective, answer, output, expected) in [
            (Objective::Min, "7\n1 2 3\n", "cost 7.0\n3 2 1\n", "equal"),
            (Objective::Min, "7\n", "6\n", "better"),
            (Objective::Max, "7\n", "6\n", "worse"),
            (Objective::Max, "-7\n", "-6.5\n", "better"),
            (
                Objective::Min,
                "9007199254740992",
                "9007199254740993",
                "worse",
            ),
            (Objective::Min, "7\n", "nan -inf\n", "worse"),
            (Objective::Min, "impossible\n", "3\n", "no cost"),
        ] {
            let found = match objective.rule(answer.as_bytes(), output.as_bytes(), None) {
                Some(CostRuling::Equal) => "equal",
                Some(CostRuling::Better(_)) => "better",
                Some(CostRuling::Worse(_)) => "worse",
                None => "no cost",
            };
            assert_eq!(found, expected, "{output:?}");
        }
    }
}
