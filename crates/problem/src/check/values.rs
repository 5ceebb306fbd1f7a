//! Compares what a function returned with the answer, as values.

use judge_runner::Called;
use judge_value::{Difference, Equality, Types, Value};

use super::{Comparison, Ruling, Unit};

/// The most of a value that a reason quotes, in bytes.
const SHOWN: usize = 160;

impl Comparison {
    /// Whether a function's results are compared as values, and not as the text of their literals.
    pub fn compares_values(&self) -> bool {
        matches!(self.unit, Unit::Tokens | Unit::Lines | Unit::Exact)
    }

    /// Rules on the literal `output`. `called` is the call that gave it, if that is known; without
    /// it the result may be of any language. A reason is the rest of a sentence about the call.
    pub fn rule_values(&self, answer: &[u8], output: &[u8], called: Option<&Called>) -> Ruling {
        // An object equals nothing, not even its own text.
        if answer == output && !answer.contains(&b'<') && !answer.is_empty() {
            return Ruling::Right;
        }
        let wrong = |reason| Ruling::Wrong {
            reason,
            place: None,
        };
        let expected = match Value::parse_answer(&String::from_utf8_lossy(answer)) {
            Ok(expected) => expected,
            Err(error) => {
                return Ruling::Broken(format!(
                    "the answer is not the literal of a value: {error}"
                ));
            }
        };
        let text = String::from_utf8_lossy(output);
        let actual = match Value::parse_result(&text).or_else(|_| Value::parse_answer(&text)) {
            Ok(actual) => actual,
            Err(error) => return wrong(format!("gave no value: {error}")),
        };
        let is_near = |expected: &str, actual: &str| {
            let admits = |tolerance: super::Tolerance| {
                tolerance.admits(expected.as_bytes(), actual.as_bytes())
            };
            self.tolerance.is_some_and(admits)
        };
        let equality = Equality {
            types: called.map_or(Types::Json, |called| called.types),
            ignore_case: self.ignore_case,
            is_near: Some(&is_near),
        };
        let Some(difference) = equality.difference(&expected, &actual) else {
            return Ruling::Right;
        };
        let verb = match called.is_some_and(|called| called.in_place) {
            true => "left its argument as",
            false => "returned",
        };
        let [got, wanted] = [&actual, &expected].map(|it| it.abridged(equality.types, SHOWN));
        let is_cut = got.ends_with('…') || wanted.ends_with('…');
        let remark = remark(&difference, equality.types, is_cut).map(|it| format!(": {it}"));
        wrong(format!(
            "{verb} `{got}`, expected `{wanted}`{}",
            remark.unwrap_or_default()
        ))
    }
}

/// What the two literals alone may not make plain.
fn remark(difference: &Difference<'_>, types: Types, is_cut: bool) -> Option<String> {
    let Difference {
        path,
        expected,
        actual,
    } = difference;
    let place = if path.is_empty() {
        String::new()
    } else {
        format!("at {path} ")
    };
    let is_plain = |it: &Value| {
        matches!(
            it,
            Value::None
                | Value::Boolean(_)
                | Value::Integer(_)
                | Value::BigInteger(_)
                | Value::Decimal(_)
        )
    };
    let is_list = types == Types::Json && actual.items().is_some() && expected.items().is_some();
    if expected.kind() != actual.kind()
        && **actual != Value::None
        && !(is_plain(expected) && is_plain(actual))
        && !is_list
    {
        return Some(format!(
            "{place}it is {}, not {}",
            actual.kind(),
            expected.kind()
        ));
    }
    match actual.items().zip(expected.items()).filter(|_| is_cut) {
        Some((got, wanted)) if got.len() != wanted.len() => Some(format!(
            "{place}it has {} items, not {}",
            got.len(),
            wanted.len()
        )),
        _ => (is_cut && !path.is_empty()).then(|| {
            let [got, wanted] = [actual, expected].map(|it| it.abridged(types, SHOWN));
            format!("{place}it has `{got}`, not `{wanted}`")
        }),
    }
}
