// How an element lives in somebody else's page: whether it is seen, how large it is, and printing.
/* exported Guest */

class Guest {
  visible = false;
  #element;
  #call;
  #screen = new IntersectionObserver((entries) => {
    this.visible = entries[entries.length - 1].isIntersecting;
    this.#call(() => {});
  });
  sizes = new ResizeObserver(() => this.#onResize());
  #onResize = () => this.#call((controller) => controller.resized());
  #onPrint = () => this.#call((controller) => controller.beforePrint());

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
    addEventListener("resize", this.#onResize);
    addEventListener("beforeprint", this.#onPrint);
  }

  leave() {
    this.#screen.disconnect();
    this.visible = false;
    removeEventListener("resize", this.#onResize);
    removeEventListener("beforeprint", this.#onPrint);
  }
}
