// Starting a workbench, for its tests and its timing.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

/** Serves a sweep until `owner` ends. It gives the address, and a way to stop sooner. */
export async function serve(owner, program, folder, ...args) {
  const port = args.includes("--port") ? [] : ["--port", "0"];
  const server = spawn(program, ["serve", "--quiet", ...port, ...args], {
    cwd: folder,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const ended = once(server, "exit");
  const stop = () => server.kill() && ended;
  owner.after(stop);
  for await (const address of createInterface(server.stdout)) return { address, stop };
  throw new Error("the workbench did not start");
}

/** Waits until all that the page shows is final. */
export function settled(page) {
  return page.waitForSelector("body[data-stage=done]");
}
