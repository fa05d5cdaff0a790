"""What search knows of words: those that only make a question, and irregular forms."""

from soul.model.base.words import any_of, lazy

_ENGLISH = """
    a an the this that these those some any each every both either all other another such
    i me my mine we us our ours you your yours he him his she her hers it its they them their
    myself ourselves yourself himself herself itself themselves something anything someone
    what which who whom whose when where why how many much kind kinds sort
    am is are was were be been being do does did doing done have has had having
    can could may might must shall should will would
    not no don't doesn't didn't isn't aren't wasn't weren't can't couldn't won't haven't hasn't
    and or but if so than then as because while whether
    of in on at to for from by with about into onto over during after before between through
    there here ever again also just very too really still please
"""
_CHINESE = """
    为什么 為什麼 为啥 为何 什么时候 什么 什麼 怎么样 怎么 怎麼 怎样 如何 哪里 哪儿 哪个 哪些 多少
    是不是 有没有 是否 能不能 我们 我們 你们 咱们 他们 这个 那个 这些 那些 一下 一个 之前 上次 当时
    关于 请问 来着 可以 应该 还是 的 了 吗 嗎 呢 吧 啊 是 我 你 把 在 和 会 要
"""
_JAPANESE = "何故 何 私 誰"  # hiragana is left out as a whole

# A question asks "did we choose" where the answer says "chose", and stemming cannot join those.
_IRREGULAR = """
    begin/began/begun break/broke/broken bring/brought build/built buy/bought catch/caught
    child/children choose/chose/chosen come/came draw/drew/drawn drive/drove/driven eat/ate/eaten
    fall/fell/fallen feel/felt find/found fly/flew/flown forget/forgot/forgotten
    freeze/froze/frozen get/got/gotten give/gave/given go/went/gone grow/grew/grown hang/hung
    hear/heard hide/hid/hidden hold/held index/indices keep/kept know/knew/known lead/led
    leave/left lose/lost make/made mean/meant meet/met pay/paid person/people rebuild/rebuilt
    rewrite/rewrote/rewritten run/ran say/said see/saw/seen sell/sold send/sent speak/spoke/spoken
    spend/spent stick/stuck take/took/taken teach/taught tell/told think/thought
    throw/threw/thrown understand/understood win/won write/wrote/written
"""
# A question about the past has these whether or not the answer does.
_ASKING = """
    agree agreed choose chose decide decided decision discuss discussed mention mentioned pick
    picked remember say said talk talked tell told use used using
    选 选择 用 使用 说 决定 讨论 選 決 使
"""

ASKING = frozenset(_ASKING.split())
ENGLISH_FILLERS = frozenset(_ENGLISH.split())
HAN_FILLERS = lazy(any_of(f"{_CHINESE} {_JAPANESE}".split()))
FORMS = {form: entry.split("/") for entry in _IRREGULAR.split() for form in entry.split("/")}
