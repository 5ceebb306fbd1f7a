//! The crate's interface, at every level that this machine offers, with the system's own programs.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::time::Duration;

use judge_sandbox::{
    Blob, Bytes, Cancel, Command, Ending, Error, FinishedRun, Isolation, Limits, Sandbox,
    SandboxLayout, Streams, Wakeup,
};

use crate::support::{LIMITS, each_sandbox, levels, printed, shell, with_processes};

#[test]
fn streams_arguments_and_variables_arrive() {
    each_sandbox(&with_processes(), |sandbox| {
        let mut command = shell(
            r#"cat /dev/stdin; echo "$0 $A ${CARGO-unset}" >>/dev/stdout; echo oops >/dev/stderr; echo end; exit 3"#,
        );
        command.args.push("zero".into());
        command.env.push(("A".into(), "a=b".into()));
        command.input = Blob::from(&b"in\n"[..]);
        let FinishedRun {
            ending,
            stdout,
            stderr,
            reason,
            ..
        } = sandbox.run(&command).unwrap();
        assert_eq!(
            (&*stdout, &*stderr),
            (&b"in\nzero a=b unset\nend\n"[..], &b"oops\n"[..])
        );
        assert_eq!(
            (ending, reason.as_deref()),
            (Ending::Exited(3), Some("exited with code 3"))
        );
    });
}

#[test]
fn files_go_in_and_come_back_and_the_scratch_starts_empty() {
    let large = Blob::from(vec![b'x'; 3 << 20]);
    each_sandbox(&with_processes(), |sandbox| {
        let mut command = shell(
            "cat small data/large >out/both; ln -s /etc/localtime link; mkdir -p a/b/c/d; cd kept/here; echo 1 >y; echo 22 >x; mkdir z w; echo 3 >w/v",
        );
        command.files = vec![
            ("small".into(), Blob::from(&b"s"[..])),
            ("data/large".into(), large.clone()),
        ];
        command.collect = ["out/both", "link", "missing", "a"]
            .map(String::from)
            .to_vec();
        command.collect_folder = Some("kept/here".into());
        let FinishedRun {
            collected, folder, ..
        } = sandbox.run(&command).unwrap();
        let folder: Vec<_> = folder
            .iter()
            .map(|(name, blob)| (name.as_str(), &blob[..]))
            .collect();
        assert_eq!(
            folder,
            [
                ("w/", &b""[..]),
                ("w/v", b"3\n"),
                ("x", b"22\n"),
                ("y", b"1\n"),
                ("z/", b"")
            ]
        );
        assert_eq!(
            collected[0].as_deref(),
            Some(&[b"s", &large[..]].concat()[..])
        );
        assert_eq!(collected[1..], [None, None, None]);
        assert_eq!(printed(sandbox, &shell("ls -A")), "");

        command.collect = vec!["../above".into()];
        assert!(matches!(sandbox.run(&command), Err(Error::Invalid(_))));
    });
}

#[test]
fn private_sources_are_read_through_links_and_builds_come_back_executable() {
    let home = tempfile::tempdir().unwrap();
    let path = |name: &str| home.path().join(name);
    for folder in ["real", "other"] {
        fs::create_dir(path(folder)).unwrap();
    }
    symlink("other/../real", path("link")).unwrap();
    fs::write(path("real/source"), "#!/bin/sh\necho built\n").unwrap();
    fs::set_permissions(path("real/source"), fs::Permissions::from_mode(0o600)).unwrap();
    fs::write(path("other/secret"), "secret").unwrap();
    for level in levels() {
        let build = path(&format!("build-{level}"));
        fs::create_dir(&build).unwrap();
        let layout = SandboxLayout {
            read: vec![path("link/source")],
            write: vec![build.clone()],
            ..with_processes()
        };
        let sandbox = Sandbox::open(level, &layout, &Cancel::new().unwrap()).unwrap();
        let mut command =
            shell("cat ../link/source >made; chmod +x made; cat ../other/secret; true");
        command.folder = Some(build.clone());
        assert_eq!(
            printed(&sandbox, &command),
            if level == Isolation::None {
                "secret"
            } else {
                ""
            }
        );
        assert_eq!(
            build.join("made").metadata().unwrap().uid(),
            build.metadata().unwrap().uid()
        );

        let layout = SandboxLayout {
            read: vec![build.clone()],
            ..SandboxLayout::default()
        };
        let sandbox = Sandbox::open(level, &layout, &Cancel::new().unwrap()).unwrap();
        assert_eq!(
            printed(&sandbox, &Command::new(build.join("made"), LIMITS)),
            "built\n"
        );
    }
}

#[test]
fn a_write_folder_is_bounded() {
    for level in levels() {
        let build = tempfile::tempdir().unwrap();
        let layout = SandboxLayout {
            write: vec![build.path().into()],
            scratch: Bytes::mib(1),
            ..with_processes()
        };
        let sandbox = Sandbox::open(level, &layout, &Cancel::new().unwrap()).unwrap();
        let mut command = shell("for i in 1 2 3; do head -c 500000 /dev/zero >$i; done");
        command.folder = Some(build.path().into());
        assert_eq!(
            sandbox.run(&command).unwrap().ending,
            Ending::OutOfOutput,
            "{level}"
        );
    }
}

#[test]
fn the_sandboxs_failures_are_not_endings() {
    each_sandbox(&SandboxLayout::default(), |sandbox| {
        let missing = Command::new("/usr/bin/no-such-program", LIMITS);
        assert!(matches!(sandbox.run(&missing), Err(Error::Start { .. })));
        assert!(matches!(
            sandbox.start(&missing, Streams::default()),
            Err(Error::Start { .. })
        ));
        let lost = Command {
            folder: Some("/usr/bin/no-such-folder".into()),
            ..shell("true")
        };
        assert!(matches!(sandbox.run(&lost), Err(Error::Failed(_))));
        assert!(matches!(sandbox.run(&shell("\0")), Err(Error::Invalid(_))));
        assert_eq!(
            sandbox.run(&shell("exit 127")).unwrap().ending,
            Ending::Exited(127)
        );
    });
    let layout = SandboxLayout {
        read: vec!["/no/such/source".into()],
        ..SandboxLayout::default()
    };
    assert!(matches!(
        Sandbox::open(Isolation::None, &layout, &Cancel::new().unwrap()),
        Err(Error::Invalid(_))
    ));
}

#[test]
fn a_started_program_talks_and_is_measured_restocked_and_killed() {
    each_sandbox(&with_processes(), |sandbox| {
        let (stdin, mut ask) = std::io::pipe().unwrap();
        let (answers, extra) = std::io::pipe().unwrap();
        let streams = Streams {
            stdin: Some(stdin.into()),
            extra: vec![extra.into()],
            ..Streams::default()
        };
        let mut process = sandbox
            .start(
                &shell("while read line; do eval $line; done </dev/stdin"),
                streams,
            )
            .unwrap();
        assert!(matches!(sandbox.run(&shell("true")), Err(Error::Busy)));
        assert_eq!(
            process
                .watch(answers.as_fd(), Some(Duration::from_millis(1)))
                .unwrap(),
            Wakeup::TimedOut
        );

        process
            .reset_scratch(&[("given".into(), Blob::from(&b"hello\n"[..]))], &[])
            .unwrap();
        ask.write_all(b"cat given >&3\n").unwrap();
        assert_eq!(
            process.watch(answers.as_fd(), None).unwrap(),
            Wakeup::Readable
        );
        let mut answers = BufReader::new(answers);
        assert_eq!(answers.fill_buf().unwrap(), b"hello\n");
        answers.consume(6);
        process.reset_scratch(&[], &["made/later".into()]).unwrap();
        ask.write_all(b"ls -A >&3\n").unwrap();
        assert_eq!(answers.fill_buf().unwrap(), b"made\n");
        assert!(process.usage().unwrap().memory > Bytes::kib(100));

        assert_eq!(process.kill().unwrap().ending, Ending::Signalled(9));
        // The pipe ends, so neither the judge nor the helper kept a copy.
        answers.read_to_end(&mut Vec::new()).unwrap();
        drop(
            sandbox
                .start(&shell("sleep 20"), Streams::default())
                .unwrap(),
        );
        assert_eq!(printed(sandbox, &shell("sleep 0.03; echo next")), "next\n");
    });
}

#[test]
fn renewed_limits_count_from_the_renewal() {
    each_sandbox(&SandboxLayout::default(), |sandbox| {
        let mut command = shell("while :; do :; done");
        command.limits = Limits {
            cpu: Duration::MAX,
            wall: Duration::MAX,
            ..LIMITS
        };
        let mut process = sandbox.start(&command, Streams::default()).unwrap();
        while process.usage().unwrap().cpu < Duration::from_millis(100) {
            assert!(!process.ends_within(Duration::from_millis(20)).unwrap());
        }
        process
            .renew(Duration::from_millis(50), Duration::MAX)
            .unwrap();
        assert!(process.ends_within(Duration::MAX).unwrap());
        let last = process.usage().unwrap();
        let outcome = process.wait().unwrap();
        assert_eq!((outcome.ending, outcome.usage), (Ending::OutOfTime, last));
        assert!(last.cpu > Duration::from_millis(150));
    });
}

#[test]
fn cancelling_kills_a_run_and_refuses_the_next() {
    for level in levels() {
        let cancel = Cancel::new().unwrap();
        // The thread that opened a sandbox may end long before it.
        let opening = std::thread::scope(|scope| {
            scope
                .spawn(|| Sandbox::open(level, &with_processes(), &cancel))
                .join()
        });
        let sandbox = opening.unwrap().unwrap();
        let (mut held, stdout) = std::io::pipe().unwrap();
        let streams = Streams {
            stdout: Some(stdout.into()),
            ..Streams::default()
        };
        let process = sandbox
            .start(&shell("sleep 20 & echo; sleep 20"), streams)
            .unwrap();
        held.read_exact(&mut [0]).unwrap();
        cancel.raise();
        assert!(matches!(process.wait(), Err(Error::Cancelled)));
        assert!(matches!(sandbox.run(&shell("true")), Err(Error::Cancelled)));
    }
}

#[test]
fn a_large_file_that_is_read_back_can_be_rewritten() {
    each_sandbox(&SandboxLayout::default(), |sandbox| {
        let mut command = shell("echo >>kept/state");
        command.files = vec![("kept/state".into(), Blob::from(vec![0; 2 << 20]))];
        command.collect_folder = Some("kept".into());
        assert_eq!(
            sandbox.run(&command).unwrap().folder[0].1.len(),
            (2 << 20) + 1
        );
    });
}

#[test]
fn emptying_the_scratch_spares_the_machines_tmp_when_that_is_shown() {
    each_sandbox(
        &SandboxLayout {
            read: vec!["/tmp".into()],
            ..SandboxLayout::default()
        },
        |sandbox| {
            let neighbour = tempfile::NamedTempFile::new_in("/tmp").unwrap();
            for _ in 0..2 {
                assert_eq!(printed(sandbox, &shell("echo *; echo >left")), "*\n");
            }
            assert!(neighbour.path().exists());
        },
    );
}
