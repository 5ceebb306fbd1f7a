//! Whether a program is waiting for input.
//!
//! The kernel names the function in which each thread sleeps. A program waits if all its threads
//! sleep, and one of them does so on something other than a timer, a lock or a child: on a pipe, in
//! `poll`, or in a place that has no name.

use rustix::process::Pid;

use super::procfs::{self, ProcStat};

pub(crate) fn is_waiting(members: &[Pid]) -> bool {
    let threads: Vec<_> = members
        .iter()
        .flat_map(|&pid| procfs::threads(pid))
        .collect();
    let is_ready = |thread: &_| ProcStat::in_folder(thread).is_none_or(|stat| stat.ready);
    // Threads are read one by one, and one may wake another that has been read already.
    if threads.is_empty() || (0..2).any(|_| threads.iter().any(|thread| is_ready(thread))) {
        return false;
    }
    let places: Vec<_> = threads
        .iter()
        .filter_map(|thread| procfs::read(&thread.join("wchan")))
        .collect();
    let is_elsewhere = |place: &str| {
        let names = ["nanosleep", "futex", "do_wait"];
        names.iter().any(|name| place.contains(name))
    };
    places.len() < threads.len() || !places.iter().all(|place| is_elsewhere(place))
}
