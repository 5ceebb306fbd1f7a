//! Tests as people name them: `input1.txt`, `in.7.txt`, `SUM.INP`, `3/input.txt`, `input/3.txt`.
//!
//! A path is read as words and numbers. A *role word*, such as `input` or `expected`, says what a
//! file is, and the last one in its path decides. The path's other words are the file's *key*. An
//! input and an answer with the same key are one test.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::Test;
use crate::files::relative_name;

const INPUT_WORDS: &[&str] = &[
    "in", "inp", "input", "inputs", "stdin", "입력", "入力", "输入",
];
/// Of two answers with one key, that with the earlier word is taken: `output1.txt` beside
/// `expected1.txt` is likely some program's.
const ANSWER_WORDS: &[&str] = &[
    "expected", "expect", "correct", "answer", "answers", "ans", "exp", "out", "outp", "output",
    "outputs", "stdout", "result", "results", "정답", "출력", "出力", "输出",
];
/// These mark an answer only as a file's ending. Elsewhere they may well name a program.
const ANSWER_ENDINGS: &[&str] = &["a", "ok", "sol", "res"];
/// Endings that say nothing about a file but that it is data.
const PLAIN_ENDINGS: &[&str] = &["txt", "dat", "data", "text"];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Input,
    /// With the rank of its word.
    Answer(usize),
    /// An input only if an answer has its key and no other input does, as `01` is beside `01.a`.
    Unmarked,
}

struct Named<'p> {
    path: &'p Path,
    role: Role,
    key: Vec<String>,
    /// It says `input` or `output` in full.
    is_spelt_out: bool,
}

/// The tests among `files`, named by their paths below `base`. A numbered input with no answer is
/// among them, so that it is missed loudly.
pub(crate) fn pair(files: &[PathBuf], base: &Path) -> Vec<Test> {
    let files: Vec<_> = files
        .iter()
        .filter_map(|path| Named::new(path, base))
        .collect();
    let mut by_key: HashMap<&[String], Vec<&Named>> = HashMap::new();
    for file in &files {
        by_key.entry(&file.key).or_default().push(file);
    }
    let test = |input: &Named| {
        let kin = &by_key[&input.key[..]];
        let inputs = kin.iter().filter(|it| it.role == Role::Input).count();
        let answers = kin.iter().filter(|it| matches!(it.role, Role::Answer(_)));
        let answer =
            answers.min_by_key(|it| (inputs > 1 && it.is_spelt_out != input.is_spelt_out, it.role));
        let is_numbered = input
            .key
            .iter()
            .any(|word| word.starts_with(|it: char| it.is_ascii_digit()));
        let answer = match (input.role, answer) {
            (Role::Input, Some(answer)) => answer.path.to_owned(),
            (Role::Unmarked, Some(answer)) if inputs == 0 && is_numbered => answer.path.to_owned(),
            (Role::Input, None) if is_numbered => input.path.with_extension("ans"),
            _ => return None,
        };
        let has_numbered_end = ending(input.path).is_some_and(|it| it.parse::<u64>().is_ok());
        let name = if has_numbered_end {
            input.path.to_owned()
        } else {
            input.path.with_extension("")
        };
        Some(Test::new(
            relative_name(&name, base),
            input.path.to_owned(),
            answer,
        ))
    };
    files.iter().filter_map(test).collect()
}

/// Those of `files` whose names make them the answer to another of them.
pub fn answers_among(files: &[PathBuf]) -> BTreeSet<PathBuf> {
    let holds_all = |folder: &&Path| files.iter().all(|file| file.starts_with(folder));
    let mut folders = files
        .iter()
        .take(1)
        .flat_map(|file| file.ancestors().skip(1));
    let base = folders.find(holds_all).unwrap_or(Path::new(""));
    let given: BTreeSet<_> = files.iter().collect();
    let answers = pair(files, base).into_iter().map(|test| test.answer);
    answers.filter(|it| given.contains(it)).collect()
}

pub(crate) fn is_numbered(test: &Test) -> bool {
    test.name.contains(|it: char| it.is_ascii_digit())
}

/// Whether a folder's name says that it holds inputs or answers.
pub(crate) fn is_role_folder(folder: &Path) -> bool {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    words(&name).last().is_some_and(|word| role(word).is_some()) && folder.is_dir()
}

impl<'p> Named<'p> {
    /// None for a file whose ending makes it something else, such as a source.
    fn new(path: &'p Path, base: &Path) -> Option<Self> {
        let mut key = words(&relative_name(path, base));
        let mut by_ending = None;
        match ending(path).as_deref() {
            Some(ending) if PLAIN_ENDINGS.contains(&ending) => drop(key.pop()),
            Some(ending) if ANSWER_ENDINGS.contains(&ending) => {
                by_ending = key.pop().map(|_| Role::Answer(ANSWER_WORDS.len()))
            }
            Some(ending)
                if !words(ending)
                    .iter()
                    .all(|it| role(it).is_some() || it.parse::<u64>().is_ok()) =>
            {
                return None;
            }
            _ => {}
        }
        let roles: Vec<_> = key.iter().filter_map(|word| role(word)).collect();
        let role_of_file = match by_ending.or(roles.last().copied()) {
            Some(Role::Answer(_)) => roles
                .iter()
                .copied()
                .chain(by_ending)
                .filter(|it| *it != Role::Input)
                .min(),
            other => other,
        };
        let is_spelt_out = key.iter().any(|word| word == "input" || word == "output");
        key.retain(|word| role(word).is_none());
        Some(Self {
            path,
            role: role_of_file.unwrap_or(Role::Unmarked),
            key,
            is_spelt_out,
        })
    }
}

fn ending(path: &Path) -> Option<String> {
    Some(path.extension()?.to_string_lossy().to_lowercase())
}

fn role(word: &str) -> Option<Role> {
    let answer = ANSWER_WORDS
        .iter()
        .position(|it| *it == word)
        .map(Role::Answer);
    answer.or(INPUT_WORDS.contains(&word).then_some(Role::Input))
}

/// Runs of letters and runs of digits, in small letters. A capital after a small letter starts a word.
fn words(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.chars().collect();
    let is_joined = |a: &char, b: &char| {
        (a.is_ascii_digit() && b.is_ascii_digit())
            || (a.is_alphabetic() && b.is_alphabetic() && !(a.is_lowercase() && b.is_uppercase()))
    };
    let runs = letters
        .chunk_by(is_joined)
        .filter(|run| run[0].is_alphanumeric());
    runs.map(|run| run.iter().collect::<String>().to_lowercase())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each test as `name: input answer`.
    fn paired(files: &str) -> Vec<String> {
        let base = Path::new("in/output");
        let files: Vec<_> = files.split(' ').map(|file| base.join(file)).collect();
        let show = |test: &Test| {
            let (input, answer) = (
                relative_name(&test.input, base),
                relative_name(&test.answer, base),
            );
            format!("{}: {input} {answer}", test.name)
        };
        pair(&files, base).iter().map(show).collect()
    }

    #[test]
    fn common_names_are_paired() {
        for (name, files) in [
            ("input_001", "input_001.txt output_001.txt"),
            ("in.7.2", "in.7.2.txt out.7.2.txt"),
            ("input.3", "input.3 output.3"),
            ("TEST01/SUM", "TEST01/SUM.INP TEST01/sum.OUT"),
            ("4/input", "4/input.txt 4/expected_output.txt"),
            ("input/input00", "input/input00.txt output/output00.txt"),
            ("inputs/big", "inputs/big.txt outputs/big.txt"),
            ("in/1", "in/1.in out/1.out"),
            ("testInput2", "testInput2.txt testOutput2.txt"),
            ("01", "01 01.a"),
            ("test1", "test1.txt test1_out.txt"),
            ("5", "5.in 5.sol"),
            ("입력1", "입력1.txt 출력1.txt"),
        ] {
            assert_eq!(paired(files), [format!("{name}: {files}")]);
        }
    }

    #[test]
    fn other_files_are_no_tests_and_no_answers() {
        assert_eq!(
            paired("input1.c output1.py notes.txt input.txt sol main main.out"),
            [""; 0]
        );
        assert_eq!(
            paired("input1.txt output1.txt expected1.txt"),
            ["input1: input1.txt expected1.txt"]
        );
        assert_eq!(
            paired("in1.txt input1.txt out1.txt output1.txt"),
            ["in1: in1.txt out1.txt", "input1: input1.txt output1.txt"]
        );
    }

    #[test]
    fn a_numbered_input_with_no_answer_is_kept() {
        assert_eq!(
            paired("input1.txt output01.txt"),
            ["input1: input1.txt input1.ans"]
        );
    }
}
