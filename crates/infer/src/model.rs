//! A format while it is being worked out.
//!
//! A *shape* is a tree of lines, repeats and alternatives. A *field* is a named place on a line,
//! for one value or for an array. Whatever is `None` in a field is still open, and is filled from
//! the examples. Columns, grids and graphs are no nodes of their own: each is a repeat of one
//! line, printed in another [`Form`].

use std::ops::{Index, IndexMut};

use crate::expr::Expr;
pub(crate) use crate::expr::FieldId;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Shape {
    pub fields: Vec<Field>,
    pub root: Vec<Node>,
}

#[derive(Clone, Debug, PartialEq)]
#[expect(clippy::large_enum_variant, reason = "a model has a few dozen nodes")]
pub(crate) enum Node {
    Line(Vec<Entry>),
    Repeat(Repeat),
    /// Alternatives that each open with a line. The first whose line matches is taken.
    OneOf(Vec<Vec<Node>>),
    Require(Condition),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Entry {
    Field(FieldId),
    /// One word that stands for itself. An empty one, alone, is an empty line.
    Literal(String),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Condition {
    pub expr: Expr,
    /// Where it comes from, printed as a comment.
    pub note: String,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Repeat {
    pub rounds: Rounds,
    pub body: Vec<Node>,
    /// No two rounds are equal.
    pub distinct: bool,
    /// No two rounds agree in both of these fields. The repeat is then printed as a block.
    pub distinct_pair: Option<[FieldId; 2]>,
    pub form: Form,
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Rounds {
    Count(Expr),
    /// Up to a closing line, or with none to the end of the input.
    Until {
        closing: Option<String>,
        low: Option<Expr>,
        high: Option<Expr>,
    },
}

/// How a repeat is printed. The last two need a count, and a body of one line of fields.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Form {
    /// As arrays where the line has one field or its fields' promises need that, else as a block.
    #[default]
    Any,
    /// As `lines`, `columns` or a grid, so that a later condition can name the arrays.
    Arrays,
    /// The first two fields are an edge's ends, and the rest its weights.
    Graph(Graph),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Graph {
    pub vertices: Expr,
    pub is_tree: bool,
    /// As they are printed: `connected`, `directed`, `from 0`.
    pub traits: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Field {
    pub name: Option<String>,
    /// How many values it has on its line, if it is an array there.
    pub count: Option<Expr>,
    pub kind: Option<Kind>,
    /// The bounds of a number, or of a string's length.
    pub low: Option<Expr>,
    pub high: Option<Expr>,
    /// Integers allowed beside the range, as the -1 of `-1 | 1..n`.
    pub also: Vec<i128>,
    /// Words allowed in place of an integer.
    pub or_words: Vec<String>,
    /// The digits that an integer is padded to with zeros, or 0.
    pub padded: usize,
    /// The least and the greatest length of an array of [`Expr::Rest`].
    pub lengths: (i128, i128),
    /// What stands between an array's values in place of a space.
    pub joined: Option<char>,
    /// These two hold along the array. For a single value, they hold down the rows of its repeat.
    pub distinct: bool,
    pub order: Option<Order>,
    /// Where its range and promises come from, printed as a comment.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Kind {
    /// Looks like a number. The examples settle whether it is an integer, a decimal or digits.
    Numeric,
    Integer,
    /// One of these integers.
    Integers(Vec<i128>),
    Real {
        places: Option<u32>,
    },
    /// One word. An alphabet lists its letters one by one.
    String {
        alphabet: Option<Vec<u8>>,
    },
    /// The rest of the line.
    Text {
        alphabet: Option<Vec<u8>>,
    },
    Digits,
    /// Balanced, of these pairs: `()[]`.
    Brackets(String),
    Words(Vec<String>),
    Permutation {
        from_zero: bool,
    },
    /// One word made of these parts, as `12:05` is. A field among them is on no line of its own.
    Joined(Vec<Entry>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Order {
    Ascending,
    Descending,
}

impl Shape {
    /// Adds a field, which the caller then puts on a line.
    pub(crate) fn add(&mut self, field: Field) -> FieldId {
        self.fields.push(field);
        self.fields.len() - 1
    }

    /// The innermost repeat around a field.
    pub(crate) fn repeat_around(&mut self, id: FieldId) -> Option<&mut Repeat> {
        fn within(nodes: &mut [Node], id: FieldId) -> Option<&mut Repeat> {
            match nodes.iter_mut().find(|node| node.fields().contains(&id))? {
                Node::Repeat(repeat) => match within(&mut repeat.body, id).is_some() {
                    true => within(&mut repeat.body, id),
                    false => Some(repeat),
                },
                Node::OneOf(branches) => branches.iter_mut().find_map(|it| within(it, id)),
                Node::Line(_) | Node::Require(_) => None,
            }
        }
        within(&mut self.root, id)
    }

    /// The block that holds a field's line, or the one so many levels further out, and the
    /// position in it of the node with the field.
    pub(crate) fn block_around(
        &mut self,
        id: FieldId,
        levels: usize,
    ) -> Option<(&mut Vec<Node>, usize)> {
        fn depth(nodes: &[Node], id: FieldId) -> Option<usize> {
            nodes.iter().find_map(|node| match node {
                Node::Repeat(repeat) => Some(depth(&repeat.body, id)? + 1),
                Node::OneOf(branches) => Some(branches.iter().find_map(|it| depth(it, id))? + 1),
                _ => node.fields().contains(&id).then_some(0),
            })
        }
        let holds = |node: &Node| node.fields().contains(&id);
        let steps = depth(&self.root, id)?.saturating_sub(levels);
        let mut block = &mut self.root;
        for _ in 0..steps {
            block = match block.iter_mut().find(|node| holds(node))? {
                Node::Repeat(repeat) => &mut repeat.body,
                Node::OneOf(branches) => branches.iter_mut().find(|it| it.iter().any(holds))?,
                Node::Line(_) | Node::Require(_) => return None,
            };
        }
        let at = block.iter().position(holds)?;
        Some((block, at))
    }
}

impl Index<FieldId> for Shape {
    type Output = Field;

    fn index(&self, id: FieldId) -> &Field {
        &self.fields[id]
    }
}

impl IndexMut<FieldId> for Shape {
    fn index_mut(&mut self, id: FieldId) -> &mut Field {
        &mut self.fields[id]
    }
}

impl Node {
    pub(crate) fn line(fields: impl IntoIterator<Item = FieldId>) -> Self {
        Self::Line(fields.into_iter().map(Entry::Field).collect())
    }

    pub(crate) fn repeat(rounds: Rounds, body: Vec<Self>) -> Self {
        Self::Repeat(Repeat {
            rounds,
            body,
            distinct: false,
            distinct_pair: None,
            form: Form::Any,
            notes: Vec::new(),
        })
    }

    pub(crate) fn require(expr: Expr, note: impl Into<String>) -> Self {
        let note = note.into();
        Self::Require(Condition { expr, note })
    }

    /// Calls `visit` on this node, and then on every node inside it.
    pub(crate) fn walk<'n>(&'n self, visit: &mut impl FnMut(&'n Self)) {
        visit(self);
        match self {
            Self::Repeat(repeat) => repeat.body.iter().for_each(|node| node.walk(visit)),
            Self::OneOf(branches) => branches.iter().flatten().for_each(|node| node.walk(visit)),
            Self::Line(_) | Self::Require(_) => {}
        }
    }

    /// The fields of this node and of those inside it, in order.
    pub(crate) fn fields(&self) -> Vec<FieldId> {
        let mut fields = Vec::new();
        self.walk(&mut |node| {
            if let Self::Line(entries) = node {
                fields.extend(entries.iter().filter_map(Entry::field));
            }
        });
        fields
    }
}

impl Entry {
    pub(crate) fn field(&self) -> Option<FieldId> {
        match self {
            Self::Field(id) => Some(*id),
            Self::Literal(_) => None,
        }
    }
}

impl Rounds {
    pub(crate) fn until(closing: Option<String>) -> Self {
        Self::Until {
            closing,
            low: None,
            high: None,
        }
    }
}

impl Repeat {
    /// The fields of its body, if it has a count and the body is one line that holds only fields.
    pub(crate) fn row(&self) -> Option<Vec<FieldId>> {
        match (&self.rounds, &self.body[..]) {
            _ if self.distinct_pair.is_some() => None,
            (Rounds::Count(_), [Node::Line(entries)]) => entries.iter().map(Entry::field).collect(),
            _ => None,
        }
    }
}
