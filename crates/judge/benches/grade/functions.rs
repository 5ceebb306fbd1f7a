//! Python functions, beside pytest.

use std::fs;
use std::process::Command;
use std::time::Instant;

use super::{Bench, HERE, Outcome};

const TESTS: usize = 10;

impl Bench {
    /// `size` submissions, of which each tenth is wrong.
    pub(super) fn functions(&self, size: usize) -> Outcome<()> {
        self.lay_out_functions(size)?;
        let python = self.path("python/bin/python3");
        let made = Command::new("python3")
            .args(["-m", "venv"])
            .arg(self.path("python"))
            .status()?;
        let install = [
            "-m",
            "pip",
            "install",
            "--quiet",
            "--disable-pip-version-check",
            "pytest",
        ];
        if !made.success() || !Command::new(&python).args(install).status()?.success() {
            return Err("pytest cannot be installed in a virtual environment".into());
        }
        let mut script = Command::new("bash");
        script.arg(format!("{HERE}/pytest.sh")).args([
            self.path("functions"),
            self.path("test_rank.py"),
            python,
        ]);
        let began = Instant::now();
        let marks = String::from_utf8(script.output()?.stdout)?;
        let pytest = began.elapsed().as_secs_f64();
        let right = size - size.div_ceil(10);
        let count = |code: &str| marks.lines().filter(|line| line.ends_with(code)).count();
        if (count(" 0"), count(" 1")) != (right, size - right) {
            return Err(format!(
                "pytest did not pass {right} programs and fail the rest:\n{marks}"
            )
            .into());
        }
        println!(
            "{size} Python functions on {TESTS} tests, from an empty cache; each tenth is wrong"
        );
        println!("  pytest, two at a time, no sandbox {pytest:7.2} s");
        for (name, flags) in [
            (
                "judge, marks alone",
                &["-p", "rank", "--feedback-budget", "0"][..],
            ),
            ("judge, with counterexamples", &["-p", "rank"]),
        ] {
            let run = self.grade_with("functions", flags, right, size * TESTS)?;
            let ratio = pytest / run.seconds;
            println!(
                "  {name:<33} {:7.2} s  {ratio:4.2} times as fast (target: 1; sandbox: {})",
                run.seconds, run.sandbox
            );
            fs::remove_dir_all(self.path("functions-cache"))?;
            fs::remove_dir_all(self.path("functions-marks"))?;
        }
        Ok(())
    }

    fn lay_out_functions(&self, size: usize) -> Outcome<()> {
        let source = fs::read_to_string(format!("{HERE}/rank.py"))?;
        self.write("rank/problem.toml", "function = \"rank\"\n")?;
        self.write("rank/reference.py", &source)?;
        let mut tests = String::from("from solution import rank\n");
        for number in 0..TESTS {
            let items = Vec::from_iter((0..number * number).map(|at| at / 2 * 3));
            let wanted = number * 3;
            let answer = items.partition_point(|&item| item < wanted);
            let call = format!("rank({items:?}, {wanted})");
            tests += &format!("def test_{number}():\n    assert {call} == {answer}\n");
            self.write(&format!("rank/{number}.in"), call)?;
            self.write(&format!("rank/{number}.ans"), answer.to_string())?;
        }
        self.write("test_rank.py", tests)?;
        for number in 0..size {
            let source = source.replace("< x", if number % 10 == 0 { "<= x" } else { "< x" });
            // The number makes each a program of its own to the judge's caches.
            self.write(
                &format!("functions/s{number}.py"),
                format!("# {number}\n{source}"),
            )?;
        }
        Ok(())
    }
}
