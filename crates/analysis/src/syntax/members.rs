//! Names, calls and `owner.member`, which each grammar spells in its own way.

use super::Node;

const TEMPLATES: &[&str] = &["template_function", "template_type", "template_method"];
/// Their first child is the owner, and their last is the member.
const ACCESSES: &[&str] = &[
    "attribute",
    "member_expression",
    "field_access",
    "field_expression",
    "method_reference",
    "qualified_identifier",
    "scoped_identifier",
    "scoped_type_identifier",
];

impl Node<'_> {
    /// Whether it is a single name, of any kind.
    pub(crate) fn is_name(self) -> bool {
        self.kind().contains("identifier") && self.is_leaf()
    }

    pub(crate) fn is_leaf(self) -> bool {
        self.tokens().next().is_none()
    }

    /// Whether it is code with parameters, named or not.
    pub(crate) fn is_callable(self) -> bool {
        self.is_function()
            || self.is_named()
                && self.is(&[
                    "lambda",
                    "lambda_expression",
                    "function_declaration",
                    "function_expression",
                    "generator_function",
                    "generator_function_declaration",
                    "arrow_function",
                    "method_definition",
                ])
    }

    pub(crate) fn is_class(self) -> bool {
        self.is_class_kind() && self.field("body").is_some()
    }

    fn is_class_kind(self) -> bool {
        self.is(&[
            "class",
            "class_definition",
            "class_declaration",
            "class_specifier",
            "struct_specifier",
            "union_specifier",
            "enum_specifier",
            "enum_declaration",
            "interface_declaration",
            "record_declaration",
        ])
    }

    /// A name together with its template arguments.
    fn with_template(self) -> Self {
        let whole = self.parent().filter(|parent| parent.is(TEMPLATES));
        whole.filter(|_| self.role() == "name").unwrap_or(self)
    }

    /// What stands before the dot, if this name is a member of something.
    pub(crate) fn owner(self) -> Option<Self> {
        let member = self.with_template();
        let access = member.parent()?;
        let owner = match access.kind() {
            "method_invocation" => access.field("object").filter(|_| self.role() == "name"),
            _ => access.children().next().filter(|_| access.is(ACCESSES)),
        };
        owner.filter(|owner| *owner != member)
    }

    /// The names of `a.b.c`, if it is made of nothing else.
    pub(crate) fn path(self) -> Option<Vec<Self>> {
        if self.is_name() {
            Some(vec![self])
        } else if self.is(TEMPLATES) {
            self.field("name")?.path()
        } else if self.is(ACCESSES) || self.kind() == "dotted_name" {
            let parts: Option<Vec<_>> = self.children().map(Self::path).collect();
            Some(parts?.concat())
        } else {
            None
        }
    }

    /// The call whose function this name is the last part of.
    pub(crate) fn call(self) -> Option<Self> {
        let mut function = self.with_template();
        while let Some(access) = function.parent().filter(|parent| parent.is(ACCESSES))
            && access.children().last() == Some(function)
        {
            function = access;
        }
        let call = function.parent()?;
        let is_called = matches!(function.role(), "function" | "constructor")
            || function.role() == "name" && call.kind() == "method_invocation";
        is_called.then_some(call)
    }

    pub(crate) fn arguments(self) -> impl Iterator<Item = Self> {
        self.field("arguments").into_iter().flat_map(Self::children)
    }
}
