"use strict";
// Passes the class page's view on through this page's links, so that the way back still has it.

for (const link of document.querySelectorAll("a")) {
  if (link.href) link.search = location.search;
}
