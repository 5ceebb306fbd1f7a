//! Builds the mutants of one program, as many as possible at once.
//!
//! C, C++ and Java mutants share a schema, and Python's share a host that takes the source as its
//! argument. Whatever cannot share gets a build of its own when its turn comes.

use std::path::PathBuf;
use std::sync::Arc;

use judge_analysis::mutant::{Dialect, Mutations, PYTHON_HOST};
use judge_problem::{Verdict, files, text};
use judge_runner::{CompileError, Languages, Source};

use super::baseline::Baseline;
use super::campaign::Campaign;
use super::findings::TargetId;
use super::program_under_test::ProgramUnderTest;
use super::rig::{Rig, Variant, start_for};
use crate::Result;
use crate::exec::{Built, Start};
use crate::jobs::stress::mix;

/// How many mutants share a build. The JVM does not compile a method that grows much larger.
pub(super) const BATCH_SIZE: usize = 200;
/// How many builds one litter's schemas may take before the rest are built alone.
const MOST_BUILDS: u32 = 8;
/// The longest source that is mutated, and the longest that fits in an argument.
const LONGEST_SOURCE: usize = 256 << 10;
const LONGEST_ARGUMENT: usize = 32 << 10;

pub(super) struct MutantSet {
    program: usize,
    pub(super) mutations: Mutations,
    /// The mutants in the order in which they are tried, so that any prefix is a fair sample.
    pub(super) order: Vec<usize>,
    /// The original's source, with the folders that it needs from anywhere else.
    source: Source,
    file_name: String,
}

/// A mutant whose turn is still to come.
pub(super) enum MutantBuild {
    Shared(Box<ProgramUnderTest>),
    Alone,
    Broken,
}

impl MutantSet {
    /// The mutants of a program, or why it has none.
    pub(super) fn of(campaign: &Campaign<'_>, program: usize) -> Result<Result<Self, String>> {
        let mut source = campaign.entrants[program].source.clone();
        let languages = campaign.engine.runner.languages();
        if source.path.is_dir() {
            let mut inside = files::walk(&source.path)?;
            inside.retain(|path| languages.detect(path).is_some());
            match <[PathBuf; 1]>::try_from(inside) {
                Ok([only]) => source.path = only,
                Err(_) => return Ok(Err("it has several source files".into())),
            }
        }
        let language = source.language.as_deref().map_or_else(
            || languages.detect(&source.path),
            |name| languages.find(name),
        );
        let name = language.map_or("", |language| language.name());
        // A language of the user's own, such as `cpp20`, is known by its files.
        let by_extension = || Dialect::of(Languages::builtin().detect(&source.path)?.name());
        let Some(dialect) = Dialect::of(name).or_else(by_extension) else {
            return Ok(Err("only C, C++, Java and Python are mutated".into()));
        };
        let Ok(bytes) = text::read_test(&source.path) else {
            return Ok(Err("it cannot be read".into()));
        };
        if bytes.len() > LONGEST_SOURCE {
            return Ok(Err(format!(
                "it is longer than {} KiB",
                LONGEST_SOURCE >> 10
            )));
        }
        let needed = campaign
            .engine
            .runner
            .dependencies(&source)
            .unwrap_or_default();
        if needed.len() > 1 {
            source.include.extend(
                needed
                    .iter()
                    .filter_map(|path| path.parent())
                    .map(PathBuf::from),
            );
            source.include.dedup();
        }
        source.language = Some(name.to_owned());
        let mutations = Mutations::of(dialect, judge_runner::decode_source(&bytes).0);
        let mut order: Vec<usize> = (0..mutations.mutants.len()).collect();
        order.sort_by_key(|&mutant| mix(mix(campaign.options.seed, program as u64), mutant as u64));
        let file_name = source
            .path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        Ok(Ok(Self {
            program,
            mutations,
            order,
            source,
            file_name,
        }))
    }

    /// Builds what the mutants of `litter` can share, and gives an egg for each, in their order.
    pub(super) fn build_batch(
        &self,
        campaign: &Campaign<'_>,
        rig: &mut Rig,
        litter: &[usize],
    ) -> Result<Vec<MutantBuild>> {
        let mut eggs: Vec<MutantBuild> = litter.iter().map(|_| MutantBuild::Alone).collect();
        let mut set = |mutant: usize, egg: MutantBuild| {
            if let Some(place) = litter.iter().position(|&other| other == mutant) {
                eggs[place] = egg;
            }
        };
        if self.mutations.dialect == Dialect::Python {
            if self.mutations.original().len() <= LONGEST_ARGUMENT
                && let Ok(built) = self
                    .build(
                        campaign,
                        "host",
                        "judge_host.py",
                        PYTHON_HOST,
                        start_for(campaign.problem),
                    )?
                    .1
                && let Some(baseline) =
                    self.baseline(campaign, rig, built, self.mutations.original().to_owned())?
            {
                litter.iter().for_each(|&mutant| {
                    set(
                        mutant,
                        self.shared(&baseline, mutant, self.mutations.source(mutant)),
                    )
                });
            }
            return Ok(eggs);
        }
        let mut groups = vec![
            litter
                .iter()
                .copied()
                .filter(|&mutant| self.mutations.is_switchable(mutant))
                .collect::<Vec<_>>(),
        ];
        for round in 0..MOST_BUILDS {
            groups.retain(|group| group.len() > 1);
            let Some(group) = groups.pop().filter(|_| !campaign.is_over()) else {
                break;
            };
            let schema = self.mutations.schema(&group);
            match self
                .build(
                    campaign,
                    &format!("schema-{}-{round}", litter[0]),
                    &self.file_name,
                    &schema.text,
                    start_for(campaign.problem),
                )?
                .1
            {
                Ok(built) => {
                    if let Some(baseline) = self.baseline(campaign, rig, built, "0".into())? {
                        (1..)
                            .zip(&schema.mutants)
                            .for_each(|(number, &mutant): (usize, _)| {
                                set(mutant, self.shared(&baseline, mutant, number.to_string()))
                            });
                    }
                }
                Err(error) => {
                    let blame = schema.blame(&self.file_name, &error.message);
                    blame
                        .broken
                        .iter()
                        .for_each(|&mutant| set(mutant, MutantBuild::Broken));
                    let mut rest = schema.mutants.clone();
                    rest.retain(|mutant| {
                        !blame.broken.contains(mutant) && !blame.suspect.contains(mutant)
                    });
                    if rest.len() == schema.mutants.len() {
                        groups.push(rest.split_off(rest.len() / 2));
                    }
                    groups.push(rest);
                }
            }
        }
        Ok(eggs)
    }

    /// Builds one mutant by itself. `original` is the control for it.
    pub(super) fn build_alone(
        &self,
        campaign: &Campaign<'_>,
        mutant: usize,
        original: Arc<Baseline>,
    ) -> Result<Option<ProgramUnderTest>> {
        let (source, built) = self.build(
            campaign,
            &mutant.to_string(),
            &self.file_name,
            &self.mutations.source(mutant),
            Start::Cold,
        )?;
        Ok(built.ok().map(|built| ProgramUnderTest {
            id: self.id(mutant),
            variant: Variant {
                built,
                args: Vec::new(),
            },
            baseline: original,
            unwarmed: Some(source),
            false_alarms: 0,
        }))
    }

    /// Why a copy of the source cannot stand for it, if it cannot. Every mutant would then fail.
    pub(super) fn fault_in_copy(
        &self,
        campaign: &Campaign<'_>,
        rig: &mut Rig,
    ) -> Result<Option<String>> {
        let works = match self
            .build(
                campaign,
                "copy",
                &self.file_name,
                self.mutations.original(),
                Start::Cold,
            )?
            .1
        {
            Ok(built) => self.passes(
                campaign,
                rig,
                &Baseline::new(
                    Variant {
                        built,
                        args: Vec::new(),
                    },
                    campaign.suite.len(),
                ),
            )?,
            Err(_) => false,
        };
        Ok((!works).then(|| {
            "an unchanged copy of it, in another folder, does not pass the first test".into()
        }))
    }

    pub(super) fn id(&self, mutant: usize) -> TargetId {
        TargetId {
            program: self.program,
            mutant: Some(mutant),
        }
    }

    fn shared(&self, baseline: &Arc<Baseline>, mutant: usize, argument: String) -> MutantBuild {
        MutantBuild::Shared(Box::new(ProgramUnderTest {
            id: self.id(mutant),
            variant: Variant {
                built: baseline.variant.built.clone(),
                args: vec![argument],
            },
            baseline: Arc::clone(baseline),
            unwarmed: None,
            false_alarms: 0,
        }))
    }

    /// The original inside a shared build, if it still works there.
    fn baseline(
        &self,
        campaign: &Campaign<'_>,
        rig: &mut Rig,
        built: Built,
        argument: String,
    ) -> Result<Option<Arc<Baseline>>> {
        let baseline = Baseline::new(
            Variant {
                built,
                args: vec![argument],
            },
            campaign.suite.len(),
        );
        Ok(self
            .passes(campaign, rig, &baseline)?
            .then(|| Arc::new(baseline)))
    }

    fn passes(&self, campaign: &Campaign<'_>, rig: &mut Rig, baseline: &Baseline) -> Result<bool> {
        Ok(campaign.suite.is_empty()
            || baseline
                .on_test(campaign, rig, 0)?
                .is_none_or(|attempt| attempt.verdict == Verdict::Accepted))
    }

    fn build(
        &self,
        campaign: &Campaign<'_>,
        folder: &str,
        name: &str,
        text: &str,
        start: Start,
    ) -> Result<(Source, Result<Built, CompileError>)> {
        let mut source = self.source.clone();
        source.path = campaign
            .scratch
            .path()
            .join(self.program.to_string())
            .join(folder)
            .join(name);
        files::replace(&source.path, text.as_bytes())?;
        let built = campaign
            .engine
            .build_solution(campaign.problem, &source, start)?;
        Ok((source, built))
    }
}
