//! What each name refers to, and one variable used in place of its twin.
//!
//! Twins are the variables that people confuse: neighbours in one declaration or parameter list,
//! such as `n, m`, and the counters of nested loops.

use std::collections::HashMap;
use std::ops::Range;

use super::Mistake::SwappedVariable;
use super::{Dialect, Proposals};
use crate::syntax::{LOOP_MACRO, Node, Syntax};

pub(super) struct Variable<'a> {
    name: Node<'a>,
    /// Where it can be used.
    scope: Range<usize>,
    /// The type of the variable, or of its elements. Empty in Python.
    pub(super) kind: &'a str,
    /// Whether it is a Java local with no initialiser, or a `final` field with none.
    pub(super) starts_unset: bool,
    twin: Option<Node<'a>>,
}

pub(super) struct Variables<'a> {
    by_name: HashMap<&'a str, Vec<Variable<'a>>>,
}

/// One name of a declaration, with what its twin must share.
struct DeclaredName<'a> {
    name: Node<'a>,
    kind: &'a str,
    shape: usize,
    starts_unset: bool,
}

impl<'a> Variables<'a> {
    pub(super) fn of(syntax: &'a Syntax<'a>) -> Self {
        let mut variables = Self {
            by_name: HashMap::new(),
        };
        for node in syntax.all() {
            let names = declared_by(node, syntax.dialect);
            if !names.is_empty() {
                variables.declare(node, &names, syntax.dialect);
            }
        }
        variables
    }

    fn declare(&mut self, declaration: Node<'a>, names: &[DeclaredName<'a>], dialect: Dialect) {
        let is_scope = |outer: &Node<'_>| match dialect {
            Dialect::Python => outer.is(&["function_definition", "module"]),
            _ => !outer.is(&[
                "function_declarator",
                "abstract_function_declarator",
                "condition_clause",
                "parenthesized_expression",
            ]),
        };
        let Some(scope) = declaration.ancestors().find(is_scope) else {
            return;
        };
        for (place, declared) in names.iter().enumerate() {
            if dialect == Dialect::Python
                && self
                    .resolve(declared.name)
                    .is_some_and(|known| known.scope == scope.range())
            {
                continue;
            }
            let alike = |other: &&DeclaredName<'_>| {
                (other.kind, other.shape) == (declared.kind, declared.shape)
            };
            let mut neighbours = [place ^ 1, place.wrapping_sub(1), place + 1]
                .into_iter()
                .filter_map(|at| names.get(at));
            let loops = declared.name.ancestors().filter(|outer| outer.is_loop());
            let mut counters = loops.filter_map(Node::counter);
            let outer_counter = (counters.next() == Some(declared.name))
                .then(|| counters.next())
                .flatten();
            self.by_name
                .entry(declared.name.text())
                .or_default()
                .push(Variable {
                    name: declared.name,
                    scope: scope.range(),
                    kind: declared.kind,
                    starts_unset: declared.starts_unset,
                    twin: neighbours
                        .find(alike)
                        .map(|twin| twin.name)
                        .or(outer_counter),
                });
        }
    }

    /// The variable that an identifier names.
    pub(super) fn resolve(&self, name: Node<'_>) -> Option<&Variable<'a>> {
        let at = name.range().start;
        let known = self.by_name.get(name.text())?;
        known
            .iter()
            .rev()
            .find(|variable| variable.scope.contains(&at) && variable.name.range().start <= at)
    }

    pub(super) fn is_declared_at(&self, name: Node<'_>) -> bool {
        self.resolve(name)
            .is_some_and(|variable| variable.name.range() == name.range())
    }
}

fn declared_by<'a>(node: Node<'a>, dialect: Dialect) -> Vec<DeclaredName<'a>> {
    let typed = |owner: Node<'a>, declarator: Node<'a>| {
        let name = declarator.declared();
        let layers = name.ancestors().take_while(|&outer| outer != owner);
        let is_final = owner
            .children()
            .any(|child| child.kind() == "modifiers" && child.text().contains("final"));
        DeclaredName {
            name,
            kind: owner.field("type").map_or("", Node::text),
            shape: layers
                .filter(|layer| {
                    layer.is(&[
                        "array_declarator",
                        "pointer_declarator",
                        "function_declarator",
                    ])
                })
                .count()
                + declarator
                    .field("dimensions")
                    .map_or(0, |brackets| brackets.text().len()),
            starts_unset: declarator.field("value").is_none()
                && (is_final || owner.kind() == "local_variable_declaration"),
        }
    };
    let untyped = |name| DeclaredName {
        name,
        kind: "",
        shape: 0,
        starts_unset: false,
    };
    let is_name = |name: &Node<'_>| name.kind() == "identifier";
    match (node.kind(), dialect) {
        ("assignment" | "for_statement", Dialect::Python) => match node.field("left") {
            Some(names) if names.is(&["pattern_list", "tuple_pattern"]) => {
                names.children().filter(is_name).map(untyped).collect()
            }
            name => name.filter(is_name).map(untyped).into_iter().collect(),
        },
        (LOOP_MACRO, _) => node.counter().map(untyped).into_iter().collect(),
        ("parameters", Dialect::Python) => {
            let names = node
                .children()
                .filter_map(|parameter| parameter.descendants().find(is_name));
            names
                .filter(|name| name.text() != "self")
                .map(untyped)
                .collect()
        }
        ("parameter_list" | "formal_parameters", _) => {
            let declare = |owner: Node<'a>| {
                Some(typed(
                    owner,
                    owner.field("declarator").or(owner.field("name"))?,
                ))
            };
            node.children().filter_map(declare).collect()
        }
        _ if node.is_declaration() => {
            let declarators = node.children().filter(|child| child.role() == "declarator");
            declarators
                .map(|declarator| typed(node, declarator))
                .collect()
        }
        _ => Vec::new(),
    }
}

pub(super) fn propose(out: &mut Proposals<'_>, name: Node<'_>) {
    let is_written = (name.role() == "left" && name.parent().is_some_and(Node::is_assignment))
        || name.is_under(&[
            "update_expression",
            "pointer_expression",
            "pattern_list",
            "tuple_pattern",
            "for_in_clause",
        ])
        || name.is_under(&[
            "global_statement",
            "nonlocal_statement",
            "lambda_parameters",
            "for_statement",
        ]);
    let is_other_name =
        ["name", "field", "attribute", "function", "declarator"].contains(&name.role());
    if name.kind() != "identifier" || is_written || is_other_name {
        return;
    }
    let twin = out
        .variables
        .resolve(name)
        .filter(|variable| variable.name.range() != name.range())
        .and_then(|variable| variable.twin);
    let is_ready = |twin: &Node<'_>| {
        let declarator = twin
            .parent()
            .filter(|outer| outer.is(&["init_declarator", "variable_declarator"]));
        declarator.unwrap_or(*twin).range().end <= name.range().start && twin.text() != "_"
    };
    if let Some(twin) = twin.filter(is_ready) {
        out.replace(SwappedVariable, name, twin.text());
    }
}
