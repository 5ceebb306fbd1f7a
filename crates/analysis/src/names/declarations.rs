//! Which names declare something, in each grammar.

use std::iter;

use super::Meaning;
use crate::syntax::{Dialect, Node};

/// What this name declares, if it is no mere use.
pub(super) fn meaning(name: Node<'_>, dialect: Dialect) -> Option<Meaning<'_>> {
    let parent = name.parent()?;
    if name.role() == "name" && parent.is_class() {
        return Some(Meaning::Class);
    }
    if name.role() == "name" && parent.is_callable() {
        return Some(Meaning::Function(parent));
    }
    let is_variable = match dialect {
        Dialect::C | Dialect::Cpp => return native(name),
        Dialect::Java => in_java(name, parent),
        Dialect::Python | Dialect::JavaScript => in_script(name, dialect),
    };
    is_variable.then_some(Meaning::Variable)
}

fn in_java(name: Node<'_>, parent: Node<'_>) -> bool {
    let declares = parent.is(&[
        "variable_declarator",
        "formal_parameter",
        "catch_formal_parameter",
        "enhanced_for_statement",
        "enum_constant",
        "instanceof_expression",
        "resource",
    ]);
    declares && name.role() == "name"
        || name.role() == "parameters"
        || parent.is(&["inferred_parameters", "type_parameter"])
}

fn in_script<'a>(name: Node<'a>, dialect: Dialect) -> bool {
    let in_pattern = |part: &Node<'a>| {
        let is_pattern = |outer: &Node<'_>| {
            outer.kind().ends_with("_pattern") && outer.kind() != "as_pattern"
                || outer.kind() == "pattern_list"
        };
        let is_bound = !matches!(part.role(), "key" | "right");
        part.parent().filter(is_pattern).filter(|_| is_bound)
    };
    let target = iter::successors(Some(name), in_pattern).last();
    let Some((target, holder)) = target.and_then(|it| Some((it, it.parent()?))) else {
        return false;
    };
    match (holder.kind(), target.role()) {
        ("assignment" | "augmented_assignment" | "for_statement" | "for_in_clause", "left") => {
            dialect == Dialect::Python
        }
        ("for_in_statement", "left") | ("arrow_function" | "catch_clause", "parameter") => true,
        ("variable_declarator" | "named_expression", "name")
        | ("default_parameter" | "typed_default_parameter", "name") => true,
        ("parameters" | "lambda_parameters" | "formal_parameters" | "typed_parameter", _)
        | ("as_pattern_target", _) => true,
        // JavaScript makes a variable of an undeclared name that is assigned.
        ("assignment_expression", "left") => !holder.ancestors().any(Node::is_callable),
        _ => false,
    }
}

fn native(name: Node<'_>) -> Option<Meaning<'_>> {
    let named_by = [
        "preproc_def",
        "preproc_function_def",
        "enumerator",
        "alias_declaration",
    ];
    if name.role() == "name" && name.is_under(&named_by)
        || name.is_under(&[
            "structured_binding_declarator",
            "type_parameter_declaration",
        ])
    {
        return Some(Meaning::Variable);
    }
    let outward = |part: &Node<'_>| {
        part.role() == "declarator"
            || part.is_under(&["reference_declarator", "parenthesized_declarator"])
            || part.role() == "name" && part.is_under(&["qualified_identifier"])
    };
    let parts: Vec<_> = iter::once(name)
        .chain(name.ancestors())
        .take_while(outward)
        .collect();
    let declaration = parts
        .last()
        .filter(|it| it.role() == "declarator")?
        .parent()?;
    if declaration.is_function() {
        return Some(Meaning::Function(declaration));
    }
    // Anyone can declare a library's function. Inside a function, `vector<int> v(n)` has this
    // shape too, and is a variable.
    let is_prototype = name.is_under(&["function_declarator"])
        && declaration.kind() == "declaration"
        && (!name.ancestors().any(Node::is_callable)
            || declaration
                .field("type")
                .is_some_and(|it| it.kind() == "primitive_type")
                && name
                    .parent()
                    .is_some_and(|it| it.text().contains(['*', ','])));
    (!is_prototype).then_some(Meaning::Variable)
}
