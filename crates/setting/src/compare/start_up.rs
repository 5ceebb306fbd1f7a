//! Empty programs, whose time is what a language takes to start.

use std::env;

use judge_problem::Problem;
use judge_problem::files::{self, FileError};
use judge_runner::{Program, Source};

use judge_engine::exec::{Built, Start};
use judge_engine::{Engine, Result};

/// An empty program, built as `solution` is. A language that `judge.toml` adds has none.
pub(super) fn empty_like(
    engine: &Engine,
    problem: &Problem,
    solution: &Source,
    built: &Built,
) -> Result<Option<Built>> {
    let language = built.language();
    let (name, text) = match language {
        "c" => ("empty.c", include_str!("empty/empty.c")),
        "cpp" => ("empty.cpp", include_str!("empty/empty.cpp")),
        "java" => ("Main.java", include_str!("empty/Main.java")),
        "kotlin" => ("empty.kt", include_str!("empty/empty.kt")),
        "python" | "pypy" if built.program().is_some_and(Program::skips_site) => {
            ("empty.py", include_str!("empty/empty.py"))
        }
        "python" | "pypy" => ("empty.py", include_str!("empty/with_site.py")),
        "rust" => ("empty.rs", include_str!("empty/empty.rs")),
        "go" => ("empty.go", include_str!("empty/empty.go")),
        "node" => ("empty.js", include_str!("empty/empty.js")),
        _ => return Ok(None),
    };
    let folder = tempfile::tempdir().map_err(FileError::writing(&env::temp_dir()))?;
    let source = Source {
        path: folder.path().join(name),
        language: Some(language.to_owned()),
        ..solution.clone()
    };
    files::replace(&source.path, text.as_bytes())?;
    let bare = Problem {
        supplied: Vec::new(),
        build: None,
        ..problem.clone()
    };
    Ok(engine.build_solution(&bare, &source, Start::Cold)?.ok())
}
