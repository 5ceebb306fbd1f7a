//! Tells from a file's path which problem it is for.

use std::path::PathBuf;

use judge_problem::Problem;
use judge_runner::{BuildCommand, Languages};

use crate::names::{fold, mentions, words};

/// What each problem of the assignment may be called: its name, its aliases and its title.
pub(crate) struct ProblemNames {
    names: Vec<Vec<String>>,
    /// Each problem's supplied files, since a driver decides which files make up a program.
    pub(super) supplied: Vec<Vec<PathBuf>>,
    /// Each problem's functions, since the file that defines them is the program.
    pub(super) functions: Vec<Vec<String>>,
    /// Each problem's build command, under which all of a folder is the program.
    pub(super) builds: Vec<Option<BuildCommand>>,
    /// Each problem's own languages, which may have other endings.
    pub(super) languages: Vec<Option<Languages>>,
}

impl ProblemNames {
    pub(crate) fn of<'a>(problems: impl IntoIterator<Item = &'a Problem>) -> Self {
        let names = |problem: &Problem| {
            [
                &[problem.name.clone(), problem.title.clone()],
                &problem.aliases[..],
            ]
            .concat()
        };
        let both = |problem: &Problem| {
            (
                names(problem),
                problem.supplied.clone(),
                problem.functions.clone(),
                problem.build.clone(),
                problem.languages.clone(),
            )
        };
        let (names, supplied, functions, builds, languages) =
            problems.into_iter().map(both).collect();
        Self {
            names,
            supplied,
            functions,
            builds,
            languages,
        }
    }

    /// Problems of which only the names are known. Nothing can be staged for them.
    pub(crate) fn called(names: Vec<Vec<String>>) -> Self {
        Self {
            names,
            ..Self::of([])
        }
    }

    pub(super) fn count(&self) -> usize {
        self.names.len()
    }

    /// Whether no problem has a driver or a function, so that the student's own `main` runs.
    pub(super) fn are_all_programs(&self) -> bool {
        self.supplied.iter().all(Vec::is_empty) && self.functions.iter().all(Vec::is_empty)
    }

    /// The problem that is called just this.
    pub(crate) fn find(&self, name: &str) -> Option<usize> {
        let name = fold(name);
        let by_own_name = self.names.iter().position(|names| fold(&names[0]) == name);
        by_own_name.or_else(|| {
            self.names.iter().position(|names| {
                names
                    .iter()
                    .any(|known| !name.is_empty() && fold(known) == name)
            })
        })
    }

    /// The problem that a path names. The part nearest to the file decides.
    pub(crate) fn named_in(&self, path: &str) -> Option<usize> {
        // Without its ending, `main.c` does not name a problem called C.
        let path = path
            .rsplit_once('.')
            .filter(|(_, ending)| !ending.contains('/'))
            .map_or(path, |(stem, _)| stem);
        path.rsplit('/')
            .find_map(|part| self.find(part).or_else(|| self.mentioned_in(part)))
    }

    /// The one problem whose name takes up the most words of `part`.
    fn mentioned_in(&self, part: &str) -> Option<usize> {
        let part = words(&split_camel_case(part));
        let length = |names: &Vec<String>| {
            let names = names.iter().map(|name| words(&split_camel_case(name)));
            names
                .filter(|name| mentions(&part, name))
                .map(|name| name.len())
                .max()
        };
        let lengths: Vec<Option<usize>> = self.names.iter().map(length).collect();
        let longest = lengths.iter().flatten().max()?;
        let mut best = (0..lengths.len()).filter(|&problem| lengths[problem] == Some(*longest));
        best.next().filter(|_| best.next().is_none())
    }

    /// `ann` for `ann_dice` or `dice-ann`, when there are several problems to tell apart.
    pub(super) fn remove_from(&self, stem: &str) -> Option<String> {
        if self.count() < 2 {
            return None;
        }
        let cuts = stem
            .match_indices(['_', '-', ' ', '.'])
            .map(|(at, _)| (&stem[..at], &stem[at + 1..]));
        let rests = cuts.flat_map(|(before, after)| [(before, after), (after, before)]);
        let rests = rests.filter(|(rest, name)| !rest.is_empty() && self.find(name).is_some());
        rests
            .map(|(rest, _)| rest)
            .min_by_key(|rest| rest.len())
            .map(str::to_owned)
    }
}

/// `DiceRoller` becomes `Dice Roller`.
fn split_camel_case(name: &str) -> String {
    let mut spaced = String::new();
    for letter in name.chars() {
        if letter.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(letter);
    }
    spaced
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names() -> ProblemNames {
        let problems = [vec!["dice", "14499"], vec!["dice-2"], vec!["c"]];
        let names = problems.map(|names| names.into_iter().map(String::from).collect());
        ProblemNames {
            names: names.into(),
            supplied: Vec::new(),
            functions: Vec::new(),
            builds: Vec::new(),
            languages: Vec::new(),
        }
    }

    #[test]
    fn a_path_names_its_problem_by_name_or_alias() {
        let cases = [
            ("BOJ14499_v2.java", Some(0)),
            ("src/MyDiceRoller.java", Some(0)),
            ("hw.zip/Dice2/main.c", Some(1)),
            ("my_dice_2.py", Some(1)),
            ("dice/c.py", Some(2)),
            ("main.c", None),
            ("prejudice.py", None),
            ("dice_and_c.py", None),
        ];
        for (path, problem) in cases {
            assert_eq!(names().named_in(path), problem, "{path}");
        }
    }

    #[test]
    fn a_problem_s_name_comes_off_either_end_of_a_student_s() {
        assert_eq!(names().remove_from("ann_lee_dice-2").unwrap(), "ann_lee");
        assert_eq!(names().remove_from("14499 ann").unwrap(), "ann");
        assert_eq!(names().remove_from("dice"), None);
    }
}
