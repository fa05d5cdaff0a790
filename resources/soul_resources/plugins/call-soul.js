import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";

const CALLS_KEPT = 200;
// About calls whose results are still to come. OpenClaw loads a plugin several times in a process.
const answers = (globalThis[Symbol.for("soul.answers")] ??= new Map());
let files = {}; // as Soul last named them

// Without a guard or a scoped rule, a shell call does not start Soul.
async function isShellWatched() {
  if (!files.guardsFile) return true;
  const read = (file) => readFile(file, "utf8").catch(() => "");
  if (/"rule"\s*:/.test(await read(files.guardsFile))) return true;
  return (await read(files.scopedFile)).includes(JSON.stringify(AGENT));
}

async function beforeCall(payload) {
  const answer = await callSoul("tool", payload);
  const { session_id, tool_use_id } = payload;
  answers.set(tool_use_id, { ...answer, call: { session_id, tool_use_id } });
  if (answers.size > CALLS_KEPT) answers.delete(answers.keys().next().value);
  return answer;
}

// Resolves to the text, if any, that goes beside the call's result.
async function afterCall(id, failed) {
  const { awaitsResult, call, additionalContext } = answers.get(id) ?? {};
  answers.delete(id);
  if (awaitsResult) await callSoul("after", { ...call, failed });
  return additionalContext;
}

// Resolves to the hook's answer, or to {} on any failure: the agent must carry on without Soul.
function callSoul(event, payload) {
  return new Promise((resolve) => {
    const answer = (_error, output) => {
      try {
        const reply = JSON.parse(output).hookSpecificOutput ?? {};
        if (reply.guardsFile) files = reply;
        resolve(reply);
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
