//! The README and the guides are true: their `sh` blocks run, and their links lead somewhere.
//!
//! A page's blocks run in order, in one shell, beside a copy of the bundled problems. A command
//! that is meant to fail ends in `# exit code N`. Blocks marked `bash` are not run.
//! The guide to setting starts from an empty folder, so `setting.rs` follows it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::{Desk, has, lacks, repository};

fn follow(page: &str) -> Option<String> {
    if !has(&["c", "cpp", "python", "java"]) {
        return None;
    }
    let text = fs::read_to_string(repository().join(page)).unwrap();
    let blocks = text
        .split("```sh\n")
        .skip(1)
        .map(|rest| rest.split("\n```").next().unwrap());
    let lines = blocks.flat_map(str::lines).map(|line| {
        let line = line.replace("cargo run --release --", "judge");
        match line.rsplit_once("# exit code ") {
            Some((command, code)) => format!("code=0; {command} || code=$?; test $code = {code}"),
            None => line,
        }
    });
    let script = lines.collect::<Vec<_>>().join("\n");
    assert!(script.contains("judge "), "{page} shows no command");
    let desk = Desk::new();
    for name in ["judge.toml", "testcases"] {
        desk.copy(repository().join(name), name);
    }
    // A page's `~` is the desk, and the toolchains' shims keep the real home.
    let gradescope = format!("--to gradescope --binary {}", desk.stand_in());
    let script = script
        .replace(" ~/", " ./")
        .replace("--to gradescope", &gradescope);
    Some(desk.shell(&format!("set -x\n{script}"), 0).stdout)
}

#[test]
fn the_readme_runs() {
    assert!(follow("README.md").is_none_or(|shown| shown.contains("first difference")));
}

#[test]
fn the_stress_guide_runs() {
    assert!(
        follow("docs/stress.md")
            .is_none_or(|shown| shown.contains("Input:\n1\n-1\n") && shown.contains("Proved"))
    );
}

#[test]
fn the_guidance_guide_runs() {
    assert!(follow("docs/guidance.md").is_none_or(
        |shown| shown.contains("never came: `YES`") && shown.contains("a guided input")
    ));
}

#[test]
fn the_grading_guide_runs() {
    assert!(follow("docs/grading.md").is_none_or(|shown| shown.contains("missing")));
    assert!(follow("docs/student-pack.md").is_none_or(|shown| shown.contains("not yet")));
}

#[test]
fn the_page_on_feedback_runs() {
    let told = "1 student fails on this input: 1 (WA), with the output 1";
    assert!(follow("docs/feedback.md").is_none_or(|shown| shown.contains(told)));
}

#[test]
fn the_page_on_functions_runs() {
    let told = "`rank([2, 5], 5)` returned `2`, expected `1`";
    assert!(follow("docs/functions.md").is_none_or(|shown| shown.contains(told)));
}

#[test]
fn the_page_on_inference_runs() {
    assert!(follow("docs/inference.md").is_none_or(|shown| shown.contains("n: 1..10, k: 1..n  #")));
}

#[test]
fn the_page_on_statements_runs() {
    assert!(
        follow("docs/statements.md").is_none_or(|shown| shown.contains("a[n]: 1..1e9 distinct"))
    );
}

#[test]
fn the_page_on_copying_runs() {
    assert!(follow("docs/similarity.md").is_none_or(|shown| shown.contains("100%  ann")));
}

#[test]
fn the_recipes_run() {
    let told = "memory leak: 3 bytes in 1 block never freed, allocated at untidy.c, line 3";
    assert!(follow("docs/recipes.md").is_none_or(|shown| shown.contains(told)));
}

#[test]
fn the_page_on_installing_runs() {
    assert!(follow("docs/installing.md").is_none_or(|shown| shown.contains("man/man1")));
}

#[test]
fn the_starting_guide_runs() {
    if Command::new("unzip").output().is_err() {
        lacks("install unzip");
        return;
    }
    assert!(follow("docs/starting.md").is_none_or(|shown| shown.contains("\"score\": 50.0")));
}

/// The anchors that GitHub gives to a page's headings.
fn anchors(text: &str) -> Vec<String> {
    // A `#` inside a fenced block starts a comment, and not a heading.
    let lines = text.split("```").step_by(2).flat_map(str::lines);
    lines
        .filter_map(|line| line.strip_prefix('#'))
        .map(|heading| {
            let words = heading.trim_start_matches('#').trim().to_lowercase();
            let is_kept = |it: &char| it.is_alphanumeric() || "-_ ".contains(*it);
            String::from_iter(words.chars().filter(is_kept)).replace(' ', "-")
        })
        .collect()
}

/// The links on a page that lead to no file, or to no heading in it.
fn broken_links(page: &Path) -> Vec<String> {
    let is_sound = |link: &str| {
        let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
        let target = match file {
            "" => page.to_owned(),
            file => page.with_file_name(file),
        };
        let has_anchor = |text: String| anchors(&text).iter().any(|it| it == anchor);
        target.exists() && (anchor.is_empty() || fs::read_to_string(target).is_ok_and(has_anchor))
    };
    let text = fs::read_to_string(page).unwrap();
    // Every other piece between backticks is code.
    text.split('`')
        .step_by(2)
        .flat_map(|prose| prose.split("](").skip(1))
        .filter_map(|rest| rest.split(')').next())
        .filter(|link| !link.contains("://") && !is_sound(link))
        .map(str::to_owned)
        .collect()
}

#[test]
fn a_link_to_a_missing_file_or_heading_is_found() {
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("a.md");
    let text = "## C's `a.b` rule\n```sh\n# comment\n```\n\
        [1](#cs-ab-rule) [`2`](a.md#cs-ab-rule) [3](a.md) `[4](code)` [5](#comment) [6](a.md#gone) [7](b.md)";
    fs::write(&page, text).unwrap();
    assert_eq!(broken_links(&page), ["#comment", "a.md#gone", "b.md"]);
}

#[test]
fn every_link_leads_somewhere_and_every_page_is_in_the_readme() {
    let docs = fs::read_dir(repository().join("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let pages: Vec<PathBuf> = docs.filter(|path| path.is_file()).collect();
    let readme = repository().join("README.md");
    let contents = fs::read_to_string(&readme).unwrap();
    for page in pages.iter().chain([&readme]) {
        let name = page.file_name().unwrap().to_str().unwrap();
        assert!(
            *page == readme || contents.contains(&format!("(docs/{name})")),
            "{name} is not listed"
        );
        let broken = broken_links(page);
        assert!(broken.is_empty(), "{name}: {broken:?}");
    }
}
