//! What a cold sandboxed run costs, against a bare spawn and a bare shell loop.
//!
//! `cargo bench -p judge-sandbox`. Contenders take turns, and each figure is a median of rounds.

use std::error::Error;
use std::io::Write;
use std::path::Path;
use std::process::{self, ExitCode, Stdio};
use std::time::{Duration, Instant};

use judge_sandbox::{
    Blob, Bytes, Cancel, Command, Ending, Isolation, Limits, Sandbox, SandboxLayout,
};

const RUNS: u32 = 200;
const ROUNDS: usize = 15;
const LIMITS: Limits = Limits {
    cpu: Duration::from_secs(2),
    wall: Duration::from_secs(5),
    memory: Bytes::mib(256),
    output: Bytes::mib(64),
};

type Fallible<T> = Result<T, Box<dyn Error>>;

fn main() -> Fallible<ExitCode> {
    let folder = tempfile::tempdir()?;
    let program = folder.path().join("empty");
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/empty.c");
    succeed(
        process::Command::new("cc")
            .args(["-O2", "-static", source, "-o"])
            .arg(&program),
    )?;
    std::fs::write(folder.path().join("in"), "1 2\n")?;

    let mut out = std::io::stdout();
    writeln!(
        out,
        "{RUNS} runs of an empty static program; the total includes opening and closing"
    )?;
    writeln!(
        out,
        "level     open   a run  bare spawn  ratio (<2)    total  shell loop  ratio (<1)   memory"
    )?;
    let mut met = true;
    for level in [Isolation::Full, Isolation::Basic, Isolation::None] {
        let mut rounds = Vec::new();
        let mut memory = Bytes::default();
        for _ in 0..ROUNDS {
            let [open, run, total] = sandboxed(level, &program, &mut memory)?;
            rounds.push([
                open,
                run,
                total,
                bare_spawn(&program)?,
                shell_loop(folder.path())?,
            ]);
        }
        let [open, run, total, spawn, shell] = [0, 1, 2, 3, 4].map(|column| {
            rounds.sort_by_key(|round| round[column]);
            rounds[ROUNDS / 2][column].as_secs_f64() * 1e3
        });
        met &= run < 2.0 * spawn && total < shell;
        writeln!(
            out,
            "{level:5} {open:5.1} ms {:4.0} µs {:8.0} µs {:11.2} {total:5.0} ms {shell:8.0} ms {:11.2} {memory:>8}",
            run * 1e3,
            spawn * 1e3,
            run / spawn,
            total / shell,
        )?;
    }
    Ok(if met {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}

/// The time to open, of one run, and of everything.
fn sandboxed(level: Isolation, program: &Path, memory: &mut Bytes) -> Fallible<[Duration; 3]> {
    let layout = SandboxLayout {
        read: vec![program.into()],
        ..SandboxLayout::default()
    };
    let command = Command {
        input: Blob::from(&b"1 2\n"[..]),
        ..Command::new(program, LIMITS)
    };
    let began = Instant::now();
    let sandbox = Sandbox::open(level, &layout, &Cancel::new()?)?;
    let open = began.elapsed();
    for _ in 0..RUNS {
        let outcome = sandbox.run(&command)?;
        if outcome.ending != Ending::Exited(0) {
            return Err(format!("{outcome:?}").into());
        }
        *memory = outcome.usage.memory.max(*memory);
    }
    let run = (began.elapsed() - open) / RUNS;
    drop(sandbox);
    Ok([open, run, began.elapsed()])
}

/// `posix_spawn` and `wait`, with no streams to set up.
fn bare_spawn(program: &Path) -> Fallible<Duration> {
    let began = Instant::now();
    for _ in 0..RUNS {
        succeed(&mut process::Command::new(program))?;
    }
    Ok(began.elapsed() / RUNS)
}

fn shell_loop(folder: &Path) -> Fallible<Duration> {
    let script = format!("for ((i = 0; i < {RUNS}; i++)); do ./empty <in >out || exit; done");
    let began = Instant::now();
    succeed(
        process::Command::new("bash")
            .args(["-c", &script])
            .current_dir(folder)
            .stdin(Stdio::null()),
    )?;
    Ok(began.elapsed())
}

fn succeed(command: &mut process::Command) -> Fallible<()> {
    let status = command.status()?;
    if status.success() {
        Ok(())
    } else {
        Err(format!("{command:?}: {status}").into())
    }
}
