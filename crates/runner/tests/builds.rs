//! What needs a stranger's source, or several builds by one runner, and so has no single command.

use std::fs;
use std::io::Write;
use std::os::unix::fs::symlink;
use std::path::PathBuf;
use std::time::Duration;

use judge_runner::{
    Build, Bytes, Cancel, DEFAULT_CACHE_CAP, Isolation, Languages, Limits, RunRequest, Runner,
    RunnerError, RunnerSettings, Source, SourceError, probe,
};
use tempfile::TempDir;

struct Bench {
    runner: Runner,
    folder: TempDir,
}

impl Bench {
    /// `None`, with a word on what is missing, when this machine lacks the level or a language.
    fn new(isolation: Isolation, languages: &[&str]) -> Option<Self> {
        let folder = TempDir::new().unwrap();
        let runner = Runner::new(RunnerSettings {
            isolation,
            languages: Languages::builtin(),
            cache: folder.path().join("cache"),
            cache_cap: DEFAULT_CACHE_CAP,
            cancel: Cancel::new().unwrap(),
        })
        .unwrap();
        let mut needed = runner
            .toolchains()
            .into_iter()
            .filter(|report| languages.contains(&&*report.language));
        let missing = needed.find_map(|report| report.found.err());
        if let Some(remedy) = missing.or(probe(isolation)
            .err()
            .map(|cause| cause.remedy().to_owned()))
        {
            assert!(std::env::var_os("CI").is_none(), "{remedy}");
            // Written past the test harness, which would hide it for a test that passes.
            let _ = writeln!(std::io::stderr(), "skipped: {remedy}");
            return None;
        }
        Some(Self { runner, folder })
    }

    fn write(&self, name: &str, text: &str) -> PathBuf {
        let path = self.folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        path
    }

    /// What the program prints, or what the compiler said.
    fn output(&self, source: &Source) -> Result<String, String> {
        let program = match self.runner.build(source).unwrap() {
            Build::Ready(program) => program,
            Build::Failed(error) => return Err(error.message),
        };
        let limits = program.limits(Limits {
            cpu: Duration::from_secs(10),
            wall: Duration::from_secs(60),
            memory: Bytes::mib(256),
            output: Bytes::mib(1),
        });
        let run = self
            .runner
            .open(&program, limits)
            .unwrap()
            .run(&RunRequest::default())
            .unwrap();
        Ok(String::from_utf8_lossy(&[&run.stdout[..], &run.stderr[..]].concat()).into_owned())
    }

    fn caches(&self, file: &str) -> bool {
        let mut entries = fs::read_dir(self.folder.path().join("cache/v1/entries")).unwrap();
        entries.any(|entry| entry.unwrap().path().join(file).exists())
    }
}

#[test]
fn a_strangers_source_reaches_nothing_outside_itself() {
    for isolation in [Isolation::Full, Isolation::Basic] {
        let Some(bench) = Bench::new(isolation, &["c", "rust", "python"]) else {
            continue;
        };
        let answer = bench.write("answer.h", "\"31337\"");
        bench.write("class/answer.py", "print(31337)");
        let library = bench.write("library/fine.h", "\"fine\"").with_file_name("");
        let c = |path: &str| {
            format!("int puts(const char *); int main(void) {{ puts(\n#include \"{path}\"\n); }}")
        };
        let build = |name: &str, text: &str| {
            let mut source = Source::new(bench.write(name, text));
            source.include = vec![library.clone()];
            bench.output(&source)
        };
        assert_eq!(build("class/a.c", &c("fine.h")).unwrap(), "fine\n");

        let absolute = answer.to_str().unwrap();
        for (name, text) in [
            ("class/a.c", c("../answer.h")),
            ("class/a.c", c(absolute)),
            (
                "class/a.c",
                format!("asm(\".incbin \\\"{absolute}\\\"\"); int main(void) {{}}"),
            ),
            (
                "class/a.rs",
                format!("fn main() {{ print!(include_str!({absolute:?})); }}"),
            ),
        ] {
            let message = build(name, &text).unwrap_err();
            assert!(
                message.contains("answer.h") && !message.contains("31337"),
                "{message}"
            );
        }
        assert!(
            build("class/a.py", "import answer")
                .unwrap()
                .contains("ModuleNotFoundError")
        );

        let folder = bench.write("class/b/a.c", &c("link.h")).with_file_name("");
        symlink(&answer, folder.join("link.h")).unwrap();
        let mut source = Source::new(&folder);
        assert!(bench.output(&source).unwrap_err().contains("link.h"));
        source.own = true;
        assert_eq!(bench.output(&source).unwrap(), "31337\n");

        let link = bench.folder.path().join("class/c");
        symlink(&folder, &link).unwrap();
        let refusal = bench.runner.build(&Source::new(link.join(""))).unwrap_err();
        assert!(
            matches!(refusal, RunnerError::Source(SourceError::Link { .. })),
            "{refusal}"
        );
    }
}

#[test]
fn dependencies_are_the_files_that_are_reached() {
    let Some(bench) = Bench::new(Isolation::None, &[]) else {
        return;
    };
    let header = bench.write("lib/x.hpp", "// #include \"unused.hpp\"");
    bench.write("lib/unused.hpp", "");
    let mut source = Source::new(bench.write(
        "round/a.cpp",
        "#include <vector>\n#include \"../lib/x.hpp\"",
    ));
    source.own = true;
    let expected = [header, source.path.clone()].map(|path| path.canonicalize().unwrap());
    assert_eq!(bench.runner.dependencies(&source).unwrap(), expected);
}

#[test]
fn the_precompiled_header_changes_nothing() {
    let Some(bench) = Bench::new(Isolation::Basic, &["cpp"]) else {
        return;
    };
    let source = |text: &str| Source::new(bench.write("a.cpp", text));
    let main = "int main() { assert(std::puts(\"checked\")); }";
    let plain = source(&format!(
        "#include <bits/stdc++.h>\n#include <bits/stdc++.h>\n{main}"
    ));
    assert_eq!(bench.output(&plain).unwrap(), "checked\n");
    assert!(
        !bench.caches("preamble.h.gch"),
        "a lone build made the header"
    );

    bench.runner.expect(&vec![plain; 10]);
    let twice = source(&format!(
        "/* again */ #include <bits/stdc++.h>\n#include <bits/stdc++.h>\n{main}"
    ));
    assert_eq!(bench.output(&twice).unwrap(), "checked\n");
    assert!(bench.caches("preamble.h.gch"));

    let macro_first = source(&format!(
        "#define NDEBUG\n#include <cassert>\n#include <set>\n{main}"
    ));
    assert_eq!(bench.output(&macro_first).unwrap(), "");
    assert!(
        bench
            .output(&source("int main() { std::vector<int> v; }"))
            .is_err()
    );
}

#[test]
fn pragmas_and_macros_above_an_include_mean_the_same_with_its_header() {
    let Some(bench) = Bench::new(Isolation::Basic, &["cpp"]) else {
        return;
    };
    let text = include_str!("programs/preamble.cpp");
    let source = |end: &str| Source::new(bench.write("a.cpp", &format!("{text}{end}")));
    let without = bench.output(&source("")).unwrap();
    assert!(!bench.caches("preamble.h.gch"));

    bench.runner.expect(&vec![source(""); 10]);
    assert_eq!(bench.output(&source("// again")).unwrap(), without);
    assert!(bench.caches("preamble.h.gch"));
    let message = bench.output(&source("int a = BROKEN;")).unwrap_err();
    assert!(
        message.contains("a.cpp:7:") && !message.contains("preamble.h"),
        "{message}"
    );
}

#[test]
fn java_submissions_in_one_compiler_do_not_see_each_other() {
    let Some(bench) = Bench::new(Isolation::Basic, &["java"]) else {
        return;
    };
    let source = |value: &str, rest: &str| {
        let main = format!("public static void main(String[] a) {{ System.out.print({value}); }}");
        Source::new(bench.write(
            "1 풀이.java",
            &format!("package p; public class 풀이 {{ {main} }} {rest}"),
        ))
    };
    let helper = |number| format!("class Helper {{ static final int N = {number}; }}");
    bench.runner.expect(&vec![source("0", ""); 10]);
    assert_eq!(bench.output(&source("Helper.N", &helper(1))).unwrap(), "1");
    let message = bench.output(&source("Helper.N", "")).unwrap_err();
    assert!(
        message.starts_with("1 풀이.java:1: error: cannot find symbol"),
        "{message}"
    );
    assert_eq!(bench.output(&source("Helper.N", &helper(2))).unwrap(), "2");
    assert!(
        bench
            .output(&source("1 / (a.length)", ""))
            .unwrap()
            .contains("(1 풀이.java:1)")
    );

    let shares = "System.getProperty(\"java.vm.info\").contains(\"sharing\")";
    assert_eq!(bench.output(&source(shares, "")).unwrap(), "true");
    assert!(bench.caches("classes.jsa"));
}

#[test]
fn a_stated_standard_is_tried_first_and_is_not_the_only_try() {
    let Some(bench) = Bench::new(Isolation::Basic, &["cpp"]) else {
        return;
    };
    let text = "#include <cstdio>\nint main() { std::printf(\"%ld\", __cplusplus / 100); }";
    let mut source = Source::new(bench.write("a.cpp", text));
    for (standard, year) in [("gnu++11", "2011"), ("gnu++99", "2017")] {
        source.standard = Some(standard.into());
        assert_eq!(bench.output(&source).unwrap(), year);
    }
}
