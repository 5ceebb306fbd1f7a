//! Which person on a roster each submission belongs to.
//!
//! A *key* is a name or an ID, folded so that case, accents and punctuation do not count. A *whole*
//! match is a submission whose name or ID is one of a person's keys; a *partial* match holds a key
//! among other words. A whole match outranks a partial one, and a tie is reported, never broken.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::columns::participant_number;
use super::roster::{Person, Roster};
use crate::names::{fold, words};

/// What a submission says of its owner.
pub(crate) struct Identity<'a> {
    /// The names that it goes by.
    pub(crate) names: Vec<&'a str>,
    /// The course site's number or user name.
    pub(crate) id: Option<&'a str>,
}

impl Person {
    /// The folded forms of the name: as it stands, and with the family name moved to either end.
    fn name_keys(&self) -> BTreeSet<String> {
        let parts: Vec<&str> = self
            .name
            .iter()
            .flat_map(|name| name.split([' ', ',']))
            .filter(|part| !part.is_empty())
            .collect();
        let turns = (0..parts.len().min(8))
            .map(|cut| fold(&[&parts[cut..], &parts[..cut]].concat().join(" ")));
        turns.filter(|key| !key.is_empty()).collect()
    }

    fn id_keys(&self) -> BTreeSet<String> {
        let short = self.ids.iter().filter_map(|id| {
            id.split_once('@')
                .map(|(user, _)| user)
                .or_else(|| participant_number(id))
        });
        self.ids
            .iter()
            .map(String::as_str)
            .chain(short)
            .map(fold)
            .filter(|key| !key.is_empty())
            .collect()
    }
}

impl Roster {
    /// For each submission, the people whom it fits best: one, none, or several whom nothing tells apart.
    pub(crate) fn find_owners(&self, identities: &[Identity]) -> Vec<Vec<usize>> {
        let index = |keys: &dyn Fn(&Person) -> BTreeSet<String>| {
            let mut index: HashMap<String, BTreeSet<usize>> = HashMap::new();
            for (place, person) in self.people.iter().enumerate() {
                keys(person)
                    .into_iter()
                    .for_each(|key| _ = index.entry(key).or_default().insert(place));
            }
            index
        };
        let (names, ids) = (index(&Person::name_keys), index(&Person::id_keys));
        let exact = index(&|person| person.ids.iter().chain(&person.name).cloned().collect());
        let look = |index: &HashMap<String, BTreeSet<usize>>, key: &str| {
            index.get(key).cloned().unwrap_or_default()
        };
        let whole = |identity: &Identity| {
            let each = |find: &dyn Fn(&str) -> BTreeSet<usize>| {
                identity
                    .names
                    .iter()
                    .map(|name| find(name))
                    .find(|found| !found.is_empty())
            };
            let by_name = each(&|name| &look(&names, &fold(name)) | &look(&ids, &fold(name)))
                .unwrap_or_default();
            let by_id = identity
                .id
                .map(|id| look(&ids, &fold(id)))
                .unwrap_or_default();
            // A site's number can equal somebody else's in the teacher's own numbering, so a
            // name that is on the roster outranks it.
            let ranked = [
                &by_name & &by_id,
                each(&|name| look(&exact, name)).unwrap_or_default(),
                by_name,
                by_id,
            ];
            ranked
                .into_iter()
                .find(|found| !found.is_empty())
                .unwrap_or_default()
        };
        let mut owners: Vec<BTreeSet<usize>> = identities.iter().map(whole).collect();
        // `hw1-alee` and `20261234_kim` hold an ID among other words. That is weaker evidence, so it
        // counts only for people whom no other submission names.
        let taken: HashSet<usize> = owners
            .iter()
            .filter(|found| found.len() == 1)
            .flatten()
            .copied()
            .collect();
        for (identity, found) in identities
            .iter()
            .zip(&mut owners)
            .filter(|(identity, found)| identity.id.is_none() && found.is_empty())
        {
            let runs = runs_of_words(identity.names[0]);
            let search = |index| {
                runs.iter()
                    .flat_map(|run| look(index, run))
                    .filter(|place| !taken.contains(place))
                    .collect::<BTreeSet<usize>>()
            };
            let (by_id, by_name) = (search(&ids), search(&names));
            *found = [&by_id & &by_name, &by_id | &by_name]
                .into_iter()
                .find(|found| !found.is_empty())
                .unwrap_or_default();
        }
        owners.into_iter().map(Vec::from_iter).collect()
    }
}

/// Every run of the parts between a name's separators, folded, that is long enough to mean somebody.
fn runs_of_words(name: &str) -> Vec<String> {
    let mut parts: Vec<String> = name
        .split(|letter: char| !letter.is_alphanumeric())
        .map(fold)
        .take(12)
        .collect();
    parts.retain(|part| !part.is_empty());
    let runs = (0..parts.len()).flat_map(|start| (start..parts.len()).map(move |end| start..=end));
    let numbers = words(name)
        .into_iter()
        .filter(|word| word.len() >= 6 && word.starts_with(|first: char| first.is_ascii_digit()));
    runs.map(|run| parts[run].concat())
        .filter(|run| run.len() >= 3)
        .chain(numbers)
        .collect()
}
