//! Programs that may start processes, as compilers do: all are counted, and none survives.

use std::io::Read;
use std::time::Duration;

use judge_sandbox::{Bytes, Command, Ending, Limits, Sandbox, SandboxLayout, Streams};

use crate::support::{LIMITS, compile, each_sandbox, with_processes};

fn each_family(test: impl Fn(&Sandbox, &dyn Fn(&str, Limits) -> Command)) {
    let (_folder, program) = compile("family");
    let command = |act: &str, limits| Command {
        args: vec![act.into()],
        ..Command::new(&program, limits)
    };
    each_sandbox(
        &SandboxLayout {
            read: vec![program.clone()],
            ..with_processes()
        },
        |sandbox| test(sandbox, &command),
    );
}

#[test]
fn the_time_of_children_counts_whether_or_not_they_are_waited_for() {
    each_family(|sandbox, family| {
        for act in ["abandon-computing", "wait-for-computing"] {
            let outcome = sandbox.run(&family(act, LIMITS)).unwrap();
            assert_eq!(outcome.ending, Ending::Exited(0));
            let clocks = std::str::from_utf8(&outcome.stdout).unwrap().lines();
            let known: f64 = clocks.map(|seconds| seconds.parse::<f64>().unwrap()).sum();
            let ratio = outcome.usage.cpu.as_secs_f64() / known;
            assert!(
                known >= 0.3 && (0.99..1.05).contains(&ratio),
                "{act}: {outcome:?}"
            );
        }
        let limits = Limits {
            cpu: Duration::from_millis(300),
            ..LIMITS
        };
        assert_eq!(
            sandbox
                .run(&family("disown-computing", limits))
                .unwrap()
                .ending,
            Ending::OutOfTime
        );
    });
}

#[test]
fn the_memory_of_children_adds_up_and_shared_pages_count_once() {
    each_family(|sandbox, family| {
        let about_60_mib = Bytes::mib(60)..=Bytes::mib(63);
        for act in ["hold-together", "hold-across-vfork"] {
            let outcome = sandbox.run(&family(act, LIMITS)).unwrap();
            assert_eq!(outcome.ending, Ending::Exited(0));
            assert!(
                about_60_mib.contains(&outcome.usage.memory),
                "{act}: {outcome:?}"
            );
        }
        // Only a reading sees the sum, so these children hold their memory until the input ends.
        let hold_apart = |memory| {
            let (stdin, input) = std::io::pipe().unwrap();
            let streams = Streams {
                stdin: Some(stdin.into()),
                ..Streams::default()
            };
            let command = family("hold-apart", Limits { memory, ..LIMITS });
            (sandbox.start(&command, streams).unwrap(), input)
        };
        let (mut process, input) = hold_apart(LIMITS.memory);
        while process.usage().unwrap().memory < Bytes::mib(60) {
            assert!(!process.ends_within(Duration::from_millis(10)).unwrap());
        }
        assert!(!process.ends_within(Duration::from_millis(100)).unwrap());
        drop(input);
        let outcome = process.wait().unwrap();
        assert_eq!(outcome.ending, Ending::Exited(0));
        assert!(about_60_mib.contains(&outcome.usage.memory), "{outcome:?}");

        let (process, _input) = hold_apart(Bytes::mib(40));
        assert_eq!(process.wait().unwrap().ending, Ending::OutOfMemory);
    });
}

#[test]
fn processes_are_bounded_and_end_with_their_run() {
    each_family(|sandbox, family| {
        for (act, endings) in [
            ("multiply", &[Ending::Forbidden, Ending::Exited(2)][..]),
            ("daemonise", &[Ending::Exited(0)]),
        ] {
            let (mut reader, writer) = std::io::pipe().unwrap();
            rustix::io::ioctl_fionbio(&reader, true).unwrap();
            let streams = Streams {
                stdout: Some(writer.into()),
                ..Streams::default()
            };
            let outcome = sandbox
                .start(&family(act, LIMITS), streams)
                .unwrap()
                .wait()
                .unwrap();
            assert!(endings.contains(&outcome.ending), "{act}: {outcome:?}");
            // A survivor would hold the pipe for 20 s. Another test's child may, until its exec.
            let closed = (0..500).any(|_| {
                reader
                    .read(&mut [0])
                    .inspect_err(|_| std::thread::sleep(Duration::from_millis(10)))
                    .is_ok()
            });
            assert!(
                closed,
                "{act} outlived its run under {}",
                sandbox.isolation()
            );
        }
    });
}
