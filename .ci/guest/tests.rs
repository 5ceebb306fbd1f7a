//! The tests of the binary that .ci/vm runs in its guest. Apart from the rest, they build in seconds.

#[path = "../../crates/judge/tests/cli"]
mod cli {
    mod isolation {
        mod arena;
        mod misbehaving;
        #[expect(dead_code, reason = "the other tests use the rest")]
        mod rig;
    }
    mod released_suites;
    #[expect(dead_code, reason = "the other tests use the rest")]
    pub(crate) mod support;
}

use cli::support;
