// Playwright on an ordinary Firefox, over WebDriver BiDi.
import { firefox } from "playwright-core";
import { onPath } from "./find-chromium.js";
import { cannot } from "./limits.js";

export async function launchFirefox() {
  // As in Playwright's Chromium, every window has the focus and scroll bars take no room.
  const firefoxUserPrefs = { "focusmanager.testmode": true, "ui.useOverlayScrollbars": 1 };
  const browser = await firefox.launch({ channel: "moz-firefox", executablePath: onPath("firefox"), firefoxUserPrefs });
  // Playwright sets the colour scheme of every new context, by a command that Firefox 157 lacks.
  const sessions = Object.getPrototypeOf(browser._connection.toImpl(browser)._browserSession);
  const { send } = sessions;
  sessions.send = async function (method, options) {
    if (method !== "emulation.setMediaFeaturesOverride") return send.call(this, method, options);
    return options.features["prefers-color-scheme"] === "dark" ? cannot("change the system's theme") : {};
  };
  return browser;
}

/** Playwright makes PDFs only in Chromium. */
export async function printInFirefox(page) {
  const session = page._connection.toImpl(page).delegate._session;
  const { data } = await session.send("browsingContext.print", { context: session.sessionId });
  return Buffer.from(data, "base64");
}
