//! What a student is told about a function that cannot be called, or that returns nothing.
//!
//! None of it quotes an argument, since the test may be secret.

use judge_analysis::Dialect;
use judge_analysis::function::{Function, Parameter};
use judge_value::Value;

use super::Request;

/// Put before a Java source, on its first line, so that no line moves.
pub(crate) const JAVA_IMPORTS: &str = "import java.util.*; import java.util.function.*; import java.util.stream.*; import java.math.*; ";

/// Why a source with these functions offers none called `name`.
pub(crate) fn missing(name: &str, functions: &[&Function]) -> String {
    if let Some(outer) = functions
        .iter()
        .find_map(|it| it.inside.as_ref().filter(|_| it.name == name))
    {
        return format!(
            "the function `{name}` is defined inside `{outer}`, so it cannot be called; move it out"
        );
    }
    let mut others = Vec::new();
    for function in functions
        .iter()
        .filter(|it| it.inside.is_none() && it.name != "main")
    {
        let other = format!("`{}`", function.name);
        if function.name == name {
            return format!("the function `{name}` does not exist once its file has been run");
        } else if others.len() < 8 && !others.contains(&other) {
            others.push(other);
        }
    }
    match others.is_empty() {
        true => format!(
            "there is no function named `{name}`; the tests call it, so define it and return the answer"
        ),
        false => format!(
            "there is no function named `{name}`; the source defines {}",
            others.join(", ")
        ),
    }
}

fn signature(function: &Function) -> String {
    let parameters = Vec::from_iter(function.parameters.iter().map(|it| it.text.as_str()));
    format!("{}({})", function.name, parameters.join(", "))
}

fn arguments(count: usize) -> String {
    format!("{count} argument{}", if count == 1 { "" } else { "s" })
}

fn wrong_count(request: &Request<'_>) -> String {
    let (name, given) = (&request.wanted.name, request.called.call.arguments.len());
    let kinds = Vec::from_iter(
        request
            .called
            .call
            .arguments
            .iter()
            .take(8)
            .map(Value::kind),
    );
    let given = match given {
        0 => arguments(0),
        _ => format!("{} ({})", arguments(given), kinds.join(", ")),
    };
    match request.function() {
        Some(function) => format!(
            "wrong signature: the test calls `{name}` with {given}, but it is defined as `{}`",
            signature(function)
        ),
        None => format!("wrong signature: `{name}` cannot be called with {given}"),
    }
}

/// The sentence for a reply that is no result.
pub(super) fn refusal(request: &Request<'_>, word: &str, rest: &str) -> String {
    let (wanted, forms) = (request.wanted, &request.callable.forms);
    let is_native = request.callable.dialect.is_native();
    let has_form = forms.iter().any(|form| form.function.name == wanted.name);
    let numbers = Vec::from_iter(rest.split(' ').filter_map(|it| it.parse::<usize>().ok()));
    match (word, &numbers[..]) {
        ("missing", _) => wanted.absence.clone(),
        ("count", _) if is_native && !has_form => wanted.absence.clone(),
        ("object", _) => format!(
            "`{}` is not static, and its class has no constructor without parameters",
            wanted.name
        ),
        ("misfit", &[form, index]) => {
            let plan = request.plans.iter().find(|plan| plan.form == form);
            let function = plan
                .map(|plan| &forms[plan.form].function)
                .or(request.function());
            let argument = plan.map_or(Some(index), |plan| plan.argument_of(index));
            let value = argument.and_then(|at| request.called.call.arguments.get(at));
            let parameter = function.and_then(|it| it.parameters.get(index));
            parameter.map_or_else(
                || wrong_count(request),
                |it| misfit(&wanted.name, it, value),
            )
        }
        _ => wrong_count(request),
    }
}

fn misfit(function: &str, parameter: &Parameter, value: Option<&Value>) -> String {
    let given = match value {
        Some(Value::Integer(_) | Value::BigInteger(_)) => "this integer".to_owned(),
        Some(value) => match value.items().and_then(<[_]>::first) {
            Some(first) => format!(
                "this test's argument, {} whose first item is {}",
                value.kind(),
                first.kind()
            ),
            None => value.kind().to_owned(),
        },
        None => "the length of its array".to_owned(),
    };
    format!(
        "wrong signature: the parameter `{}` of `{function}` cannot hold {given}",
        parameter.text
    )
}

/// The likely cause of a wrong result.
pub(super) fn hint(request: &Request<'_>, is_nothing: bool, has_printed: bool) -> Option<String> {
    let (name, function) = (&request.wanted.name, request.function());
    let given = request.called.call.arguments.len();
    // JavaScript calls a function whatever its parameters are.
    let takes_them = |it: &Function| {
        let optional = it.parameters.iter().filter(|it| it.is_optional).count();
        it.parameters.len() == given || optional > 0 && it.parameters.len() - optional <= given
    };
    if is_nothing && has_printed {
        Some(format!(
            "`{name}` prints its answer, but must return it: use `return` in place of printing"
        ))
    } else if request.called.in_place && has_printed {
        Some(format!(
            "`{name}` returns nothing, so its argument is judged: if it prints its answer, it must return it instead"
        ))
    } else if request.callable.dialect == Dialect::JavaScript
        && function.is_some_and(|it| !takes_them(it))
    {
        Some(wrong_count(request))
    } else if is_nothing && function.is_some_and(|it| it.returns_nothing) {
        Some(format!(
            "`{name}` returns nothing and changes no argument: it must `return` its answer"
        ))
    } else {
        None
    }
}

/// A compiler's or a runtime's messages without the lines that are about the caller.
pub(crate) fn without_caller(messages: &str) -> String {
    const OURS: &[&str] = &["judge_call", "judge.call.", "\"__main__.py\""];
    const BETWEEN: &[&str] = &["/jdk.internal.reflect.", "/java.lang.reflect.Method.invoke"];
    let (mut kept, mut is_in_frame) = (String::new(), false);
    let mut shift = 0;
    for line in messages.split_inclusive('\n') {
        // The mark under a quoted line moves back with it.
        let line = line.strip_prefix(&" ".repeat(shift)).unwrap_or(line);
        shift = if line.contains(JAVA_IMPORTS) {
            JAVA_IMPORTS.len()
        } else {
            0
        };
        let start = line.trim_start();
        let is_trace = ["at ", "File \"", "from ", "In file included from ", "#"]
            .iter()
            .any(|it| start.starts_with(it));
        let is_ours = is_trace && OURS.iter().chain(BETWEEN).any(|it| line.contains(it));
        // Python quotes a frame's code under it.
        is_in_frame =
            is_ours && start.starts_with("File") || is_in_frame && line.starts_with("    ");
        if !is_ours && !is_in_frame {
            kept.push_str(&line.replace(JAVA_IMPORTS, ""));
        }
    }
    kept
}
