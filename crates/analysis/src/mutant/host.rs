//! Where a run-time switch can choose between the original and its mutants.
//!
//! The host of a change is the largest expression or simple statement around it. Hosts never
//! overlap, and the original path costs one test for each, however many mutants it holds.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::Dialect;
use super::syntax::{Syntax, Vertex};

/// A longer host is not copied for each of its mutants.
const LONGEST: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    Statement,
    /// An expression of which only the truth matters.
    Condition,
    /// An expression whose mutants must all have its type.
    Value,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Host {
    pub(super) range: Range<usize>,
    pub(super) form: Form,
}

/// The places in `main` where a schema takes its argument.
#[derive(Clone)]
pub(super) struct Entry {
    pub(super) parameters: Range<usize>,
    /// Just after the opening brace.
    pub(super) body: usize,
}

pub(super) struct Hosts<'a> {
    dialect: Dialect,
    pub(super) entry: Option<Entry>,
    /// The functions that may run before `main` has read its argument.
    early: HashSet<&'a str>,
}

impl<'a> Hosts<'a> {
    pub(super) fn of(syntax: &'a Syntax<'a>) -> Self {
        let mut functions: HashMap<&str, Vec<Vertex<'_>>> = HashMap::new();
        for function in syntax.all().filter(|vertex| vertex.is_function()) {
            functions
                .entry(function.declared().text())
                .or_default()
                .push(function);
        }
        let entry = match functions.get("main").map(Vec::as_slice) {
            Some(&[main]) if syntax.dialect != Dialect::Python => entry(main),
            _ => None,
        };
        let is_start_up = |vertex: &Vertex<'_>| match vertex.kind() {
            "static_initializer" => true,
            "declaration" => vertex.is_under(&["translation_unit", "declaration_list"]),
            "field_declaration" => vertex.text().contains("static"),
            _ => false,
        };
        let mut pending: Vec<Vertex<'_>> = syntax.all().filter(is_start_up).collect();
        let mut early = HashSet::new();
        while let Some(code) = pending.pop() {
            let used = code.descendants().filter_map(|inner| {
                inner
                    .callee()
                    .or((inner.kind() == "type_identifier").then_some(inner))
            });
            for name in used.map(Vertex::text) {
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

    /// The host for a change to `site`.
    pub(super) fn around(&self, site: Vertex<'_>) -> Option<Host> {
        let function = site.ancestors().find(|outer| outer.is_function())?;
        let is_fixed = function
            .children()
            .any(|child| ["constexpr", "consteval"].contains(&child.text()));
        if self.entry.is_none()
            || is_fixed
            || self.early.contains(function.declared().text())
            || !function
                .field("body")?
                .range()
                .contains(&site.range().start)
            || site
                .ancestors()
                .take_while(|&outer| outer != function)
                .any(|outer| is_constant(outer, site))
        {
            return None;
        }
        let mut host = site;
        while let Some(parent) = host.parent().filter(|&parent| self.takes_in(parent)) {
            host = parent;
        }
        // An argument list or a pair of braces is no expression, but what it holds is.
        while host.is(&["argument_list", "initializer_list", "array_initializer"]) {
            host = host
                .children()
                .find(|child| child.range().contains(&site.range().start))?;
        }
        let is_test = |vertex: Vertex<'_>| {
            vertex.role() == "condition"
                && !vertex.is_under(&["switch_statement", "switch_expression"])
        };
        let form = if is_simple_statement(host) {
            Form::Statement
        } else if !is_expression(host) || self.is_for_step(host) {
            return None;
        } else if is_test(host) || host.parent().is_some_and(is_test) {
            Form::Condition
        } else {
            Form::Value
        };
        let fits = host.range().len() <= LONGEST && !host.is_broken() && !holds_code(host);
        fits.then(|| Host {
            range: host.range(),
            form,
        })
    }

    /// Java allows only a statement as the start or the step of a `for`, and a `?:` is none.
    fn is_for_step(&self, vertex: Vertex<'_>) -> bool {
        self.dialect == Dialect::Java
            && vertex.is_under(&["for_statement"])
            && ["init", "update"].contains(&vertex.role())
    }

    /// Whether a host grows to cover `parent`.
    fn takes_in(&self, parent: Vertex<'_>) -> bool {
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

fn entry(main: Vertex<'_>) -> Option<Entry> {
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
    (!reads_arguments).then(|| Entry {
        parameters: parameters.range(),
        body: body.range().start + 1,
    })
}

fn is_simple_statement(vertex: Vertex<'_>) -> bool {
    vertex.is(&[
        "expression_statement",
        "return_statement",
        "break_statement",
        "continue_statement",
    ]) && !vertex.is_under(&["switch_rule"])
}

fn is_expression(vertex: Vertex<'_>) -> bool {
    vertex.kind().ends_with("_expression")
        || vertex.is_number()
        || vertex.is(&[
            "identifier",
            "qualified_identifier",
            "true",
            "false",
            "method_invocation",
            "array_access",
            "field_access",
        ])
}

/// Whether it holds statements, which have hosts of their own.
fn holds_code(vertex: Vertex<'_>) -> bool {
    vertex.descendants().any(|inner| {
        inner.is(&[
            "lambda_expression",
            "compound_statement",
            "block",
            "class_body",
            "switch_block",
        ])
    })
}

/// Whether `outer` may need the value of `site` at compile time.
fn is_constant(outer: Vertex<'_>, site: Vertex<'_>) -> bool {
    if outer.is_declaration() {
        let has = |word: &str| {
            outer
                .children()
                .any(|child| child.role().is_empty() && child.text().contains(word))
        };
        return has("static")
            || has("constexpr")
            || ((has("const") || has("final")) && site.is_literal());
    }
    outer.is(&["array_declarator", "template_argument_list"])
}
