//! Names as statements choose them: `n` and `m` for counts, `a` for an array, `l` and `r` for ends.

use super::values::{Values, is_string};
use crate::expr::Expr;
use crate::model::{Entry, FieldId, Kind, Node, Rounds, Shape};

/// Names every field that has none. `ordered` has the pairs on one line of which one bounds the other.
pub(super) fn choose(shape: &mut Shape, values: &Values, ordered: &[[FieldId; 2]]) {
    let taken = shape
        .fields
        .iter()
        .filter_map(|field| field.name.clone())
        .collect();
    let root = shape.root.clone();
    let mut namer = Namer {
        shape,
        values,
        ordered,
        taken,
    };
    namer.counts(&root);
    namer.block(&root);
}

struct Namer<'n, 'a> {
    shape: &'n mut Shape,
    values: &'n Values<'a>,
    ordered: &'n [[FieldId; 2]],
    taken: Vec<String>,
}

impl Namer<'_, '_> {
    /// Gives the fields the first set of names that is free, numbering the first set if none is.
    fn name(&mut self, fields: &[FieldId], sets: &[&str]) {
        if fields.iter().any(|&id| self.shape[id].name.is_some()) {
            return;
        }
        let numbered = |set: &str, number: &str| {
            set.split(' ')
                .map(|name| format!("{name}{number}"))
                .collect::<Vec<_>>()
        };
        let sets = sets
            .iter()
            .map(|set| numbered(set, ""))
            .chain((2..).map(|it| numbered(sets[0], &it.to_string())));
        let mut free = sets.filter(|set| set.iter().all(|name| !self.taken.contains(name)));
        for (&id, name) in fields.iter().zip(free.next().unwrap_or_default()) {
            self.taken.push(name.clone());
            self.shape[id].name = Some(name);
        }
    }

    fn counts(&mut self, root: &[Node]) {
        let mut roles = Vec::new();
        for (at, node) in root.iter().enumerate() {
            if let Node::Repeat(repeat) = node
                && let Rounds::Count(Expr::Field(id)) = repeat.rounds
            {
                let is_only_use = self.values.counts.iter().filter(|&&it| it == id).count() == 1;
                match &repeat.body[..] {
                    [Node::OneOf(_)] if is_only_use => roles.push((id, "q")),
                    [_, _, ..] if at == 1 && root[0].fields() == [id] && is_only_use => {
                        roles.push((id, "t"))
                    }
                    _ => {}
                }
            }
        }
        for (id, name) in roles {
            self.name(&[id], &[name, "n"]);
        }
        for id in self
            .values
            .placed()
            .filter(|id| self.values.counts.contains(id))
        {
            let site = &self.values.sites[id];
            match is_string(self.shape, id) {
                true => {}
                false if site.is_row => self.name(&[id], &["k", "c"]),
                false => self.name(&[id], &["n", "m", "q", "k", "p"]),
            }
        }
    }

    fn block(&mut self, nodes: &[Node]) {
        for node in nodes {
            match node {
                Node::Line(_) => self.line(&node.fields()),
                Node::Repeat(repeat) => self.block(&repeat.body),
                Node::OneOf(branches) => {
                    let before = self.taken.clone();
                    let mut after = Vec::new();
                    for branch in branches {
                        self.taken.clone_from(&before);
                        self.block(branch);
                        after.append(&mut self.taken);
                    }
                    self.taken = after;
                }
                Node::Require(_) => {}
            }
        }
    }

    fn line(&mut self, line: &[FieldId]) {
        let Some(site) = line.first().map(|&id| &self.values.sites[id]) else {
            return;
        };
        let is_number = |shape: &Shape, id: FieldId| {
            shape[id].count.is_none()
                && matches!(
                    shape[id].kind,
                    Some(Kind::Integer | Kind::Integers(_) | Kind::Real { .. })
                )
        };
        let is_inside =
            site.depth > 0 && (site.is_row || site.is_branch || self.values.counts.is_empty());
        for pair in line
            .windows(2)
            .filter(|pair| self.ordered.contains(&[pair[0], pair[1]]))
        {
            if is_inside || line.len() == 2 {
                self.name(pair, &["l r", "low high"]);
            }
        }
        let numbers: Vec<_> = line
            .iter()
            .copied()
            .filter(|&id| is_number(self.shape, id) && self.shape[id].name.is_none())
            .collect();
        match numbers.len() {
            1 if site.is_row && line.len() == 1 => self.name(&numbers, &["a", "b", "c", "d"]),
            2 if is_inside => self.name(&numbers, &["x y", "u v", "a b", "c d"]),
            3 if is_inside => self.name(&numbers, &["x y z", "u v w", "a b c"]),
            4 if is_inside => self.name(&numbers, &["a b c d", "x y z w"]),
            _ => {}
        }
        let has_counts = !self.values.counts.is_empty();
        let is_alone = self.values.placed().count() == 1;
        for &id in line {
            let field = self.shape[id].clone();
            let is_array = field.count.is_some();
            let names: &[&str] = match &field.kind {
                Some(Kind::Joined(parts)) => {
                    self.parts(parts);
                    &["word"]
                }
                Some(Kind::Words(_)) => &["word", "kind"],
                Some(Kind::Text { .. }) => &["line", "phrase"],
                Some(Kind::String { .. })
                    if site.is_row && line.len() == 1 && field.low == field.high && !is_array =>
                {
                    &["rows", "grid"]
                }
                Some(Kind::String { .. } | Kind::Brackets(_)) => &["s", "t", "w"],
                _ if is_array && site.is_row && line.len() == 1 => &["g", "h"],
                _ if is_array => &["a", "b", "c", "d", "e", "f"],
                _ if is_inside => &["x", "y", "z", "w", "v", "u"],
                _ if is_alone => &["n"],
                _ if has_counts && self.taken.iter().all(|it| it != "n") => &["n"],
                _ if has_counts => &["k", "x", "y", "z", "w", "v", "u", "p"],
                _ => &[
                    "a", "b", "c", "d", "e", "f", "g", "h", "k", "p", "x", "y", "z",
                ],
            };
            self.name(&[id], names);
        }
    }

    fn parts(&mut self, parts: &[Entry]) {
        let fields: Vec<_> = parts.iter().filter_map(Entry::field).collect();
        let is_time = parts
            .iter()
            .all(|it| matches!(it, Entry::Field(_)) || *it == Entry::Literal(":".to_owned()));
        if is_time && (2..=3).contains(&fields.len()) && self.shape[fields[1]].padded == 2 {
            self.name(&fields, &["hh mm ss"]);
        }
        for id in fields {
            match self.shape[id].kind {
                Some(Kind::Integer | Kind::Integers(_)) => self.name(&[id], &["x", "y", "z", "w"]),
                _ => self.name(&[id], &["s", "t", "c"]),
            }
        }
    }
}
