//! Machines that lack something, imitated inside the test's own process tree.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use super::arena::Arena;
use super::rig::{Rig, User, json_of};

#[test]
fn the_best_level_left_is_chosen_and_named_and_holds() {
    let rig = Rig::ordinary();
    if rig.levels().len() < 3 {
        return;
    }
    let _arena = Arena::new(&rig);
    for (missing, level, cause, verdict) in [
        ("setattr", "full", "", "AC"),
        ("namespaces", "basic", "create namespaces", "AC"),
        ("mounts", "basic", "mount a new root", "AC"),
        ("namespaces,landlock", "none", "Landlock is missing", "WA"),
        ("seccomp", "none", "seccomp filters are missing", "WA"),
    ] {
        let judge = format!("./without {missing} ./judge");
        let report = rig.json(&format!(
            "{judge} test programs/read_answer.c programs/write_beside_itself.c -p arena/problem"
        ));
        assert_eq!(report["sandbox"], level, "{report:#}");
        for index in 0..2 {
            assert_eq!(
                report["submissions"][index]["verdict"], verdict,
                "{report:#}"
            );
        }
        if level != "full" {
            let doctor = rig.json(&format!("{judge} doctor"));
            let next = doctor["better"].as_array().unwrap().last().unwrap();
            assert!(
                next["cause"].as_str().unwrap().contains(cause),
                "{doctor:#}"
            );
            assert!(
                next["remedy"].as_str().unwrap().contains(['`', '_']),
                "{doctor:#}"
            );
            assert!(!doctor["gaps"].as_array().unwrap().is_empty());
        }
    }
}

#[test]
fn a_level_that_was_asked_for_is_never_replaced() {
    let rig = Rig::ordinary();
    let _arena = Arena::new(&rig);
    let line =
        "./without namespaces ./judge test programs/read_answer.c -p arena/problem --sandbox full";
    let output = rig.command(line.split(' ')).output().unwrap();
    assert_eq!(output.status.code(), Some(3));
    assert!(
        String::from_utf8_lossy(&output.stderr).contains("namespaces"),
        "{output:?}"
    );
}

#[test]
fn none_keeps_its_limits_without_proc_or_memory_files() {
    let rig = Rig::ordinary();
    if !rig.levels().contains(&"full") {
        return;
    }
    let _arena = Arena::new(&rig);
    let script = "mount -t tmpfs none /proc && exec ./without landlock,seccomp,memfd ./judge test --json \
        programs/read_own_environment.c programs/spin.c programs/hog_briefly.c programs/flood_stdout.c \
        -p arena/problem --sandbox none --time-limit 0.5 --memory-limit 32 --output-limit 1";
    let report =
        json_of(&mut rig.command(["unshare", "--map-root-user", "--mount", "sh", "-c", script]));
    assert_eq!(
        [0, 1, 2, 3].map(|index| &report["submissions"][index]["verdict"]),
        ["AC", "TLE", "MLE", "OLE"],
        "{report:#}"
    );
}

#[test]
fn under_root_programs_are_another_user_or_the_report_says_that_they_are_not() {
    let Some(rig) = Rig::new(User::Root) else {
        return;
    };
    rig.write(
        "private/who.c",
        "#include <stdio.h>\n#include <unistd.h>\nint main() { printf(\"%d\", getuid()); }\n",
    );
    for (name, mode) in [("private/who.c", 0o600), ("private", 0o700)] {
        fs::set_permissions(rig.path(name), Permissions::from_mode(mode)).unwrap();
    }
    for level in rig.levels() {
        // Under this mask the cache, and each build in it, is closed to other users as well.
        let script = format!(
            "umask 077; XDG_CACHE_HOME=$PWD/private/{level} exec ./judge run private/who.c --json --sandbox {level}"
        );
        let report = json_of(&mut rig.command(["sh", "-c", &script]));
        assert_eq!(
            report["stdout"],
            if level == "full" { "65534" } else { "0" },
            "{report:#}"
        );
        let gaps = rig.json(&format!("./judge doctor --sandbox {level}"))["gaps"].to_string();
        assert_eq!(
            gaps.contains("keep the root user"),
            level != "full",
            "{gaps}"
        );
    }
}
