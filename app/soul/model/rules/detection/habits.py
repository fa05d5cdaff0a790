"""Whether a clause tells the agent how to work, as against what to do next.

This is asked only of words that recur, so it can be far more generous than the grammar. Weights
are log-odds, set by judgement.
"""

import re

from soul.model.base.words import any_of, lazy
from soul.model.rules.detection.grammar import Signal
from soul.model.rules.detection.patterns import pattern
from soul.model.rules.detection.skeleton import fold, skeleton_of

_PLAIN_ODDS = -1.5
_MANNER_ODDS = 1.3
_ONE_OFF_ODDS = -2.0

_SIGNALS = (
    Signal("a language", 2.4, 1, pattern("LANGUAGE")),
    Signal(
        "a ban",
        2.0,
        1,
        pattern(
            """[^I] [DONT STOP NEVER REFUSAL] | BREAK NO [THING WORD_S]
            | I DONT [WANT USE] | YOU SHOULDNT"""
        ),
    ),
    Signal("consent", 2.0, 1, pattern("[CONSENT MYSELF]")),
    Signal(
        "meant to last",
        1.6,
        1,
        pattern("[ALWAYS EACH HENCE FUTURE UNIFORMLY REMEMBER NOTE TOLD PREFER USUALLY]"),
    ),
    Signal("a means", 1.1, 1, pattern("USE | IN THE? TOOL")),
    Signal("a set-up", 1.2, 1, pattern("[I WE HERE] [USE IN BE] | BE IN THE? [PATH TOOL]")),
    Signal("a duty", 0.6, 1, pattern("[SHOULD SHOULDNT ENSURE]")),
    Signal("an occasion", 0.6, 1, pattern("WHEN")),
    Signal("about replies", 0.5, 1, pattern("REPLY")),
    Signal("a contrast", 0.5, 1, pattern("[NOT ONLY]")),
    Signal("about the craft", 0.3, 2, pattern("[CRAFT TOOL NORM]")),
    Signal("about the product", -0.6, 3, pattern("[PRODUCT BEHAVE]")),
    Signal("a fault", -1.0, 2, pattern("FAULT")),
    Signal("a story", -0.6, 1, pattern("PAST")),
    Signal(
        "points at something", -0.6, 2, pattern("[FOLLOWING OPTION] | THIS [^IN CRAFT] | THIS $")
    ),
    Signal("for now", -1.6, 1, pattern("NOW")),
    Signal("unsure", -0.8, 1, pattern("[HEDGE IDIOM]")),
    Signal("asks", -2.5, 1, pattern("BREAK WH | WH $ | ^ [^COULD_YOU]* QUESTION")),
    Signal("rambles", -0.6, 2, pattern(".{13}")),
)
_STEERS = pattern("[DONT STOP NEVER SHOULDNT REFUSAL NO ALWAYS EACH HENCE CONSENT LANGUAGE WHEN]")
# A field of a form, a lead-in, a link, a slash command, or a request to translate.
_ONE_OFF = lazy(r":(?!\\)|^/|^【|：|translate|翻[译訳]")

# "Don't change any code" holds back one task, however often it is said.
_HOLDING_BACK = lazy(
    r"""(?:don'?t|do\ not)\ (?:stop|implement|start|code|(?:change|edit|modify|write|touch|make|do)
        \ (?:any|the)?\ ?(?:thing|code|changes|edits|files))(?:\ (?:anything|it|else))*$
    |(?:不要|别|不用|不需要|无需)(?:直接|急着|进行)?(?:停|实[现施]|执行|开发|动手|(?:修?改动?|写|动)(?:任何)?(?:代码|文件)?)$
    |(?:^|コードの?|まだ)(?:実装|修正|変更|編集)は?(?:しないで|せず|不要)""",
    re.VERBOSE,
)
# Words that tell how work is to be done.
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


def _any_phrase(listed: str) -> re.Pattern[str]:
    phrases = [" ".join(phrase.split()) for phrase in listed.split(",")]
    spaced = any_of(filter(str.isascii, phrases))
    unspaced = any_of(phrase for phrase in phrases if not phrase.isascii())
    return lazy(rf"(?<![a-z])(?:{spaced})(?![a-z])|{unspaced}")


_MANNER, _ROUTINE = _any_phrase(MANNER), _any_phrase(ROUTINE)
_NO_CONTENT = lazy(r"[\W\d\u3040-\u309f]*")


def is_routine(clause: str) -> bool:
    """Whether it is no rule, whatever its odds. Ask for those first, as they rule out more."""
    folded = fold(clause)
    if (clause.isascii() and " " not in clause) or _HOLDING_BACK.search(folded):
        return True
    is_empty = _NO_CONTENT.fullmatch(_ROUTINE.sub("", folded))
    return bool(is_empty and not _STEERS.search(skeleton_of(clause).marks))


def habit_odds(clause: str) -> float:
    """Log-odds that it is a lasting rule, given that it was said in two sessions."""
    marks, folded = skeleton_of(clause).marks, fold(clause)
    odds = _PLAIN_ODDS
    for _, weight, most, shape in _SIGNALS:
        if matches := shape.findall(marks):
            odds += weight * min(most, len(matches))
    if _MANNER.search(folded):
        odds += _MANNER_ODDS
    return odds + _ONE_OFF_ODDS * bool(_ONE_OFF.search(folded))
