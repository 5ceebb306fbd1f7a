//! Finds where a submission uses what an assignment forbids.
//!
//! A *rule* is a name, perhaps with dots: `sorted`, `math.sqrt`, `string.h`, `while`. An *offence*
//! is a keyword or an operator with that spelling, an import or include of it, or a use of a name
//! that means it. What the submission itself defines under that name is none, and nor is a comment
//! or a string.
//!
//! Types are not known, so `x.sort()` offends against `sort` whatever `x` is, unless the submission
//! has a method of that name which this call may mean.

use std::collections::HashSet;

use crate::function::takes;
use crate::names::{Binding, Meaning, Names, implied_import, scopes_around};
use crate::syntax::{DEEPEST, Dialect, Node, Syntax, line_at, words};

/// Owners that a rule or a source may leave out.
const UNSPOKEN: &[&str] = &["std", "builtins", "__builtins__", "globalThis", "prototype"];
/// Packages whose classes a Java source may use without an import.
const JAVA_PACKAGES: &[&str] = &["java.lang", "java.util", "java.util.stream", "java.math"];
/// In a script, `list.sort` is the method `sort` of anything that is not the submission's own.
const SCRIPT_TYPES: &[&str] = &[
    "list", "str", "dict", "set", "tuple", "int", "Array", "String",
];

/// One file of a submission.
pub struct File<'a> {
    /// The name that an import of it would use.
    pub stem: &'a str,
    /// Its source.
    pub text: &'a str,
}

/// A use of something forbidden.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Offence {
    /// The index of its file.
    pub file: usize,
    /// From 1.
    pub line: usize,
    /// What is wrong, as the end of a sentence: "`sorted` is forbidden".
    pub reason: String,
}

struct Rule<'a> {
    written: &'a str,
    /// Without the brackets of `sorted()` and `<math.h>`.
    bare: &'a str,
    path: Vec<&'a str>,
}

impl<'a> Rule<'a> {
    fn new(written: &'a str) -> Self {
        let bare = written.trim().trim_end_matches("()");
        let header = bare.strip_prefix('<').and_then(|it| it.strip_suffix('>'));
        let bare = header.unwrap_or(bare);
        let parts = bare.split(['.', ':']);
        let path = parts.filter(|it| !it.is_empty() && !UNSPOKEN.contains(it));
        Self {
            written,
            bare,
            path: path.collect(),
        }
    }

    fn is_in(&self, path: &[&str]) -> bool {
        let path = Vec::from_iter(path.iter().copied().filter(|it| !UNSPOKEN.contains(it)));
        !self.path.is_empty() && path.windows(self.path.len()).any(|run| run == self.path)
    }

    /// `math`, `math.h` and `cmath` are one header, but C++ has both `string` and `string.h`.
    fn is_header(&self, header: &str, dialect: Dialect) -> bool {
        let is_in_c = |c: &str, cpp: &str| {
            c.strip_suffix(".h")
                .is_some_and(|stem| cpp.strip_prefix('c') == Some(stem))
        };
        let as_c_header = format!("{}.h", self.bare);
        let is_stem = header == as_c_header || is_in_c(&as_c_header, header);
        header == self.bare
            || is_in_c(header, self.bare)
            || is_in_c(self.bare, header)
            || is_stem && (dialect == Dialect::C || self.bare != "string")
    }
}

/// The first offence against each rule in each file, in the order of the source.
pub fn offences(dialect: Dialect, files: &[File<'_>], forbidden: &[String]) -> Vec<Offence> {
    let trees = Vec::from_iter(files.iter().map(|file| Syntax::parse(dialect, file.text)));
    let names = Vec::from_iter(trees.iter().map(Names::of));
    let own = Definitions::of(files, &names);
    let mut offences = Vec::new();
    for (file, (syntax, names)) in trees.iter().zip(&names).enumerate() {
        let mut add = |offset, reason| {
            let line = line_at(syntax.text, offset);
            offences.push(Offence { file, line, reason });
        };
        if let Some(offset) = syntax.cut {
            let reason = format!("code that is nested over {DEEPEST} deep cannot be checked");
            add(offset, reason);
        }
        for written in forbidden {
            let search = Search {
                rule: &Rule::new(written),
                syntax,
                names,
                own: &own,
            };
            if let Some(node) = search.first() {
                add(node.range().start, search.describe(node));
            }
        }
    }
    offences.sort();
    offences
}

/// What the files of a submission define for each other.
#[derive(Default)]
struct Definitions<'a> {
    modules: HashSet<&'a str>,
    classes: HashSet<&'a str>,
    methods: HashSet<&'a str>,
    globals: HashSet<&'a str>,
}

impl<'a> Definitions<'a> {
    fn of(files: &[File<'a>], names: &[Names<'a>]) -> Self {
        let mut own = Self::default();
        // A lone `heapq.py` that imports `heapq` gets the library's.
        let stems = files.iter().map(|file| file.stem);
        own.modules.extend(stems.filter(|_| files.len() > 1));
        for binding in names.iter().flat_map(Names::all) {
            let set = match binding.meaning {
                Meaning::Alias(_) => continue,
                Meaning::Class => &mut own.classes,
                _ if binding.scope.is_class() => &mut own.methods,
                _ if binding.scope.parent().is_none() => &mut own.globals,
                _ => continue,
            };
            set.insert(binding.name.text());
        }
        own
    }
}

/// The search of one file for one rule.
struct Search<'s, 'a> {
    rule: &'s Rule<'s>,
    syntax: &'a Syntax<'a>,
    names: &'s Names<'a>,
    own: &'s Definitions<'s>,
}

impl<'a> Search<'_, 'a> {
    fn first(&self) -> Option<Node<'a>> {
        let import = self
            .names
            .imports
            .iter()
            .find(|import| match import.node.kind() {
                "preproc_include" => {
                    (import.path.iter()).any(|it| self.rule.is_header(it, self.syntax.dialect))
                }
                _ => self.is_library_path(&import.path),
            });
        let used = self.syntax.all().find(|&node| self.offends(node));
        let found = import.map(|import| import.node).into_iter().chain(used);
        found.min_by_key(|node| node.range().start)
    }

    fn describe(&self, node: Node<'_>) -> String {
        let written = self.rule.written;
        match node.is_name() && !self.rule.path.contains(&node.text()) {
            true => format!(
                "`{written}` is forbidden, and `{}` comes from it",
                node.text()
            ),
            false => format!("`{written}` is forbidden"),
        }
    }

    fn is_library_path(&self, path: &[&str]) -> bool {
        let is_own = |part: &&str| self.own.modules.contains(part);
        // A Java import ends with the class, and others start with the module.
        let is_own = match self.syntax.dialect {
            Dialect::Java => path.iter().any(|part| self.own.classes.contains(part)),
            _ => path.first().is_some_and(is_own),
        };
        !is_own && self.rule.is_in(path)
    }

    fn offends(&self, node: Node<'a>) -> bool {
        if node.kind() == "preproc_arg" {
            self.macro_offends(node)
        } else if node.is_name() {
            !self.names.is_binding(node) && self.name_offends(node)
        } else {
            let kind = node.kind();
            let is_quoted = ["string", "char", "comment", "regex"]
                .iter()
                .any(|it| kind.contains(it));
            node.text() == self.rule.bare && node.is_leaf() && (!is_quoted || kind == node.text())
        }
    }

    /// The text of a macro is parsed by itself. It counts only if the macro is used.
    fn macro_offends(&self, body: Node<'a>) -> bool {
        let last = self.rule.path.last().copied().unwrap_or(self.rule.bare);
        let name = body.parent().and_then(|it| it.field("name"));
        let Some(name) = name.filter(|_| body.text().contains(last)) else {
            return false;
        };
        let parameters = body.parent().and_then(|it| it.field("parameters"));
        let is_own = self.own.globals.contains(last)
            || words(parameters.map_or("", Node::text)).any(|(_, word)| word == last);
        let is_used = || {
            let mut uses = words(self.syntax.text).filter(|(_, word)| *word == name.text());
            uses.nth(1).is_some()
        };
        let text = format!("{};", body.text());
        let inner = Syntax::parse(self.syntax.dialect, &text);
        let is_code = |it: Node<'_>| it.is_leaf() && it.kind() != "string_content";
        !is_own && inner.all().any(|it| it.text() == last && is_code(it)) && is_used()
    }

    fn name_offends(&self, name: Node<'a>) -> bool {
        let Some(owner) = name.owner() else {
            return self.names.is_reference(name) && self.path_offends(name, &[]);
        };
        let path = owner.path().unwrap_or_default();
        match path.first() {
            Some(&root) if self.standard_paths(root).is_some() => {
                let members = path[1..].iter().chain([&name]).map(|it| it.text());
                self.path_offends(root, &Vec::from_iter(members))
            }
            _ => self.method_offends(name, owner),
        }
    }

    fn path_offends(&self, root: Node<'a>, members: &[&'a str]) -> bool {
        let is_alias = self.syntax.dialect.is_script() || self.syntax.dialect == Dialect::Java;
        let is_spelled = |part: &&str| *part == root.text() || members.contains(part);
        if !is_alias && !self.rule.path.iter().any(is_spelled) {
            return false;
        }
        let is_unrun = |outer: Node<'_>| {
            outer.kind().contains("import") || outer.is(&["type", "package_declaration"])
        };
        let offends = |path: &Vec<&str>| self.is_library_path(&[path, members].concat());
        self.standard_paths(root)
            .is_some_and(|paths| paths.iter().any(offends))
            && !root.ancestors().any(is_unrun)
    }

    /// What a name may stand for in the language or a library. It is none for the submission's own.
    fn standard_paths(&self, name: Node<'a>) -> Option<Vec<Vec<&'a str>>> {
        let (text, dialect) = (name.text(), self.syntax.dialect);
        let bindings = self.names.visible(name);
        let aliases = Vec::from_iter(bindings.iter().filter_map(|it| match &it.meaning {
            Meaning::Alias(path) => Some(path.clone()),
            _ => None,
        }));
        if !aliases.is_empty() {
            return Some(aliases);
        }
        let is_elsewhere = || match dialect {
            Dialect::Python | Dialect::JavaScript => {
                let imports = self.names.imports.iter().filter(|it| it.is_wildcard);
                let mut modules = imports.filter_map(|it| it.path.first());
                self.own.globals.contains(text) && modules.any(|it| self.own.modules.contains(it))
            }
            _ => [&self.own.globals, &self.own.classes, &self.own.methods]
                .iter()
                .any(|own| own.contains(text)),
        };
        if bindings.iter().any(|binding| self.is_meant(binding, name))
            || bindings.is_empty() && is_elsewhere()
            || text == "self"
        {
            return None;
        }
        let wildcards = self.names.imports.iter().filter(|it| it.is_wildcard);
        let mut paths = Vec::from_iter(wildcards.map(|it| [&it.path[..], &[text]].concat()));
        paths.push(vec![text]);
        if dialect == Dialect::Python {
            paths.extend(implied_import(text).map(<[_]>::to_vec));
        } else if dialect == Dialect::Java && self.rule.path.contains(&text) {
            let in_package = |it: &&'static str| it.split('.').chain([text]).collect();
            paths.extend(JAVA_PACKAGES.iter().map(in_package));
        }
        Some(paths)
    }

    /// Whether this use of a name can mean one of its bindings.
    fn is_meant(&self, binding: &Binding<'a>, name: Node<'a>) -> bool {
        let (dialect, call) = (self.syntax.dialect, name.call());
        let statement = || {
            binding
                .name
                .ancestors()
                .find(|it| it.kind() == "assignment")
        };
        match (&binding.meaning, call) {
            (Meaning::Function(definition), Some(call)) if !dialect.is_script() => {
                takes(*definition, call.arguments().count())
            }
            (Meaning::Variable, Some(_)) if dialect == Dialect::Java => false,
            // At Python's top level, `max = max(a)` still calls the builtin.
            _ if dialect == Dialect::Python && scopes_around(name).nth(1).is_none() => {
                let is_before = name.range().start < binding.name.range().start;
                let is_within = statement().is_some_and(|it| it.holds(name));
                !(is_within || is_before && call.is_some())
            }
            _ => true,
        }
    }

    fn method_offends(&self, method: Node<'a>, owner: Node<'a>) -> bool {
        let is_used = method.call().is_some() || method.is_under(&["method_reference"]);
        let Some((_, types)) =
            (self.rule.path.split_last()).filter(|(last, _)| is_used && **last == method.text())
        else {
            return false;
        };
        let variable = self
            .names
            .visible(owner)
            .first()
            .filter(|_| owner.is_name());
        let declaration = variable.and_then(|it| declaration_of(it.name));
        let declared = declaration.and_then(|it| it.field("type").or(it.field("right")));
        let declared = declared.or(variable.and_then(|it| it.name.parent()?.field("value")));
        let mentions = |wanted: &dyn Fn(&str) -> bool| {
            words(declared.map_or("", Node::text)).any(|(_, word)| wanted(word))
        };
        let is_script = self.syntax.dialect.is_script();
        let has_type = |name: &&str| {
            is_script && SCRIPT_TYPES.contains(name) || mentions(&|word| word == *name)
        };
        // `def sort(self, items): items.sort()` is not calling itself.
        let is_wrapped = variable.is_some_and(|it| it.scope.declared().text() == method.text());
        let is_foreign = (!is_script && declared.is_some() || is_wrapped)
            && !["self", "this"].contains(&owner.text())
            && !mentions(&|word| {
                word == "auto" || word == "var" || self.own.classes.contains(word)
            });
        types.last().is_none_or(has_type)
            && (is_foreign || !self.own.methods.contains(method.text()))
    }
}

/// The code that gives a variable its type or its first value.
fn declaration_of(name: Node<'_>) -> Option<Node<'_>> {
    let mut outward = name.ancestors().take(3).take_while(|it| !it.is_callable());
    outward.find(|it| it.field("type").is_some() || it.kind() == "assignment")
}
