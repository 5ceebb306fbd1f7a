//! Go's build cache. Since Go 1.20 the standard library comes uncompiled, which would cost every
//! build many seconds.
//!
//! The common packages are compiled once, and each build gets a copy of the result: no build can
//! write to another's.

use std::ffi::OsString;
use std::fs;
use std::io;
use std::path::Path;

use tempfile::TempDir;

use super::compiler::{BuildContext, CompilerSandbox};
use crate::RunnerError;
use crate::key::Key;
use crate::language::Family;

/// Sets up a Go build; its cache lasts as long as the folder that is returned.
pub(super) fn prepare(
    context: BuildContext<'_>,
    draft: &Path,
    sandbox: &mut CompilerSandbox<'_>,
) -> Result<Option<TempDir>, RunnerError> {
    if context.language.family != Family::Go {
        return Ok(None);
    }
    let cache = context.runner.cache();
    let cache_error = |cause| cache.failure(cause);
    let packages = include_str!("common_packages.go");
    let key = Key::of("go").add(context.toolchain).add(packages).finish();
    let common = cache.get_or_compile(&key, |common| {
        fs::write(common.join("common.go"), packages).map_err(cache_error)?;
        let mut sandbox = context.open_sandbox(common, common, &[])?;
        sandbox
            .env
            .extend(environment(context, &common.join("cache")));
        let words = ["build", "-o", "/dev/null", "common.go"].map(OsString::from);
        sandbox.run([&[context.toolchain.tool.path.clone().into()], &words[..]].concat())
    })?;
    let own = tempfile::tempdir_in(draft).map_err(cache_error)?;
    // Without the common packages a build is only slower, and says for itself what is wrong.
    if let Ok(common) = common {
        copy(&common.path().join("cache"), own.path()).map_err(cache_error)?;
    }
    sandbox.env.extend(environment(context, own.path()));
    Ok(Some(own))
}

fn environment(context: BuildContext<'_>, cache: &Path) -> Vec<(OsString, OsString)> {
    let fixed = [
        ("GO111MODULE", "off"),
        ("CGO_ENABLED", "0"),
        ("GOTOOLCHAIN", "local"),
        ("GOMAXPROCS", "2"),
    ];
    let mut environment = Vec::from(fixed.map(|(name, value)| (name.into(), value.into())));
    environment.push(("GOCACHE".into(), cache.into()));
    environment.push(("GOROOT".into(), context.toolchain.tool.home.clone().into()));
    environment
}

fn copy(from: &Path, to: &Path) -> io::Result<()> {
    for child in fs::read_dir(from)? {
        let child = child?;
        let target = to.join(child.file_name());
        if child.file_type()?.is_dir() {
            fs::create_dir(&target)?;
            copy(&child.path(), &target)?;
        } else {
            fs::copy(child.path(), target)?;
        }
    }
    Ok(())
}
