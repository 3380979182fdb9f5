/** Runs in a page: for each query, a hash of the draws that it gives. */
export async function fingerprints(queries) {
  const found = {};
  for (const query of queries) {
    const element = document.createElement("mcmc-lab");
    for (const [key, value] of new URLSearchParams(`paused&at=1500&${query}`)) element.setAttribute(key, value);
    await element.ready;
    const draws = element.csv().split("\n").map((line) => line.split(",")[2]).join();
    found[query] = [...draws].reduce((hash, digit) => Math.imul(hash ^ digit.charCodeAt(0), 16777619) >>> 0, 2166136261).toString(16);
  }
  return found;
}
