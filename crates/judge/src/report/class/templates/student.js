"use strict";
// The Copy buttons. They are hidden where this script does not run.

/**
 * An input with letters that the page must escape is also given as its bytes, in hexadecimal.
 * @param {HTMLElement} block
 */
function exactText(block) {
  const pairs = block.dataset.bytes?.match(/../g);
  return pairs ? new TextDecoder("utf-8", { ignoreBOM: true }).decode(Uint8Array.from(pairs, (pair) => parseInt(pair, 16))) : (block.textContent ?? "");
}

/**
 * Course sites show pages in frames that may not use the clipboard's own interface.
 * @param {string} text
 */
function copyByCommand(text) {
  /** @param {ClipboardEvent} event */
  const supply = (event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", supply);
  const isCopied = document.execCommand("copy");
  document.removeEventListener("copy", supply);
  return isCopied;
}

for (const button of /** @type {NodeListOf<HTMLButtonElement>} */ (document.querySelectorAll(".copy"))) {
  const block = /** @type {HTMLElement} */ (button.closest(".given")?.querySelector("pre"));
  button.hidden = false;
  button.addEventListener("click", async () => {
    let isCopied = true;
    try {
      await navigator.clipboard.writeText(exactText(block));
    } catch {
      getSelection()?.selectAllChildren(block);
      isCopied = copyByCommand(exactText(block));
    }
    button.textContent = isCopied ? "Copied" : "Selected: copy it";
  });
  button.addEventListener("blur", () => (button.textContent = "Copy"));
}
