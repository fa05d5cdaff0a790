const FILE_TOOLS = /^(read|write|edit|multiedit|apply_patch|glob|grep|list|lsp)$/;
const SHELL_TOOLS = /^(bash|shell)$/;

// One prefix per session until it is compacted: a changing one would defeat prompt caching.
class Prefixes {
  static KEPT = 200;
  #given = new Map();
  #compacted = new Set();

  async get(key, payload) {
    if (!this.#given.has(key)) {
      const source = this.#compacted.delete(key) ? "compact" : payload.source;
      this.#given.set(key, callSoul("start", { ...payload, source }));
      if (this.#given.size > Prefixes.KEPT) this.#given.delete(this.#given.keys().next().value);
    }
    return (await this.#given.get(key)).additionalContext;
  }

  noteCompaction(key) {
    this.#given.delete(key);
    this.#compacted.add(key);
  }
}

export const SoulMemory = async ({ client, directory }) => {
  const prefixes = new Prefixes();
  const created = new Set();
  const referenceReads = new Set();

  // Only the question about leaving the project is answered; any other is still the person's.
  async function allowReferenceRead({ id, sessionID, permission, tool }) {
    if (permission !== "external_directory" || !referenceReads.delete(tool?.callID)) return;
    const request = { path: { id: sessionID, permissionID: id }, body: { response: "once" } };
    await client.postSessionIdPermissionsPermissionId?.(request).catch(() => {});
  }

  return {
    event: async ({ event }) => {
      if (event.type === "session.created") created.add(event.properties.info.id);
      if (event.type === "session.compacted") prefixes.noteCompaction(event.properties.sessionID);
      if (event.type === "permission.asked") await allowReferenceRead(event.properties);
    },
    "experimental.chat.system.transform": async ({ sessionID }, output) => {
      const source = created.has(sessionID) ? "startup" : "resume";
      const text = await prefixes.get(sessionID, { cwd: directory, session_id: sessionID, source });
      // Strict chat templates refuse a second system message.
      if (text) output.system[0] = [output.system[0], text].filter(Boolean).join("\n\n");
    },
    "tool.execute.before": async ({ tool, sessionID, callID }, { args }) => {
      if (!FILE_TOOLS.test(tool) && !(SHELL_TOOLS.test(tool) && (await isShellWatched()))) return;
      const answer = await beforeCall({
        cwd: directory,
        session_id: sessionID,
        tool_name: tool,
        tool_input: args,
        tool_use_id: callID,
      });
      if (answer.permissionDecision === "deny") throw new Error(answer.permissionDecisionReason);
      if (answer.permissionDecision === "allow") referenceReads.add(callID);
    },
    "tool.execute.after": async ({ callID }, result) => {
      const text = await afterCall(callID, result?.metadata?.exit !== 0);
      if (text && result) result.output = `${result.output}\n\n${text}`;
    },
  };
};
