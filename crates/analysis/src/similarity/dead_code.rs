//! Finds the code that has no bearing on what a program does, with which a copy is easily padded.
//!
//! A *definition* only gives values to names: a function, a class, a macro, a declarator, or a
//! statement that does nothing but assign to plain variables. It is *live* once live code mentions
//! one of those names. Code that cannot run is never live, and all other code is live if what holds
//! it is.
//!
//! Aliases are not followed, so an assignment through a reference can pass for dead. That loses a
//! few tokens, and the same ones in a copy.

use std::collections::{HashMap, HashSet};

use super::source::{ParsedFile, Symbol};
use crate::syntax::{Node, words};

/// A program that mentions one of these reads input. `in` is Java's `System.in`.
const INPUT: &[&str] = &[
    "argv",
    "cin",
    "fgets",
    "fopen",
    "fscanf",
    "getc",
    "getchar",
    "getline",
    "gets",
    "in",
    "input",
    "open",
    "raw_input",
    "read",
    "scanf",
    "scanf_s",
    "stdin",
];
/// Methods that Java's library calls.
const CALLED_BY_LIBRARY: &[&str] = &[
    "compare",
    "compareTo",
    "equals",
    "hasNext",
    "hashCode",
    "iterator",
    "next",
    "run",
    "toString",
];
const JUMPS: &[&str] = &[
    "return_statement",
    "break_statement",
    "continue_statement",
    "throw_statement",
    "raise_statement",
];
/// Calls that do not return.
const EXITS: &[&str] = &["exit(", "sys.exit(", "System.exit("];
/// Statements that do only what their parts do.
const PLAIN_STATEMENTS: &[&str] = &[
    "expression_statement",
    "compound_statement",
    "if_statement",
    "for_statement",
    "enhanced_for_statement",
    "for_range_loop",
    "while_statement",
    "do_statement",
    "pass_statement",
];
const CALLS: &[&str] = &[
    "call",
    "call_expression",
    "method_invocation",
    "yield",
    "await",
];

/// Library functions that only give a value.
const PURE_CALLS: &[&str] = &[
    "abs", "bool", "dict", "float", "int", "len", "length", "list", "max", "min", "pow", "range",
    "round", "set", "size", "sorted", "sqrt", "str", "strlen", "sum", "tuple", "valueOf",
];

pub(super) struct Liveness {
    /// For each file, whether each of its nodes is live.
    pub(super) nodes: Vec<Vec<bool>>,
    /// Whether the live code reads input.
    pub(super) reads_input: bool,
}

impl Liveness {
    pub(super) fn of<'a>(files: &'a [ParsedFile<'a>], kept: Kept) -> Self {
        let walk = Walk::run(files, kept);
        let is_mentioned = |name: &&str| walk.mentioned.contains(&Symbol::global(name));
        let reads_input = INPUT.iter().any(is_mentioned);
        Self {
            nodes: walk.live,
            reads_input,
        }
    }
}

/// The definitions that are live without being mentioned.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kept {
    Nothing,
    Functions,
    Everything,
}

type Place<'a> = (&'a ParsedFile<'a>, Node<'a>);

struct Walk<'a> {
    kept: Kept,
    live: Vec<Vec<bool>>,
    mentioned: HashSet<Symbol<'a>>,
    /// The definitions of each name that no live code has mentioned yet.
    waiting: HashMap<Symbol<'a>, Vec<Place<'a>>>,
    /// Live nodes that have not been looked into.
    stack: Vec<Place<'a>>,
}

impl<'a> Walk<'a> {
    fn run(files: &'a [ParsedFile<'a>], kept: Kept) -> Self {
        let roots = files.iter().filter_map(|it| Some((it, it.syntax.root()?)));
        let none_live = |file: &'a ParsedFile<'a>| file.syntax.all().map(|_| false).collect();
        let mut walk = Self {
            kept,
            live: files.iter().map(none_live).collect(),
            mentioned: HashSet::new(),
            waiting: HashMap::new(),
            stack: roots.collect(),
        };
        while let Some((file, node)) = walk.stack.pop() {
            if !std::mem::replace(&mut walk.live[file.number][node.index()], true) {
                walk.enter(file, node);
            }
        }
        walk
    }

    fn enter(&mut self, file: &'a ParsedFile<'a>, node: Node<'a>) {
        if node.is_name() {
            self.mention(file.symbol(node));
        } else if node.kind() == "preproc_arg" {
            words(macro_body(node)).for_each(|(_, word)| self.mention(Symbol::global(word)));
        }
        // Where a brace is missing, the functions below seem to follow a `return`.
        let is_block = node.is(&["block", "compound_statement"]) && !node.is_broken();
        let skips_branch = is_never_taken(node);
        let mut has_jumped = false;
        for child in node.tokens() {
            has_jumped &= !child.is(&["labeled_statement", "case_statement"]);
            let is_skipped = has_jumped
                || skips_branch && child.role() != "alternative"
                || is_never_taken(child) && child.field("alternative").is_none()
                || is_no_code(file, child);
            if is_skipped {
                continue;
            }
            let exits = child.kind() == "expression_statement"
                && EXITS.iter().any(|it| child.text().starts_with(it));
            has_jumped = is_block && (child.is(JUMPS) || exits) || exits && node.kind() == "module";
            match self.defined_by(file, child) {
                Some(names) if !names.iter().any(|it| self.mentioned.contains(it)) => {
                    for name in names {
                        self.waiting.entry(name).or_default().push((file, child));
                    }
                }
                _ => self.stack.push((file, child)),
            }
        }
    }

    fn mention(&mut self, name: Symbol<'a>) {
        if self.mentioned.insert(name) {
            self.stack
                .extend(self.waiting.remove(&name).unwrap_or_default());
        }
    }

    /// The names that `node` gives values to, if it is a definition.
    fn defined_by(&self, file: &ParsedFile<'a>, node: Node<'a>) -> Option<Vec<Symbol<'a>>> {
        if node.is_broken() || !node.is_named() || self.kept == Kept::Everything {
            return None;
        }
        if node.kind() == "template_declaration" {
            return self.defined_by(file, node.children().last()?);
        }
        let names = if node.is_function() || is_class_on_its_own(node) {
            let is_kept = self.kept == Kept::Functions || is_called_from_outside(node);
            vec![Some(node.declared()).filter(|it| it.is_name() && !is_kept)?]
        } else if node.is(&["preproc_def", "preproc_function_def", "alias_declaration"]) {
            vec![node.field("name")?]
        } else if node.is(PLAIN_STATEMENTS) && !node.parent()?.is_callable()
            || node.is_declaration()
            || node.kind() == "type_definition"
            || node.role() == "declarator" && node.parent()?.is_declaration()
        {
            assigned(node)?
        } else {
            return None;
        };
        Some(names.into_iter().map(|it| file.symbol(it)).collect())
    }
}

/// The text of a macro's body, which the grammar leaves unparsed.
pub(super) fn macro_body(node: Node<'_>) -> &str {
    node.text().split("//").next().unwrap_or_default()
}

/// Comments, and what only tells the compiler of code that stands elsewhere.
fn is_no_code<'a>(file: &ParsedFile<'a>, node: Node<'a>) -> bool {
    let is_prototype = || {
        let declarator = node.field("declarator");
        declarator.is_some_and(|it| !file.names.is_binding(it.declared()))
            && !node.ancestors().any(Node::is_callable)
            && node
                .descendants()
                .any(|it| it.kind() == "function_declarator")
    };
    node.kind().ends_with("comment")
        || node.kind() == "declaration" && is_prototype()
        || node.is(&[
            "import_statement",
            "import_from_statement",
            "future_import_statement",
            "import_declaration",
            "package_declaration",
            "preproc_include",
            "preproc_call",
            "using_declaration",
            "line_continuation",
        ])
}

fn is_never_taken(node: Node<'_>) -> bool {
    node.is(&[
        "if_statement",
        "elif_clause",
        "while_statement",
        "preproc_if",
    ]) && node.field("condition").is_some_and(is_false)
}

/// `0`, `false`, or a comparison of two numbers that does not hold.
fn is_false(mut condition: Node<'_>) -> bool {
    while condition.is(&["parenthesized_expression", "condition_clause"])
        && let Some(inner) = condition.children().next()
    {
        condition = inner;
    }
    let number = |node: Node<'_>| node.text().parse::<i64>().ok();
    let parts = Vec::from_iter(condition.tokens().take(4));
    if let [left, operator, right] = parts[..]
        && let Some((left, right)) = number(left).zip(number(right))
    {
        return match operator.kind() {
            "==" => left != right,
            "!=" => left == right,
            "<" => left >= right,
            ">" => left <= right,
            "<=" => left > right,
            ">=" => left < right,
            _ => false,
        };
    }
    matches!(condition.text(), "0" | "false" | "False" | "None")
}

/// An enumeration is used through its constants, and `struct { ... } x;` through its variable.
fn is_class_on_its_own(node: Node<'_>) -> bool {
    node.is_class() && node.kind() != "enum_specifier" && node.role() != "type"
}

/// Whether a function is called without being named, or a class holds `main`.
fn is_called_from_outside(node: Node<'_>) -> bool {
    let name = node.declared().text();
    let is_main = |inner: Node<'_>| inner.is_function() && inner.declared().text() == "main";
    let is_annotated = node
        .children()
        .any(|it| it.kind() == "modifiers" && it.text().contains('@'));
    name.starts_with("__") && name.ends_with("__")
        || node.kind() == "method_declaration" && CALLED_BY_LIBRARY.contains(&name)
        || is_annotated
        || node.is_under(&["decorated_definition"])
        || is_main(node)
        || node.is_class() && node.descendants().any(is_main)
}

/// The plain variables that `node` assigns to, if it does nothing else. A loop's own counter is not
/// among them.
fn assigned(node: Node<'_>) -> Option<Vec<Node<'_>>> {
    let (mut targets, mut counters) = (Vec::new(), HashSet::new());
    for inner in node.descendants().filter(|it| it.is_named()) {
        let kind = inner.kind();
        let is_other_statement = kind.ends_with("_statement") && !inner.is(PLAIN_STATEMENTS);
        let is_pure = || {
            inner
                .callee()
                .is_some_and(|it| PURE_CALLS.contains(&it.text()))
        };
        if is_other_statement
            || inner.is(CALLS) && !is_pure()
            || inner.is_class()
            || inner.is_function()
        {
            return None;
        }
        counters.extend(inner.counter().map(Node::text));
        if inner.is_assignment() {
            targets.push(inner.field("left").filter(|it| it.is_name())?);
        } else if kind == "update_expression" {
            targets.push(inner.children().next().filter(|it| it.is_name())?);
        } else if inner.role() == "declarator" && inner.field("declarator").is_none() {
            targets.push(Some(inner.declared()).filter(|it| it.is_name())?);
        } else if inner.is_under(&["expression_statement"])
            && !inner.is_literal()
            && !inner.is_name()
        {
            // Such as `cout << x`.
            return None;
        }
    }
    targets.retain(|it| !counters.contains(it.text()));
    Some(targets)
}
