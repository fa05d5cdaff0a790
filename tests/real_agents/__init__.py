from soul.model.agents.registry import SPECS

# The agents that run without an account.
CLIENTS = [name for name, spec in SPECS.items() if spec.checked_version]
