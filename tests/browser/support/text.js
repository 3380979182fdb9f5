// Finds text that is clipped, lies on other text or is off the screen, in the page and on its canvases.

/** To run before the page: keeps the box of each text that a canvas has had since it was cleared. */
export function recordCanvasText() {
  const pen = CanvasRenderingContext2D.prototype;
  const { fillText, clearRect, drawImage } = pen;
  // A plot's ground is drawn on a canvas of the same size, outside the page.
  pen.drawImage = function (source, ...place) {
    this.canvas.texts?.push(...(source.texts ?? []));
    drawImage.call(this, source, ...place);
  };
  pen.clearRect = function (...area) {
    this.canvas.texts = [];
    clearRect.apply(this, area);
  };
  pen.fillText = function (text, x, y) {
    const size = this.measureText(text);
    const scale = 1 / devicePixelRatio;
    const [first, last] = [[x - size.actualBoundingBoxLeft, y - size.actualBoundingBoxAscent], [x + size.actualBoundingBoxRight, y + size.actualBoundingBoxDescent]]
      .map(([x, y]) => this.getTransform().transformPoint({ x, y }));
    const [left, right, top, bottom] = ["x", "y"].flatMap((axis) => [Math.min, Math.max].map((end) => scale * end(first[axis], last[axis])));
    this.canvas.texts?.push({ text, left, right, top, bottom });
    fillText.call(this, text, x, y);
  };
}

/** To run in the page. */
export function textFaults() {
  const root = lab.shadowRoot;
  const faults = [];
  const isInside = (box, outer, sides = ["left", "top", "right", "bottom"]) =>
    sides.every((side) => (side === "left" || side === "top" ? box[side] >= outer[side] - 1 : box[side] <= outer[side] + 1));
  const overlaps = (all) => all.forEach((one, index) => all.slice(index + 1).forEach((other) => {
    const [across, down] = [["left", "right"], ["top", "bottom"]].map(([low, high]) => Math.min(one[high], other[high]) - Math.max(one[low], other[low]));
    if (across > 1 && down > 1 && one.layer === other.layer) faults.push(`“${one.text}” lies on “${other.text}”`);
  }));

  for (const canvas of root.querySelectorAll("figure canvas")) {
    const whole = { left: 0, top: 0, right: canvas.clientWidth, bottom: canvas.clientHeight };
    for (const box of canvas.texts ?? []) if (!isInside(box, whole)) faults.push(`“${box.text}” is off its plot`);
    overlaps(canvas.texts ?? []);
  }

  const seen = [];
  const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const [parent, text] = [texts.currentNode.parentElement, texts.currentNode.data.trim()];
    const ancestors = [];
    for (let element = parent; element; element = element.parentElement) ancestors.push({ element, style: getComputedStyle(element) });
    // What is clipped to nothing is for screen readers. A formula's parts are set by the browser.
    const isUnseen = !parent.checkVisibility({ visibilityProperty: true }) || ancestors.some(({ style }) => style.clipPath !== "none");
    if (!text || isUnseen || parent.closest("math, textarea")) continue;
    const range = document.createRange();
    range.selectNodeContents(texts.currentNode);
    for (const { left, right, top, bottom, height } of range.getClientRects()) {
      // Letters fill less than their line.
      const box = { text, left, right, top: top + 0.18 * height, bottom: bottom - 0.18 * height };
      if (!isInside(box, { left: 0, right: innerWidth }, ["left", "right"])) faults.push(`“${text}” is off the screen`);
      for (const { element, style } of ancestors.filter(({ style }) => style.display !== "contents")) {
        const outer = element.getBoundingClientRect();
        const scrolls = style.overflowY === "auto";
        const holds = style.overflowY === "hidden" || element.matches("button, .cell, .judgement, .side, .stage, .tabular");
        if (holds && !isInside(box, outer, scrolls ? ["left", "right"] : undefined)) faults.push(`“${text}” is clipped by .${element.className}`);
        if (scrolls) [box.top, box.bottom] = [Math.max(box.top, outer.top), Math.min(box.bottom, outer.bottom)];
        if (box.top >= box.bottom) break;
      }
      // Whatever sticks is opaque, and the rest scrolls under it.
      seen.push({ ...box, layer: ancestors.find(({ style }) => style.position === "sticky")?.element });
    }
  }
  overlaps(seen);
  for (const box of root.querySelectorAll(".box")) if (box.checkVisibility() && box.scrollWidth > box.clientWidth) faults.push(`the box of ${box.name} is too narrow`);
  return [...new Set(faults)];
}
