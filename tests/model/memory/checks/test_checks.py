import json

import pytest

from soul.model.memory.destinations import RULES, OnlyMe
from tests.model.briefing.helpers import write
from tests.support.repositories import commit, git

NESTED = "```md\n```sh\nls\n```\nAlways use yarn.\n```"  # Markdown ends it two lines early
KEY = "ghp_" + "a1B2" * 9


def put(folder, name, text=""):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(text, encoding="utf-8")


@pytest.fixture
def check(soul, project):
    for name in ("src/cart.ts", "src/lib/money.ts", "docs/my notes.md", "packages/ui/src/app.ts"):
        put(project, name)
    put(project, ".gitignore", "/src/schema/\n*.sqlite\n")
    put(project, "package.json", json.dumps({"scripts": {"test:unit": "", "build": ""}}))
    put(project, "packages/ui/package.json", json.dumps({"scripts": {"storybook": ""}}))
    put(
        project,
        "Makefile",
        "BIN := shop\ninclude more.mk\n$(BIN) release: a\n\techo a: b\nrun-%:\n",
    )
    put(project, "more.mk", "deploy:\n")

    def check(text, path=project / "AGENTS.md", others=None):
        for file, other in (others or {}).items():
            write(file, other)
        problems = soul.checker.check(text, path, project)
        for file in others or ():
            file.unlink()
        return problems

    return check


@pytest.mark.parametrize(
    ("text", "kind", "underlined"),
    [
        ("Seed with `scripts/seed.sh`.", "dead-path", "scripts/seed.sh"),
        ("Run `python src/tool.py --all`.", "dead-path", "src/tool.py"),
        ("处理器在 `src/routes/`。", "dead-path", "src/routes/"),
        ("See `src/old.ts:12`.", "dead-path", "src/old.ts"),
        ("Totals are in src/totals.ts.", "dead-path", "src/totals.ts"),
        ("Read [the guide](GUIDE.md#top).", "dead-path", "GUIDE.md"),
        ("@docs/style.md", "dead-path", "docs/style.md"),
        ("Run `npm run lint` first.", "missing-command", "npm run lint"),
        ("Run `CI=1 pnpm test:e2e`.", "missing-command", "pnpm test:e2e"),
        ("```sh\nmake shop && make publish  # ship\n```", "missing-command", "make publish"),
        ("- Use pnpm.\n- use **pnpm**", "duplicate", "use **pnpm**"),
        ("# 规范\n- 提交信息用中文。\n# 提交\n- 提交信息用中文", "duplicate", "提交信息用中文"),
        (f"```\ntoken {KEY}\n```", "secret", KEY),
        ("Be nice\u200b\u202e.", "hidden-text", "e\u200b\u202e."),
        ("<<<<<<< HEAD\na\n=======\nb\n>>>>>>> main", "conflict-markers", "<<<<<<< HEAD"),
        ("字" * 10_000 + "\n" + "尾" * 1000, "too-large", "尾" * 1000),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_problem_is_found_where_it_is(check, text, kind, underlined):
    (problem,) = check(text)
    assert problem.kind == kind
    assert text.split("\n")[problem.line - 1][problem.start : problem.end] == underlined
    assert KEY not in str(problem.message)


@pytest.mark.parametrize(
    "text",
    [
        "`src/cart.ts`, `lib/money.ts`, `src/app.ts`, `src/lib/money`, `docs/my notes.md`",
        "[notes](docs/my%20notes.md), [top](#top), [site](https://shop.test/src/a.ts)",
        "`src/**/*.ts`, `src/<name>.ts`, `src/{a,b}.ts`, `$ROOT/src/gone.ts`, `src/MyPage.tsx`",
        "`origin/main`, `text/html`, `next/image`, `@scope/pkg`, `/api/users`, `sys/types.h`",
        "`dist/main.js`, `src/schema/types.ts`, `src/dev.sqlite`, `../other/src/gone.ts`",
        "`~/.config/tool/settings.json`, `docs/YYYY-MM-DD.md`, Node.js/React.js and/or Vue.js",
        "Name it after the page, e.g. `src/basket.ts`.",
        "Create `src/basket.ts` first. `src/legacy.ts` was removed.",
        "Read `docs/local.md` if it exists.",
        "## Examples\n- `src/basket.ts`",
        "```\nsrc/gone.ts `src/gone.ts`\n```\n\n<!--\n`src/gone.ts`\n-->",
        "`npm run build`, `npm run storybook`, `npm install`, `pnpm tsc`, `bun test`, `yarn add x`",
        "`npm run <script>`, `npm run test:*`, `npm run lint -w api`, `cd api && make lint`",
        "`make shop`, `make release`, `make run-api`, `make deploy`, `make -C api lint`; make tea",
        "For example:\n\n```sh\nnpm run nothing\n```",
        "# API\n- Language: Go\n- Run tests\n# Web\n- Language: Go\n- Run tests",
        "# Orders\nThis one is read-only.\n# Users\nThis one is read-only.",
        "## Go\n- Run the tests before you push.\n## Python\n- Run the tests before you push.",
        "- Commit straight to main.\n\nNever:\n\n- Commit straight to main.",
        "| unit | **43s PASS** | **377s** |\n\n`JWT_SECRET=fakefakefakefakefakefake`",
        "- api\n  - Keep the handlers small.\n- web\n  - Keep the handlers small.",
        "Title\n=======\n\n```\n<<<<<<< HEAD\na\n=======\n>>>>>>> b\n```",
        "Set `API_KEY=<your key>`. 👩\u200d💻",
    ],
)
def test_no_false_alarm(check, text):
    assert check(text) == []


@pytest.mark.parametrize(
    ("text", "fixed"),
    [
        ("See `src/money.ts`.\n", "See `src/lib/money.ts`.\n"),
        ("- Keep\n- Seed with `scripts/seed.sh`.\n", "- Keep\n"),
        ("`npm run test:units -- -u`", "`npm run test:unit -- -u`"),
        ("`npm test`", "`npm run test:unit`"),
        ("- Use pnpm.\n- Be brief.\n- Use pnpm.\n", "- Use pnpm.\n- Be brief.\n"),
        (f"Use {KEY}.", "Use [redacted]."),
        ("a\u200bb", "ab"),
        ("<<<<<<< a\n- A\n||||||| base\n- O\n=======\n- B\n>>>>>>> b\n", "- A\n- B\n"),
    ],
)
def test_a_fix_works_even_after_the_line_has_moved(check, text, fixed):
    (problem,) = check(text)
    assert problem.fix.edit(f"# New\n{text}") == f"# New\n{fixed}"
    assert problem.fix.edit("Rewritten.\n") == "Rewritten.\n"
    assert problem.fix.edit(fixed) == fixed
    assert check(fixed) == []


def test_only_the_narrower_personal_file_has_the_duplicate_and_never_a_teams(check, soul, project):
    about_you, line = soul.memory.about_you_file, "- Never commit unless I ask.\n"
    only_me = soul.memory.file_of(OnlyMe(project))
    (problem,) = check(line, only_me, {about_you: line})
    assert str(problem.message) == "This is in About You already."
    (problem,) = check(line, only_me, {project / "AGENTS.md": line})
    assert str(problem.message) == "This is in Team already."
    assert check(line, about_you, {soul.memory.file_of(RULES): line}) == []
    assert check(line, others={about_you: line, only_me: line}) == []


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("- Use uv, never pip.\n- Keep it short.\n- Always use pip, never uv.\n", [3]),
        ("## Tools\n- Always use pnpm.\n## Notes\n- Always use yarn.\n", [4]),
        ("Always use pnpm.\n```\nAlways use yarn.\n```\n", []),
        (f"Always use pnpm.\n{NESTED}\nAlways use bun.\n", [8]),
        (f"Always use pnpm.\n{NESTED}\n```\nAlways use bun.\n```\n", []),
        ("Always use pnpm.\n- ```\n  a\n  ```\n```md\nAlways use bun.\n```\n- ```\n  ```\n", []),
        ("Always use pnpm.\n```md\n```sh\n```\nAlways use yarn.\n```\nls\n```\n", [5]),
        ("- 永远不要用 npm。\n- 总是使用 npm。\n", [2]),
        ("- Install with `npm install`.\n- Run `pnpm build` before a commit.\n", []),
        ("## Storefront\n- Always use pnpm.\n## Legacy admin\n- Always use yarn.\n", []),
        ("- Use pnpm.\n\nNever:\n\n- Use npm.\n- Use yarn.\n", []),
        ("- Never commit to main.\n## Don'ts\n- Commit to main.\n", []),
        ("## Frontend\n- Use npm.\n- Never use npm.\n", [3]),
        ("Rules:\n- Use npm.\n- Use pnpm.\n", [3]),
        ("".join(f"- Keep module {number} free of side effects.\n" for number in range(9)), []),
    ],
)
def test_lines_at_odds_are_found_within_one_scope(check, text, lines):
    assert [(problem.kind, problem.line) for problem in check(text)] == [
        ("conflict", n) for n in lines
    ]


def test_a_project_at_odds_with_about_you_is_named_unless_it_says_so(check, soul):
    about_you = {soul.memory.about_you_file: "- Always use pnpm.\n"}
    (problem,) = check("- Always use yarn.\n", others=about_you)
    assert (str(problem.message), problem.fix) == (
        "Seems at odds with About You: “Always use pnpm.”",
        None,
    )
    assert check("- In this project, always use yarn.\n", others=about_you) == []


def test_about_you_is_not_held_to_one_project(check, soul):
    text = "Run `npm run lint`, see `src/index.ts` and `~/notes/style.md`."
    problems = check(text, soul.memory.about_you_file)
    assert [str(problem.message) for problem in problems] == ["~/notes/style.md does not exist."]


def test_a_worktree_is_checked_against_its_own_files(check, worktree):
    put(worktree, "src/basket.ts")
    (problem,) = check("`src/basket.ts`\n\n`src/cart.ts`", worktree / "AGENTS.md")
    assert problem.line == 3


@pytest.mark.parametrize(
    "text",
    [
        "Do not use `scripts/ship.sh`; it was dropped.",
        "Forget `scripts/ship.sh`. It has been retired.",
        "Do not call `scripts/ship.sh` any more,\nas CI does that now.",
        "`scripts/ship.sh` 已废弃。",
        "## Removed\n- `scripts/ship.sh`",
        "Terraform lives in `config/main.tf` in the `infra` repo.",
        "The schema is `src/schema.sql` of acme/backend (github.com/acme/backend).",
        "## Related repositories\n- billing: `src/invoice.py`",
        "部署脚本在 infra 仓库的 `scripts/ship.sh`。",
        "The plugin has the same tagline (see `docs/wording.md` in that repo).",
        "Its repository explains this in `docs/wording.md`.",
        "Import it as `src/lib/money.js`.",
    ],
)
def test_a_path_that_is_elsewhere_gone_or_compiled_is_not_dead(check, text):
    assert check(text) == []


@pytest.mark.parametrize(
    "text",
    [
        "Seed with `scripts/ship.sh` from the repo root. Old data is dropped.",
        "In this repo, seed with `scripts/ship.sh`.",
        "本仓库的种子脚本是 `scripts/ship.sh`。",
        "Import it as `src/lib/tax.js`.",
    ],
)
def test_words_nearby_do_not_excuse_a_dead_path_of_this_repository(check, text):
    assert [problem.kind for problem in check(text)] == ["dead-path"]


def test_a_sparse_checkout_lacks_nothing_but_what_git_lacks_too(check, project):
    commit(
        project,
        {
            "packages/api/package.json": '{"scripts": {"api:test": ""}}',
            "packages/api/src/db/pool.ts": "",
        },
    )
    git(project, "sparse-checkout", "set", "--sparse-index", "packages/ui", "src")
    text = (
        "See `packages/api/src/db/` and `src/db/pool.ts`.\n"
        "Run `pnpm api:test`.\nSee `packages/api/tax.ts`.\n"
    )
    assert [problem.line for problem in check(text)] == [3]
