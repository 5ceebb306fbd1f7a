//! `judge gen`: exact, atomic, and careful of what it did not write.

use std::fs;

use crate::support::{Desk, Ran, bundled, signal, wait_until};

/// Sums an array. `BUG` runs for arrays of more than 30.
fn summer(bug: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <unistd.h>\nint main(void) {{ int n, x, sum = 0; if (scanf(\"%d\", &n) != 1) return 9;\n\
         if (n > 30) {{ {bug} }} while (scanf(\"%d\", &x) == 1) sum += x; printf(\"%d\\n\", sum); }}\n"
    )
}

const GROUPS: &str = "[[groups]]\nname = 'small'\ncount = 5\nnarrow = 'n: 1..4'\n[[groups]]\nname = 'full'\ncount = 6\n";

fn generated() -> Desk {
    let desk = Desk::with(&[
        ("p/problem.toml", GROUPS),
        ("p/input.format", "n: 1..50\na[n]: -99..99\n"),
        ("p/reference.c", &summer("")),
        ("p/data/sample/1.in", "2\r\n3 4"),
        ("p/data/sample/1.ans", "7"),
    ]);
    desk.run(&["gen", "-p", "p"], 0);
    desk
}

#[test]
fn the_bundled_suites_regenerate_to_the_committed_bytes() {
    let desk = Desk::new();
    desk.copy(bundled(""), "testcases");
    let committed = desk.snapshot("testcases");
    desk.run(&["gen", "--check"], 0);
    for problem in ["dslr", "remote", "dice"] {
        assert!(
            desk.snapshot(&format!("testcases/{problem}/data/secret"))
                .len()
                >= 2 * 30
        );
        fs::remove_dir_all(desk.path(&format!("testcases/{problem}/data/secret"))).unwrap();
    }
    desk.run(&["gen", "--check"], 1);
    desk.run(&["gen", "--skip-submissions"], 0);
    assert!(desk.snapshot("testcases") == committed);
    assert!(
        committed
            .iter()
            .map(|(_, bytes)| bytes.len())
            .sum::<usize>()
            < 2_000_000
    );
}

#[test]
fn a_format_and_a_reference_are_a_whole_problem() {
    let desk = Desk::with(&[
        ("p/input.format", "n: 1..50; a[n]: 0..9"),
        ("p/reference.c", &summer("")),
        ("wrong.c", &summer("sum = 1;")),
    ]);
    desk.run(&["gen", "-p", "p"], 0).says("30 tests");
    desk.run(&["test", "p/reference.c", "-p", "p"], 0);
    desk.run(&["test", "wrong.c", "-p", "p"], 1);
}

#[test]
fn the_seed_alone_decides_the_suite() {
    let desk = generated();
    let first = desk.snapshot("p");
    desk.run(&["gen", "-p", "p", "--seed", "99"], 0);
    let fresh = desk.snapshot("p");
    assert!(fresh != first);
    desk.run(&["gen", "-p", "p", "-j", "1"], 0)
        .says("unchanged");
    desk.run(&["gen", "-p", "p", "--seed", "1", "-j", "5"], 0);
    assert!(desk.snapshot("p") == first);
}

#[test]
fn editing_one_group_changes_no_other() {
    let desk = generated();
    let full = desk.snapshot("p/data/secret/full");
    desk.write(
        "p/problem.toml",
        format!(
            "[[groups]]\nname = 'new'\n{}",
            GROUPS.replace("count = 5", "count = 2")
        ),
    );
    desk.run(&["gen", "-p", "p"], 0);
    assert!(desk.snapshot("p/data/secret/full") == full);
    assert_eq!(desk.snapshot("p/data/secret/small").len(), 4);
}

#[test]
fn check_names_what_is_stale_and_writes_nothing() {
    let table = [
        (
            "p/input.format",
            "n: 1..51\na[n]: -99..99\n".to_owned(),
            Some("format has changed"),
        ),
        (
            "p/reference.c",
            summer("sum = 0;"),
            Some("reference has changed"),
        ),
        (
            "p/problem.toml",
            GROUPS.replace('6', "7"),
            Some("group full has changed"),
        ),
        (
            "p/data/secret/full/01.ans",
            "x\n".to_owned(),
            Some("01.ans has changed"),
        ),
        (
            "p/data/regression/mine.in",
            "1\n5\n".to_owned(),
            Some("mine.in is new"),
        ),
        (
            "p/input.format",
            "\u{feff}# sums\r\nn:1..50\r\na[n]: -99..99".to_owned(),
            None,
        ),
        ("p/reference.c", summer("").replace('\n', "\r\n"), None),
        ("p/problem.toml", format!("{GROUPS}points = 5\n"), None),
    ];
    for (file, text, change) in table {
        let desk = generated();
        desk.write(file, text);
        let before = desk.snapshot("p");
        desk.run(&["gen", "-p", "p", "--check"], i32::from(change.is_some()))
            .says(change.unwrap_or("up to date"));
        assert!(desk.snapshot("p") == before);
        desk.run(&["gen", "-p", "p"], 0);
        desk.run(&["gen", "-p", "p", "--check"], 0);
    }
}

#[test]
fn a_failure_leaves_the_old_suite_whole() {
    let table = [
        (
            "p/reference.c",
            summer("return 1;"),
            3,
            "failed on secret/full/",
        ),
        ("p/reference.c", "nonsense".to_owned(), 3, "does not build"),
        (
            "p/data/sample/1.ans",
            "8\n".to_owned(),
            1,
            "disagrees with p/data/sample/1.ans",
        ),
        (
            "p/data/regression/big.in",
            "1\n100\n".to_owned(),
            1,
            "line 2, column 1",
        ),
        (
            "p/submissions/accepted/other.c",
            summer("sum = 1;"),
            1,
            "other.c should be accepted",
        ),
    ];
    for (file, text, code, said) in table {
        let desk = generated();
        desk.write(file, text);
        let before = desk.snapshot("p");
        desk.run(&["gen", "-p", "p", "--seed", "2"], code)
            .says(said);
        assert!(desk.snapshot("p") == before, "{file}");
    }
}

#[test]
fn an_interruption_leaves_the_old_suite_whole() {
    for name in ["INT", "KILL"] {
        let desk = generated();
        let before = desk.snapshot("p");
        let suite = desk.snapshot("p/data/secret");
        desk.write("p/reference.c", summer("sleep(50);"));
        let child = desk
            .command(&["gen", "-p", "p", "--seed", "2"])
            .spawn()
            .unwrap();
        wait_until("an answer is staged", || {
            desk.path("p/data/.judge-gen/new/data/secret/small/01.ans")
                .exists()
        });
        signal(&child, name);
        assert_eq!(Ran::of(child).code, (name == "INT").then_some(130));
        assert!(desk.snapshot("p/data/secret") == suite);
        desk.write("p/reference.c", summer(""));
        desk.run(&["gen", "-p", "p"], 0);
        assert!(desk.snapshot("p") == before);
    }
}

#[test]
fn files_that_gen_did_not_write_are_never_touched() {
    let desk = generated();
    let mine = [
        ("p/data/secret/full/mine.in", "1\n1\n"),
        ("p/data/secret/full/mine.ans", "1\n"),
        ("p/data/secret/.notes", "n"),
        ("p/data/regression/old.in", "1\r\n5"),
    ];
    mine.iter().for_each(|(name, text)| desk.write(name, text));
    desk.run(&["gen", "-p", "p", "--seed", "2"], 0);
    assert!(mine.iter().all(|(name, text)| desk.read(name) == *text));
    assert_eq!(desk.read("p/data/regression/old.ans"), "5\n");
    assert_eq!(desk.read("p/data/sample/1.ans"), "7");

    desk.write("p/data/secret/full/07.in", "mine too");
    desk.write("p/problem.toml", GROUPS.replace('6', "7"));
    desk.run(&["gen", "-p", "p"], 2)
        .says("07.in was not written by `judge gen`");
    assert_eq!(desk.read("p/data/secret/full/07.in"), "mine too");
}

#[test]
fn a_missing_secret_test_stops_the_judging() {
    let desk = generated();
    fs::remove_file(desk.path("p/data/secret/full/03.in")).unwrap();
    desk.run(&["test", "p/reference.c", "-p", "p"], 2)
        .says("03.in is missing");
}

#[test]
fn a_group_takes_fixed_inputs_and_a_generator_with_arguments() {
    let desk = generated();
    desk.write("p/edge.in", "1\r\n-99");
    desk.write("p/ones.c", "#include <stdio.h>\n#include <stdlib.h>\nint main(int argc, char **argv) { printf(\"1\\n%d\\n\", atoi(argv[1]) % atoi(argv[2])); return argc != 3; }");
    desk.write("p/even.c", "#include <stdio.h>\nint main(void) { int n, x; return scanf(\"%d %d\", &n, &x) != 2 || (x > 0 && x % 2); }");
    fs::remove_dir_all(desk.path("p/data/sample")).unwrap();
    let groups = "validator = 'even.c'\n[[groups]]\nname = 'g'\ninputs = ['edge.in', \"2\\n0 0\\n\"]\ngenerator = 'ones.c'\ncount = 9\n";
    desk.write("p/problem.toml", format!("{groups}args = ['6']"));
    desk.run(&["gen", "-p", "p"], 0)
        .says("has 5 tests, not 11")
        .says("the validator discarded");
    let mut inputs: Vec<String> = (1..=5)
        .map(|n| desk.read(&format!("p/data/secret/g/0{n}.in")))
        .collect();
    inputs[2..].sort();
    assert_eq!(
        inputs,
        ["1\n-99\n", "2\n0 0\n", "1\n0\n", "1\n2\n", "1\n4\n"]
    );
    assert!(!desk.path("p/data/secret/full").exists());

    desk.write(
        "p/problem.toml",
        format!("{groups}args = ['{{seed}}', '100000']"),
    );
    desk.run(&["gen", "-p", "p"], 1).says("ones.c printed");
}
