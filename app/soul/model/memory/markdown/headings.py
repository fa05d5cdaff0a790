"""Chooses the heading that a new line fits under."""

import re
from functools import lru_cache

from soul.model.base.words import stem
from soul.model.memory.markdown.outline import Heading, Item, Outline

# Words that mark a topic in a line, and words that mark it in a heading.
TOPICS = (
    (
        r"\b(tests?|testing|pytest|jest|vitest|mocks?|coverage|tdd)\b|测试|テスト",
        r"test|测试|テスト",
    ),
    (
        r"\b(commits?|push|branch\w*|rebase|git|prs?|pull requests?)\b|提交|分支|コミット",
        r"\b(git|commit\w*|pull( requests?)?|prs?|contributing)\b|提交|分支|コミット",
    ),
    (
        r"\b(npm|pnpm|yarn|bun|pip|uv|poetry|cargo|docker|install|build|run|rg|grep)\b|安装|运行",
        r"\b(commands|tool(s|ing)|setup|build|dependencies|environment)\b|命令|工具|コマンド"
        r"|\b(packages?|manage(r|ment)|install(ation)?)\b",
    ),
    (
        r"\b(tabs|spaces|indent\w*|naming|comments?|types?|format\w*|lint\w*|imports?)\b|注释|命名",
        r"style|convention|standard|format|lint|规范|风格|規約|スタイル",
    ),
    (
        r"\b(answer|reply|respond|explain|ask|brief\w*|concise|emojis?)\b|回答|回复|中文|日本語",
        r"communicat|how i work|preference|^language$|\btone|沟通|偏好|语言|好み",
    ),
    (r"\b(docs?|documentation|readme|changelog)\b|文档", r"\bdoc(s|ument)|文档|ドキュメント"),
    (r"\b(secrets?|credentials?|passwords?)\b|密钥|密码", r"secur|安全|セキュリティ"),
    (r"\b(database|migrations?|sql|schema)\b|数据库|迁移", r"database|migration|数据库"),
    (r"\b(deploy\w*|release\w*|publish)\b|部署|发布", r"deploy|release|部署|发布"),
    (r"\.(json|toml|ya?ml)\b|\bconfigured\b|配置", r"config|setup|\btool|配置|設定"),
)
ANY_TOPIC = [in_title for _, in_title in TOPICS]
# A heading fits only if all of it is known to be harmless: "Testing rules" does, while
# "Snapshot tests", "Do not test" and a heading in an unknown language do not.
GENERAL = (
    r"\b(conventions?|rules?|guidelines?|preferences?|how i work|principles?|notes?|instructions?"
    r"|practices|memory|memories)\b|规则|规范|约定|偏好|注意事项|原则|ルール|規約|方針|メモ"
)
NEUTRAL = (
    r"\b(general|project|repository|development|dev|coding|code|important|key|core|best|agent|my"
    r"|working|workflow|common|essential|messages?|requests?|personal|other|ci|and)\b"
    r"|本地|项目|开发|通用|重要|编码|代码|基本|构建|与|和|開発|の"
)
# What stands under such a heading, or in a list of such items, describes the project.
DESCRIPTION = (
    r"structure|architecture|layout|overview|director(y|ies)|\b(files|modules|templates|examples?)\b"
    r"|`[^`]*/`|结构|架构|目录|構成|構造"
)
NAMES_A_FILE = (
    r"(\*\*[^*]+\*\*:? *)?[`*\[]*[\w.*-]*(/[\w./*-]*|\.[a-z]{1,4})[`*\]]*( *[-–—:：(,]|$)"
)
TOPIC_WEIGHT, NAMED_WEIGHT, GENERAL_WEIGHT, LIST_WEIGHT = 4.0, 2.0, 1.0, 0.5


def fitting_heading(outline: Outline, line: str) -> Heading | None:
    topics = [in_title for in_line, in_title in TOPICS if re.search(in_line, line, re.IGNORECASE)]
    words = _words(line)
    relevance = {
        heading: score
        for heading in outline.headings
        if heading is not outline.title
        and (score := _relevance(heading.title.lower(), topics, words))
        and not narrowing_headings(outline, heading)
        and not _describes(outline, heading)
    }

    def fit(heading: Heading) -> tuple[float, int, int]:
        has_list = bool(outline.items_in(outline.body_of(heading)))
        return relevance[heading] + LIST_WEIGHT * has_list, -heading.level, -len(heading.title)

    return max(relevance, key=fit, default=None)


@lru_cache(maxsize=1024)  # asked for each line below the title
def is_broad(title: str) -> bool:
    """Whether a heading or lead-in only names kinds of rules, and so cannot change one."""
    return not _narrows(title.lower(), ANY_TOPIC)


def narrowing_headings(outline: Outline, heading: Heading | None) -> list[Heading]:
    """Of a heading and those above it, the ones that may limit or reverse a line."""
    path = outline.paths[heading] if heading else []
    return [above for above in path if above is not outline.title and not is_broad(above.title)]


def narrowing_lead_ins(outline: Outline, line: int) -> list[Item]:
    """The lead-ins that may limit or reverse the item on `line`."""
    return [lead for lead in outline.lead_ins(line) if not is_broad(lead.text)]


def setting_of(outline: Outline, line: int) -> tuple[str, ...]:
    """The headings and lead-ins above `line` that may limit or reverse it."""
    titles = (h.title for h in narrowing_headings(outline, outline.heading_over(line)))
    return (*titles, *(lead.text for lead in narrowing_lead_ins(outline, line)))


def _describes(outline: Outline, heading: Heading) -> bool:
    """Whether the section lists files or parts, where a rule would be taken for one more."""
    for above in outline.paths[heading]:
        is_title = above is outline.headings[0] and above.level == 1
        if not is_title and re.search(DESCRIPTION, above.title.lower()):
            return True
    items = [item.text for item in outline.items_in(outline.body_of(heading)) if not item.depth]
    return 2 * sum(bool(re.match(NAMES_A_FILE, text)) for text in items) > max(len(items), 2)


def _relevance(title: str, topics: list[str], words: set[str]) -> float:
    is_named = set() < _words(title) <= words
    is_on_topic = any(re.search(topic, title) for topic in topics)
    # "Build and test commands" is on topic; "Git rules" is no place for just any line.
    if _narrows(title, ANY_TOPIC if is_on_topic or is_named else []):
        return 0
    return (
        TOPIC_WEIGHT * is_on_topic
        + NAMED_WEIGHT * is_named
        + GENERAL_WEIGHT * bool(re.search(GENERAL, title))
    )


def _narrows(title: str, topics: list[str]) -> bool:
    rest = re.sub(f"{GENERAL}|{NEUTRAL}", " ", title)
    if any(not any(re.match(t, word) for t in topics) for word in re.findall("[a-z]+", rest)):
        return True
    rest = re.sub("|".join(["[a-z]+", *topics]), "", rest)
    return re.search(r"[^\d\s.,:&/()*_`+\-–—：、（）・]", rest) is not None


def new_heading_title(outline: Outline) -> str:
    """Name a heading for lines that fit nowhere, in the language of the others."""
    titles = " ".join(heading.title for heading in outline.headings)
    if re.search("[ぁ-ヶ]", titles):
        return "メモ"
    return "注意事项" if re.search("[一-鿿]", titles) else "Notes"


def _words(text: str) -> set[str]:
    return {stem(word) for word in re.findall(r"[a-z]{4,}", text.lower())}
