//! Layouts that are pictured, as on AtCoder.

use crate::check;

/// Each case has its constraints, its picture, an example and the format.
#[track_caller]
fn pictured(cases: &[(&str, &str, &str, &str)]) {
    let statements: Vec<_> = cases
        .iter()
        .map(|it| format!("Constraints\n{}\n\nInput\n```\n{}\n```\n", it.0, it.1))
        .collect();
    check(
        &cases
            .iter()
            .zip(&statements)
            .map(|(case, text)| (text.as_str(), case.2, case.3))
            .collect::<Vec<_>>(),
    );
}

#[test]
fn rows_and_columns() {
    pictured(&[
        (
            "1 ≤ K ≤ N ≤ 100\n|A_i| ≤ 10^9",
            "K N\nA_1 A_2 ... A_N",
            "1 2\n-5 7\n",
            "K: 1..100, N: K..100; A[N]: -1e9..1e9",
        ),
        (
            "2 ≤ N ≤ 9\n0 ≤ p_i < i",
            "N\np_1 \\ldots p_{N-1}",
            "3\n0 1\n",
            "N: 2..9; p[j in 1..N-1]: 0..j-1",
        ),
        (
            "1 ≤ N ≤ 9\n1 ≤ a_i ≤ 5",
            "N\na_0 \\cdots a_{2^{N-1}-1}",
            "2\n1 5\n",
            "N: 1..9; a[2^(N-1)]: 1..5",
        ),
        (
            "1 ≤ N ≤ 9\n1 ≤ l_i < r_i ≤ 50",
            "N\nl_1 r_1\n:\nl_N r_N",
            "1\n3 4\n",
            "N: 1..9; repeat N { l: 1..49, r: l+1..50 }",
        ),
        (
            "1 ≤ N, K_i ≤ 9\n0 ≤ A_{i,j} ≤ 7",
            "N\nK_1 A_{1,1} ... A_{1,K_1}\n\\vdots\nK_N A_{N,1} ... A_{N,K_N}",
            "2\n1 4\n2 0 7\n",
            "N: 1..9; repeat N { K: 1..9, A[K]: 0..7 }",
        ),
        (
            "1 ≤ x_i ≤ 9",
            "x_1 x_2 x_3",
            "1 2 9\n",
            "x1: 1..9, x2: 1..9, x3: 1..9",
        ),
    ]);
}

#[test]
fn grids_and_strings() {
    pictured(&[
        (
            "1 ≤ H, W ≤ 50\nc_{ij} is . or #.",
            "H W\nc_{11}c_{12}...c_{1W}\n:\nc_{H1}c_{H2}...c_{HW}",
            "1 3\n.#.\n",
            "H: 1..50, W: 1..50; c[H]: string(W, \"#.\") lines",
        ),
        (
            "2 ≤ N ≤ 9\n1 ≤ d_{i,j} ≤ 99",
            "N\nd_{2,1}\nd_{3,1} d_{3,2}\n:\nd_{N,1} ... d_{N,N-1}",
            "3\n4\n5 6\n",
            "N: 2..9; d[i in 1..N-1][i]: 1..99",
        ),
        (
            "1 ≤ k ≤ 20\nS is a string of length k consisting of 0 and 1.",
            "S",
            "101\n",
            "S: string(1..20, \"01\")",
        ),
        (
            "1 ≤ N ≤ 9\nS_i is UP or DOWN.",
            "N\nS_1\n:\nS_N",
            "1\nUP\n",
            "N: 1..9; S[N]: \"UP\" | \"DOWN\" lines",
        ),
        ("0 ≤ X < 10^{500}", "X", "12\n", "X: digits(1..500)"),
    ]);
}

#[test]
fn the_example_decides_whether_values_stand_apart() {
    let (constraints, picture) = ("1 ≤ N ≤ 9\n0 ≤ a_i ≤ 1", "N\na_1 a_2 ... a_N");
    pictured(&[
        (constraints, picture, "3\n1 0 1\n", "N: 1..9; a[N]: 0..1"),
        (
            constraints,
            picture,
            "3\n101\n",
            "N: 1..9; a: string(N, \"01\")",
        ),
    ]);
}

#[test]
fn cases_and_queries() {
    let cases = "Constraints\n1 ≤ T ≤ 50\n1 ≤ N ≤ 1000\n1 ≤ A_i ≤ N\nThe sum of N over all test cases is at most 1000.\n\n\
        Input\n```\nT\n\\mathrm{case}_1\n\\vdots\n\\mathrm{case}_T\n```\nEach case is as follows.\n```\nN\nA_1 \\dots A_N\n```\n";
    let queries = "Constraints\n1 ≤ Q ≤ 50\n1 ≤ x ≤ 99\n\nInput\n```\nQ\nquery_1\n:\nquery_Q\n```\n\
        A query has one of two forms.\n```\n1 x\n```\n```\n2\n```\n";
    check(&[
        (
            cases,
            "1\n2\n2 1\n",
            "T: 1..50; repeat T { N: 1..1000; A[N]: 1..N }; require total(N) <= 1000",
        ),
        (
            queries,
            "2\n1 7\n2\n",
            "Q: 1..50; repeat Q { one of { 1, x: 1..99 } or { 2 } }",
        ),
    ]);
}

#[test]
fn japanese() {
    let statement = "制約\n・N は 2 以上 100 以下の整数\n・S は英小文字からなる長さ N の文字列\n・1 ≦ A_i ≦ 1000\n・A_i は相異なる\n\n\
        入力\n入力は以下の形式で標準入力から与えられる。\n\nN\nS\nA_1 A_2 … A_N\n";
    check(&[(
        statement,
        "2\nab\n7 3\n",
        "N: 2..100; S: string(N, \"a-z\"); A[N]: 1..1000 distinct",
    )]);
}
