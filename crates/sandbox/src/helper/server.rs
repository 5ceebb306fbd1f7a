//! The helper's loop: it answers the judge, and watches one run at a time.

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::path::Path;

use super::files::{Handover, Scratch, WriteFolders};
use super::footprint::Footprint;
use super::run::{Run, TICK};
use super::signals;
use super::spawn::{NotStarted, Spawner};
use crate::confine::Confinement;
use crate::confine::identity::Identity;
use crate::wire::{Allowance, Channel, Failure, Launch, Reply, Report, Request, Setup, Step};
use crate::{Isolation, Usage};

pub(super) struct Server<'a> {
    channel: &'a Channel,
    cancel: OwnedFd,
    allowance: Allowance,
    spawner: Spawner,
    scratch: Scratch,
    folders: WriteFolders,
    footprint: Footprint,
    /// Of the last run that ended by itself or was killed.
    last_usage: Option<Usage>,
}

/// Why the helper stopped watching a run.
enum Parting {
    Over,
    Cancelled,
    JudgeGone(io::Error),
}

impl<'a> Server<'a> {
    pub(super) fn new(
        channel: &'a Channel,
        cancel: OwnedFd,
        setup: &Setup,
        identity: Identity,
        scratch: &Path,
    ) -> Result<Self, Failure> {
        // A session of its own has no terminal, and marks every process that a program starts.
        rustix::process::setsid().step("start a session")?;
        // Both are welcome rather than needed. Orphans come to the helper, to be counted and
        // killed; and if the machine runs out of memory, programs go first.
        let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
        let _ = std::fs::write("/proc/self/oom_score_adj", "1000");
        let footprint = Footprint::new();

        let confinement = Confinement::enter(setup, &identity, scratch)?;
        let handover = match setup.isolation {
            Isolation::Full if identity.changes_user() => Handover::Ownership(identity),
            Isolation::Basic => Handover::Modes,
            Isolation::Full | Isolation::None => Handover::Nothing,
        };
        Ok(Self {
            channel,
            cancel,
            allowance: setup.allowance,
            scratch: Scratch::new(scratch, setup.isolation, setup.allowance.scratch)
                .step("open the scratch folder")?,
            folders: WriteFolders::new(&setup.write, handover, confinement.pass),
            spawner: Spawner::new(confinement, setup.allowance),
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

    fn run(&mut self, launch: &Launch, mut descriptors: Vec<OwnedFd>) -> io::Result<()> {
        let packed = launch
            .stock
            .folder
            .as_ref()
            .and_then(|folder| Some((folder, descriptors.pop()?)));
        let collected = descriptors.split_off(descriptors.len() - launch.stock.collect.len());
        let mut run = match self.start(launch, descriptors) {
            Ok(run) => run,
            Err(NotStarted::Exec(errno)) => return self.reply(&Reply::NotStarted(errno)),
            Err(NotStarted::Failed(failure)) => return self.reply(&Reply::Failed(failure)),
        };
        let parting = self
            .watch(&mut run, launch.announce)
            .unwrap_or_else(Parting::JudgeGone);
        let finished = run.finish(&self.scratch, &self.folders);
        self.folders.hand_over();
        match parting {
            Parting::JudgeGone(error) => Err(error),
            Parting::Cancelled => self.reply(&Reply::Cancelled),
            Parting::Over => {
                // A question may be on its way, and would take a failure here for its answer.
                let (cause, usage) = finished?;
                self.last_usage = Some(usage);
                let collected = self.scratch.collect(&launch.stock.collect, collected)?;
                let folder = packed.map_or(Ok(Vec::new()), |(folder, target)| {
                    self.scratch.pack(folder, target)
                })?;
                self.reply(&Reply::Ended(Report {
                    folder,
                    cause,
                    usage,
                    collected,
                }))
            }
        }
    }

    fn start(&mut self, launch: &Launch, mut descriptors: Vec<OwnedFd>) -> Result<Run, NotStarted> {
        let files = descriptors.split_off(3 + launch.extra);
        self.scratch
            .stock(&launch.stock, files, Some(&mut descriptors))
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
        Ok(Run::new(launch, self.allowance, tree, outputs))
    }

    fn watch(&mut self, run: &mut Run, announce: bool) -> io::Result<Parting> {
        if announce {
            self.reply(&Reply::Started)?;
        }
        loop {
            let [asked, cancelled] = signals::wait(
                [self.channel.as_fd(), self.cancel.as_fd()],
                run.until_check(),
            )?;
            if run.has_ended() {
                return Ok(Parting::Over);
            }
            if cancelled {
                return Ok(Parting::Cancelled);
            }
            if asked {
                match self.channel.receive()? {
                    (Request::Kill, _) => return Ok(Parting::Over),
                    (request, descriptors) => self.answer(request, descriptors, Some(run))?,
                }
            }
            if run.until_check().is_zero() && !run.check(&self.scratch, &self.folders) {
                return Ok(Parting::Over);
            }
        }
    }

    /// Answers anything but a start. A request may be about a run that has just ended.
    fn answer(
        &mut self,
        request: Request,
        descriptors: Vec<OwnedFd>,
        run: Option<&mut Run>,
    ) -> io::Result<()> {
        let reply = match (request, run) {
            (Request::Renew { cpu, wall }, Some(run)) => {
                run.renew(cpu, wall);
                return Ok(());
            }
            (Request::Renew { .. } | Request::Kill, _) => return Ok(()),
            (Request::Measure, Some(run)) => Ok(Reply::Usage(run.usage())),
            (Request::Measure, None) => Ok(Reply::Usage(self.last_usage.unwrap_or_default())),
            (Request::Stock(stock), _) => self
                .scratch
                .stock(&stock, descriptors, None)
                .map(|()| Reply::Stocked)
                .step("prepare the scratch folder"),
            (Request::Start(_), _) => return Err(io::ErrorKind::InvalidData.into()),
        };
        self.reply(&reply.unwrap_or_else(Reply::Failed))
    }

    fn reply(&self, reply: &Reply) -> io::Result<()> {
        self.channel.send(reply, &[])
    }
}
