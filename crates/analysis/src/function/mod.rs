//! The functions that a source defines, and what must be known to call one from outside.
//!
//! All of it is read from the syntax alone. Whether a source is valid is left to its compiler.

mod effects;
mod native;
mod top_level;

use crate::names::{Names, implied_import, scopes_around};
use crate::syntax::{Dialect, Node, Syntax};
use effects::Effects;
pub use native::NativeType;
pub use top_level::{Statement, StatementKind};

/// The definition of a function or a method.
#[derive(Clone, Debug, Default)]
pub struct Function {
    /// Its own name.
    pub name: String,
    /// The namespaces and classes around it, the outermost first.
    pub owners: Vec<String>,
    /// Whether the innermost of them is a class.
    pub is_method: bool,
    /// Whether it is a method that needs no object.
    pub is_static: bool,
    /// Whether it is a C++ method that only its class may call.
    pub is_private: bool,
    /// The function that it is hidden in, if any.
    pub inside: Option<String>,
    /// The type parameters of a C++ template.
    pub type_parameters: Vec<String>,
    /// Without `self`.
    pub parameters: Vec<Parameter>,
    /// In C and C++, the type that it returns.
    pub result: NativeType,
    /// Whether it is `void`, or has no `return` with a value.
    pub returns_nothing: bool,
}

/// A parameter of a [`Function`].
#[derive(Clone, Debug, Default)]
pub struct Parameter {
    /// It is empty for a pattern, or where the source gives none.
    pub name: String,
    /// As the source declares it.
    pub text: String,
    /// In C and C++, its type.
    pub native: NativeType,
    /// Whether a call may leave it out.
    pub is_optional: bool,
    /// Whether the function has code that may change what it refers to.
    pub may_change: bool,
    /// Whether the function uses it as `*p` and in no other way.
    pub points_at_one: bool,
}

/// What one source offers to a caller.
#[derive(Debug, Default)]
pub struct Definitions {
    /// In the order of the source.
    pub functions: Vec<Function>,
    /// The wanted names that a script binds in some other way, as by an import.
    pub also_bound: Vec<String>,
    /// The top-level statements of a script.
    pub statements: Vec<Statement>,
    /// The free names of a Python source that have a usual import, each as its module and perhaps
    /// its name there.
    pub implied_imports: Vec<&'static [&'static str]>,
    /// A Java source's package, and the offset at which its line ends.
    pub package: Option<(String, usize)>,
    /// Where a Java source's methods start, if it has no class around them.
    pub bare_methods: Option<usize>,
    /// Whether it has an `#include`, or JavaScript's `import` or `export`.
    pub has_imports: bool,
    /// Whether any of it failed to parse, so that a function may have been missed.
    pub is_broken: bool,
}

impl Definitions {
    /// Reads a source in which the functions named `wanted` are to be called.
    pub fn of(dialect: Dialect, text: &str, wanted: &[String]) -> Self {
        let syntax = Syntax::parse(dialect, text);
        let Some(root) = syntax.root() else {
            return Self::default();
        };
        let names = Names::of(&syntax);
        let named = Vec::from_iter(syntax.all().filter_map(|it| Some((name_of(it)?, it))));
        let effects = Effects::new(dialect, &named);
        let typedefs = native::Typedefs::of(&syntax);
        let functions = Vec::from_iter(named.iter().map(|&(name, node)| {
            let mut function = outline(name, node);
            if wanted.contains(&function.name) {
                function.parameters = parameters(node, &function, dialect, &typedefs);
                if dialect.is_native() {
                    native::complete(&mut function, node, &typedefs);
                }
                effects.describe(node, &mut function);
            }
            function
        }));
        let is_bound = |name: &&String| dialect.is_script() && !names.global(name).is_empty();
        let package = root
            .children()
            .find(|it| it.kind() == "package_declaration");
        let is_header = |it: &Node<'_>| it.is(&["package_declaration", "import_declaration"]);
        let is_bare = root.children().any(|it| it.kind() == "method_declaration");
        let has_imports =
            |it: Node<'_>| it.is(&["preproc_include", "import_statement", "export_statement"]);
        Self {
            also_bound: wanted.iter().filter(is_bound).cloned().collect(),
            statements: top_level::statements(&syntax, &names, &functions, wanted),
            implied_imports: implied_imports(&syntax, &names),
            package: package.and_then(|it| {
                let path = it.children().find_map(Node::path)?;
                let parts = Vec::from_iter(path.into_iter().map(Node::text));
                Some((parts.join("."), it.range().end))
            }),
            bare_methods: (root.children().find(|it| is_bare && !is_header(it)))
                .map(|it| it.range().start),
            has_imports: syntax.all().any(has_imports),
            is_broken: root.is_broken(),
            functions,
        }
    }
}

/// The name that a function is defined under, or assigned to.
fn name_of(function: Node<'_>) -> Option<Node<'_>> {
    if !function.is_callable() || function.kind() == "constructor_declaration" {
        return None;
    }
    let holder = function.parent()?;
    let name = match holder.kind() {
        "variable_declarator"
        | "field_definition"
        | "pair"
        | "assignment"
        | "assignment_expression" => holder.children().next()?,
        // A C++ lambda that initialises a variable.
        "init_declarator" => holder.declared(),
        _ if function.kind() == "lambda_expression" => return None,
        _ => function.declared(),
    };
    name.path()?.pop()
}

/// Where a function stands, which is all that matters of one that is not wanted.
fn outline<'a>(name: Node<'a>, node: Node<'a>) -> Function {
    let is_owner = |it: &Node<'_>| it.is_class() || it.kind() == "namespace_definition";
    let named = |it: Node<'a>| it.field("name").or_else(|| it.parent()?.field("name"));
    let around = Vec::from_iter(node.ancestors().filter(is_owner));
    let mut owners = Vec::from_iter(around.iter().rev().filter_map(|&it| named(it)));
    let mut is_method = around.first().is_some_and(|it| it.is_class());
    // `int Solution::f() {}` and `Solution.prototype.f = function () {}`.
    let qualifiers = name.owner().and_then(Node::path).unwrap_or_default();
    if qualifiers.last().is_some_and(|it| it.text() != "exports") {
        is_method = true;
        owners.extend(qualifiers.iter().filter(|it| it.text() != "prototype"));
    }
    let decorators = node
        .parent()
        .filter(|it| it.kind() == "decorated_definition");
    let marks = node
        .tokens()
        .chain(decorators.into_iter().flat_map(Node::tokens));
    let mut marks = marks.filter(|it| it.role().is_empty() && *it != node);
    let outer = scopes_around(node).find(|it| it.is_callable());
    Function {
        name: name.text().to_owned(),
        owners: owners.iter().map(|it| it.text().to_owned()).collect(),
        is_method,
        is_static: is_method && marks.any(|it| it.text().contains("static")),
        inside: outer.map(|it| name_of(it).map_or("", Node::text).to_owned()),
        ..Function::default()
    }
}

fn parameter_nodes(function: Node<'_>) -> Vec<Node<'_>> {
    let declarators = std::iter::successors(Some(function), |it| match it.kind() {
        "reference_declarator" => it.children().next(),
        _ => it.field("declarator"),
    });
    let list = declarators.filter_map(|it| it.field("parameters")).last();
    let listed = list.into_iter().flat_map(Node::children);
    let is_parameter = |it: &Node<'_>| it.text() != "void" && !it.kind().ends_with("_separator");
    listed
        .chain(function.field("parameter"))
        .filter(is_parameter)
        .collect()
}

fn is_variadic(parameter: Node<'_>) -> bool {
    parameter.text().starts_with('*') || parameter.text().contains("...")
}

fn has_default(parameter: Node<'_>) -> bool {
    parameter.tokens().any(|it| it.kind() == "=")
}

/// Whether a function can be called with this many arguments.
pub(crate) fn takes(function: Node<'_>, count: usize) -> bool {
    let parameters = parameter_nodes(function);
    // A default may stand in a declaration elsewhere, so fewer arguments prove nothing.
    count <= parameters.len() || parameters.into_iter().any(is_variadic)
}

fn parameters(
    node: Node<'_>,
    function: &Function,
    dialect: Dialect,
    typedefs: &native::Typedefs<'_>,
) -> Vec<Parameter> {
    let has_self = dialect == Dialect::Python && function.is_method && !function.is_static;
    let parameter = |node: Node<'_>| {
        let declared = Some(node.declared()).filter(|it| it.is_name());
        let name = match dialect {
            Dialect::C | Dialect::Cpp => declared,
            _ => declared.or_else(|| node.descendants().find(|it| it.kind() == "identifier")),
        };
        Parameter {
            name: name.map_or("", Node::text).to_owned(),
            text: Vec::from_iter(node.text().split_whitespace()).join(" "),
            native: match dialect.is_native() {
                true => NativeType::of(node, typedefs),
                false => NativeType::default(),
            },
            is_optional: has_default(node) || is_variadic(node),
            ..Parameter::default()
        }
    };
    let nodes = parameter_nodes(node).into_iter().skip(has_self.into());
    nodes.map(parameter).collect()
}

fn implied_imports<'a>(syntax: &'a Syntax<'a>, names: &Names<'a>) -> Vec<&'static [&'static str]> {
    // Annotations are not evaluated, and importing `typing` for them would double the start.
    let is_unrun = |it: Node<'_>| it.kind() == "type" || it.kind().contains("import");
    let mut imports = Vec::new();
    for name in syntax.all().filter(|_| syntax.dialect == Dialect::Python) {
        if let Some(path) = implied_import(name.text()).filter(|_| name.is_name())
            && names.is_reference(name)
            && names.visible(name).is_empty()
            && !name.ancestors().any(is_unrun)
        {
            // `bisect(a, x)` is the function, and `bisect.bisect(a, x)` the module.
            let is_function = name.text() == "bisect" && name.call().is_some();
            imports.push(if is_function {
                &["bisect", "bisect"]
            } else {
                path
            });
        }
    }
    imports.sort_unstable();
    imports.dedup();
    imports
}
