// The address, the attributes and the API all tell of the state that is on screen.
import assert from "node:assert/strict";
import { test } from "node:test";
import { frames, picture, settled, startForTests, stats, type } from "./support/harness.js";

const site = await startForTests();
const button = (page, name) => page.getByRole("button", { name, exact: true });
const addressHas = (page, pattern) => page.waitForURL((url) => pattern.test(url.search));

test("Step, Step back and Reset reach the address, and a reload shows the same step", async () => {
  const page = await site.open("?paused&at=40", { reducedMotion: "reduce" });
  for (const [name, pattern] of [["Step", /at=41/], ["Step back", /at=40/], ["Reset", /^(?!.*at=)/], ["Step", /at=2&/]]) {
    await button(page, name).click();
    await addressHas(page, pattern);
  }
  const seen = async () => [await settled(page), await page.innerText("[data-panel=inspector]"), await picture(page, "histogram")];
  const before = await seen();
  await page.reload();
  assert.deepEqual(await seen(), before);
  await button(page, "Play").click();
  await addressHas(page, /^(?!.*(inspect|at=))/);
});

test("the address keeps the keys of its host, in silence", async () => {
  const page = await site.open("?download=1&inline=1&sf_verifier=a%2Bb&paused&density=dnorm(x,m)&m=2#top");
  assert.equal(await page.innerText(".notice"), "");
  await type(page, "density", "dnorm(x)");
  await addressHas(page, /^(?!.*m=2)/);
  assert.match(page.url(), /density=dnorm%28x%29.*&download=1&inline=1&sf_verifier=a%2Bb#top$/);
});

test("Pause stops a replay that would take for ever, from the button and from a script", async () => {
  for (const [query, stop] of [["?at=1e12", (page) => button(page, "Pause").click()], ["?at=1e12&paused", (page) => button(page, "Pause").click()], ["?at=1e12", (page) => page.evaluate(() => lab.pause())]]) {
    const page = await site.visit(query);
    await page.getByText(/Replaying the seed: .* of 1,000,000,000,000/).waitFor();
    await assert.rejects(stats(page), /await ready/);
    await stop(page);
    await page.evaluate(() => lab.ready);
    const { draws } = await stats(page);
    await frames(page, 5);
    assert.equal((await stats(page)).draws, draws);
    await addressHas(page, new RegExp(`at=${draws}&`));
    await page.close();
  }
});

test("at its last draw a run offers to play again, and the address holds that draw", async () => {
  const page = await site.open("?draws=300&speed=1000");
  await addressHas(page, /at=300/);
  await page.evaluate(() => lab.set({ speed: 20 }));
  await button(page, "Play").click();
  await button(page, "Pause").waitFor();
  assert.ok((await stats(page)).draws < 300);
});

test("the API never answers from a run that is half replayed", async () => {
  const page = await site.embed('<mcmc-lab paused at="300000"></mcmc-lab>');
  const found = await page.evaluate(async () => {
    const [element, all] = [lab, []];
    const note = () => all.push([element.stats().draws, element.settings.at, element.csv().trimEnd().split("\n").at(-1).split(",")[1]].map(Number));
    element.advance(5);
    element.remove();
    await new Promise((resolve) => setTimeout(resolve, 20));
    document.body.append(element);
    await element.ready;
    note();
    element.set({ at: 2e6 });
    note();
    element.set({ at: 3e7 });
    await element.ready;
    all.push(element.shadowRoot.textContent.includes("Replaying"));
    return all;
  });
  assert.deepEqual(found, [[300005, 300005, 300005], [2e6, 2e6, 2e6], false]);
});

test("an element's state is a function of its attributes, in any order and through bad values", async () => {
  const page = await site.embed("");
  const mismatches = await page.evaluate(async () => {
    let seed = 7;
    const pick = (choices) => choices[Math.floor((seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32 * choices.length)];
    const values = {
      target: ["normal", "formula", "coin", "nonsense"], density: ["dnorm(x,mu)", "dexp(x,a)", "x^"], energy: ["mu*x^4"], mu: ["3", "0.5"], a: ["2", "-1"],
      beta: ["2", "hot"], sampler: ["hmc", "slice"], step: ["0.2", "auto"], walkers: ["50"], start: ["0.5", "-3"], at: ["700", "120000"], draws: ["400"],
      lesson: ["two-wells", "step-size"], stage: ["2", "9"], chains: ["2"], inspect: [""],
    };
    const made = (attributes) => {
      const element = document.createElement("mcmc-lab");
      for (const { name, value } of attributes) element.setAttribute(name, value);
      return element;
    };
    const told = (element) => element.ready.then(() => element.link() + JSON.stringify(element.stats().mean), () => "refused");
    const [live, found] = [document.body.appendChild(made([{ name: "paused", value: "" }])), []];
    for (let turn = 0; turn < 400; turn++) {
      for (let count = pick([1, 1, 2]); count--;) {
        const name = pick(Object.keys(values));
        if (pick([0, 1, 1])) live.removeAttribute(name);
        else live.setAttribute(name, pick(values[name]));
      }
      const [own, fresh] = [await told(live), await told(made(live.attributes))];
      if (own !== fresh) found.push({ attributes: live.cloneNode().outerHTML, own, fresh });
    }
    return found.slice(0, 3);
  });
  assert.deepEqual(mismatches, []);
});

test("a script that asks at once is told the fitted step", async () => {
  const page = await site.open("?paused&target=donut");
  const [early, late] = await page.evaluate(async () => {
    lab.set({ sampler: "hmc", step: "auto" });
    return [[lab.link(), lab.settings.step], await lab.ready.then(() => [lab.link(), lab.settings.step])];
  });
  assert.deepEqual(early, late);
});

test("a good attribute applies beside a bad one, and none undoes what the reader changed", async () => {
  const page = await site.embed('<mcmc-lab paused beta="2"></mcmc-lab>');
  await type(page, "step", "3");
  const shown = () => page.evaluate(() => ["beta", "separation", "step"].map((key) => lab.settings[key]));
  await page.evaluate(() => Object.entries({ beta: "hot", separation: 9 }).forEach((pair) => lab.setAttribute(...pair)));
  assert.deepEqual(await shown(), [2, 9, 3]);
  await assert.rejects(page.evaluate(() => lab.ready), /beta.*hot/);
  await page.evaluate(() => (lab.removeAttribute("beta"), lab.ready));
  assert.deepEqual([await shown(), await page.getByRole("alert").count()], [[1, 9, 3], 0]);
});

test("diagnose() refuses too many draws before it reads any", async () => {
  const page = await site.open("?paused");
  const tooMany = () => lab.constructor.diagnose([{ length: 1e8, get 0() { throw new Error("read"); } }]);
  await assert.rejects(page.evaluate(tooMany), /at most 10,000,000 draws/);
});
