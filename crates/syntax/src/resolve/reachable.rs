//! The arguments of `reachable` and `connected`.

use super::expr::{Typed, word_position};
use super::scope::Unit;
use super::{Resolved, Resolver};
use crate::parse::ast::Term;
use crate::syntax::{Endpoints, Expr, Op, Reachable};

impl Resolver<'_> {
    /// None if the arguments are of no known form.
    pub(super) fn reachable(
        &mut self,
        whole: &Term,
        arguments: &[&Term],
    ) -> Resolved<Option<Expr>> {
        let Typed::Whole(place, unit, axes) = self.typed(whole)? else {
            return Ok(None);
        };
        let is_grid = place.subscripts.is_empty()
            && matches!((&unit, axes), (Unit::Text(..), 1) | (Unit::Number(_), 2));
        let (kind, ends, open) = match (&unit, arguments) {
            (Unit::Graph(directed, first), [from, to]) => {
                let vertex = |end| Expr::binary(Op::Sub, end, Expr::Const((*first).into()));
                let ends = vec![vertex(self.integer(from)?), vertex(self.integer(to)?)];
                (
                    Endpoints::Vertices {
                        directed: *directed,
                    },
                    ends,
                    Vec::new(),
                )
            }
            (_, [from, to, open]) if is_grid => {
                let [from, to, open] = [from, to, open].map(|term| self.cells(&unit, term));
                let (from, to) = (from?, to?);
                let (&[from], &[to]) = (&from[..], &to[..]) else {
                    return Ok(None);
                };
                (
                    Endpoints::Letters,
                    vec![Expr::Const(from), Expr::Const(to)],
                    [open?, vec![from, to]].concat(),
                )
            }
            (_, [ends @ .., open]) if is_grid && ends.len() == 4 => {
                let ends = ends
                    .iter()
                    .map(|end| self.integer(end))
                    .collect::<Resolved<_>>()?;
                (Endpoints::Cells, ends, self.cells(&unit, open)?)
            }
            _ => return Ok(None),
        };
        Ok(Some(Expr::Reachable(Box::new(Reachable {
            place,
            kind,
            ends,
            open,
        }))))
    }

    /// What cells may hold: each letter of a text in quotes, a word, or a constant.
    fn cells(&mut self, unit: &Unit, term: &Term) -> Resolved<Vec<i128>> {
        match (unit, self.typed(term)?) {
            (Unit::Text(..), Typed::Quoted(text)) if !text.is_empty() => {
                Ok(text.bytes().map(i128::from).collect())
            }
            (Unit::Number(notation), Typed::Quoted(word)) => {
                let (first, words) = notation.words();
                Ok(vec![first + word_position(&word, words, &term.span)?])
            }
            (Unit::Number(_), Typed::Number(Expr::Const(number), 0)) => Ok(vec![number]),
            (_, other) => Err(other.mismatch(
                &term.span,
                "letters of the grid in quotes, or one of its numbers",
            )),
        }
    }
}
