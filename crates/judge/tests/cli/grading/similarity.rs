//! `judge similar` and `grade --similarity`.

use rand::SeedableRng;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use serde_json::{Value, json};

use super::browser::Browser;
use super::{RIGHT, SMALL_ONLY, args, desk, grade, zip};
use crate::support::{Desk, has};

/// A function of 16 lines that is like no other seed's. `name` starts each of its names.
fn function(seed: u64, name: &str) -> String {
    let mut random = StdRng::seed_from_u64(seed);
    let mut text = format!("def {name}{seed}({name}x, {name}y):\n");
    for _ in 0..14 {
        let [x, y, z] = [(); 3].map(|()| ["x", "y"].choose(&mut random).unwrap());
        let [first, second] =
            [(); 2].map(|()| ["+", "-", "^", "&", "|"].choose(&mut random).unwrap());
        let call = ["abs", "int", "round", "hash"].choose(&mut random).unwrap();
        text +=
            &format!("    {name}{x} {first}= {call}({name}{y} {second} {seed}) % 9 - {name}{z}\n");
    }
    text + &format!("    return {name}x + {name}y\n")
}

/// A right program for `add` around that function.
fn program(seed: u64, name: &str) -> String {
    format!("{}{name}{seed}(1, 2)\n{RIGHT}", function(seed, name))
}

/// Bob copied Ann, and Cy worked alone.
fn class() -> Desk {
    desk(&[
        ("class/ann.py", &program(1, "a")),
        (
            "class/bob.py",
            &format!("# <script>alert(1)</script>\n{}", program(1, "bob_")),
        ),
        ("class/cy.py", &program(2, "c")),
    ])
}

fn similar(desk: &Desk, more: &[&str]) -> Value {
    desk.json(&[&["similar", "class"], more].concat(), 0)
}

/// Each pair as `first second`, with its problem if it has one.
fn pairs(document: &Value) -> Vec<String> {
    let text = |pair: &Value| {
        let parts = [&pair["students"][0], &pair["students"][1], &pair["problem"]];
        Vec::from_iter(parts.into_iter().filter_map(Value::as_str)).join(" ")
    };
    document["pairs"]
        .as_array()
        .unwrap()
        .iter()
        .map(text)
        .collect()
}

#[test]
fn a_copy_is_found_in_a_class_of_three_with_no_problem() {
    let desk = class();
    let found = similar(&desk, &[]);
    let pair = json!({"students": ["ann", "bob"], "similarity": 1.0, "problem": null, "suspect": true, "same_outputs": []});
    assert_eq!(found["pairs"], json!([pair]));
    assert_eq!(
        found["suspect_groups"][0]["students"],
        json!(["ann", "bob"])
    );
    let all = similar(&desk, &["--all"]);
    assert_eq!(pairs(&all), ["ann bob", "ann cy", "bob cy"]);
    assert!(all["pairs"][1]["similarity"].as_f64() < Some(0.4));
    desk.run(&["similar", "class"], 0)
        .says("1 suspect pair in 1 group");
}

#[test]
fn a_short_exercise_accuses_nobody() {
    let desk = Desk::new();
    for student in 0..12 {
        let lines = function(student % 5, "v");
        let lines = Vec::from_iter(lines.lines().take(8)).join("\n");
        desk.write(
            &format!("class/s{student}.py"),
            format!("{lines}\n    return vx + vy\n"),
        );
    }
    assert_eq!(similar(&desk, &[])["pairs"], json!([]));
    assert_eq!(similar(&desk, &["--all"])["pairs"][0]["similarity"], 1.0);
}

#[test]
fn starter_code_counts_for_nothing_whether_it_is_named_or_all_have_it() {
    let given = String::from_iter((10..14).map(|seed| function(seed, "given")));
    let desk = Desk::new();
    let hand_in = |student: u64| {
        desk.write(
            &format!("class/s{student}.py"),
            given.clone() + &function(student, "v"),
        )
    };
    (0..2).for_each(hand_in);
    assert_eq!(pairs(&similar(&desk, &[])), ["s0 s1"]);
    desk.write(
        "class/given.zip",
        zip(&[("lab/given.py", given.as_bytes())]),
    );
    assert_eq!(
        similar(&desk, &["--starter", "class/given.zip"])["pairs"],
        json!([])
    );
    std::fs::remove_file(desk.path("class/given.zip")).unwrap();
    (2..8).for_each(hand_in);
    desk.write("class/twin.py", given.clone() + &function(3, "w"));
    let found = similar(&desk, &[]);
    assert_eq!(pairs(&found), ["s3 twin"]);
    assert_eq!(found["warnings"][0]["kind"], "common-code");
    assert!(found["warnings"].to_string().contains("s2, s4, s5"));
    desk.write("notes.txt", "no code");
    desk.run(&["similar", "class", "--starter", "notes.txt"], 2)
        .says("holds no C, C++, Java or Python");
    desk.write("given.c", "int main(void) { return 0; }\n");
    let warnings = similar(&desk, &["--starter", "given.c"])["warnings"].to_string();
    assert!(warnings.contains("a language that no student used"));
}

#[test]
fn notebooks_archives_and_split_programs_are_read_and_the_rest_is_said() {
    let notebook = json!({"cells": [{"cell_type": "code", "source": format!("%time pass\n{}", program(1, "n"))}]});
    let split = zip(&[
        ("work/helper.py", function(1, "z").as_bytes()),
        (
            "work/main.py",
            format!("from helper import z1\nz1(1, 2)\n{RIGHT}").as_bytes(),
        ),
    ]);
    let download = zip(&[
        (
            "ann_101_1_add.py",
            program(1, "a").replace('\n', "\r\n").as_bytes(),
        ),
        ("bob_102_2_add.ipynb", notebook.to_string().as_bytes()),
        ("cy_103_3_work.zip", &split),
        ("di_104_4_add.py", program(2, "d").as_bytes()),
        ("ed_105_5_add.rs", b"fn main() {}"),
        ("flo_106_6_add.pdf", b"%PDF"),
        ("gus_107_7_add.c", b"int main() { return 0; }"),
        ("ivy_109_9_add.py", b""),
        ("hal_108_8_add.py", b"# to do\n"),
    ]);
    let desk = Desk::new();
    desk.write("class.zip", download);
    let found = desk.json(&["similar", "class.zip"], 0);
    assert_eq!(
        found["suspect_groups"],
        json!([{"problem": null, "students": ["ann", "bob", "cy"]}])
    );
    for (student, reason) in [
        ("ed", "only C"),
        ("flo", "no source file"),
        ("gus", "nobody else"),
        ("hal", "no code"),
        ("ivy", "no code"),
    ] {
        let entry = super::entry(&found, "not_compared", student);
        assert!(
            entry["reason"].as_str().unwrap().contains(reason),
            "{entry}"
        );
    }
    desk.write("one/ann.py", RIGHT);
    desk.run(&["similar", "one"], 2)
        .says("nothing was compared");
}

#[test]
fn a_team_and_one_person_s_two_uploads_are_no_suspects() {
    let desk = Desk::with(&[
        ("class/ann.py", &program(1, "a")),
        ("class/Reds.py", &program(2, "r")),
        ("roster.csv", "name,team\nann,\nBo Li,Reds\nCy Oh,Reds\n"),
    ]);
    desk.write(
        "class/ann.zip",
        zip(&[("add.py", program(1, "b").as_bytes())]),
    );
    for flags in [&[][..], &["--roster", "roster.csv"]] {
        assert_eq!(similar(&desk, flags)["pairs"], json!([]));
    }
    desk.write("class/di.py", program(2, "d"));
    let found = similar(&desk, &["--roster", "roster.csv"]);
    assert_eq!(
        found["suspect_groups"][0]["students"],
        json!(["Bo Li", "Cy Oh", "di"])
    );
}

#[test]
fn neither_a_shared_surname_nor_a_file_in_another_language_hides_a_copy() {
    let desk = desk(&[
        ("class/smith.c/add.py", &program(1, "a")),
        ("class/smith.h/add.py", &program(1, "b")),
        ("class/smith.h/try.c", &"int x;\n".repeat(150)),
        ("class/wu/add.py", &program(2, "c")),
    ]);
    assert_eq!(pairs(&similar(&desk, &[])), ["smith.c smith.h"]);
}

#[test]
fn several_problems_are_compared_apart_however_they_are_laid_out() {
    type Place = fn(&str, &str, usize) -> String;
    let layouts: [(Place, &[&str]); 4] = [
        (|student, problem, _| format!("{student}/{problem}.py"), &[]),
        (
            |student, problem, id| format!("{problem}/{student}_10{id}_77_main.py"),
            &[],
        ),
        (
            |student, problem, _| format!("{problem}/{student}.py"),
            &["-p", "one", "-p", "two"],
        ),
        (
            |student, problem, _| format!("{student}_{problem}.py"),
            &["-p", "one", "-p", "two"],
        ),
    ];
    for (place, flags) in layouts {
        let desk = Desk::new();
        for (id, (student, seeds)) in [("ann", [1, 2]), ("bob", [3, 2]), ("cy", [4, 1])]
            .into_iter()
            .enumerate()
        {
            for (problem, seed) in ["one", "two"].into_iter().zip(seeds) {
                desk.write(
                    &format!("class/{}", place(student, problem, id)),
                    program(seed, student),
                );
            }
        }
        assert_eq!(pairs(&similar(&desk, flags)), ["ann bob two"]);
        desk.run(&["similar", "class", "-p", "one", "-p", "tow"], 2)
            .says("named for `tow`");
    }
}

/// Di and Ed are wrong in one odd way, in unlike code. The others' mistakes are anybody's.
fn add_wrong_programs(desk: &Desk) {
    desk.write(
        "class/di.py",
        "a, b = map(int, input().split())\nprint(3 * a + b + 20)\n",
    );
    desk.write(
        "class/ed.py",
        "x = [int(w) for w in input().split()]\nprint(sum(x, 20) + x[0] + x[0])\n",
    );
    for student in ["flo", "gus"] {
        desk.write(
            &format!("class/{student}.py"),
            RIGHT.replace("a + b", "a + b + 1"),
        );
    }
}

#[test]
fn grading_adds_rare_wrong_outputs_and_changes_nothing_for_students() {
    if !has(&["python"]) {
        return;
    }
    let desk = class();
    add_wrong_programs(&desk);
    desk.write("di.py", desk.read("class/di.py"));
    let plain = grade(&desk, "class", &[]);
    assert_eq!(plain["pairs"], Value::Null);
    let theirs = || (desk.snapshot("out/students"), desk.read("out/grades.csv"));
    let before = theirs();
    let found = grade(&desk, "class", &["--similarity"]);
    assert_eq!(found["new_runs"], 0);
    assert_eq!(pairs(&found), ["ann bob add", "di ed add"]);
    assert_eq!(
        found["pairs"][1]["same_outputs"].as_array().unwrap().len(),
        4
    );
    assert!(before == theirs());
    let index = desk.read("out/index.html");
    assert!(
        index.contains("Similar programs: 2 suspect groups")
            && index.contains("in a suspect pair (4)")
    );
    // What both print on a secret test is for the teacher.
    assert!(desk.read("out/similarity/2.html").contains("2195800009"));
    assert!(!desk.read("out/students/di.html").contains("2195800009"));
    let stored: Value = serde_json::from_str(&desk.read("out/results.json")).unwrap();
    assert_eq!(stored["pairs"], found["pairs"]);
    assert_eq!(
        grade(&desk, "class", &["--similarity", "--only", "cy"])["pairs"],
        found["pairs"]
    );
    desk.run(&["similar", "class", "--out", "out"], 2)
        .says("holds a report");
    desk.run(&args("class", &["--all"]), 2)
        .says("need --similarity");
    desk.run(
        &args(
            "class/ann.py",
            &["--similarity", "--gradescope", "results.json"],
        ),
        2,
    );

    // The starter's mistake is no sign of copying.
    assert_eq!(
        pairs(&grade(
            &desk,
            "class",
            &["--similarity", "--starter", "di.py"]
        )),
        ["ann bob add"]
    );

    // An output that many give comes from a mistake that anyone can make.
    desk.write("class/hal.py", desk.read("class/di.py") + "# mine\n");
    assert_eq!(
        pairs(&grade(&desk, "class", &["--similarity"])),
        ["ann bob add"]
    );
    grade(&desk, "class", &[]);
    assert!(!desk.path("out/similarity.html").exists());
}

#[test]
fn shards_are_compared_when_they_are_merged_with_their_starter() {
    if !has(&["python"]) {
        return;
    }
    let desk = class();
    add_wrong_programs(&desk);
    desk.write("class/hal.py", program(2, "h"));
    desk.write("given.py", function(2, "g"));
    for (shard, out) in [("1/2", "one"), ("2/2", "two")] {
        let flags = [
            "--similarity",
            "--starter",
            "given.py",
            "--shard",
            shard,
            "--out",
            out,
        ];
        assert!(
            grade(&desk, "class", &flags)["warnings"]
                .to_string()
                .contains("judge merge")
        );
    }
    let merged = desk.json(&["merge", "one", "two", "--out", "out"], 0);
    assert_eq!(pairs(&merged), ["ann bob add", "di ed add"]);

    // The first release kept no outputs.
    for shard in ["one/results.json", "two/results.json"] {
        desk.write(shard, desk.read(shard).replace("wrong_outputs", "unknown"));
    }
    let merged = desk.json(&["merge", "one", "two", "--out", "out"], 0);
    assert_eq!(pairs(&merged), ["ann bob add"]);
    assert!(
        super::entry(&merged, "not_compared", "di")
            .to_string()
            .contains("kept no outputs")
    );
}

#[test]
fn a_large_ring_is_one_group_with_few_pages() {
    let desk = Desk::new();
    for student in 0..50 {
        let seed = if student < 20 { 0 } else { student };
        desk.write(&format!("class/s{student}.py"), program(seed, "v"));
    }
    let found = similar(&desk, &["--out", "out"]);
    assert_eq!(pairs(&found).len(), 190);
    assert_eq!(desk.snapshot("out/similarity").len(), 19);
    assert!(
        desk.read("out/similarity.html")
            .contains("19 of the group's 190")
    );
}

#[test]
fn the_pages_mark_the_matches_fit_a_phone_and_print_whole() {
    let desk = class();
    let long = format!(
        "{}# {} the_very_end\n",
        SMALL_ONLY.repeat(40),
        "w".repeat(300)
    );
    desk.write("class/김민수.py", program(1, "k") + &long);
    let Some(mut browser) = Browser::start(&desk) else {
        return;
    };
    similar(&desk, &["--out", "out"]);
    browser.resize(390, 844);
    browser.open(&desk.path("out/similarity.html"));
    assert!(browser.text().contains("ann · bob · 김민수"));
    assert_eq!(browser.overflow(), [""; 0]);
    browser.click("a[href$='3.html']");
    browser.await_page("similarity/3.html");
    assert_eq!(browser.overflow(), [""; 0]);
    assert!(browser.text().contains("<script>alert(1)</script>"));
    browser.click("#s0m1 a");
    browser.await_page("#s1m1");
    let target = browser.eval("document.querySelector(':target').textContent");
    assert!(target.as_str().unwrap().contains("def k1"), "{target}");
    browser.resize(1200, 800);
    assert_eq!(browser.eval("new Set([...document.querySelectorAll('.sides section')].map((it) => it.offsetTop)).size"), 1);
    let printed = browser.printed_text();
    for part in ["return bob_x", "return kx", "the_very_end"] {
        assert!(printed.contains(part), "{part}");
    }
}
