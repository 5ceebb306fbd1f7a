//! Whether a program is waiting for input.
//!
//! The kernel names the function in which each thread sleeps. A program waits if all its threads
//! sleep, and one of them does so on something other than a timer, a lock or a child: on a pipe, in
//! `poll`, or in a place that has no name.

use std::path::PathBuf;

use rustix::process::Pid;

use super::procfs::{self, ProcStat};

pub(crate) fn is_waiting(members: &[Pid]) -> bool {
    let threads: Vec<_> = members
        .iter()
        .flat_map(|&pid| procfs::threads(pid))
        .collect();
    // Threads are read one by one. One may wake another that has been read already, and one that
    // wakes between the readings of its state and of its place seems to sleep in no named place.
    !threads.is_empty() && (0..2).all(|_| seem_to_wait(&threads))
}

fn seem_to_wait(threads: &[PathBuf]) -> bool {
    let is_ready = |thread: &PathBuf| ProcStat::in_folder(thread).is_none_or(|stat| stat.ready);
    let is_elsewhere = |thread: &PathBuf| {
        let names = ["nanosleep", "futex", "do_wait"];
        procfs::read(&thread.join("wchan"))
            .is_some_and(|place| names.iter().any(|name| place.contains(name)))
    };
    !threads.iter().all(is_elsewhere) && !threads.iter().any(is_ready)
}
