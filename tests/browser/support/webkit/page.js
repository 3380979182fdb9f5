// As much of Playwright's Page as the tests use. Keys and the mouse are real input.
import { EventEmitter } from "node:events";
import { setTimeout as pause } from "node:timers/promises";
import { cannot } from "../limits.js";
import { until } from "./driver.js";
import { Locator } from "./locator.js";

/** WebDriver's code points for keys that type nothing. */
const KEYS = {
  Backspace: "\uE003", Tab: "\uE004", Enter: "\uE006", Shift: "\uE008", Control: "\uE009", Escape: "\uE00C", Space: " ",
  PageUp: "\uE00E", PageDown: "\uE00F", End: "\uE010", Home: "\uE011", ArrowLeft: "\uE012", ArrowUp: "\uE013",
  ArrowRight: "\uE014", ArrowDown: "\uE015", Delete: "\uE017", F2: "\uE032",
};

/** The tool bar of WebKitGTK's browser needs this many pixels. */
const LEAST_WIDTH = 600;

const GATHER_ERRORS = `window.uncaught = [];
  addEventListener("error", ({ message }) => uncaught.push(message));
  addEventListener("unhandledrejection", ({ reason }) => uncaught.push(String(reason)))`;

/** JSON has no NaN, infinity or undefined, so they travel as their names. */
const pack = (value) => JSON.stringify([value], (_, part) => (part === undefined || (typeof part === "number" && !isFinite(part)) ? { named: String(part) } : part));
const unpack = (text) => JSON.parse(text, (_, part) => (part?.named ? globalThis[part.named] ?? (part.named === "undefined" ? undefined : -Infinity) : part))[0];

export class Page extends EventEmitter {
  #send;
  #host;
  #scripts = [GATHER_ERRORS];

  constructor(send, host) {
    super();
    this.#send = send;
    this.#host = host;
    const root = new Locator(this, []);
    for (const name of ["locator", "getByRole", "getByLabel", "getByText"]) this[name] = root[name];
    for (const name of ["click", "check", "fill", "focus", "getAttribute", "innerText", "inputValue", "press", "selectOption", "textContent"]) {
      this[name] = (css, ...options) => root.locator(css)[name](...options);
    }
  }

  #input = (type, actions) => this.#send("POST", "/actions", { actions: [{ type, id: type, actions }] });

  keyboard = {
    press: (chord) => {
      const keys = chord.split(/(?<=\w)\+/).map((key) => KEYS[key] ?? key);
      return this.#input("key", [...keys.map((value) => ({ type: "keyDown", value })), ...keys.reverse().map((value) => ({ type: "keyUp", value }))]);
    },
    type: async (text) => {
      for (const character of text) await this.keyboard.press(character);
    },
  };

  mouse = {
    move: (x, y) => this.#input("pointer", [{ type: "pointerMove", x: Math.round(x), y: Math.round(y) }]),
    down: () => this.#input("pointer", [{ type: "pointerDown", button: 0 }]),
    up: () => this.#input("pointer", [{ type: "pointerUp", button: 0 }]),
    click: (x, y) => this.mouse.move(x, y).then(this.mouse.down).then(this.mouse.up),
  };

  async evaluate(action, argument) {
    const code = typeof action === "function" ? `(${action})((${unpack})(${JSON.stringify(pack(argument))}))` : action;
    const script = `const done = arguments[0];
      (async () => ${code})().then((value) => ({ value: (${pack})(value) }), (error) => ({ failure: String(error) }))
        .then((result) => done({ ...result, uncaught: window.uncaught?.splice(0) ?? [] }))`;
    const { value, failure, uncaught } = await this.#send("POST", "/execute/async", { script, args: [] });
    for (const message of uncaught) this.emit("pageerror", { message });
    if (failure) throw new Error(failure);
    return unpack(value);
  }

  addInitScript(script) {
    this.#scripts.push(typeof script === "function" ? `(${script})()` : script);
  }

  /** WebDriver cannot run a script ahead of the page's own, so the host writes it in. */
  #navigate(path, body) {
    this.#host.prelude = `<script>${this.#scripts.join(";\n")}</script>`;
    return this.#send("POST", path, body);
  }

  goto = (url) => this.#navigate("/url", { url });
  reload = () => this.#navigate("/refresh", {});
  close = () => this.#send("DELETE", "/window");
  waitForTimeout = pause;
  waitForFunction = (question, argument) => until(question, async () => Boolean(await this.evaluate(question, argument)));
  waitForURL = (pattern) => until(pattern, async () => pattern.test(await this.#send("GET", "/url")));

  async setViewportSize({ width, height }) {
    if (width < LEAST_WIDTH) cannot(`make a window ${width} px wide`);
    const [across, down] = await this.evaluate(() => [outerWidth - innerWidth, outerHeight - innerHeight]);
    await this.#send("POST", "/window/rect", { width: width + across, height: height + down });
    await this.waitForFunction(([width, height]) => innerWidth === width && innerHeight === height, [width, height]);
  }
}
