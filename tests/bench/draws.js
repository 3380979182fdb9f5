// The benchmark of "Check your draws", beside R's posterior and ArviZ where they are installed.
/* global bench */
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const normal = () => Math.sqrt(-2 * Math.log(1 - Math.random())) * Math.cos(2 * Math.PI * Math.random());

/** A file for each chain. The columns are standard normal, from independent to slow. */
function write(folder, { chains, draws, columns }) {
  return Array.from({ length: chains }, (_, chain) => {
    const x = Array.from({ length: columns }, normal);
    const memory = x.map((_, column) => [0.5, 0, 0.8, 0.3, 0.95][column % 5]);
    const lines = [x.map((_, column) => `theta${column + 1}`).join()];
    for (let draw = 0; draw < draws; draw++) {
      lines.push(memory.map((rho, column) => (x[column] = rho * x[column] + Math.sqrt(1 - rho * rho) * normal()).toPrecision(7)).join());
    }
    const file = join(folder, `chain-${chain + 1}.csv`);
    writeFileSync(file, lines.join("\n") + "\n");
    return file;
  });
}

/** Each reads the files and finds the figures that our rows show. It times itself, without its start-up. */
const RIVALS = {
  Rscript: ["-e", `suppressMessages(library(posterior)); start <- Sys.time(); files <- commandArgs(TRUE)
    chains <- lapply(files, function(file) as_draws_array(as.matrix(read.csv(file, colClasses = "numeric"))))
    summarise_draws(bind_draws(chains, along = "chain"), mean, sd, median, quantile2, ess_mean, ess_bulk, ess_tail, rhat) -> found
    cat(as.numeric(Sys.time() - start, units = "secs"))`],
  python: ["-c", `import sys, time, numpy as np, pandas as pd, xarray as xr, arviz as az
start = time.time()
x = np.stack([pd.read_csv(file).to_numpy() for file in sys.argv[1:]])
draws = xr.Dataset({"theta": (("chain", "draw", "column"), x)})
x.mean((0, 1)), x.std((0, 1)), np.quantile(x, [0.05, 0.5, 0.95], (0, 1)), az.rhat(draws)
[az.ess(draws, method=method, prob=(0.05, 0.95) if method == "tail" else None) for method in ("mean", "bulk", "tail")]
print(time.time() - start)`],
};

function rival(program, files) {
  const { status, stdout } = spawnSync(program, [...RIVALS[program], ...files], { encoding: "utf8" });
  return status === 0 ? 1000 * Number(stdout) : NaN;
}

/** Runs in the page, as the files are chosen. */
function watchLoading() {
  const root = lab.shadowRoot;
  window.watched = new Promise((resolve) => root.addEventListener("change", resolve, { capture: true, once: true })).then(async () => {
    bench.forget();
    const rows = await bench.timeUntil(() => root.querySelector("[data-loaded] :is(.parameters b, [data-stat=mean] b)"));
    const rest = await bench.timeUntil(() => root.querySelector(".conclusion:not(.waiting)"));
    await bench.nextFrame();
    return [rows, rows + rest, bench.longestTask(), lab.constructor.memoryBytes / 1e6];
  });
}

export async function benchmarkDraws({ table, measure, round }) {
  const line = (shape, query = "", hasRivals = false) => [
    `${Object.values(shape).map((count) => count.toLocaleString("en")).join(" × ")}${query && `, \`${query}\``}`,
    async () => {
      const folder = mkdtempSync(join(tmpdir(), "mcmc-lab-"));
      const files = write(folder, shape);
      const load = async (page) => {
        await page.click("[data-do=check]");
        await page.evaluate(watchLoading);
        await page.setInputFiles("[type=file]", files);
        return page.evaluate(() => window.watched);
      };
      const [desktop, phone] = [await measure(`?paused&${query}`, false, load), await measure(`?paused&${query}`, true, load)];
      const times = Object.keys(RIVALS).map((program) => (hasRivals ? rival(program, files) : NaN));
      const megabytes = files.reduce((sum, file) => sum + statSync(file).size / 1e6, 0);
      rmSync(folder, { recursive: true });
      const ratios = times.map((time) => (time ? `${round(time)}, ${(time / desktop[1]).toFixed(1)}×` : "–"));
      return [round(megabytes), ...desktop.map(round), round(phone[1]), round(phone[2]), ...ratios];
    },
  ];
  const heads = ["Chains × draws × columns", "MB", "First rows, ms", "All, ms", "Longest task, ms", "Memory, MB", "Phone: all", "longest", "posterior, ms", "ArviZ, ms"];
  await table("Checking draws", heads, [
    line({ chains: 4, draws: 10_000, columns: 250 }, "", true),
    line({ chains: 4, draws: 1000, columns: 12 }, "", true),
    line({ chains: 1, draws: 20_000, columns: 1 }, "target=normal"),
    line({ chains: 1, draws: 2_000_000, columns: 1 }, "target=normal"),
    line({ chains: 2, draws: 500, columns: 5000 }),
    line({ chains: 200, draws: 2000, columns: 10 }, "target=normal&dimension=10"),
  ]);
}
