//! Whether a program is waiting for input.
//!
//! The kernel names the function in which each thread sleeps. Where it does not, or the program
//! waits through `poll`, a program whose threads all sleep is taken to wait.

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
    let sleeps_in = |name| places.iter().any(|place| place.contains(name));
    sleeps_in("pipe_") || !sleeps_in("nanosleep")
}
