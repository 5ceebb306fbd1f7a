//! Working through a class in a browser: the filters, next and previous, the keys, and coming back.

use serde_json::{Value, json};

use super::browser::Browser;
use super::pages::shown;
use super::{RIGHT, SMALL_ONLY, TINY_ONLY, desk, grade};
use crate::support::{Desk, has};

const KNOWS_THE_TESTS: &str =
    "a, b = map(int, input().split())\nprint(a + b if b in (0, 2, 4, 80417) and a else -1)\n";

/// The class page of six students, who have 100, 40, 20, 100, no mark and 32.
fn open_class(flags: &[&str]) -> Option<(Browser, Desk)> {
    let desk = desk(&[
        ("class/ann.py", RIGHT),
        ("class/bob.py", SMALL_ONLY),
        ("class/cy.py", TINY_ONLY),
        ("class/di.py", KNOWS_THE_TESTS),
        ("class/김민준.py", SMALL_ONLY),
        ("roster.csv", "name\nann\nbob\ncy\ndi\ned\n김민준\n"),
        ("out/corrections.csv", "student,late\n김민준,yes\n"),
    ]);
    let mut browser = Browser::start(&desk).filter(|_| has(&["python"]))?;
    let usual = ["--roster", "roster.csv", "--late-penalty", "20"];
    grade(&desk, "class", &[&usual, flags].concat());
    browser.open(&desk.path("out/index.html"));
    Some((browser, desk))
}

fn text_of(browser: &mut Browser, selector: &str) -> Value {
    browser.eval(&format!("document.querySelector({selector:?}).textContent"))
}

fn focused(browser: &mut Browser) -> Value {
    browser.eval("document.activeElement.textContent")
}

/// Whose review page this is, and its place in the list.
fn place(browser: &mut Browser) -> Value {
    json!([text_of(browser, "h1"), text_of(browser, "#place")])
}

#[test]
fn the_view_survives_a_reload_back_and_the_link_to_the_class() {
    let Some((browser, desk)) = &mut open_class(&[]) else {
        return;
    };
    browser.choose("#outcome", "not-full");
    assert_eq!(shown(browser), json!(["bob", "cy", "ed", "김민준"]));
    browser.click(".headings .score button");
    browser.press("Enter");
    let view = "?show=not-full&sort=score&order=descending";
    assert_eq!(browser.address(), format!("index.html{view}"));
    let is_kept = |browser: &mut Browser| {
        assert_eq!(shown(browser), json!(["bob", "김민준", "cy", "ed"]));
        assert_eq!(text_of(browser, "#shown"), "4 of 6");
        let controls =
            "[outcome.value, document.querySelector('[aria-sort=descending]').textContent]";
        assert_eq!(browser.eval(controls), json!(["not-full", "Score"]));
    };
    browser.reload();
    is_kept(browser);

    browser.leave(|it| it.click("#grid a[title=cy]"));
    assert_eq!(browser.address(), format!("cy.html{view}"));
    browser.back();
    is_kept(browser);
    assert_eq!(focused(browser), "cy");

    browser.leave(|it| it.click("#grid a[title=bob]"));
    assert_eq!(place(browser), json!(["bob", "1 of 4"]));
    assert_eq!(browser.eval("previous.hasAttribute('href')"), false);
    browser.leave(|it| it.click("#next"));
    assert_eq!(place(browser), json!(["김민준", "2 of 4"]));
    browser.reload();
    for (key, expected) in [("n", ["cy", "3 of 4"]), ("n", ["ed", "4 of 4"])] {
        browser.leave(|it| it.press(key));
        assert_eq!(place(browser), json!(expected));
    }
    assert_eq!(browser.eval("next.hasAttribute('href')"), false);
    browser.leave(|it| it.press("p"));
    browser.leave(|it| it.click("#to-class"));
    is_kept(browser);
    assert_eq!(focused(browser), "cy");

    // A syllable that is half typed finds its student already.
    browser.press("/");
    browser.type_text("미");
    assert_eq!(shown(browser), json!(["김민준"]));
    browser.leave(|it| it.press("Enter"));
    assert_eq!(place(browser), json!(["김민준", "1 of 1"]));
    browser.leave(|it| it.press("c"));
    assert_eq!(browser.eval("search.value"), "미");
    assert_eq!(shown(browser), json!(["김민준"]));

    // An address may be older than the report, or be typed by hand.
    browser.open(&desk.path("out/index.html?show=x&fails=y&group=99&bar=-1&sort=test:z&at=<b>"));
    assert_eq!(text_of(browser, "#shown"), "6 of 6");
    browser.open(&desk.path("out/review/bob.html?show=full"));
    assert_eq!(place(browser), json!(["bob", "not among the 2"]));
    assert_eq!(text_of(browser, "#next .name"), "di");
    assert_eq!(browser.complaints, [] as [Value; 0]);

    std::fs::remove_file(desk.path("out/review/navigation.js")).unwrap();
    browser.reload();
    browser.leave(|it| it.click("#next"));
    assert_eq!(place(browser), json!(["cy", "3 of 6"]));
}

#[test]
fn filters_pick_students_and_a_failing_cell_leads_to_its_input() {
    let Some((browser, desk)) = &mut open_class(&["--audit", "--audit-budget", "1"]) else {
        return;
    };
    for (choice, students) in [
        ("full", json!(["ann", "di"])),
        ("no-mark", json!(["ed"])),
        ("missing", json!(["ed"])),
        ("late", json!(["김민준"])),
        ("no-input", json!(["bob", "cy", "김민준"])),
        ("audited", json!(["di"])),
    ] {
        browser.choose("#outcome", choice);
        assert_eq!(shown(browser), students, "{choice}");
    }
    let text = browser.text();
    assert!(
        text.contains("Shown no failing input\n\n3 students. "),
        "{text}"
    );
    let marked = "[...document.querySelectorAll('#grid .caught')].map((it) => it.closest('tr').cells[0].textContent)";
    assert_eq!(browser.eval(marked), json!(["di"]));
    browser.click("#clear");
    browser.choose("#fails", "secret/small/2");
    assert_eq!(shown(browser), json!(["cy"]));
    browser.click("[name=fails][value='secret/large/1']");
    assert_eq!(shown(browser), json!(["bob", "cy", "김민준"]));

    // It is not the first test that cy fails.
    let input = desk.read("add/data/secret/large/1.in");
    browser.leave(|it| it.click("#grid tr:has(a[title=cy]) td:last-child"));
    assert_eq!(text_of(browser, ":target pre"), input);
    browser.leave(|it| it.press("n"));
    assert_eq!(place(browser), json!(["김민준", "3 of 3"]));
    assert_eq!(text_of(browser, ":target pre"), input);
    assert_eq!(browser.complaints, [] as [Value; 0]);

    let own = desk.read("out/students/cy.html");
    for teachers in [input.trim(), "navigation.js", "The class", "bob", "김민준"] {
        assert!(!own.contains(teachers), "{teachers}");
    }
}

#[test]
fn the_first_student_and_each_failure_are_a_few_keys_away() {
    let Some((browser, _desk)) = &mut open_class(&[]) else {
        return;
    };
    let tabs = (1..=10).find(|_| {
        browser.press("Tab");
        focused(browser) == "ann"
    });
    assert_eq!(tabs, Some(9));
    for key in ["Shift+Tab", "ArrowRight", "Enter", "ArrowDown"] {
        browser.press(key);
    }
    assert_eq!(browser.address(), "index.html?sort=score");
    assert_eq!(focused(browser), "ed");

    for keys in [&["j"][..], &["Tab", "Enter"], &["/", "ArrowDown"]] {
        browser.reload();
        keys.iter().for_each(|key| browser.press(key));
        assert_eq!(focused(browser), "ed", "{keys:?}");
    }
    for (key, student) in [("End", "di"), ("k", "ann"), ("Home", "ed"), ("j", "cy")] {
        browser.press(key);
        assert_eq!(focused(browser), student, "{key}");
    }
    browser.press("ArrowRight");
    browser.leave(|it| it.press("Enter"));
    assert_eq!(browser.address(), "cy.html?sort=score#p1t3");
    // Under a Korean layout, the key of `n` gives another letter.
    let key = json!({ "type": "keyDown", "key": "ㅜ", "code": "KeyN" });
    browser.leave(|it| drop(it.call("Input.dispatchKeyEvent", key)));
    assert_eq!(place(browser), json!(["김민준", "3 of 6"]));
    assert_eq!(browser.complaints, [] as [Value; 0]);
}

#[test]
fn a_long_grid_comes_back_scrolled_to_the_student() {
    let names: String = (100..300).map(|it| format!("student{it}\n")).collect();
    let desk = desk(&[
        ("class/ann.pdf", "%PDF"),
        ("roster.csv", &format!("name\nann\n{names}")),
    ]);
    let Some(browser) = &mut Browser::start(&desk) else {
        return;
    };
    grade(&desk, "class", &["--roster", "roster.csv"]);
    let is_in_sight = "{ const it = document.activeElement, box = it.getBoundingClientRect(); \
        it.title === 'student250' && document.elementFromPoint(box.x + 9, box.y + 9) === it }";
    browser.open(&desk.path("out/review/student250.html"));
    browser.leave(|it| it.press("c"));
    browser.await_truth(is_in_sight);
    browser.leave(|it| it.press("Enter"));
    browser.back();
    browser.await_truth(is_in_sight);
    browser.reload();
    browser.await_truth(is_in_sight);
}

#[test]
fn suspects_are_marked_and_the_view_survives_a_look_at_them() {
    let copied = crate::support::bundled("dice") + "/submissions/accepted/variables.py";
    let copied = std::fs::read_to_string(copied).unwrap();
    let desk = desk(&[
        ("class/ann.py", RIGHT),
        ("class/bob.py", &copied),
        ("class/cy.py", &format!("# Mine.\n{copied}")),
        ("class/di.py", SMALL_ONLY),
        ("class/ed.py", TINY_ONLY),
    ]);
    let Some(browser) = &mut Browser::start(&desk).filter(|_| has(&["python"])) else {
        return;
    };
    grade(&desk, "class", &["--similarity"]);
    browser.open(&desk.path("out/index.html"));
    let marked = "[...document.querySelectorAll('#grid .similar')].map((it) => it.previousElementSibling.text)";
    assert_eq!(browser.eval(marked), json!(["bob", "cy"]));
    browser.choose("#outcome", "similar");
    for link in ["header a", "a[href*='similarity/1.html']", "nav a", "nav a"] {
        browser.leave(|it| it.click(link));
    }
    assert_eq!(browser.address(), "index.html?show=similar");
    assert_eq!(shown(browser), json!(["bob", "cy"]));
    assert_eq!(browser.complaints, [] as [Value; 0]);
}
