// What all the elements of a page share: one wasm instance, one frame loop, and the few browser
// services that are easier to reach from here. `cargo xtask bundle` wraps this file and element.js
// in one function, so nothing here is global.
/* global WASM, wasm_bindgen, bundle */
/* exported load, wake, sleep, until, breathe, saveFile, copyText, setFullScreen, prefersStillness, isInView, scriptSource, scriptAddress, sharedPage, remember, recall */

const loadedFrom = /** @type {HTMLScriptElement | null} */ (document.currentScript)?.src;

/** @type {Promise<void> | undefined} */
let loading;

/**
 * @param {string} base64
 * @returns {Uint8Array<ArrayBuffer>}
 */
function fromBase64(base64) {
  // @ts-expect-error Newer than the library that is checked against.
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(base64);
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}

/** Starts the wasm once. The rejection says, in a sentence, why it cannot run. */
function load() {
  return (loading ??= (async () => {
    if (typeof WebAssembly !== "object") {
      throw new Error("mcmc-lab needs WebAssembly, which this browser lacks or has turned off.");
    }
    try {
      // This wasm only unpacks the real one: see xtask/src/unpacker.
      const { instance } = await WebAssembly.instantiate(fromBase64(WASM));
      const { memory, unpack, size } = /** @type {{memory: WebAssembly.Memory, unpack(): number, size(): number}} */ (instance.exports);
      await wasm_bindgen({ module_or_path: new Uint8Array(memory.buffer, unpack(), size()) });
    } catch (cause) {
      throw new Error(
        /security|csp|unsafe-eval/i.test(String(cause))
          ? "mcmc-lab needs WebAssembly, which this site's Content Security Policy blocks. Add 'wasm-unsafe-eval' to script-src, or embed the figure in an iframe."
          : "mcmc-lab needs WebAssembly with SIMD, which this browser is too old to run.",
        { cause },
      );
    }
    // A style sheet in a shadow root cannot declare a font. Where fonts are blocked, the system's serves.
    const font = new FontFace("mcmc-lab", wasm_bindgen.font(), { weight: "400 650" });
    await font.load().then(() => document.fonts.add(font), () => {});
  })());
}

/**
 * @typedef {object} Animated
 * @property {{visible: boolean}} guest
 * @property {(elapsed: number, budget: number) => boolean} frame true to be given another frame
 */

/** Milliseconds of a 60 Hz frame that all elements may use; the browser needs the rest to paint. */
const FRAME_BUDGET = 10;
/** @type {Set<Animated>} */
const awake = new Set();
let frameRequested = false;
/** @type {number | undefined} */
let lastFrame;
/** The share of the budget that this device has shown it can afford. */
let afforded = 1;
let spent = 0;

/** @param {Animated} element */
function wake(element) {
  awake.add(element);
  if (!frameRequested) requestAnimationFrame(frame);
  frameRequested = true;
}

/** @param {Animated} element */
function sleep(element) {
  awake.delete(element);
}

/** @param {number} time */
function frame(time) {
  // A long gap is a hidden tab, and the chains slept through it.
  const elapsed = Math.min(time - (lastFrame ?? time), 250);
  // Giving up budget helps only if the late frame had used it. It comes back slowly, or frames would keep dropping.
  const overspent = elapsed > 24 && spent > 0.6 * FRAME_BUDGET * afforded;
  afforded = Math.max(0.3, Math.min(1, overspent ? afforded * 0.85 : afforded + 0.001));
  const start = performance.now();
  // Those off screen only finish their picture, one in each frame.
  const hidden = [...awake].find((element) => !element.guest.visible);
  const turn = [...awake].filter((element) => element.guest.visible || element === hidden);
  frameRequested = false;
  for (const element of turn) {
    awake.delete(element);
    if (element.frame(elapsed, (FRAME_BUDGET * afforded) / turn.length)) awake.add(element);
  }
  spent = performance.now() - start;
  awake.forEach(wake);
  lastFrame = frameRequested ? time : undefined;
}

/**
 * Calls `work` until it gives something, and lets the page breathe between calls.
 * @template T
 * @param {() => T | undefined | false} work
 * @returns {Promise<T>}
 */
async function until(work) {
  for (;;) {
    const result = work();
    if (result) return result;
    await breathe();
  }
}

/** A turn of the event loop. A timer would wait 4 ms for it, and a second in a hidden tab. */
function breathe() {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(0);
  return new Promise((resolve) => (port1.onmessage = () => resolve(port1.close())));
}

/**
 * @param {string} name
 * @param {string | BlobPart[]} contents a data address, or the pieces of a file
 */
function saveFile(name, contents) {
  const href = Array.isArray(contents) ? URL.createObjectURL(new Blob(contents)) : contents;
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/**
 * @param {HTMLTextAreaElement} field
 * @param {Element} report
 */
async function copyText(field, report) {
  try {
    await navigator.clipboard.writeText(field.value);
    report.textContent = "Copied.";
  } catch {
    field.focus();
    field.select();
    report.textContent = "This page may not use the clipboard. The text is selected, ready to copy.";
  }
}

/**
 * @param {Element} element
 * @param {boolean} on
 */
async function setFullScreen(element, on) {
  try {
    if (on !== element.matches(":fullscreen")) await (on ? element.requestFullscreen() : document.exitFullscreen());
  } catch {
    // The style sheet fills the window instead.
  }
}

/**
 * @param {string} key
 * @param {string} text
 */
function remember(key, text) {
  try {
    localStorage.setItem(`mcmc-lab-${key}`, text);
    return true;
  } catch {
    return false;
  }
}

/** @param {string} key */
function recall(key) {
  try {
    return localStorage.getItem(`mcmc-lab-${key}`);
  } catch {
    return null;
  }
}

function prefersStillness() {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}

/** @param {Element} element */
function isInView(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > -60 && top < innerHeight + 60;
}

function scriptSource() {
  return `(${bundle})();`;
}

function scriptAddress() {
  return loadedFrom && /^(https?|file):/.test(loadedFrom) ? loadedFrom : undefined;
}

/** @type {Map<string, boolean | undefined>} whether each address takes a query; undefined while it is being asked */
const takesQuery = new Map();

/**
 * The page that a link may point at: empty if there is none, and undefined until that is known.
 * @param {boolean} isPage
 */
function sharedPage(isPage) {
  const base = isPage ? location.href.replace(/[?#].*/, "") : scriptAddress();
  // Neither a file nor a sandbox may ask, but this page at least is known to be there.
  if (isPage && base && /^(https?|file):/.test(base) && (origin === "null" || base.startsWith("file:"))) return base;
  if (!base?.startsWith("http")) return "";
  const address = isPage ? base : new URL("mcmc-lab.html", base).href;
  if (!takesQuery.has(address)) {
    takesQuery.set(address, undefined);
    tryLink(`${address}?seed=1`, isPage).then((works) => takesQuery.set(address, works));
  }
  const works = takesQuery.get(address);
  return works === undefined ? undefined : works ? address : "";
}

/**
 * A site may lack the page, answer every address with its own, or redirect and drop the query.
 * @param {string} link
 * @param {boolean} isPage
 */
async function tryLink(link, isPage) {
  const signal = AbortSignal.timeout(10000);
  try {
    const response = await fetch(link, { signal, redirect: isPage ? "manual" : "follow" });
    if (!response.ok || !response.url.includes(new URL(link).search)) return false;
    return isPage || (await response.text()).includes("<mcmc-lab page");
  } catch {
    // A policy forbids asking, or the network is down.
    return isPage;
  }
}
