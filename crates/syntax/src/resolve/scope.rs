//! Which names can be seen from where, and what `total` adds up.

use super::{Resolved, Resolver, mistake};
use crate::error::FormatError;
use crate::parse::ast::{Term, Word};
use crate::syntax::{Expr, Name, NameId, Notation, Span, TextKind, TotalId};

/// The most names in a format.
const MAX_NAMES: usize = 1000;

pub(super) type ScopeId = usize;

/// The names of one block.
#[derive(Default)]
pub(super) struct Scope {
    parent: Option<ScopeId>,
    /// Whether the block is the body of a `repeat`.
    repeats: bool,
    names: Vec<NameId>,
    /// Once it is closed, the first name that was declared after it.
    end: Option<NameId>,
    pub resets: Vec<TotalId>,
    pub addends: Vec<(TotalId, Expr)>,
}

/// The type of a name.
#[derive(Clone)]
pub(super) struct Type {
    pub unit: Unit,
    /// 1 for an array, 2 for a grid.
    pub axes: usize,
}

#[derive(Clone)]
pub(super) enum Unit {
    Number(Notation),
    /// With whether its letters are all digits.
    Text(TextKind, bool),
    /// With whether it is directed, and its first vertex.
    Graph(bool, u32),
    /// One end of each edge of this graph.
    End(NameId, usize),
    /// A position in [`Resolver::vars`].
    Var(usize),
}

impl Type {
    pub(super) const INTEGER: Self = Self {
        unit: Unit::Number(Notation::Integer),
        axes: 0,
    };
}

impl Resolver<'_> {
    pub(super) fn open_scope(&mut self, repeats: bool) {
        self.scopes.push(Scope {
            parent: Some(self.scope),
            repeats,
            ..Scope::default()
        });
        self.scope = self.scopes.len() - 1;
    }

    pub(super) fn close_scope(&mut self) {
        let scope = &mut self.scopes[self.scope];
        scope.end = Some(self.names.len());
        self.scope = scope.parent.unwrap_or(0);
    }

    /// Runs `resolve`, then hides the indexes that it declared.
    pub(super) fn with_indexes<T>(&mut self, resolve: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.scopes[self.scope].names.len();
        let resolved = resolve(self);
        self.scopes[self.scope].names.truncate(before);
        resolved
    }

    fn ancestry(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self.scopes[scope].parent)
    }

    /// The names that can be seen at the end of `scope`, the nearest first.
    fn visible(&self, scope: ScopeId) -> impl Iterator<Item = NameId> {
        let end = self.scopes[scope].end.unwrap_or(NameId::MAX);
        let outer = self.ancestry(scope).skip(1);
        let outer = outer.flat_map(|scope| self.scopes[scope].names.iter().rev());
        let own = self.scopes[scope].names.iter().rev();
        own.chain(outer.filter(move |&&name| name < end)).copied()
    }

    fn find_from(&self, scope: ScopeId, text: &str) -> Option<NameId> {
        self.visible(scope)
            .find(|&name| self.names[name].text == text)
    }

    pub(super) fn find(&self, text: &str) -> Option<NameId> {
        self.find_from(self.scope, text)
    }

    /// Declares a field. It may hide a name of an outer block, but not one of its own.
    pub(super) fn declare_field(&mut self, word: &Word, kind: Type) -> Resolved<NameId> {
        let mut own = self.scopes[self.scope]
            .names
            .iter()
            .map(|&name| &self.names[name]);
        if let Some(earlier) = own.find(|name| name.text == word.text && name.text != "_") {
            let message = format!(
                "`{}` is already declared on line {}",
                word.text, earlier.origin.line
            );
            let help = format!("give this one a name of its own, such as `{}2`", word.text);
            return Err(FormatError::new(&word.span, message).with_help(help));
        }
        self.declare(word, kind)
    }

    pub(super) fn declare(&mut self, word: &Word, kind: Type) -> Resolved<NameId> {
        if self.names.len() == MAX_NAMES {
            let message = format!("the format has more than {MAX_NAMES} names");
            return Err(
                FormatError::new(&word.span, message).with_help("use an array: `a[n]: 1..9`")
            );
        }
        self.scopes[self.scope].names.push(self.names.len());
        self.names.push(Name {
            text: word.text.clone(),
            origin: self.origin(&word.span),
            is_size: false,
            is_hidden: false,
            notation: match &kind.unit {
                Unit::Number(notation) => notation.clone(),
                _ => Notation::Integer,
            },
        });
        self.types.push(kind);
        Ok(self.names.len() - 1)
    }

    /// An index for a loop that a shorthand stands for.
    pub(super) fn unnamed_index(&mut self, span: &Span) -> Resolved<NameId> {
        let (text, span) = ("the position".to_owned(), span.clone());
        self.with_indexes(|resolver| resolver.declare(&Word { text, span }, Type::INTEGER))
    }

    pub(super) fn look_up(&self, text: &str, span: &Span) -> Resolved<NameId> {
        self.find(text).ok_or_else(|| {
            let declares = |scope: &Scope| scope.names.iter().any(|&it| self.names[it].text == text);
            if let Some(scope) = self.scopes.iter().rposition(declares) {
                let repeats = self.ancestry(scope).any(|it| self.scopes[it].repeats && self.scopes[it].end.is_some());
                let help = if repeats {
                    format!("write `total({text})` for its sum over the rounds, or move this inside the braces")
                } else {
                    "move this inside the braces".to_owned()
                };
                let message = format!("`{text}` is known only inside its block");
                return FormatError::new(span, message).with_help(help);
            }
            let visible = self.visible(self.scope).map(|name| self.names[name].text.as_str());
            let visible: Vec<_> = visible.filter(|name| !name.contains(' ')).collect();
            let error = FormatError::new(span, format!("`{text}` is not declared before this point"));
            let error = error.with_help(format!("declare it first (`{text}: 1..100`), or write \"{text}\" for the word itself"));
            error.suggesting(text, &visible, "the names so far are")
        })
    }

    /// `total(term)`: the sum over every run of the blocks that declare the term's names, within
    /// the latest statement that has any.
    pub(super) fn total(&mut self, term: &Term) -> Resolved<(Expr, u32)> {
        let mut mentioned = Vec::new();
        term.names(&mut mentioned);
        let inner: Vec<_> = mentioned
            .iter()
            .copied()
            .filter(|it| self.find(it).is_none())
            .collect();
        // If every name can be seen from here too, the rounds may have hidden one with their own.
        let contributors = self.contributors(if inner.is_empty() { &mentioned } else { &inner });
        let Some(&(_, owner)) = contributors.first() else {
            // An unknown name is the better complaint, when there is one.
            self.number(term)?;
            let message = "`total` adds up a value from inside an earlier `repeat`";
            let help = "for the elements of an array, write `sum(a)`";
            return Err(FormatError::new(&term.span, message).with_help(help));
        };
        let (total, here) = (self.totals, self.scope);
        self.totals += 1;
        self.scopes[owner].resets.push(total);
        let mut common = None;
        for (scope, _) in contributors {
            self.scope = scope;
            let addend = self.number(term);
            self.scope = here;
            let (addend, places) = addend?;
            if *common.get_or_insert(places) != places {
                let message = "these values do not all have the same number of decimal places";
                return mistake(&term.span, message);
            }
            self.scopes[scope].addends.push((total, addend));
        }
        Ok((Expr::Total(total), common.unwrap_or(0)))
    }

    /// The closed blocks that complete the `inner` names, each with the block around its statement.
    fn contributors(&self, inner: &[&str]) -> Vec<(ScopeId, ScopeId)> {
        let around: Vec<_> = self.ancestry(self.scope).collect();
        // An index of the term's own, as in `total(sum(i in 0..n-1, a[i]))`, is declared nowhere.
        let declared = |text: &&&str| {
            let mut names = self.scopes.iter().flat_map(|scope| &scope.names);
            names.any(|&name| self.names[name].text == **text)
        };
        let inner: Vec<&str> = inner.iter().filter(declared).copied().collect();
        let mut contributors = Vec::new();
        let mut latest = None;
        for scope in (0..self.scopes.len()).rev() {
            let mut own = self.scopes[scope].names.iter();
            if !own.any(|&name| inner.contains(&self.names[name].text.as_str()))
                || !inner
                    .iter()
                    .all(|text| self.find_from(scope, text).is_some())
            {
                continue;
            }
            let closed = self.ancestry(scope).take_while(|it| !around.contains(it));
            let closed: Vec<_> = closed.collect();
            let outermost = closed.iter().rfind(|&&it| self.scopes[it].repeats);
            let owner = closed.last().and_then(|&last| self.scopes[last].parent);
            if let (Some(&outermost), Some(owner)) = (outermost, owner)
                && *latest.get_or_insert(outermost) == outermost
            {
                contributors.push((scope, owner));
            }
        }
        contributors
    }
}
