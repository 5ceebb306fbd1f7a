//! The helper's loop: it answers the judge, and watches one run at a time.

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::path::Path;

use super::files::{FixUp, Scratch, WriteFolders};
use super::footprint::Footprint;
use super::monitor::{Monitor, TICK};
use super::signals;
use super::spawn::{NotStarted, Spawner};
use crate::confine::Confinement;
use crate::confine::identity::UserMapping;
use crate::wire::{
    MessageSocket, NameStep, Reply, Request, RunReport, SandboxLimits, SetupRequest, StartRequest,
    StepError,
};
use crate::{Isolation, Usage};

pub(super) struct Helper<'a> {
    channel: &'a MessageSocket,
    cancel: OwnedFd,
    sandbox_limits: SandboxLimits,
    spawner: Spawner,
    scratch: Scratch,
    folders: WriteFolders,
    footprint: Footprint,
    /// Of the last run that ended by itself or was killed.
    last_usage: Option<Usage>,
}

/// Why the helper stopped watching a run.
enum StopReason {
    Over,
    Cancelled,
    JudgeGone(io::Error),
}

impl<'a> Helper<'a> {
    pub(super) fn new(
        channel: &'a MessageSocket,
        cancel: OwnedFd,
        setup: &SetupRequest,
        identity: UserMapping,
        scratch: &Path,
    ) -> Result<Self, StepError> {
        // A session of its own has no terminal, and marks every process that a program starts.
        rustix::process::setsid().step("start a session")?;
        // Neither is essential. Orphans come to the helper, to be counted and
        // killed; and if the machine runs out of memory, programs go first.
        let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
        let _ = std::fs::write("/proc/self/oom_score_adj", "1000");
        let footprint = Footprint::new();

        let confinement = Confinement::enter(setup, &identity, scratch)?;
        let fix_up = match setup.isolation {
            Isolation::Full if identity.changes_user() => FixUp::Ownership(identity),
            Isolation::Basic => FixUp::Modes,
            Isolation::Full | Isolation::None => FixUp::Nothing,
        };
        Ok(Self {
            channel,
            cancel,
            sandbox_limits: setup.sandbox_limits,
            scratch: Scratch::new(scratch, setup.isolation, setup.sandbox_limits.scratch)
                .step("open the scratch folder")?,
            folders: WriteFolders::new(&setup.write, fix_up, confinement.token),
            spawner: Spawner::new(confinement, setup.sandbox_limits),
            footprint,
            last_usage: None,
        })
    }

    /// Ends when the judge has gone, with the error that showed it.
    pub(super) fn serve(mut self) -> io::Result<()> {
        self.reply(&Reply::Ready {
            scratch: self.scratch.path().into(),
        })?;
        loop {
            match self.channel.receive()? {
                (Request::Start(launch), descriptors) => self.run(&launch, descriptors)?,
                (request, descriptors) => self.answer(request, descriptors, None)?,
            }
        }
    }

    fn run(&mut self, launch: &StartRequest, mut descriptors: Vec<OwnedFd>) -> io::Result<()> {
        let packed = launch
            .scratch
            .folder
            .as_ref()
            .and_then(|folder| Some((folder, descriptors.pop()?)));
        let collected = descriptors.split_off(descriptors.len() - launch.scratch.collect.len());
        let mut run = match self.start(launch, descriptors) {
            Ok(run) => run,
            Err(NotStarted::Exec(errno)) => return self.reply(&Reply::NotStarted(errno)),
            Err(NotStarted::Failed(failure)) => return self.reply(&Reply::Failed(failure)),
        };
        let stop_reason = self
            .watch(&mut run, launch.announce)
            .unwrap_or_else(StopReason::JudgeGone);
        let finished = run.finish(&self.scratch, &self.folders);
        self.folders.fix_up_files();
        match stop_reason {
            StopReason::JudgeGone(error) => Err(error),
            StopReason::Cancelled => self.reply(&Reply::Cancelled),
            StopReason::Over => {
                // Another request may be on its way, and a failure sent now would be read as its
                // reply.
                let (cause, usage, wrote_files) = finished?;
                self.last_usage = Some(usage);
                let collected = self.scratch.collect(&launch.scratch.collect, collected)?;
                let folder = packed.map_or(Ok(Vec::new()), |(folder, target)| {
                    self.scratch.pack(folder, target)
                })?;
                self.reply(&Reply::Ended(RunReport {
                    folder,
                    cause,
                    usage,
                    wrote_files,
                    collected,
                }))
            }
        }
    }

    fn start(
        &mut self,
        launch: &StartRequest,
        mut descriptors: Vec<OwnedFd>,
    ) -> Result<Monitor, NotStarted> {
        let files = descriptors.split_off(3 + launch.extra);
        self.scratch
            .reset(&launch.scratch, files, Some(&mut descriptors))
            .step("prepare the scratch folder")?;
        self.folders.mark();
        let mut outputs = [None, None];
        for (index, output) in outputs
            .iter_mut()
            .enumerate()
            .filter(|&(index, _)| launch.captured[index])
        {
            *output = Some(
                descriptors[1 + index]
                    .try_clone()
                    .step("keep a program's output")?,
            );
        }
        // Setting up and checking page in much code. Quick runs do neither, and could not afford
        // to fault their own back in.
        if self
            .last_usage
            .take()
            .is_none_or(|usage| usage.wall >= TICK)
        {
            self.footprint.shrink();
        }
        let tree = self.spawner.spawn(launch, descriptors)?;
        Ok(Monitor::new(launch, self.sandbox_limits, tree, outputs))
    }

    fn watch(&mut self, run: &mut Monitor, announce: bool) -> io::Result<StopReason> {
        if announce {
            self.reply(&Reply::Started)?;
        }
        loop {
            let [asked, cancelled] = signals::wait(
                [self.channel.as_fd(), self.cancel.as_fd()],
                run.until_check(),
            )?;
            if run.has_ended() {
                return Ok(StopReason::Over);
            }
            if cancelled {
                return Ok(StopReason::Cancelled);
            }
            if asked {
                match self.channel.receive()? {
                    (Request::Kill, _) => return Ok(StopReason::Over),
                    (request, descriptors) => self.answer(request, descriptors, Some(run))?,
                }
            }
            if run.until_check().is_zero() && !run.check(&self.scratch, &self.folders) {
                return Ok(StopReason::Over);
            }
        }
    }

    /// Answers anything but a start. A request may be about a run that has just ended.
    fn answer(
        &mut self,
        request: Request,
        descriptors: Vec<OwnedFd>,
        run: Option<&mut Monitor>,
    ) -> io::Result<()> {
        let reply = match (request, run) {
            (Request::Renew { cpu, wall }, Some(run)) => {
                run.renew(cpu, wall);
                return Ok(());
            }
            (Request::Renew { .. } | Request::Kill, _) => return Ok(()),
            (Request::Measure, Some(run)) => Ok(Reply::Usage(run.usage())),
            (Request::Measure, None) => Ok(Reply::Usage(self.last_usage.unwrap_or_default())),
            (Request::AskWaiting, run) => {
                Ok(Reply::Waiting(run.is_some_and(|run| run.is_waiting())))
            }
            (Request::ResetScratch(wanted), _) => self
                .scratch
                .reset(&wanted, descriptors, None)
                .map(|()| Reply::ScratchReady)
                .step("prepare the scratch folder"),
            (Request::Start(_), _) => return Err(io::ErrorKind::InvalidData.into()),
        };
        self.reply(&reply.unwrap_or_else(Reply::Failed))
    }

    fn reply(&self, reply: &Reply) -> io::Result<()> {
        self.channel.send(reply, &[])
    }
}
