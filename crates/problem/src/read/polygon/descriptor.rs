//! `problem.xml`, with errors that point into it.

use std::path::{Component, Path, PathBuf};
use std::str::FromStr;

use roxmltree::Node;

use crate::diagnostic::{Diagnostic, Document};
use crate::read::position::mistake_at;

/// An element of `problem.xml`.
#[derive(Clone, Copy)]
pub(super) struct Element<'a> {
    node: Node<'a, 'a>,
    document: &'a Document,
    folder: &'a Path,
}

pub(super) fn parse(document: &Document) -> Result<roxmltree::Document<'_>, Diagnostic> {
    roxmltree::Document::parse(&document.text).map_err(|error| {
        let at = (error.pos().row as usize, error.pos().col as usize);
        mistake_at(document, at, format!("this is not XML: {error}"))
    })
}

impl<'a> Element<'a> {
    pub(super) fn root(
        tree: &'a roxmltree::Document<'a>,
        document: &'a Document,
        folder: &'a Path,
    ) -> Self {
        Self {
            node: tree.root_element(),
            document,
            folder,
        }
    }

    /// The elements at a path such as `assets/solutions/solution`.
    pub(super) fn all(self, path: &str) -> Vec<Self> {
        let nodes = path.split('/').fold(vec![self.node], |nodes, name| {
            nodes
                .iter()
                .flat_map(Node::children)
                .filter(|child| child.has_tag_name(name))
                .collect()
        });
        nodes
            .into_iter()
            .map(|node| Self { node, ..self })
            .collect()
    }

    pub(super) fn find(self, path: &str) -> Option<Self> {
        self.all(path).into_iter().next()
    }

    pub(super) fn require(self, path: &str) -> Result<Self, Diagnostic> {
        self.find(path)
            .ok_or_else(|| self.mistake(format!("there is no `{path}` in this element")))
    }

    /// An attribute, unless it is missing or empty.
    pub(super) fn attribute(self, name: &str) -> Option<&'a str> {
        self.node.attribute(name).filter(|value| !value.is_empty())
    }

    pub(super) fn text(self) -> &'a str {
        self.node.text().unwrap_or_default().trim()
    }

    pub(super) fn number<T: FromStr>(self) -> Result<T, Diagnostic> {
        self.text()
            .parse()
            .map_err(|_| self.mistake("expected a number"))
    }

    pub(super) fn points(self) -> Result<Option<f64>, Diagnostic> {
        let read = |text: &str| {
            text.parse()
                .ok()
                .filter(|points| (0.0..=1e15).contains(points))
        };
        self.attribute("points")
            .map(|text| read(text).ok_or_else(|| self.mistake("expected points, 0 or more")))
            .transpose()
    }

    /// The file of its `path` attribute, which must exist.
    pub(super) fn file(self) -> Result<PathBuf, Diagnostic> {
        let name = self.attribute("path").unwrap_or_default();
        Some(self.inside(name)?)
            .filter(|path| path.is_file())
            .ok_or_else(|| self.mistake(format!("the package has no `{name}`")))
    }

    /// The file that its text, a pattern such as `tests/%02d`, gives for a number.
    pub(super) fn numbered(self, number: usize) -> Result<PathBuf, Diagnostic> {
        let filled = self.text().split_once('%').and_then(|(before, rest)| {
            let (width, after) = rest.split_once('d')?;
            let width = if width.is_empty() {
                0
            } else {
                usize::from(width.parse::<u8>().ok()?)
            };
            Some(format!("{before}{number:0width$}{after}"))
        });
        self.inside(&filled.ok_or_else(|| self.mistake("expected a pattern such as `tests/%02d`"))?)
    }

    fn inside(self, name: &str) -> Result<PathBuf, Diagnostic> {
        let path = PathBuf::from(name.replace('\\', "/"));
        match path
            .components()
            .all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
        {
            true => Ok(self.folder.join(path)),
            false => Err(self.mistake(format!("`{name}` leads out of the package"))),
        }
    }

    pub(super) fn mistake(self, message: impl std::fmt::Display) -> Diagnostic {
        let start = self.node.range().start;
        self.document.mistake(
            start..start + 1 + self.node.tag_name().name().len(),
            message,
        )
    }
}
