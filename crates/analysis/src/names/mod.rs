//! What each name in a source stands for.
//!
//! A *binding* is a place where the source gives a name a meaning. Its *scope* is the function or
//! class around it, or else the whole file: blocks are not told apart. A name with no binding in
//! any scope around it is *free*, and so belongs to the language or a library.

mod declarations;
mod imports;

use std::collections::{HashMap, HashSet};

use crate::syntax::{Dialect, Node, Syntax};
pub(crate) use imports::{Import, implied_import};

#[derive(Clone)]
pub(crate) enum Meaning<'a> {
    Variable,
    /// With its definition.
    Function(Node<'a>),
    Class,
    /// With the full path of what it imports.
    Alias(Vec<&'a str>),
}

pub(crate) struct Binding<'a> {
    pub(crate) name: Node<'a>,
    pub(crate) scope: Node<'a>,
    pub(crate) meaning: Meaning<'a>,
}

/// The bindings and imports of one source.
pub(crate) struct Names<'a> {
    dialect: Dialect,
    /// By name and the range of the scope, in the order of the source.
    bindings: HashMap<(&'a str, ScopeKey), Vec<Binding<'a>>>,
    /// Where the name of each binding starts.
    starts: HashSet<usize>,
    pub(crate) imports: Vec<Import<'a>>,
}

/// Where a scope starts, or nothing for the whole file.
type ScopeKey = Option<usize>;

fn key_of(scope: Node<'_>) -> ScopeKey {
    scope.parent().map(|_| scope.range().start)
}

fn is_scope(node: Node<'_>) -> bool {
    node.parent().is_none()
        || node.is_callable()
        || node.is_class() && node.kind() != "enum_specifier"
        || node.kind().ends_with("_comprehension")
        || node.kind() == "generator_expression"
}

/// The scopes that hold a node, the innermost first.
pub(crate) fn scopes_around(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    node.ancestors().filter(|&outer| is_scope(outer))
}

impl<'a> Names<'a> {
    pub(crate) fn of(syntax: &'a Syntax<'a>) -> Self {
        let mut names = Self {
            dialect: syntax.dialect,
            bindings: HashMap::new(),
            starts: HashSet::new(),
            imports: syntax.all().flat_map(imports::of).collect(),
        };
        let mut aliases = HashMap::new();
        for import in &names.imports {
            aliases.extend(import.alias.map(|it| (it.range(), import.path.clone())));
        }
        let mut globals = HashSet::new();
        for name in syntax.all().filter(|node| node.is_name()) {
            let mut scopes = scopes_around(name);
            if name.is_under(&["global_statement"]) {
                globals.insert((name.text(), scopes.next().and_then(key_of)));
                continue;
            }
            let alias = aliases.remove(&name.range()).map(Meaning::Alias);
            let Some(meaning) = alias.or_else(|| declarations::meaning(name, syntax.dialect))
            else {
                continue;
            };
            // The name of a function or a class lies inside it, but belongs to the scope outside.
            let own = match meaning {
                Meaning::Function(definition) => Some(definition),
                Meaning::Class => name.parent(),
                _ => None,
            };
            let mut scope = scopes.find(|&scope| Some(scope) != own);
            if globals.contains(&(name.text(), scope.and_then(key_of))) {
                scope = syntax.root();
            }
            if let Some(scope) = scope {
                names.starts.insert(name.range().start);
                let bindings = names.bindings.entry((name.text(), key_of(scope)));
                bindings.or_default().push(Binding {
                    name,
                    scope,
                    meaning,
                });
            }
        }
        names
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = &Binding<'a>> {
        self.bindings.values().flatten()
    }

    /// Whether this is the place where a name is given a meaning, and no use of it.
    pub(crate) fn is_binding(&self, name: Node<'a>) -> bool {
        self.starts.contains(&name.range().start)
    }

    /// The bindings of a name for the whole file.
    pub(crate) fn global(&self, name: &'a str) -> &[Binding<'a>] {
        self.bindings.get(&(name, None)).map_or(&[], Vec::as_slice)
    }

    /// The bindings of the innermost scope that has any for this use of a name.
    pub(crate) fn visible(&self, name: Node<'a>) -> &[Binding<'a>] {
        // A script's methods reach the members of their class only through `self` or `this`.
        let is_open = |(depth, scope): &(usize, Node<'_>)| {
            !scope.is_class()
                || !self.dialect.is_script()
                || self.dialect == Dialect::Python && *depth == 0
        };
        let mut scopes = scopes_around(name).enumerate().filter(is_open);
        let found = scopes.find_map(|(_, scope)| self.bindings.get(&(name.text(), key_of(scope))));
        found.map_or(&[], Vec::as_slice)
    }

    /// Whether this name is looked up in the scopes, as a member or a keyword argument is not.
    pub(crate) fn is_reference(&self, name: Node<'a>) -> bool {
        let is_label = name.is(&[
            "statement_identifier",
            "property_identifier",
            "field_identifier",
        ]) || name.role() == "name" && name.is_under(&["keyword_argument"]);
        name.is_name() && !is_label && name.owner().is_none()
    }

    /// Whether this use of a name means something outside every function and class.
    pub(crate) fn is_global(&self, name: Node<'a>) -> bool {
        let is_local = |binding: &Binding<'_>| binding.scope.parent().is_some();
        self.is_reference(name) && !self.visible(name).first().is_some_and(is_local)
    }
}
