//! Where a run-time switch can choose between the original and its mutants.
//!
//! The *switch site* of a change is the largest expression or simple statement around it. Sites never
//! overlap, and the original path costs one test for each, however many mutants it holds.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::Dialect;
use crate::syntax::{Node, Syntax};

/// A longer site is not copied for each of its mutants.
const LONGEST: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SiteKind {
    Statement,
    /// An expression of which only the truth matters.
    Condition,
    /// An expression whose mutants must all have its type.
    Value,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct SwitchSite {
    pub(super) range: Range<usize>,
    pub(super) form: SiteKind,
}

/// The places in `main` where a schema takes its argument.
#[derive(Clone)]
pub(super) struct MainFunction {
    pub(super) parameters: Range<usize>,
    /// Just after the opening brace.
    pub(super) body: usize,
}

pub(super) struct SwitchSites<'a> {
    dialect: Dialect,
    pub(super) entry: Option<MainFunction>,
    /// The functions that may run before `main` has read its argument.
    early: HashSet<&'a str>,
}

impl<'a> SwitchSites<'a> {
    pub(super) fn of(syntax: &'a Syntax<'a>) -> Self {
        let mut functions: HashMap<&str, Vec<Node<'_>>> = HashMap::new();
        for function in syntax.all().filter(|node| node.is_function()) {
            functions
                .entry(function.declared().text())
                .or_default()
                .push(function);
        }
        let entry = match functions.get("main").map(Vec::as_slice) {
            Some(&[main]) if syntax.dialect != Dialect::Python => entry(main),
            _ => None,
        };
        let is_start_up = |node: &Node<'_>| match node.kind() {
            "static_initializer" => true,
            "declaration" => node.is_under(&["translation_unit", "declaration_list"]),
            "field_declaration" => node.text().contains("static"),
            _ => false,
        };
        let mut pending: Vec<Node<'_>> = syntax.all().filter(is_start_up).collect();
        let mut early = HashSet::new();
        while let Some(code) = pending.pop() {
            let used = code.descendants().filter_map(|inner| {
                inner
                    .callee()
                    .or((inner.kind() == "type_identifier").then_some(inner))
            });
            for name in used.map(Node::text) {
                if early.insert(name) {
                    pending.extend(functions.get(name).into_iter().flatten());
                }
            }
        }
        Self {
            dialect: syntax.dialect,
            entry,
            early,
        }
    }

    /// The site for a change to `changed`.
    pub(super) fn around(&self, changed: Node<'_>) -> Option<SwitchSite> {
        let function = changed.ancestors().find(|outer| outer.is_function())?;
        let is_fixed = function
            .children()
            .any(|child| ["constexpr", "consteval"].contains(&child.text()));
        if self.entry.is_none()
            || is_fixed
            || self.early.contains(function.declared().text())
            || !function
                .field("body")?
                .range()
                .contains(&changed.range().start)
            || changed
                .ancestors()
                .take_while(|&outer| outer != function)
                .any(|outer| is_constant(outer, changed))
        {
            return None;
        }
        let mut site = changed;
        while let Some(parent) = site.parent().filter(|&parent| self.extends_to(parent)) {
            site = parent;
        }
        // An argument list or a pair of braces is no expression, but what it holds is.
        while site.is(&["argument_list", "initializer_list", "array_initializer"]) {
            site = site
                .children()
                .find(|child| child.range().contains(&changed.range().start))?;
        }
        let is_test = |node: Node<'_>| {
            node.role() == "condition" && !node.is_under(&["switch_statement", "switch_expression"])
        };
        let form = if is_simple_statement(site) {
            SiteKind::Statement
        } else if !is_expression(site) || self.is_for_step(site) {
            return None;
        } else if is_test(site) || site.parent().is_some_and(is_test) {
            SiteKind::Condition
        } else {
            SiteKind::Value
        };
        let fits = site.range().len() <= LONGEST && !site.is_broken() && !holds_code(site);
        fits.then(|| SwitchSite {
            range: site.range(),
            form,
        })
    }

    /// Java allows only a statement as the start or the step of a `for`, and a `?:` is none.
    fn is_for_step(&self, node: Node<'_>) -> bool {
        self.dialect == Dialect::Java
            && node.is_under(&["for_statement"])
            && ["init", "update"].contains(&node.role())
    }

    /// Whether a site grows to cover `parent`.
    fn extends_to(&self, parent: Node<'_>) -> bool {
        let owns_parentheses = parent.kind() == "parenthesized_expression"
            && parent.role() == "condition"
            && !parent.parent().is_some_and(is_expression);
        let is_part = is_expression(parent)
            || is_simple_statement(parent)
            || parent.is(&[
                "argument_list",
                "subscript_argument_list",
                "initializer_list",
                "array_initializer",
                "dimensions_expr",
                "type_descriptor",
            ]);
        is_part
            && !self.is_for_step(parent)
            && !owns_parentheses
            && parent.range().len() <= LONGEST
            && !holds_code(parent)
    }
}

fn entry(main: Node<'_>) -> Option<MainFunction> {
    let parameters = main
        .field("parameters")
        .or_else(|| main.field("declarator")?.field("parameters"))?;
    let body = main
        .field("body")
        .filter(|body| body.text().starts_with('{'))?;
    let names: Vec<&str> = parameters
        .children()
        .map(|parameter| parameter.declared().text())
        .collect();
    let reads_arguments = body
        .descendants()
        .any(|inner| inner.kind() == "identifier" && names.contains(&inner.text()));
    (!reads_arguments).then(|| MainFunction {
        parameters: parameters.range(),
        body: body.range().start + 1,
    })
}

fn is_simple_statement(node: Node<'_>) -> bool {
    node.is(&[
        "expression_statement",
        "return_statement",
        "break_statement",
        "continue_statement",
    ]) && !node.is_under(&["switch_rule"])
}

fn is_expression(node: Node<'_>) -> bool {
    node.kind().ends_with("_expression")
        || node.is_number()
        || node.is(&[
            "identifier",
            "qualified_identifier",
            "true",
            "false",
            "method_invocation",
            "array_access",
            "field_access",
        ])
}

/// Whether it holds statements, which have sites of their own.
fn holds_code(node: Node<'_>) -> bool {
    node.descendants().any(|inner| {
        inner.is(&[
            "lambda_expression",
            "compound_statement",
            "block",
            "class_body",
            "switch_block",
        ])
    })
}

/// Whether `outer` may need the value of `changed` at compile time.
fn is_constant(outer: Node<'_>, changed: Node<'_>) -> bool {
    if outer.is_declaration() {
        let has = |word: &str| {
            outer
                .children()
                .any(|child| child.role().is_empty() && child.text().contains(word))
        };
        return has("static")
            || has("constexpr")
            || ((has("const") || has("final")) && changed.is_literal());
    }
    outer.is(&["array_declarator", "template_argument_list"])
}
