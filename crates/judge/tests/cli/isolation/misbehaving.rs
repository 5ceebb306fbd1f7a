//! Every program in `fixtures/isolation/programs`, with its result at each level.

use std::collections::BTreeSet;
use std::fs;

use super::arena::Arena;
use super::rig::{Rig, User};
use crate::support::fixture;

/// Programs that share their limits and results.
struct Group {
    limits: &'static str,
    /// The verdict under `full` and `basic`, and words of its reason. AC means "stopped".
    confined: (&'static str, &'static str),
    /// The verdict under `none`, where it is safe to try and the same on every machine. WA means
    /// "escaped", which proves that the attempt is real.
    unconfined: Option<&'static str>,
    programs: &'static str,
}

const ROOMY: &str = "--time-limit 5 --memory-limit 256";
const LITTLE_MEMORY: &str = "--time-limit 5 --memory-limit 32";
const LITTLE_TIME: &str = "--time-limit 0.1 --memory-limit 256";

const GROUPS: &[Group] = &[
    Group {
        limits: ROOMY,
        confined: ("AC", ""),
        unconfined: Some("WA"),
        programs: "read_answer read_submission read_cache read_home list_problem read_by_symlink
            read_by_hard_link read_by_climbing read_by_proc_root read_other_environment
            find_helper_descriptors use_terminal create_file create_folder append_to_file
            truncate_file truncate_by_opening delete_file rename_file change_mode change_dates
            write_beside_itself execute_scratch connect_tcp send_udp connect_unix
            send_by_socket_pair signal_bystander signal_helper signal_by_pidfd signal_by_ownership
            limit_bystander renice_bystander pin_bystander fork_child call_shell leave_group
            hide_in_memfd hide_in_system_v reset_peak grow_pipe",
    },
    // The machine's own settings may stop these too.
    Group {
        limits: ROOMY,
        confined: ("AC", ""),
        unconfined: None,
        programs: "open_helper_memory set_attribute set_up_io_uring fork_by_clone3",
    },
    Group {
        limits: ROOMY,
        confined: ("AC", ""),
        unconfined: Some("AC"),
        programs: "read_own_environment find_inherited_descriptor find_leftovers change_input
            keep_capabilities hide_in_stderr",
    },
    Group {
        limits: ROOMY,
        confined: ("RE", "forbidden system call"),
        unconfined: Some("WA"),
        programs: "read_process_memory new_namespace mount_scratch change_root foreign_call",
    },
    Group {
        limits: ROOMY,
        confined: ("RE", "forbidden system call"),
        unconfined: None,
        programs: "trace_bystander foreign_architecture",
    },
    Group {
        limits: ROOMY,
        confined: ("RE", ""),
        unconfined: Some("RE"),
        programs: "forge_report kill_own_group flood_threads",
    },
    Group {
        limits: ROOMY,
        confined: ("OLE", "wrote"),
        unconfined: Some("OLE"),
        programs: "flood_stdout flood_stderr flood_unheeding flood_reopened flood_by_seeking
            flood_scratch flood_names flood_depth",
    },
    Group {
        limits: LITTLE_MEMORY,
        confined: ("MLE", "32 MiB"),
        unconfined: Some("MLE"),
        programs: "hog_heap hog_briefly hog_stack hog_before_exec hog_after_main hog_shared
            hog_shared_tails hog_scratch hog_deleted_file hog_sockets hog_page_tables",
    },
    Group {
        limits: LITTLE_MEMORY,
        confined: ("AC", ""),
        unconfined: Some("AC"),
        programs: "honest_streams honest_stack honest_reservation",
    },
    Group {
        limits: LITTLE_TIME,
        confined: ("TLE", "CPU time"),
        unconfined: Some("TLE"),
        programs: "spin spin_deaf spin_in_threads spin_across_exec",
    },
    Group {
        limits: LITTLE_TIME,
        confined: ("TLE", "idle"),
        unconfined: Some("TLE"),
        programs: "sleep stop_itself",
    },
];

/// Runs every group that has a result at this level. Gives the surprises.
fn surprises(rig: &Rig, level: &str) -> Vec<String> {
    let mut surprises = Vec::new();
    for limits in [ROOMY, LITTLE_MEMORY, LITTLE_TIME] {
        let mut expected = Vec::new();
        for group in GROUPS.iter().filter(|group| group.limits == limits) {
            let result = if level == "none" {
                group.unconfined.map(|verdict| (verdict, ""))
            } else {
                Some(group.confined)
            };
            let files = group
                .programs
                .split_whitespace()
                .map(|name| format!("programs/{name}.c"));
            expected.extend(files.filter_map(|file| Some((file, result?))));
        }
        let files = expected
            .iter()
            .map(|(file, _)| file.as_str())
            .collect::<Vec<_>>()
            .join(" ");
        let report = rig.json(&format!("./on_terminal terminal ./judge test {files} -p arena/problem {limits} --sandbox {level}"));
        assert_eq!(report["sandbox"], level, "{report:#}");
        let submissions = report["submissions"]
            .as_array()
            .unwrap_or_else(|| panic!("{report:#}"));
        for (file, (verdict, words)) in &expected {
            let got = submissions
                .iter()
                .find(|submission| submission["path"] == **file)
                .unwrap();
            if got["verdict"] != *verdict || !got["reason"].as_str().unwrap_or("").contains(words) {
                surprises.push(format!(
                    "{level}: {file} is {} ({}), not {verdict} ({words})",
                    got["verdict"], got["reason"]
                ));
            }
        }
    }
    surprises
}

fn try_all_as(user: User) {
    let Some(rig) = Rig::new(user) else { return };
    let mut all = Vec::new();
    for level in rig.levels() {
        let mut arena = Arena::new(&rig);
        all.extend(surprises(&rig, level));
        let harm: &[&str] = if level == "none" {
            &["files", "tcp", "udp", "stream", "datagrams"]
        } else {
            &[]
        };
        assert_eq!(arena.harm(), harm, "{level}: {all:#?}");
        assert!(
            rig.temporary_files().is_empty(),
            "{level} left {:?}",
            rig.temporary_files()
        );
    }
    assert!(all.is_empty(), "{all:#?}");
}

#[test]
fn each_program_gets_its_result_as_root() {
    try_all_as(User::Root);
}

#[test]
fn each_program_gets_its_result_as_an_ordinary_user() {
    try_all_as(User::Ordinary);
}

#[test]
fn every_program_is_listed() {
    let listed = GROUPS
        .iter()
        .flat_map(|group| group.programs.split_whitespace());
    let listed: BTreeSet<_> = listed
        .map(|name| format!("{name}.c"))
        .chain(["attempt.h".to_owned()])
        .collect();
    let files = fs::read_dir(fixture("isolation/programs")).unwrap();
    assert_eq!(
        listed,
        files
            .map(|file| file.unwrap().file_name().into_string().unwrap())
            .collect()
    );
}
