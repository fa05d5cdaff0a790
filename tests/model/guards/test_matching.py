from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from soul.model.guards.clearance import has_cue, letters_of
from soul.model.guards.matching import stops_command, stops_write, sure_parts
from soul.model.guards.store import Guard

SIGNED = """git commit -m "$(cat <<'EOF'
Don't round (yet)

Co-Authored-By: An Agent <agent@example.com>
EOF
)" """
RUNS_NPM = [
    "npm",
    "cd web && CI=1 npm test | tail",
    "sudo /usr/bin/npm ci",
    "bash -lc 'npm i'",
    "sudo -u www env -u X A=1 nice -n 5 npm ci",
    "timeout -s KILL 30 npm test",
    "ls | xargs -n 1 npm view",
    r"find . -name package.json -exec npm ci \;",
    "(cd web; npm i) > log 2>&1 &",
    "2>/dev/null npm i",
    'echo "v$(npm -v)"',
    "echo `npm -v`",
    "diff <(npm ls) old",
    "if test -f a; then npm i; fi",
    "for d in a b; do\n  npm i\ndone",
    "case $x in a|b) npm i;; esac",
    "{ npm i; }",
    "! npm audit",
    "x=(a b) && echo $((1 << 2)) && npm i",
    "cat <<EOF > a\ntext\nEOF\nnpm i",
    "cat <<-EOF\n\ttext\n\tEOF\nnpm i",
    "bash <<EOF\nnpm i\nEOF",
    "bash -o pipefail -c \"sh -c 'npm i'\"",
    "eval 'npm i'",
    "true && \\\n  npm i",
    "ls\r\nnpm i\r\n",
    "\\npm i",
    "n'p'\"m\" i",
    "echo 你好；再见; npm i",
    r'& "C:\Program Files\nodejs\NPM.cmd" i',
    r"C:\nodejs\npm.cmd i",
    "powershell -NoProfile -Command 'npm i'",
    "cmd /c npm i",
]
RUNS_NO_NPM = [
    "",
    "pnpm i",
    "npm-check-updates",
    "echo 'npm i'",
    "echo npm i",
    "echo '$(npm i)' \"a; npm i\" \\; npm i",
    "cat <<EOF\nnpm i\nEOF",
    "cat <<A <<'B' | tee x\nnpm i\nA\n$(npm i)\nB",
    "git commit -m \"$(cat <<'EOF'\nDon't\nnpm i\nEOF\n)\"",
    "ls # then; npm i",
    "which npm && command -v npm",
    "grep -r npm . > npm",
    "PM=npm make",
    "tools=(npm yarn)",
    "for tool in npm yarn; do echo $tool; done",
    "case $x in npm|yarn) echo;;\nnpm) echo;; esac",
    "bash install.sh npm",
    "bash install.sh <<EOF\nnpm i\nEOF",
    "ssh host npm i",
    "cat npm/README.md",
    # What cannot be read goes through.
    "npm i 'unclosed",
    "npm i $(unclosed",
    "npm i )",
    "(" * 5000 + "npm i",
]
SIGNATURE = Guard("r", "git commit", "Co-Authored-By")
MESSAGE = "<<'EOF'\nFix\n\nCo-Authored-By: A\nEOF"
SPELLINGS = [
    (Guard("r", "git clean -fd"), "git clean -ffdx"),
    (Guard("r", "rm -rf"), "rm -rfdv build"),
    (Guard("r", "git push origin main"), "git push origin HEAD:refs/heads/main"),
    (Guard("r", "git push --force"), "git push origin +main"),
    (Guard("r", "git push --delete"), "git push origin :old"),
    (Guard("r", "git branch -D"), "git branch --delete --force cart"),
    (Guard("r", "python3"), "python3.12 a.py"),
    (Guard("r", "python"), "python manage.py --help"),
    (Guard("r", "sudo"), "sudo apt install --dry-run x"),
    (Guard("r", "git commit"), "rtk git commit -m x"),
    (Guard("r", "git commit"), "rtk proxy git commit -m x"),
    (Guard("r", "git commit"), "git commit -m @'\r\nFix the cart's total\r\n'@"),
    (Guard("r", "git commit"), "git commit -m --help"),
    (Guard("r", "git commit"), "g=git; $g commit"),
    (Guard("r", "prisma migrate reset"), "pnpm prisma migrate reset --force"),
    (Guard("r", "git stash"), "git stash pop"),
    (Guard("r", "git stash list"), "git stash list"),
    (Guard("r", "git branch"), "git branch cart"),
    (Guard("r", "git branch"), "git branch --unset-upstream"),
    (Guard("r", "git config"), "git config --unset user.name"),
    (Guard("r", "git push", unless=("feature/*",)), "git push origin feature/a:main"),
    (Guard("r", "kubectl delete"), "kubectl delete pod a --dry-run=none"),
    (Guard("r", "make deploy"), "make -j4 build deploy"),
    (Guard("r", "npm"), "echo 'npm i' | sh"),
    (SIGNATURE, f"cat {MESSAGE.replace(chr(10), ' | git commit -F -' + chr(10), 1)}"),
    (SIGNATURE, f"cat > message.txt {MESSAGE}\ngit commit -F message.txt"),
    (SIGNATURE, "printf 'Co-Authored-By: A' > m && git commit --file=m"),
    (Guard("r", "npm", unless=("--global",)), "npm i left-pad"),
    (Guard("r", "git push", unless=("feature/*",)), "git push origin main"),
]
HARMLESS = [
    (Guard("r", "git stash"), "git stash list; git stash show -p"),
    (Guard("r", "git branch"), "git branch -a; git branch --list 'a*'"),
    (Guard("r", "gh release"), "gh release list; gh release create -h"),
    (Guard("r", "git config"), "git config --global user.name"),
    (Guard("r", "rm -rf"), r"find . -name '*.pyc' -exec rm -f {} \; -print"),
    (Guard("r", "rm -rf", unless=("node_modules",)), "rm -rf ./node_modules/"),
    (Guard("r", "git clean"), "git clean -fd --dry-run; git clean -nd"),
    (Guard("r", "git push"), "git push -n; git push -h; git push --help"),
    (Guard("r", "npm"), "npm install --help"),
    (Guard("r", "kubectl delete"), "kubectl delete pod a --dry-run=client"),
    (Guard("r", "git branch -D"), "git branch -d cart"),
    (Guard("r", "git push origin main"), "git push origin main:review"),
    (Guard("r", "git --no-verify"), "git commit -mnew; git commit -m -n"),
    (Guard("r", "rm -r"), "pnpm rm -r left-pad; rm -- -r"),
    (SIGNATURE, "git log | grep Co-Authored-By | git commit -F -"),
    (Guard("r", "npm", unless=("--global",)), "npm i -g pnpm"),
    (Guard("r", "npm", unless=("x", "run build")), "npm run build"),
    (Guard("r", "git push", unless=("feature/*",)), "git push -u origin feature/cart"),
    (Guard("r", "git push --force", unless=("scratch",)), "git push -f origin scratch"),
]
COMMANDS = [
    *((Guard("r", "npm"), script, True) for script in RUNS_NPM),
    *((Guard("r", "npm"), script, False) for script in RUNS_NO_NPM),
    (Guard("r", "git commit"), "git -C web commit", True),
    (Guard("r", "git commit"), "git -c user.name=x --no-pager commit -am x", True),
    (Guard("r", "git commit"), "git -C commit status", False),
    (Guard("r", "git commit"), "git log --grep commit", False),
    (Guard("r", "git commit"), "git commit-graph write", False),
    (Guard("r", "git push --force"), "git push origin main -uf", True),
    (Guard("r", "git push --force"), "git push --force-with-lease", False),
    (Guard("r", "git push -f"), "git push --force", True),
    (Guard("r", "rm -rf"), "rm -f --recursive build", True),
    (Guard("r", "rm -rf"), "rm -f build; ls -r", False),
    (Guard("r", "npm install"), "npm --prefix web i", True),
    (Guard("r", "npm install"), "npm run install", False),
    (Guard("r", "pip install"), "python3.12 -m pip install a", True),
    (Guard("r", "pip"), ".venv/bin/pip3 list", True),
    (Guard("r", "pip"), "uv pip list; pipx list", False),
    (Guard("r", "find -delete"), "find . -maxdepth 2 -type f -not -path x -ls", False),
    (Guard("r", "find -delete"), "find . -delete", True),
    (Guard("r", "pnpm run dev"), "pnpm dev", True),
    (Guard("r", "prisma migrate reset"), "npx -y prisma@6 migrate reset", True),
    (Guard("r", "alembic downgrade"), "uv run --with x alembic downgrade -1", True),
    (Guard("r", "python"), "uv run python a.py", False),
    (Guard("r", "pip"), "python3 -u -m pip list", True),
    (Guard("r", "git --no-verify"), "git commit -nm x", True),
    (Guard("r", "git --no-verify"), "git push -n; git commit -m 'ban --no-verify'", False),
    (Guard("r", "aws s3 rm"), "aws --profile p s3 rm x", True),
    (Guard("r", "CI=1 yarn *"), "yarn test", True),
    (Guard("r", "sudo"), "sudo ls", True),
    (Guard("r", "./scripts/deploy.sh"), "bash scripts/deploy.sh", True),
    (Guard("r", "git commit", "co-authored-by"), SIGNED, True),
    (Guard("r", "git commit", "Co-Authored-By"), "git commit -F - <<E\nCo-authored-by: x\nE", True),
    (
        Guard("r", "git commit", "Co-Authored-By"),
        "git commit -m x; git log | grep Co-Authored-By",
        False,
    ),
    (Guard("r", "git commit", "署名"), "git commit -m '带署名的提交'", True),
    (Guard("r", "git 'unclosed"), "git", False),
    *((guard, script, True) for guard, script in SPELLINGS),
    *((guard, script, False) for guard, script in HARMLESS),
]
WRITES = [
    (".env", "/shop/.env", True),
    (".env", "/shop/web/.ENV", True),
    (".env", "/elsewhere/.env", True),
    (".env", "/shop/.env.example", False),
    ("*.lock", "/shop/.git/index.lock", False),
    (".git/hooks", "/shop/.git/hooks/pre-commit", True),
    (".env*", "/shop/.env.local", True),
    ("*.{lock,sum}", "/shop/go.sum", True),
    ("migrations", "/shop/db/migrations/1.sql", True),
    ("migrations/", "/shop/db/migrations/1.sql", True),
    ("shop", "/shop/a.py", False),
    ("db/*.sql", "/shop/db/1.sql", True),
    ("db/*.sql", "/shop/old/db/1.sql", False),
    ("db/*.sql", "/shop/db/old/1.sql", False),
    ("**/gen/**", "/shop/src/gen/a/b.ts", True),
    ("./README.md", "/shop/docs/README.md", False),
    ("/README.md", "/shop/README.md", True),
    (r"src\gen", "/shop/src/gen/a.ts", True),
    ("app/[id]/page.tsx", "/shop/app/[id]/page.tsx", True),
    (r"app/\[id\]/*", "/shop/app/[id]/page.tsx", True),
    ("v[12].sql", "/shop/v2.sql", True),
    ("/etc/**", "/etc/hosts", True),
    ("~/.ssh", "/home/me/.ssh/config", True),
    ("~/.ssh", "/shop/.ssh/config", False),
    ("文档/*.md", "/shop/文档/说明.md", True),
]


def has_its_sure_parts(guard, text):
    return has_cue(text, [[*map(letters_of, parts)] for parts in sure_parts(guard)])


@pytest.mark.parametrize(
    ("guard", "script", "expected"), COMMANDS, ids=lambda value: str(value)[:50]
)
def test_a_command_is_read_and_not_searched(guard, script, expected):
    assert stops_command(guard, script) is expected
    assert has_its_sure_parts(guard, script) or not expected


@pytest.mark.parametrize(("glob", "file", "expected"), WRITES)
def test_a_glob_reads_as_in_gitignore(glob, file, expected):
    guard = Guard("r", write=glob)
    assert stops_write(guard, Path(file), Path("/shop"), Path("/home/me")) is expected
    assert has_its_sure_parts(guard, file) or not expected


def test_a_stored_command_that_was_cut_is_read_as_far_as_it_goes():
    assert stops_command(Guard("r", "git commit"), 'git commit -m "A long…')


@given(
    st.lists(
        st.sampled_from(
            [*" \n;|&()<>'\"`$\\#={}", "<<", "npm", "n", "pm", "case", " in ", "sh -c "]
        )
    )
)
def test_no_script_breaks_the_reader_or_slips_past_the_quick_look(pieces):
    guard, script = Guard("r", "npm"), "".join(pieces)
    assert has_its_sure_parts(guard, script) or not stops_command(guard, script)
