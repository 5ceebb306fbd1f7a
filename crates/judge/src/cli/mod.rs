//! The flags that several commands share.

mod flags;
mod function;
mod overlays;
mod sheets;
mod similarity;

pub(crate) use flags::{
    BuildFlags, Color, GlobalFlags, OutputFlags, ProblemFlag, ProblemsFlag, Seed,
};
pub(crate) use function::FunctionFlags;
pub(crate) use overlays::{
    CheckFlags, InputFlags, InteractorFlags, LimitFlags, Overlay, ReferenceFlag,
};
pub(crate) use sheets::SheetFlags;
pub(crate) use similarity::SimilarityFlags;
