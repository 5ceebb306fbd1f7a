//! An input as a tree of values that mirrors its format.

use std::collections::HashSet;

use crate::graph::Edge;
use crate::syntax::{Block, Item, Notation, Statement, Syntax};

/// One input of a format, as a tree of values. [`Format::write`](crate::Format::write) gives its
/// text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Input {
    values: Vec<Value>,
    extent: Extent,
    pub(crate) unchecked_line: Option<usize>,
}

/// How large an input is, in the two ways that can make a program slow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Extent {
    /// The number of values, a string counting its length.
    pub size: u64,
    /// The largest absolute value of a number, a decimal counting its whole part.
    pub magnitude: u128,
}

/// What one statement holds. A block's values line up with its statements, one for one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Value {
    /// For a literal or a `require`; in an environment, a name that has no value yet.
    #[default]
    Empty,
    Number(i128),
    Text(Vec<u8>),
    Numbers(Vec<i128>),
    Texts(Vec<Vec<u8>>),
    /// A grid: each row is `Numbers` or `Texts`.
    Rows(Vec<Value>),
    /// Vertices count from 0 here, however they are printed.
    Edges(Vec<Edge>),
    Rounds(Vec<Vec<Value>>),
    /// Which branch was taken (for an `if`, 0 when it holds), and that block's values.
    Branch(u32, Vec<Value>),
}

impl Value {
    /// An empty array of such items.
    pub(crate) fn row_for(item: &Item, capacity: usize) -> Self {
        match item {
            Item::Number(_) => Self::Numbers(Vec::with_capacity(capacity)),
            Item::Text(_) => Self::Texts(Vec::with_capacity(capacity)),
            Item::Graph(_) => Self::Edges(Vec::with_capacity(capacity)),
        }
    }

    /// How many letters, elements, rows, edges or rounds it has.
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Empty | Self::Number(_) | Self::Branch(..) => 0,
            Self::Text(letters) => letters.len(),
            Self::Numbers(numbers) => numbers.len(),
            Self::Texts(texts) => texts.len(),
            Self::Rows(rows) => rows.len(),
            Self::Edges(edges) => edges.len(),
            Self::Rounds(rounds) => rounds.len(),
        }
    }

    /// The same, with those of everything inside it.
    pub(crate) fn elements(&self) -> usize {
        let inner = match self {
            Self::Texts(texts) => texts.iter().map(Vec::len).sum(),
            Self::Rows(values) | Self::Branch(_, values) => values.iter().map(Self::elements).sum(),
            Self::Rounds(rounds) => rounds.iter().flatten().map(Self::elements).sum(),
            _ => 0,
        };
        self.len() + inner
    }

    /// The rows of a grid; anything else is its own only row.
    pub(crate) fn rows(&self) -> &[Self] {
        match self {
            Self::Rows(rows) => rows,
            _ => std::slice::from_ref(self),
        }
    }

    pub(crate) fn rows_mut(&mut self) -> &mut [Self] {
        match self {
            Self::Rows(rows) => rows,
            _ => std::slice::from_mut(self),
        }
    }

    /// The numbers of a single value or of one row.
    pub(crate) fn numbers(&self) -> &[i128] {
        match self {
            Self::Number(number) => std::slice::from_ref(number),
            Self::Numbers(numbers) => numbers,
            _ => &[],
        }
    }

    /// The strings of a single value or of one row.
    pub(crate) fn texts(&self) -> &[Vec<u8>] {
        match self {
            Self::Text(text) => std::slice::from_ref(text),
            Self::Texts(texts) => texts,
            _ => &[],
        }
    }
}

impl Input {
    pub(crate) fn new(syntax: &Syntax, values: Vec<Value>) -> Self {
        let mut extent = Extent::default();
        extent.add_block(&syntax.root, &values);
        Self {
            values,
            extent,
            unchecked_line: None,
        }
    }

    /// The values of the format's outermost block.
    pub(crate) fn values(&self) -> &[Value] {
        &self.values
    }

    /// The line of the format's `hidden` values, if reading this input neither found such values nor
    /// ruled them out in the steps that it may take. What they promise has then not been checked.
    pub fn unchecked_line(&self) -> Option<usize> {
        self.unchecked_line
    }

    /// How large this input is.
    pub fn extent(&self) -> Extent {
        self.extent
    }
}

impl Extent {
    /// The cap that lets every input through.
    pub const MAX: Self = Self {
        size: u64::MAX,
        magnitude: u128::MAX,
    };

    fn add_block(&mut self, block: &Block, values: &[Value]) {
        for (statement, value) in block.statements.iter().zip(values) {
            match (statement, value) {
                (Statement::Field(field), _) if field.is_printed() => {
                    for row in value.rows() {
                        self.add_row(&field.item, row);
                    }
                }
                (Statement::Literal(_), _) => self.size += 1,
                (Statement::Repeat(repeat), Value::Rounds(rounds)) => {
                    for round in rounds {
                        self.add_block(&repeat.body, round);
                    }
                }
                (Statement::Choice(choice), Value::Branch(taken, values)) => {
                    if let Some(branch) = choice.branches.get(*taken as usize) {
                        self.add_block(branch, values);
                    }
                }
                _ => {}
            }
        }
    }

    fn add_row(&mut self, item: &Item, row: &Value) {
        let (size, magnitude) = match (item, row) {
            (Item::Number(number), _) => {
                let numbers = row.numbers();
                let values = numbers
                    .iter()
                    .filter(|&&it| number.notation.word(it).is_none());
                let largest = values.map(|value| value.unsigned_abs()).max();
                let magnitude = match number.notation {
                    Notation::Integer | Notation::Mixed(..) => largest,
                    Notation::Decimal(places) => largest.map(|units| units / 10u128.pow(places)),
                    Notation::Words(_) => None,
                };
                (numbers.len(), magnitude)
            }
            (Item::Graph(graph), Value::Edges(edges)) => {
                let last = edges.as_flattened().iter().max();
                let printed = last.map(|&vertex| u128::from(vertex) + u128::from(graph.first));
                (2 * edges.len(), printed)
            }
            _ => (row.texts().iter().map(Vec::len).sum(), None),
        };
        self.size += size as u64;
        self.magnitude = self.magnitude.max(magnitude.unwrap_or(0));
    }
}

/// The first element, counting through all the rows, that equals an earlier one.
pub(crate) fn first_repeat(rows: &[Value]) -> Option<usize> {
    let numbers = || rows.iter().flat_map(Value::numbers).copied();
    let Some((low, high)) = numbers().min().zip(numbers().max()) else {
        let mut seen = HashSet::new();
        return rows
            .iter()
            .flat_map(Value::texts)
            .position(|text| !seen.insert(text));
    };
    let words = high.abs_diff(low) / 64 + 1;
    if words <= rows.iter().map(Value::len).sum::<usize>() as u128 {
        let mut seen = vec![0u64; words as usize];
        return numbers().position(|number| {
            let offset = number.abs_diff(low) as usize;
            let (word, bit) = (&mut seen[offset / 64], 1 << (offset % 64));
            std::mem::replace(word, *word | bit) & bit != 0
        });
    }
    // Sorting the low halves is much quicker than hashing, and nearly always settles it.
    let mut halves: Vec<u64> = numbers().map(|number| number as u64).collect();
    halves.sort_unstable();
    halves.windows(2).find(|pair| pair[0] == pair[1])?;
    let mut seen = HashSet::new();
    numbers().position(|number| !seen.insert(number))
}
