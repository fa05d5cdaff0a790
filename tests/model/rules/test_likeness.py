import pytest
from hypothesis import given
from hypothesis import strategies as st

from soul.model.rules.likeness.compare import Gist, contradicts, same_rule, says

SAME = [
    ("Never commit unless I ask", "don't commit until I say so"),
    ("Never commit unless I explicitly ask you to.", "Only commit when I tell you to"),
    ("Ask me before pushing", "do not push without my permission"),
    ("Always use pnpm, never npm.", "use pnpm instead of npm"),
    ("Always use pnpm, never npm.", "don't use npm, use pnpm"),
    ("Use pnpm", "We use pnpm as the package manager"),
    ("I prefer tabs over spaces.", "Indent with tabs, not spaces"),
    ("Always run the tests before committing", "Before you commit, run tests."),
    ("No emojis in commit messages", "stop putting emoji in commit messages"),
    ("Always lint before pushing", "run the linter before you push"),
    ("Keep answers short", "keep your responses concise"),
    ("以后都用中文回答", "请使用中文回复"),
    ("以后都用中文回答", "Always reply in Chinese."),
    ("不要用npm，用pnpm", "用 pnpm 而不是 npm"),
    ("提交前先跑测试", "每次提交之前都要运行测试"),
    ("必ず日本語で答えてください", "今後は日本語で返答して"),
    ("勝手にコミットしないで", "許可なくコミットしないでください"),
]
AT_ODDS = [
    ("Use pnpm, never npm.", "IMPORTANT: always use npm."),
    ("Use pnpm, never npm.", "Package manager: yarn"),
    ("Run `pnpm install`", "Run `npm install`"),
    ("Always run `npm test`", "Never run `npm test`"),
    ("Always use pnpm, never npm.", "Install with `npm install`."),
    ("use pnpm not npm", "use npm not pnpm"),
    ("Always use pnpm, never npm.", "Run `npm test` before pushing"),
    ("Indent with spaces, and keep files short.", "Never indent with spaces"),
    ("Install with yarn. Python 3.12 is needed too.", "Always use pnpm, never yarn."),
    ("Never use pip", "After pulling, do pip install -r requirements.txt"),
    ("Use podman", "Start the database with `docker compose up`"),
    ("不要用 yarn", "提交前先跑 yarn lint"),
    ("Use tabs", "don't use tabs"),
    ("Tests shouldn't use mocks", "Tests should use mocks"),
    ("注释不要用中文", "注释用中文"),
    ("I prefer tabs over spaces.", "- Indent with 4 spaces."),
    ("Indent with 2 spaces", "Use 4 spaces"),
    ("Reply in English.", "以后都用中文回答"),
    ("Write commit messages in English", "提交信息用中文"),
    ("Keep lines under 80 characters", "Keep lines under 100 characters"),
    ("Always add comments", "Don't add comments"),
    ("コメントを書いてください", "コメントを書かないで"),
    ("npmではなくpnpmを使って", "Use npm"),
]
UNRELATED = [
    ("Use pnpm, never npm.", "Published to JSR and npm"),
    ("Use pnpm, never npm.", "Tests run on Deno, Node.js and Bun"),
    ("Use pnpm, never npm.", "Tests run on Bun"),
    ("Use pnpm, never npm.", "npm"),
    ("Use pnpm, never npm.", "Supported: npm, yarn, pnpm"),
    ("Use pnpm, never npm.", "Install it with npm or yarn."),
    ("Use pnpm, never npm.", "Works on every runtime (Bun)."),
    ("Use pnpm, never npm.", "Bootstrap with `npm install -g pnpm`."),
    ("Use pnpm", "Use yarn for the mobile app, not pnpm."),
    ("Never run `pnpm run test:live`, `a.ts`, or `b.ts`.", "Run `pnpm run verify` first."),
    ("Never run `npm install`", "Run `npm test`"),
    ("Frontend: use npm", "Backend: use pnpm"),
    ("**Frontend**: always use npm", "**Backend**: always use pnpm"),
    ("No comments", "Review the tests, docs and comments"),
    ("Python 3.11", "Python 3.12"),
    ("Never push to main", "Never force push to main"),
    ("Run the tests before committing", "Run the tests before pushing"),
    ("Run the linter before the tests", "Run the tests before the linter"),
    ("Use tabs in Makefiles", "Use spaces in Python"),
    ("Use tabs in Makefiles", "Use tabs"),
    ("Reply in Chinese", "Write commit messages in English"),
    ("Never use npm", "Publish releases to the npm registry"),
    ("Never use npm", "Never use yarn"),
    ("Don't add comments", "Write comments in English"),
    ("Never commit unless I ask", "Never commit secrets"),
    ("Never commit unless I ask", "Never push unless I ask"),
    ("Never use port 3000", "Never use port 8080"),
    ("Always write tests", "Always run the tests"),
    ("always test your changes", "always write tests for new code"),
    ("Never benchmark", "Never add benchmarks"),
    ("Use pnpm", "Run `pnpm test` before pushing"),
    ("Use uv", "Set up with `uv pip install -e .`"),
    ("Use yarn in the mobile app", "Run `npm test` before pushing"),
    ("Use yarn in the mobile app. Keep files short.", "Use pnpm"),
    ("Reply in Chinese, and write comments in English", "Write commit messages in German"),
    ("Use pnpm", "Never run `npm install` on the server"),
    ("Don't run tests", "Always write tests"),
    ("Write tests first", "Write tests"),
    ("Merge dev into main", "Merge main into dev"),
    ("In Makefiles, use tabs", "Use tabs"),
    ("When on Windows, never use bash", "Never use bash"),
    ("Before a release, update the docs", "Update the docs"),
    ("Do not use any in TypeScript", "Use TypeScript"),
    ("Tests shouldn't use mocks", "Use mocks"),
    ("Use C++", "Use C#"),
    ("Use uv", "Use pnpm"),
    ("注释用中文", "用中文回答"),
    ("!!!", "???"),
]


def gists(pair):
    return Gist.of(pair[0]), Gist.of(pair[1])


@pytest.mark.parametrize("pair", SAME)
def test_the_same_rule_in_other_words(pair):
    a, b = gists(pair)
    assert same_rule(a, b)
    assert same_rule(b, a)
    assert not contradicts(a, b)
    assert set(a.lookup_terms) & set(b.lookup_terms)


@pytest.mark.parametrize("pair", AT_ODDS)
def test_rules_at_odds(pair):
    a, b = gists(pair)
    assert contradicts(a, b)
    assert contradicts(b, a)
    assert not same_rule(a, b)
    assert not says(a, b)
    assert set(a.lookup_terms) & set(b.lookup_terms)


@pytest.mark.parametrize("pair", UNRELATED)
def test_rules_that_only_look_alike(pair):
    a, b = gists(pair)
    assert not same_rule(a, b)
    assert not contradicts(a, b)
    assert not says(a, b)


def test_an_exception_that_a_line_makes_is_not_at_odds_with_it():
    assert not contradicts(*gists(("Use uv, but use pip in CI", "Use pip in CI")))


def test_swapped_pairings_do_not_merge():
    a, b = gists(("Tabs for Go and spaces for Python", "Spaces for Go and tabs for Python"))
    assert not same_rule(a, b)


@pytest.mark.parametrize(
    ("saved", "rule"),
    [
        ("- **Always** use `pnpm`, never `npm`.", "use pnpm not npm"),
        ("- Always use pnpm, never npm.", "don't use npm"),
        (
            "* **Git:** Never commit unless I ask. Keep commits small.",
            "don't commit until I say so",
        ),
        ("- Never do any of the following: amend commits; use sudo", "don't use sudo"),
        ("1. Use uv because it is faster", "always use uv"),
        ("- 用中文回答，提交信息用英文", "请用中文回复"),
    ],
)
def test_a_saved_line_says_the_rule(saved, rule):
    assert says(Gist.of(saved), Gist.of(rule))


def test_trivial_differences_share_a_key():
    assert Gist.of("Don’t  use TABS!").key == Gist.of("- do not use `tabs`.").key
    assert Gist.of("Use tabs").key != Gist.of("Don't use tabs").key


@given(st.text())
def test_any_text_is_the_same_as_itself_and_never_at_odds(text):
    gist = Gist.of(text)
    assert same_rule(gist, gist)
    assert not contradicts(gist, gist)
    assert gist.lookup_terms
