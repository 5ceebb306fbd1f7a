//! Values that point into others, where an input beyond them would accuse a right program.

use judge_generator::Format;

use crate::{check, read, warnings};

#[test]
fn i_and_j_may_be_values() {
    check(&[
        (
            "The first line contains n and q (1 ≤ n, q ≤ 50). Each of the next q lines contains i and j (1 ≤ i ≤ j ≤ n).",
            "3 2\n1 2\n2 3\n",
            "n: 1..50, q: 1..50; repeat q { i: 1..n, j: i..n }",
        ),
        (
            "입력\n첫째 줄에 칸의 개수 N과 칠해야 하는 횟수 M이 주어진다. 둘째 줄부터 M개의 줄에는 칠할 구간 i와 j가 주어진다.\n제한\n1 ≤ N, M ≤ 50\n1 ≤ i ≤ j ≤ N",
            "5 3\n1 3\n2 4\n5 5\n",
            "N: 1..50, M: 1..50; repeat M { i: 1..N, j: i..N }",
        ),
        (
            "첫째 줄에 N (1 ≤ N ≤ 50)과 M (1 ≤ M ≤ 50)이 주어진다.\n둘째 줄부터 M개의 줄에 걸쳐서 칠하는 방법이 주어진다. 각 방법은 세 정수 i j k로 이루어져 있다. (1 ≤ i ≤ j ≤ N, 1 ≤ k ≤ N)",
            "5 2\n1 2 3\n3 4 4\n",
            "N: 1..50, M: 1..50; repeat M { i: 1..N, j: i..N, k: 1..N }",
        ),
    ]);
}

#[test]
fn what_one_example_keeps_within_a_size_or_in_order_stays_so() {
    for (statement, example, invalid) in [
        (
            "The first line contains n (1 ≤ n ≤ 100) and m (0 ≤ m ≤ 1000). Each of the following m lines contains two integers, who are friends.",
            "5 3\n1 2\n2 5\n3 4\n",
            "2 1\n1 4\n",
        ),
        (
            "The first line contains an integer n (1 ≤ n ≤ 100). The second line contains n-1 integers, the bosses.",
            "5\n1 1 2 3\n",
            "2\n3\n",
        ),
        (
            "The first line contains an integer n (1 ≤ n ≤ 100). Each of the next n lines contains two integers, a start and an end.",
            "3\n10 40\n30 50\n45 70\n",
            "1\n45 42\n",
        ),
    ] {
        let text = read(statement, &[example]).format;
        let format = Format::parse(&text).unwrap();
        assert!(format.validate(example.as_bytes()).is_ok(), "{text}");
        assert!(format.validate(invalid.as_bytes()).is_err(), "{text}");
    }
}

#[test]
fn a_promise_in_the_output_section_is_quoted() {
    for statement in [
        "Input\nThe only line contains an integer n (1 ≤ n ≤ 9).\nOutput\nPrint the root. It is guaranteed that it exists.",
        "입력\n첫째 줄에 N (1 ≤ N ≤ 9)이 주어진다.\n출력\n답을 출력한다. 답이 있는 경우만 입력으로 주어진다.",
    ] {
        let inference = read(statement, &["4\n"]);
        assert_eq!(warnings(&inference), ["promise-not-understood"]);
    }
}
