//! The parts of a source where a change would teach nothing about the tests: set-up, debugging
//! output, and the unused parts of a contestant's template.

use std::collections::HashMap;

use super::Dialect;
use crate::syntax::{Node, Syntax, words};

const SET_UP: [&str; 10] = [
    "assert",
    "close",
    "flush",
    "freopen",
    "printStackTrace",
    "reserve",
    "setrecursionlimit",
    "stack_size",
    "sync_with_stdio",
    "tie",
];
/// How statements begin that write to standard error.
const DEBUGGING: [&str; 5] = [
    "cerr",
    "std::cerr",
    "fprintf(stderr",
    "System.err.",
    "sys.stderr.",
];

/// Every named node outside those parts, in the order of the source.
pub(super) fn mutable<'a>(
    syntax: &'a Syntax<'a>,
    functions: &[String],
) -> impl Iterator<Item = Node<'a>> + use<'a> {
    let unused = match functions.is_empty() {
        true => unused(syntax),
        false => unreached(syntax, functions),
    };
    let mut skipped = None::<Node<'_>>;
    syntax.all().filter(move |&node| {
        if skipped.is_some_and(|outer| outer.holds(node)) {
            return false;
        }
        skipped = is_boilerplate(node, syntax.dialect).then_some(node);
        skipped.is_none() && node.is_named() && unused.get(node.range().start) == Some(&false)
    })
}

fn is_boilerplate(node: Node<'_>, dialect: Dialect) -> bool {
    match node.kind() {
        "ERROR"
        | "preproc_if"
        | "preproc_ifdef"
        | "static_assert_declaration"
        | "assert_statement"
        | "enumerator_list"
        | "switch_label"
        | "annotation"
        | "decorator"
        | "throw_statement"
        | "raise_statement"
        | "import_statement"
        | "import_from_statement"
        | "import_declaration"
        | "type" => true,
        "comparison_operator" => node.text().starts_with("__name__"),
        "expression_statement" => node.children().next().is_some_and(|action| {
            // An exit under an `if` ends a special case, and leaving it out is a true mistake.
            let ends_all = calls(action, &["exit"]) && !is_conditional(node);
            is_set_up(action) || is_debugging(action) || ends_all
        }),
        "argument_list" => node.parent().is_some_and(|call| calls(call, &["exit"])),
        "return_statement" if dialect.is_native() && node.is_under(&["compound_statement"]) => {
            node.ancestors().nth(1).is_some_and(is_main)
        }
        _ => (node.role() == "value" && node.is_under(&["case_statement"])) || is_buffer_size(node),
    }
}

fn calls(action: Node<'_>, names: &[&str]) -> bool {
    action
        .callee()
        .is_some_and(|name| names.contains(&name.text()))
}

fn is_main(node: Node<'_>) -> bool {
    node.is_function() && node.declared().text() == "main"
}

fn is_conditional(statement: Node<'_>) -> bool {
    let mut outward = statement.ancestors().take(2);
    outward.any(|outer| outer.kind() == "if_statement" && !outer.text().contains("__name__"))
}

fn is_set_up(action: Node<'_>) -> bool {
    calls(action, &SET_UP)
        || (action.kind() == "comma_expression" && action.children().all(is_set_up))
}

fn is_debugging(action: Node<'_>) -> bool {
    let to_stderr = |argument: Node<'_>| {
        argument.kind() == "keyword_argument" && argument.text().ends_with("stderr")
    };
    let opens_with = |start: &&str| action.text().starts_with(start);
    DEBUGGING.iter().any(opens_with)
        || action
            .field("arguments")
            .is_some_and(|arguments| arguments.children().any(to_stderr))
}

/// Whether it is the size of a Java thread's stack, or of a stream's buffer.
fn is_buffer_size(argument: Node<'_>) -> bool {
    let made = argument
        .parent()
        .filter(|list| list.kind() == "argument_list")
        .and_then(|list| list.parent()?.field("type"));
    made.is_some_and(|class| class.text() == "Thread" || class.text().starts_with("Buffered"))
        && argument.is_literal()
}

/// For each byte, whether it is in a definition that nothing in use names.
fn unused(syntax: &Syntax<'_>) -> Vec<bool> {
    let mut unused = vec![false; syntax.text.len()];
    // What has no start of its own is called by a supplied program, in ways that are not seen here.
    let starts = |node: &Node<'_>| match syntax.dialect {
        Dialect::Python => {
            node.is_under(&["module"])
                && (node.is(&["if_statement", "for_statement", "while_statement"])
                    || node
                        .children()
                        .any(|action| action.callee().is_some() && !is_set_up(action)))
        }
        _ => is_main(*node),
    };
    let Some(start) = syntax.all().find(starts) else {
        return unused;
    };
    let mut mentions: HashMap<&str, Vec<usize>> = HashMap::new();
    for (at, word) in words(syntax.text) {
        mentions.entry(word).or_default().push(at);
    }
    // Backward, so that what only an unused definition names is unused too.
    for definition in syntax.all().rev().filter(|node| !node.holds(start)) {
        let (range, names) = (definition.range(), defined_names(definition));
        let is_unnamed = |name: &Node<'_>| {
            mentions
                .get(name.text())
                .is_some_and(|places| places.iter().all(|at| range.contains(at) || unused[*at]))
        };
        if !names.is_empty() && !definition.is_broken() && names.iter().all(is_unnamed) {
            unused[range].fill(true);
        }
    }
    unused
}

/// For each byte, whether it is outside `functions` and the definitions that they lead to.
fn unreached(syntax: &Syntax<'_>, functions: &[String]) -> Vec<bool> {
    let mut definitions: HashMap<&str, Vec<Node<'_>>> = HashMap::new();
    for node in syntax.all() {
        let names = match node.is_function() {
            true => vec![node.declared()],
            // Naming a class does not run all its methods.
            false if node.is_class() => Vec::new(),
            false => defined_names(node),
        };
        for name in names {
            definitions.entry(name.text()).or_default().push(node);
        }
    }
    let mut unreached = vec![true; syntax.text.len()];
    let mut waiting = Vec::from_iter(functions.iter().map(String::as_str));
    while let Some(name) = waiting.pop() {
        for definition in definitions.remove(name).unwrap_or_default() {
            unreached[definition.range()].fill(false);
            waiting.extend(words(definition.text()).map(|(_, word)| word));
        }
    }
    unreached
}

/// What it defines, if it can have no effect but through those names.
fn defined_names(definition: Node<'_>) -> Vec<Node<'_>> {
    let is_inert = || {
        !definition
            .descendants()
            .any(|inner| inner.callee().is_some() || inner.is_function())
    };
    let is_outermost = definition.is_under(&["translation_unit", "template_declaration", "module"]);
    let declared = || {
        let declarators = definition
            .children()
            .filter(|child| child.role() == "declarator");
        declarators.map(Node::declared).collect()
    };
    match definition.kind() {
        "preproc_def" | "alias_declaration" | "class_declaration" => vec![definition.declared()],
        "function_definition" | "struct_specifier" | "class_specifier" | "class_definition"
            if is_outermost =>
        {
            vec![definition.declared()]
        }
        "method_declaration" if !may_override(definition) => vec![definition.declared()],
        "type_definition" => declared(),
        "declaration" if is_outermost && is_inert() => declared(),
        "field_declaration" if definition.is_under(&["class_body"]) && is_inert() => declared(),
        "expression_statement" if definition.is_under(&["module"]) => definition
            .children()
            .filter(|action| action.kind() == "assignment")
            .filter(|action| {
                action.field("right").is_some_and(|value| {
                    value.kind() == "lambda" || (value.kind() != "assignment" && is_inert())
                })
            })
            .filter_map(|action| action.field("left"))
            .collect(),
        _ => Vec::new(),
    }
}

/// Whether Java's library may call this method without the source naming it.
fn may_override(method: Node<'_>) -> bool {
    let stands_alone = |class: Node<'_>| {
        class.kind() == "class_declaration"
            && class.field("interfaces").is_none()
            && class.field("superclass").is_none()
    };
    ["equals", "hashCode", "toString"].contains(&method.declared().text())
        || !method.ancestors().nth(1).is_some_and(stands_alone)
}
