"""Tells a fact about one person's machine from a fact about the project."""

import re

_HOME_PATH = r"(?<![\w.~])~/|/(?:home|Users)/\w|\b[A-Z]:\\Users\\"
_PORT = r"(?:\bports?\b|端口|ポート)\D{0,12}\d{2,5}|\d{2,5} ?(?:端口|番ポート)"
_OWN_HOST = r"\b(?:localhost|127\.0\.0\.1):\d"
_OWN_MACHINE = (
    r"\b(?:my|this) (?:own )?(?:machine|laptop|computer|mac(?:book)?|pc|box)\b|\bmy local\b"
    r"|本机|我本地|我的(?:电脑|机器|本地)|(?:自分|私|僕)の(?:環境|マシン|PC|Mac)|手元"
)
_MINE = r"\b(?:my|mine|I|local(?:ly)?)\b|我|本地|自分|私|ローカル"
_ALL_MY_WORK = (
    r"\b(?:projects|repos|repositories|every(?:where| project| repo))\b|所有项目|全プロジェクト"
)


def is_local_fact(line: str) -> bool:
    """Whether it holds only on this person's machine, as a port or a path in their home does."""

    def has(*shapes: str) -> bool:
        return re.search("|".join(shapes), line, re.IGNORECASE) is not None

    is_local = has(_HOME_PATH, _OWN_HOST, _OWN_MACHINE) or (has(_PORT) and has(_MINE))
    return is_local and not has(_ALL_MY_WORK)
