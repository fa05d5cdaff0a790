<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>app.soul_memory.Soul</id>
  <name>Soul</name>
  <summary>Say it once, and every coding agent knows it</summary>
  <summary xml:lang="ja">一度伝えれば、すべてのエージェントに届きます</summary>
  <summary xml:lang="zh_CN">只说一次，所有智能体都记得</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>MIT</project_license>
  <description>
    <p>
      Soul finds what you keep telling your coding agents, saves it with one key into Markdown
      files that you own, and shows that every agent receives it. It works with Claude Code,
      Codex, OpenCode, Gemini CLI, OpenClaw, Copilot CLI and, untried, Cursor.
    </p>
  </description>
  <launchable type="desktop-id">soul-memory.desktop</launchable>
  <provides>
    <binary>soul</binary>
    <binary>soul-app</binary>
    <binary>session-state</binary>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="0.3.0" date="2026-12-29"/>
    <release version="0.2.0" date="2026-12-25"/>
    <release version="0.1.0" date="2026-12-25"/>
  </releases>
</component>
