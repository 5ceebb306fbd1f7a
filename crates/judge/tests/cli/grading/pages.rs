//! The pages, as a browser shows them.

use serde_json::{Value, json};

use super::browser::Browser;
use super::{RIGHT, SMALL_ONLY, TINY_ONLY, desk, grade};
use crate::support::has;

pub(super) fn shown(browser: &mut Browser) -> Value {
    browser.eval("[...document.querySelectorAll('#grid tbody tr:not([hidden]) a')].map((link) => link.textContent)")
}

#[test]
fn the_class_page_sorts_filters_and_clicks_through_by_mouse_and_by_keyboard() {
    let hostile = "<img src=x onerror=alert(1)>";
    let desk = desk(&[
        ("class/ann.py", RIGHT),
        ("class/bob.py", SMALL_ONLY),
        ("class/Zoë.py", TINY_ONLY),
        (
            &format!("class/{hostile}.py"),
            "print('<script>document.title = 1</script>')\n",
        ),
    ]);
    let Some(mut browser) = Browser::start(&desk).filter(|_| has(&["python"])) else {
        return;
    };
    grade(&desk, "class", &["--feedback-budget", "100"]);
    browser.open(&desk.path("out/index.html"));
    assert_eq!(shown(&mut browser), json!([hostile, "ann", "bob", "Zoë"]));
    let bars = "[...document.querySelectorAll('.histogram .bar')].map((bar) => Number(bar.offsetHeight > 9)).join('')";
    assert_eq!(browser.eval(bars), "10101000001");
    // Without colour, the letters still tell the results apart.
    assert_eq!(browser.eval("[...document.querySelector('#grid tbody').rows[3].cells].slice(2).map((cell) => cell.textContent).join()"), "WA,·,·,W,W");

    browser.click(".headings .score button");
    assert_eq!(shown(&mut browser), json!([hostile, "Zoë", "bob", "ann"]));
    browser.press("Enter");
    assert_eq!(shown(&mut browser), json!(["ann", "bob", "Zoë", hostile]));
    browser.click("[name=bar][value='4']");
    assert_eq!(shown(&mut browser), json!(["bob"]));
    browser.click("[name=group][value='3']");
    assert_eq!(shown(&mut browser), json!([]));
    assert!(browser.text().contains("No student fits these filters."));
    browser.click("[name=bar][value='4']");
    assert_eq!(shown(&mut browser), json!(["Zoë"]));
    browser.click("#clear");
    browser.choose("#outcome", "AC");
    assert_eq!(shown(&mut browser), json!(["ann"]));
    browser.click("#clear");

    for key in ["/", "z", "o", "e"] {
        browser.press(key);
    }
    assert_eq!(shown(&mut browser), json!(["Zoë"]));
    browser.press("ArrowDown");
    browser.leave(|it| it.press("Enter"));
    assert_eq!(
        browser.address(),
        "Zoë.html?find=zoe&sort=score&order=descending"
    );
    let text = browser.eval("document.body.innerText");
    for part in [
        "a % 50 + b",
        "An input on which the program fails",
        "Expected",
        "≠ 1",
        "secret/small/2",
    ] {
        assert!(text.as_str().unwrap().contains(part), "no {part} in {text}");
    }
    browser.press("Tab");
    browser.leave(|it| it.press("Enter"));
    browser.click("#clear");
    browser.click("#grid tbody tr:last-child td:last-child");
    browser.await_page("#p1t4");
    assert_eq!(
        browser.eval("[document.querySelector(':target th').textContent, document.images.length]"),
        json!(["secret/large/1", 0])
    );
    assert_ne!(browser.eval("document.title"), "1");
    assert_eq!(browser.complaints, [] as [Value; 0]);
}

#[test]
fn a_class_of_a_thousand_lays_out_only_the_rows_in_sight() {
    let absent: String = (1..1000)
        .map(|number| format!("student{number}\n"))
        .collect();
    let desk = desk(&[
        ("class/ann.py", RIGHT),
        ("roster.csv", &format!("name\nann\n{absent}")),
    ]);
    let Some(mut browser) = Browser::start(&desk).filter(|_| has(&["python"])) else {
        return;
    };
    grade(&desk, "class", &["--roster", "roster.csv"]);
    browser.open(&desk.path("out/index.html"));
    let laid_out = browser.eval("[...document.querySelectorAll('#grid tbody a')].filter((link) => link.checkVisibility({ contentVisibilityAuto: true })).length");
    assert!((5..200).contains(&laid_out.as_u64().unwrap()), "{laid_out}");
    for key in ["/", "9", "9", "9"] {
        browser.press(key);
    }
    assert_eq!(shown(&mut browser), json!(["student999"]));
    // No page holds a list of the class, or the report would grow with its square.
    let size = |name: &str| desk.read(&format!("out/review/{name}.html")).len();
    let in_large_class = size("ann");
    grade(&desk, "class", &[]);
    assert!(in_large_class < size("ann") + 200);
    assert_eq!(browser.complaints, [] as [Value; 0]);
}
