//! The solvers and checkers as their callers see them.

use judge_core::{CheckError, Judgement, Solver, checkers, dice, solvers};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const QUERIES: &[u8] = b"3\n1234 3412\n1000 1\n1 16\n";
const ANSWER: &[u8] = b"LL\nL\nDDDD\n";

fn solver(name: &str) -> &'static Solver {
    solvers()
        .iter()
        .find(|solver| solver.name() == name)
        .unwrap()
}

fn check(input: &[u8], output: &[u8], answer: &[u8]) -> Result<Judgement, CheckError> {
    let checker = checkers()
        .iter()
        .find(|checker| checker.name() == "dslr")
        .unwrap();
    checker.check(input, output, answer)
}

#[test]
fn solvers_answer_the_examples() {
    for (name, input, expected) in [
        ("remote", "5457\n3\n6 7 8\n", "6\n"),
        ("remote", "500000\n8\n0 2 3 4 6 7 8 9\n", "11117\n"),
        ("remote", "\u{feff}14124\r\n0", "5\n"),
        ("remote", "1 9 1 2 3 4 5 6 7 8 9", "2\n"),
        ("remote", "80000\n2\n8 9\n", "2228\n"),
        ("dslr", "2\n1000 1\n0 9999\n", "L\nS\n"),
        (
            "dice",
            "4 2 0 0 8\n0 2\n3 4\n5 6\n7 8\n4 4 4 1 3 3 3 2\n",
            "0\n0\n3\n0\n0\n8\n6\n3\n",
        ),
        ("dice", "1 1 0 0 4\n0\n1 2 3 4\n", ""),
        ("dice", "1 2 0 1 2\n5 0\n2 2\n", "0\n"),
    ] {
        assert_eq!(
            solver(name).solve(input.as_bytes()).unwrap(),
            expected.as_bytes(),
            "{input}"
        );
    }
}

#[test]
fn bad_input_is_reported_with_its_line() {
    for (name, input, line, reason) in [
        (
            "remote",
            "",
            1,
            "expected N, from 0 to 500000, but found the end of the input",
        ),
        ("remote", "500001\n0\n", 1, "but found `500001`"),
        (
            "remote",
            "1\n2\n3 3\n",
            3,
            "the broken digit 3 is listed twice",
        ),
        (
            "remote",
            "1\n0\n\n7\n",
            4,
            "expected the end of the input, but found `7`",
        ),
        ("dslr", "2\n1 2\n5 5\n", 3, "A and B must differ"),
        ("dslr", "2\n1 2\n", 3, "expected A"),
        ("dslr", "1\n-1 2\n", 2, "but found `-1`"),
        (
            "dslr",
            "999999999999999999999999\n",
            1,
            "`99999999999999999999…`",
        ),
        ("dice", "2 1 0 1 1\n0\n0\n1\n", 1, "expected y, from 0 to 0"),
        (
            "dice",
            "2 1 1 0 1\n0\n4\n1\n",
            3,
            "the start cell must hold 0, not 4",
        ),
        (
            "dice",
            "1 1 0 0 1\n0\n\x1b\n",
            3,
            "expected a move, from 1 to 4, but found `\\x1b`",
        ),
    ] {
        let error = solver(name).solve(input.as_bytes()).unwrap_err();
        assert_eq!(error.line(), line, "{input}");
        assert!(error.to_string().contains(reason), "{input}: {error}");
    }
}

#[test]
fn checker_accepts_any_shortest_string_however_it_is_saved() {
    let own = solver("dslr").solve(QUERIES).unwrap();
    for output in [
        ANSWER,
        &own,
        b"RR\nL\nDDDD",
        b"\xef\xbb\xbfLL \r\nL\t\r\nDDDD\r\n\r\n \n",
    ] {
        assert_eq!(check(QUERIES, output, ANSWER), Ok(Judgement::Accepted));
    }
}

#[test]
fn checker_says_which_line_is_wrong_and_why() {
    let outputs: [(&[u8], _, _); 9] = [
        (b"", 1, "missing line"),
        (
            b"LL\nL\n\n",
            3,
            "missing line: the output ends before the query 1 16",
        ),
        (b"LL\n\nL\nDDDD\n", 2, "empty line"),
        (b"LL\nl\nDDDD\n", 2, "bad letter: `l` in column 1"),
        (b"LL L DDDD\n", 1, "bad letter: ` ` in column 3"),
        (b"L\xff\n", 1, "bad letter: `\\xff` in column 2"),
        (
            b"LL\nL\nDDD\n",
            3,
            "wrong end value: the commands turn 1 into 8, not 16",
        ),
        (
            b"LL\nRRR\nDDDD\n",
            2,
            "longer than needed: 3 commands turn 1000 into 1, but 1 can",
        ),
        (b"LL\nL\nDDDD\n\nD\n", 5, "extra line"),
    ];
    for (output, line, reason) in outputs {
        let Ok(Judgement::Rejected(rejection)) = check(QUERIES, output, ANSWER) else {
            panic!("{} was not rejected", output.escape_ascii());
        };
        assert_eq!(rejection.line(), line, "{rejection}");
        assert!(rejection.to_string().starts_with(reason), "{rejection}");
    }
}

#[test]
fn a_bad_test_is_never_held_against_the_output() {
    assert!(matches!(
        check(b"1\n7 7\n", b"\n", b"\n"),
        Err(CheckError::Input(_))
    ));
    let too_long = b"LL\nRRR\nDDDD\n";
    for output in [ANSWER, too_long] {
        let error = check(QUERIES, output, too_long).unwrap_err().to_string();
        assert!(
            error.starts_with("line 2 of the expected answer is wrong: longer"),
            "{error}"
        );
    }
}

fn dice_text() -> impl Strategy<Value = String> {
    let sides = (1..=5usize, 1..=5usize);
    let parts = sides.prop_flat_map(|(rows, columns)| {
        let cells = rows * columns;
        (
            Just(columns),
            0..cells,
            vec(0..=9u8, cells),
            vec(1..=4u8, 1..200),
        )
    });
    parts.prop_map(|(columns, start, mut map, moves)| {
        map[start] = 0;
        let (rows, row, column) = (map.len() / columns, start / columns, start % columns);
        let numbers: Vec<_> = map.iter().chain(&moves).map(u8::to_string).collect();
        format!(
            "{rows} {columns} {row} {column} {}\n{}",
            moves.len(),
            numbers.join(" ")
        )
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn dice_agrees_with_the_plain_version(text in dice_text()) {
        let input = dice::Input::parse(text.as_bytes()).unwrap();
        prop_assert_eq!(dice::solve(&input), dice::solve_plain(&input));
    }

    #[test]
    fn any_bytes_get_an_answer_or_a_line_of_their_own(
        bytes in prop_oneof![vec(any::<u8>(), 0..40), vec(prop::sample::select(&b"0112 \n"[..]), 0..20)],
    ) {
        let lines = bytes.split(|&byte| byte == b'\n').count();
        for error in solvers().iter().filter_map(|solver| solver.solve(&bytes).err()) {
            prop_assert!((1..=lines).contains(&error.line()));
        }
        prop_assert!(matches!(check(QUERIES, &bytes, ANSWER), Ok(Judgement::Rejected(_))));
    }
}
