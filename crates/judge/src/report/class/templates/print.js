"use strict";
// Opens the closed sections for as long as the page is being printed.

window.addEventListener("beforeprint", () => {
  const closed = [...document.querySelectorAll("details")].filter((section) => !section.open);
  for (const section of closed) section.open = true;
  const close = () => {
    for (const section of closed) section.open = false;
  };
  window.addEventListener("afterprint", close, { once: true });
});
