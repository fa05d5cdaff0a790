"""What `likeness` knows about words: which mean the same, which steer, and which are rivals.

Phrases stand between commas, in lower case and without apostrophes.
"""

from typing import NamedTuple

# Words that shape a rule without being its subject.
STEERING = {
    "ignore": """a, an, the, i, we, you, me, my, our, your, us, it, its, is, are, be, am, to, of,
        with, at, as, by, via, that, this, these, please, pls, just, also, ever, any, all, every,
        each, do, should, must, need, needs, have, has, want, like, would, id, im, will, so,
        make sure, ensure, remember, keep, from now on, going forward, in the future, again, here,
        anymore, every time, dont forget, do not forget, never forget, really, this project,
        this repo, this repository, this codebase, anything, everything, make, making, code,
        changes, instead, yourself, at all, try to, them, new, using, important, critical,
        following, 请, 請, 你, 我, 我们, 的, 都,
        要, 了, 吧, 也, 再, 把, 给, 跟, 和, 与, 时, 的时候, 来, 一律, 以后, 以後, 今后, 始终, 永远,
        总是, 一直, 每次, 必须, 一定, 务必, 记住, 記住, 记得, 统一, 所有, 全部, 任何, 进行, 需要,
        应该, 代码, 先, 从现在开始, 这个项目, 本项目, 不要忘记, 别忘了, 今後, 必ず, 常に, 絶対,
        毎回, 使, 下さい""",
    "scope": "in, on, for, when, whenever, 在, if, 如果",
    "run": "run, running, 运行, 跑, 执行, 実行",
    "write": """add, adding, write, writing, written, put, putting, include, including, 写, 加,
        添加, 書""",
    "into": "into, onto",
    "from": "from",
    "want": """use, uses, always, prefer, stick to, stick with, 用, 使用, 采用, 改用, 优先, 喜欢,
        而是""",
    "ban": """dont, do not, never, not, no, avoid, stop, quit, shouldnt, mustnt, cannot, cant,
        doesnt, hate, dislike, instead of, rather than, no more, no longer, refrain from, 不要, 别,
        別, 不, 禁止, 严禁, 不许, 不准, 不能, 不得, 避免, 勿, 无需, 而不是, 不是, 代替, 而非""",
    "ban before": """ないで, ないこと, ないよう, しない, わない, やめて, するな, ではなく, じゃなく,
        の代わりに, は禁止, forbidden, banned, not allowed""",
    "over": "over",
    "only": "only, 只, 仅, 才",
    "or": "or, nor, 或, 或者",
    "before": "before, prior to, ahead of",
    "after": "after",
    "without": "without, unless, until, except, 除非, 除了",
    "came before": "之前, 前, 以前, 前に",
    "came after": "之后, 之後, 后, 後, 完, 完后, 後に",
    "and": "and, but, then, 但, 但是, 并且, 然后",
    "reason": "because, since, cause, 因为",
    "consent": """unless i ask, unless i say, unless i tell, unless asked, unless told,
        unless requested, unless instructed, unless i request, unless i approve, until i ask,
        until i say, until i tell, until i approve, until i confirm, until asked, until told,
        without asking, without asking me first, without asking first, without being asked,
        without being told, without permission, without my permission, without approval,
        without my approval, without my consent, without my ok, without checking with me,
        on your own, 未经允许, 未经同意, 未经我同意, 未经我允许, 没有我的允许, 除非我要求, 除非我说,
        除非我同意, 擅自, 私自, 勝手に, 許可なく""",
    "when asked": "when i ask, when i say, when i tell, if i ask, if i say, when asked, when told",
    "ask first": """ask before, ask me before, ask first before, check with me before,
        confirm with me before, ask for permission before, get my approval before, 先问我""",
}

# Dropped before anything else, so that they do not break up a phrase.
EMPHASIS = ("explicitly", "specifically", "absolutely", "strictly", "fucking")

# As verbs, these mean running the thing of that name.
RUNNING = frozenset(["test", "testing", "lint", "build", "benchmark", "typecheck", "测试"])
SUBCOMMANDS = frozenset(
    ["run", "install", "add", "test", "build", "ci", "sync", "start", "exec", "compose", "lint"]
)

SYNONYMS = {
    "reply": """respond, answer, answers, response, responses, replies, speak, talk, communicate,
        回答, 回复, 回覆, 答复, 交流, 沟通, 对话, 说, 答え, 返答, 返信, 応答, 返事""",
    "commit": "git commit, 提交, コミット",
    "message": "msg, 信息, 消息, 訊息, メッセージ",
    "push": "git push, 推送, プッシュ",
    "comment": "注释, 註解, 注解, コメント",
    "test": "test suite, 测试, 測試, テスト",
    "lint": "linter, linting",
    "emoji": "emojis, emoticons, 表情, 表情符号, 絵文字",
    "short": "brief, concise, terse, succinct, briefly, concisely, 简洁, 简短, 簡潔",
    "doc": "docs, documentation, 文档, ドキュメント",
    "delete": "remove, erase, 删除, 删, 削除",
    "edit": "modify, change, touch, alter, 修改, 改动, 改, 変更",
    "create": "generate, 创建, 新建, 生成",
    "folder": "directory, directories, dir, 目录, 文件夹",
    "file": "文件, ファイル",
    "dependency": "dependencies, deps, 依赖",
    "package": "包",
    "manager": "管理, 管理器",
    "install": "安装, インストール",
    "pr": "prs, pull request, pull requests",
    "main": "main branch",
    "typehint": "type hint, type hints, type annotation, type annotations, 类型注解, 类型提示",
    "indent": "indentation, 缩进, インデント",
    "tab": "制表符, タブ",
    "space": "空格, 个空格, スペース",
    "semicolon": "分号, セミコロン",
    "singlequote": "single quote, single quotes, 单引号",
    "doublequote": "double quote, double quotes, 双引号",
    "snake_case": "snake case",
    "camelcase": "camel case, 驼峰",
    "chinese": "mandarin, simplified chinese, 中文, 汉语, 简体中文, 中国語",
    "traditional_chinese": "traditional chinese, 繁体中文, 繁體中文",
    "english": "英文, 英语, 英語",
    "japanese": "日语, 日文, 日本語",
    "anytype": "any in, any type, any types",
    "user": "用户, ユーザー",
    "frontend": "front end, 前端",
    "backend": "back end, 后端",
    "2": "two, 两",
    "3": "three",
    "4": "four, 四",
}


class Rivals(NamedTuple):
    """Choices that exclude each other, and the words that only name what is being chosen."""

    choices: str
    matter: str


_PACKAGES = "install package manager management dependency script command"
RIVALS = {
    "node packages": Rivals("npm pnpm yarn bun", _PACKAGES),
    "python packages": Rivals("pip uv poetry pipenv conda pdm", _PACKAGES + " python sync"),
    "indentation": Rivals("tab space", "indent"),
    "quotes": Rivals("singlequote doublequote", "string"),
    "names": Rivals("snake_case camelcase pascalcase", "name naming"),
    "language": Rivals(
        "english chinese traditional_chinese japanese korean spanish french german portuguese "
        "russian italian",
        "reply language",
    ),
    "node tests": Rivals("jest vitest mocha", "test runner framework"),
    "python tests": Rivals("pytest unittest", "test runner framework"),
    "containers": Rivals("docker podman", "container"),
    "node formatter": Rivals("prettier biome", "format formatter"),
}
