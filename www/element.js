// <mcmc-lab>: the browser's side of the element. All that it shows and decides is in src/web.
/* global wasm_bindgen, Guest, load, wake, sleep, until, feed */

const EVENTS = ["input", "change", "click", "keydown", "focusout", "toggle", "close", "transitionend", "fullscreenchange",
  "pointerdown", "pointermove", "pointerup", "pointercancel", "pointerout", "mousedown", "dragover", "dragleave", "drop"];

/** @type {CSSStyleSheet | undefined} there once the wasm has loaded */
let sheet;

/** A model's data and a lecture are kept from the host, in the fragment. */
const dataInAddress = () => (/^#(data|lecture)=/.test(location.hash) ? location.hash : "");

/**
  * What the address does not hold outlasts a reload in the tab's storage, under a mark that its
 * entry in the history has too.
 * @param {string} data a model's data, a zero, and a lecture
 */
function storeData(data) {
  const mark = `${Date.now()}:`;
    history.replaceState({ ...history.state, mcmcLab: data.length > 1 && mark }, "");
  if (data.length > 1) sessionStorage.setItem("mcmc-lab", mark + data);
}

function storedData() {
  const mark = history.state?.mcmcLab;
  try {
    const stored = mark && sessionStorage.getItem("mcmc-lab");
        const [data, lecture] = stored && stored.startsWith(mark) ? stored.slice(mark.length).split("\0").map(encodeURIComponent) : [];
    return (data ? `&data=${data}` : "") + (lecture ? `&lecture=${lecture}` : "");
  } catch {
    return "";
  }
}

class McmcLab extends HTMLElement {
  /** @type {Promise<void> | undefined} while it is unsettled */
  #ready;
  #root = document.createElement("div");
  /** @type {Controller | undefined} */
  #controller;
  /** @type {string | undefined} the state to take up again after removal */
  #parked;
  /** Rust is running, and must not be entered again by an event that it causes. */
  #busy = false;
  #isAddressResting = false;
  /** @type {{done: Promise<void>} | undefined} the latest reading of draws */
  #reading;
  #attributes = new MutationObserver((records) => this.#attributesChanged(records));
  #guest = new Guest(this, (action) => {
    if (!this.#controller) return;
    action(this.#controller);
    wake(this.#animated);
  });
  #animated = {
    guest: this.#guest,
    frame: (/** @type {number} */ elapsed, /** @type {number} */ budget) => {
      const isActive = this.#enter(() => this.#controller?.frame(elapsed, budget, this.#guest.visible) ?? false);
      if (!isActive) this.#updateAddress();
      return isActive;
    },
  };
  #onPageKey = (/** @type {Event} */ event) => {
    if (this.#isPage && event.target === document.body) this.#handle(event);
  };
  /** A paste goes to the page's selection, which is seldom where the focus is. */
  #onPaste = (/** @type {Event} */ event) => {
    const isOurs = this.matches(":focus-within") || (this.#isPage && event.target === document.body);
    if (isOurs) this.#handle(event, this.shadowRoot?.activeElement ?? this.#root);
  };

  /** A link that differs only in its data does not load the page again by itself. */
  #onNewData = () => {
    if (this.#isPage && dataInAddress()) location.reload();
  };

  constructor() {
    super();
    const shadow = this.attachShadow({ mode: "open" });
    shadow.append(this.#root);
    this.#root.className = "frame";
    for (const type of EVENTS) shadow.addEventListener(type, (event) => this.#handle(event), true);
    this.#attributes.observe(this, { attributes: true, childList: true, characterData: true, subtree: true });
    // The message is on screen; nobody has to await it too.
    this.ready.catch(() => {});
  }

  /** Of the state as it is now, so a promise that has settled is not handed out again. */
  get ready() {
    return (this.#ready ??= this.#becomeReady().finally(() => (this.#ready = undefined)));
  }

  get #isPage() {
    return this.hasAttribute("page");
  }

  async #becomeReady() {
    try {
      await load();
    } catch (error) {
      this.#root.role = "alert";
      this.#root.textContent = /** @type {Error} */ (error).message;
      throw error;
    }
    // The parser adds the attributes only after this has run, and Firefox tells no observer of them.
    if (!this.isConnected && !this.#controller) await new Promise((resolve) => setTimeout(resolve));
    this.#call(() => {});
    await until(() => !this.#controller || this.#call((controller) => controller.catchUp()));
    // A formula's mass may turn out to be infinite only after its chain has started.
    const error = this.#controller?.error();
    if (error) throw new Error(error);
  }

  connectedCallback() {
    this.#guest.arrive();
    addEventListener("keydown", this.#onPageKey);
    addEventListener("paste", this.#onPaste, true);
    addEventListener("hashchange", this.#onNewData);
    if (this.#controller || this.#parked) this.#call((controller) => controller.resized());
  }

  disconnectedCallback() {
    this.#guest.leave();
    removeEventListener("keydown", this.#onPageKey);
    removeEventListener("paste", this.#onPaste, true);
    removeEventListener("hashchange", this.#onNewData);
    this.#parkIfRemoved();
  }

  /** Frees the wasm memory. A move puts the element back before this looks. */
  #parkIfRemoved() {
    setTimeout(() => {
      if (this.isConnected || !this.#controller || this.#controller.hasDraws()) return;
      this.#attributesChanged(this.#attributes.takeRecords());
      this.#parked = this.#controller.keepsake();
      this.#controller.free();
      this.#controller = undefined;
      this.#guest.sizes.disconnect();
      this.#root.replaceChildren();
      sleep(this.#animated);
    });
  }

  #open() {
    if (!sheet) throw new Error("mcmc-lab is not ready yet: await its ready promise first.");
    /** @type {ShadowRoot} */ (this.shadowRoot).adoptedStyleSheets = [sheet];
    const attributes = [...this.attributes].flatMap(({ name, value }) => [name, value]);
    const query = this.#isPage ? location.search + dataInAddress() + storedData() : "";
    if (!this.#parked) this.#attributes.takeRecords();
    const park = () => this.#parkIfRemoved();
    if (!this.isConnected) Promise.resolve(this.#ready).then(park, park);
    return new wasm_bindgen.Controller(this.#root, this.#guest.sizes, this.#isPage, query, attributes, this.textContent ?? "", this.#parked);
  }

  /**
   * @template T
   * @param {() => T} action
   */
  #enter(action) {
    this.#busy = true;
    try {
      return action();
    } finally {
      this.#busy = false;
    }
  }

  /**
   * Runs something in Rust, then tells the frame loop, the address bar and listeners.
   * @template T
   * @param {(controller: Controller) => T} action
   * @returns {T}
   */
  #call(action) {
    const controller = (this.#controller ??= this.#enter(() => this.#open()));
    this.#attributesChanged(this.#attributes.takeRecords());
    const revision = controller.revision();
    const result = this.#enter(() => action(controller));
    wake(this.#animated);
    this.#updateAddress();
    const sources = controller.takeSources();
    if (sources) this.#startReading(controller, sources);
    if (controller.revision() !== revision) this.dispatchEvent(new Event("change", { bubbles: true }));
    return result;
  }

  /**
   * @param {Controller} controller
   * @param {Source[]} sources
   */
  #startReading(controller, sources) {
    const reading = (this.#reading = { done: Promise.resolve() });
    const isLatest = () => reading === this.#reading && controller === this.#controller;
    reading.done = reading.done.then(async () => {
      const take = (/** @type {string} */ text, /** @type {string | undefined} */ name = undefined) =>
        isLatest() && this.#enter(() => controller.readPiece(name, new TextEncoder().encode(text)));
      for (const source of sources) {
        const name = /** @type {File} */ (source).name ?? "";
        if (take("", name)) await feed(source, take).catch(() => isLatest() && this.#call(() => controller.failReading(name)));
      }
      await until(() => {
        if (!isLatest()) throw new Error("A later load() took the place of this one.");
        return this.#call(() => controller.finishReading());
      });
      await until(() => !isLatest() || this.#call(() => controller.verdict(0)));
    });
    // The message is on screen.
    reading.done.catch(() => {});
  }

  /** Browsers limit how often the address may change, so it rests after each change. */
  #updateAddress() {
    const query = this.#isPage && !this.#isAddressResting && this.#controller?.address(location.search);
    if (!query) return;
    try {
      history.replaceState(history.state, "", (query === "?" ? location.pathname : query) + (query.includes("#") || dataInAddress() ? "" : location.hash));
      const data = this.#controller?.takeUnlinked();
      if (data !== undefined) storeData(data);
    } catch {
      // A sandboxed or srcdoc frame has no address to keep, and storage may be full.
    }
    this.#isAddressResting = true;
    setTimeout(() => {
      this.#isAddressResting = false;
      this.#updateAddress();
    }, 310);
  }

  /** @param {MutationRecord[]} records */
  #attributesChanged(records) {
    if (!this.#controller && !this.#parked) return;
        if (records.some((record) => !record.attributeName)) this.#call((controller) => controller.setContent(this.textContent ?? ""));
    const names = [...new Set(records.filter((record) => record.target === this).map((record) => record.attributeName ?? ""))].filter(wasm_bindgen.isSetting);
    if (names.length) this.#call((controller) => controller.setAttributes(names.flatMap((name) => [name, this.getAttribute(name)])));
  }

  /**
   * @param {Event} event
   * @param {Element} [target]
   */
  #handle(event, target = /** @type {Element} */ (event.target)) {
    const isIdle = ["pointermove", "pointerout"].includes(event.type) && target.localName !== "canvas";
    if (this.#busy || isIdle || !this.#controller) return;
    // These end an action, and come no faster than a hand moves.
    if (["click", "focusout", "keydown"].includes(event.type) && !(/** @type {KeyboardEvent} */ (event).repeat)) this.#isAddressResting = false;
    this.#call((controller) => controller.handle(event, target));
  }

  get settings() {
    return this.#call((controller) => controller.settings());
  }

  /** @param {Record<string, unknown>} changes */
  set(changes) {
    /** @type {(value: unknown) => string} */
    const text = (value) => (Array.isArray(value) ? value.map(text).join(value.some(Array.isArray) ? "; " : ", ") : String(value));
    const flat = Object.entries(changes).flatMap(([key, value]) => [key, value == null ? null : text(value)]);
    this.#call((controller) => controller.set(flat));
  }

  play() {
    this.set({ paused: false });
  }

  pause() {
    this.#call((controller) => controller.pause());
  }

  reset() {
    this.#call((controller) => controller.reset());
  }

  advance(steps = 1) {
    this.#call((controller) => controller.advance(steps));
  }

  stats(row = 0) {
    return this.#call((controller) => controller.stats(row));
  }

  async exact(row = 0) {
    if (!sheet) await this.ready;
    const job = this.#call((controller) => controller.exact(row));
    return until(() => job.work()).finally(() => job.free());
  }

  async verdict(row = 0) {
    if (!sheet) await this.ready;
    return until(() => this.#call((controller) => controller.verdict(row)));
  }

  /**
   * @param {Source | Iterable<Source>} texts
   * @param {Record<string, unknown>} corrections
   */
  async load(texts, corrections = {}) {
    const isSource = (/** @type {any} */ source) => typeof source === "string" || typeof source?.stream === "function";
    const sources = /** @type {Source[]} */ (isSource(texts) ? [texts] : Array.from(/** @type {Source[]} */ (texts ?? [])));
    if (!sources.length || !sources.every(isSource)) throw new TypeError("load() takes a text, a File, or an array of them.");
    if (!sheet) await this.ready;
    const flat = Object.entries(corrections).flatMap(([key, value]) => [key, String(value ?? "")]);
    this.#call((controller) => controller.load(sources, flat));
    await this.#reading?.done;
  }

  unload() {
    this.#call((controller) => controller.unload());
  }

  csv(row = 0) {
    return this.#call((controller) => controller.csv(row)).join("");
  }

  link() {
    return this.#call((controller) => controller.link());
  }

  /** @param {ArrayLike<number>[]} chains */
  static diagnose(chains) {
    if (!Array.isArray(chains) || !chains.every((chain) => typeof chain === "object" && chain?.length >= 0)) {
      throw new TypeError("diagnose() takes an array of chains, each an array of numbers.");
    }
    const numbers = (/** @type {ArrayLike<number>} */ chain) => {
      const values = new Float64Array(chain.length);
      for (let index = 0; index < values.length; index++) values[index] = typeof chain[index] === "number" ? chain[index] : NaN;
      return values;
    };
    if (!sheet) throw new Error("mcmc-lab is not ready yet: await an element's ready promise first.");
    wasm_bindgen.checkDiagnosable(chains.reduce((draws, chain) => draws + chain.length, 0));
    return wasm_bindgen.diagnose(chains.map(numbers));
  }

  /** The bytes of wasm memory that all the elements of the page share. */
  static get memoryBytes() {
    return wasm_bindgen.memoryBytes();
  }
}

if (!customElements.get("mcmc-lab")) {
  // Defined at once, so that `ready` is there for the very next script.
  load().then(() => (sheet = new CSSStyleSheet()).replaceSync(wasm_bindgen.styleSheet()), () => {});
  customElements.define("mcmc-lab", McmcLab);
}
