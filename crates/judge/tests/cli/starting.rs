//! `init`, `new`, `listen`, `completions`, `man` and `export`.

mod statements;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Child;

use serde_json::{Value, json};

use crate::support::{Desk, Ran, bundled, fixture, has};

#[test]
fn init_adds_the_bundled_problems_and_overwrites_nothing() {
    let desk = Desk::with(&[
        ("judge.toml", "problems = 'tasks'\n"),
        ("tasks/dice/mine.txt", "mine"),
    ]);
    let made = desk.json(&["init", "--examples"], 0);
    assert_eq!(made["created"], json!(["tasks/dslr", "tasks/remote"]));
    assert_eq!(
        (desk.read("judge.toml"), desk.snapshot("tasks/dice").len()),
        ("problems = 'tasks'\n".into(), 1)
    );
    let original = Desk::new();
    original.copy(bundled("remote"), "tasks/remote");
    assert!(desk.snapshot("tasks/remote") == original.snapshot("tasks/remote"));
    desk.run(&["gen", "-p", "remote", "--check"], 0);
    assert_eq!(
        desk.json(&["init", "fresh"], 0)["created"],
        json!(["fresh/judge.toml", "fresh/testcases"])
    );
}

#[test]
fn a_new_problem_passes_verify() {
    if !has(&["python", "cpp"]) {
        return;
    }
    let desk = Desk::new();
    desk.run(&["init"], 0);
    for arguments in [
        &["plain"][..],
        &["compiled", "--language", "cpp"],
        &["talking", "--interactive"],
    ] {
        desk.run(&[&["new"], arguments].concat(), 0);
    }
    desk.run(&["verify"], 0);
    desk.run(&["new", "plain"], 2).says("there already");
    desk.run(&["new", "../above"], 2);
}

/// A `judge listen` on a port of its own.
struct Listener {
    child: Child,
    port: u16,
}

impl Listener {
    fn start(desk: &Desk, count: &str) -> Self {
        let mut child = desk
            .command(&["listen", "--port", "0", "--count", count])
            .spawn()
            .unwrap();
        let mut line = String::new();
        BufReader::new(child.stderr.as_mut().unwrap())
            .read_line(&mut line)
            .unwrap();
        let port = line
            .split([':', '.'])
            .nth(4)
            .and_then(|port| port.parse().ok())
            .expect(&line);
        Self { child, port }
    }

    /// The status code of the reply.
    fn send(&self, head: &str, body: &str) -> u16 {
        let mut stream = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        // In one piece: a listener that has refused the start waits only briefly for the rest.
        let request = format!("{head}\r\n\r\n{body}");
        stream.write_all(request.as_bytes()).unwrap();
        let mut reply = String::new();
        stream.read_to_string(&mut reply).unwrap();
        reply[9..12].parse().unwrap()
    }

    fn post(&self, headers: &str, task: &Value) -> u16 {
        let body = task.to_string();
        self.send(
            &format!(
                "POST / HTTP/1.1\r\nContent-Length: {}\r\n{headers}",
                body.len()
            ),
            &body,
        )
    }
}

const JSON: &str = "Host: localhost:1327\r\nContent-Type: application/json";

fn task(name: &str, url: &str) -> Value {
    json!({
        "name": name, "group": "A round", "url": url, "interactive": false, "timeLimit": 1500, "memoryLimit": 64,
        "tests": [{ "input": "1 2", "output": "3\r\n" }], "input": { "type": "stdin" }, "batch": { "id": "b", "size": 1 },
    })
}

#[test]
fn listen_makes_problems_that_can_be_judged_and_keeps_each_in_its_place() {
    let desk = Desk::new();
    let listener = Listener::start(&desk, "4");
    let from_extension = format!("{JSON}\r\nOrigin: moz-extension://id");
    for (name, url) in [
        ("A. \"Sum\"\n", "one"),
        ("A. Sum", "one"),
        ("A. Sum", "two"),
        ("../../out", "three"),
    ] {
        assert_eq!(listener.post(&from_extension, &task(name, url)), 200);
    }
    Ran::of(listener.child)
        .exits(0)
        .says("here already")
        .says("A first format");
    let manifests = desk
        .snapshot(".")
        .into_iter()
        .map(|(name, _)| name)
        .filter(|name| name.ends_with(".toml"));
    assert!(
        manifests
            .eq(["a-sum-2", "a-sum", "out"].map(|name| format!("./testcases/{name}/problem.toml")))
    );
    assert!(
        desk.read("testcases/a-sum/problem.toml")
            .contains("limits = { time = 1.5, memory = 64 }")
    );
    if has(&["c"]) {
        desk.run(&["test", &fixture("languages/sum/sum.c"), "-p", "a-sum"], 0);
    }
}

#[test]
fn a_problem_whose_input_is_downloaded_takes_files_or_the_standard_streams() {
    let desk = Desk::with(&[
        ("streams.py", "print(sum(map(int, input().split())))"),
        (
            "wrong.py",
            "print(3); print(4, file=open('sum_output.txt', 'w'))",
        ),
        (
            "files.py",
            "import glob\nnumbers = open(glob.glob('sum_*input.txt')[0]).read().split()\n\
             with open('sum_output.txt', 'w') as out: print(sum(map(int, numbers)), file=out)",
        ),
    ]);
    let listener = Listener::start(&desk, "1");
    let mut task = task("Sum", "one");
    task["input"] = json!({ "type": "regex", "pattern": "sum_.*input[.]txt" });
    task["output"] = json!({ "type": "file", "fileName": "sum_output.txt" });
    assert_eq!(listener.post(JSON, &task), 200);
    Ran::of(listener.child).exits(0);
    desk.run(&["test", "streams.py", "files.py", "-p", "sum"], 0);
    desk.run(&["test", "wrong.py", "-p", "sum"], 1)
        .says("got `4`");
}

#[test]
fn listen_refuses_web_pages_and_oversized_bodies_and_goes_on() {
    let desk = Desk::new();
    let listener = Listener::start(&desk, "1");
    let _silent = TcpStream::connect(("127.0.0.1", listener.port)).unwrap();
    let table = [
        (format!("{JSON}\r\nOrigin: https://page.example"), 403),
        (format!("{JSON}\r\nOrigin: null"), 403),
        (
            "Host: page.example:1327\r\nContent-Type: application/json".into(),
            403,
        ),
        ("Host: localhost\r\nContent-Type: text/plain".into(), 415),
    ];
    for (headers, status) in table {
        assert_eq!(
            listener.post(&headers, &task("refused", "")),
            status,
            "{headers}"
        );
    }
    assert_eq!(listener.send("OPTIONS / HTTP/1.1", ""), 405);
    assert_eq!(
        listener.send(
            &format!("POST / HTTP/1.1\r\n{JSON}\r\nContent-Length: 99999999"),
            "{"
        ),
        413
    );
    assert_eq!(listener.send(&"x".repeat(20_000), ""), 400);
    assert_eq!(listener.post(JSON, &json!({ "name": 7 })), 400);
    assert!(!desk.path("testcases").exists());
    assert_eq!(listener.post(JSON, &task("taken", "")), 200);
    Ran::of(listener.child).exits(0);
}

#[test]
fn completions_complete_and_the_man_pages_cover_every_command() {
    let desk = Desk::new();
    let complete = "source <(judge completions bash); COMP_WORDS=(judge stress --exh); COMP_CWORD=2; _judge judge --exh stress; echo $COMPREPLY";
    assert_eq!(desk.shell(complete, 0).stdout, "--exhaustive\n");
    desk.run(&["completions", "fish"], 0)
        .says("complete -c judge");
    desk.run(&["man", "--out", "man1"], 0);
    assert!(desk.read("man1/judge.1").contains("judge\\-stress(1)"));
    assert_eq!(
        desk.read("man1/judge-stress.1"),
        desk.run(&["man", "stress"], 0).says("exhaustive").stdout
    );
}

#[test]
fn an_exported_autograder_grades_on_a_tree_of_gradescopes_shape() {
    if !has(&["c"]) {
        return;
    }
    let checker = "#include \"../../lib/accept.h\"\nint main(int argc, char **argv) { return agree(argv[2], argv[3]) ? 0 : 1; }";
    let library = "#include <stdio.h>\nint agree(char *a, char *b) { return fgetc(fopen(a, \"r\")) == fgetc(fopen(b, \"r\")); }";
    let desk = Desk::with(&[
        ("course/lib/accept.h", library),
        ("course/tasks/it's one/check.c", checker),
        (
            "course/tasks/it's one/problem.toml",
            "check = { program = 'check.c' }",
        ),
        ("course/tasks/it's one/data/secret/1.in", "1\n"),
        ("course/tasks/it's one/data/secret/1.ans", "1\n"),
        ("course/tasks/it's one/data/secret/2.in", "2\n"),
        ("course/tasks/it's one/data/secret/2.ans", "2\n"),
        (
            "autograder/submission/one.c",
            "#include <stdio.h>\nint main(void) { puts(\"1\"); }",
        ),
    ]);
    let binary = desk.stand_in();
    let export = [
        "export",
        "-p",
        "course/tasks/it's one",
        "--to",
        "gradescope",
        "--out",
        "out.zip",
        "--language",
        "c",
        "--binary",
        &binary,
        "--",
    ];
    desk.run(&[&export[..], &["--no-such-flag"]].concat(), 2)
        .says("--no-such-flag");
    desk.run(&[&export[..], &["--feedback-budget", "0"]].concat(), 0);
    let mut zip = zip::ZipArchive::new(std::fs::File::open(desk.path("out.zip")).unwrap()).unwrap();
    zip.extract(desk.path("autograder/source")).unwrap();
    desk.shell("rm -r course; cp autograder/source/run_autograder autograder/; autograder/source/setup.sh; autograder/run_autograder", 0);
    let results: Value =
        serde_json::from_str(&desk.read("autograder/results/results.json")).unwrap();
    assert_eq!(results["score"], 50.0, "{results:#}");
}
