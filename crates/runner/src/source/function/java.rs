//! A Java function is found by reflection, so its source needs only its imports and a class.

use std::path::{Path, PathBuf};

use judge_analysis::function::Definitions;

use crate::call::JAVA_IMPORTS;
use crate::source::tree::SourceTree;

const CALLER: &str = include_str!("../../../callers/java/JudgeCaller.java");
/// The class that is put around methods that have none.
const CLASS: &str = "Solution";

/// Adds what a site would supply, and gives each function the full name of its class.
pub(super) fn complete(tree: &mut SourceTree<'_>, place: &Path, definitions: &mut Definitions) {
    let (package, after_package) = definitions.package.clone().unwrap_or_default();
    let mut edits = vec![(after_package..after_package, JAVA_IMPORTS.to_owned())];
    // A brace too many also leaves methods outside their class.
    let has_class = !tree.files[place].outline.classes.is_empty();
    let bare = definitions
        .bare_methods
        .filter(|_| !(definitions.is_broken && has_class));
    if let Some(start) = bare {
        let end = tree.files[place].bytes.len();
        edits.extend([
            (start..start, format!("class {CLASS} {{ ")),
            (end..end, "\n}\n".into()),
        ]);
    }
    tree.edit(place, edits);
    for function in &mut definitions.functions {
        function.owners.splice(..0, bare.map(|_| CLASS.to_owned()));
        if let Some(outermost) = function.owners.first_mut().filter(|_| !package.is_empty()) {
            outermost.insert_str(0, &format!("{package}."));
        }
    }
}

pub(super) fn attach(tree: &mut SourceTree<'_>) -> PathBuf {
    let place = tree.base.join("JudgeCaller.java");
    tree.add_generated(place.clone(), CALLER, &[]);
    place
}
