"use strict";
// The class page's keyboard.
/* global element, letterOf */

{
  const search = element("#search", HTMLInputElement);
  const body = element("#grid tbody", HTMLTableSectionElement);
  const shownRows = () => [...body.rows].filter((row) => !row.hidden);
  const linkOf = (/** @type {Element | undefined} */ row) => row?.querySelector("a");

  /**
   * Where a key leads in a list, or -1 if it is not one that moves.
   * @param {string} key
   * @param {[string[], string[]]} steps The keys that go back, and those that go on.
   * @param {number} place
   * @param {number} length
   */
  const move = (key, [back, on], place, length) => {
    if (back.includes(key)) return Math.max(place - 1, 0);
    if (on.includes(key)) return Math.min(place + 1, length - 1);
    return key === "Home" ? 0 : key === "End" ? length - 1 : -1;
  };

  // A row of buttons is one stop for Tab, and the arrows move within it.
  for (const toolbar of document.querySelectorAll(".histogram, .groups, .headings")) {
    const buttons = [...toolbar.querySelectorAll("button")];
    buttons.forEach((button, place) => {
      button.tabIndex = place === 0 ? 0 : -1;
      button.addEventListener("focus", () => {
        for (const other of buttons) other.tabIndex = other === button ? 0 : -1;
      });
      button.addEventListener("keydown", (event) => {
        const steps = toolbar.matches(".groups") ? ["ArrowUp", "ArrowDown"] : ["ArrowLeft", "ArrowRight"];
        const next = buttons[move(letterOf(event), [[steps[0]], [steps[1]]], place, buttons.length)];
        if (!next) return;
        next.focus();
        event.preventDefault();
      });
    });
  }

  /**
   * What a key that was pressed in a student's row gives the focus to.
   * @param {string} key
   * @param {HTMLTableRowElement} row
   * @param {HTMLElement} from
   */
  const moveInGrid = (key, row, from) => {
    const rows = shownRows();
    const next = rows[move(key, [["ArrowUp", "k"], ["ArrowDown", "j"]], rows.indexOf(row), rows.length)];
    if (next) return linkOf(next);
    /** @type {HTMLElement[]} */
    const stops = [...row.querySelectorAll("a"), ...[...row.cells].filter((cell) => cell.matches("td[class]:not(.AC, .score, .result)"))];
    const stop = stops[move(key, [["ArrowLeft"], ["ArrowRight"]], stops.indexOf(from), stops.length)];
    if (stop instanceof HTMLTableCellElement) stop.tabIndex = -1;
    return stop;
  };

  document.addEventListener("keydown", (event) => {
    const { target } = event;
    if (!(target instanceof HTMLElement) || event.isComposing) return;
    const key = target === search && ["Enter", "ArrowDown"].includes(event.key) ? event.key : letterOf(event);
    const row = body.contains(target) && target.closest("tr");
    let next;
    if (key === "Enter") {
      if (target === search) linkOf(shownRows()[0])?.click();
      else if (target instanceof HTMLTableCellElement) target.click();
    } else if (key === "/") {
      next = search;
      search.select();
    } else if (row) {
      next = moveInGrid(key, row, target);
    } else if (key === "j" || (key === "ArrowDown" && target.matches("#search, .headings *"))) {
      next = linkOf(shownRows()[0]);
    }
    if (!next) return;
    next.focus();
    event.preventDefault();
  });

  element(".skip", HTMLElement).addEventListener("click", (event) => {
    (linkOf(shownRows()[0]) ?? search).focus();
    event.preventDefault();
  });
}
