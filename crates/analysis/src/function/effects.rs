//! Whether a function returns a value, and which of its arguments it may change.
//!
//! A function that returns nothing is judged on the argument that it changes. But on some inputs,
//! such as a list that is sorted already, it rightly changes nothing, and a run cannot tell it from
//! one that only prints. So that is read from its code.
//!
//! A *handle* on a parameter is its name, or a variable that was set from a handle or a part of
//! one. A function *may change* a parameter if it assigns into a handle, or gives one to a
//! function or a method that is not known only to read. In doubt it may.

use std::collections::{HashMap, HashSet};

use super::Function;
use crate::names::scopes_around;
use crate::syntax::{Dialect, Node};

/// Functions and methods that leave their arguments and their object as they are.
const READERS: &str = "abs all any asList at charAt concat contains copy copyOf count empty endswith \
    enumerate equals filter find format fprintf fromkeys get includes index indexOf int isEmpty \
    isinstance items join keys len length list log lower map max min print printf println putchar \
    puts range reduce repr reversed set size slice sorted split startswith str stream strcmp \
    stringify strip strlen substr substring sum toString tuple type upper values write zip";
/// Those of them whose results still hold the inner lists of their arguments.
const VIEWS: &[&str] = &[
    "at",
    "asList",
    "enumerate",
    "get",
    "items",
    "reversed",
    "values",
    "zip",
];

pub(super) struct Effects<'a> {
    dialect: Dialect,
    functions: HashMap<&'a str, Node<'a>>,
}

impl<'a> Effects<'a> {
    /// `named` has each function of the source with its name.
    pub(super) fn new(dialect: Dialect, named: &[(Node<'a>, Node<'a>)]) -> Self {
        let functions = named.iter().map(|(name, node)| (name.text(), *node));
        Self {
            dialect,
            functions: functions.collect(),
        }
    }

    pub(super) fn describe(&self, node: Node<'a>, function: &mut Function) {
        function.returns_nothing = match node.field("type").map(Node::text) {
            Some("void") => function.result.levels.is_empty(),
            Some("auto") | None => !self.returns_value(node),
            Some(_) => false,
        };
        let Some(body) = node.field("body") else {
            return;
        };
        for parameter in &mut function.parameters {
            let native = &parameter.native;
            let is_copy =
                self.dialect.is_native() && native.levels.is_empty() && !native.is_reference;
            parameter.may_change =
                !is_copy && !native.is_const && may_change(body, &[&parameter.name], &[]);
            let mut uses = body
                .descendants()
                .filter(|it| it.is_name() && it.text() == parameter.name);
            parameter.points_at_one = uses.all(|it| it.is_under(&["pointer_expression"]));
        }
    }

    /// Handing on the result of one of the source's own functions counts only if that has one.
    fn returns_value(&self, function: Node<'a>) -> bool {
        let (mut waiting, mut seen) = (vec![function], HashSet::new());
        while let Some(function) = waiting.pop() {
            let Some(body) = function.field("body") else {
                return true;
            };
            let is_own = |it: &Node<'a>| scopes_around(*it).next() == Some(function);
            let exits = body
                .descendants()
                .filter(|it| it.is(&["return_statement", "yield"]));
            let values = exits.filter(is_own).filter_map(|it| it.children().next());
            let is_block = body.is(&["block", "statement_block", "compound_statement"]);
            for value in values.chain((!is_block).then_some(body)) {
                let callee = value.field("function").and_then(|it| it.path()?.pop());
                let is_library = |it: &Node<'_>| {
                    it.owner()
                        .is_some_and(|owner| !["self", "this"].contains(&owner.text()))
                };
                let callee = callee.filter(|it| !is_library(it)).map(Node::text);
                match callee.and_then(|name| self.functions.get_key_value(name)) {
                    Some((name, inner)) => waiting.extend(seen.insert(*name).then_some(*inner)),
                    None if value.is(&["none", "undefined"]) => {}
                    None => return true,
                }
            }
        }
        false
    }
}

fn is_reader(name: &str) -> bool {
    READERS.split(' ').any(|reader| reader == name)
}

fn callee(call: Node<'_>) -> &str {
    let function = call.field("function").unwrap_or(call);
    let member = ["name", "attribute", "property", "field"];
    let member = member.into_iter().find_map(|role| function.field(role));
    member.unwrap_or(function).text()
}

/// Whether `body` may change any of these variables. `readers` are further functions that do not.
pub(super) fn may_change(body: Node<'_>, variables: &[&str], readers: &[String]) -> bool {
    let mut uses: HashMap<&str, Vec<Node<'_>>> = HashMap::new();
    for name in body
        .descendants()
        .filter(|it| it.is_name() && it.owner().is_none())
    {
        uses.entry(name.text()).or_default().push(name);
    }
    let mut handles = Vec::from_iter(variables.iter().copied());
    let variables: HashSet<&str> = handles.iter().copied().collect();
    while let Some(handle) = handles.pop() {
        for name in uses.remove(handle).unwrap_or_default() {
            match use_of(name, variables.contains(handle), readers) {
                Use::Reads => {}
                Use::Changes => return true,
                Use::Shares(target) => {
                    let names = target.descendants().filter(|it| it.is_name());
                    handles.extend(names.map(Node::text));
                }
            }
        }
    }
    false
}

enum Use<'a> {
    Reads,
    Changes,
    /// It makes handles of the names in this target.
    Shares(Node<'a>),
}

/// What the code around one use of a handle does with it.
fn use_of<'a>(name: Node<'a>, is_parameter: bool, readers: &[String]) -> Use<'a> {
    let mut part = name;
    let mut is_inside = false;
    while let Some(outer) = part.parent() {
        let (kind, role) = (outer.kind(), part.role());
        let is_first = outer.children().next() == Some(part);
        if kind.contains("assignment") && role == "left" || kind == "update_expression" {
            // A C++ reference is changed by being assigned, and a Python list by `+=`.
            let is_rebinding = matches!(kind, "assignment") || !is_parameter && !is_reference(name);
            if is_inside || !is_rebinding {
                return Use::Changes;
            } else if kind != "update_expression" {
                return Use::Reads;
            }
        }
        match kind {
            "subscript" | "subscript_expression" | "array_access" if !is_first => {
                return Use::Reads;
            }
            "subscript"
            | "subscript_expression"
            | "array_access"
            | "pointer_expression"
            | "attribute"
            | "member_expression"
            | "field_expression"
            | "field_access" => {
                is_inside = true;
            }
            "delete_statement" => return Use::Changes,
            "unary_expression" if outer.text().starts_with("delete") => return Use::Changes,
            "call" | "call_expression" | "method_invocation" => {
                let callee = callee(outer);
                if is_reader(callee) && !VIEWS.contains(&callee)
                    || readers.iter().any(|it| it == callee)
                {
                    return Use::Reads;
                } else if !is_reader(callee) && !is_collected(name, part, callee) {
                    return Use::Changes;
                } else if !is_reader(callee) {
                    return Use::Reads;
                }
            }
            "argument_list"
            | "arguments"
            | "parenthesized_expression"
            | "pattern_list"
            | "tuple"
            | "tuple_pattern"
            | "array_pattern"
            | "expression_list"
            | "cast_expression"
            | "conditional_expression"
            | "ternary_expression"
            | "binary_expression"
            | "keyword_argument"
            | "update_expression" => {}
            _ => {
                let is_source = matches!(role, "right" | "value");
                let target = ["left", "name", "declarator"]
                    .into_iter()
                    .find_map(|it| outer.field(it));
                return target.filter(|_| is_source).map_or(Use::Reads, Use::Shares);
            }
        }
        part = outer;
    }
    Use::Reads
}

/// Whether a handle is only put into some other collection, as in `result.append(item)`.
fn is_collected(name: Node<'_>, part: Node<'_>, callee: &str) -> bool {
    let adders = [
        "add",
        "append",
        "extend",
        "insert",
        "push",
        "push_back",
        "put",
    ];
    let is_method = |call: Node<'_>| {
        call.field("object").is_some() || call.field("function").is_some_and(|it| !it.is_name())
    };
    part != name
        && part.role() == "arguments"
        && adders.contains(&callee)
        && part.parent().is_some_and(is_method)
}

/// Whether a function declares this name as a C++ reference, as in `for (int &x : items)`.
fn is_reference(name: Node<'_>) -> bool {
    let declares =
        |it: Node<'_>| it.kind() == "reference_declarator" && it.declared().text() == name.text();
    let mut headers = name.ancestors().flat_map(|outer| outer.field("declarator"));
    headers.any(declares)
}
