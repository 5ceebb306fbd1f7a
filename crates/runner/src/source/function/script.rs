//! Python and JavaScript, whose top level is run before the function is called.

use std::path::{Path, PathBuf};

use judge_analysis::function::{Definitions, Statement, StatementKind};

use crate::call::Callable;
use crate::source::paths;
use crate::source::tree::{Edit, SourceTree};

/// The name of the copy of a Python source, as its caller knows it.
pub(crate) const PYTHON_SOURCE: &str = "judge_source.py";
const PYTHON_START: &str = include_str!("../../../callers/python/start.py");
const PYTHON_CALLER: &str = include_str!("../../../callers/python/judge_caller.py");
const NODE_CALLER: &str = include_str!("../../../callers/node/judge_caller.cjs");
const NODE_START: &str = include_str!("../../../callers/node/start.cjs");
const NODE_MODULE_START: &str = include_str!("../../../callers/node/start.mjs");

/// Gives a source a name that the caller knows. It keeps its own too if another file uses that.
fn rename(tree: &mut SourceTree<'_>, place: &Path, name: &str) -> PathBuf {
    let (new, file) = (place.with_file_name(name), tree.files[place].clone());
    if !tree.used().contains(place) {
        tree.files.remove(place);
    }
    tree.files.insert(new.clone(), file);
    new
}

/// The source stays as it is: the caller runs its statements one by one.
pub(super) fn attach_python(
    tree: &mut SourceTree<'_>,
    place: &Path,
    definitions: &Definitions,
    callable: &mut Callable,
) -> PathBuf {
    let text = String::from_utf8_lossy(&tree.files[place].bytes);
    let line_starts = Vec::from_iter(text.match_indices('\n').map(|(at, _)| at + 1));
    let trials = definitions
        .statements
        .iter()
        .filter(|it| it.kind == StatementKind::Trial);
    callable
        .trials
        .extend(trials.map(|Statement { range, .. }| {
            let earlier = &line_starts[..line_starts.partition_point(|&it| it <= range.start)];
            (
                earlier.len() + 1,
                range.start - earlier.last().unwrap_or(&0),
            )
        }));
    let imports = definitions.implied_imports.iter().map(|path| match path {
        [module, name] => format!("from {module} import {name}\n"),
        module => format!("import {}\n", module.join(".")),
    });
    let start = imports.chain([PYTHON_START.to_owned()]).collect::<String>();
    let source = rename(tree, place, PYTHON_SOURCE);
    let (caller, main) = (
        source.with_file_name("judge_caller.py"),
        source.with_file_name("__main__.py"),
    );
    tree.add_generated(
        main.clone(),
        &start,
        &[paths::name(&source), paths::name(&caller)],
    );
    tree.add_generated(caller, PYTHON_CALLER, &[]);
    main
}

/// The source gets a last line that starts the caller, which can then see its top-level names.
pub(super) fn attach_node(
    tree: &mut SourceTree<'_>,
    place: &Path,
    definitions: &Definitions,
) -> PathBuf {
    let text = String::from_utf8_lossy(&tree.files[place].bytes).into_owned();
    let is_module = definitions.has_imports || place.extension().is_some_and(|it| it == "mjs");
    let (name, start) = match is_module {
        true => ("judge_source.mjs", NODE_MODULE_START),
        false => ("judge_source.cjs", NODE_START),
    };
    // In a source that does not parse, the statements are guesses, and its error must stay as it is.
    let statements = definitions
        .statements
        .iter()
        .filter(|_| !definitions.is_broken);
    let mut edits = Vec::from_iter(statements.filter_map(|it| guarded(&text, it)));
    edits.push((text.len()..text.len(), format!("\n;{start}")));
    let main = rename(tree, place, name);
    tree.edit(&main, edits);
    tree.add_generated(main.with_file_name("judge_caller.cjs"), NODE_CALLER, &[]);
    main
}

/// A statement that is not run, or whose failure stops nothing. No line moves.
fn guarded(text: &str, statement: &Statement) -> Option<Edit> {
    let code = &text[statement.range.clone()];
    // `var` keeps a name visible outside the block.
    let declared = ["const ", "let "]
        .iter()
        .find_map(|keyword| code.strip_prefix(keyword));
    let code = declared.map_or(code.to_owned(), |rest| format!("var {rest}"));
    let replacement = match statement.kind {
        StatementKind::Definition => return None,
        StatementKind::Trial => format!(";if (false) {{ {code} }}"),
        StatementKind::Other => format!(";try {{ {code} }} catch {{}}"),
    };
    Some((statement.range.clone(), replacement))
}
