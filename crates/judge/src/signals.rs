//! The first Ctrl-C asks the work to stop and report. The second ends the process at once, and with
//! it every sandbox. `SIGTERM` and a closed terminal count as Ctrl-C.

use std::time::{Duration, Instant};
use std::{io, process, thread};

use judge_engine::runner::{Cancel, is_ignored, reset_inherited_state};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use crate::status::Status;

/// Signals this close together are one: `timeout` and some shells send one to us and another to
/// our group.
const ECHO: Duration = Duration::from_millis(200);

/// Undoes the limits and signal settings that the judge inherited, and gives what the first signal
/// will raise.
pub(crate) fn listen() -> io::Result<Cancel> {
    reset_inherited_state();
    let (cancel, mut signals) = (Cancel::new()?, Signals::new([SIGINT, SIGTERM])?);
    // Under `nohup` the work is meant to outlive the terminal.
    if !is_ignored(SIGHUP) {
        signals.add_signal(SIGHUP)?;
    }
    let raised = cancel.clone();
    thread::Builder::new().spawn(move || {
        let mut first = None;
        for signal in signals.forever() {
            raised.raise();
            // A terminal and its shell each send a hang-up, and nobody is left to be impatient.
            if first.get_or_insert_with(Instant::now).elapsed() > ECHO && signal != SIGHUP {
                process::exit(Status::Interrupted.code().into());
            }
        }
    })?;
    Ok(cancel)
}
