const FILE_TOOLS = /^(read|write|edit|apply_patch|ls|find|grep)$/;
const SHELL_TOOLS = /^(exec|bash)$/;
const SOUL_TOOLS = /^soul__/;
const RUNS_KEPT = 1000;
const ownerRuns = new Set();

export default {
  id: "soul-memory",
  register(api) {
    const workingFolder = ({ agentId, workspaceDir }) =>
      api.config.agents?.entries?.[agentId]?.cwd ??
      api.config.agents?.defaults?.cwd ??
      workspaceDir ??
      api.runtime?.agent?.resolveAgentWorkspaceDir?.(api.config, agentId);

    // Soul is asked on every turn: sessions last for days here, and the sender may change.
    api.on("before_prompt_build", async (event, context) => {
      const answer = await callSoul("start", {
        cwd: workingFolder(context),
        session_id: context.sessionId,
        source: event.messages?.length ? "resume" : "startup",
        trigger: context.trigger,
        session_key: context.sessionKey,
        channel: context.channel ?? context.messageProvider,
        sender: context.senderId,
        owners: api.config.commands?.ownerAllowFrom,
      });
      if (answer.audience === "owner" && context.runId) ownerRuns.add(context.runId);
      if (ownerRuns.size > RUNS_KEPT) ownerRuns.delete(ownerRuns.values().next().value);
      return answer.additionalContext ? { appendSystemContext: answer.additionalContext } : undefined;
    });

    api.on("before_tool_call", async ({ toolName, toolCallId, params }, context) => {
      const isOwner = ownerRuns.has(context.runId) && context.requester?.senderIsOwner !== false;
      if (SOUL_TOOLS.test(toolName) && !isOwner) {
        return { block: true, blockReason: "Soul's memory is for the owner's sessions only." };
      }
      const isWatchedShell = SHELL_TOOLS.test(toolName) && (await isShellWatched());
      if (!FILE_TOOLS.test(toolName) && !isWatchedShell) return undefined;
      const answer = await beforeCall({
        cwd: workingFolder(context),
        session_id: context.sessionId,
        tool_name: toolName,
        tool_input: params,
        tool_use_id: toolCallId,
        program: process.argv[1],
        is_owner: isOwner,
      });
      const { permissionDecision: decision, permissionDecisionReason: reason } = answer;
      if (decision === "ask") {
        const allowedDecisions = ["allow-once", "deny"];
        return { requireApproval: { title: "Soul's guard", description: reason, allowedDecisions } };
      }
      return decision === "deny" ? { block: true, blockReason: reason } : undefined;
    });

    const addToResult = async ({ toolCallId, isError, result }) => {
      const text = await afterCall(toolCallId, Boolean(isError || result.details?.exitCode));
      const content = [...result.content, { type: "text", text }];
      return text ? { result: { ...result, content } } : undefined;
    };
    api.registerAgentToolResultMiddleware?.(addToResult, { runtimes: ["openclaw"] });
    api.on("after_compaction", (_event, { sessionId }) => callSoul("compacted", { session_id: sessionId }));
  },
};
