//! What a student reads, on their page and in Gradescope.

use serde_json::{Value, json};

use super::browser::Browser;
use super::{NO_ALLOWANCE, args, grade};
use crate::support::{Desk, has};

/// A problem `add` with an example, a group that needs every test, and one that waits for it.
fn desk(files: &[(&str, &str)]) -> Desk {
    let desk = Desk::with(files);
    let groups = "[[groups]]\nname = 'small'\npoints = 20\ncount = 0\n\
        [[groups]]\nname = 'large'\npoints = 80\ncount = 0\nscoring = 'each'\ndepends = ['small']\n";
    desk.write("add/problem.toml", groups);
    for (name, a, b) in [
        ("sample/1", 1, 2),
        ("secret/small/1-plain", 3, 4),
        ("secret/small/2-both-negative", -5, -6),
        ("secret/small/3-plain", 7, 8),
        ("secret/large/1-overflow", 731_906_524, 80_417),
    ] {
        desk.write(&format!("add/data/{name}.in"), format!("{a} {b}\n"));
        desk.write(&format!("add/data/{name}.ans"), format!("{}\n", a + b));
    }
    desk
}

/// A program that does this if `a` is below 0.
fn on_negative(action: &str) -> String {
    format!("import sys\na, b = map(int, input().split())\nif a < 0: {action}\nprint(a + b)\n")
}

/// The student's page, and all the outputs of their Gradescope results on one line.
fn both_forms(desk: &Desk, student: &str, more: &[&str]) -> [String; 2] {
    let file = format!("class/{student}");
    desk.run(
        &args(&file, &[&["--gradescope", "results.json"], more].concat()),
        0,
    );
    let results = desk.read("results.json");
    let report: Value = serde_json::from_str(&desk.read("out/results.json")).unwrap();
    let page = report["students"][0]["page"].as_str().unwrap();
    [
        desk.read(&format!("out/students/{page}")),
        results.replace("\\n", " "),
    ]
}

#[track_caller]
fn assert_words(forms: &[String], said: &[&str], unsaid: &[&str]) {
    for text in forms {
        for words in said {
            assert!(text.contains(words), "no `{words}` in {text}");
        }
        for words in unsaid {
            assert!(!text.contains(words), "`{words}` in {text}");
        }
    }
}

#[test]
fn a_crash_on_a_secret_test_gives_its_kind_and_line_and_nothing_of_the_test() {
    if !has(&["python"]) {
        return;
    }
    let forged = "import sys\na, b = map(int, input().split())\n\
        if a > 99: sys.exit(f'  File \"bob.py\", line {b}\\nE{a}Error: {a}')\nprint(a + b)\n";
    let desk = desk(&[
        ("class/ann.py", &on_negative("{}[a * 1111]")),
        ("class/bob.py", forged),
    ]);
    let secrets = [
        "5555",
        "both-negative",
        "overflow\"",
        "1-overflow",
        "731906524",
        "80417",
    ];
    let said = [
        "stops with an error on a secret test: KeyError",
        "At ann.py, line 3",
        "a key that is not there",
        "2 of 3",
        "only if every test in it passes",
        "only if every test of the group small passes",
    ];
    assert_words(&both_forms(&desk, "ann.py", &[]), &said, &secrets);
    let said = ["stops with an error on a secret test."];
    assert_words(&both_forms(&desk, "bob.py", &[]), &said, &secrets);
    let revealed = both_forms(&desk, "ann.py", &["--reveal-secret"]);
    assert_words(&revealed, &["both-negative", "5555"], &[]);
}

#[test]
fn a_c_program_is_told_the_line_of_its_undefined_behaviour() {
    if !has(&["c"]) {
        return;
    }
    let program = "#include <stdio.h>\nint main(void) {\n  int a, b; scanf(\"%d %d\", &a, &b);\n  \
        volatile int product = a * 4;\n  printf(\"%d\\n\", product / 4 + b);\n}\n";
    let desk = desk(&[("class/ann.c", program)]);
    let forms = both_forms(&desk, "ann.c", &["--feedback-budget", "0.1"]);
    assert_words(&forms, &["overflow", "At ann.c, line 4"], &["731906524"]);
}

#[test]
fn a_wrong_answer_in_cpp_that_has_an_input_is_sanitized_on_the_default_budget() {
    if !has(&["cpp"]) {
        return;
    }
    let program = "#include <cstdio>\nint main() {\n  int a; scanf(\"%d\", &a);\n  \
        volatile int product = a * 4;\n  printf(\"%d\\n\", product);\n}\n";
    let test = "[[tests]]\ninput = '1000000000'\noutput = '4000000000'\nvisible = true\n";
    let desk = Desk::with(&[("add/problem.toml", test), ("class/ann.cpp", program)]);
    for (flags, line) in [(&["--feedback-budget", "1"][..], None), (&[], Some(4))] {
        let args = [&["grade", "class", "-p", "add", "--out", "out"], flags].concat();
        let report = desk.json(&args, 0);
        let found = &report["submissions"][0]["undefined_behaviour"];
        assert_eq!(found["place"]["line"].as_u64(), line);
    }
}

#[test]
fn a_function_s_crash_has_its_kind_and_not_its_arguments() {
    if !has(&["python"]) {
        return;
    }
    let desk = Desk::with(&[
        (
            "add/problem.toml",
            "[[tests]]\ncall = 'f([4217], 5)'\noutput = '0'\n",
        ),
        ("class/ann.py", "def f(items, at):\n    return items[at]\n"),
        (
            "class/bob.py",
            "def f(items, at):\n    if at < 0: return 0\n",
        ),
    ]);
    let said = ["secret test: IndexError", "At ann.py, line 2"];
    assert_words(&both_forms(&desk, "ann.py", &[]), &said, &["4217"]);
    assert_words(
        &both_forms(&desk, "bob.py", &[]),
        &["secret test: no result"],
        &["4217"],
    );
}

#[test]
fn a_timeout_gets_advice_and_tests_that_never_ran_are_not_counted() {
    if !has(&["python"]) {
        return;
    }
    let desk = desk(&[
        ("class/ann.py", &on_negative("\n  while True: pass")),
        NO_ALLOWANCE,
    ]);
    let said = [
        "runs out of time on a secret test",
        "a loop never ends",
        "1 of the 2 that ran",
        "1 test did not run, because an earlier test ran out of time",
        "took too long",
    ];
    let forms = both_forms(&desk, "ann.py", &["--time-limit", "0.6"]);
    assert_words(&forms, &said, &["1 of 3", "0 of 1"]);
}

#[test]
fn a_group_whose_tests_pass_with_part_of_their_points_says_so() {
    if !has(&["python"]) {
        return;
    }
    let half = "import sys\nopen(sys.argv[3] + '/score.txt', 'w').write('0.5')\nsys.exit(42)\n";
    let checker = "check = { program = 'half.py', protocol = 'icpc' }\n";
    let desk = Desk::with(&[
        ("add/problem.toml", checker),
        ("add/half.py", half),
        ("add/data/secret/1.in", "1\n"),
        ("add/data/secret/1.ans", "1\n"),
        ("class/ann.py", "print(1)\n"),
    ]);
    let said = ["1 of 1", "Its tests pass, but not every output"];
    assert_words(&both_forms(&desk, "ann.py", &[]), &said, &[]);
}

#[test]
fn a_failed_example_stands_beside_the_counterexample_though_a_secret_test_fails_first() {
    if !has(&["python"]) {
        return;
    }
    let tests = "reference = 'right.py'\n\
        [[tests]]\nname = 'hidden trap'\ninput = '91'\nhint = 'Mind the tens.'\n\
        [[tests]]\nname = 'from the sheet'\ninput = '47'\nvisible = true\n";
    let desk = Desk::with(&[
        ("add/problem.toml", tests),
        ("add/input.format", "n: 0..99\n"),
        ("add/right.py", "print(int(input()) * 3)\n"),
        ("class/ann.py", "print(int(input()) % 20 * 3)\n"),
    ]);
    let forms = both_forms(&desk, "ann.py", &["--feedback-budget", "100"]);
    let said = [
        "expected `60`",
        "it fails too: from the sheet",
        "expected `141`",
        "Mind the tens.",
    ];
    assert_words(&forms, &said, &["hidden trap", "273"]);
}

#[test]
fn unrelated_errors_on_one_test_are_not_one_group() {
    if !has(&["python", "c"]) {
        return;
    }
    let desk = desk(&[
        ("class/a.py", "print(total)"),
        ("class/b.py", "\nprint(answer)"),
        ("class/c.py", "print(1 // 0)"),
        ("class/d.py", "print(0)"),
        ("class/e.py", "print(' 0 ')"),
        ("class/f.py", "print(input())"),
        ("class/g.c", "int main(void) { return x; }"),
        ("class/h.c", "int main(void) {\n return y; }"),
        ("class/i.c", "int main(void) { return 0 }"),
    ]);
    let report = grade(&desk, "class", &[]);
    let groups = report["failure_groups"].as_array().unwrap();
    assert_eq!(
        json!(Vec::from_iter(groups.iter().map(|it| &it["students"]))),
        json!([["a", "b"], ["d", "e"], ["g", "h"], ["c"], ["f"], ["i"]])
    );
    assert_eq!(groups[0]["error"], "NameError: name … is not defined");
}

#[test]
fn a_slip_at_the_edge_is_not_grouped_with_a_program_that_does_nothing() {
    if !has(&["python"]) {
        return;
    }
    let desk = Desk::with(&[
        (
            "add/problem.toml",
            "reference = 'right.py'\n[[tests]]\ninput = '70'\n[[tests]]\ninput = '3'\n",
        ),
        ("add/input.format", "n: 0..99\n"),
        ("add/right.py", "print(input())\n"),
        ("class/ann.py", "n = int(input())\nif n > 5: print(n)\n"),
        ("class/bob.py", "input()\n"),
    ]);
    desk.run(&args("class", &["--feedback-budget", "100"]), 0)
        .says("1 student fails on this input: 0 (WA), with no output; first on test 2")
        .says("1 student fails on this input: 0 (WA), with no output; first on test 1");
}

#[test]
fn the_page_fits_a_phone_prints_whole_and_copies_the_exact_input() {
    let long = "a_long_name_".repeat(12);
    let input = format!("\n{long}\t\u{a0}<b>\n");
    let crash = format!("import sys\nprint(sys.stdin.read())\n{long}  # the last words\n");
    let desk = desk(&[
        (&format!("class/ann/{long}.py"), &crash),
        ("class/bob.c", "#include <iostream>\nint main() {}\n"),
        (&format!("add/data/sample/0{long}.in"), &input),
        (&format!("add/data/sample/0{long}.ans"), &long),
    ]);
    let Some(mut browser) = Browser::start(&desk).filter(|_| has(&["python", "c"])) else {
        return;
    };
    grade(&desk, "class", &[]);
    browser.resize(390, 844);
    browser.open(&desk.path("out/students/bob.html"));
    assert_eq!(browser.overflow(), [""; 0]);
    let hint = "{ const it = document.querySelector('p.hint'); [it.innerText.includes('this is C++'), it.offsetHeight > 30] }";
    assert_eq!(browser.eval(hint), json!([true, true]));

    browser.open(&desk.path("out/students/ann.html"));
    let printed = browser.printed_text().replace(char::is_whitespace, "");
    assert_words(
        &[printed],
        &["thelastwords", "secrettest4", "Theprogramcrashed"],
        &["Copy"],
    );
    assert_eq!(browser.overflow(), [""; 0]);
    let read = "navigator.clipboard.readText()";
    let permissions = json!({ "permissions": ["clipboardReadWrite", "clipboardSanitizedWrite"] });
    browser.call("Browser.grantPermissions", permissions);
    // The second time, the page may not write through the clipboard's interface.
    for setup in ["", "navigator.clipboard.writeText = () => Promise.reject()"] {
        browser.eval(&format!("navigator.clipboard.writeText('').then(() => {{ document.activeElement.blur(); {setup} }})"));
        browser.click(".copy");
        browser.await_truth("document.querySelector('.copy').textContent === 'Copied'");
        assert_eq!(browser.eval(read), input);
    }
    assert_eq!(browser.complaints, [] as [Value; 0]);
}
