// As much of Playwright's Locator as the tests use.
import { until } from "./driver.js";

/** Runs in the page: the elements that a chain of steps leads to, through shadow roots. */
function locate(steps) {
  const ROLES = { button: "button", radio: "[type=radio]", checkbox: "[type=checkbox]", textbox: "textarea, [type=text]", heading: "h1, h2, h3" };
  const within = (root, css) => [root, ...[root, ...root.querySelectorAll("mcmc-lab")].flatMap((host) => host.shadowRoot ?? [])].flatMap((tree) => [...tree.querySelectorAll(css)]);
  const isVisible = (element) => element.checkVisibility({ visibilityProperty: true }) && element.offsetWidth !== 0 && element.offsetHeight !== 0;
  const labelOf = (element) => element.ariaLabel ?? element.labels?.[0]?.textContent;
  let found = [document];
  for (const { css, role, label, text, index, name, exact } of steps) {
    const all = (css) => found.flatMap((root) => within(root, css));
    const reads = (words, wanted) => {
      const plain = (words ?? "").replace(/\s+/g, " ").trim();
      if (wanted.source) return new RegExp(wanted.source, wanted.flags).test(plain);
      return exact ? plain === wanted : plain.toLowerCase().includes(wanted.toLowerCase());
    };
    if (css) {
      found = all(css.replace(/^mcmc-lab /, "").replaceAll(":visible", "")).filter((element) => !css.includes(":visible") || isVisible(element));
    } else if (role) {
      found = all(ROLES[role] ?? `[role=${role}]`).filter((element) => element.checkVisibility() && (!name || reads(labelOf(element) ?? element.textContent, name)));
    } else if (label) {
      found = all("*").filter((element) => reads(labelOf(element), label));
    } else if (text) {
      found = all("body *:not(script), :host *").filter((element) => reads(element.textContent, text) && ![...element.children].some((child) => reads(child.textContent, text)));
    } else {
      found = found.slice(index).slice(0, 1);
    }
  }
  return { found, isVisible };
}

const portable = (text) => (text instanceof RegExp ? { source: text.source, flags: text.flags } : text);

export class Locator {
  #page;
  #steps;

  constructor(page, steps) {
    this.#page = page;
    this.#steps = steps;
  }

  #then = (step) => new Locator(this.#page, [...this.#steps, step]);
  locator = (css) => this.#then({ css });
  getByRole = (role, { name, exact } = {}) => this.#then({ role, name: portable(name), exact });
  getByLabel = (label, { exact } = {}) => this.#then({ label: portable(label), exact });
  getByText = (text, { exact } = {}) => this.#then({ text: portable(text), exact });
  nth = (index) => this.#then({ index });
  first = () => this.nth(0);
  last = () => this.nth(-1);

  #ask = (question, argument) => this.#page.evaluate(`(${question})((${locate})(${JSON.stringify(this.#steps)}), ${JSON.stringify(argument)})`);
  count = () => this.#ask(({ found }) => found.length);
  isVisible = () => this.#ask(({ found, isVisible }) => found.some(isVisible));
  all = async () => Array.from({ length: await this.count() }, (_, index) => this.nth(index));
  evaluateAll = (action, argument) => this.#ask(`({ found }, argument) => (${action})(found, argument)`, argument);
  waitFor = ({ state = "visible" } = {}) => until(JSON.stringify(this.#steps), async () => (await this.isVisible()) === (state === "visible"));

  async evaluate(action, argument) {
    await until(JSON.stringify(this.#steps), async () => (await this.count()) > 0);
    return this.first().evaluateAll(`([element], argument) => (${action})(element, argument)`, argument);
  }

  // WebKit ends a block with a line break, which the standard does not.
  innerText = () => this.evaluate((element) => element.innerText.replace(/\n+$/, ""));
  textContent = () => this.evaluate((element) => element.textContent);
  allInnerTexts = () => this.evaluateAll((all) => all.map((element) => element.innerText));
  inputValue = () => this.evaluate((element) => element.value);
  isChecked = () => this.evaluate((element) => element.checked);
  getAttribute = (name) => this.evaluate((element, name) => element.getAttribute(name), name);
  focus = () => this.evaluate((element) => element.focus());
  blur = () => this.evaluate((element) => element.blur());
  selectText = () => this.focus().then(() => this.evaluate((element) => element.select()));
  scrollIntoViewIfNeeded = () => this.evaluate((element) => element.scrollIntoViewIfNeeded());
  press = (key) => this.focus().then(() => this.#page.keyboard.press(key));
  check = async () => (await this.isChecked()) || this.click();
  uncheck = async () => (await this.isChecked()) && this.click();

  boundingBox() {
    return this.evaluate((element) => {
      const { x, y, width, height } = element.getBoundingClientRect();
      return { x, y, width, height };
    });
  }

  async click({ position } = {}) {
    await this.waitFor();
    await until("a control to be enabled", () => this.evaluate((element) => !element.disabled));
    await this.scrollIntoViewIfNeeded();
    const { x, y, width, height } = await until("a control to hold still", async () => {
      const box = await this.boundingBox();
      await this.#page.waitForTimeout(50);
      return JSON.stringify(box) === JSON.stringify(await this.boundingBox()) && box;
    });
    await this.#page.mouse.click(x + (position?.x ?? width / 2), y + (position?.y ?? height / 2));
  }

  async fill(text) {
    await this.selectText();
    await this.#page.evaluate((text) => document.execCommand(text ? "insertText" : "delete", false, text), text);
  }

  selectOption(wanted) {
    return this.evaluate((menu, wanted) => {
      menu.value = [...menu.options].find((option) => [option.value, option.label].includes(wanted.label ?? wanted)).value;
      for (const type of ["input", "change"]) menu.dispatchEvent(new Event(type, { bubbles: true }));
    }, wanted);
  }
}
