//! Statements and resets that are left out.

use super::Mistake::{DroppedReset, DroppedStatement, Operator};
use super::{Dialect, Proposals};
use crate::syntax::Node;

pub(super) fn propose(out: &mut Proposals<'_>, statement: Node<'_>) {
    if statement.is_broken() {
        return;
    }
    let python = out.syntax.dialect == Dialect::Python;
    let nothing = if python { "pass" } else { ";" };
    match statement.kind() {
        "expression_statement" if !statement.is_under(&["switch_rule"]) => {
            let Some(action) = statement.children().next() else {
                return;
            };
            if !action.is(&["string", "ellipsis"]) && !is_first_value(out, action) {
                let mistake = if is_reset(action) {
                    DroppedReset
                } else {
                    DroppedStatement
                };
                out.replace(mistake, statement, nothing);
            }
        }
        "break_statement" | "continue_statement" => {
            out.replace(DroppedStatement, statement, nothing);
            let leaves = statement
                .ancestors()
                .find(|outer| outer.is_loop() || outer.kind().starts_with("switch_"));
            if leaves.is_some_and(Node::is_loop) && statement.children().next().is_none() {
                let other = if statement.kind() == "break_statement" {
                    "continue"
                } else {
                    "break"
                };
                out.replace(
                    Operator,
                    statement,
                    format!("{other}{}", if python { "" } else { ";" }),
                );
            }
        }
        "return_statement" if is_special_case(statement) => {
            out.replace(DroppedStatement, statement, nothing)
        }
        "declaration" if is_fresh_each_round(statement) => {
            let start = statement.range().start;
            out.rebuild(DroppedReset, start..start, "static ");
        }
        _ => {}
    }
}

/// Whether a variable would have no value without this assignment, so that Java refuses the
/// program and Python crashes.
fn is_first_value(out: &Proposals<'_>, action: Node<'_>) -> bool {
    let plain = action.kind() == "assignment"
        || action
            .field("operator")
            .is_some_and(|sign| sign.text() == "=");
    let Some(target) = action.field("left").filter(|_| plain) else {
        return false;
    };
    match out.syntax.dialect {
        Dialect::Python => target
            .descendants()
            .any(|name| out.variables.is_declared_at(name)),
        Dialect::Java => out
            .variables
            .resolve(target.field("field").unwrap_or(target))
            .is_some_and(|variable| variable.starts_unset),
        Dialect::C | Dialect::Cpp | Dialect::JavaScript => false,
    }
}

fn is_reset(action: Node<'_>) -> bool {
    match action.callee() {
        Some(name) => [
            "memset",
            "fill",
            "fill_n",
            "clear",
            "assign",
            "reset",
            "setLength",
        ]
        .contains(&name.text()),
        None => {
            action
                .field("operator")
                .is_none_or(|sign| sign.text() == "=")
                && action.is_assignment()
                && action.field("right").is_some_and(Node::is_literal)
        }
    }
}

/// Whether it ends an `if` that has no `else`, so that the general case follows.
fn is_special_case(statement: Node<'_>) -> bool {
    let branch = match statement.parent() {
        Some(block) if block.is(&["block", "compound_statement"]) => block,
        _ => statement,
    };
    branch.role() == "consequence"
        && branch
            .parent()
            .is_some_and(|choice| choice.field("alternative").is_none())
}

/// Whether it declares C or C++ variables that a loop starts afresh in each round.
fn is_fresh_each_round(declaration: Node<'_>) -> bool {
    let is_container = declaration.field("type").is_some_and(|kind| {
        kind.descendants()
            .any(|part| part.kind() == "template_type")
    });
    let mut declarators = declaration
        .children()
        .filter(|child| child.role() == "declarator");
    declaration.is_under(&["compound_statement"])
        && declaration.ancestors().any(Node::is_loop)
        && !declaration
            .children()
            .any(|child| child.is(&["storage_class_specifier", "type_qualifier"]))
        && declarators.all(|declarator| {
            declarator
                .field("value")
                .map_or(is_container, Node::is_literal)
        })
}
