//! One field: its axes, its item and its modifiers.

use super::scope::{Type, Unit};
use super::{Resolved, Resolver, advice, mistake};
use crate::domain::Domain;
use crate::error::FormatError;
use crate::parse::ast::{self, TermKind, Word};
use crate::prime::next_prime;
use crate::syntax::{
    Axis, Bound, Condition, Distinct, Expr, Field, Function, Item, Notation, Number, Op, Order,
    Place, Quantifier, Range,
};

/// The most digits that `padded` may ask for.
const MAX_WIDTH: usize = 64;

const ARRAY_MODIFIERS: [&str; 7] = [
    "distinct",
    "sorted",
    "increasing",
    "descending",
    "decreasing",
    "lines",
    "columns",
];
const GRAPH_MODIFIERS: [&str; 11] = [
    "connected",
    "directed",
    "acyclic",
    "bipartite",
    "multi",
    "loops",
    "ordered",
    "rooted",
    "strongly",
    "from 0",
    "from 1",
];

impl Resolver<'_> {
    /// `edges` is the number of edges, when the field is a graph's weight. `length` stands for a
    /// length that is not printed.
    pub(super) fn field(
        &mut self,
        written: &ast::Field,
        edges: Option<&Expr>,
        length: Option<Expr>,
    ) -> Resolved<Field> {
        let span = &written.name.span;
        if written.axes.len() > 2 {
            let error = FormatError::new(span, "an array has at most two axes");
            return Err(error.with_help("repeat a grid: `repeat h { g[n][m]: 0..9 }`"));
        }
        if edges.is_some() && !written.axes.is_empty() {
            return mistake(span, "a weight is one value for each edge; drop the `[…]`");
        }
        let is_permutation = self.find("permutation").is_none()
            && matches!(&written.options[..], [only] if matches!(&only.kind, TermKind::Name(name, _) if name == "permutation"));
        let (axes, item) = self.with_indexes(|resolver| -> Resolved<_> {
            let axes = written
                .axes
                .iter()
                .filter(|_| length.is_none())
                .map(|axis| resolver.axis(axis));
            let mut axes: Vec<_> = axes.collect::<Resolved<_>>()?;
            let (length, index) = (length.or(edges.cloned()), None);
            axes.extend(length.map(|length| Axis { length, index }));
            let mut item = match axes.last() {
                Some(axis) if is_permutation => permutation(axis, has(written, "from 0")),
                _ => resolver.item(&written.options)?,
            };
            resolver.narrow(&written.name.text, &mut item)?;
            Ok((axes, item))
        })?;
        let unit = match &item {
            Item::Number(number) => Unit::Number(number.notation.clone()),
            Item::Text(text) => Unit::Text(text.kind, text.alphabet.iter().all(u8::is_ascii_digit)),
            Item::Graph(_) if axes.is_empty() => Unit::Graph(false, 1),
            Item::Graph(_) => {
                let error = FormatError::new(span, "a graph knows its own number of lines");
                return Err(error.with_help("drop the `[…]`: `edges: graph(n, m)`"));
            }
        };
        let indexes: Vec<_> = axes
            .iter()
            .filter_map(|axis| Some(axis.index.as_ref()?.0))
            .collect();
        let bounds = item.ranges().iter().flat_map(Range::ends);
        let positional = bounds
            .flat_map(Expr::names)
            .any(|name| indexes.contains(&name));
        let kind = Type {
            unit,
            axes: axes.len(),
        };
        let mut field = Field::new(self.declare_field(&written.name, kind)?, axes, item);
        field.positional = positional;
        field.distinct = match field.axes.len() {
            _ if !is_permutation => Distinct::No,
            1 => Distinct::All,
            _ => Distinct::Rows,
        };
        for modifier in &written.modifiers {
            let for_graph = edges.is_some() || matches!(field.item, Item::Graph(_));
            let accepted = (for_graph && GRAPH_MODIFIERS.contains(&modifier.text.as_str()))
                || (is_permutation && matches!(modifier.text.as_str(), "from 0" | "from 1"));
            if !accepted && !modify_number(&mut field.item, modifier)? {
                modify(&mut field, modifier)?;
            }
        }
        Ok(field)
    }

    /// For `a[1..100]`, the field that stands for its length.
    pub(super) fn unprinted_length(&mut self, written: &ast::Field) -> Resolved<Option<Field>> {
        let [
            term @ ast::Term {
                kind: TermKind::Range(..),
                span,
            },
        ] = &written.axes[..]
        else {
            return Ok(None);
        };
        let range = self.length_range(term)?;
        if range.ends().iter().any(|end| end.constant().is_none()) {
            return Ok(None);
        }
        let range = self.narrow_length(&written.name.text, range)?;
        let (text, span) = (format!("the length of {}", written.name.text), span.clone());
        let name = self.declare(&Word { text, span }, Type::INTEGER)?;
        let item = Item::Number(Number::new(vec![range], Notation::Integer));
        Ok(Some(Field::new(name, Vec::new(), item)))
    }

    /// The condition that `prime` after a range stands for.
    pub(super) fn all_prime(&mut self, field: &Field) -> Resolved<Condition> {
        let (name, declared) = (field.name, self.names[field.name].clone());
        let (mut subscripts, mut loops) = (Vec::new(), Vec::new());
        for _ in &field.axes {
            let (index, subscripts_so_far) = (
                self.unnamed_index(&declared.origin.span)?,
                subscripts.clone(),
            );
            loops.push((
                index,
                Expr::Len(Place {
                    name,
                    subscripts: subscripts_so_far,
                }),
            ));
            subscripts.push(Expr::Name(index));
        }
        let value = if loops.is_empty() {
            Expr::Name(name)
        } else {
            Expr::Cell(Place { name, subscripts })
        };
        let test = Expr::Unary(Function::Prime, Box::new(value));
        let expr = loops.into_iter().rfold(test, |body, (index, length)| {
            Expr::each(Quantifier::All, index, length, body)
        });
        Ok(Condition {
            expr,
            text: format!("prime({})", declared.text),
            origin: declared.origin,
        })
    }
}

pub(super) fn has(field: &ast::Field, modifier: &str) -> bool {
    field.modifiers.iter().any(|it| it.text == modifier)
}

fn permutation(axis: &Axis, from_zero: bool) -> Item {
    let first = i128::from(!from_zero);
    let low = Bound {
        expr: Expr::Const(first),
        text: first.to_string(),
    };
    let high = Bound {
        expr: Expr::binary(Op::Add, axis.length.clone(), Expr::Const(first - 1)),
        text: if from_zero {
            "its length - 1"
        } else {
            "its length"
        }
        .to_owned(),
    };
    Item::Number(Number::new(vec![Range { low, high }], Notation::Integer))
}

/// Whether the modifier is one of those for numbers.
fn modify_number(item: &mut Item, modifier: &Word) -> Resolved<bool> {
    let mut words = modifier.text.split(' ');
    let (Some(word @ ("padded" | "signed" | "prime")), width) = (words.next(), words.next()) else {
        return Ok(false);
    };
    let number = match item {
        Item::Number(number) if number.notation == Notation::Integer => number,
        Item::Number(number)
            if word != "prime" && !matches!(number.notation, Notation::Words(_)) =>
        {
            number
        }
        _ => {
            return mistake(
                &modifier.span,
                format!("`{word}` does not describe this kind of value"),
            );
        }
    };
    match (word, width.and_then(|width| width.parse().ok())) {
        ("padded", Some(width @ 1..=MAX_WIDTH)) => number.width = width,
        ("padded", _) => {
            return advice(
                &modifier.span,
                format!("`padded` takes from 1 to {MAX_WIDTH} digits"),
                "write `0..59 padded 2` for 05",
            );
        }
        ("signed", _) => number.is_signed = true,
        _ => {
            number.is_prime = true;
            // The bounds that tests aim at must be ones that a prime can reach.
            let all = Domain::new(2, i128::MAX);
            for Range { low, high } in &mut number.ranges {
                for (bound, step) in [(low, 1), (high, -1)] {
                    if let Some(prime) = bound
                        .expr
                        .constant()
                        .and_then(|end| next_prime(&all, end, step))
                    {
                        bound.expr = Expr::Const(prime);
                    }
                }
            }
        }
    }
    Ok(true)
}

fn modify(field: &mut Field, modifier: &Word) -> Resolved<()> {
    let word = modifier.text.as_str();
    let refuse = |message: String| FormatError::new(&modifier.span, message);
    if matches!(field.item, Item::Graph(_)) {
        let error = refuse(format!("`{word}` does not describe a graph"));
        return Err(error.suggesting(word, &GRAPH_MODIFIERS, "a graph may be"));
    }
    if !ARRAY_MODIFIERS.contains(&word) {
        let error = refuse(format!("`{word}` cannot follow this range"));
        return Err(match word {
            "unique" => error.with_help("did you mean `distinct`?"),
            "require" | "repeat" | "if" => error.with_help(format!("put `;` before `{word}`")),
            "joined" => error.with_help("say what joins the values: `joined \",\"`"),
            "even" | "odd" => error.with_help("add a condition: `require n % 2 == 0`"),
            _ if field.axes.is_empty() => {
                error.with_help("`,` separates the values of a line, and `;` starts a new line")
            }
            _ => error.suggesting(word, &ARRAY_MODIFIERS, "an array may be"),
        });
    }
    if field.axes.is_empty() {
        let error = refuse(format!(
            "`{word}` describes an array, and this is one value"
        ));
        return Err(error.with_help("give it a length (`a[n]: …`); for rounds that all differ, write `repeat n distinct { … }`"));
    }
    if field.axes.len() == 2 && word == "lines" {
        return Err(refuse("a grid already has a line for each row".to_owned()));
    }
    if word == "distinct" && field.distinct == Distinct::Rows {
        let error = refuse("each row of this grid is distinct already".to_owned());
        return Err(error.with_help(
            "drop it; for the whole grid, give a range and put it first: `distinct increasing`",
        ));
    }
    let order = match word {
        "sorted" | "increasing" => Order::Ascending,
        "descending" | "decreasing" => Order::Descending,
        _ => field.order,
    };
    if field.order != Order::Any && field.order != order {
        return Err(refuse("an array cannot be sorted both ways".to_owned()));
    }
    field.order = order;
    field.distinct = match word {
        "distinct" => Distinct::All,
        "increasing" | "decreasing" if field.axes.len() == 1 => Distinct::All,
        "increasing" | "decreasing" if field.distinct == Distinct::No => Distinct::Rows,
        _ => field.distinct,
    };
    Ok(())
}
