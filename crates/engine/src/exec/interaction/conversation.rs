//! Watches both programs until it is plain whose word counts.

use std::io;
use std::time::{Duration, Instant};

use judge_runner::{Ending, Limits, Run, RunRequest, RunnerError, Running, Session};

use super::relay::Relay;
use crate::Result;
use crate::exec::Excerpt;

/// How often the two programs' CPU time is read.
const TICK: Duration = Duration::from_millis(50);
/// The first wait for the end of a program that has closed its output.
const MOMENT: Duration = Duration::from_micros(50);
/// After this much stillness an interactor that waits for input has dealt with all that it was told.
const SETTLED: Duration = Duration::from_millis(100);
/// An interactor that was waiting for the solution stirs within this time of its end.
const REACTS_WITHIN: Duration = Duration::from_secs(3);

/// The most bytes in a tick that a solution may print and still count as idle.
const TRICKLE: u64 = 1024;

/// Whose ending gives the verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Decider {
    /// The interactor objected, or failed, before it knew of the solution's end. Whatever the
    /// solution did next followed from that.
    Interactor,
    /// The solution's, if it ended badly, and otherwise the interactor's.
    Solution,
    /// The interactor hangs: it waits for something other than the solution.
    Nobody,
}

/// One run of a solution against an interactor.
pub(crate) struct Conversation {
    /// Its `stdout` is all that it said.
    pub(crate) solution: Run,
    pub(crate) interactor: Run,
    pub(crate) decider: Decider,
    pub(crate) transcript: Excerpt,
}

/// Runs the two side by side. The solution's sandbox must allow it to wait for a slow interactor:
/// `limits.wall` bounds only the time in which neither of them works.
pub(crate) fn converse(
    solution: (&mut Session, &RunRequest),
    interactor: (&mut Session, &RunRequest),
    limits: Limits,
    objects: &dyn Fn(&Run) -> bool,
) -> Result<Conversation> {
    let (relay, solution_ends, interactor_ends) = Relay::open().map_err(relaying)?;
    let mut talk = Talk {
        relay,
        interactor: Side::new(interactor.0.start(
            interactor.1,
            interactor_ends.stdin,
            interactor_ends.stdout,
        )?),
        solution: Side::new(solution.0.start(
            solution.1,
            solution_ends.stdin,
            solution_ends.stdout,
        )?),
        limits,
        ticked: Instant::now(),
        carried: (0, 0),
        idle: Duration::ZERO,
        still: Duration::ZERO,
    };
    let decider = talk.follow(objects)?;
    let (mut solution, interactor) = (talk.solution.end()?, talk.interactor.end()?);
    let (transcript, said) = talk.relay.finish().map_err(relaying)?;
    solution.stdout = said;
    Ok(Conversation {
        solution,
        interactor,
        decider,
        transcript,
    })
}

fn relaying(cause: io::Error) -> RunnerError {
    let doing = "carry bytes between the solution and the interactor".to_owned();
    RunnerError::Io { doing, cause }
}

/// One of the two programs.
struct Side {
    running: Option<Running>,
    run: Option<Run>,
    cpu: Duration,
}

impl Side {
    fn new(running: Running) -> Self {
        Self {
            running: Some(running),
            run: None,
            cpu: Duration::ZERO,
        }
    }

    fn reap(&mut self) -> Result<()> {
        if let Some(running) = &mut self.running
            && running.ends_within(Duration::ZERO)?
        {
            self.run = self.running.take().map(Running::wait).transpose()?;
        }
        Ok(())
    }

    /// The CPU time that it has used since the last call.
    fn worked(&mut self) -> Result<Duration> {
        let before = self.cpu;
        if let Some(running) = &mut self.running {
            self.cpu = running.usage()?.cpu;
        }
        Ok(self.cpu.saturating_sub(before))
    }

    fn is_waiting(&mut self) -> Result<bool> {
        Ok(self
            .running
            .as_mut()
            .map_or(Ok(false), Running::is_waiting)?)
    }

    fn stop(&mut self, ending: Ending, reason: String) -> Result<()> {
        let run = self.end()?;
        self.run = Some(Run {
            ending,
            reason: Some(reason),
            ..run
        });
        Ok(())
    }

    /// Takes its run, killing it if it has not ended.
    fn end(&mut self) -> Result<Run> {
        Ok(match self.running.take() {
            Some(running) => running.kill()?,
            None => self.run.take().expect("a side is running or has a run"),
        })
    }
}

struct Talk {
    relay: Relay,
    solution: Side,
    interactor: Side,
    limits: Limits,
    ticked: Instant,
    /// The bytes carried from the solution and from the interactor, as of the last tick.
    carried: (u64, u64),
    /// The time in all in which neither side worked.
    idle: Duration,
    /// The time since either side last worked or spoke.
    still: Duration,
}

impl Talk {
    fn follow(&mut self, objects: &dyn Fn(&Run) -> bool) -> Result<Decider> {
        let mut wait = MOMENT;
        loop {
            let moved = self.relay.pump(wait).map_err(relaying)?;
            let due = self.ticked.elapsed() >= TICK;
            if due {
                self.tick()?;
            }
            // A program's output closes a moment before its end is known.
            let mut ending_soon = false;
            let sides = [
                (&mut self.solution, &self.relay.from_solution),
                (&mut self.interactor, &self.relay.from_interactor),
            ];
            for (side, output) in sides {
                if due || output.is_closed() {
                    side.reap()?;
                    ending_soon |= output.is_closed() && side.run.is_none();
                }
            }
            if let Some(decider) = self.step(objects)? {
                return Ok(decider);
            }
            wait = match (ending_soon, moved) {
                (true, true) => MOMENT,
                (true, false) => (wait + wait / 2).min(TICK),
                (false, _) => TICK,
            };
        }
    }

    fn tick(&mut self) -> Result<()> {
        // Time that the judge itself lost, as when it was suspended, is held against nobody.
        let passed = self.ticked.elapsed().min(2 * TICK);
        self.ticked = Instant::now();
        // A JVM that waits for input still uses a little time.
        let computes = self.solution.worked()? + self.interactor.worked()? > passed / 50;
        let carried = (
            self.relay.from_solution.carried,
            self.relay.from_interactor.carried,
        );
        let before = std::mem::replace(&mut self.carried, carried);
        // On a busy machine a brisk exchange is nearly all waiting for a core. A trickle from the
        // solution alone is no exchange.
        let converses = carried.1 > before.1 || carried.0 - before.0 > TRICKLE;
        if !computes && !converses {
            self.idle += passed;
        }
        self.still = if computes || carried != before {
            Duration::ZERO
        } else {
            self.still + passed
        };
        Ok(())
    }

    fn step(&mut self, objects: &dyn Fn(&Run) -> bool) -> Result<Option<Decider>> {
        let is_interactor_ending = self.relay.from_interactor.is_closed();
        let output = &mut self.relay.from_solution;
        if output.holds_end && self.interactor.run.as_ref().is_some_and(objects) {
            return Ok(Some(Decider::Interactor));
        }
        if output.carried > self.limits.output.get() {
            let reason = format!("printed more than {}", self.limits.output);
            self.solution.stop(Ending::OutOfOutput, reason)?;
            return Ok(Some(Decider::Solution));
        }
        match self.solution.run.as_ref().map(|run| run.ending) {
            Some(_) if self.interactor.run.is_some() => return Ok(Some(Decider::Solution)),
            Some(Ending::Exited(0)) if self.still > self.limits.wall.max(REACTS_WITHIN) => {
                return Ok(Some(Decider::Nobody));
            }
            Some(Ending::Exited(0)) => output.holds_end = false,
            // The solution may have died of the interactor's crash, and be known to have ended first.
            Some(_) if is_interactor_ending && self.still < REACTS_WITHIN => {}
            Some(_)
                if self.still >= REACTS_WITHIN || (output.is_closed() && output.carried == 0) =>
            {
                return Ok(Some(Decider::Solution));
            }
            // A solution often crashes on the interactor's last word, before the interactor exits.
            // On a busy machine that interactor may be still only because it has no core.
            Some(_) if self.still >= SETTLED && self.interactor.is_waiting()? => {
                return Ok(Some(Decider::Solution));
            }
            Some(_) => {}
            None if self.idle > self.limits.wall => return self.break_deadlock().map(Some),
            // It has closed its output, and now waits for the reply to that.
            None if output.is_closed() && self.still >= SETTLED => output.holds_end = false,
            None => {}
        }
        Ok(None)
    }

    /// Ends the solution, and learns from that whether the interactor was waiting for it.
    fn break_deadlock(&mut self) -> Result<Decider> {
        let seconds = self.limits.wall.as_millis() as f64 / 1e3;
        let reason = match self.interactor.run {
            Some(_) => format!("idle for {seconds} s, and still there after the interactor's end"),
            None => format!(
                "idle for {seconds} s, with the interactor waiting too: is every line flushed?"
            ),
        };
        self.solution.stop(Ending::Idle, reason)?;
        self.interactor.worked()?;
        self.relay.from_solution.holds_end = false;
        let began = Instant::now();
        while began.elapsed() < REACTS_WITHIN {
            self.relay.pump(TICK / 5).map_err(relaying)?;
            self.interactor.reap()?;
            if self.interactor.run.is_some() || !self.interactor.worked()?.is_zero() {
                return Ok(Decider::Solution);
            }
        }
        Ok(Decider::Nobody)
    }
}
