// What a reader could not read on the page as it is laid out. `least` is a font size in pixels.
(least) => {
  const faults = [];
  const fault = (what, element) => faults.push(`${what}: ${element.textContent.slice(0, 60)}`);
  const box = (element) => element.getBoundingClientRect();
  const isShown = (element) => box(element).width > 0;
  const all = (root, selector) => [...root.querySelectorAll(selector)].filter(isShown);
  const width = document.documentElement.clientWidth;

  if (document.documentElement.scrollWidth > width) faults.push("the page scrolls sideways");
  for (const element of all(document, "h1, h3, p, pre, td, th, dt, dd, li, .panels > svg")) {
    if (box(element).right > width + 0.5) fault("beyond the page", element);
    if (element.scrollWidth > element.clientWidth + 1) fault("beyond its box", element);
    if (parseFloat(getComputedStyle(element).fontSize) < least && element.tagName !== "svg")
      fault("too small", element);
  }
  for (const table of all(document, "table")) {
    if (isShown(table.tHead)) continue;
    for (const cell of all(table, "td")) {
      const heading = table.tHead.rows[0].cells[cell.cellIndex].textContent;
      if (getComputedStyle(cell, "::before").content !== JSON.stringify(heading))
        fault("without its heading", cell);
    }
  }
  const labels = all(document, ".panels > svg").map((panel) => {
    const frame = box(panel);
    const scale = frame.width / panel.viewBox.baseVal.width;
    const texts = all(panel, "text").map((text) => [text, box(text)]);
    texts.forEach(([text, a], i) => {
      if (scale * text.getAttribute("font-size") < least) fault("too small", text);
      if (a.left < frame.left - 1 || a.right > frame.right + 1 || a.top < frame.top - 1 ||
          a.bottom > frame.bottom + 1)
        fault("cut off", text);
      const overlaps = ([, b]) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
                                  Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 3;
      if (texts.slice(0, i).some(overlaps)) fault("overlapping", text);
    });
    if (panel.querySelector("svg").width.baseVal.value < 110)
      fault("no room for the data", panel.querySelector("title"));
    return texts.length;
  });
  return {faults: [...new Set(faults)], labels: labels.reduce((a, b) => a + b, 0)};
}
