//! Types that hold too little.
//!
//! A narrower declaration often does not compile, or breaks a `scanf`. So each store into a wide
//! variable is also narrowed by a cast, which overflows in the same way and always compiles.

use super::Mistake::NarrowerType;
use super::operators::operand;
use super::{Dialect, Proposals};
use crate::syntax::Node;

/// The next narrower type, for a wide type or its customary alias.
fn narrower(kind: &str) -> Option<&'static str> {
    let words: Vec<&str> = kind
        .trim_end_matches(['[', ']', ' '])
        .split_whitespace()
        .collect();
    match words[..] {
        ["long", "double"] | ["ld"] => Some("double"),
        ["double"] => Some("float"),
        ["__int128" | "__int128_t"] => Some("long long"),
        ["unsigned", "long", ..] | ["uint64_t" | "std::uint64_t" | "ull" | "ULL" | "u64"] => {
            Some("unsigned")
        }
        ["long", ..] | ["int64_t" | "std::int64_t" | "ll" | "LL" | "i64" | "lint"] => Some("int"),
        _ => None,
    }
}

pub(super) fn propose(out: &mut Proposals<'_>, node: Node<'_>) {
    if out.syntax.dialect == Dialect::Python {
        return float_division(out, node);
    }
    if node.role() == "type" {
        written_type(out, node);
    } else if node.is(&[
        "assignment_expression",
        "init_declarator",
        "variable_declarator",
    ]) {
        store(out, node);
    } else if node.is_number() && node.is_under(&["binary_expression"]) {
        // The `1LL` that widens a product or a shift.
        if let Ok(value) = node.text().trim_end_matches(['l', 'L']).parse::<i32>()
            && node.text().ends_with(['l', 'L'])
        {
            out.replace(NarrowerType, node, value.to_string());
        }
    } else if node.kind() == "preproc_arg" && node.text().trim() == "long long" {
        out.rebuild(NarrowerType, node.range(), "signed");
    }
}

/// Python's integers do not overflow, but a division through `float` keeps only 53 bits.
fn float_division(out: &mut Proposals<'_>, node: Node<'_>) {
    if let [Some(left), Some(operator), Some(right)] =
        ["left", "operator", "right"].map(|role| node.field(role))
        && operator.text() == "//"
    {
        out.replace(
            NarrowerType,
            node,
            format!("int({} / {})", left.text(), right.text()),
        );
    }
}

fn written_type(out: &mut Proposals<'_>, kind: Node<'_>) {
    // The `double` of `long double` is no type of its own.
    let is_whole = kind.kind() != "array_type" && !kind.is_under(&["sized_type_specifier"]);
    let Some(owner) = kind.parent().filter(|_| is_whole) else {
        return;
    };
    let cast = owner.kind() == "cast_expression" || owner.is_under(&["cast_expression"]);
    let native = out.syntax.dialect.is_native();
    let declarators = || {
        owner
            .children()
            .filter(|child| child.role() == "declarator")
    };
    // `scanf` would write past the end of the narrower variable.
    let is_scanned = || {
        let scope = owner.parent().map_or("", Node::text);
        declarators()
            .any(|declarator| scope.contains(&format!("&{}", declarator.declared().text())))
    };
    // Java refuses to narrow any other initial value without a cast.
    let starts_small = |declarator: Node<'_>| declarator.field("value").is_none_or(Node::is_number);
    match narrower(kind.text()) {
        Some(narrow) if cast => out.replace(NarrowerType, kind, narrow),
        Some(narrow) if native && !is_scanned() => out.rebuild(NarrowerType, kind.range(), narrow),
        Some(narrow) if !native && owner.is_declaration() && declarators().all(starts_small) => {
            out.rebuild(NarrowerType, kind.range(), narrow);
        }
        None if native
            && kind.text() == "int"
            && owner.is_declaration()
            && owner.is_under(&["translation_unit"]) =>
        {
            let is_data = declarators().all(|declarator| {
                declarator.field("value").is_none() && declarator.field("parameters").is_none()
            });
            if is_data && !is_scanned() {
                out.rebuild(NarrowerType, kind.range(), "short");
            }
        }
        _ => {}
    }
}

fn store(out: &mut Proposals<'_>, store: Node<'_>) {
    let target = store.field("left").unwrap_or_else(|| store.declared());
    let Some(value) = store.field("right").or(store.field("value")) else {
        return;
    };
    let Some(name) = target
        .descendants()
        .find(|inner| inner.kind() == "identifier")
    else {
        return;
    };
    let Some(kind) = out.variables.resolve(name).map(|variable| variable.kind) else {
        return;
    };
    let (element, is_array) = match kind.rsplit_once('<') {
        Some((_, element)) => (element.trim_end_matches(['>', ' ']), true),
        None => (kind, kind.ends_with(']')),
    };
    let is_whole_array = (is_array && target == name)
        || value.is(&[
            "initializer_list",
            "array_initializer",
            "argument_list",
            "array_creation_expression",
        ]);
    let Some(narrow) = narrower(element).filter(|_| !is_whole_array && !value.is_literal()) else {
        return;
    };
    match store.field("operator").map_or("=", Node::text) {
        "=" => out.replace(
            NarrowerType,
            value,
            format!("({narrow}) {}", operand(value)),
        ),
        sign @ ("+=" | "-=" | "*=")
            if !target
                .descendants()
                .any(|inner| inner.kind() == "update_expression" || inner.callee().is_some()) =>
        {
            let (place, sign) = (target.text(), &sign[..1]);
            out.replace(
                NarrowerType,
                store,
                format!("{place} = ({narrow}) ({place} {sign} {})", operand(value)),
            );
        }
        _ => {}
    }
}
