//! The expressions that may count an array's values or a repeat's rounds, each with its cost.

use crate::expr::{Expr, Op};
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

#[derive(Clone)]
pub(super) struct Count {
    pub expr: Expr,
    pub cost: u32,
    /// It is a sum of other counts, so two repeats in a row could stand for one with this count.
    pub is_sum: bool,
}

impl Scope {
    pub(super) fn counts(&self) -> Vec<Count> {
        let mut counts = Vec::new();
        let mut add =
            |expr: Expr, cost: u32, is_sum: bool| counts.push(Count { expr, cost, is_sum });
        let is_near = |at: usize| at < NEAR || at + NEAR >= self.numbers.len();
        let near = self.numbers.iter().enumerate().filter(|it| is_near(it.0));
        let near: Vec<_> = near.map(|it| *it.1).collect();
        let with = |op, left: &Expr, right: &Expr| Expr::binary(op, left.clone(), right.clone());
        let (two, three) = (Expr::Number(2), Expr::Number(3));
        for (at, &id) in near.iter().enumerate() {
            let n = Expr::Field(id);
            let again = u32::from(self.used.contains(&id));
            for (offset, cost) in [(0, 2), (-1, 4), (1, 6), (-2, 10), (2, 11)] {
                add(n.clone().plus(offset), cost + again, false);
            }
            for (offset, cost) in [(0, 6), (-1, 9), (1, 10), (-2, 11)] {
                add(
                    with(Op::Mul, &two, &n).plus(offset),
                    cost + again,
                    offset % 2 == 0,
                );
            }
            add(with(Op::Mul, &three, &n), 9, true);
            add(with(Op::Mul, &Expr::Number(4), &n), 11, false);
            add(with(Op::Mul, &n, &n), 9, false);
            add(with(Op::Div, &n, &two), 12, false);
            for (offset, cost) in [(0, 9), (-1, 11)] {
                add(with(Op::Pow, &two, &n).plus(offset), cost, false);
            }
            add(with(Op::Pow, &two, &n.clone().plus(1)).plus(-2), 14, false);
            for offset in [-1, 1] {
                add(
                    with(Op::Div, &with(Op::Mul, &n, &n.clone().plus(offset)), &two),
                    11,
                    false,
                );
            }
            for &earlier in &near[..at] {
                let m = Expr::Field(earlier);
                add(with(Op::Mul, &m, &n), 9, false);
                add(with(Op::Add, &m, &n), 10, true);
                add(with(Op::Sub, &m, &n), 12, false);
                add(with(Op::Sub, &m, &n).plus(1), 13, false);
            }
        }
        for &id in self.strings.iter().rev().take(2) {
            for (offset, cost) in [(0, 8), (-1, 10), (1, 11)] {
                add(Expr::Len(id).plus(offset), cost, false);
            }
        }
        if let Some(rounds) = &self.rounds {
            add(Expr::Round, 6, false);
            add(Expr::Round.plus(-1), 9, false);
            add(Expr::Round.plus(1), 9, false);
            add(with(Op::Mul, &two, &Expr::Round).plus(-1), 10, false);
            add(with(Op::Pow, &two, &Expr::Round.plus(-1)), 11, false);
            for id in rounds.fields() {
                let left = with(Op::Sub, &Expr::Field(id), &Expr::Round);
                add(left.clone(), 7, false);
                add(left.plus(1), 7, false);
            }
        }
        counts.sort_by_key(|count| count.cost);
        counts
    }
}
