use super::*;

fn termination(ending: Ending, stderr: &str) -> Termination<'_> {
    Termination {
        ending,
        limits: Limits {
            cpu: Duration::from_secs(5),
            wall: Duration::from_secs(10),
            memory: Bytes::mib(256),
            output: Bytes::mib(64),
        },
        cpu: Duration::from_secs(1),
        printed: [b"", stderr.as_bytes()],
        largest_output: Bytes::default(),
        writes_files: false,
        uses_system_stack: true,
        passed_memory_limit: false,
        may_answer_by_exit: false,
    }
}

fn is_trouble(restrictions: &[Restriction], termination: &Termination<'_>) -> bool {
    let machine = Machine {
        restrictions: restrictions.to_vec(),
        uses_temporary_folder: false,
        oom_kills_at_start: Some(u64::MAX),
    };
    machine.check(termination, None).is_err()
}

#[test]
fn trouble_takes_both_a_restriction_and_its_symptom() {
    use Ending::{Exited, OutOfMemory, OutOfOutput, Signalled};
    use Restriction::*;
    let mistake = termination(Exited(1), "ZeroDivisionError: division by zero");
    for (restriction, ending, stderr) in [
        (Stack(Bytes::mib(8)), Signalled(11), ""),
        (AddressSpace(Bytes::mib(200)), OutOfMemory, "std::bad_alloc"),
        (AddressSpace(Bytes::mib(200)), Exited(1), ""),
        (
            Data(Bytes::mib(8000)),
            Exited(1),
            "Could not reserve enough space",
        ),
        (FileSize(Bytes::mib(1)), OutOfOutput, ""),
        (CpuSeconds(1), Signalled(9), ""),
        (CpuSeconds(2), Signalled(9), ""),
        (OpenFiles(20), Exited(1), "OSError: Too many open files"),
        (
            UserThreads(14),
            Exited(0),
            "RuntimeError: can't start new thread",
        ),
        (
            GroupThreads(14),
            Exited(1),
            "unable to create native thread",
        ),
    ] {
        let termination = termination(ending, stderr);
        assert!(is_trouble(&[restriction], &termination), "{restriction}");
        assert!(!is_trouble(&[], &termination), "{restriction}");
        assert!(!is_trouble(&[restriction], &mistake), "{restriction}");
    }
}

#[test]
fn a_restriction_that_leaves_room_for_the_limits_excuses_no_crash() {
    let roomy = [
        Restriction::Stack(Bytes::mib(256)),
        Restriction::AddressSpace(Bytes::mib(4096)),
    ];
    assert!(!is_trouble(&roomy, &termination(Ending::Signalled(11), "")));
    let killed = termination(Ending::Signalled(9), "");
    assert!(!is_trouble(&[Restriction::CpuSeconds(60)], &killed));
}

#[test]
fn a_kill_is_the_machines_only_if_the_kernel_has_counted_one() {
    let machine = |oom_kills_at_start| Machine {
        restrictions: Vec::new(),
        uses_temporary_folder: false,
        oom_kills_at_start,
    };
    let killed = termination(Ending::Signalled(9), "");
    assert!(machine(Some(u64::MAX)).check(&killed, None).is_ok());
    // Any count is above none at all.
    assert_eq!(
        machine(None).check(&killed, None).is_err(),
        oom_kills().is_some()
    );
}
