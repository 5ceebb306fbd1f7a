// Gives the start of each element that makes the page scroll sideways, with every section open.
(() => {
  for (const section of document.querySelectorAll("details")) section.open = true;
  const { clientWidth, scrollWidth } = document.documentElement;
  if (scrollWidth <= clientWidth) return [];
  const wide = [...document.body.querySelectorAll("*")].filter((it) => it.getBoundingClientRect().right > clientWidth);
  return [`${scrollWidth} pixels in ${clientWidth}`, ...wide.slice(0, 10).map((it) => it.outerHTML.slice(0, 80))];
})();
