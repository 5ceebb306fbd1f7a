//! What may depend on a hidden value. A reader does not see one, so it must be able to take the
//! input apart first, and look for hidden values afterwards.

use super::{Resolved, advice};
use crate::syntax::{Block, Expr, Name, Origin, Rounds, Statement};

/// Fills in [`Block::hidden`], here and in every block inside.
pub(super) fn mark(block: &mut Block, names: &[Name]) -> Resolved<()> {
    let hidden = |expr: &Expr| expr.names().into_iter().find(|&name| names[name].is_hidden);
    let refuse = |expr: &Expr, origin: Option<&Origin>, what: &str| {
        hidden(expr).map_or(Ok(()), |name| {
            let message = format!("{what} cannot depend on `{}`, which is hidden", names[name].text);
            advice(&origin.unwrap_or(&names[name].origin).span, message, "use hidden values in ranges and in `require`; to plant an answer only sometimes, write `one of { hidden … } or { … }`")
        })
    };
    for (_, addend) in &block.addends {
        refuse(addend, None, "a total")?;
    }
    for (at, statement) in block.statements.iter_mut().enumerate() {
        let mut is_checked = false;
        match statement {
            Statement::Field(field) => {
                let origin = &names[field.name].origin;
                let starts = field
                    .axes
                    .iter()
                    .filter_map(|axis| Some(&axis.index.as_ref()?.1));
                for count in field.counts().chain(starts).filter(|_| !field.is_hidden) {
                    refuse(count, Some(origin), "a printed array's length")?;
                }
                if field.is_hidden || field.bounds().any(|end| hidden(end).is_some()) {
                    let counts = field.counts().filter(|_| field.is_hidden);
                    check_no_totals(field.bounds().chain(counts), origin)?;
                    is_checked = true;
                }
            }
            Statement::Require(condition) if hidden(&condition.expr).is_some() => {
                check_no_totals([&condition.expr].into_iter(), &condition.origin)?;
                is_checked = true;
            }
            Statement::Assign(assign) => {
                let entry = Expr::Var(assign.var, assign.keys.clone());
                [&entry, &assign.value.expr]
                    .into_iter()
                    .try_for_each(|it| refuse(it, Some(&assign.value.origin), "a `var`"))?;
            }
            Statement::Repeat(repeat) => {
                let counts = match &repeat.rounds {
                    Rounds::Counted(axis) => vec![&axis.length],
                    Rounds::Until { count, .. } => count.ends().to_vec(),
                };
                counts
                    .into_iter()
                    .try_for_each(|it| refuse(it, Some(&repeat.origin), "the number of rounds"))?;
                mark(&mut repeat.body, names)?;
            }
            Statement::Choice(choice) => {
                if let Some(condition) = &choice.condition {
                    refuse(&condition.expr, Some(&condition.origin), "an `if`")?;
                }
                let is_ambiguous = choice.is_ambiguous();
                for branch in &mut choice.branches {
                    mark(branch, names)?;
                    let outer = first_hidden_read(branch, names).filter(|&it| {
                        is_ambiguous && it < declared_first(branch).unwrap_or(usize::MAX)
                    });
                    if let Some(name) = outer {
                        refuse(
                            &Expr::Name(name),
                            Some(&choice.origin),
                            "alternatives that do not start with words of their own",
                        )?;
                    }
                }
            }
            _ => {}
        }
        let holds_some = statement
            .blocks()
            .iter()
            .any(|inner| !inner.hidden.is_empty());
        block
            .hidden
            .extend((holds_some || is_checked).then_some(at));
    }
    Ok(())
}

/// The search for hidden values runs after their block, when totals and each `var` have moved on.
fn check_no_totals<'e>(mut exprs: impl Iterator<Item = &'e Expr>, origin: &Origin) -> Resolved<()> {
    if exprs
        .any(|expr| expr.has(|it| matches!(it, Expr::Total(_) | Expr::Var(..) | Expr::Entries(_))))
    {
        return advice(
            &origin.span,
            "a hidden value cannot be tied to a total or a `var`",
            "state it over arrays, as in `sum(a)`",
        );
    }
    Ok(())
}

/// The earliest hidden name that the block reads.
fn first_hidden_read(block: &Block, names: &[Name]) -> Option<usize> {
    let read = block
        .hidden
        .iter()
        .flat_map(|&at| match &block.statements[at] {
            Statement::Field(field) => field
                .bounds()
                .chain(field.counts())
                .flat_map(Expr::names)
                .collect(),
            Statement::Require(condition) => condition.expr.names(),
            other => other
                .blocks()
                .iter()
                .filter_map(|inner| first_hidden_read(inner, names))
                .collect(),
        });
    read.filter(|&name| names[name].is_hidden).min()
}

/// The earliest field that the block declares. Every name before it belongs to an outer block.
fn declared_first(block: &Block) -> Option<usize> {
    block
        .statements
        .iter()
        .find_map(|statement| match statement {
            Statement::Field(field) => Some(field.name),
            other => other.blocks().iter().find_map(declared_first),
        })
}
