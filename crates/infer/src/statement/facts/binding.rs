//! Matching the variables of a comparison with fields, where a name may mean several.

use super::Translator;
use crate::statement::language::Term;
use crate::statement::scope::Mention;

/// The most ways in which the names of one comparison are matched with fields.
const MAX_BINDINGS: usize = 64;

/// The field that each variable of a comparison means.
pub(super) type Binding<'t> = Vec<(&'t Term, Mention)>;

impl Translator<'_> {
    /// Every way to match the variables of some terms with fields. `l_i ≤ r_i` pairs `l_1` with
    /// `r_1` only.
    pub(super) fn bindings<'t>(&self, terms: &[&'t Term]) -> Vec<Binding<'t>> {
        let mut bindings: Vec<Binding> = vec![Vec::new()];
        let mut family_indexes: Vec<Option<String>> = vec![None];
        for variable in terms.iter().flat_map(|it| it.variables()) {
            let mentions = self.scope.mentions(variable, self.sentence);
            if mentions.is_empty()
                || bindings
                    .first()
                    .is_some_and(|it| it.iter().any(|it| it.0 == variable))
            {
                continue;
            }
            let index = |it: &Mention| {
                self.scope.layout.symbols[it.field]
                    .names
                    .first()
                    .map(|it| it.index.clone())
                    .filter(|it| mentions.len() > 1 && !it.is_empty())
            };
            let pairs = bindings
                .iter()
                .zip(&family_indexes)
                .flat_map(|known| mentions.iter().map(move |it| (known, it)));
            let pairs = pairs.filter(|((_, family), mention)| {
                family.is_none() || index(mention).is_none() || index(mention) == **family
            });
            let extended = pairs.map(|((binding, family), mention)| {
                (
                    [&binding[..], &[(variable, mention.clone())]].concat(),
                    index(mention).or(family.clone()),
                )
            });
            (bindings, family_indexes) = extended.take(MAX_BINDINGS).unzip();
        }
        bindings
    }
}
