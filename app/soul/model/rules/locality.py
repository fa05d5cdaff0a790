"""Tells a fact about one person's machine from a fact about the project."""

import re

_HOME_PATH = (
    r"(?<![\w.~])~/|\$\{?HOME\b|(?<![\w.])/(?:home|Users|mnt|media|Volumes)/\w|\b[A-Z]:\\\w"
)
_PORT = r"(?:\bports?\b|端口|ポート)\D{0,12}\d{2,5}|\d{2,5} ?(?:端口|番ポート)"
_OWN_HOST = r"\b(?:localhost|127\.0\.0\.1):\d|\b192\.168\.\d+\.\d+"
_OWN_MACHINE = (
    r"\b(?:my|this) (?:own )?(?:machine|laptop|computer|mac(?:book)?|pc|box)\b|\bmy local\b"
    r"|本机|我本地|我的(?:电脑|机器|本地)|(?:自分|私|僕)の(?:環境|マシン|PC|Mac)|手元"
)
_MINE = r"\b(?:my|mine|I|here|local(?:ly)?)\b|我|本地|自分|私|ローカル"
_ALL_MY_WORK = (
    r"\b(?:projects|repos|repositories|every(?:where| project| repo))\b|所有项目|全プロジェクト"
)


_OWN_THING = (
    r"\bmy (?:\S+ ){0,2}(?:login|account|user(?:name)?|e-?mail|profile|branch(?:es)?|fork|clone"
    r"|checkout|database|db|sandbox|workspace|environment|key|token|editor|shell)\b"
    r"|我的.{0,6}(?:账号|帐号|邮箱|分支|数据库|环境)|(?:自分|私)の.{0,6}(?:アカウント|ブランチ)"
)


def is_not_the_teams(line: str) -> bool:
    """Whether a project's line would be untrue for a teammate."""
    return is_local_fact(line) or re.search(_OWN_THING, line, re.IGNORECASE) is not None


def is_local_fact(line: str) -> bool:
    """Whether it holds only on this person's machine, as a port or a path in their home does."""

    def has(*shapes: str) -> bool:
        return re.search("|".join(shapes), line, re.IGNORECASE) is not None

    is_local = has(_HOME_PATH, _OWN_HOST, _OWN_MACHINE) or (has(_PORT) and has(_MINE))
    return is_local and not has(_ALL_MY_WORK)
