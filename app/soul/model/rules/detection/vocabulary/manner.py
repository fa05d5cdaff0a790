"""Words that tell how work is to be done, and words of the commands that keep work going."""

MANNER = """concise, concisely, brief, briefly, short, simple, simplest, minimal, plain,
    detailed, in detail, thorough, thoroughly, carefully, step by step, one at a time,
    one by one, first, yourself, in parallel, subagent, subagents, best practices, real,
    existing, consistent, tdd, ask me, root cause, small, separate, idiomatic,
    简洁, 简短, 简单, 最小, 详细, 仔细, 一步一步, 逐步, 逐个, 自己, 并行, 真实, 现有, 保持,
    一致, 问我, 询问, 追问, 提问, 主动, 通俗, 最佳实践, 深度思考, 深入思考,
    簡潔, 詳しく, 丁寧, わかりやすく, 分かりやすく, 一つずつ, 1つずつ, 既存, 最小限, 質問して,
    並列"""

# A clause made of nothing else is routine, however often it is said.
ROUTINE = """continue, go, ahead, on, keep, going, carry, proceed, resume, next, step, yes,
    yeah, yep, no, ok, okay, sure, thanks, thank, you, please, pls, good, great, perfect, nice,
    done, do, it, this, that, them, the, a, all, my, our, and, then, now, also, again, to, up,
    with, for, me, can, lets, let's, let, us, try, retry, commit, push, pull, merge, rebase,
    stage, git, github, main, master, branch, change, changes, everything, pr, create, open,
    make, run, rerun, test, tests, build, rebuild, lint, deploy, release, start, restart, stop,
    server, app, dev, service, fix, error, errors, issue, issues, check, review, read, look, at,
    log, logs, status, update, readme, docs, implement, plan, save, exit, quit, clear, undo,
    revert, help, hello, hi, code, work,
    继续, 好, 的, 是, 对, 可以, 同意, 确认, 谢谢, 请, 帮我, 你, 一下, 吧, 了, 并, 和, 然后, 再,
    到, 把, 所有, 全部, 提交, 推送, 合并, 代码, 远程, 分支, 运行, 执行, 跑, 测试, 构建, 编译,
    打包, 部署, 发布, 启动, 重启, 重新, 重试, 服务, 器, 项目, 系统, 前端, 后端, 修复, 修改,
    更改, 问题, 错误, 检查, 查看, 阅读, 日志, 更新, 文档, 开始, 实施, 实现, 计划, 保存, 下一步,
    进行, 优化,
    続, 進, 願, 了解, コミット, プッシュ, マージ, テスト, ビルド, デプロイ, 実行, 実装, 再起動,
    起動, 修正, 確認, 作成, レビュー, サーバー, 次"""
