//! Repairs for conditions that no single cell can be solved for: paths, long numbers, and the gcd,
//! xor and number of different values of an array. Each gives none if it has nothing to offer.

use std::collections::BTreeSet;

use num_bigint::BigInt;

use super::DrawState;
use crate::domain::Domain;
use crate::env::Grid;
use crate::graph::{Way, reached};
use crate::input::Value;
use crate::syntax::{Endpoints, Expr, Field, Fold, Item, Op, Place, Reachable, TextKind};

impl<'f> DrawState<'f, '_> {
    /// Turns around the edge that a condition reads, if that makes it hold.
    pub(super) fn flip_edge(&mut self, field: &Field, condition: &Expr) -> Option<()> {
        let mut place = None;
        condition.walk(&mut |part| match part {
            Expr::Cell(it) if it.name == field.name && matches!(field.item, Item::Graph(_)) => {
                place = Some(it)
            }
            _ => {}
        });
        let [edge, ..] = self.cell(place?)?;
        let flip = |state: &mut Self| match state.lookahead.env.get_mut(field.name) {
            Value::Edges(edges) => edges.get_mut(edge as usize).map(|edge| edge.reverse()),
            _ => None,
        };
        flip(self)?;
        if self.lookahead.may_hold(condition) {
            Some(())
        } else {
            flip(self).and(None)
        }
    }

    /// Makes a path exist, or in a graph cease to exist.
    pub(super) fn connect(
        &mut self,
        field: &Field,
        path: &Reachable,
        is_wanted: bool,
    ) -> Option<()> {
        let ends = self
            .lookahead
            .env
            .endpoints(path)
            .ok()
            .filter(|_| path.place.name == field.name)?;
        let Endpoints::Vertices { directed } = path.kind else {
            return is_wanted.then(|| self.clear_way(field, path, &ends))?;
        };
        // Two vertices trade numbers, which keeps the graph's shape.
        let vertices = self.domain(field).ok()?.len() as usize;
        let Value::Edges(edges) = self.lookahead.env.get_mut(field.name) else {
            return None;
        };
        let (from, to) = (ends[0], ends[1]);
        self.lookahead.work += (vertices + 4 * edges.len()) as u64;
        if from.max(to) >= vertices || vertices > 64 * edges.len() + (1 << 20) {
            return None;
        }
        let swap = |edges: &mut [[u32; 2]], pair: [usize; 2]| {
            for end in edges
                .as_flattened_mut()
                .iter_mut()
                .filter(|end| pair.contains(&(**end as usize)))
            {
                *end ^= (pair[0] ^ pair[1]) as u32;
            }
        };
        if is_wanted
            && !edges
                .iter()
                .any(|edge| edge[0] as usize == from && edge[1] != edge[0])
        {
            let start = edges.get(self.random.index(edges.len()))?[0] as usize;
            swap(edges, [from, start]);
        }
        let seen = reached(
            edges,
            vertices,
            from,
            if directed { Way::Forward } else { Way::Both },
        );
        let others: Vec<_> = (0..vertices)
            .filter(|&it| it != from && seen[it] == is_wanted)
            .collect();
        swap(edges, [to, *others.get(self.random.index(others.len()))?]);
        Some(())
    }

    /// Opens a random staircase of cells from each later end toward the first.
    fn clear_way(&mut self, field: &Field, path: &Reachable, ends: &[usize]) -> Option<()> {
        let (&root, grid) = (ends.first()?, Grid::new(self.lookahead.env.get(field.name)));
        let (width, mut seen) = (grid.width, grid.reached(root, &path.open));
        self.lookahead.work += seen.len() as u64;
        for &end in ends {
            let mut at = end;
            while !std::mem::replace(&mut seen[at], true) {
                let (row, column) = ((at / width) as u32, (at % width) as u32);
                let cell = if field.axes.len() == 2 {
                    [row, column, 0]
                } else {
                    [0, row, column]
                };
                if !path.open.contains(&self.read(field, cell)?) {
                    let open = self
                        .cell_domain(field, cell)?
                        .contains(path.open[0])
                        .then_some(path.open[0]);
                    self.store(field, cell, open?)?;
                }
                let (rows, columns) = (
                    (at / width).abs_diff(root / width),
                    (at % width).abs_diff(root % width),
                );
                at = match self.random.index(rows + columns) < rows {
                    _ if at == root => at,
                    true if at > root => at - width,
                    true => at + width,
                    false if at % width > root % width => at - 1,
                    false => at + 1,
                };
            }
        }
        Some(())
    }

    /// Solves for one long number as if the comparison were linear in it, and tries the numbers next
    /// to that solution, and one modulus away.
    pub(super) fn satisfy_exactly(&mut self, field: &'f Field, comparison: &Expr) -> Option<()> {
        let (Expr::Binary(_, left, right), Item::Text(text)) = (comparison, &field.item) else {
            return None;
        };
        let (mut number, mut modulus) = (None, &Expr::Const(1));
        comparison.walk(&mut |part| match part {
            Expr::Digits(place) if place.name == field.name => number = Some((part, place)),
            Expr::Binary(Op::Rem, _, divisor) => modulus = divisor,
            _ => {}
        });
        let ((number, place), gap) = (number?, Expr::Binary(Op::Sub, left.clone(), right.clone()));
        let [row, element, _] = self.cell(place)?.map(|level| level as usize);
        let lengths = self.domain_at(field, row, element).ok()?;
        let env = &mut self.lookahead.env;
        let steps = env.steps_left;
        let (now, modulus, before) = (
            env.exact(number).ok()?,
            env.exact(modulus).ok()?,
            env.exact(&gap).ok()?,
        );
        let mut set = |value: &BigInt, probe: &Expr| {
            let old = match &mut env.get_mut(field.name).rows_mut()[row] {
                Value::Texts(texts) => &mut texts[element],
                Value::Text(old) => old,
                _ => return None,
            };
            let width = if text.kind == TextKind::Digits {
                0
            } else {
                lengths.low.max(0) as usize
            };
            let digits = value.to_string();
            *old = ["0".repeat(width.saturating_sub(digits.len())), digits]
                .concat()
                .into_bytes();
            let is_valid = lengths.contains(old.len() as i128) && text.first_invalid(old).is_none();
            env.steps_left = steps;
            Some((is_valid, env.exact(probe).ok()?))
        };
        let slope = set(&(&now + 1), &gap)?.1 - &before;
        let solution = if slope == BigInt::ZERO {
            now.clone()
        } else {
            &now - before / slope
        };
        let nearby =
            [BigInt::ZERO, (-1).into(), 1.into(), -&modulus, modulus].map(|step| &solution + step);
        let is_met = nearby
            .iter()
            .any(|value| set(value, comparison) == Some((true, 1.into())));
        if !is_met {
            set(&now, &Expr::Const(0));
        }
        env.steps_left = steps;
        self.lookahead.work += now.bits();
        is_met.then_some(())
    }

    pub(super) fn adjust_fold(
        &mut self,
        field: &'f Field,
        (fold, place): (Fold, &Place),
        (part, condition): (&Expr, &Expr),
        now: i128,
    ) -> Option<()> {
        let mut cells = self.cells(field, place)?;
        self.random.shuffle(&mut cells);
        let domain = self.cell_domain(field, *cells.first()?)?;
        let results = match fold {
            Fold::Gcd => Domain::new(1, domain.high),
            Fold::Xor => Domain::new(0, domain.high.saturating_mul(2)),
            _ => Domain::new(1, domain.len().min(cells.len() as u128) as i128),
        };
        let target = self.target(part, condition, &results, &results, now)?;
        if fold == Fold::Xor {
            let mut changed = cells
                .iter()
                .filter_map(|&cell| Some((cell, self.read(field, cell)? ^ now ^ target)));
            let (cell, value) = changed
                .find(|it| domain.contains(it.1))
                .filter(|_| !field.positional)?;
            return self.store(field, cell, value);
        }
        let (mut kept, mut seen, mut unused) = (Vec::new(), BTreeSet::new(), 0..domain.len());
        for (rank, &cell) in cells.iter().enumerate() {
            let (old, missing) = (
                self.read(field, cell)?,
                (target as usize).wrapping_sub(kept.len()),
            );
            let value = match fold {
                // Two neighbouring multiples have no greater divisor.
                Fold::Gcd => {
                    let multiple = if rank == 1 {
                        kept[0]
                    } else {
                        old - old.rem_euclid(target)
                    };
                    let steps = if rank == 1 { [-1, 1, 0] } else { [0, 1, -1] };
                    steps
                        .into_iter()
                        .filter_map(|it| multiple.checked_add(it * target))
                        .find(|&it| domain.contains(it))?
                }
                _ if missing == 0 && !seen.contains(&old) => self.random.pick(&kept),
                _ if missing == cells.len() - rank && seen.contains(&old) => unused
                    .by_ref()
                    .map(|it| domain.nth(it))
                    .find(|it| !seen.contains(it))?,
                _ => old,
            };
            kept.extend(seen.insert(value).then_some(value));
            self.cell_domain(field, cell)?
                .contains(value)
                .then(|| self.store(field, cell, value))??;
        }
        Some(())
    }
}
