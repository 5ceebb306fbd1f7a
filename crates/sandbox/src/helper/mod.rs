//! The two processes that serve one sandbox: the supervisor, and the helper that it forks.

mod files;
mod footprint;
mod meter;
mod monitor;
mod process_tree;
mod server;
mod signals;
mod spawn;
mod supervisor;

pub(crate) use signals::unblock as unblock_signals;

/// What process listings call the supervisor and the helper.
pub(crate) const NAME: &str = "judge-sandbox";

/// The variable that tells this executable that it was started to be a supervisor.
pub(crate) const HELPER_VARIABLE: &str = "JUDGE_SANDBOX_HELPER";

/// If this process was started to serve a sandbox, does so and exits. Otherwise returns at once.
///
/// Call it first in `main`. Executables whose `main` is not their own, such as tests, need do
/// nothing: the loader calls it too.
pub fn serve_if_helper() {
    if std::env::var_os(HELPER_VARIABLE).is_some() {
        supervisor::exit(supervisor::supervise().is_ok());
    }
}

#[used]
// SAFETY: the section holds the functions to call before `main`, and this is such a function.
#[unsafe(link_section = ".init_array")]
static BEFORE_MAIN: extern "C" fn() = {
    extern "C" fn before_main() {
        serve_if_helper();
    }
    before_main
};
