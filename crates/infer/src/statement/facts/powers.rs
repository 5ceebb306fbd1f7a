//! Superscripts that were lost in pasting: `105` for `10^5`, `231 - 1` for `2^31 - 1`.

use super::Fact;
use crate::Warning;
use crate::expr::Op;
use crate::statement::language::Term;

/// How the comments on such bounds open.
const RESTORED: &str = "read as a power: ";
const DOUBTED: &str = "may be a power: ";

/// The value of a term with no variable. A number that may be a power is taken for one.
pub(crate) fn constant(term: &Term) -> Option<i128> {
    literal(&restored(term, true))
}

pub(super) fn literal(term: &Term) -> Option<i128> {
    match term {
        Term::Number(number) => Some(*number),
        Term::Binary(op, left, right) => {
            let [left, right] = [literal(left)?, literal(right)?].map(crate::expr::Expr::Number);
            crate::expr::Expr::binary(*op, left, right).constant()
        }
        _ => None,
    }
}

fn power(base: i128, exponent: i128, sign: i128) -> Term {
    let power = Term::binary(Op::Pow, Term::Number(base), Term::Number(exponent));
    if sign < 0 { power.negated() } else { power }
}

fn of_ten(term: &Term) -> Option<Term> {
    let Term::Number(number) = *term else {
        return None;
    };
    match number.saturating_abs() {
        size @ 103..=109 => Some(power(10, size - 100, number)),
        size @ 1010..=1018 => Some(power(10, size - 1000, number)),
        _ => None,
    }
}

fn of_two(term: &Term) -> Option<Term> {
    let Term::Number(number) = *term else {
        return None;
    };
    matches!(number.saturating_abs(), 215 | 216 | 220 | 230..=232 | 260..=264)
        .then(|| power(2, number.abs() - 200, number))
}

/// The term with its powers back. Unless `is_eager`, only those that nothing else explains.
pub(super) fn restored(term: &Term, is_eager: bool) -> Term {
    term.replaced(&mut |part| match part {
        Term::Binary(Op::Pow, ..) => Some(part.clone()),
        Term::Binary(Op::Mul, left, right) if left.is_constant() => {
            Some(Term::binary(Op::Mul, (**left).clone(), of_ten(right)?))
        }
        Term::Binary(op @ (Op::Add | Op::Sub), left, right)
            if matches!(**right, Term::Number(1 | 7 | 9)) =>
        {
            Some(Term::binary(
                *op,
                of_ten(left).or_else(|| of_two(left))?,
                (**right).clone(),
            ))
        }
        _ if is_eager => of_ten(part).or_else(|| {
            of_two(part).filter(|_| matches!(part, Term::Number(-263 | -231 | 231 | 263)))
        }),
        _ => None,
    })
}

/// The term with every power back that can be, for when the examples are beyond the other readings.
pub(super) fn largest(term: &Term) -> Term {
    restored(term, true).replaced(&mut |part| match part {
        Term::Binary(Op::Pow, ..) => Some(part.clone()),
        Term::Number(number @ 1019..) => {
            let exponent = number.to_string().strip_prefix("10")?.parse().ok()?;
            Some(power(10, exponent, 1))
        }
        _ => of_two(part),
    })
}

/// The comment for a bound that was written as `written` and is taken as `taken`.
pub(super) fn note(written: &Term, taken: &Term) -> Option<String> {
    let mut numbers = Vec::new();
    written.replaced(&mut |part| {
        if let Term::Number(number) = part
            && (of_ten(part).is_some() || (of_two(part).is_some() && written != taken))
        {
            numbers.push(number.abs().to_string());
        }
        matches!(part, Term::Binary(Op::Pow, ..)).then(|| part.clone())
    });
    let number = numbers.first()?;
    let (base, exponent) = number.split_at(if number.starts_with('1') { 2 } else { 1 });
    Some(format!(
        "{}{number} for {base}^{exponent}",
        if written == taken { DOUBTED } else { RESTORED }
    ))
}

pub(super) fn warnings(facts: &[Fact]) -> Vec<Warning> {
    let kinds = [
        (
            RESTORED,
            "the statement seems to have lost its superscripts; the format reads",
        ),
        (
            DOUBTED,
            "these bounds are taken as written, though the statement may have",
        ),
    ];
    let warning = |(opening, message): (&str, &str)| {
        let notes = facts.iter().filter_map(|fact| match fact {
            Fact::Note(_, note) => note.strip_prefix(opening),
            _ => None,
        });
        let notes: Vec<_> = notes
            .collect::<std::collections::BTreeSet<_>>()
            .into_iter()
            .collect();
        let message = format!("{message} {}", notes.join(", "));
        (!notes.is_empty()).then_some(Warning {
            kind: "lost-superscript",
            message,
        })
    };
    kinds.into_iter().filter_map(warning).collect()
}
