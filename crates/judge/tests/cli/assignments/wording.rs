//! The comparisons that leave the wording to the program.

use super::{problem, verdict};

#[test]
fn each_test_may_compare_in_its_own_way() {
    let desk = problem(
        r#"check = { compare = "numbers" }
[[tests]]
output = "12 3.5"
[[tests]]
output = "mean is 3.50"
check = { compare = "contains", ignore_case = true }
[[tests]]
output = '^Sum: \d+$'
check = { compare = "regex" }
"#,
    );
    assert_eq!(
        verdict(&desk, "a.py", r"print('Sum: 12\nThe MEAN is 3.50.')"),
        "AC"
    );
    for wrong in [
        r"Sum: 13\nmean is 3.50",
        r"Sum: 12\nmean: 3.50",
        r"Sum 12\nmean is 3.50",
    ] {
        assert_eq!(verdict(&desk, "a.py", &format!("print('{wrong}')")), "WA");
    }
}

#[test]
fn verify_warns_where_garbage_would_pass() {
    let verify = |compare: &str, answers: [&str; 2]| {
        let tests = answers
            .map(|it| format!("[[tests]]\noutput = '{it}'\n"))
            .concat();
        let desk = problem(&format!("check = {{ compare = '{compare}' }}\n{tests}"));
        desk.run(&["verify", "-p", "p"], 0).stdout
    };
    assert!(verify("numbers", ["yes", "no"]).contains("accepts garbage"));
    assert!(
        verify("contains", ["prime", "not prime"])
            .contains("`test 1` accepts the answer of `test 2`")
    );
    assert!(verify("contains", ["42", "is 7"]).contains("every number"));
    assert!(verify("regex", ["a*", "b"]).contains("accepts empty output"));
    assert!(!verify("contains", ["sum is 7", "sum is 8"]).contains("accepts"));
    assert!(!verify("numbers", ["7", "8"]).contains("accepts"));
}
