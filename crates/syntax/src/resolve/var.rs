//! `var`: numbers and tables that change from round to round.

use super::expr::{Typed, as_text};
use super::scope::{Type, Unit};
use super::{Resolved, Resolver, advice, mistake};
use crate::parse::ast::{self, Term};
use crate::syntax::{
    Assign, Condition, Expr, Key, KeyPart, NameId, Op, Span, Statement, TextExpr, TotalId,
};

pub(super) struct Var {
    pub slot: TotalId,
    initial: Option<i128>,
    /// For each subscript, whether it is a string, once one has been seen.
    pub keys: Vec<Option<bool>>,
}

impl Resolver<'_> {
    pub(super) fn assign(&mut self, written: &ast::Assign) -> Resolved<Statement> {
        let (name, term) = (&written.name, &written.value);
        let expr = match self.typed(term)? {
            Typed::Truth(expr) => expr,
            _ => self.integer(term)?,
        };
        let entry = if let Some(subscripts) = written.declares {
            if subscripts > 2 {
                return mistake(&name.span, "a table has at most two subscripts");
            }
            let unit = Unit::Var(self.vars.len());
            self.declare_field(name, Type { unit, axes: 0 })?;
            self.vars.push(Var {
                slot: self.totals,
                initial: expr.constant(),
                keys: vec![None; subscripts],
            });
            self.totals += 1;
            Expr::Var(self.totals - 1, Vec::new())
        } else if let Unit::Var(var) = self.types[self.look_up(&name.text, &name.span)?].unit {
            self.entry(var, &written.keys, &name.span)?
        } else {
            Expr::Const(0)
        };
        let Expr::Var(var, keys) = entry else {
            return mistake(
                &name.span,
                format!(
                    "here `{}` is a value of the input, not the `var`",
                    name.text
                ),
            );
        };
        let value = Condition {
            expr,
            text: self.spelling(term),
            origin: self.origin(&term.span),
        };
        Ok(Statement::Assign(Assign { var, keys, value }))
    }

    pub(super) fn entry(&mut self, var: usize, keys: &[Term], span: &Span) -> Resolved<Expr> {
        if keys.len() != self.vars[var].keys.len() {
            let help = "use as many as it has `[]`; `len(seen)` counts the entries of a table that have changed";
            return advice(span, "this `var` takes another number of subscripts", help);
        }
        let keys = keys.iter().enumerate().map(|(position, term)| {
            let key = match self.typed(term)? {
                Typed::Number(key, _)
                | Typed::Letter(key)
                | Typed::Word(key, _)
                | Typed::Mixed(key, _) => Key::Number(key),
                other => match as_text(other) {
                    Some((text, _)) => Key::Text(text),
                    None => return mistake(&term.span, "a key is one number, word or string"),
                },
            };
            let is_text = matches!(key, Key::Text(_));
            if *self.vars[var].keys[position].get_or_insert(is_text) != is_text {
                return mistake(
                    &term.span,
                    "a table's keys are all strings, or else none of them is",
                );
            }
            Ok(key)
        });
        let keys = keys.collect::<Resolved<_>>()?;
        Ok(Expr::Var(self.vars[var].slot, keys))
    }

    /// Marks the fields that a `require` of their block, such as `seen[x] > 0`, holds to the keys
    /// that a table has. Drawing them blindly would nearly always fail.
    pub(super) fn mark_keys(&self, statements: &mut [Statement]) {
        let mut parts = Vec::new();
        for statement in &*statements {
            if let Statement::Require(condition) = statement {
                self.find_keys(&condition.expr, &mut parts);
            }
        }
        for statement in statements {
            if let Statement::Field(field) = statement {
                field.key = parts.iter().find(|it| it.0 == field.name).map(|it| it.1);
            }
        }
    }

    fn find_keys(&self, condition: &Expr, parts: &mut Vec<(NameId, KeyPart)>) -> Option<()> {
        let Expr::Binary(op, left, right) = condition else {
            return None;
        };
        let (op, var, keys, limit) = match (&**left, &**right) {
            _ if *op == Op::And => {
                self.find_keys(left, parts);
                return self.find_keys(right, parts);
            }
            (Expr::Var(var, keys), Expr::Const(limit)) => (*op, *var, keys, *limit),
            (Expr::Const(limit), Expr::Var(var, keys)) => (op.mirrored(), *var, keys, *limit),
            _ => return None,
        };
        let initial = self.vars.iter().find(|it| it.slot == var)?.initial?;
        let names = keys.iter().map(|key| match key {
            Key::Number(Expr::Name(name)) => Some(*name),
            Key::Text(TextExpr::Place(place)) if place.subscripts.is_empty() => Some(place.name),
            _ => None,
        });
        let names: Vec<_> = names
            .collect::<Option<_>>()
            .filter(|_| op.apply(initial, limit) == Ok(0))?;
        for (position, &name) in names.iter().enumerate() {
            let is_first = names.iter().all(|&other| name <= other);
            parts.push((
                name,
                KeyPart {
                    var,
                    position,
                    is_first,
                },
            ));
        }
        Some(())
    }
}
