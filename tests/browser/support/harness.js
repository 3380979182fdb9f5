// A static host on loopback that serves dist/ from a sub-folder, and a browser that may ask nobody else.
import assert from "node:assert/strict";
import { mkdtemp, readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { findChromium } from "./find-chromium.js";
import { launchFirefox } from "./firefox.js";
import { noteRunningTest } from "./limits.js";
import { launchWebKit } from "./webkit/browser.js";

export const ROOT = fileURLToPath(new URL("../../../", import.meta.url));
export const FOLDER = "/course/week-3/";
export const PROJECTOR = { viewport: { width: 1280, height: 720 } };
export const PHONE = { viewport: { width: 390, height: 844 }, deviceScaleFactor: 3, hasTouch: true, isMobile: true };

export async function serve() {
  const documents = new Map();
  const server = createServer(async (request, response) => {
    const url = new URL(request.url, "http://host");
    const name = url.pathname.replace(FOLDER, "") || "index.html";
    const { body, headers, status } = documents.get(name) ?? { body: /^[\w.-]+$/.test(name) && (await readFile(`${ROOT}dist/${name}`).catch(() => null)) };
    const type = name.endsWith(".html") ? "text/html; charset=utf-8" : "text/javascript";
    response.writeHead(status?.(url) ?? (body ? 200 : name.endsWith(".ico") ? 204 : 404), { "content-type": type, ...headers }).end(host.prelude && body && name.endsWith(".html") ? String(body).replace(/<title>/, () => `${host.prelude}<title>`) : body || "");
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const base = `http://127.0.0.1:${server.address().port}${FOLDER}`;
  const host = {
    base,
    server,
    /** Markup to put at the head of every page. */
    prelude: "",
    /** Serves a document beside the script, and returns its address. `status` picks the answer to a URL. */
    add(body, headers, name = `notes-${documents.size}.html`, status = undefined) {
      documents.set(name, { body, headers, status });
      return base + name;
    },
    close: () => server.close().closeAllConnections(),
  };
  return host;
}

export const notes = (body) =>
  `<!doctype html><html lang="en"><meta name="viewport" content="width=device-width"><title>Notes</title><main><h1>Notes</h1>${body}</main>`;
export const SCRIPT = '<script src="mcmc-lab.js"></script>';

/** Chromium, unless `cargo xtask integration` asks for another. */
export const BROWSER = process.env.TEST_BROWSER ?? "chromium";

/** Under a strict policy Firefox also reports its own request for an icon, and a refusal that the page has caught. */
const FIREFOX_POLICY_NOTE = /^The page’s settings blocked (WebAssembly|.*favicon\.ico)/;

function launch(host, args) {
  if (BROWSER === "firefox") return launchFirefox();
  if (BROWSER === "webkit") return launchWebKit(host);
  const quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"];
  return chromium.launch({ executablePath: findChromium(), args: [...quiet, ...args] });
}

export async function start(args = []) {
  const host = await serve();
  const browser = await launch(host, args);

  /** Opens an address, or a query of the page. `page.faults` gathers errors and foreign requests. */
  async function visit(address, { init, ...options } = {}) {
    const context = await browser.newContext({ ...PROJECTOR, ...options });
    const page = await context.newPage();
    page.faults = [];
    page.on("pageerror", (error) => FIREFOX_POLICY_NOTE.test(error.message) || page.faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && page.faults.push(message.text()));
    await context.route?.(
      (url) => url.protocol.startsWith("http") && !url.href.startsWith(host.base) && !url.pathname.endsWith(".ico"),
      (route) => {
        page.faults.push(`asked for ${route.request().url()}`);
        return route.abort();
      },
    );
    await page.addInitScript(() => Object.defineProperty(window, "lab", { get: () => document.querySelector("mcmc-lab") }));
    if (init) await page.addInitScript(init);
    await page.goto(/^(http|file)/.test(address) ? address : host.base + address);
    return page;
  }

  async function open(address = "", options = {}) {
    const page = await visit(address, options);
    await page.evaluate(() => Promise.all([...document.querySelectorAll("mcmc-lab")].map((element) => element.ready)));
    await frames(page);
    return page;
  }

  return {
    host,
    browser,
    visit,
    open,
    embed: (html, options) => open(host.add(notes(SCRIPT + html)), options),
    /** Closes the open pages, none of which may have had a fault. */
    async tidy() {
      const faults = browser.contexts().flatMap((context) => context.pages().flatMap((page) => page.faults ?? []));
      await Promise.all(browser.contexts().map((context) => context.close()));
      assert.deepEqual(faults, []);
    },
    async stop() {
      await browser.close();
      host.close();
    },
  };
}

export const frames = (page, count = 2) =>
  page.evaluate(async (count) => {
    while (count--) await new Promise(requestAnimationFrame);
  }, count);

/** Waits until no figure is still being worked out. */
export async function settled(page) {
  const pictureOf = () => page.evaluate(() => [...lab.shadowRoot.querySelectorAll("canvas")].map((canvas) => canvas.toDataURL()).join() + lab.shadowRoot.textContent);
  await page.waitForFunction(() => ![...lab.shadowRoot.querySelectorAll(".tile, td")].some((figure) => figure.textContent.includes("…")));
  for (let before, now = await pictureOf(); now !== before; now = await pictureOf()) {
    before = now;
    await frames(page, 6);
  }
}

export const picture = (page, panel) => page.locator(`[data-panel=${panel}] canvas`).first().evaluate((canvas) => canvas.toDataURL());

/** Drags with the mouse between two shares of an element's width. */
export async function drag(page, locator, from, to) {
  await locator.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await locator.boundingBox();
  await page.mouse.move(x + from * width, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + to * width, y + height / 2, { steps: 6 });
  await page.mouse.up();
  await frames(page);
}

/** Reads a number as the page prints it, such as −1,200.5 or 1.3×10⁻⁹. */
export function printed(text) {
  const plain = text.replace(/[,%]/g, "").replace("×10", "e").normalize("NFKC").replaceAll("−", "-");
  return plain === "∞" ? Infinity : Number(plain);
}

/** One browser for a test file, with every page checked for faults after each test. */
export async function startForTests() {
  const { after, afterEach, beforeEach } = await import("node:test");
  const site = await start();
  beforeEach(noteRunningTest);
  afterEach(() => site.tidy());
  after(() => site.stop());
  return site;
}

export const stats = (page, row = 0) => page.evaluate((row) => lab.stats(row), row);
export const setting = (page, key) => page.evaluate((key) => lab.settings[key], key);

export async function type(page, key, text) {
  await page.fill(`[name="${key}"]:not([type=range])`, text);
  await page.locator(`[name="${key}"]:not([type=range])`).blur();
  await frames(page);
}

/** Fails unless the figure in this page or frame is running and has ink on it. */
export async function assertMoves(frame) {
  const canvas = frame.locator("mcmc-lab canvas[width]").first();
  await canvas.scrollIntoViewIfNeeded();
  const seen = new Set();
  for (let tries = 0; seen.size < 4 && tries < 200; tries++) {
    seen.add(await canvas.evaluate((canvas) => new Promise((resolve) => setTimeout(() => resolve(canvas.toDataURL()), 40))));
  }
  assert.equal(seen.size, 4, "the picture does not move");
}

/** Presses a button that saves a file, and keeps that in a folder of its own. */
export async function save(page, button) {
  const [saved] = await Promise.all([page.waitForEvent("download"), button.click()]);
  const name = saved.suggestedFilename();
  const path = join(await mkdtemp(join(tmpdir(), "mcmc-lab-")), name);
  await saved.saveAs(path);
  return { name, path, address: pathToFileURL(path).href, contents: await readFile(path) };
}
