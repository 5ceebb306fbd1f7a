//! The expressions that may count an array's values or a repeat's rounds, each with its cost.

use std::sync::LazyLock;

use crate::expr::{Expr, Op};
use crate::fit::Reader;
use crate::model::FieldId;

/// Counts are looked for among this many of the first and of the latest values.
const NEAR: usize = 5;

/// The single values that a count may read.
#[derive(Clone, Default)]
pub(super) struct Scope {
    pub numbers: Vec<FieldId>,
    pub strings: Vec<FieldId>,
    /// Those that already count something.
    pub used: Vec<FieldId>,
    /// The count of the innermost repeat, if that has one.
    pub rounds: Option<Expr>,
}

/// A count in which fields 0 and 1 stand for any two.
struct Formula {
    expr: Expr,
    cost: u32,
    reads: Reads,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Reads {
    Number,
    TwoNumbers,
    Length,
    Round,
    RoundAndItsCount,
}

static FORMULAS: LazyLock<Vec<Formula>> = LazyLock::new(|| {
    let (n, m, i) = (|| Expr::Field(0), || Expr::Field(1), || Expr::Round);
    let times = |factor, expr| Expr::binary(Op::Mul, Expr::Number(factor), expr);
    let power = |expr| Expr::binary(Op::Pow, Expr::Number(2), expr);
    let half = |expr| Expr::binary(Op::Div, expr, Expr::Number(2));
    let pairs = |offset| half(Expr::binary(Op::Mul, n(), n().plus(offset)));
    /// What may be added to a formula, each with its cost.
    type Offsets = &'static [(i128, u32)];
    let table: [(Reads, Expr, Offsets); 18] = [
        (
            Reads::Number,
            n(),
            &[(0, 2), (-1, 4), (1, 7), (-2, 11), (2, 12)],
        ),
        (
            Reads::Number,
            times(2, n()),
            &[(0, 6), (-1, 10), (1, 11), (-2, 11)],
        ),
        (Reads::Number, times(3, n()), &[(0, 10)]),
        (Reads::Number, times(4, n()), &[(0, 12)]),
        (Reads::Number, Expr::binary(Op::Mul, n(), n()), &[(0, 10)]),
        (Reads::Number, half(n()), &[(0, 13)]),
        (Reads::Number, power(n()), &[(0, 9), (-1, 11)]),
        (Reads::Number, power(n().plus(1)), &[(-2, 14)]),
        (Reads::Number, pairs(-1), &[(0, 11)]),
        (Reads::Number, pairs(1), &[(0, 11)]),
        (
            Reads::TwoNumbers,
            Expr::binary(Op::Mul, n(), m()),
            &[(0, 10)],
        ),
        (
            Reads::TwoNumbers,
            Expr::binary(Op::Add, n(), m()),
            &[(0, 10), (-1, 13)],
        ),
        (
            Reads::TwoNumbers,
            Expr::binary(Op::Sub, n(), m()),
            &[(0, 13), (1, 14)],
        ),
        (Reads::Length, Expr::Len(0), &[(0, 8), (-1, 10), (1, 11)]),
        (Reads::Round, i(), &[(0, 6), (-1, 9), (1, 9)]),
        (Reads::Round, times(2, i()), &[(-1, 10)]),
        (Reads::Round, power(i().plus(-1)), &[(0, 11)]),
        (
            Reads::RoundAndItsCount,
            Expr::binary(Op::Sub, n(), i()),
            &[(0, 7), (1, 7)],
        ),
    ];
    let mut formulas = Vec::new();
    for (reads, expr, costs) in table {
        formulas.extend(costs.iter().map(|&(offset, cost)| Formula {
            expr: expr.clone().plus(offset),
            cost,
            reads,
        }));
    }
    formulas
});

/// A formula over particular fields.
#[derive(Clone, Copy)]
pub(super) struct Count {
    formula: &'static Formula,
    fields: [FieldId; 2],
    pub cost: u32,
}

impl Count {
    pub(super) fn value(&self, reader: &Reader) -> Option<usize> {
        let value = self
            .formula
            .expr
            .value(&mut |leaf| reader.value(&self.bind(leaf)));
        value?.try_into().ok()
    }

    pub(super) fn expr(&self) -> Expr {
        self.bind(&self.formula.expr)
    }

    fn bind(&self, expr: &Expr) -> Expr {
        match expr {
            Expr::Field(at) => Expr::Field(self.fields[*at]),
            Expr::Len(at) => Expr::Len(self.fields[*at]),
            Expr::Binary(op, left, right) => Expr::binary(*op, self.bind(left), self.bind(right)),
            _ => expr.clone(),
        }
    }

    /// Whether it is a sum of other counts, so that two repeats in a row could stand for one of it.
    pub(super) fn is_sum(&self) -> bool {
        self.formula.expr.any(&mut |part| match part {
            Expr::Binary(Op::Mul, factor, _) => matches!(**factor, Expr::Number(2 | 3)),
            Expr::Binary(Op::Add, _, right) => **right == Expr::Field(1),
            _ => false,
        })
    }
}

impl Scope {
    /// Cheapest first, and of equal cost those of earlier fields.
    pub(super) fn counts(&self) -> Vec<Count> {
        let is_near = |at: usize| at < NEAR || at + NEAR >= self.numbers.len();
        let near = self.numbers.iter().enumerate().filter(|it| is_near(it.0));
        let near: Vec<_> = near.map(|it| *it.1).collect();
        let mut counts = Vec::new();
        for formula in FORMULAS.iter() {
            let mut add = |fields: [FieldId; 2]| {
                let is_again = formula.reads == Reads::Number && self.used.contains(&fields[0]);
                counts.push(Count {
                    formula,
                    fields,
                    cost: formula.cost + u32::from(is_again),
                });
            };
            match formula.reads {
                Reads::Number => near.iter().for_each(|&id| add([id; 2])),
                Reads::TwoNumbers => {
                    for (at, &second) in near.iter().enumerate() {
                        near[..at].iter().for_each(|&first| add([first, second]));
                    }
                }
                Reads::Length => self
                    .strings
                    .iter()
                    .rev()
                    .take(2)
                    .for_each(|&id| add([id; 2])),
                Reads::Round => self.rounds.iter().for_each(|_| add([0; 2])),
                Reads::RoundAndItsCount => self
                    .rounds
                    .iter()
                    .flat_map(Expr::fields)
                    .for_each(|id| add([id; 2])),
            }
        }
        counts.sort_by_key(|count| count.cost);
        counts
    }
}
