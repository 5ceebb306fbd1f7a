"use strict";
// Makes a review page's links follow the view in its address.
/* global classList, element, letterOf, readView, viewQuery, viewRows, isInView, describeView */

{
  const bar = element("#review-bar", HTMLElement);
  const page = bar.dataset.page ?? "";
  const view = readView();
  const isShown = isInView(view);
  // A student outside the filter, reached by another link, still has neighbours in its order.
  const rows = viewRows(view).filter((row) => isShown(row) || row.page === page);
  const place = rows.findIndex((row) => row.page === page);
  const link = (/** @type {string} */ id) => element(`#${id}`, HTMLAnchorElement);

  link("to-class").href = `../index.html${viewQuery(view, page)}`;
  if (place >= 0) {
    const anchor = classList.tests.find(({ key }) => key === view.fails)?.anchor;
    for (const [id, step] of Object.entries({ previous: -1, next: 1 })) {
      const row = rows[place + step];
      element(".name", HTMLElement, link(id)).textContent = row?.name ?? "";
      if (row) link(id).href = `${row.page}${viewQuery(view)}${anchor ? `#${anchor}` : ""}`;
      else link(id).removeAttribute("href");
    }
    const words = isShown(rows[place]) ? `${place + 1} of ${rows.length}` : `not among the ${rows.length - 1}`;
    element("#place", HTMLElement).textContent = words;
    element("#view", HTMLElement).textContent = describeView(view);
  }

  bar.classList.add("has-keys");
  document.addEventListener("keydown", (event) => {
    const letter = letterOf(event);
    [...bar.querySelectorAll("a")].find((it) => letter && it.getAttribute("aria-keyshortcuts") === letter)?.click();
  });
}
