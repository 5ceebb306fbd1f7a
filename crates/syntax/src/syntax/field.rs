//! A field: what its values may be, and how they are laid out.

use std::cmp::Ordering;

use super::{Expr, Graph, NameId, TotalId};

#[derive(Debug)]
pub struct Field {
    pub name: NameId,
    /// None for a single value or a graph, one for an array, two for a grid (rows first).
    pub axes: Vec<Axis>,
    pub item: Item,
    pub distinct: Distinct,
    /// The order of an array, or of each row of a grid.
    pub order: Order,
    pub layout: Layout,
    /// Whether the bounds of a value depend on its position.
    pub positional: bool,
    pub is_hidden: bool,
    /// What stands in place of a space between its values, or between the values of each line.
    pub joiner: Option<String>,
    /// Whether the next value of its line follows without a space.
    pub joins_next: bool,
    /// Whether what follows a value could be taken for more of it, so that only its width ends it.
    pub ends_by_width: bool,
    /// Set when a later `require` holds only for a key that a table already has.
    pub key: Option<KeyPart>,
}

/// One subscript of a table's key.
#[derive(Clone, Copy, Debug)]
pub struct KeyPart {
    pub var: TotalId,
    pub position: usize,
    /// Whether it is declared before the key's other part.
    pub is_first: bool,
}

impl Field {
    /// One with no modifiers, which has yet to be given its place on a line.
    pub fn new(name: NameId, axes: Vec<Axis>, item: Item) -> Self {
        Self {
            name,
            axes,
            item,
            distinct: Distinct::No,
            order: Order::Any,
            layout: Layout::Beside,
            positional: false,
            is_hidden: false,
            joiner: None,
            joins_next: false,
            ends_by_width: false,
            key: None,
        }
    }

    /// The ends of its ranges.
    pub fn bounds(&self) -> impl Iterator<Item = &Expr> {
        self.item.ranges().iter().flat_map(Range::ends)
    }

    pub fn is_printed(&self) -> bool {
        !self.is_hidden && !matches!(self.layout, Layout::Length { .. })
    }

    /// Whether a value may end without a space after it.
    pub fn is_joined(&self) -> bool {
        self.joins_next || self.joiner.is_some()
    }

    /// Its lengths, and a graph's two counts.
    pub fn counts(&self) -> impl Iterator<Item = &Expr> {
        let graph = match &self.item {
            Item::Graph(graph) => Some([&graph.vertices, &graph.edges]),
            _ => None,
        };
        self.axes
            .iter()
            .map(|axis| &axis.length)
            .chain(graph.into_iter().flatten())
    }

    /// Whether it starts lines of its own.
    pub fn takes_lines(&self) -> bool {
        matches!(self.layout, Layout::Grid | Layout::Lines { .. })
    }
}

#[derive(Clone, Debug)]
pub struct Axis {
    pub length: Expr,
    /// The name that counts along the axis, and its first value.
    pub index: Option<(NameId, Expr)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Distinct {
    No,
    /// Over the whole array or grid.
    All,
    /// Within each row of a grid.
    Rows,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    Any,
    Ascending,
    Descending,
}

impl Order {
    pub fn sort(self, numbers: &mut [i128]) {
        match self {
            Self::Any => {}
            Self::Ascending => numbers.sort_unstable(),
            Self::Descending => numbers.sort_unstable_by(|left, right| right.cmp(left)),
        }
    }

    pub fn sort_texts(self, kind: TextKind, texts: &mut [Vec<u8>]) {
        if self != Self::Any {
            texts.sort_unstable_by(|left, right| self.compare_texts(kind, left, right));
        }
    }

    /// `Greater` when `left` cannot stand before `right`.
    pub fn compare_texts(self, kind: TextKind, left: &[u8], right: &[u8]) -> Ordering {
        match self {
            Self::Any => Ordering::Equal,
            Self::Ascending => kind.compare(left, right),
            Self::Descending => kind.compare(right, left),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// On the current line.
    Inline { ends_line: bool },
    /// Not printed: it counts the next field's values, after which its line has `trailing` more.
    Length { trailing: usize },
    /// A line for each row.
    Grid,
    /// A line for each element, shared with the next `beside` statements: arrays of equal length.
    Lines { beside: usize },
    /// Printed by the [`Layout::Lines`] field before it.
    Beside,
}

#[derive(Debug)]
pub enum Item {
    Number(Number),
    Text(Text),
    Graph(Graph),
}

impl Item {
    /// The ranges of a number, or the range of a string's length.
    pub fn ranges(&self) -> &[Range] {
        match self {
            Self::Number(number) => &number.ranges,
            Self::Text(text) => std::slice::from_ref(&text.length),
            Self::Graph(_) => &[],
        }
    }
}

#[derive(Debug)]
pub struct Number {
    /// A value lies in one of these; nearly always there is just one.
    pub ranges: Vec<Range>,
    pub notation: Notation,
    /// The fewest digits before the point; zeros make up the rest.
    pub width: usize,
    /// Whether a number that is not negative has a `+`.
    pub is_signed: bool,
    /// Repeats what the `require` after its line says, so that arrays need no search for primes.
    pub is_prime: bool,
}

impl Number {
    pub fn new(ranges: Vec<Range>, notation: Notation) -> Self {
        Self {
            ranges,
            notation,
            width: 0,
            is_signed: false,
            is_prime: false,
        }
    }

    /// How many digits a value has before its point, with the padding.
    pub fn digits(&self, value: i128) -> usize {
        let whole = value.unsigned_abs() / 10u128.pow(self.notation.places());
        self.width.max(whole.max(1).ilog10() as usize + 1)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Notation {
    Integer,
    /// The value counts units of the last of this many decimal places.
    Decimal(u32),
    /// The value is a position in this list.
    Words(Vec<String>),
    /// An integer, except that the lowest values, from this one up, stand for these words.
    Mixed(i128, Vec<String>),
}

impl Notation {
    /// The value of its first word, and the words.
    pub fn words(&self) -> (i128, &[String]) {
        match self {
            Self::Words(words) => (0, words),
            Self::Mixed(first, words) => (*first, words),
            _ => (0, &[]),
        }
    }

    /// The word that a value stands for, if it stands for one.
    #[inline]
    pub fn word(&self, value: i128) -> Option<&String> {
        let (first, words) = self.words();
        words.get(usize::try_from(value.checked_sub(first)?).ok()?)
    }

    pub fn places(&self) -> u32 {
        match self {
            Self::Decimal(places) => *places,
            _ => 0,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Range {
    pub low: Bound,
    pub high: Bound,
}

impl Range {
    pub fn point(value: i128, text: String) -> Self {
        let expr = Expr::Const(value);
        let high = Bound { expr, text };
        Self {
            low: high.clone(),
            high,
        }
    }

    pub fn ends(&self) -> [&Expr; 2] {
        [&self.low.expr, &self.high.expr]
    }

    pub fn is_always_empty(&self) -> bool {
        matches!(self.ends().map(Expr::constant), [Some(low), Some(high)] if low > high)
    }
}

#[derive(Clone, Debug)]
pub struct Bound {
    pub expr: Expr,
    /// As written, for messages.
    pub text: String,
}

#[derive(Debug)]
pub struct Text {
    pub kind: TextKind,
    pub length: Range,
    /// In the order written, without repeats; never empty.
    pub alphabet: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextKind {
    Word,
    /// Runs to the end of its line.
    Line,
    /// No leading zero, though `0` itself is allowed.
    Digits,
    /// Balanced; the alphabet lists each opening bracket, then its closing one.
    Brackets,
}

impl TextKind {
    /// The order that `sorted` means: by value for big numbers, else as in a dictionary.
    pub fn compare(self, left: &[u8], right: &[u8]) -> Ordering {
        match self {
            Self::Digits => (left.len(), left).cmp(&(right.len(), right)),
            _ => left.cmp(right),
        }
    }
}

impl Text {
    /// The position of the first letter that cannot stand where it does, if any.
    pub fn first_invalid(&self, letters: &[u8]) -> Option<usize> {
        let allowed = self
            .alphabet
            .iter()
            .fold(0u128, |set, letter| set | 1 << letter);
        let foreign = |letter: &u8| *letter > 127 || allowed >> letter & 1 == 0;
        letters
            .iter()
            .position(foreign)
            .or_else(|| match self.kind {
                TextKind::Digits => (letters.len() > 1 && letters[0] == b'0').then_some(0),
                TextKind::Brackets => self.first_unbalanced(letters),
                _ => None,
            })
    }

    /// Moves to the next string of the same length, or else back to the first, giving false.
    pub fn advance(&self, letters: &mut [u8]) -> bool {
        letters.iter_mut().rev().any(|letter| {
            let next = self.alphabet.iter().skip_while(|it| *it != letter).nth(1);
            *letter = *next.unwrap_or(&self.alphabet[0]);
            next.is_some()
        })
    }

    fn first_unbalanced(&self, letters: &[u8]) -> Option<usize> {
        let mut open = Vec::new();
        for (position, letter) in letters.iter().enumerate() {
            let rank = self.alphabet.iter().position(|it| it == letter)?;
            if rank % 2 == 0 {
                open.push((position, rank));
            } else if open.pop().is_none_or(|(_, opener)| opener + 1 != rank) {
                return Some(position);
            }
        }
        open.first().map(|(position, _)| *position)
    }
}
