"use strict";
// Paper is narrower than the grid, so for printing the grid is cut into tables that each have the
// names, and as many of one problem's tests as fit.
/* global classList, element */

{
  /** What fits beside the names on A4 and on Letter, upright. */
  const MOST_TESTS = 24;
  const paper = element("#paper", HTMLElement);
  const headings = element("#grid .headings", HTMLTableRowElement);

  /**
   * A table of these columns of the rows that are shown.
   * @param {string} caption
   * @param {number[]} columns
   */
  const table = (caption, columns) => {
    const copy = (/** @type {HTMLTableRowElement} */ row) => {
      const line = document.createElement("tr");
      line.append(...columns.map((column) => row.cells[column].cloneNode(true)));
      return line;
    };
    const made = document.createElement("table");
    const head = made.createTHead();
    // A caption would not be repeated on each sheet of paper.
    const title = head.insertRow().insertCell();
    Object.assign(title, { className: "caption", colSpan: columns.length, textContent: caption });
    const folders = head.insertRow();
    for (const column of columns) {
      const name = headings.cells[column].dataset.folder ?? "";
      const last = folders.cells[folders.cells.length - 1];
      if (last?.textContent === name) last.colSpan += 1;
      else Object.assign(folders.insertCell(), { className: name && "folder", textContent: name });
    }
    head.append(copy(headings), copy(element("#grid .rates", HTMLTableRowElement)));
    // Chromium leaves buttons out when it repeats a table's head.
    for (const button of head.querySelectorAll("button")) button.replaceWith(...button.childNodes);
    const rows = [...element("#grid tbody", HTMLTableSectionElement).rows];
    made.createTBody().append(...rows.filter((row) => !row.hidden).map(copy));
    return made;
  };

  window.addEventListener("beforeprint", () => {
    const tables = classList.problems.flatMap((name, problem) => {
      const own = [...headings.cells].filter((cell) => cell.dataset.anchor?.split("t")[0] === `p${problem + 1}`);
      const [result, ...tests] = own.map((cell) => cell.cellIndex);
      const parts = Math.max(Math.ceil(tests.length / MOST_TESTS), 1);
      return Array.from({ length: parts }, (_, part) => {
        const [from, to] = [part, part + 1].map((edge) => Math.ceil((tests.length * edge) / parts));
        const which = parts > 1 ? `, tests ${from + 1} to ${to} of ${tests.length}` : "";
        return table(name + which, [0, 1, result, ...tests.slice(from, to)]);
      });
    });
    paper.replaceChildren(...tables);
  });
  window.addEventListener("afterprint", () => paper.replaceChildren());
}
