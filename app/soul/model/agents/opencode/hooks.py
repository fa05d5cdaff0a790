"""OpenCode's side of the hooks, which Soul's plugin calls."""

from soul.model.agents.wiring.hooks import Hooks


class OpenCodeHooks(Hooks):
    pass


HOOKS = OpenCodeHooks
