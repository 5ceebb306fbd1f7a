//! `reachable(…)`, in graphs and in grids. The latest search is kept, so that asking about every
//! vertex costs one or two searches.

use super::Env;
use crate::graph::{Way, flood, reached};
use crate::input::Value;
use crate::syntax::{Endpoints, EvalError, NameId, Reachable};

#[derive(Clone, Debug)]
pub(super) struct Search {
    pub name: NameId,
    open: Vec<i128>,
    /// The question that it was made for.
    ends: [usize; 2],
    way: Way,
    reached: Vec<bool>,
}

/// Rows of letters or of numbers. Cells are numbered row by row, as if all rows were the longest.
pub(crate) struct Grid<'g> {
    rows: &'g Value,
    pub width: usize,
}

impl<'g> Grid<'g> {
    pub(crate) fn new(rows: &'g Value) -> Self {
        let lengths = rows.texts().iter().map(Vec::len);
        let numbers = rows.rows().iter().map(|row| row.numbers().len());
        let width = lengths.chain(numbers).fold(1, usize::max);
        Self { rows, width }
    }

    fn len(&self) -> usize {
        self.rows.len().saturating_mul(self.width)
    }

    pub(crate) fn get(&self, cell: usize) -> Option<i128> {
        let (row, column) = (cell / self.width, cell % self.width);
        match self.rows {
            Value::Texts(texts) => Some((*texts.get(row)?.get(column)?).into()),
            rows => rows.rows().get(row)?.numbers().get(column).copied(),
        }
    }

    pub(crate) fn reached(&self, root: usize, open: &[i128]) -> Vec<bool> {
        let is_open = |cell: &usize| self.get(*cell).is_some_and(|it| open.contains(&it));
        let root = if is_open(&root) { root } else { usize::MAX };
        flood(self.len(), root, |cell| {
            let column = cell % self.width;
            let left = (column > 0).then(|| cell - 1);
            let right = (column + 1 < self.width).then_some(cell + 1);
            let sides = [
                left,
                right,
                cell.checked_sub(self.width),
                Some(cell + self.width),
            ];
            sides.into_iter().flatten().filter(is_open)
        })
    }
}

impl Env<'_> {
    /// Where paths start, then each place that one must reach. A missing letter leaves none.
    pub(crate) fn endpoints(&mut self, path: &Reachable) -> Result<Vec<usize>, EvalError> {
        let ends = path.ends.iter().map(|end| self.eval(end));
        let ends = ends.collect::<Result<Vec<_>, _>>()?;
        self.part(&path.place)?;
        let position = |end: i128| usize::try_from(end).map_err(|_| EvalError::Subscript);
        if let Endpoints::Vertices { .. } = path.kind {
            return ends.into_iter().map(position).collect();
        }
        let grid = Grid::new(self.get(path.place.name));
        let steps = if path.kind == Endpoints::Letters {
            grid.len()
        } else {
            grid.rows.len() / 16
        };
        self.spend(steps as u128)?;
        let grid = &Grid::new(self.get(path.place.name));
        if let [from, to] = ends[..] {
            let holding = |letter| (0..grid.len()).filter(move |&it| grid.get(it) == Some(letter));
            let root = holding(from)
                .next()
                .filter(|_| holding(to).next().is_some());
            return Ok(root.map_or(Vec::new(), |root| {
                [root].into_iter().chain(holding(to)).collect()
            }));
        }
        let cells = ends.chunks(2).map(|end| {
            let (row, column) = (position(end[0])?, position(end[1])?);
            let cell =
                (row < grid.rows.len() && column < grid.width).then(|| row * grid.width + column);
            cell.filter(|&cell| grid.get(cell).is_some())
                .ok_or(EvalError::Subscript)
        });
        cells.collect()
    }

    pub(super) fn reachable(&mut self, path: &Reachable) -> Result<bool, EvalError> {
        let ends = self.endpoints(path)?;
        let [from, to, ..] = ends[..] else {
            return Ok(false);
        };
        let (name, is_directed) = (
            path.place.name,
            path.kind == Endpoints::Vertices { directed: true },
        );
        let has = |search: &Search, place: usize| search.reached.get(place) == Some(&true);
        let last = self
            .search
            .take()
            .filter(|it| it.name == name && it.open == path.open);
        let way = match &last {
            _ if !is_directed => Way::Both,
            Some(last)
                if last.ends[1] == to && (last.ends[0] != from || last.way == Way::Backward) =>
            {
                Way::Backward
            }
            _ => Way::Forward,
        };
        let side = usize::from(way == Way::Backward);
        let answers = |it: &Search| {
            it.way == way && (it.ends[side] == ends[side] || way == Way::Both && has(it, from))
        };
        let search = match last.filter(|last| answers(last)) {
            Some(search) => search,
            None => {
                let reached = self.search_from(path, ends[side], way)?;
                Box::new(Search {
                    name,
                    open: path.open.clone(),
                    ends: [from, to],
                    way,
                    reached,
                })
            }
        };
        let others = if side == 0 { &ends[1..] } else { &ends[..1] };
        let is_met = others.iter().all(|&other| has(&search, other));
        self.search = Some(search);
        Ok(is_met || (from == to && path.open.is_empty()))
    }

    fn search_from(
        &mut self,
        path: &Reachable,
        root: usize,
        way: Way,
    ) -> Result<Vec<bool>, EvalError> {
        let value = self.get(path.place.name);
        let (places, steps) = match value {
            Value::Edges(edges) => (
                edges
                    .as_flattened()
                    .iter()
                    .max()
                    .map_or(0, |&last| last as usize + 1),
                4 * edges.len(),
            ),
            rows => (Grid::new(rows).len(), 0),
        };
        self.spend(places as u128 + steps as u128)?;
        Ok(match self.get(path.place.name) {
            Value::Edges(edges) => reached(edges, places, root, way),
            rows => Grid::new(rows).reached(root, &path.open),
        })
    }
}
