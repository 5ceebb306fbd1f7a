//! Wrong constants.

use super::Mistake::Constant;
use super::Proposals;
use super::operators::is_in_loop_head;
use crate::syntax::Node;

/// From here on a constant is likely a capacity, a modulus or an infinity, and is also halved.
const LARGE: i128 = 100;

pub(super) fn propose(out: &mut Proposals<'_>, node: Node<'_>) {
    // `while (true)` and `while (1)`: to a compiler, any other condition means that the loop ends.
    let is_endless = || {
        is_in_loop_head(node)
            && node.is_under(&[
                "parenthesized_expression",
                "condition_clause",
                "while_statement",
            ])
    };
    let others = match node.kind() {
        "true" | "false" if !is_endless() => vec![opposite(node.text()).to_owned()],
        "preproc_arg" => {
            let number = node.text().split_whitespace().next().unwrap_or_default();
            let start = node.range().end - node.text().trim_start().len();
            for other in others(number, false) {
                out.rebuild(Constant, start..start + number.len(), other);
            }
            return;
        }
        _ if node.is_number() && !is_endless() => {
            let is_capacity = node.role() == "size" || node.is_under(&["dimensions_expr"]);
            others(node.text(), is_capacity)
        }
        _ => return,
    };
    for other in others {
        out.replace(Constant, node, other);
    }
}

fn opposite(truth: &str) -> &'static str {
    match truth {
        "true" | "TRUE" => "false",
        "True" => "False",
        "False" => "True",
        _ => "true",
    }
}

/// The numbers to try in place of `literal`. More room in an array changes nothing.
fn others(literal: &str, is_capacity: bool) -> Vec<String> {
    let digits = literal.trim_end_matches(['u', 'U', 'l', 'L']);
    let suffix = &literal[digits.len()..];
    let digits = digits.replace(['_', '\''], "");
    if !digits
        .trim_start_matches('-')
        .starts_with(|first: char| first.is_ascii_digit())
    {
        return Vec::new();
    }
    let Ok(value) = digits.parse::<i64>().map(i128::from) else {
        return match digits.parse::<f64>() {
            Ok(value) if value.is_finite() && value >= LARGE as f64 => {
                vec![format!("{:e}", value / 2.0)]
            }
            Ok(value) if value > 0.0 && value < 1e-3 => vec!["0.0".to_owned(), "1e-2".to_owned()],
            _ => Vec::new(),
        };
    };
    let is_octal = value != 0 && digits.starts_with('0');
    let is_largest = value == i32::MAX.into() || value == i64::MAX.into();
    let above = (!is_capacity && !is_largest).then_some(value + 1);
    let below = (value != 0).then_some(value - 1);
    let half = (value.abs() >= LARGE).then_some(value / 2);
    let values = [above, below, half]
        .into_iter()
        .flatten()
        .filter(|_| !is_octal);
    values.map(|value| format!("{value}{suffix}")).collect()
}
