//! Reads the works of a download that is not being graded.
//!
//! With no problems named, two layouts show that there are several: a folder for each, full of a
//! course site's names; or hand-ins that hold several programs under the same few names. Otherwise
//! all of a hand-in is one work.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use judge_engine::{Engine, Phase, Result, Warning};
use judge_problem::files::FileError;
use judge_runner::Source;
use rayon::prelude::*;

use super::language::{FAMILIES, family_of};
use super::works::Works;
use crate::enrolment::{enrol, share_among_teams};
use crate::intake::{HandIn, Intake, ProblemNames, Sources};
use crate::names::fold;
use crate::report::{SourceFile, Work};
use crate::{GradeError, Roster};

/// A class to compare.
pub struct Download {
    /// The folder or archive.
    pub class: PathBuf,
    /// For each problem, its name and then whatever else a file may call it. There may be none.
    pub problems: Vec<Vec<String>>,
    /// The language of files whose endings do not tell.
    pub language: Option<String>,
    /// Who is who, and who is in which team.
    pub roster: Option<Roster>,
    /// The teacher's own files, which are no submissions if they lie in the class's folder.
    pub not_submissions: Vec<PathBuf>,
}

/// Runs `job` with an intake that unpacks into a temporary folder.
fn with_intake<T>(
    engine: &Engine,
    download: &Download,
    problems: &ProblemNames,
    job: impl FnOnce(&Intake) -> Result<T>,
) -> Result<T> {
    let work = &std::env::temp_dir();
    let folder = tempfile::tempdir_in(work).map_err(FileError::writing(work))?;
    let people = download.roster.iter().flat_map(|it| &it.people);
    job(&Intake {
        engine,
        build: &Source {
            language: download.language.clone(),
            ..Source::new(&download.class)
        },
        problems,
        tables: &Vec::from_iter(&download.roster),
        known_ids: people.flat_map(|it| &it.ids).map(String::as_str).collect(),
        work: &folder
            .path()
            .canonicalize()
            .map_err(FileError::writing(work))?,
    })
}

/// The code in a file, folder or archive that everyone was given. Its files in other languages
/// are left out.
pub fn read_given(engine: &Engine, path: &Path) -> Result<Vec<SourceFile>> {
    let download = Download {
        class: path.to_owned(),
        problems: Vec::new(),
        language: None,
        roster: None,
        not_submissions: Vec::new(),
    };
    let read = |intake: &Intake| intake.sources(0, &intake.read_one(path, &[])?, false);
    let mut sources = with_intake(engine, &download, &ProblemNames::called(Vec::new()), read)?;
    sources
        .files
        .retain(|it| family_of(&it.name, None).is_some());
    // A problem may supply data.
    if sources.files.is_empty() && family_of(&path.to_string_lossy(), None).is_none() {
        return Ok(Vec::new());
    }
    for note in sources.notes {
        let message = format!("in the starter code {}, {note}", path.display());
        engine.report(Warning::new("not-compared", message));
    }
    Ok(sources.files)
}

impl Download {
    pub(super) fn works(&self, engine: &Engine) -> Result<Works> {
        let mut names = self.problems.clone();
        let (mut hand_ins, mut sources) = self.read(engine, &names)?;
        if names.is_empty() {
            let is_by_problem = hand_ins.len() > 1 && hand_ins.iter().all(HandIn::holds_a_class);
            let found = match is_by_problem {
                true => hand_ins.iter().map(|it| it.student.clone()).collect(),
                false => shared_program_names(&sources),
            };
            names = found.into_iter().map(|it| vec![it]).collect();
            if is_by_problem {
                (hand_ins, sources) = self.read(engine, &names)?;
            } else {
                doubt_layout(engine, &hand_ins, &sources);
            }
        }
        let (students, warnings) = enrol(&hand_ins, self.roster.as_ref(), None);
        warnings.into_iter().for_each(|it| engine.report(it));
        let problems = ProblemNames::called(names.clone());
        let (mut works, mut is_named) = (Works::default(), vec![names.len() < 2; names.len()]);
        works.users = FAMILIES.map(|family| {
            let is_in_it = |file: &SourceFile| family_of(&file.name, None) == Some(family);
            let users = sources.iter().filter(|it| it.files.iter().any(is_in_it));
            users.count()
        });
        for (student, sources) in students.iter().zip(sources) {
            sources
                .notes
                .into_iter()
                .for_each(|it| works.leave_out(student, None, it));
            let by_folder = problems.named_in(&student.student);
            let named = sources
                .files
                .iter()
                .map(|it| problems.named_in(&it.name).or(by_folder));
            let named = Vec::from_iter(named);
            named.iter().flatten().for_each(|&it| is_named[it] = true);
            for problem in 0..names.len().max(1) {
                // A file that is named for no problem may be a helper, or an answer to any.
                let files = sources.files.iter().zip(&named);
                let files = files.filter(|(_, named)| named.is_none_or(|it| it == problem));
                let files = Vec::from_iter(files.map(|(file, _)| file.clone()));
                if !files.is_empty() {
                    let work = Work {
                        language: self.language.clone(),
                        ..Work::of(student, names.get(problem).map(|it| it[0].as_str()), files)
                    };
                    works.add(student, work);
                }
            }
        }
        match is_named.iter().position(|&it| !it) {
            Some(problem) => Err(GradeError::Class {
                path: self.class.clone(),
                reason: format!(
                    "has no file or folder that is named for `{}`",
                    names[problem][0]
                ),
            }
            .into()),
            None => Ok(works),
        }
    }

    fn read(&self, engine: &Engine, names: &[Vec<String>]) -> Result<(Vec<HandIn>, Vec<Sources>)> {
        let skip = Vec::from_iter(self.not_submissions.iter().flat_map(|it| it.canonicalize()));
        with_intake(
            engine,
            self,
            &ProblemNames::called(names.to_vec()),
            |intake| {
                engine.begin(Phase::Unpacking, None);
                let hand_ins = intake.read_class(&self.class, &skip)?;
                let hand_ins = share_among_teams(hand_ins, &Vec::from_iter(&self.roster));
                let read = |(number, hand_in)| {
                    engine.check_cancelled()?;
                    intake.sources(number, hand_in, true)
                };
                let sources = engine.pool.install(|| {
                    hand_ins
                        .par_iter()
                        .enumerate()
                        .map(read)
                        .collect::<Result<_>>()
                })?;
                Ok((hand_ins, sources))
            },
        )
    }
}

/// The names of the programs in a hand-in: those of its files that start something, or of their
/// folders where the file is only called `main`.
fn program_names(files: &[SourceFile]) -> BTreeSet<&str> {
    let mut names = BTreeSet::new();
    for file in files {
        let (path, ending) = file.name.rsplit_once('.').unwrap_or((&file.name, ""));
        let mut parts = path.rsplit('/');
        let stem = parts.next().unwrap_or_default();
        let imports = [format!("import {stem}"), format!("{stem} import")];
        let is_imported = || {
            files
                .iter()
                .any(|it| imports.iter().any(|line| it.text.contains(line)))
        };
        let is_program = match ending {
            "py" | "ipynb" => !stem.starts_with('_') && !is_imported(),
            _ => file.text.contains("main(") || file.text.contains("main ("),
        };
        let is_telling = |part: &&str| !["main", "solution", "src"].contains(&fold(part).as_str());
        names.extend(
            [stem]
                .into_iter()
                .chain(parts)
                .find(is_telling)
                .filter(|_| is_program),
        );
    }
    names
}

/// The names under which much of the class handed in one of several programs.
fn shared_program_names(class: &[Sources]) -> Vec<String> {
    let mut counts: BTreeMap<String, (&str, usize)> = BTreeMap::new();
    let each = class.iter().map(|it| program_names(&it.files));
    for names in each.filter(|it| it.len() > 1) {
        let mut seen = HashSet::new();
        for name in names.into_iter().filter(|it| seen.insert(fold(it))) {
            counts.entry(fold(name)).or_insert((name, 0)).1 += 1;
        }
    }
    let shared = counts
        .into_values()
        .filter(|&(_, count)| count > 1 && 4 * count >= class.len());
    let shared = Vec::from_iter(shared.map(|(name, _)| name.to_owned()));
    if shared.len() > 1 { shared } else { Vec::new() }
}

/// A few folders of many programs each may be problems full of students. Their names cannot tell.
fn doubt_layout(engine: &Engine, hand_ins: &[HandIn], class: &[Sources]) {
    if class.len() > 1
        && class
            .iter()
            .all(|it| program_names(&it.files).len() > class.len())
    {
        let flags = Vec::from_iter(
            hand_ins
                .iter()
                .take(2)
                .map(|it| format!("-p {}", it.student)),
        );
        let message = format!(
            "each folder is taken for a student; if they are problems, name them: {}",
            flags.join(" ")
        );
        engine.report(Warning::new("layout-guessed", message));
    }
}
