//! Layouts that are described in sentences.

use judge_infer::{InferError, infer};

use crate::{check, compact, read, warnings};

#[test]
fn lines_and_what_they_hold() {
    check(&[
        (
            "The first line holds two integers n (2 ≤ n ≤ 500), the number of lamps, and k (0 < k < n), the number that are lit. \
             The second line holds n integers. The i-th of them is w_i (1 ≤ w_i ≤ 9), the power of the i-th lamp.",
            "3 1\n4 4 9\n",
            "n: 2..500, k: 1..n-1; w[n]: 1..9",
        ),
        (
            "The first line has an integer n (1 ≤ n ≤ 50). The next n lines describe the boxes. \
             Each line starts with an integer m (0 ≤ m ≤ 8), followed by m integers c_j (1 ≤ c_j ≤ 99).",
            "2\n0\n2 5 6\n",
            "n: 1..50; repeat n { m: 0..8, c[m]: 1..99 }",
        ),
        (
            "The first line contains integers r and c (1 ≤ r, c ≤ 30). Then follow r lines of c characters each, \
             '.' for water and 'o' for ice.",
            "1 2\n.o\n",
            "r: 1..30, c: 1..30; rows[r]: string(c, \"o.\") lines",
        ),
        (
            "The input consists of:\n\nOne line with an integer n (1 ≤ n ≤ 9).\n\nn lines, each with two real numbers x and y \
             (0 < x, y ≤ 50), given with at most 3 digits after the decimal point.",
            "1\n1.5 2\n",
            "n: 1..9; repeat n { x: real(0.001, 50, 3), y: real(0.001, 50, 3) }",
        ),
        (
            "The only line contains a non-empty word of lowercase Latin letters. Its length does not exceed 80.",
            "pear\n",
            "s: string(1..80, \"a-z\")",
        ),
    ]);
}

#[test]
fn a_name_may_be_used_again() {
    let statement = "The first line has n (1 ≤ n ≤ 9) and y (0 ≤ y ≤ 5). Each of the next n lines has two integers x (1 ≤ x ≤ 7), \
        which is a place, and y (-n ≤ y ≤ n), which is a height.";
    check(&[(
        statement,
        "1 4\n2 -1\n",
        "n: 1..9, y: 0..5; repeat n { x: 1..7, y_2: -n..n }",
    )]);
}

#[test]
fn several_cases() {
    check(&[
        (
            "The first line contains t (1 ≤ t ≤ 100) — the number of test cases. The next 2t lines hold them, two lines per test case.\n\n\
             The first line of each test case contains an integer n (1 ≤ n ≤ 10^5). The second line contains n integers a_1, a_2, ..., a_n \
             (0 ≤ a_i < 2^30).\n\nIt is guaranteed that the sum of n over all test cases does not exceed 2·10^5.",
            "1\n2\n0 5\n",
            "t: 1..100; repeat t { n: 1..1e5; a[n]: 0..2^30-1 }; require total(n) <= 2e5",
        ),
        (
            "There are at most 20 test cases. Each test case is a line with two integers a and b, both between 1 and 99. \
             The input is terminated by a line with two zeros.",
            "4 7\n0 0\n",
            "repeat 1..20 until \"0 0\" { a: 1..99, b: 1..99 }",
        ),
    ]);
}

#[test]
fn queries_in_quotes() {
    let statement = "Input\nThe first line has two integers n and q. Then there are q lines with the queries. \
        Each line has three integers: either \"1 k u\" or \"2 a b\".\nConstraints\n1 ≤ n, q ≤ 99\n1 ≤ u ≤ 7\n1 ≤ k ≤ n\n1 ≤ a ≤ b ≤ n\n";
    let format = "n: 1..99, q: 1..99; repeat q { one of { 1, k: 1..n, u: 1..7 } or { 2, a: 1..n, b: a..n } }";
    check(&[(statement, "3 2\n1 3 7\n2 1 2\n", format)]);
}

#[test]
fn korean() {
    check(&[
        (
            "입력\n첫째 줄에 상자의 개수 N(1 ≤ N ≤ 1,000)이 주어진다. 둘째 줄부터 N개의 줄에 상자의 무게가 주어진다. \
             이 수는 절댓값이 500보다 작거나 같은 정수이다. 수는 중복되지 않는다.",
            "2\n5\n-2\n",
            "N: 1..1000; a[N]: -500..500 distinct lines",
        ),
        (
            "입력\n첫째 줄에 N과 K가 주어진다. N은 100,000보다 작거나 같은 자연수이고, K는 1 이상 N 이하이다.\n\n\
             둘째 줄에는 N개의 정수 Ai가 공백으로 구분되어 주어진다. (0 ≤ Ai ≤ 70)",
            "2 1\n0 70\n",
            "N: 1..1e5, K: 1..N; A[N]: 0..70",
        ),
        (
            "입력\n첫째 줄에 테스트 케이스의 개수 T (1 ≤ T ≤ 20)가 주어진다. 각 테스트 케이스의 첫째 줄에는 문자열 S가 주어진다. \
             S는 알파벳 대문자로만 이루어져 있고, 길이는 30을 넘지 않는다.",
            "1\nAB\n",
            "T: 1..20; S[T]: string(1..30, \"A-Z\") lines",
        ),
    ]);
}

#[test]
fn names_and_ranges_are_laid_on_the_shape_of_the_examples() {
    let statement = "Input\nSee the examples.\nConstraints\n1 ≤ count ≤ 40\n-70 ≤ h_i ≤ 70\n";
    let inference = read(statement, &["3\n5 -1 2\n", "1\n7\n", "2\n0 0\n"]);
    assert_eq!(compact(&inference), "count: 1..40; h[count]: -70..70");
    assert_eq!(warnings(&inference), ["statement-not-understood"]);
}

#[test]
fn with_no_example_the_reading_is_said_to_be_unchecked() {
    let inference = read(
        "The only line contains two integers a and b (1 ≤ a ≤ b ≤ 60).",
        &[],
    );
    assert_eq!(compact(&inference), "a: 1..60, b: a..60");
    assert_eq!(warnings(&inference), ["no-example"]);
    assert_eq!(infer(&[], Some("Be quick.")), Err(InferError::Statement));
}
