//! Imports and includes, and the names that they bring in.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::syntax::Node;

/// One thing that a source takes from elsewhere.
pub(crate) struct Import<'a> {
    /// The code that takes it.
    pub(crate) node: Node<'a>,
    /// Such as `java`, `util`, `List`. A header is one part.
    pub(crate) path: Vec<&'a str>,
    /// The name that stands for it from here on.
    pub(crate) alias: Option<Node<'a>>,
    /// Whether everything inside it is brought in.
    pub(crate) is_wildcard: bool,
}

/// The module and the name that a free Python name means on sites that import for the student.
pub(crate) fn implied_import(name: &str) -> Option<&'static [&'static str]> {
    static PATHS: LazyLock<HashMap<&str, Vec<&str>>> = LazyLock::new(|| {
        let mut paths = HashMap::new();
        let lines = include_str!("implied.txt").lines();
        for (module, members) in lines.filter_map(|line| line.split_once(':')) {
            paths.insert(module, vec![module]);
            paths.extend(members.split_whitespace().map(|it| (it, vec![module, it])));
        }
        paths
    });
    PATHS.get(name).map(Vec::as_slice)
}

fn texts(path: Node<'_>) -> Vec<&str> {
    let names = path.descendants().filter(|part| part.is_name());
    names.map(Node::text).collect()
}

fn unquoted(string: Node<'_>) -> &str {
    string.text().trim_matches(['"', '\'', '`', '<', '>'])
}

/// What this node imports, if anything.
pub(super) fn of(node: Node<'_>) -> Vec<Import<'_>> {
    let import = |path, alias, is_wildcard| Import {
        node,
        path,
        alias,
        is_wildcard,
    };
    let has = |kind| node.tokens().any(|part| part.kind() == kind);
    match node.kind() {
        "import_statement" | "export_statement" if node.field("source").is_some() => {
            let module = node.field("source").map(module_path).unwrap_or_default();
            let clause = node.children().find(|part| part.kind() == "import_clause");
            with_aliases(node, module, clause)
        }
        "import_statement" | "import_from_statement" => python(node),
        "call" | "call_expression" => by_call(node),
        "preproc_include" => {
            let header = node.field("path").map(unquoted);
            vec![import(Vec::from_iter(header), None, false)]
        }
        "import_declaration" | "using_declaration" => {
            let is_wildcard = has("asterisk") || has("namespace");
            let last = node.descendants().filter(|part| part.is_name()).last();
            vec![import(
                texts(node),
                last.filter(|_| !is_wildcard),
                is_wildcard,
            )]
        }
        "namespace_alias_definition" => {
            vec![import(
                texts(node).into_iter().skip(1).collect(),
                node.field("name"),
                false,
            )]
        }
        _ => Vec::new(),
    }
}

fn python(node: Node<'_>) -> Vec<Import<'_>> {
    let module = node.field("module_name").map(texts).unwrap_or_default();
    let mut imports = Vec::new();
    for item in node.children().filter(|part| part.role() != "module_name") {
        let name = item.field("name").unwrap_or(item);
        let mut add = |path, alias| {
            imports.push(Import {
                node: item,
                path,
                alias,
                is_wildcard: item.kind() == "wildcard_import",
            });
        };
        let path = [module.clone(), texts(name)].concat();
        match (item.field("alias"), name.children().next()) {
            // `import os.path` binds `os`.
            (None, Some(first)) if first.range() != name.range() => {
                add(vec![first.text()], Some(first));
                add(path, None);
            }
            (alias, first) => add(path, alias.or(first)),
        }
    }
    imports
}

fn module_path(string: Node<'_>) -> Vec<&str> {
    let name = unquoted(string).trim_start_matches("node:");
    let parts = name.split(['.', '/']);
    parts.filter(|part| !part.is_empty()).collect()
}

/// `require("fs")`, `__import__("os")` and the like.
fn by_call(call: Node<'_>) -> Vec<Import<'_>> {
    let function = call.field("function").map_or("", Node::text);
    let is_import = ["require", "import", "__import__"].contains(&function)
        || function.ends_with("import_module");
    let first = call.arguments().next();
    let Some(module) = first.filter(|it| is_import && it.kind().ends_with("string")) else {
        return Vec::new();
    };
    let holder = call
        .parent()
        .filter(|it| it.is(&["variable_declarator", "assignment"]));
    let target = holder.and_then(|it| it.field("name").or(it.field("left")));
    with_aliases(call, module_path(module), target)
}

/// A module, and each name that `target` gives to it or to one of its members.
fn with_aliases<'a>(
    node: Node<'a>,
    module: Vec<&'a str>,
    target: Option<Node<'a>>,
) -> Vec<Import<'a>> {
    let import = |member: Option<Node<'a>>, alias| Import {
        node,
        path: module
            .iter()
            .copied()
            .chain(member.map(Node::text))
            .collect(),
        alias,
        is_wildcard: false,
    };
    let mut imports = vec![import(None, None)];
    for part in target.into_iter().flat_map(Node::descendants) {
        imports.push(match part.kind() {
            "import_specifier" => import(
                part.field("name"),
                part.field("alias").or(part.field("name")),
            ),
            "pair_pattern" => import(part.field("key"), part.field("value")),
            "shorthand_property_identifier_pattern" => import(Some(part), Some(part)),
            "identifier" if !part.is_under(&["import_specifier", "pair_pattern", "attribute"]) => {
                import(None, Some(part))
            }
            _ => continue,
        });
    }
    imports
}
