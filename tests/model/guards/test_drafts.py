import pytest

from soul.model.guards.drafts import drafts_for
from soul.model.guards.store import Guard

PLAIN = {
    "Never edit .env": {"write": ".env"},
    "以后不要用 yarn。": {"command": "yarn"},
    "In this repo, never edit the .env file.": {"write": ".env"},
    "Do not modify files in `src/gen/` by hand; they are generated.": {"write": "src/gen/"},
    "Ask me before editing package.json.": {"write": "package.json", "ask": True},
    "pnpm and not npm": {"command": "npm"},
    "Use pnpm, not npm.": {"command": "npm"},
    "Install with `pnpm install`, **never** npm.": {"command": "npm"},
    "Use `uv` for Python, never bare pip.": {"command": "pip"},
    "Don’t use `npm install`, use `npm ci`.": {"command": "npm install"},
    "NEVER run `make deploy`.": {"command": "make deploy"},
    "Run `make lint` before every commit.": {"command": "git commit", "after": ("make lint",)},
    "Before you push, run `a` and `b c` or `./d`.": {
        "command": "git push",
        "after": ("a && b c", "./d"),
    },
    "提交前先运行 `make lint`。": {"command": "git commit", "after": ("make lint",)},
    "Never use `console.log` in `src/`.": {"write": "src/", "adding": "console.log"},
    "Never force-push.": {"command": "git push --force"},
    "Don't commit until I say so": {"command": "git commit", "ask": True},
    "Never commit unless I ask.": {"command": "git commit", "ask": True},
    "Do not push without asking me first.": {"command": "git push", "ask": True},
    "Only commit when explicitly asked.": {"command": "git commit", "ask": True},
    "No signature in commits": {"command": "git commit", "containing": "Co-Authored-By"},
    "Don't add your signature to commit messages.": {
        "command": "git commit",
        "containing": "Co-Authored-By",
    },
    "Never use `--no-verify`.": {"command": "git --no-verify"},
    "IMPORTANT: we use bun here, never yarn.": {"command": "yarn"},
    "Stop using `git add -A`; stage files by name.": {"command": "git add -A"},
    "Please don't run `docker compose down -v`, it wipes the db.": {
        "command": "docker compose down -v"
    },
    "`git reset --hard` is forbidden.": {"command": "git reset --hard"},
    "不要用 npm，用 pnpm。": {"command": "npm"},
    "用 uv 代替 pip": {"command": "pip"},
    "不要修改 .env 文件。": {"write": ".env"},
    "永远不要改.env": {"write": ".env"},
    "用 pnpm，不要用 npm。": {"command": "npm"},
    "禁止使用npm": {"command": "npm"},
    "未经我同意不要提交代码。": {"command": "git commit", "ask": True},
    "推送前先问我。": {"command": "git push", "ask": True},
    "提交信息里不要加署名。": {"command": "git commit", "containing": "Co-Authored-By"},
}
DOUBTFUL = [
    "Use pnpm.",
    "Use npm, not the other one.",
    "Never use `any`.",
    "Never use print for logging.",
    "Never commit secrets.",
    "Never commit .env",
    "Never push to main.",
    "Don't forget to run npm test.",
    "Never edit .env without also editing .env.example.",
    "Never use npm, except for publishing.",
    "Never use npm. If pnpm is missing, it is fine.",
    "On main: never force push.",
    "Tests — never edit package.json.",
    "Use pnpm, not npm or the global one.",
    "In legacy/: never use npm.",
    "Do not commit. Run the tests first, then commit.",
    "Use `pip install -e .`, not `pip install`.",
    "Do not change `config.timeout`.",
    "Do not edit old migrations.",
    "提交信息用中文。",
    "不要提交密钥。",
    "不要用 npm，除非发布。",
    "别忘了运行 npm test。",
]


@pytest.mark.parametrize(("rule", "fields"), PLAIN.items())
def test_a_plain_rule_is_drafted(rule, fields):
    assert drafts_for(rule) == (Guard(rule, **fields),)


@pytest.mark.parametrize("rule", DOUBTFUL)
def test_in_doubt_nothing_is_guessed(rule):
    assert drafts_for(rule) == ()


@pytest.mark.parametrize(
    ("rule", "commands"),
    [
        ("Never commit or push unless I ask.", ["git commit", "git push"]),
        ("Use pnpm, not npm, bun or `yarn`.", ["npm", "bun", "yarn"]),
        ("不要用npm或yarn", ["npm", "yarn"]),
    ],
)
def test_a_rule_that_names_several_things_gets_a_draft_for_each(rule, commands):
    assert [guard.command for guard in drafts_for(rule)] == commands
