// Seeded random use. ACTIONS=10000 runs the long version, and SEED picks another sequence.
import assert from "node:assert/strict";
import { test } from "node:test";
import { startForTests } from "./support/harness.js";

const site = await startForTests();
const ACTIONS = Number(process.env.ACTIONS ?? 600);

/** Runs in the page. Returns the wasm memory after each hundred actions. */
async function use([actions, seed]) {
  const random = () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
  const pick = (choices) => choices[Math.floor(random() * choices.length)];
  const frame = () => new Promise(requestAnimationFrame);
  const tick = () => new Promise((resolve) => setTimeout(resolve, 2));
  const element = lab;
  const box = element.parentElement;
  const any = (selector) => pick([...element.shadowRoot.querySelectorAll(selector)].filter((one) => !one.closest("[hidden]")));
  const enter = (input, value) => {
    if (!input) return;
    input.value = value(input);
    for (const type of ["input", "change"]) input.dispatchEvent(new Event(type, { bubbles: true }));
  };
  const slide = () => enter(any("[type=range]"), ({ min, max }) => Number(min) + (max - min) * pick([0, 1, random(), random()]));
  const choose = (selector) => () => enter(any(selector), (menu) => pick([...menu.options]).value);
  const extremes = ["0", "1", "2", "100", "1e-9", "1e6", "1e12", "-1", "0.01", "0.9999", "", "NaN", "<b>", "1/0", "x^2", "-|x|-y^2", "-a x^4+b x", "cauchy(x)", "step:1,9", "0 1; 1 0"];
  let refusals = 0;
  const choices = {
    slide,
    slideAgain: slide,
    menu: choose("select"),
    scene: choose("[name=target], [name=sampler], [name=lesson]"),
    type: () => enter(any("[type=text], textarea:not([readonly])"), () => pick(extremes)),
    async typeKeyByKey() {
      const input = any("[type=text][name], textarea[name]");
      if (!input) return;
      // Nobody can type behind a dialog.
      element.shadowRoot.querySelector("dialog").close();
      element.pause();
      await element.ready.catch(() => {});
      const state = () => element.link() + JSON.stringify(element.stats());
      const [before, text, isCancelled] = [state(), pick(extremes), random() < 0.3];
      input.focus();
      for (let length = 0; length <= text.length; length++) {
        input.value = text.slice(0, length);
        input.dispatchEvent(new Event("input", { bubbles: true }));
        if (random() < 0.3) await frame();
      }
      input.dispatchEvent(isCancelled ? new KeyboardEvent("keydown", { key: "Escape", bubbles: true }) : new FocusEvent("focusout", { bubbles: true }));
      await element.ready.catch(() => {});
      const isRefused = !isCancelled && input.ariaInvalid === "true";
      refusals += isRefused;
      if (isRefused && input.value !== text) throw new Error(`${input.name} lost the refused ${text}`);
      if ((isRefused || isCancelled) && state() !== before) throw new Error(`${input.name} = ${text} changed ${before} to ${state()}`);
    },
    click: () => any("[type=checkbox], button:not([data-do=present], [data-do=new-seed], dialog *), [data-do=close]")?.click(),
    advance: () => element.advance(pick([1, 10, 100])),
    resize: () => (box.style.width = `${pick([0, 1, 300, 390, 720, 1200])}px`),
    async reattach() {
      element.remove();
      if (random() < 0.5) await tick();
      box.append(element);
    },
  };

  const sizes = [];
  for (let action = 1; action <= actions; action++) {
    const name = pick(Object.keys(choices));
    await choices[name]();
    await frame();
    const labels = [...element.shadowRoot.querySelectorAll("canvas")].map((canvas) => canvas.ariaLabel);
    const shown = element.shadowRoot.querySelector(".stage").textContent + labels;
    if (/NaN|Infinity|\binf\b/.test(shown)) throw new Error(`After ${name}, ${element.link()} shows ${shown}`);
    // A long run would only make the test slow.
    if (Number(new URLSearchParams(element.link()).get("at")) > (element.settings.walkers ? 50 : 3000)) element.set({ at: 40 });
    if (random() < 0.04) {
      const [link, own] = [element.link(), JSON.stringify(element.stats())];
      const twin = document.createElement("mcmc-lab");
      for (const [key, value] of new URLSearchParams(link)) twin.setAttribute(key, value);
      await twin.ready;
      if (JSON.stringify(twin.stats()) !== own) throw new Error(`${link} reopens with other statistics`);
    }
    if (action % 100 === 0) sizes.push(element.constructor.memoryBytes);
  }
  if (!refusals) throw new Error("Nothing that was typed was refused");
  return sizes;
}

test(`${ACTIONS} random actions break nothing`, async (context) => {
  const page = await site.embed("<div><mcmc-lab></mcmc-lab></div>");
  const sizes = await page.evaluate(use, [ACTIONS, Number(process.env.SEED ?? 1)]);
  context.diagnostic(`wasm memory, MB: ${[...new Set(sizes)].map((bytes) => (bytes / 2 ** 20).toFixed(1)).join(", ")}`);
  assert.ok(sizes.at(-1) < 64 * 2 ** 20);
});
