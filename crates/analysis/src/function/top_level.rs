//! Which top-level statements of a script to run before one of its functions is called.
//!
//! A name is *needed* if a wanted function mentions it, or a statement that binds a needed name
//! does. A *trial* is a statement that calls a wanted function, reads input or exits, by itself or
//! through the script's other functions, and that neither binds nor may change a needed name. A
//! trial could hang, or leave state behind, so it is not run. A statement that a function depends
//! on must never be taken for one.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::Function;
use super::effects::may_change;
use crate::names::{Meaning, Names};
use crate::syntax::{Dialect, Node, Syntax};

/// Names, free or of members, by which a script reads its input or ends itself.
const INPUT_AND_EXIT: &[&str] = &[
    "input",
    "raw_input",
    "stdin",
    "fileinput",
    "prompt",
    "readline",
    "readFileSync",
    "exit",
    "quit",
    "_exit",
    "unittest",
    "doctest",
];

/// What a top-level statement is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StatementKind {
    /// It defines a function or a class, imports, or binds a needed name.
    Definition,
    /// It tries a function out.
    Trial,
    /// Anything else. It is run, and may fail.
    Other,
}

/// A top-level statement of a script.
#[derive(Clone, Debug)]
pub struct Statement {
    /// Its bytes in the source.
    pub range: Range<usize>,
    /// What it is for.
    pub kind: StatementKind,
}

#[derive(Default)]
struct Summary<'a> {
    /// The top-level names that it binds.
    binds: Vec<&'a str>,
    /// Those that it uses, with any of [`INPUT_AND_EXIT`].
    mentions: HashSet<&'a str>,
    is_definition: bool,
}

pub(super) fn statements<'a>(
    syntax: &'a Syntax<'a>,
    names: &Names<'a>,
    functions: &'a [Function],
    wanted: &'a [String],
) -> Vec<Statement> {
    let root = syntax.root().filter(|_| syntax.dialect.is_script());
    let nodes = Vec::from_iter(root.into_iter().flat_map(Node::children));
    let summaries = Vec::from_iter(nodes.iter().map(|&node| summary(node, names)));
    let (mut uses, mut users) = (Links::new(), Links::new());
    for (index, summary) in summaries.iter().enumerate() {
        for &name in &summary.binds {
            uses.entry(name).or_default().push(index);
        }
        for &name in summary.mentions.iter().filter(|_| summary.is_definition) {
            users.entry(name).or_default().push(index);
        }
    }
    let methods = functions.iter().filter(|it| wanted.contains(&it.name));
    let entries = wanted
        .iter()
        .chain(methods.filter_map(|it| it.owners.first()));
    let entries = Vec::from_iter(entries.map(String::as_str));

    let needed = closure(&entries, &uses, |at| {
        summaries[at].mentions.iter().copied().collect()
    });
    let starts = [&entries, INPUT_AND_EXIT].concat();
    let trying = closure(&starts, &users, |at| summaries[at].binds.clone());
    let is_variable = |name: &&str| {
        let mut bindings = names.global(name).iter();
        bindings.any(|it| matches!(it.meaning, Meaning::Variable) && !is_given_a_function(it.name))
    };
    let variables: HashSet<&str> = (needed.iter().copied())
        .filter(|it| is_variable(it) && !entries.contains(it))
        .collect();
    let changes = |node: Node<'_>, summary: &Summary<'_>| {
        let used = summary.mentions.iter().copied();
        let used = Vec::from_iter(used.filter(|it| variables.contains(it)));
        summary.binds.iter().any(|it| variables.contains(it)) || may_change(node, &used, wanted)
    };
    // What a wanted function does to its own variables is no reason to call it beforehand.
    let helpers = |at: usize| {
        let binds = summaries[at].binds.iter().copied();
        Vec::from_iter(binds.filter(|it| !entries.contains(it) && !variables.contains(it)))
    };
    let changers = (0..nodes.len())
        .filter(|&at| summaries[at].is_definition && changes(nodes[at], &summaries[at]));
    let preparing = closure(
        &Vec::from_iter(changers.flat_map(&helpers)),
        &users,
        helpers,
    );

    let statement = |(node, summary): (&Node<'_>, &Summary<'_>)| {
        let is_needed =
            |name: &&str| needed.contains(name) && !takes_its_result(*node, name, wanted);
        let binds_needed = summary.binds.iter().any(is_needed);
        let is_declared =
            syntax.dialect == Dialect::JavaScript && node.kind().ends_with("declaration");
        let kind = if summary.is_definition || binds_needed && is_declared {
            StatementKind::Definition
        } else if binds_needed
            || summary.mentions.is_disjoint(&trying)
            || changes(*node, summary)
            || summary.mentions.iter().any(|it| preparing.contains(it))
            || node
                .descendants()
                .any(|it| is_export(it) || defines(it, wanted))
        {
            StatementKind::Other
        } else {
            StatementKind::Trial
        };
        Statement {
            range: node.range(),
            kind,
        }
    };
    nodes.iter().zip(&summaries).map(statement).collect()
}

/// For each name, some statements, by their indices.
type Links<'a> = HashMap<&'a str, Vec<usize>>;

/// `starts`, and every name that the statements linked to one of these lead to.
fn closure<'a>(
    starts: &[&'a str],
    links: &Links<'a>,
    leads_to: impl Fn(usize) -> Vec<&'a str>,
) -> HashSet<&'a str> {
    let (mut reached, mut visited) = (HashSet::new(), HashSet::new());
    let mut waiting = starts.to_vec();
    while let Some(name) = waiting.pop() {
        let linked = links.get(name).filter(|_| !reached.contains(name));
        for &index in linked.into_iter().flatten() {
            if visited.insert(index) {
                waiting.extend(leads_to(index));
            }
        }
        reached.insert(name);
    }
    reached
}

fn is_given_a_function(name: Node<'_>) -> bool {
    let value = name
        .parent()
        .and_then(|it| it.field("value").or(it.field("right")));
    value.is_some_and(|it| it.is_callable() || it.is_class())
}

/// As `mean = mean([1, 2])` does, which would leave no function to call.
fn takes_its_result(statement: Node<'_>, name: &str, wanted: &[String]) -> bool {
    let is_call = |it: Node<'_>| it.is_name() && it.text() == name && it.call().is_some();
    wanted.iter().any(|it| it == name)
        && statement.descendants().any(is_call)
        && !statement.descendants().any(|it| it.is_callable())
}

fn is_export(node: Node<'_>) -> bool {
    node.is_name() && node.text() == "exports"
}

/// As `Solution.prototype.f = function () {}` does.
fn defines(node: Node<'_>, wanted: &[String]) -> bool {
    super::name_of(node).is_some_and(|name| wanted.iter().any(|it| it == name.text()))
}

fn summary<'a>(statement: Node<'a>, names: &Names<'a>) -> Summary<'a> {
    let mut summary = Summary::default();
    let mut binds_functions = Vec::new();
    for name in statement.descendants().filter(|it| it.is_name()) {
        let text = name.text();
        let is_global = names.is_global(name);
        let bindings = names.global(text);
        let at = bindings.binary_search_by_key(&name.range().start, |it| it.name.range().start);
        if at.is_ok() {
            summary.binds.push(text);
            binds_functions.push(is_given_a_function(name));
        }
        if is_global || INPUT_AND_EXIT.contains(&text) && name.owner().is_some() {
            summary.mentions.insert(text);
        }
    }
    let kind = statement.kind();
    let is_assignment = matches!(kind, "lexical_declaration" | "variable_declaration")
        || kind == "expression_statement" && binds_functions.len() == 1;
    summary.is_definition = statement.is_callable()
        || statement.is_class()
        || kind.contains("import")
        || matches!(kind, "decorated_definition" | "export_statement" | "hash_bang_line")
        || is_assignment && !binds_functions.contains(&false)
        // A directive such as "use strict" has its effect only as it stands.
        || statement.children().all(|it| it.kind() == "string");
    summary
}
