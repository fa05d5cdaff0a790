"""Chooses the heading that a new line fits under."""

import re

from soul.model.memory.outline import Heading, Outline

# Words that mark a topic in a line, and words that mark it in a heading.
TOPICS = (
    (
        r"\b(tests?|testing|pytest|jest|vitest|mocks?|coverage|tdd)\b|测试|テスト",
        r"test|测试|テスト",
    ),
    (
        r"\b(commits?|push|branch\w*|rebase|git|prs?|pull requests?)\b|提交|分支|コミット",
        r"\b(git|commit\w*|pull requests?|prs?|version control|contributing)\b|提交|分支|コミット",
    ),
    (
        r"\b(npm|pnpm|yarn|bun|pip|uv|poetry|cargo|docker|install|build|run|rg|grep)\b|安装|运行",
        r"command|\btool|setup|build|install|script|dependenc|environment|命令|工具|环境|コマンド",
    ),
    (
        r"\b(tabs|spaces|indent\w*|naming|comments?|types?|format\w*|lint\w*|imports?)\b|注释|命名",
        r"style|convention|standard|format|lint|规范|风格|規約|スタイル",
    ),
    (
        r"\b(answer|reply|respond|explain|ask|brief\w*|concise|emojis?)\b|回答|回复|中文|日本語",
        r"communicat|how i work|preference|language|tone|沟通|偏好|语言|好み",
    ),
    (r"\b(docs?|documentation|readme|changelog)\b|文档", r"\bdoc(s|ument)|文档|ドキュメント"),
    (r"\b(secrets?|credentials?|passwords?)\b|密钥|密码", r"secur|安全|セキュリティ"),
    (r"\b(database|migrations?|sql|schema)\b|数据库|迁移", r"database|migration|数据库"),
    (r"\b(deploy\w*|release\w*|publish)\b|部署|发布", r"deploy|release|部署|发布"),
    (r"\.(json|toml|ya?ml)\b|\bconfigured\b|配置", r"config|setup|\btool|配置|設定"),
)
GENERAL = (
    r"convention|\brules?\b|guideline|preference|how i work|principle|\bnotes?\b|instruction|"
    r"practice|general|memor|规则|规范|约定|偏好|注意|原则|ルール|規約|方針|メモ"
)
TOPIC_WEIGHT, WORD_WEIGHT, GENERAL_WEIGHT = 4.0, 2.0, 1.0


def fitting_heading(outline: Outline, line: str) -> Heading | None:
    topics = [in_title for in_line, in_title in TOPICS if re.search(in_line, line, re.IGNORECASE)]
    words = _words(line)

    def fit(heading: Heading) -> float:
        title = heading.title.lower()
        if heading is outline.headings[0] and heading.level == 1 and len(outline.headings) > 1:
            return 0  # the file's title
        score = (
            TOPIC_WEIGHT * any(re.search(topic, title) for topic in topics)
            + WORD_WEIGHT * (bool(words) and _words(title) <= words and bool(_words(title)))
            + GENERAL_WEIGHT * bool(re.search(GENERAL, title))
        )
        # Between equals, a section that is a list already, then a short, broad title.
        body = outline.body_of(heading)
        has_list = score and any(item.lines.start in body for item in outline.items)
        return score and score + 0.5 * bool(has_list) + 0.4 / (heading.level + len(title.split()))

    scored = [(fit(heading), heading) for heading in outline.headings]
    score, best = max(scored, key=lambda pair: pair[0], default=(0, None))
    return best if score else None


def new_heading_title(outline: Outline) -> str:
    """A home for lines that fit nowhere, in the language of the other headings."""
    titles = " ".join(heading.title for heading in outline.headings)
    if re.search("[ぁ-ヶ]", titles):
        return "メモ"
    return "注意事项" if re.search("[一-鿿]", titles) else "Notes"


def _words(text: str) -> set[str]:
    return {word.removesuffix("s") for word in re.findall(r"[a-z]{4,}", text.lower())}
