//! Finds where a source names other files: includes, imports and modules.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;

use super::lex::{SourceToken, TokenKind, begins, tails};
use crate::language::Family;

/// One mention of another file.
#[derive(Clone, Debug)]
pub(super) struct Import {
    /// The paths that it may mean, in the order in which the compiler tries them.
    pub(super) paths: Vec<String>,
    /// Whether they are tried beside the file that holds the mention.
    pub(super) beside: bool,
    /// Whether they are tried in the search folders.
    pub(super) searched: bool,
    /// Whether the file is data, to be taken byte for byte.
    pub(super) data: bool,
    /// Where the path is spelled out, when it can be rewritten.
    pub(super) span: Option<Range<usize>>,
}

impl Import {
    pub(super) fn beside(paths: Vec<String>) -> Self {
        Self {
            paths,
            beside: true,
            searched: false,
            data: false,
            span: None,
        }
    }

    fn anywhere(paths: Vec<String>) -> Self {
        Self {
            searched: true,
            ..Self::beside(paths)
        }
    }

    fn spelled(token: &SourceToken<'_>) -> Self {
        Self {
            span: Some(token.span()),
            ..Self::anywhere(vec![token.text.to_owned()])
        }
    }
}

pub(super) fn find(
    family: Family,
    name: &Path,
    text: &str,
    tokens: &[SourceToken<'_>],
) -> Vec<Import> {
    let each = tails(tokens);
    match family {
        Family::C => each.filter_map(|tail| include(text, tail)).collect(),
        Family::Python => python(tokens),
        Family::Rust => each.filter_map(|tail| rust(name, tail)).collect(),
        Family::Node => each.filter_map(node).collect(),
        Family::Java => classes(tokens, "java"),
        Family::Kotlin => classes(tokens, "kt"),
        Family::Go | Family::Plain => Vec::new(),
    }
}

/// Every `#include` counts, whatever `#if` it is under. So does a macro that stands for a header's
/// name.
fn include(text: &str, tail: &[SourceToken<'_>]) -> Option<Import> {
    let is_define = begins(tail, &["#", "define"]);
    if !is_define && !begins(tail, &["#", "include"]) && !begins(tail, &["#", "embed"]) {
        return None;
    }
    let target = tail.get(if is_define { 3 } else { 2 })?;
    let import = if target.kind == TokenKind::Text {
        Import::spelled(target)
    } else {
        let rest = text[target.at..].strip_prefix('<')?;
        let path = &rest[..rest.bytes().take(1024).position(|byte| byte == b'>')?];
        Import {
            beside: false,
            ..Import::anywhere(vec![path.to_owned()])
        }
    };
    let is_header = |path: &String| [".h", ".hpp", ".hh"].iter().any(|end| path.ends_with(end));
    (!is_define || import.paths.iter().any(is_header)).then_some(Import {
        data: tail[1].is("embed"),
        ..import
    })
}

fn python(tokens: &[SourceToken<'_>]) -> Vec<Import> {
    let mut imports = Vec::new();
    for statement in tokens.split(|token| token.is("\n") || token.is(";") || token.is(":")) {
        let Some(keyword) = statement.iter().position(|token| token.is("import")) else {
            continue;
        };
        let from = statement[..keyword].get(1..).unwrap_or_default();
        let dots = from.iter().take_while(|token| token.is(".")).count();
        for item in statement[keyword + 1..].split(|token| token.is(",")) {
            let item = item.iter().take_while(|token| !token.is("as"));
            let mut path = "../".repeat(dots.saturating_sub(1));
            // Each package on the way to a module is imported too.
            for part in from
                .iter()
                .chain(item)
                .filter(|token| token.kind == TokenKind::Word)
                .take(32)
            {
                path.push_str(part.text);
                imports.push(Import {
                    searched: dots == 0,
                    ..Import::beside(vec![format!("{path}/__init__.py"), format!("{path}.py")])
                });
                path.push('/');
            }
        }
    }
    imports
}

/// The folders that a Python source adds to `sys.path`, as far as they are written out.
pub(super) fn python_folders(tokens: &[SourceToken<'_>]) -> Vec<String> {
    let lines = tokens.split(|token| token.is("\n"));
    lines
        .filter(|line| begins(line, &["sys", ".", "path"]))
        .map(|line| {
            let ups = line
                .iter()
                .filter(|token| token.is("dirname") || token.is("parent"));
            let parts = line.iter().filter(|token| token.kind == TokenKind::Text);
            let parts: Vec<_> = parts.map(|token| token.text).collect();
            "../".repeat(ups.count().saturating_sub(1)) + &parts.join("/")
        })
        .collect()
}

fn rust(name: &Path, tail: &[SourceToken<'_>]) -> Option<Import> {
    let (second, third, fourth) = (tail.get(1)?, tail.get(2)?, tail.get(3));
    if tail[0].is("mod") && third.is(";") {
        let (module, stem) = (second.text, name.file_stem()?.to_str()?);
        let folders = [String::new(), format!("{stem}/")];
        let paths = folders.iter().flat_map(|folder| {
            [
                format!("{folder}{module}.rs"),
                format!("{folder}{module}/mod.rs"),
            ]
        });
        return Some(Import::anywhere(paths.collect()));
    }
    let data = tail[0].is("include_str") || tail[0].is("include_bytes");
    let names_file =
        (data || tail[0].is("include")) && second.is("!") || begins(tail, &["[", "path", "="]);
    let path = fourth.filter(|token| names_file && token.kind == TokenKind::Text)?;
    Some(Import {
        data,
        ..Import::spelled(path)
    })
}

fn node(tail: &[SourceToken<'_>]) -> Option<Import> {
    ["require", "import", "from"]
        .iter()
        .find(|word| tail[0].is(word))?;
    let target = tail.get(if tail.get(1)?.is("(") { 2 } else { 1 })?;
    let path =
        Some(target.text).filter(|path| target.kind == TokenKind::Text && path.starts_with('.'))?;
    let paths = ["", ".js", ".json", "/index.js"].map(|ending| format!("{path}{ending}"));
    Some(Import::anywhere(paths.into()))
}

pub(super) fn declares_class(token: &SourceToken<'_>) -> bool {
    ["class", "interface", "enum", "record", "object"]
        .iter()
        .any(|word| token.is(word))
}

/// Any name that the file does not declare may be a class in a file of that name, beside it or in
/// an imported package.
fn classes(tokens: &[SourceToken<'_>], ending: &str) -> Vec<Import> {
    let declarations = tokens.windows(2).filter(|pair| declares_class(&pair[0]));
    let declared: BTreeSet<&str> = declarations.map(|pair| pair[1].text).collect();
    let mut packages = BTreeSet::from([String::new()]);
    for tail in tails(tokens).filter(|tail| tail[0].is("import") || tail[0].is("package")) {
        let start = if begins(tail, &["import", "static"]) {
            2
        } else {
            1
        };
        let parts = tail[start..].chunks_exact(2).take(32);
        let parts =
            parts.take_while(|pair| pair[1].is(".") || tail[0].is("package") && pair[1].is(";"));
        let parts = parts
            .map(|pair| pair[0].text)
            .take_while(|part| !part.starts_with(char::is_uppercase));
        let package: String = parts.flat_map(|part| [part, "/"]).collect();
        if !["java/", "javax/", "kotlin/"]
            .iter()
            .any(|own| package.starts_with(own))
            && packages.len() < 64
        {
            packages.insert(package);
        }
    }
    let is_class = |token: &&SourceToken<'_>| {
        token.kind == TokenKind::Word
            && token
                .text
                .starts_with(|c: char| c.is_alphabetic() && !c.is_lowercase())
            && !declared.contains(token.text)
    };
    let names: BTreeSet<&str> = tokens
        .iter()
        .filter(is_class)
        .map(|token| token.text)
        .collect();
    let paths = |name| {
        packages
            .iter()
            .map(|package| format!("{package}{name}.{ending}"))
            .collect()
    };
    names
        .into_iter()
        .take(2000)
        .map(|name| Import::anywhere(paths(name)))
        .collect()
}
