//! What the teacher's copy of a student's page has besides: a way to the others, and the tests.
//!
//! A page links to its neighbours by name. To follow a filter it needs the whole class, which all
//! the pages load from one script: a copy in each would make the report grow with the square of
//! the class. Without that script a page still shows everything.

use minijinja::{Value, context};

use super::class_list::ClassList;
use super::templates::Templates;
use crate::status::Result;

/// For each row of the list, the values that `review-bar.html` and `review-tests.html` use.
pub(super) fn extras(list: &ClassList<'_>) -> impl Iterator<Item = Value> {
    let problems = Value::from_serialize(&list.report.problems);
    let links = list.rows.iter();
    let links = Vec::from_iter(links.map(|row| context! { page => row.page, name => row.name }));
    (0..links.len()).map(move |place| {
        context! {
            place => place + 1,
            count => links.len(),
            previous => place.checked_sub(1).map(|place| &links[place]),
            next => links.get(place + 1),
            problems => problems.clone(),
        }
    })
}

pub(super) fn script(templates: &Templates, list: &ClassList<'_>) -> Result<String> {
    let values = context! { class_list => list.for_script() };
    templates.render("navigation.js.jinja", values)
}
