// Films the built page for the README, frame by frame: node tests/browser/support/film.js. It needs ffmpeg.
import { execFileSync } from "node:child_process";
import { ROOT, start } from "./harness.js";

const RATE = 12;
const site = await start();
const page = await site.visit("", { init: "window.due = []; requestAnimationFrame = (callback) => due.push(callback);" });
await page.evaluate(() => lab.ready);
const frames = [];

/** `act` is given the share of the time that has passed. */
async function film(seconds, act = () => {}) {
  for (let frame = 1; frame <= seconds * RATE; frame++) {
    await act(frame / (seconds * RATE));
    for (let part = 0; part < 5; part++) {
      await page.evaluate((elapsed) => {
        window.time = (window.time ?? 0) + elapsed;
        window.due.splice(0).forEach((callback) => callback(window.time));
      }, 200 / RATE);
    }
    frames.push(await page.screenshot());
  }
}

await film(14.5);
const { x, y, width, height } = await page.locator("#separation-slider").boundingBox();
await page.mouse.move(x + 0.27 * width, y + height / 2);
await page.mouse.down();
await film(1.5, (share) => page.mouse.move(x + (0.27 + 0.23 * share) * width, y + height / 2));
await page.mouse.up();
await film(2.5);
await page.evaluate(() => lab.set({ target: "donut", sampler: "hmc", step: 0.15, leapfrog: 30, at: 600, speed: 0.5, panels: "plane,stats" }));
await film(5);
await site.stop();

const palette = "scale=960:-1:flags=lanczos,split[a][b];[a]palettegen=stats_mode=diff[p];[b][p]paletteuse=dither=none:diff_mode=rectangle";
execFileSync("ffmpeg", ["-y", "-loglevel", "error", "-framerate", `${RATE}`, "-i", "-", "-vf", palette, `${ROOT}docs/first-minute.gif`], { input: Buffer.concat(frames) });
