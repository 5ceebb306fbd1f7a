//! The first Ctrl-C asks the work to stop and report. The second ends the process at once, and with
//! it every sandbox.

use std::time::{Duration, Instant};
use std::{io, process, thread};

use judge_engine::runner::Cancel;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use crate::status::Status;

/// Signals this close together are one: `timeout` and some shells send one to us and another to
/// our group.
const ECHO: Duration = Duration::from_millis(200);

/// What the first signal will raise.
pub(crate) fn listen() -> io::Result<Cancel> {
    let (cancel, mut signals) = (Cancel::new()?, Signals::new([SIGINT, SIGTERM])?);
    let raised = cancel.clone();
    thread::Builder::new().spawn(move || {
        let mut first = None;
        for _ in signals.forever() {
            raised.raise();
            if first.get_or_insert_with(Instant::now).elapsed() > ECHO {
                process::exit(Status::Interrupted.code().into());
            }
        }
    })?;
    Ok(cancel)
}
