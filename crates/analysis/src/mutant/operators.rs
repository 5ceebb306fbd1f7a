//! Wrong comparisons, bounds and operators.

use std::iter;

use super::Mistake::{Bound, Comparison, Operator};
use super::{Dialect, Proposals};
use crate::syntax::{LOOP_MACRO, Node};

pub(super) fn propose(out: &mut Proposals<'_>, node: Node<'_>) {
    match node.kind() {
        "binary_expression" | "binary_operator" | "boolean_operator" => {
            if let [Some(left), Some(operator), Some(right)] =
                ["left", "operator", "right"].map(|role| node.field(role))
            {
                comparison(out, operator, right);
                binary(out, node, left, operator, right);
            }
        }
        "comparison_operator" => {
            let operators = node.tokens().filter(|token| token.role() == "operators");
            for (operator, right) in operators.zip(node.children().skip(1)) {
                comparison(out, operator, right);
            }
        }
        "assignment_expression" | "augmented_assignment" => compound(out, node),
        "update_expression" => step(out, node),
        "unary_expression" | "unary_operator" | "not_operator" => {
            let sign = node.tokens().next().map(Node::text);
            if let (Some("!" | "not" | "-" | "~"), Some(operand)) = (sign, node.children().next())
                && !operand.is_number()
            {
                out.replace(Operator, node, operand.text());
            }
        }
        "slice" => node
            .children()
            .for_each(|end| off_by_one(out, end, &["+", "-"])),
        LOOP_MACRO => {
            let arguments = node.field("arguments").into_iter().flat_map(Node::children);
            for end in arguments.filter(|&end| Some(end) != node.counter()) {
                off_by_one(out, end, &["+", "-"]);
            }
        }
        _ => call(out, node),
    }
}

fn comparison(out: &mut Proposals<'_>, operator: Node<'_>, right: Node<'_>) {
    // The other operator moves the edge one way, and the changed bound moves it the other way.
    let (edge, reverse, shift) = match operator.text() {
        "<" => ("<=", ">", "-"),
        "<=" => ("<", ">=", "+"),
        ">" => (">=", "<", "+"),
        ">=" => (">", "<=", "-"),
        "==" => return out.replace(Comparison, operator, "!="),
        "!=" => return out.replace(Comparison, operator, "=="),
        "in" => return out.replace(Comparison, operator, "not in"),
        "not in" => return out.replace(Comparison, operator, "in"),
        _ => return,
    };
    out.replace(Comparison, operator, edge);
    if !is_in_loop_head(operator) {
        out.replace(Comparison, operator, reverse);
    }
    // Python orders strings and tuples too, and would only crash on a sum of one with a number.
    if out.syntax.dialect != Dialect::Python
        || right.callee().is_some_and(|name| name.text() == "len")
    {
        off_by_one(out, right, &[shift]);
    }
}

/// Whether it is in the head of a loop, where a reversal ends the loop at once or never, which
/// any test notices.
pub(super) fn is_in_loop_head(node: Node<'_>) -> bool {
    let mut outward = iter::once(node).chain(node.ancestors());
    let part = outward.find(|part| {
        part.parent()
            .is_some_and(|parent| parent.kind().ends_with("_statement"))
    });
    part.is_some_and(|part| {
        part.parent().is_some_and(Node::is_loop) && ["condition", "update"].contains(&part.role())
    })
}

fn off_by_one(out: &mut Proposals<'_>, bound: Node<'_>, signs: &[&str]) {
    // Changing the constant in `n - 1` or in `10` already does the same.
    let ends_in_a_constant = bound.field("right").is_some_and(Node::is_number)
        && bound
            .field("operator")
            .is_some_and(|operator| ["+", "-"].contains(&operator.text()));
    if ends_in_a_constant || bound.is_literal() || bound.is(&["list_splat", "keyword_argument"]) {
        return;
    }
    for sign in signs {
        out.replace(Bound, bound, format!("{} {sign} 1", operand(bound)));
    }
}

/// Its text, safe to put beside an operator.
pub(super) fn operand(node: Node<'_>) -> String {
    if node
        .field("operator")
        .is_some_and(|operator| ![".", "->"].contains(&operator.text()))
        || node.is(&["conditional_expression", "ternary_expression"])
    {
        format!("({})", node.text())
    } else {
        node.text().to_owned()
    }
}

fn binary(
    out: &mut Proposals<'_>,
    whole: Node<'_>,
    left: Node<'_>,
    operator: Node<'_>,
    right: Node<'_>,
) {
    let is_text = |side: Node<'_>| side.is(&["string", "string_literal", "list", "tuple"]);
    if is_text(left)
        || is_text(right)
        || left.field("left").is_some_and(is_text)
        || left.field("right").is_some_and(is_text)
    {
        return;
    }
    let other = match operator.text() {
        "+" => "-",
        "-" | "*" => "+",
        "/" | "//" => "*",
        "%" if out.syntax.dialect == Dialect::Python => "//",
        "%" => "/",
        "&" | "^" => "|",
        "|" => "&",
        "<<" | ">>" if out.syntax.dialect == Dialect::Cpp && is_stream(whole) => return,
        "<<" => ">>",
        ">>" | ">>>" => "<<",
        "&&" => "||",
        "||" => "&&",
        "and" => "or",
        "or" => "and",
        _ => return,
    };
    out.replace(Operator, operator, other);
    match operator.text() {
        "%" => out.replace(Operator, whole, left.text()),
        "&&" | "||" | "and" | "or" => {
            out.replace(Operator, whole, left.text());
            // In a chain, the link before this one has dropped each of its own operands.
            if left
                .field("operator")
                .is_none_or(|inner| inner.text() != operator.text())
            {
                out.replace(Operator, whole, right.text());
            }
        }
        _ => {}
    }
}

/// Whether a C++ shift reads or writes a stream. A true shift is never there for its effect alone.
fn is_stream(shift: Node<'_>) -> bool {
    const STREAMS: [&str; 8] = ["cin", "cout", "fin", "fout", "in", "out", "is", "os"];
    let first = iter::successors(Some(shift), |link| link.field("left")).last();
    let user = shift
        .ancestors()
        .find(|outer| !outer.is(&["binary_expression", "comma_expression"]));
    first.is_some_and(|first| STREAMS.contains(&first.declared().text()))
        || user.is_some_and(|user| user.kind() == "expression_statement")
}

fn compound(out: &mut Proposals<'_>, assignment: Node<'_>) {
    let Some(operator) = assignment.field("operator") else {
        return;
    };
    let others: &[&str] = match operator.text() {
        _ if is_in_loop_head(assignment) => &[],
        "+=" => &["-=", "="],
        "-=" | "*=" => &["+="],
        "|=" => &["="],
        "^=" | "&=" => &["|="],
        _ => &[],
    };
    for other in others {
        out.replace(Operator, operator, *other);
    }
}

fn step(out: &mut Proposals<'_>, update: Node<'_>) {
    let (Some(place), Some(sign)) = (
        update.children().next(),
        update.tokens().find(|token| token.is(&["++", "--"])),
    ) else {
        return;
    };
    if !is_in_loop_head(update) {
        out.replace(
            Operator,
            sign,
            if sign.text() == "++" { "--" } else { "++" },
        );
    }
    if !update.is_under(&["expression_statement", "for_statement", "comma_expression"]) {
        let parts = if sign.range().start < place.range().start {
            [place, sign]
        } else {
            [sign, place]
        };
        out.replace(Bound, update, parts.map(Node::text).concat());
    }
}

fn call(out: &mut Proposals<'_>, call: Node<'_>) {
    const TWINS: [(&str, &str); 7] = [
        ("min", "max"),
        ("min_element", "max_element"),
        ("lower_bound", "upper_bound"),
        ("bisect_left", "bisect_right"),
        ("floor", "ceil"),
        ("front", "back"),
        ("pollFirst", "pollLast"),
    ];
    let (Some(name), Some(arguments)) = (call.callee(), call.field("arguments")) else {
        return;
    };
    // These are no library's, so a source may have one without the other.
    const OWN_TWINS: [(&str, &str); 3] = [("chmin", "chmax"), ("ckmin", "ckmax"), ("MIN", "MAX")];
    let is_offered = |(one, other): &(&str, &str)| {
        [*one, *other].contains(&name.text())
            && [one, other]
                .iter()
                .all(|twin| out.syntax.text.contains(**twin))
    };
    let own = OWN_TWINS.into_iter().find(is_offered);
    for (one, other) in TWINS.into_iter().chain(own) {
        if name.text() == one || name.text() == other {
            out.replace(Operator, name, if name.text() == one { other } else { one });
        }
    }
    match (name.text(), &arguments.children().collect::<Vec<_>>()[..]) {
        ("abs" | "llabs" | "labs" | "fabs", [value]) => {
            out.replace(Operator, call, operand(*value))
        }
        ("any" | "all", _) if out.syntax.dialect == Dialect::Python => {
            out.replace(
                Operator,
                name,
                if name.text() == "any" { "all" } else { "any" },
            );
        }
        ("range", [stop]) => off_by_one(out, *stop, &["+", "-"]),
        ("range", [start, stop, ..]) => [start, stop]
            .into_iter()
            .for_each(|end| off_by_one(out, *end, &["+", "-"])),
        _ => {}
    }
}
