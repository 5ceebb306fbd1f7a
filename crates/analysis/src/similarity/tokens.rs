//! Turns live code into tokens, so that ways of writing the same thing give the same ones.
//!
//! | Written | Read as |
//! |---|---|
//! | `for (a; b; c) d` | `a; while (b) { d; c }` |
//! | `x++`, `++x`, `x = x + 1` | `x += 1` |
//! | `a > b` | `b < a` |
//! | `int a, b = 1, c[2];` | `int b = 1; int c[2];` |
//! | `std::sort` | `sort` |

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::dead_code::macro_body;
use super::source::ParsedFile;
use crate::syntax::{Dialect, Node, words};

/// Punctuation and keywords that can be added or left out at will.
const SKIPPED: &[&str] = &[
    "(",
    ")",
    "{",
    "}",
    "]",
    ",",
    ";",
    ":",
    ".",
    "::",
    "\n",
    "modifiers",
    "type_qualifier",
    "storage_class_specifier",
    "access_specifier",
    "throws",
    "string_start",
    "string_end",
    "type",
];
const STRINGS: &[&str] = &[
    "string_literal",
    "string_content",
    "raw_string_literal",
    "char_literal",
    "character_literal",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// A keyword, an operator or a library's name.
    Fixed,
    /// A name that the author chose.
    OwnName,
    Text,
    Number,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub(super) kind: Kind,
    /// A hash of its text.
    pub(super) spelling: u32,
    pub(super) starts_statement: bool,
    /// From 0. The end of a block has none, since it may not be written.
    pub(super) line: Option<u32>,
}

/// The units of one file. `live` tells of each node, and `exported` holds the names that any file of
/// the program declares for the others.
pub(super) fn units<'a>(
    file: &ParsedFile<'a>,
    live: &[bool],
    exported: &HashSet<&'a str>,
) -> Vec<Vec<Token>> {
    let line_ends = file.syntax.text.match_indices('\n').map(|(at, _)| at);
    let mut reader = Reader {
        file,
        live,
        exported,
        line_ends: line_ends.collect(),
        units: Vec::new(),
        unit: Vec::new(),
        starts_statement: false,
    };
    if let Some(root) = file.syntax.root().filter(|it| !it.is_leaf()) {
        reader.read_unit(root);
    }
    reader.units.retain(|unit| !unit.is_empty());
    reader.units
}

struct Reader<'a, 'b> {
    file: &'b ParsedFile<'a>,
    live: &'b [bool],
    exported: &'b HashSet<&'a str>,
    line_ends: Vec<usize>,
    units: Vec<Vec<Token>>,
    /// The one that is being read.
    unit: Vec<Token>,
    starts_statement: bool,
}

impl<'a> Reader<'a, '_> {
    fn push(&mut self, kind: Kind, text: &str, place: Option<Node<'_>>) {
        let mut hasher = DefaultHasher::new();
        text.hash(&mut hasher);
        let line_of = |node: Node<'_>| {
            self.line_ends
                .partition_point(|&it| it < node.range().start)
        };
        self.unit.push(Token {
            kind,
            spelling: hasher.finish() as u32,
            starts_statement: std::mem::take(&mut self.starts_statement),
            line: place.map(|node| line_of(node) as u32),
        });
    }

    fn read_unit(&mut self, node: Node<'a>) {
        let outer = std::mem::take(&mut self.unit);
        self.read_parts(node);
        self.units.push(std::mem::replace(&mut self.unit, outer));
    }

    fn read_all(&mut self, nodes: impl IntoIterator<Item = Node<'a>>) {
        nodes.into_iter().for_each(|node| self.read(node));
    }

    fn read(&mut self, node: Node<'a>) {
        let is_skipped = node.is(SKIPPED) || node.kind() == "->" && node.role() != "operator";
        if !self.live[node.index()] || is_skipped || node.text() == "std" {
            return;
        }
        // The order of such definitions is as free as that of functions.
        let stands_alone = self.file.syntax.dialect != Dialect::Python
            && node.is_named()
            && node.is_under(&["translation_unit", "class_body", "field_declaration_list"]);
        match node.is_function() || node.is_class() || stands_alone {
            true => self.read_unit(node),
            false => self.read_parts(node),
        }
    }

    fn read_parts(&mut self, node: Node<'a>) {
        self.starts_statement |= node.kind().ends_with("_statement");
        if node.is_name() {
            match self.file.library_name(node, self.exported) {
                Some(name) => self.push(Kind::Fixed, name, Some(node)),
                None => self.push(Kind::OwnName, node.text(), Some(node)),
            }
        } else if node.is(STRINGS) {
            self.push(Kind::Text, node.text(), Some(node));
        } else if node.is_number() {
            self.push(Kind::Number, node.text(), Some(node));
        } else if node.kind() == "preproc_arg" {
            for (_, word) in words(macro_body(node)) {
                match word.starts_with(|it: char| it.is_ascii_digit()) {
                    true => self.push(Kind::Number, word, Some(node)),
                    false => self.push(Kind::OwnName, word, Some(node)),
                }
            }
        } else if node.is_leaf() {
            let text = if node.is_named() {
                node.text()
            } else {
                node.kind()
            };
            self.push(Kind::Fixed, text, Some(node));
        } else {
            if node.is_broken() || self.read_rewritten(node).is_none() {
                self.read_all(node.tokens());
            }
            if node.is_loop() || node.kind() == "if_statement" {
                self.starts_statement = false;
                self.push(Kind::Fixed, "end", None);
            }
        }
    }

    /// Reads the forms in this module's table, and nothing of any other.
    fn read_rewritten(&mut self, node: Node<'a>) -> Option<()> {
        let with_role =
            |roles: &'static [&str]| node.tokens().filter(|it| roles.contains(&it.role()));
        match node.kind() {
            "for_statement" if node.field("left").is_none() => {
                self.read_all(with_role(&["init", "initializer"]));
                self.starts_statement = true;
                self.push(Kind::Fixed, "while", Some(node));
                self.read_all(
                    node.field("condition")
                        .into_iter()
                        .chain(node.field("body")),
                );
                for update in with_role(&["update"]) {
                    self.starts_statement = true;
                    self.read(update);
                }
            }
            "update_expression" => {
                let is_up = node.tokens().any(|it| it.kind() == "++");
                self.read_all(node.children());
                self.push(Kind::Fixed, if is_up { "+=" } else { "-=" }, Some(node));
                self.push(Kind::Number, "1", Some(node));
            }
            "binary_expression" | "comparison_operator" => {
                let [left, operator, right] = three_parts(node)?;
                let mirrored = match operator.kind() {
                    ">" => "<",
                    ">=" => "<=",
                    _ => return None,
                };
                self.read(right);
                self.push(Kind::Fixed, mirrored, Some(operator));
                self.read(left);
            }
            "assignment_expression" | "assignment" => {
                let [target, sign, value] = three_parts(node)?;
                let [left, operator, right] = three_parts(value)?;
                let is_binary = value.is(&["binary_expression", "binary_operator"]);
                if sign.kind() != "=" || !is_binary || !leaves(left).eq(leaves(target)) {
                    return None;
                }
                self.read(target);
                self.push(Kind::Fixed, &format!("{}=", operator.kind()), Some(sign));
                self.read(right);
            }
            _ if node.is_declaration() && is_short_type(node.field("type")?) => {
                for declarator in with_role(&["declarator"]) {
                    let is_bare = declarator.text() == declarator.declared().text()
                        && node.kind() != "field_declaration";
                    if self.live[declarator.index()] && !is_bare {
                        self.starts_statement = true;
                        self.read_all(node.field("type").into_iter().chain([declarator]));
                    }
                }
            }
            _ => return None,
        }
        Some(())
    }
}

/// Whether it can be repeated for each name that it declares.
fn is_short_type(node: Node<'_>) -> bool {
    const MOST_NODES: usize = 40;
    !node.is_class() && node.descendants().nth(MOST_NODES).is_none()
}

fn three_parts(node: Node<'_>) -> Option<[Node<'_>; 3]> {
    let parts = node.tokens().filter(|it| !it.kind().ends_with("comment"));
    Vec::from_iter(parts.take(4)).try_into().ok()
}

fn leaves(node: Node<'_>) -> impl Iterator<Item = &str> {
    node.descendants().filter(|it| it.is_leaf()).map(Node::text)
}
