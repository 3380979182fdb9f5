// The user's draws on their way to Rust: out of events, and as text in pieces.
/* global breathe */
/* exported sourcesOf, carriesFiles, feed */

/** Characters handed over at once, and milliseconds of that between two turns of the event loop. */
const PIECE = 1 << 17;
const FEEDING = 8;

/** @typedef {string | Blob} Source */

/**
 * @param {Event} event a drop, a paste, or the change of a file input
 * @returns {Source[]}
 */
function sourcesOf(event) {
  const transfer = /** @type {DragEvent} */ (event).dataTransfer ?? /** @type {ClipboardEvent} */ (event).clipboardData;
  const input = /** @type {HTMLInputElement} */ (event.target);
  const files = [...((transfer ?? input).files ?? [])];
  // So that the same file can be chosen again once it has been mended.
  if (!transfer) input.value = "";
  // A spreadsheet puts a picture of its cells on the clipboard too.
  const text = event.type === "paste" && (!files.length || files[0].type.startsWith("image/")) && transfer?.getData("text/plain");
  return text ? [text] : files.sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
}

/** @param {DragEvent} event */
function carriesFiles(event) {
  return event.dataTransfer?.types.includes("Files") ?? false;
}

/**
 * @param {Source} source
 * @returns {AsyncGenerator<string, void, void>}
 */
async function* textsOf(source) {
  if (typeof source === "string") return yield source;
  const reader = source.stream().pipeThrough(new TextDecoderStream()).getReader();
  try {
    for (let chunk; !(chunk = await reader.read()).done; ) yield chunk.value;
  } finally {
    reader.cancel().catch(() => {});
  }
}

/**
 * @param {Source} source
 * @param {(text: string) => boolean} take false to be given no more
 */
async function feed(source, take) {
  let rested = performance.now();
  for await (const text of textsOf(source)) {
    for (let start = 0, end; start < text.length; start = end) {
      // A character outside the basic plane takes two places.
      end = start + PIECE + Number((text.codePointAt(start + PIECE - 1) ?? 0) > 0xffff);
      if (!take(text.slice(start, end))) return;
      if (performance.now() - rested < FEEDING) continue;
      await breathe();
      rested = performance.now();
    }
  }
}
