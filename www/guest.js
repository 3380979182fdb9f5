// How an element lives in somebody else's page: whether it is seen, how large it is, whose keys are
// whose, and printing.
/* global wasm_bindgen */
/* exported Guest */

/** Milliseconds between looks at an element that lies in the window. */
const LOOK_PERIOD = 200;

class Guest {
  visible = false;
  #element;
  #call;
  #lookTimer = 0;
  /** @type {Set<string>} the keys that are down, and that the figure uses */
  #held = new Set();
  #screen = new IntersectionObserver((entries) => this.#watch(entries[entries.length - 1].isIntersecting));
  sizes = new ResizeObserver(() => this.#onResize());
  #onResize = () => this.#call((controller) => controller.resized());
  #onKey = (/** @type {Event} */ event) => this.#keepOwnKey(/** @type {KeyboardEvent} */ (event));
  #onWindow = Object.entries({
    keydown: this.#onKey,
    keypress: this.#onKey,
    keyup: this.#onKey,
    resize: this.#onResize,
    beforeprint: () => this.#call((controller) => controller.beforePrint()),
    afterprint: () => this.#call((controller) => controller.afterPrint()),
  });

  /**
   * @param {HTMLElement} element
   * @param {(action: (controller: Controller) => void) => void} call runs it if the element is open, and asks for a frame
   */
  constructor(element, call) {
    this.#element = element;
    this.#call = call;
  }

  arrive() {
    this.#screen.observe(this.#element);
    for (const [type, listener] of this.#onWindow) addEventListener(type, listener, true);
  }

  leave() {
    this.#screen.disconnect();
    this.#watch(false);
    for (const [type, listener] of this.#onWindow) removeEventListener(type, listener, true);
  }

  /**
   * The next slide of a deck lies in the window too, transparent, and no event tells when it is shown.
   * @param {boolean} isInWindow
   */
  #watch(isInWindow) {
    const look = () => {
      const visible = isInWindow && (this.#element.checkVisibility?.({ checkOpacity: true, checkVisibilityCSS: true }) ?? true);
      if (visible === this.visible) return;
      this.visible = visible;
      this.#call(() => {});
    };
    clearInterval(this.#lookTimer);
    if (isInWindow) this.#lookTimer = setInterval(look, LOOK_PERIOD);
    look();
  }

  /**
   * A host sees only the element, not the box being typed in, and would take the key for a shortcut.
   * Jupyter does so before the key has reached the figure, and Quarto when it comes up. So the figure
   * is asked first, from the window, and a key that it uses goes no further.
   * @param {KeyboardEvent} event
   */
  #keepOwnKey(event) {
    const path = event.composedPath();
    if (path.indexOf(this.#element) < 1) return;
    if (event.type === "keydown") {
      const target = /** @type {Element} */ (path[0]);
      const { key, code, repeat, isComposing, ctrlKey, metaKey, altKey, shiftKey } = event;
      // A plain event stays inside the shadow root. In Firefox a KeyboardEvent would not.
      const copy = Object.assign(new Event("keydown", { bubbles: true, cancelable: true }), { key, code, repeat, isComposing, ctrlKey, metaKey, altKey, shiftKey });
      if (!target.dispatchEvent(copy)) event.preventDefault();
      this.#held[wasm_bindgen.usesKey(copy, target) ? "add" : "delete"](code);
    }
    if (this.#held.has(event.code)) event.stopImmediatePropagation();
    if (event.type === "keyup") this.#held.delete(event.code);
  }
}
