//! `ignore_prompts`.

use super::{problem, verdict};
use crate::support::{Desk, has};

fn sum() -> Desk {
    problem(
        "check = { ignore_prompts = true }\n[[tests]]\ninput = \"3\\n4\\n\"\noutput = \"7\\n\"\n",
    )
}

#[test]
fn a_right_program_passes_with_its_own_prompts_in_every_language() {
    let desk = sum();
    for (language, name, source) in [
        ("python", "a.py", "print(int(input()) + int(input()))"),
        ("python", "a.py", "print(int(input('Number 1: ')) + int(input('Number 2: ')))"),
        ("python", "a.py", "print('Adds 2 numbers'); a = input(); print('The other'); print(int(a) + int(input()))"),
        ("c", "a.c", r#"#include <stdio.h>
int main(void) { int a, b; printf("1st "); scanf("%d", &a); printf("2nd "); scanf("%d", &b); printf("%d\n", a + b); }"#),
        ("cpp", "a.cpp", r#"#include <iostream>
int main() { std::ios::sync_with_stdio(false); std::cin.tie(0); int a, b; std::cout << "a="; std::cin >> a; std::cout << "b="; std::cin >> b; std::cout << a + b; }"#),
        ("java", "A.java", r#"import java.util.Scanner;
public class A { static int ask(String it) { System.out.print(it); return new Scanner(System.in).nextInt(); }
public static void main(String[] x) { System.out.println(ask("Number 1: ") + ask("Number 2: ")); } }"#),
        ("node", "a.js", "const io = require('readline').createInterface({input: process.stdin, output: process.stdout});
io.question('Number 1: ', a => io.question('Number 2: ', b => { console.log(+a + +b); io.close(); }));"),
        ("rust", "a.rs", r#"fn ask(it: &str) -> i32 { print!("{it}"); let mut s = String::new(); std::io::stdin().read_line(&mut s).unwrap(); s.trim().parse().unwrap() }
fn main() { let sum = ask("Number 1: ") + ask("Number 2: "); println!("{sum}"); }"#),
        ("go", "a.go", r#"package main
import "fmt"
func main() { var a, b int; fmt.Print("Number 1: "); fmt.Scan(&a); fmt.Print("Number 2: "); fmt.Scan(&b); fmt.Println(a + b) }"#),
    ] {
        if has(&[language]) {
            assert_eq!(verdict(&desk, name, source), "AC", "{source}");
        }
    }
}

#[test]
fn guesses_and_answers_inside_prompts_are_wrong() {
    let desk = sum();
    for source in [
        "input('a: '); input('b: '); print(8)",
        "input('a: '); input('b: '); print(6); print(7)",
        "print(6); input(); print(7); input()",
        "input('a: '); input('is it 7? ')",
        "input(); input('7 it is, press Enter: ')",
    ] {
        assert_eq!(verdict(&desk, "a.py", source), "WA", "{source}");
    }
}

#[test]
fn the_reference_may_ask_too_and_both_may_ask_again() {
    let asking = |prompt: &str, complaint: &str, answer: &str| {
        format!(
            "n = int(input('{prompt}'))\nwhile n < 1:\n    print('{complaint}')\n    n = int(input('{prompt}'))\nprint({answer})\n"
        )
    };
    let desk = problem(
        "reference = \"right.py\"\ncheck = { ignore_prompts = true }\n[[tests]]\ninput = \"0\\n-1\\n3\\n\"\n",
    );
    desk.write(
        "p/right.py",
        asking("Height: ", "It must be positive", "n * n"),
    );
    desk.write("p/input.format", "n: 1..50\n");
    let own = |answer| asking("Give 1 to 50 > ", "Invalid, try again", answer);
    assert_eq!(verdict(&desk, "a.py", &own("n ** 2")), "AC");
    desk.run(&["stress", "a.py", "-p", "p", "--cases=5"], 0);
    assert_eq!(verdict(&desk, "a.py", &own("n + n")), "WA");
    let report = desk.json(&["stress", "a.py", "-p", "p", "--cases=20", "--seed=1"], 1);
    assert_eq!(report["failure"]["input"], "1\n");
}

#[test]
fn a_saved_answer_may_hold_the_teachers_prompts() {
    let desk = Desk::with(&[
        ("p/1.in", "3\n"),
        ("p/1.ans", "Please enter a number > 9 is the square\n"),
    ]);
    desk.write("a.py", "print(int(input('n? ')) ** 2, 'is the square')");
    desk.run(&["test", "a.py", "-p", "p"], 1);
    desk.run(&["test", "a.py", "-p", "p", "--ignore-prompts"], 0);
    desk.write("a.py", "print(int(input('n? ')) * 2, 'is the square')");
    desk.run(&["test", "a.py", "-p", "p", "--ignore-prompts"], 1);
}

#[test]
fn a_saved_answer_loses_its_prompts_under_numbers_and_contains_too() {
    for compare in ["numbers", "contains"]
        .into_iter()
        .filter(|_| has(&["python"]))
    {
        for (prompt, has_reference) in [("Please enter 2 numbers > ", false), ("My 2 ", true)] {
            let check = format!("check = {{ ignore_prompts = true, compare = \"{compare}\" }}");
            let code = |prompt, sum| format!("a = input('{prompt}'); print({sum}, 'in all')");
            let desk = Desk::with(&[
                ("p/problem.toml", &check),
                ("p/1.in", "3 4\n"),
                ("p/1.ans", &format!("{prompt}7 in all\n")),
                ("right.py", &code("Two, please: ", 7)),
                ("wrong.py", &code(prompt, 8)),
            ]);
            if has_reference {
                desk.write("p/reference.py", code(prompt, 7));
            }
            desk.run(&["test", "right.py", "-p", "p"], 0);
            desk.run(&["test", "wrong.py", "-p", "p"], 1);
        }
    }
}

#[test]
fn a_program_may_ask_for_each_value_of_one_line() {
    let desk = problem(
        "reference = \"right.c\"\ncheck = { ignore_prompts = true }\n[[tests]]\ninput = \"3 4\\n\"\n",
    );
    let asking = |first: &str, second: &str, answer: &str| {
        format!(
            r#"#include <stdio.h>
int main(void) {{ int a, b; printf("{first}"); scanf("%d", &a); printf("{second}"); scanf("%d", &b); printf("%d\n", {answer}); }}"#
        )
    };
    desk.write("p/right.c", asking("a = ", "b = ", "a + b"));
    let whole_line = r#"#include <stdio.h>
#include <unistd.h>
int main(void) { char s[99] = ""; int a = 0, b = 0; printf("Both: "); if (read(0, s, 98) > 0) sscanf(s, "%d%d", &a, &b); printf("%d\n", a + b); }"#;
    for (source, wanted) in [
        (&asking("Primeiro\\n", "Segundo\\n", "a + b")[..], "AC"),
        (whole_line, "AC"),
        (&asking("a: ", "b: ", "a * b"), "WA"),
        (&asking("a: ", "6\\n", "a + b"), "WA"),
    ] {
        assert_eq!(verdict(&desk, "a.c", source), wanted, "{source}");
    }
}

#[test]
fn a_program_that_sleeps_is_not_waiting_for_input() {
    let desk = problem(
        "check = { ignore_prompts = true }\n[[tests]]\ninput = \"3\\n\"\noutput = \"9\\n\"\n",
    );
    let source = "import threading\nthreading.Event().wait(0.2)\nprint(int(input('n = ')) ** 2)";
    assert_eq!(verdict(&desk, "a.py", source), "AC");
}

#[test]
fn an_answer_that_is_worded_like_a_prompt_is_checked_whole() {
    let desk = problem(
        "reference = \"right.py\"\ncheck = { ignore_prompts = true }\n[[tests]]\ninput = \"3\\n\"\n",
    );
    desk.write("p/right.py", "print(f'Is {input()} prime? yes')");
    for (source, wanted) in [
        ("n = input('n: '); print(f'Is {n} prime? yes')", "AC"),
        ("input(); print('Is 4 prime? yes')", "WA"),
    ] {
        assert_eq!(verdict(&desk, "a.py", source), wanted, "{source}");
    }
}

#[test]
fn an_answer_before_a_last_pause_is_checked() {
    let desk = problem(
        "reference = \"right.py\"\ncheck = { ignore_prompts = true }\n[[tests]]\nargs = [\"3\"]\n",
    );
    desk.write("p/right.py", "import sys; print(9); sys.stdin.read()");
    assert_eq!(verdict(&desk, "a.py", "print(9)"), "AC");
    assert_eq!(verdict(&desk, "a.py", "pass"), "WA");
}
