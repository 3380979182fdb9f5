// A WebDriver session with WebKitGTK, on a virtual screen.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as pause } from "node:timers/promises";

/** Asks until the answer is neither undefined nor false. */
export async function until(what, ask) {
  for (const deadline = Date.now() + 30000; Date.now() < deadline; await pause(30)) {
    const answer = await ask();
    if (answer !== undefined && answer !== false) return answer;
  }
  throw new Error(`timed out waiting for ${what}`);
}

export async function startDriver() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  const driver = spawn("xvfb-run", ["-a", "-s", "-screen 0 2000x1400x24", "WebKitWebDriver", `--port=${port}`], { stdio: "ignore", detached: true });
  process.on("exit", () => process.kill(-driver.pid));
  driver.unref();

  async function request(method, path, body) {
    const response = await fetch(`http://127.0.0.1:${port}${path}`, { method, body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${path}: ${value.error}: ${value.message}`);
    return value;
  }

  await until("WebKitWebDriver", () => request("GET", "/status").catch(() => false));
  const { sessionId } = await request("POST", "/session", { capabilities: {} });
  const session = (method, path, body) => request(method, `/session/${sessionId}${path}`, body);
  const home = await session("GET", "/window");
  let [current, queue] = [home, Promise.resolve()];

  /** A session attends to one window at a time, so commands take turns. */
  function send(window, method, path, body) {
    const answer = queue.then(async () => {
      if (window !== current) await session("POST", "/window", { handle: (current = window) });
      return session(method, path, body);
    });
    queue = answer.catch(() => {});
    return answer;
  }

  return {
    async openWindow() {
      const { handle } = await send(home, "POST", "/window/new", { type: "window" });
      return (...command) => send(handle, ...command);
    },
    stop: () => session("DELETE", ""),
  };
}
