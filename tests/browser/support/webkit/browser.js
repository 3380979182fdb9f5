// WebKitGTK behind Playwright's interface. Playwright itself drives only its own build of WebKit.
import { cannot } from "../limits.js";
import { startDriver } from "./driver.js";
import { Page } from "./page.js";

export async function launchWebKit(host) {
  const driver = await startDriver();
  const contexts = new Set();
  return {
    async newContext({ viewport, ...others }) {
      if (Object.keys(others).length) cannot(`set ${Object.keys(others).join(", ")}`);
      const pages = [];
      const context = {
        async newPage() {
          const page = new Page(await driver.openWindow(), host);
          pages.push(page);
          await page.setViewportSize(viewport);
          return page;
        },
        pages: () => pages,
        async close() {
          contexts.delete(context);
          for (const page of pages) await page.close();
        },
      };
      contexts.add(context);
      return context;
    },
    contexts: () => [...contexts],
    close: driver.stop,
  };
}
