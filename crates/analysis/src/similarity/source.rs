//! The parsed files of one program, and which names are its own.

use std::collections::HashSet;

use crate::names::{Meaning, Names};
use crate::syntax::{Node, Syntax};

/// What tells one thing that a program names from another. Only a function's own variables are
/// told apart by their scope: without types, a member is known by its name alone.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Symbol<'a> {
    pub(super) name: &'a str,
    /// The file and the node of the function.
    scope: Option<(usize, usize)>,
}

impl<'a> Symbol<'a> {
    pub(super) fn global(name: &'a str) -> Self {
        Self { name, scope: None }
    }
}

pub(super) struct ParsedFile<'a> {
    /// Its place among the program's files.
    pub(super) number: usize,
    pub(super) syntax: &'a Syntax<'a>,
    pub(super) names: Names<'a>,
}

fn is_local(scope: Node<'_>) -> bool {
    scope.parent().is_some() && !scope.is_class()
}

impl<'a> ParsedFile<'a> {
    pub(super) fn symbol(&self, name: Node<'a>) -> Symbol<'a> {
        let binding = match self.names.is_reference(name) {
            true => self.names.visible(name).first(),
            false => None,
        };
        let scope = binding.map(|it| it.scope).filter(|&it| is_local(it));
        Symbol {
            name: name.text(),
            scope: scope.map(|scope| (self.number, scope.index())),
        }
    }

    /// The names that it declares and that other functions and files can use.
    pub(super) fn exported(&self) -> impl Iterator<Item = &'a str> {
        let bindings = self.names.all();
        let declared = bindings
            .filter(|it| !is_local(it.scope) && !matches!(it.meaning, Meaning::Alias(_)))
            .map(|it| it.name);
        // Python declares an attribute by assigning to it.
        let assigned = self.syntax.all().filter(|node| {
            node.kind() == "attribute"
                && (node.role() == "left" || node.is_under(&["pattern_list"]))
        });
        let undeclared = self
            .syntax
            .all()
            .filter(|&it| self.is_undeclared_variable(it));
        declared
            .chain(undeclared)
            .chain(assigned.filter_map(|it| it.field("attribute")))
            .map(Node::text)
    }

    /// A variable that a macro declares, as `rep(i, n)` does, or that code which does not compile
    /// assigns to.
    fn is_undeclared_variable(&self, name: Node<'a>) -> bool {
        let is_macro = |callee: Node<'a>| {
            let binding = self.names.global(callee.text()).first();
            binding.is_some_and(|it| it.name.is_under(&["preproc_function_def"]))
        };
        let is_set_by = |parent: Node<'a>| match parent.kind() {
            "argument_list" => parent
                .parent()
                .and_then(|it| it.field("function"))
                .is_some_and(is_macro),
            _ => parent.is_assignment() && name.role() == "left",
        };
        name.kind() == "identifier"
            && name.parent().is_some_and(is_set_by)
            && self.names.visible(name).is_empty()
    }

    /// What a library calls this name, or nothing if the author chose it.
    pub(super) fn library_name(
        &self,
        name: Node<'a>,
        exported: &HashSet<&'a str>,
    ) -> Option<&'a str> {
        if name.kind() == "statement_identifier"
            || name.is_under(&["preproc_params", "labeled_statement", "break_statement"])
            || name.role() == "name" && name.is_under(&["keyword_argument"])
        {
            return None;
        }
        let binding = match self.names.is_reference(name) {
            true => self.names.visible(name).first(),
            false => None,
        };
        let text = match binding.map(|it| &it.meaning) {
            Some(Meaning::Alias(path)) => path.last()?,
            Some(_) => return None,
            None => name.text(),
        };
        (!exported.contains(text)).then_some(text)
    }
}
