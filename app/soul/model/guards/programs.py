"""What Soul knows of programs, as one table. A key is a program, or it and its first word."""


class Program:
    """The facts about one program. Lists of words are written with spaces between them.

    A plain class, since the tool hook's quick path loads it.
    """

    def __init__(
        self,
        role: str = "",
        *,
        values: str = "",
        attached: str = "",
        same: dict[str, str] | None = None,
        idle: str = "",
        listing: str = "",
        folder: str = "",
        text_file: str = "",
        output: str = "",
        own: str = "",
        traits: str = "",
    ) -> None:
        self.role = role  # one of the names below
        self.same = same or {}  # the usual spelling of an option, or of its first word
        self.idle = idle.split()  # options with which it changes nothing
        self.listing = listing.split()  # second words, or options, with which it only lists
        self.folder = folder.split()  # options that name the folder to work in
        self.text_file = text_file.split()  # options that name a file with its text
        self.output = output.split()  # options that name the file to write
        self.values = [*values.split(), *self.folder, *self.text_file, *self.output]
        self.attached = attached.split()  # options whose value, if any, is in the same word
        self.own = own.split()  # a runner's own commands, where a program has the same name
        self.traits = traits.split()


# Roles that start something else
WRAPPER = "wrapper"  # its operands are a command
RUNNER = "runner"  # the same, with a program of the project's
SHELL, WINDOWS_SHELL, EVALUATOR = "shell", "windows shell", "evaluator"
INTERPRETER = "interpreter"  # of code that may do anything; with -m, of a program
# Roles that change files or the folder
CHANGES_FOLDER = "changes folder"
PRINTS = "prints"  # its operands, which name no file
OVERWRITES, APPENDS, REMOVES = "overwrites", "appends", "removes"  # each operand
COPIES, MOVES = "copies", "moves"  # to the last operand
EDITS = "edits"  # with -i, by a script that is its first operand unless -e gives it
RESTORES = "restores"  # those of its operands that are files

# Traits
ONE_DASH = "one-dash"  # -delete is one option, not six
TARGETS = "targets"  # its operands are tasks, in any order
REFSPECS = "refspecs"  # +main is forced, and HEAD:main goes to main
LISTS_ALONE = "lists-alone"  # without operands, or other options than those for listing
AFTER_ONE = "after-one"  # one more operand comes first: a wrapper's own, or a key to show

_DRY = {"-n": "--dry-run"}
_LISTS = "list ls status view inspect"
_HELP = {"-h": "--help", "-help": "--help"}
_REFS = "-a -n -r -v --all --format --remotes --show-current --sort"
_FILTERS = "-l --contains --list --merged --no-merged --points-at"
_SCRIPTS = {"i": "install", "t": "test", "run": "", **_HELP}
_PACKAGES = "env import init install link list ls patch remove rm update"
_DOCKER = "-H -c -f -p --config --context --env-file --file --host --profile --project-name"
_UV = "-p --extra --group --project --python --with"
_COPY = {"--target-directory": "-t"}
_CONTENT = "-Encoding -Value"

PROGRAMS = {
    **dict.fromkeys(("bash", "dash", "fish", "ksh", "sh", "zsh"), Program(SHELL, values="-o -O")),
    **dict.fromkeys(("cmd", "powershell", "pwsh"), Program(WINDOWS_SHELL, traits=ONE_DASH)),
    **dict.fromkeys(("builtin", "corepack", "exec", "nohup", "setsid"), Program(WRAPPER)),
    **dict.fromkeys(("rtk", "rtk proxy", "stdbuf", "time"), Program(WRAPPER)),
    **dict.fromkeys(("bunx", "npx", "pnpx", "uvx", "bundle exec", "npm exec"), Program(RUNNER)),
    **dict.fromkeys(("pipenv run", "pnpm dlx", "pnpm exec", "poetry run"), Program(RUNNER)),
    **dict.fromkeys(("yarn dlx", "yarn exec", "bun x", "mise exec", "mise x"), Program(RUNNER)),
    **dict.fromkeys(("awk", "deno", "ed", "node", "patch", "php", "ruby"), Program(INTERPRETER)),
    **dict.fromkeys(("py", "python"), Program(INTERPRETER, values="-W -X -c")),
    **dict.fromkeys(("cd", "pushd", "popd", "set-location"), Program(CHANGES_FOLDER)),
    **dict.fromkeys(("echo", "printf"), Program(PRINTS)),
    **dict.fromkeys(("git merge", "git rebase", "git reset"), Program()),
    **dict.fromkeys(
        ("git submodule", "git worktree"), Program(listing="list status", traits=LISTS_ALONE)
    ),
    **dict.fromkeys(
        ("docker", "podman"),
        Program(values=_DOCKER, same={"-v": "--volumes"}, listing=f"{_LISTS} ps"),
    ),
    **dict.fromkeys(
        ("out-file", "set-content"), Program(OVERWRITES, values=_CONTENT, traits=ONE_DASH)
    ),
    "add-content": Program(APPENDS, values=_CONTENT, traits=ONE_DASH),
    "aws": Program(
        values="--endpoint-url --output --profile --region",
        same={"--dryrun": "--dry-run"},
        listing="ls",
    ),
    "bun": Program(RUNNER, same=_SCRIPTS, own=_PACKAGES, folder="--cwd"),
    "cargo": Program(values="-Z --color --config", folder="-C"),
    "command": Program(WRAPPER, idle="-v -V"),
    "cp": Program(COPIES, values="-S -t", same=_COPY, idle="-n --no-clobber"),
    "curl": Program(output="-o --output"),
    "doas": Program(WRAPPER, values="-u"),
    "env": Program(WRAPPER, values="-u --unset", folder="-C --chdir"),
    "eval": Program(EVALUATOR),
    "find": Program(traits=ONE_DASH),
    "gh": Program(
        values="-R -b -t --body --repo --title",
        same=_HELP,
        text_file="-F --body-file",
        listing=f"{_LISTS} checks diff",
    ),
    "git": Program(
        values="-c --git-dir --namespace --work-tree",
        same={"-f": "--force", **_HELP},
        folder="-C",
    ),
    "git add": Program(same={"-A": "--all", **_DRY}),
    "git branch": Program(
        values="--format --sort",
        same={"-D": "--delete --force", "-d": "--delete"},
        idle=_FILTERS,
        listing=_REFS,
        traits=LISTS_ALONE,
    ),
    "git checkout": Program(RESTORES, values="-B -b"),
    "git clean": Program(values="-e", same=_DRY),
    "git commit": Program(
        values="-C -c -m --author --message",
        same={"-n": "--no-verify", "-a": "--all"},
        text_file="-F --file",
    ),
    "git config": Program(
        idle="-l --get --get-all --get-regexp --list",
        listing="get list --global --local",
        traits=f"{LISTS_ALONE} {AFTER_ONE}",
    ),
    "git mv": Program(MOVES, same=_DRY),
    "git push": Program(values="-o", same={"-d": "--delete", **_DRY}, traits=REFSPECS),
    "git remote": Program(listing="get-url show -v", traits=LISTS_ALONE),
    "git restore": Program(
        RESTORES, values="-s --source", same={"-S": "--staged", "-W": "--worktree"}
    ),
    "git rm": Program(REMOVES, same=_DRY),
    "git stash": Program(values="-m", listing="list show"),
    "git tag": Program(
        values="-m --format --sort", idle=_FILTERS, listing=_REFS, traits=LISTS_ALONE
    ),
    "go": Program(folder="-C", traits=ONE_DASH),
    "helm": Program(values="-f -n --namespace", same=_HELP, listing="list"),
    "install": Program(COPIES, values="-g -m -o -t", same=_COPY),
    "just": Program(same=_DRY, idle="-l --list"),
    "kubectl": Program(
        values="-n --context --kubeconfig --namespace", same=_HELP, listing="get-contexts view"
    ),
    "make": Program(values="-f --file", same=_DRY, folder="-C --directory", traits=TARGETS),
    "mise": Program(same={"r": "", "run": "", **_DRY}, folder="-C --cd"),
    "mv": Program(MOVES, values="-S -t", same=_COPY),
    "nice": Program(WRAPPER, values="-n"),
    "npm": Program(
        values="-w --workspace",
        same={"i": "install", "t": "test", "-g": "--global", **_HELP},
        folder="-C --prefix",
    ),
    "perl": Program(EDITS, values="-e", attached="-I -M -i", same={"-E": "-e"}),
    "pnpm": Program(RUNNER, values="-F --filter", same=_SCRIPTS, own=_PACKAGES, folder="-C --dir"),
    "remove-item": Program(REMOVES, traits=ONE_DASH),
    "rm": Program(REMOVES, same={"--force": "-f", "--recursive": "-r", "-R": "-r"}),
    "sed": Program(
        EDITS,
        values="-e -f -l",
        attached="-i",
        same={"--expression": "-e", "--file": "-f", "--in-place": "-i"},
    ),
    "sort": Program(output="-o --output"),
    "sudo": Program(WRAPPER, values="-C -g -h -p -u --group --user", folder="-D --chdir"),
    "tee": Program(OVERWRITES, same={"-a": "--append"}),
    "terraform": Program(same=_HELP, listing="list show", traits=ONE_DASH),
    "timeout": Program(WRAPPER, values="-k -s --kill-after --signal", traits=AFTER_ONE),
    "truncate": Program(APPENDS, values="-r -s --reference --size"),
    "uv": Program(values=_UV, folder="--directory"),
    "uv run": Program(RUNNER, values=_UV, folder="--directory"),
    "watch": Program(WRAPPER, values="-n --interval"),
    "wget": Program(output="-O --output-document"),
    "xargs": Program(WRAPPER, values="-I -L -P -a -d -n -s"),
    "yarn": Program(RUNNER, same={"run": ""}, own=_PACKAGES, folder="--cwd"),
}
UNKNOWN = Program()
