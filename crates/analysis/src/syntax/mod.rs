//! A source's syntax tree, copied into a flat list so that a step to a parent is cheap and no
//! walk needs recursion.

mod loop_macros;
mod members;

use std::iter;
use std::ops::Range;

use tree_sitter::{Language, Parser};

use loop_macros::Rewritten;

/// Code that is nested deeper than this is left out of the tree, which bounds every walk toward the
/// root.
pub(crate) const DEEPEST: usize = 400;
/// The kind of the node for `rep(i, n)`, which no grammar has.
pub(crate) const LOOP_MACRO: &str = "loop_macro";

/// A language that can be parsed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// C.
    C,
    /// C++.
    Cpp,
    /// Java.
    Java,
    /// Python 3.
    Python,
    /// JavaScript.
    JavaScript,
}

impl Dialect {
    /// The dialect of the runner's language of this name, if its programs can be mutated.
    pub fn of(language: &str) -> Option<Self> {
        match language {
            "c" => Some(Self::C),
            "cpp" => Some(Self::Cpp),
            "java" => Some(Self::Java),
            "python" | "pypy" => Some(Self::Python),
            _ => None,
        }
    }

    /// Whether its variables are declared without types, and its top level is run.
    pub fn is_script(self) -> bool {
        matches!(self, Self::Python | Self::JavaScript)
    }

    /// Whether it is C or C++.
    pub fn is_native(self) -> bool {
        matches!(self, Self::C | Self::Cpp)
    }

    fn grammar(self) -> Language {
        match self {
            Self::C => tree_sitter_c::LANGUAGE,
            Self::Cpp => tree_sitter_cpp::LANGUAGE,
            Self::Java => tree_sitter_java::LANGUAGE,
            Self::Python => tree_sitter_python::LANGUAGE,
            Self::JavaScript => tree_sitter_javascript::LANGUAGE,
        }
        .into()
    }
}

struct NodeData {
    kind: String,
    field: Option<String>,
    range: Range<usize>,
    named: bool,
    broken: bool,
    parent: Option<usize>,
    /// The index after its last descendant.
    end: usize,
}

/// A parsed source. Its nodes are in the order in which they open.
pub(crate) struct Syntax<'a> {
    pub(crate) dialect: Dialect,
    pub(crate) text: &'a str,
    /// The offset of the first code that is nested too deeply to be in the tree.
    pub(crate) cut: Option<usize>,
    nodes: Vec<NodeData>,
}

impl<'a> Syntax<'a> {
    pub(crate) fn parse(dialect: Dialect, text: &'a str) -> Self {
        let mut syntax = Self {
            dialect,
            text,
            cut: None,
            nodes: Vec::new(),
        };
        let rewritten = match dialect.is_native() {
            true => Rewritten::with_loops(text),
            false => Rewritten::verbatim(text),
        };
        let mut parser = Parser::new();
        let Some(tree) = parser
            .set_language(&dialect.grammar())
            .ok()
            .and_then(|()| parser.parse(&rewritten.text, None))
        else {
            return syntax;
        };
        let mut cursor = tree.walk();
        let mut open: Vec<usize> = Vec::new();
        loop {
            let node = cursor.node();
            let kind = match node.kind() {
                "call_expression" if rewritten.is_head(node.start_byte()) => LOOP_MACRO,
                kind => kind,
            };
            syntax.nodes.push(NodeData {
                kind: kind.to_owned(),
                field: cursor.field_name().map(str::to_owned),
                range: text.floor_char_boundary(rewritten.in_source(node.start_byte()))
                    ..text.ceil_char_boundary(rewritten.in_source(node.end_byte())),
                named: node.is_named() && !node.kind().ends_with("comment"),
                broken: node.has_error(),
                parent: open.last().copied(),
                end: syntax.nodes.len() + 1,
            });
            if open.len() < DEEPEST && cursor.goto_first_child() {
                open.push(syntax.nodes.len() - 1);
                continue;
            }
            if node.child_count() > 0 {
                syntax
                    .cut
                    .get_or_insert(rewritten.in_source(node.start_byte()));
            }
            while !cursor.goto_next_sibling() {
                let Some(parent) = open.pop() else {
                    return syntax;
                };
                cursor.goto_parent();
                syntax.nodes[parent].end = syntax.nodes.len();
            }
        }
    }

    pub(crate) fn root(&'a self) -> Option<Node<'a>> {
        self.all().next()
    }

    pub(crate) fn all(&'a self) -> impl DoubleEndedIterator<Item = Node<'a>> {
        (0..self.nodes.len()).map(|index| Node {
            syntax: self,
            index,
        })
    }
}

/// The line that an offset is on, from 1.
pub(crate) fn line_at(text: &str, offset: usize) -> usize {
    text.bytes()
        .take(offset)
        .filter(|&byte| byte == b'\n')
        .count()
        + 1
}

/// The names, keywords and numbers of a text, each with its offset.
pub(crate) fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split(|letter| !is_in_word(letter))
        .filter(|word| !word.is_empty())
        .map(|word| (word.as_ptr().addr() - text.as_ptr().addr(), word))
}

pub(crate) fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// A node of a [`Syntax`].
#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    syntax: &'a Syntax<'a>,
    index: usize,
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl<'a> Node<'a> {
    fn node(self) -> &'a NodeData {
        &self.syntax.nodes[self.index]
    }

    fn at(self, index: usize) -> Self {
        Self { index, ..self }
    }

    /// Its place among the nodes of its source.
    pub(crate) fn index(self) -> usize {
        self.index
    }

    pub(crate) fn kind(self) -> &'a str {
        &self.node().kind
    }

    pub(crate) fn is(self, kinds: &[&str]) -> bool {
        kinds.contains(&self.kind())
    }

    /// The part that it plays in its parent, such as `condition`; empty if that has no name.
    pub(crate) fn role(self) -> &'a str {
        self.node().field.as_deref().unwrap_or_default()
    }

    pub(crate) fn range(self) -> Range<usize> {
        self.node().range.clone()
    }

    pub(crate) fn text(self) -> &'a str {
        &self.syntax.text[self.range()]
    }

    /// Whether it is more than punctuation, a keyword or a comment.
    pub(crate) fn is_named(self) -> bool {
        self.node().named
    }

    /// Whether `inner` is this node, or lies below it.
    pub(crate) fn holds(self, inner: Self) -> bool {
        (self.index..self.node().end).contains(&inner.index)
    }

    /// Whether any of it failed to parse, as code around a macro may.
    pub(crate) fn is_broken(self) -> bool {
        self.node().broken
    }

    pub(crate) fn parent(self) -> Option<Self> {
        self.node().parent.map(|index| self.at(index))
    }

    pub(crate) fn is_under(self, kinds: &[&str]) -> bool {
        self.parent().is_some_and(|parent| parent.is(kinds))
    }

    /// Its parent first.
    pub(crate) fn ancestors(self) -> impl Iterator<Item = Self> {
        iter::successors(self.parent(), |node| node.parent())
    }

    /// Itself first.
    pub(crate) fn descendants(self) -> impl Iterator<Item = Self> {
        (self.index..self.node().end).map(move |index| self.at(index))
    }

    /// With punctuation and keywords.
    pub(crate) fn tokens(self) -> impl Iterator<Item = Self> {
        let inside = move |index: usize| (index < self.node().end).then(|| self.at(index));
        iter::successors(inside(self.index + 1), move |child| {
            inside(child.node().end)
        })
    }

    pub(crate) fn children(self) -> impl Iterator<Item = Self> {
        self.tokens().filter(|child| child.is_named())
    }

    pub(crate) fn field(self, role: &str) -> Option<Self> {
        self.tokens().find(|child| child.role() == role)
    }

    pub(crate) fn is_number(self) -> bool {
        self.is(&[
            "number_literal",
            "integer",
            "float",
            "decimal_integer_literal",
            "decimal_floating_point_literal",
        ])
    }

    /// Whether it names nothing, so that its value is known from its text.
    pub(crate) fn is_literal(self) -> bool {
        !self.descendants().any(|inner| inner.kind() == "identifier")
    }

    pub(crate) fn is_loop(self) -> bool {
        self.is(&[
            "for_statement",
            "for_range_loop",
            "enhanced_for_statement",
            "while_statement",
            "do_statement",
        ])
    }

    pub(crate) fn is_function(self) -> bool {
        self.is(&[
            "function_definition",
            "method_declaration",
            "constructor_declaration",
        ])
    }

    pub(crate) fn is_assignment(self) -> bool {
        self.is(&[
            "assignment_expression",
            "assignment",
            "augmented_assignment",
        ])
    }

    pub(crate) fn is_declaration(self) -> bool {
        self.is(&[
            "declaration",
            "local_variable_declaration",
            "field_declaration",
        ])
    }

    /// The last part of the name that it calls, if it is a call.
    pub(crate) fn callee(self) -> Option<Self> {
        let mut name = match self.kind() {
            "call_expression" | "call" => self.field("function")?,
            "method_invocation" => self.field("name")?,
            _ => return None,
        };
        while let Some(inner) = ["name", "field", "attribute"]
            .into_iter()
            .find_map(|role| name.field(role))
        {
            name = inner;
        }
        Some(name)
    }

    /// The name that a function or a declarator declares.
    pub(crate) fn declared(self) -> Self {
        let inner = |node: &Self| match node.kind() {
            "reference_declarator" => node.children().next(),
            _ => node.field("declarator").or_else(|| node.field("name")),
        };
        iter::successors(Some(self), inner).last().unwrap_or(self)
    }

    /// The name that it counts with, if it is a `for` loop or the macro for one.
    pub(crate) fn counter(self) -> Option<Self> {
        let name = match self.kind() {
            "for_statement" => self.field("left").or_else(|| {
                let start = self.field("initializer").or(self.field("init"))?;
                start.field("declarator").map(Self::declared)
            }),
            "while_statement" => self.field("condition")?.children().next()?.counter(),
            LOOP_MACRO => {
                let mut arguments = self.field("arguments")?.children();
                arguments.next().filter(|_| arguments.next().is_some())
            }
            _ => None,
        };
        name.filter(|name| name.kind() == "identifier")
    }
}
