"use strict";
// Shows the view that the address holds, and keeps the address in step with the controls.
// Without the scripts the page still shows everything.
/* global classList, element, readView, viewQuery, viewRows, isInView, describeView */

{
  const sheet = element(".sheet", HTMLElement);
  const body = element("#grid tbody", HTMLTableSectionElement);
  const headings = [...element("#grid .headings", HTMLTableRowElement).cells];
  const fields = {
    find: element("#search", HTMLInputElement),
    show: element("#outcome", HTMLSelectElement),
    fails: element("#fails", HTMLSelectElement),
  };
  /** Each button that turns a filter on and off has that filter's name and value. */
  const toggles = [...document.querySelectorAll("button")].filter((button) => button.name);
  const rowOf = new Map([...body.rows].map((row, index) => [classList.rows[index], row]));
  const links = [...document.querySelectorAll("a")].filter((link) => !link.matches(".skip"));
  const anchorOf = (/** @type {string} */ key) => classList.tests.find((test) => test.key === key)?.anchor ?? "";

  let view = readView();
  /** The page of the student who was opened last. */
  let at = new URLSearchParams(location.search).get("at") ?? "";
  let shownOrder = "";

  // A browser restores the page's scrolling by itself, but not the grid's.
  const remember = () => {
    history.replaceState([sheet.scrollLeft, sheet.scrollTop], "", location.pathname + viewQuery(view, at));
  };

  const render = () => {
    const isShown = isInView(view);
    const rows = viewRows(view);
    if (shownOrder !== view.sort + view.order) body.replaceChildren(...rows.flatMap((row) => rowOf.get(row) ?? []));
    shownOrder = view.sort + view.order;
    let count = 0;
    for (const [row, line] of rowOf) {
      line.hidden = !isShown(row);
      line.classList.toggle("current", row.page === at);
      count += Number(!line.hidden);
    }
    const query = viewQuery(view);
    for (const link of links) {
      link.search = query;
      if (link.parentElement?.matches(".who")) link.hash = anchorOf(view.fails);
    }
    for (const heading of headings) {
      heading.ariaSort = heading.dataset.sort === view.sort ? view.order || "ascending" : null;
    }
    for (const button of toggles) button.ariaPressed = String(Reflect.get(view, button.name) === button.value);
    for (const [name, field] of Object.entries(fields)) {
      // Setting the same text again would end a syllable that is being composed.
      if (field.value !== Reflect.get(view, name)) field.value = Reflect.get(view, name);
    }
    element("#shown", HTMLElement).textContent = `${count} of ${rows.length}`;
    element("#view", HTMLElement).textContent = describeView(view);
    element("#nobody", HTMLElement).hidden = count > 0;
  };

  const showFailingTest = () => {
    const column = headings.find((heading) => heading.dataset.sort === `test:${view.fails}`);
    if (column) sheet.scrollLeft = column.offsetLeft - sheet.clientWidth * 0.7;
  };

  const change = (/** @type {Partial<View>} */ changes) => {
    view = { ...view, ...changes };
    at = "";
    render();
    sheet.scrollTop = 0;
    remember();
  };

  for (const [name, field] of Object.entries(fields)) {
    field.addEventListener(field === fields.find ? "input" : "change", () => change({ [name]: field.value }));
  }
  fields.fails.addEventListener("change", showFailingTest);
  for (const button of toggles) {
    button.addEventListener("click", () => change({ [button.name]: button.ariaPressed === "true" ? "" : button.value }));
  }
  for (const heading of headings) {
    heading.addEventListener("click", () => {
      change({ sort: heading.dataset.sort, order: heading.ariaSort === "ascending" ? "descending" : "" });
    });
  }
  element("#clear", HTMLElement).addEventListener("click", () => change({ find: "", show: "", fails: "", bar: "", group: "" }));
  sheet.addEventListener("scrollend", remember);

  body.addEventListener("click", ({ target, ctrlKey, metaKey }) => {
    const line = target instanceof Element && target.closest("tr");
    if (!line) return;
    at = [...rowOf].find(([, other]) => other === line)?.[0].page ?? "";
    for (const other of body.rows) other.classList.toggle("current", other === line);
    remember();
    const cell = target.closest("td");
    if (!cell || target.closest("a")) return;
    const address = new URL(element("a", HTMLAnchorElement, line).href);
    address.hash = headings[cell.cellIndex].dataset.anchor ?? "";
    if (ctrlKey || metaKey) window.open(address);
    else location.assign(address);
  });
  // Titles on every cell from the start would double the size of the page.
  for (const kind of ["mouseover", "focusin"]) {
    body.addEventListener(kind, ({ target }) => {
      if (!(target instanceof HTMLTableCellElement)) return;
      const test = headings[target.cellIndex].title;
      if (test) target.title = `${test}: ${target.className || "not run"}`;
    });
  }

  render();
  const current = body.querySelector(".current:not([hidden])");
  if (current) element("a", HTMLElement, current).focus({ preventScroll: true });
  if (Array.isArray(history.state)) {
    sheet.scrollTo(history.state[0], history.state[1]);
  } else {
    showFailingTest();
    current?.firstElementChild?.scrollIntoView({ block: "center", inline: "nearest" });
  }
}
