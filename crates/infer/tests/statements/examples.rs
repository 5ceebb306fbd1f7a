//! The examples of a statement, and files of pasted tests.

use judge_infer::samples;

#[track_caller]
fn check(text: &str, expected: &[(&str, &str)]) {
    let found = samples(text);
    let found: Vec<_> = found
        .iter()
        .map(|it| (it.input.as_str(), it.output.as_deref().unwrap_or("none")))
        .collect();
    assert_eq!(found, expected, "{text}");
}

#[test]
fn pasted_sections_under_many_titles() {
    let titles = [
        ("Input", "Output"),
        ("input:", "output:"),
        ("inputCopy", "outputCopy"),
        ("Input\nCopy", "Output\nCopy"),
        ("Sample Input 1", "Sample Output 1"),
        ("### Input #1", "### Output #1"),
        ("**Input**", "**Expected output**"),
        ("入力例 1", "出力例 1"),
        ("예제 입력 1  복사", "예제 출력 1  복사"),
    ];
    for (input, output) in titles {
        let text = format!("{input}\n2\n1 2\n{output}\n3\n\n{input}\n1\n\n7\n\n{output}\n7\n");
        check(&text, &[("2\n1 2\n", "3\n"), ("1\n\n7\n", "7\n")]);
    }
}

#[test]
fn tests_that_read_like_a_statement_stay_tests() {
    let text = "Input\nthe first line contains a number\nOutput\n6\nInput\ntest\nOutput\nOutput: none of the words is long enough.\n";
    check(
        text,
        &[
            ("the first line contains a number\n", "6\n"),
            ("test\n", "Output: none of the words is long enough.\n"),
        ],
    );
}

#[test]
fn an_explanation_is_no_part_of_an_output() {
    let text = "Input\nThe line contains an integer.\nOutput\nPrint it.\nSample Input 1\n4\nSample Output 1\nYes\n2 2\nFour can be split into two equal parts.\n";
    check(text, &[("4\n", "Yes\n2 2\n")]);
}

#[test]
fn tables() {
    let html = "<table><tr><th>Sample Input 1</th><th>Sample Output 1</th></tr><tr><td><pre>1 &lt; 2</pre></td><td><pre>yes</pre></td></tr></table>";
    check(html, &[("1 < 2\n", "yes\n")]);
    check(
        "| Input | Output |\n|---|---|\n| 2<br>1 2 | 3 |\n",
        &[("2\n1 2\n", "3\n")],
    );
    check(
        "Sample Input 1\tSample Output 1\n2\n1 2\n\n3\n",
        &[("2\n1 2\n", "3\n")],
    );
}

#[test]
fn an_input_may_lack_its_output() {
    check(
        "Input\n1\nInput\n2\nOutput\n4\n",
        &[("1\n", "none"), ("2\n", "4\n")],
    );
}

#[test]
fn an_output_that_runs_on_from_its_input_starts_where_the_layout_ends() {
    let text = "Input\nThe first line contains an integer n. Each of the next n lines contains an integer x.\nOutput\nPrint them.\n\
        Sample Input 1\tSample Output 1\n2\n5\n6\n6\n5\nSample Input 2\tSample Output 2\n1\n7\n7\n";
    check(text, &[("2\n5\n6\n", "6\n5\n"), ("1\n7\n", "7\n")]);
}
