"use strict";
// A view is what the teacher has chosen to see of the class: the search, the filters and the sort.
// It lives in the address, and the class page and the review pages work out the same list from it.
/* exported element, letterOf, readView, viewQuery, viewRows, isInView, describeView */

/**
 * @typedef {object} Row One student.
 * @property {string} page
 * @property {string} name
 * @property {string} names Everything that the search finds them by.
 * @property {number | null} score
 * @property {number | null} bar Their bar of the histogram.
 * @property {number[]} groups Their failure groups, counted from 1.
 * @property {string[]} categories
 * @property {[number | null, string][]} results The mark and the outcome on each problem.
 * @property {string} cells For each test, its verdict's first letter, or a space if it did not run.
 *
 * @typedef {object} Test
 * @property {string} key Its name in an address.
 * @property {string} anchor Its place on a review page.
 *
 * @typedef {object} Choice A category that some student is in.
 * @property {string} key
 * @property {string} words
 *
 * @typedef {object} ClassList
 * @property {number} most Full marks.
 * @property {number} ranges How many bars of the histogram are below full marks.
 * @property {string[]} problems
 * @property {Test[]} tests
 * @property {number} groups
 * @property {Choice[]} choices
 * @property {Row[]} rows
 *
 * @typedef {Record<"find" | "show" | "fails" | "bar" | "group" | "sort" | "order", string>} View
 */

/** @type {ClassList} */
const classList = Reflect.get(window, "embeddedClassList");

/**
 * An element that the page is known to have.
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} within
 * @returns {T}
 */
function element(selector, type, within = document) {
  const found = within.querySelector(selector);
  if (found instanceof type) return found;
  throw new Error(`the page has no ${selector}`);
}

/**
 * The key that was pressed as a shortcut, or "" while typing. Under a Korean or a Russian layout,
 * a letter counts as the Latin one on its key.
 * @param {KeyboardEvent} event
 */
function letterOf(event) {
  const isTyping = event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return "";
  const isForeign = event.code.startsWith("Key") && !/^[ -~]$/.test(event.key);
  return isForeign ? event.code.slice(3).toLowerCase() : event.key;
}

/** @param {string} key */
function testIndex(key) {
  return classList.tests.findIndex((test) => test.key === key);
}

/**
 * How to order two students by a column, with the worst result first.
 * @param {string} sort
 * @returns {((left: Row, right: Row) => number) | undefined}
 */
function comparison(sort) {
  const { compare } = new Intl.Collator(undefined, { numeric: true });
  if (sort === "name") return (left, right) => compare(left.name, right.name);
  if (sort === "score") return (left, right) => (left.score ?? -1) - (right.score ?? -1);
  const problem = classList.problems.findIndex((name) => sort === `result:${name}`);
  if (problem >= 0) {
    return (left, right) => {
      const [[leftMark, leftOutcome], [rightMark, rightOutcome]] = [left.results[problem], right.results[problem]];
      return (leftMark ?? -1) - (rightMark ?? -1) || compare(leftOutcome, rightOutcome);
    };
  }
  const test = classList.tests.findIndex(({ key }) => sort === `test:${key}`);
  if (test < 0) return undefined;
  const rank = (/** @type {Row} */ row) => " A".indexOf(row.cells[test]);
  return (left, right) => rank(left) - rank(right) || compare(left.cells[test], right.cells[test]);
}

/**
 * The view in the address. An address may be older than the report, so whatever the class no
 * longer has is left out.
 * @returns {View}
 */
function readView() {
  const query = new URLSearchParams(location.search);
  /** @type {(name: string, isKnown: (value: string) => unknown) => string} */
  const read = (name, isKnown) => {
    const value = query.get(name) ?? "";
    return isKnown(value) ? value : "";
  };
  const sort = read("sort", comparison);
  return {
    find: query.get("find") ?? "",
    show: read("show", (value) => classList.choices.some(({ key }) => key === value)),
    fails: read("fails", (value) => testIndex(value) >= 0),
    bar: read("bar", (value) => /^(0|[1-9]\d*)$/.test(value) && Number(value) <= classList.ranges),
    group: read("group", (value) => /^[1-9]\d*$/.test(value) && Number(value) <= classList.groups),
    sort,
    order: read("order", (value) => sort && value === "descending"),
  };
}

/**
 * The end of an address that keeps the view.
 * @param {View} view
 * @param {string} at The page of the student to come back to.
 */
function viewQuery(view, at = "") {
  const query = String(new URLSearchParams(Object.entries({ ...view, at }).filter(([, value]) => value)));
  return query && `?${query}`;
}

/**
 * Whether a student passes the view's filters.
 * @param {View} view
 * @returns {(row: Row) => boolean}
 */
function isInView(view) {
  // Decomposing also lets a Korean syllable match while it is still being typed.
  const fold = (/** @type {string} */ text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
  const words = fold(view.find).split(/\s+/).filter(Boolean);
  const test = testIndex(view.fails);
  return (row) =>
    (!view.show || row.categories.includes(view.show)) &&
    (!view.fails || !" A".includes(row.cells[test])) &&
    (!view.bar || row.bar === Number(view.bar)) &&
    (!view.group || row.groups.includes(Number(view.group))) &&
    words.every((word) => fold(row.names).includes(word));
}

/**
 * Every student, in the view's order.
 * @param {View} view
 */
function viewRows(view) {
  const compare = comparison(view.sort);
  const sign = view.order ? -1 : 1;
  return compare ? [...classList.rows].sort((left, right) => sign * compare(left, right)) : classList.rows;
}

/**
 * The view in words, or "" for the whole class in its first order.
 * @param {View} view
 */
function describeView(view) {
  const { most, ranges, choices } = classList;
  const from = (/** @type {number} */ bar) => Number(((most * bar) / ranges).toFixed(2));
  const bar = Number(view.bar);
  return [
    view.show && choices.find(({ key }) => key === view.show)?.words,
    view.fails && `failing ${view.fails}`,
    view.bar && (bar === ranges ? `a score of ${most} or more` : `a score from ${from(bar)} to under ${from(bar + 1)}`),
    view.group && `failure group ${view.group}`,
    view.find.trim() && `matching “${view.find.trim()}”`,
    view.sort && `by ${view.sort.replace(":", " ")}${view.order && ", descending"}`,
  ]
    .filter(Boolean)
    .join(" · ");
}
