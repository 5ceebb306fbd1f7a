//! The types of C and C++, as far as a caller must tell them apart.

use std::collections::{HashMap, HashSet};
use std::iter;

use super::Function;
use crate::syntax::{Dialect, Node, Syntax, words};

/// The type of a parameter or a result.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NativeType {
    /// What is left without `const`, pointers, brackets and `&`.
    pub base: String,
    /// For each pointer or pair of brackets, the outermost first, the bound that is written there.
    pub levels: Vec<Option<String>>,
    /// Whether the base is `const`.
    pub is_const: bool,
    /// Whether it is a C++ reference.
    pub is_reference: bool,
    /// Whether it is or holds a structure of the source's own, or a pointer to a function.
    pub is_opaque: bool,
}

/// The names that a source gives to types.
#[derive(Default)]
pub(super) struct Typedefs<'a> {
    /// Those of pointers, arrays and structures. The compiler sees through the others.
    types: HashMap<&'a str, NativeType>,
    classes: HashSet<&'a str>,
}

impl<'a> Typedefs<'a> {
    pub(super) fn of(syntax: &'a Syntax<'a>) -> Self {
        let mut typedefs = Self::default();
        if syntax.dialect == Dialect::C {
            // CS50's header has this one.
            let string = NativeType {
                base: "char".into(),
                levels: vec![None],
                ..NativeType::default()
            };
            typedefs.types.insert("string", string);
        }
        for node in syntax.all().filter(|_| syntax.dialect.is_native()) {
            if node.is_class() && node.kind() != "enum_specifier" {
                typedefs.classes.extend(node.field("name").map(Node::text));
            } else if node.kind() == "type_definition" {
                let named = NativeType::of(node, &typedefs);
                if named.is_opaque || !named.levels.is_empty() {
                    typedefs.types.insert(node.declared().text(), named);
                }
            }
        }
        typedefs
    }
}

impl NativeType {
    /// The type that a parameter, a `typedef` or a function's definition declares.
    pub(super) fn of(declaration: Node<'_>, typedefs: &Typedefs<'_>) -> Self {
        let base = declaration.field("type");
        let text = base.map_or("int", Node::text);
        let mut own = Self {
            base: text.to_owned(),
            is_const: declaration.children().any(|it| it.text() == "const"),
            is_opaque: base.is_some_and(|it| it.is(&["struct_specifier", "union_specifier"]))
                || words(text).any(|(_, word)| typedefs.classes.contains(word)),
            ..Self::default()
        };
        let inner = |it: &Node<'_>| it.kind().ends_with("declarator");
        let declarators = iter::successors(declaration.field("declarator"), |it| {
            it.field("declarator").or_else(|| it.children().find(inner))
        });
        // The declarator nearest to the name gives the outermost level.
        for declarator in declarators {
            match declarator.kind().trim_start_matches("abstract_") {
                "pointer_declarator" => own.levels.insert(0, None),
                "array_declarator" => {
                    let bound = declarator.field("size").map(|it| it.text().to_owned());
                    own.levels.insert(0, bound);
                }
                "reference_declarator" => own.is_reference = true,
                "function_declarator" if declaration.is_function() => break,
                "function_declarator" => own.is_opaque = true,
                _ => {}
            }
        }
        if let Some(named) = typedefs.types.get(text) {
            own.base.clone_from(&named.base);
            own.levels.extend_from_slice(&named.levels);
            own.is_const |= named.is_const;
            own.is_opaque = named.is_opaque;
        }
        own.is_opaque |= own.base == "void" && !own.levels.is_empty();
        own
    }
}

/// Fills in what only C and C++ functions have.
pub(super) fn complete(function: &mut Function, node: Node<'_>, typedefs: &Typedefs<'_>) {
    if node.is_function() {
        function.result = NativeType::of(node, typedefs);
    }
    let template = node
        .parent()
        .filter(|it| it.kind() == "template_declaration");
    let listed = template.and_then(|it| it.field("parameters"));
    let names = listed
        .into_iter()
        .flat_map(Node::descendants)
        .filter(|it| it.is_name());
    function.type_parameters = names.map(|it| it.text().to_owned()).collect();

    let member = template.unwrap_or(node);
    if let Some(body) = member
        .parent()
        .filter(|it| it.kind() == "field_declaration_list")
    {
        let before = body.children().take_while(|it| *it != member);
        let access = before.filter(|it| it.kind() == "access_specifier").last();
        function.is_private = access.map_or(body.is_under(&["class_specifier"]), |it| {
            !it.text().starts_with("public")
        });
    }
}
