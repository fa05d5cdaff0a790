import { execFile } from "node:child_process";

// Resolves to the hook's answer, or to {} on any failure: the agent must carry on without Soul.
function callSoul(event, payload) {
  return new Promise((resolve) => {
    const answer = (_error, output) => {
      try {
        resolve(JSON.parse(output).hookSpecificOutput ?? {});
      } catch {
        resolve({});
      }
    };
    try {
      const [program, ...words] = [...SOUL, "hook", AGENT, event];
      const options = { timeout: TIMEOUT_MS, maxBuffer: 256 * 1024 * 1024, windowsHide: true };
      const child = execFile(program, words, options, answer);
      child.stdin.on("error", () => {});
      child.stdin.end(JSON.stringify(payload));
    } catch {
      resolve({});
    }
  });
}
