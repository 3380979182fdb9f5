/** A place on the first plot at which the pointer takes hold of a point, if there is one. */
export function findPoint(page) {
  return page.locator("figure canvas").first().evaluate((canvas) => {
    const { left, top, width, height } = canvas.getBoundingClientRect();
    for (let x = width / 2; x < width && canvas.matches(".grab"); x += 7) {
      for (let y = 0; y < height; y += 7) {
        canvas.dispatchEvent(new PointerEvent("pointermove", { clientX: left + x, clientY: top + y, pointerType: "mouse", bubbles: true }));
        if (canvas.style.cursor === "grab") return [left + x + 5, top + y + 4];
      }
    }
    return null;
  });
}
