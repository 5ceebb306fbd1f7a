//! Which people on a roster each submission belongs to.
//!
//! A *key* is a name or an ID, folded so that case, accents and punctuation do not count. A *whole*
//! match is a submission whose name or ID is one of a person's keys, or whose name is a team's. A
//! *partial* match holds a key among other words, and counts only where there is no whole one.
//!
//! Numbers from different lists collide: a team's, a participant's and the teacher's own. So an ID
//! never counts as a match where its row has another name, and a tie is reported, never broken.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::columns::participant_number;
use super::roster::{Person, Roster};
use crate::names::{fold, is_same_name, words};

/// What a submission says of its owner.
pub(crate) struct Identity<'a> {
    /// The names that it goes by.
    pub(crate) names: Vec<&'a str>,
    /// The course site's number or user name.
    pub(crate) id: Option<&'a str>,
}

/// Whose a submission is, by places in the roster.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Owner {
    Nobody,
    Person(usize),
    /// Every member of one team.
    Team(Vec<usize>),
    /// People whom nothing tells apart.
    Several(Vec<usize>),
    /// The row with its ID, which has another name.
    OtherName(usize),
}

type People = BTreeSet<usize>;

impl Owner {
    /// The first of these sets that holds anybody.
    fn best<const N: usize>(ranked: [People; N]) -> Self {
        let found = ranked.into_iter().find(|people| !people.is_empty());
        match Vec::from_iter(found.unwrap_or_default())[..] {
            [] => Self::Nobody,
            [person] => Self::Person(person),
            ref several => Self::Several(several.to_vec()),
        }
    }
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

    /// Whether nothing in a submission with this person's ID says that it is somebody else's.
    pub(crate) fn agrees_with(&self, names: &[&str], id: &str) -> bool {
        let is_anonymous = |name: &&&str| {
            let as_moodle_lists = fold(&format!("{name} {id}"));
            fold(name) == fold(id)
                || name.strip_prefix("anon_") == Some(id)
                || self.ids.iter().any(|own| fold(own) == as_moodle_lists)
        };
        let mut names = names.iter().filter(|name| !is_anonymous(name)).peekable();
        match &self.name {
            _ if names.peek().is_none() => true,
            Some(own) => {
                names.any(|name| is_same_name(own, name) || self.id_keys().contains(&fold(name)))
            }
            // Where a worksheet has teams and no names, a folder with a name is a team's.
            None => self.site_id.is_none() || self.team.is_none(),
        }
    }
}

/// People, by one kind of key.
struct Index(HashMap<String, People>);

impl Index {
    fn new<K: IntoIterator<Item = String>>(people: &[Person], keys: impl Fn(&Person) -> K) -> Self {
        let mut index: HashMap<String, People> = HashMap::new();
        for (place, person) in people.iter().enumerate() {
            for key in keys(person) {
                index.entry(key).or_default().insert(place);
            }
        }
        Self(index)
    }

    fn get(&self, key: &str) -> People {
        self.0.get(key).cloned().unwrap_or_default()
    }
}

struct Matcher<'a> {
    people: &'a [Person],
    exact: Index,
    names: Index,
    ids: Index,
    site_ids: Index,
    logins: Index,
    teams: Index,
}

impl Roster {
    /// The owner of each submission. They are matched together, since GitHub Classroom's names and
    /// partial matches can be read only against the rest of the class.
    pub(crate) fn find_owners(&self, identities: &[Identity]) -> Vec<Owner> {
        let people = &self.people[..];
        let matcher = Matcher {
            people,
            exact: Index::new(people, |it| [&it.ids[..], it.name.as_slice()].concat()),
            names: Index::new(people, Person::name_keys),
            ids: Index::new(people, Person::id_keys),
            site_ids: Index::new(people, |it| it.site_id.as_deref().map(site_key)),
            logins: Index::new(people, |it| it.login.as_deref().map(str::to_lowercase)),
            teams: Index::new(people, |it| it.team.as_deref().map(team_key)),
        };
        let mut owners: Vec<Owner> = identities.iter().map(|it| matcher.whole(it)).collect();
        let is_open = |at: &usize| owners[*at] == Owner::Nobody && identities[*at].id.is_none();
        let open = (0..owners.len()).filter(is_open);
        let mut open: Vec<(usize, &str)> = open.map(|at| (at, identities[at].names[0])).collect();
        if let Some(assignment) = matcher.classroom_assignment(&open) {
            open.retain(|&(at, name)| {
                // An enterprise's accounts end in `_` and its name, but so may `20261234_kim`.
                let fits = |it: &&str| is_login(it) || matcher.by_login(it) != Owner::Nobody;
                let login = name.strip_prefix(assignment).filter(fits);
                login
                    .inspect(|login| owners[at] = matcher.by_login(login))
                    .is_none()
            });
        }
        let mut taken = People::new();
        for owner in &owners {
            if let Owner::Person(person) = owner {
                taken.insert(*person);
            }
        }
        for (at, name) in open {
            owners[at] = matcher.partial(name, &taken);
        }
        owners
    }
}

impl Matcher<'_> {
    fn whole(&self, Identity { names, id }: &Identity) -> Owner {
        let first = |find: &dyn Fn(&str) -> People| {
            let mut found = names.iter().map(|name| find(name));
            found.find(|people| !people.is_empty()).unwrap_or_default()
        };
        let exact = first(&|name| self.exact.get(name));
        let by_name = first(&|name| &self.names.get(&fold(name)) | &self.ids.get(&fold(name)));
        // A gradebook has the download's own IDs, and its other IDs are from other lists.
        let is_gradebook = !self.site_ids.0.is_empty();
        let by_id = id.map_or_else(People::new, |id| match is_gradebook {
            true => self.site_ids.get(&site_key(id)),
            false => self.ids.get(&fold(id)),
        });
        let by_both = &by_name & &by_id;
        if by_both.is_empty()
            && (id.is_some() || by_name.is_empty())
            && let Some(team) = self.team(names[0], &by_id)
        {
            return team;
        }
        let agrees =
            |person: &usize| self.people[*person].agrees_with(names, id.unwrap_or_default());
        let agreeing = by_id.iter().copied().filter(agrees).collect();
        let owner = match is_gradebook && !by_id.is_empty() {
            true => Owner::best([by_both, agreeing]),
            false => Owner::best([by_both, exact, by_name, agreeing]),
        };
        match (owner, by_id.first()) {
            (Owner::Nobody, Some(&person)) => Owner::OtherName(person),
            (owner, _) => owner,
        }
    }

    /// The team of this name. `Team 1-1` and `Team 11` have one key, and Canvas writes them alike,
    /// but it adds a member's ID.
    fn team(&self, name: &str, by_id: &People) -> Option<Owner> {
        let everyone = self.teams.0.get(&team_key(name))?;
        let mut teams: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for &person in everyone {
            teams
                .entry(self.people[person].team.as_deref()?)
                .or_default()
                .push(person);
        }
        if teams.len() > 1 {
            // Only Canvas leaves neither a space nor a capital.
            match name.contains(|letter: char| letter == ' ' || letter.is_uppercase()) {
                true => teams.retain(|team, _| words(team) == words(name)),
                false => teams.retain(|_, members| members.iter().any(|it| by_id.contains(it))),
            }
        }
        Some(match teams.len() {
            1 => Owner::Team(teams.pop_first()?.1),
            _ => Owner::Several(everyone.iter().copied().collect()),
        })
    }

    /// `hw1-`, if these are GitHub Classroom's `hw1-<login>`. Both parts may hold hyphens, so it is
    /// the start that most names share and that leaves the most logins which the roster knows.
    fn classroom_assignment<'a>(&self, names: &[(usize, &'a str)]) -> Option<&'a str> {
        let mut starts: BTreeMap<&str, (usize, usize)> = BTreeMap::new();
        for (_, name) in names {
            for (at, _) in name.match_indices('-').take(12) {
                let (shared, known) = starts.entry(&name[..=at]).or_default();
                *shared += 1;
                *known += usize::from(self.by_login(&name[at + 1..]) != Owner::Nobody);
            }
        }
        let hyphenated = names.iter().filter(|(_, name)| name.contains('-')).count();
        let has_logins = !self.logins.0.is_empty();
        starts.retain(|_, (shared, known)| 2 * *shared > hyphenated && (*known > 0 || has_logins));
        let best = starts
            .into_iter()
            .max_by_key(|(start, (_, known))| (*known, Reverse(start.len())));
        best.map(|(start, _)| start)
    }

    /// `ann-lee` and `annlee` are two accounts, so a roster's own logins are not folded.
    fn by_login(&self, login: &str) -> Owner {
        if self.logins.0.is_empty() {
            // `hw-4` is more likely the fourth homework than the work of student 4.
            let is_too_short = login.len() < 3 && !login.contains(char::is_alphabetic);
            return match is_too_short {
                true => Owner::Nobody,
                false => self.whole(&Identity {
                    names: vec![login],
                    id: None,
                }),
            };
        }
        match Owner::best([self.logins.get(&login.to_lowercase())]) {
            Owner::Nobody => self.team(login, &People::new()).unwrap_or(Owner::Nobody),
            owner => owner,
        }
    }

    /// `20261234_kim` holds an ID among other words. That is weaker evidence, so it counts only for
    /// people whom no other submission has `taken`.
    fn partial(&self, name: &str, taken: &People) -> Owner {
        let runs = runs_of_words(name);
        let search = |index: &Index| People::from_iter(runs.iter().flat_map(|run| index.get(run)));
        let (by_id, by_name) = (&search(&self.ids) - taken, search(&self.names));
        // One person's ID beside another's name is a tie, whether or not that other sent more.
        let named = if by_id.is_empty() {
            &by_name - taken
        } else {
            by_name
        };
        Owner::best([&by_id & &named, &by_id | &named])
    }
}

/// A spreadsheet drops leading zeros, and sites do not mind case.
pub(super) fn site_key(id: &str) -> String {
    id.trim_start_matches('0').to_lowercase()
}

/// What sites leave of a team's name in a file's. Moodle makes `amp;` of an ampersand.
fn team_key(team: &str) -> String {
    let team = team.replace("amp;", "").to_lowercase();
    team.chars()
        .filter(|letter| letter.is_alphanumeric())
        .collect()
}

fn is_login(text: &str) -> bool {
    text.bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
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
