"""The guards that a rule plainly asks for. A whole sentence must fit, or there is no draft."""

import re

from soul.model.base.text import one_line
from soul.model.base.words import any_of
from soul.model.guards.matching import stops_command
from soul.model.guards.store import Guard

# Only these are taken for programs unless the rule says "run": `any` and `print` are none.
PROGRAMS = """apt apt-get black brew bun bunx cargo conda curl docker docker-compose gh git helm
kubectl npm npx pip pip3 pipenv pkill pnpm poetry rm sed sudo terraform wget yarn"""
SUBCOMMANDS = "add apply ci commit delete destroy install publish push rebase reset stash"
ENDINGS = "css go html js json lock md mod proto py rs sh snap sql sum toml ts tsx txt xml yaml yml"
ACTIONS = {
    "commit": "git commit",
    "committing": "git commit",
    "提交": "git commit",
    "push": "git push",
    "pushing": "git push",
    "推送": "git push",
    "force push": "git push --force",
    "force-push": "git push --force",
    "强推": "git push --force",
    "强制推送": "git push --force",
    "amend": "git commit --amend",
}
SIGNATURE = "Co-Authored-By"

_WORDS = r"(?: [\w.:=-]+){0,3}"
_NAME = r"[a-z0-9_.*-]+"
_PROGRAM = any_of(PROGRAMS.split())
PARTS = {
    "never": r"(?:please |you must |must )?(?:never|do not|don't|not)(?: ever)?",
    "别": r"请?(?:永远|千万|绝对|一律)?(?:不要|不准|不许|不得|不能|禁止|严禁|别|勿)"
    r"(?:再|自动|擅自|直接|手动|自己)*",
    "command": rf"(?P<command>`(?:{_PROGRAM}){_WORDS}`"
    rf"|(?:{_PROGRAM})(?: (?:{any_of(SUBCOMMANDS.split())}))?(?: --?[a-z-]+)?)",
    "program": rf"(?:{_PROGRAM}|uv)",
    "any_command": rf"(?P<command>`[a-z][\w-]*{_WORDS}`)",
    "action": rf"(?P<action>{any_of(ACTIONS)})(?: ?(?:changes|code|anything|commits|代码))?",
    "file": rf"(?P<write>`?(?:\.{_NAME}|{_NAME}\.(?:{any_of(ENDINGS.split())})"
    rf"|(?:~/)?{_NAME}/(?:{_NAME}/?)*+)`?)",
    "edit": r"(?:(?:hand-|manually |directly )?(?:edit|modify|change|touch|overwrite|write to)"
    r"(?: or (?:edit|modify|delete|commit))?)",
    "改": r"(?:修改|编辑|改动|更改|改写|改|动|碰)",
    "plainly": r"(?: (?:directly|here|yourself|automatically|manually|by hand|ever"
    r"|in this (?:repo|repository|project)))?",
    "unless": r"(?P<ask> (?:(?:unless|until|before) (?:i |the user |i'm |i am )?(?:explicitly )?"
    r"(?:asks?|asked|says? so|tells? you|told|requested|instructed|approves?)"
    r"(?: you)?(?: to| for it)?"
    r"|without (?:asking(?: me)?(?: first)?|(?:my |explicit |user )*(?:permission|approval|ok))))?",
    "除非": r"(?P<ask>(?:除非我|未经我?的?|没有我的)(?:明确)?"
    r"(?:要求|同意|允许|许可|确认|说)，?(?:否则)?)?",
    "tool": r"`?[a-z][\w -]{0,24}?`?",
    "signature": r"(?P<signature>`?co-?authored-by:?`?(?: lines?| trailers?)?"
    r"|(?:your |an? |ai |claude )*(?:signatures?|attributions?)|你的?(?:署名|签名)|署名)",
    "others": rf"(?P<others>(?:(?:,? or |, |/| ?[或和、] ?)`?(?:{_PROGRAM})`?)*)",
    "hooks": r"`?(?P<option>--no-verify)`?",
    "first": r"(?P<after>`[\w./][^`]*`(?:(?:,? (?:and|then|or) |, | ?[和或、] ?)`[\w./][^`]*`)*)",
    "occasion": r"(?:(?:every|each|any|a|you) )?(?P<action>commit|committing|push|pushing)",
}
SENTENCES = (
    r"(?:{never} (?:use|run|call)|stop using) (?:bare |plain )?{command}{others}{plainly}{unless}",
    r"{command} is (?:forbidden|banned|not allowed)",
    r"{never} run {any_command}{plainly}{unless}",
    r"{never} {action}(?: (?:or|and) (?P<others>push))?{plainly}{unless}",
    r"(?:(?:always |only |we )?(?:use|install with) {tool}|{program})(?: for [\w ]{{1,30}})?[, (]+"
    r"(?:and )?(?:not|never|instead of|rather than)(?: use)? (?:bare |plain )?{command}"
    r"{others}\)?",
    r"(?:always )?(?P<ask>ask)(?: me)?(?: first)? before (?:you )?{action}",
    r"(?:always )?(?P<ask>ask)(?: me)?(?: first)? before (?:running|you run) {any_command}",
    r"(?:always )?(?P<ask>ask)(?: me)?(?: first)? before (?:editing|changing|touching) {file}",
    r"only {action} when (?P<ask>i ask|i say so|i tell you|(?:explicitly )?asked)(?: to)?",
    r"{never} {edit} (?:the |any |my )?(?:(?:files?|anything) (?:in|under) )?{file}"
    r"(?: files?| folder| directory)?{plainly}{unless}",
    r"(?:{never} (?:add|include|put)|no) {signature}"
    r" (?:in|to) (?:the |git )?commit(?:s| messages?)?",
    r"{never} (?:use|pass|commit with) {hooks}(?: when committing)?",
    r"(?:always |you must )?run {first} before {occasion}",
    r"before {occasion}, (?:always )?run {first}",
    r"{never} (?:use|add|write|call) `(?P<adding>[^`]+)` (?:in|to) {file}(?: files)?",
    r"(?:每次)?(?P<action>提交|推送)之?前，?[要必须请都]*先?(?:运行|执行|跑) ?{first}",
    r"{除非}{别}(?:使用|用|运行|执行) ?{command}{others}(?: ?命令)?",
    r"{除非}{别}(?:运行|执行) ?{any_command}(?: ?命令)?",
    r"{除非}{别} ?{action}",
    r"(?:一律|统一|只)?使?用 ?{tool} ?[，, ]?(?:而不是|不用|代替|替代|{别}使?用)"
    r" ?{command}{others}",
    r"{action} ?之?前，?[要必须请]*先?(?P<ask>问我|问问我|询问我|征得我的?同意|跟我确认)",
    r"{除非}{别}{改} ?{file} ?(?:文件|目录|文件夹)?(?:[下里中]的?文件)?",
    r"提交(?:信息|说明|记录)?[里中时]?{别}(?:加上?|添加|带|写) ?{signature}",
    r"{别}使?用 ?{hooks}",
)
# Anywhere else in the line, these take back some of what a sentence says.
EXCEPTION = (
    r"\b(?:except|exceptions?|unless|but|however|only|if|when|fine|ok|okay|allowed|may)\b"
    r"|除了|除非|除外|例外|但是?|如果|可以"
)
OPENING = (
    r"(?i)^\s*(?:(?:important|note|critical|rule|重要|注意)[:：]"
    r"|(?:in this (?:repo|repository|project)|from now on|also|and)\b|以后|今后"
    r"|在?[这本]个?(?:项目|仓库)[里中]?)?[,， ]*"
)
# Every shape above has one of these.
FORBIDDING = (
    r"never|not|n't|\bno |\bask|before|only|instead|rather|stop|forbid|banned|[别不禁勿前替]"
)
# What follows gives a reason, or says what to do instead.
AFTERTHOUGHT = r" [-–—]+ |[–—]|: |, (?:use|it|they|because|since) |，(?=改?用|因为)"
LONGEST_RULE = 300


def drafts_for(rule: str) -> tuple[Guard, ...]:
    """Suggest guards for a rule: several for one such as "never commit or push"."""
    plain = re.sub(r"(`[^`]*`)|\*\*|__", r"\1", one_line(rule)).replace("’", "'")
    if len(plain) > LONGEST_RULE or not re.search(FORBIDDING, plain, re.I):
        return ()
    for sentence in re.split(r"[.!;] |[。！；]", plain):
        head = re.split(AFTERTHOUGHT, re.sub(OPENING, "", sentence))[0]
        if guards := _guards_in(rule, head.rstrip(".! ")):
            is_qualified = re.search(EXCEPTION, plain.replace(head, ""), re.I)
            return () if is_qualified or any(_is_advised(g, plain) for g in guards) else guards
    return ()


def departs_from(line: str, guard: Guard) -> bool:
    """Whether a line opposes a guard's rule, or tells the agent to run what the guard stops."""
    from soul.model.rules.likeness.compare import Gist, contradicts  # noqa: PLC0415 - costly

    words = {*re.findall(r"\w+", f"{guard.command} {guard.write} {guard.adding}".casefold())}
    if words.isdisjoint(re.findall(r"\w+", line.casefold(), re.ASCII)):
        return False
    gist, codes = Gist.of(line), re.findall(r"`([^`]+)`", line)
    is_plain = bool(guard.command) and not (guard.ask or guard.after or gist.bans)
    is_advised = is_plain and any(stops_command(guard, code) for code in codes)
    return contradicts(Gist.of(guard.rule), gist) or (is_advised and not drafts_for(line))


def _guards_in(rule: str, sentence: str) -> tuple[Guard, ...]:
    matches = (re.fullmatch(shape.format(**PARTS), sentence, re.I) for shape in SENTENCES)
    if not (match := next(filter(None, matches), None)):
        return ()
    found = {name: text.strip("`") for name, text in match.groupdict("").items()}
    ask = bool(found.get("ask"))
    if "write" in found:
        return (Guard(rule, write=found["write"], ask=ask, adding=found.get("adding", "")),)
    if "after" in found:
        choices = re.split("` ?,? ?(?:or|或) ?`", found["after"])
        after = tuple(re.sub("`[^`]*`", " && ", choice) for choice in choices)
        return (Guard(rule, ACTIONS[found["action"].lower()], after=after),)
    if "signature" in found:
        return (Guard(rule, "git commit", SIGNATURE),)
    if "option" in found:
        return (Guard(rule, f"git {found['option']}"),)
    others = re.findall(r"\b(?!or\b)[a-z][a-z\d-]+", found.get("others", ""), re.I | re.ASCII)
    named = (found.get("command") or found["action"], *others)
    return tuple(Guard(rule, ACTIONS.get(name.lower(), name), ask=ask) for name in named)


def _is_advised(guard: Guard, rule: str) -> bool:
    """Whether it would stop what the line asks for, as in: use `pip install -e`, not `pip`."""
    action = guard.command.removeprefix("git ")
    if action in ACTIONS and not (guard.ask or guard.containing or guard.after):
        return rule.lower().count(action) > 1
    others = (code for code in re.findall(r"`([^`]+)`", rule) if code != guard.command)
    return bool(guard.command) and any(stops_command(guard, code) for code in others)
