//! A C or C++ function is called from a unit that includes its source, so that a static one can be
//! reached, and its types mean what they do there.

use std::path::{Path, PathBuf};

use judge_analysis::Dialect;
use judge_analysis::function::{Function, NativeType, Parameter};

use super::{Files, overloads};
use crate::call::{Callable, Form};
use crate::source::tree::{Provenance, SourceTree};
use crate::source::{driver, main_file, paths};

const HEADERS: [(&str, &str); 4] = [
    (
        "judge_caller.h",
        include_str!("../../../callers/native/judge_caller.h"),
    ),
    (
        "judge_values.h",
        include_str!("../../../callers/native/judge_values.h"),
    ),
    (
        "judge_objects.h",
        include_str!("../../../callers/native/judge_objects.h"),
    ),
    (
        "judge_prelude.h",
        include_str!("../../../callers/native/judge_prelude.h"),
    ),
];
/// The caller has a slot for each, and for the result.
const MAX_PARAMETERS: usize = 32;
/// Defined when a source is compiled a second time. It then gets the usual headers if it did not
/// have them, and the other way round.
pub(crate) const SECOND_TRY: &str = "JUDGE_SECOND_TRY";

/// Lists the ways to call the wanted functions, and gives the code that does so.
pub(super) fn forms(callable: &mut Callable) -> String {
    let is_cpp = callable.dialect == Dialect::Cpp;
    let mut calls = String::new();
    for wanted in &mut callable.wanted {
        for function in &wanted.overloads {
            if let Some(obstacle) = obstacle(function) {
                wanted.absence = format!("`{}` cannot be called: {obstacle}", function.name);
                continue;
            }
            let is_alone = wanted.overloads.len() == 1 && function.type_parameters.is_empty();
            let optional = function
                .parameters
                .iter()
                .filter(|it| it.is_optional)
                .count();
            for left_out in (0..=optional).rev() {
                let mut function = function.clone();
                function
                    .parameters
                    .truncate(function.parameters.len() - left_out);
                calls += &call_of(&function, callable.forms.len(), is_cpp, is_alone);
                callable.forms.push(Form { function });
            }
        }
    }
    calls
}

pub(super) fn attach(
    tree: &mut SourceTree<'_>,
    files: &Files,
    callable: &Callable,
    calls: &str,
) -> PathBuf {
    let is_cpp = callable.dialect == Dialect::Cpp;
    // With none found, the source is still compiled, for its errors.
    let is_holder = |it: &&(PathBuf, _)| {
        callable.forms.is_empty() && it.0 == files[0].0
            || callable
                .wanted
                .iter()
                .any(|wanted| !overloads(&it.1, &wanted.name).is_empty())
    };
    let mut included = Vec::from_iter(
        files
            .iter()
            .filter(is_holder)
            .map(|(place, _)| outermost(tree, place)),
    );
    included.sort();
    included.dedup();
    let has_includes = files.iter().any(|(_, it)| it.has_imports);
    let opens_with_stdcxx = is_cpp
        && (!has_includes
            || included
                .first()
                .is_some_and(|it| tree.files[it].outline.opens_with_stdcxx));

    let mains = tree.files.iter().filter(|(_, file)| file.outline.has_main);
    let mains = Vec::from_iter(mains.map(|(place, _)| place.clone()));
    driver::rename_mains(tree, &mains);
    let included = Vec::from_iter(
        included
            .iter()
            .enumerate()
            .map(|(index, place)| includable(tree, place, index)),
    );
    let mut lines =
        Vec::from_iter(opens_with_stdcxx.then(|| "#include <bits/stdc++.h>".to_owned()));
    lines.push("#include \"judge_caller.h\"".into());
    lines.push(format!(
        "#{} {SECOND_TRY}",
        if has_includes { "ifdef" } else { "ifndef" }
    ));
    lines.extend(["#include \"judge_prelude.h\"".into(), "#endif".into()]);
    lines.extend(included.iter().map(|path| format!("#include \"{path}\"")));
    lines.push("#include \"judge_calls.h\"\n".into());

    let main = tree.base.join(if is_cpp {
        "judge_call.cpp"
    } else {
        "judge_call.c"
    });
    tree.add_generated(main.clone(), &lines.join("\n"), &included);
    let calls = format!("#pragma GCC system_header\nJUDGE_FORMS {{\n{calls}}}\n");
    for (name, text) in HEADERS
        .into_iter()
        .chain([("judge_calls.h", calls.as_str())])
    {
        let place = tree.base.join(name);
        tree.add_generated(place.clone(), text, &[]);
        tree.files
            .entry(place)
            .and_modify(|file| file.is_unit = false);
    }
    main
}

/// The unit that a file is compiled as part of.
fn outermost(tree: &SourceTree<'_>, place: &Path) -> PathBuf {
    let used = tree.used();
    let reaches = |unit: &&PathBuf| main_file::reachable(unit, |it| tree.uses(it)).contains(&place);
    let units = tree.units_of(Provenance::Submitted);
    let mut units = units.iter().filter(|it| !used.contains(it.as_path()));
    units
        .find(reaches)
        .map_or(place, PathBuf::as_path)
        .to_owned()
}

/// The path by which to include a file. One whose name would end the quotes is moved.
fn includable(tree: &mut SourceTree<'_>, place: &Path, index: usize) -> String {
    let path = paths::relative(&tree.base, place);
    if !path.contains(['"', '\n', '\r', '\\', '?']) {
        return path.trim_start_matches("./").to_owned();
    }
    let name = format!("judge_source_{index}.c");
    let file = tree.files.remove(place);
    tree.files
        .extend(file.map(|file| (tree.base.join(&name), file)));
    name
}

/// Why no test can call this function, if none can.
fn obstacle(function: &Function) -> Option<String> {
    let is_usable = |native: &NativeType| {
        let has_fixed_rows = native.levels.iter().skip(1).any(Option::is_some);
        !native.is_opaque && native.levels.len() <= if has_fixed_rows { 2 } else { 3 }
    };
    let usable = "numbers, booleans, strings, and arrays or containers of them";
    let unusable = function
        .parameters
        .iter()
        .find(|it| !is_usable(&it.native) || it.text.contains("..."));
    if function.is_private {
        Some("it is private; put `public:` before it".into())
    } else if function.parameters.len() > MAX_PARAMETERS {
        Some(format!("it has more than {MAX_PARAMETERS} parameters"))
    } else if let Some(parameter) = unusable {
        Some(format!(
            "it takes `{}`, and a test can give only {usable}",
            parameter.text
        ))
    } else {
        (!is_usable(&function.result)).then(|| {
            format!(
                "it returns `{}`, and a test can take only {usable}",
                function.result.base
            )
        })
    }
}

/// The code of one form, in the macros of `judge_caller.h`. `is_alone` says that its name means no
/// other function.
fn call_of(function: &Function, form: usize, is_cpp: bool, is_alone: bool) -> String {
    let owner = String::from_iter(function.owners.iter().map(|it| format!("::{it}")));
    let mut name = if is_cpp {
        format!("{owner}::{}", function.name)
    } else {
        function.name.clone()
    };
    let mut lines = Vec::from_iter(
        function
            .type_parameters
            .iter()
            .map(|it| format!("typedef judge_long {it}")),
    );
    if !function.is_method && !owner.is_empty() {
        lines.push(format!("using namespace {owner}"));
    }
    let mut arguments = Vec::new();
    for (index, parameter) in function.parameters.iter().enumerate() {
        let base = match function.is_method && is_alone {
            true => format!("JUDGE_PARAMETER({index}, {name})"),
            false => parameter.native.base.clone(),
        };
        let (take, argument) = parameter_code(function, parameter, index, is_cpp);
        lines.extend([format!("typedef {base} judge_type_{index}"), take]);
        arguments.push(argument);
    }
    if function.is_method && !function.is_static {
        lines.push(format!("static {owner} judge_object"));
        name = format!("judge_object.{}", function.name);
    }
    // In parentheses, a name is no macro, and a comma stays inside a macro's argument.
    let call = format!("(({name})({}))", arguments.join(", "));
    let depth = function.result.levels.len();
    lines.push(match depth {
        0 if function.returns_nothing => format!("JUDGE_CALL({call})"),
        0 => format!("JUDGE_CALL_FOR({call}, 0, judge_result, &judge_result)"),
        _ => format!(
            "JUDGE_CALL_FOR({call}, {depth}, {}judge_result, judge_result)",
            "*".repeat(depth)
        ),
    });
    format!("if (judge_form == {form}) {{\n{};\n}}\n", lines.join(";\n"))
}

/// The statement that fills a parameter's slot, and the expression that passes it.
fn parameter_code(
    function: &Function,
    parameter: &Parameter,
    index: usize,
    is_cpp: bool,
) -> (String, String) {
    let native = &parameter.native;
    let is_variable = |bound: &str| {
        let mut words = bound.split(|c: char| !c.is_alphanumeric() && c != '_');
        bound == "*"
            || words.any(|word| {
                !word.is_empty() && function.parameters.iter().any(|it| it.name == word)
            })
    };
    let bound = |level: usize| native.levels.get(level).and_then(Option::as_deref);
    let least = bound(0).filter(|it| !is_variable(it)).unwrap_or("0");
    let width = bound(1).map_or("0", |it| {
        if is_variable(it) {
            "JUDGE_ANY_WIDTH"
        } else {
            it
        }
    });
    let depth = native.levels.len();
    let take = format!("JUDGE_TAKE(judge_type_{index}, {depth}, ({width}), ({least}))");
    let base = format!(
        "{}judge_type_{index}",
        if native.is_const { "const " } else { "" }
    );
    let cast = match depth {
        0 => format!("*(judge_type_{index} *)"),
        _ if !is_cpp => String::new(),
        _ if bound(1).is_some() => format!("({base} (*)[{width}])"),
        _ => format!("({base} {})", "*".repeat(depth)),
    };
    (take, format!("{cast}JUDGE_AT({index})"))
}
