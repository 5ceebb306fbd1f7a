//! A format as it was written, before its names mean anything.

use crate::syntax::{Op, Span};

#[derive(Clone, Debug)]
pub(crate) struct Word {
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum Statement {
    Line(Line),
    Assign(Assign),
    Repeat(Box<Repeat>),
    If {
        condition: Term,
        branches: [Vec<Statement>; 2],
    },
    OneOf(Span, Vec<Vec<Statement>>),
    Require(Term),
}

#[derive(Clone, Debug)]
pub(crate) struct Line {
    pub entries: Vec<Entry>,
    /// For each entry, whether the next follows it without a space.
    pub joins: Vec<bool>,
    pub is_hidden: bool,
}

/// `var seen[] = 0`, or `seen[x] = 1`. The parser spells out `+=` and `-=`.
#[derive(Clone, Debug)]
pub(crate) struct Assign {
    pub name: Word,
    /// If it is a declaration, how many subscripts the name takes.
    pub declares: Option<usize>,
    pub keys: Vec<Term>,
    pub value: Term,
}

#[derive(Clone, Debug)]
pub(crate) struct Repeat {
    pub span: Span,
    pub count: Term,
    pub until: Option<Until>,
    pub distinct: bool,
    pub body: Vec<Statement>,
}

#[derive(Clone, Debug)]
pub(crate) enum Until {
    Eof,
    Sentinel(Word),
}

#[derive(Clone, Debug)]
pub(crate) enum Entry {
    Literal(Word),
    Field(Field),
}

#[derive(Clone, Debug)]
pub(crate) struct Field {
    pub name: Word,
    pub axes: Vec<Term>,
    /// What follows the colon, split at each `|`; never empty.
    pub options: Vec<Term>,
    /// `from 0` is the one word "from 0", and likewise `padded 2`.
    pub modifiers: Vec<Word>,
    /// The text after `joined`.
    pub joiner: Option<Word>,
    /// The names after `as`.
    pub ends: Option<[Word; 2]>,
    /// Whether it comes straight after `with`.
    pub is_weight: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Term {
    pub kind: TermKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum TermKind {
    Number {
        units: i128,
        places: u32,
    },
    /// What stands between the quotes, escapes and all.
    Quoted(String),
    Name(String, Vec<Term>),
    Call(Word, Vec<Term>),
    Negate(Box<Term>),
    Not(Box<Term>),
    Binary(Op, Box<Term>, Box<Term>),
    /// `a < b <= c`: the first operand, then each comparison with the next.
    Chain(Box<Term>, Vec<(Op, Term)>),
    Range(Box<Term>, Box<Term>),
    /// `i in 1..n`.
    Index(Word, Box<Term>, Box<Term>),
}

impl Term {
    /// Every name that it mentions.
    pub(crate) fn names<'t>(&'t self, found: &mut Vec<&'t str>) {
        match &self.kind {
            TermKind::Number { .. } | TermKind::Quoted(_) => {}
            TermKind::Name(name, subscripts) => {
                found.push(name);
                subscripts.iter().for_each(|term| term.names(found));
            }
            TermKind::Call(_, arguments) => arguments.iter().for_each(|term| term.names(found)),
            TermKind::Negate(term) | TermKind::Not(term) => term.names(found),
            TermKind::Binary(_, left, right)
            | TermKind::Range(left, right)
            | TermKind::Index(_, left, right) => {
                left.names(found);
                right.names(found);
            }
            TermKind::Chain(first, rest) => {
                first.names(found);
                rest.iter().for_each(|(_, term)| term.names(found));
            }
        }
    }
}

/// The letters of quoted text, each with whether a backslash protected it.
pub(crate) fn letters(quoted: &str) -> Vec<(char, bool)> {
    let mut rest = quoted.chars();
    let next = || match rest.next()? {
        '\\' => Some(match rest.next()? {
            't' => ('\t', true),
            'n' => ('\n', true),
            letter => (letter, true),
        }),
        letter => Some((letter, false)),
    };
    std::iter::from_fn(next).collect()
}

/// Quoted text with its escapes undone.
pub(crate) fn unescape(quoted: &str) -> String {
    letters(quoted).into_iter().map(|it| it.0).collect()
}
