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
      const child = execFile(program, words, { timeout: TIMEOUT_MS, windowsHide: true }, answer);
      child.stdin.on("error", () => {});
      child.stdin.end(JSON.stringify(payload));
    } catch {
      resolve({});
    }
  });
}
