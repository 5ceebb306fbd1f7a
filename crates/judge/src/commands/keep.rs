//! Writes into a problem's folder what was given by flags or inferred, so that the next run needs no
//! flags. Nothing that the folder says already is replaced.

use std::fs;
use std::iter;
use std::path::{Path, PathBuf};

use judge_engine::Warning;
use judge_problem::files::{self, FileError};
use judge_problem::lock::has_lock;
use judge_problem::text::BOM;
use judge_problem::{Problem, Reference};

use crate::context::Context;
use crate::report::inline_path;
use crate::status::{Result, Stop};

/// The file that a part was written to, or why it was not.
type Kept = std::result::Result<PathBuf, &'static str>;

/// The current folder, unless that is inside a problem. `stated_reference` is one that was given
/// together with a statement, so that the flags describe a whole problem.
pub(super) fn folder_to_save_in(
    context: &Context,
    stated_reference: Option<&Path>,
) -> Result<Option<&'static Path>> {
    let (workspace, here) = (context.workspace()?, Path::new("."));
    let why = match Problem::enclosing(workspace)? {
        Some(own) => match (&own.reference, stated_reference) {
            (Some(Reference::Program(own)), Some(given)) if whole(own)? != whole(given)? => {
                "this folder belongs to a problem with another reference"
            }
            _ => return Ok(None),
        },
        None if Problem::read(workspace, here)?.tests_on_disk()?.is_empty() => {
            return Ok(Some(here));
        }
        None => "the tests below this folder may be another problem's",
    };
    Err(Stop::mistake(format!(
        "--save needs a folder to save in, and {why}: give -p FOLDER"
    )))
}

/// Keeps the format and the reference, where they are not the folder's own, and says what became of each.
pub(super) fn keep_flags(context: &Context, problem: &Problem) -> Result<()> {
    let folder = problem.writable_folder()?;
    let own = Problem::read(context.workspace()?, folder)?;
    let tell = |part, kept: Option<Kept>| match kept {
        Some(Ok(file)) => context
            .console
            .say(format_args!("The {part} is kept in {}", inline_path(&file))),
        Some(Err(why)) => context.console.report(Warning::new(
            "not-kept",
            format!("the {part} was not kept: {why}"),
        )),
        None => {}
    };
    tell("format", keep_format(problem, &own, folder)?);
    tell("reference", keep_reference(problem, &own, folder)?);
    // Without these, the next run would judge by other rules.
    let check = |it: &Problem| it.check.fingerprint(|_| String::new());
    for (part, is_new) in [
        ("way of checking outputs", check(problem) != check(&own)),
        ("objective", problem.objective != own.objective),
        (
            "validator",
            problem.validator.is_some() && own.validator.is_none(),
        ),
        (
            "generator",
            problem.generator.is_some() && own.generator.is_none(),
        ),
        (
            "interactor",
            problem.interactor.is_some() && own.interactor.is_none(),
        ),
        ("function", problem.functions != own.functions),
        (
            "rule for prompts",
            problem.ignore_prompts != own.ignore_prompts,
        ),
    ] {
        let why = "give its flag again, or put it in problem.toml";
        tell(part, is_new.then_some(Err(why)));
    }
    Ok(())
}

fn whole(path: &Path) -> std::result::Result<PathBuf, FileError> {
    path.canonicalize().map_err(FileError::reading(path))
}

fn keep_format(problem: &Problem, own: &Problem, folder: &Path) -> Result<Option<Kept>> {
    let text = |problem: &Problem| Some(problem.format.as_ref()?.text().trim_end().to_owned());
    Ok(match (text(problem), text(own)) {
        (None, _) => None,
        (Some(text), Some(own)) => (text != own).then_some(Err("the problem has one of its own")),
        _ if has_lock(folder) || own.generator.is_some() => {
            Some(Err("it would change the problem's suite"))
        }
        (Some(text), None) => Some(Ok(write(folder.join("input.format"), format!("{text}\n"))?)),
    })
}

fn keep_reference(problem: &Problem, own: &Problem, folder: &Path) -> Result<Option<Kept>> {
    let Some(Reference::Program(path)) = &problem.reference else {
        return Ok(None);
    };
    Ok(match &own.reference {
        Some(Reference::Program(own)) if whole(own)? == whole(path)? => None,
        Some(_) => Some(Err("the problem has one of its own")),
        None if own.is_package() => Some(Err("a package has no place for it")),
        None => Some(name_reference(
            folder.join("problem.toml"),
            &path_from(&whole(folder)?, &whole(path)?),
        )?),
    })
}

/// The key goes first, where no table has begun.
fn name_reference(manifest: PathBuf, reference: &Path) -> Result<Kept> {
    let before = match manifest.exists() {
        true => fs::read(&manifest).map_err(FileError::reading(&manifest))?,
        false => b"version = 1\n".to_vec(),
    };
    let rest = before.strip_prefix(BOM).unwrap_or(&before);
    let Some((name, rest)) = reference.to_str().zip(str::from_utf8(rest).ok()) else {
        return Ok(Err("its path or problem.toml is not UTF-8"));
    };
    let text = format!("reference = {}\n{rest}", toml::Value::from(name));
    write(manifest, text).map(Ok)
}

fn write(path: PathBuf, text: String) -> Result<PathBuf> {
    files::replace(&path, text.as_bytes())?;
    Ok(path)
}

/// The way from a folder to a path. Both are absolute.
fn path_from(folder: &Path, path: &Path) -> PathBuf {
    let shared = iter::zip(folder, path)
        .take_while(|(one, other)| one == other)
        .count();
    let up = folder.iter().skip(shared).map(|_| "..".as_ref());
    up.chain(path.iter().skip(shared)).collect()
}
