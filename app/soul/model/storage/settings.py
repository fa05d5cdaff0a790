"""What the person can set. The JSON keys are these names in camelCase."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class ReflectionSettings:
    endpoint: str = ""  # an OpenAI-compatible base URL
    model: str = ""
    key_variable: str = "SOUL_API_KEY"  # read before the system keyring
    agreed_endpoint: str = ""  # where the person has agreed to send their text
    enabled: bool = True  # False skips thinking and only acts
    max_thinking_rounds: int = 5
    thinking_token_budget: int = 10_000
    enable_recall: bool = True
    max_recall_contexts: int = 3
    request_timeout: float = 40.0
    retries: int = 3
    max_consecutive_mistakes: int = 3


@dataclass(frozen=True)
class Settings:
    memory_folder: str = ""  # of system.md and rules.md; empty means the default
    brief: bool = False
    recent_turns_budget: int = 600  # tokens; 0 leaves recent turns out of the prefix
    extra_log_folders: tuple[str, ...] = ()
    excluded_agents: tuple[str, ...] = ()
    retention_days: int = 0  # 0 keeps history for good
    recall_all_projects: bool = False  # whether agents may recall other projects' turns
    openclaw_state_reminder: bool = False
    language: Literal["system", "en", "zh", "ja"] = "system"
    theme: Literal["system", "light", "dark"] = "system"
    notifications: bool = True
    reflection: ReflectionSettings = ReflectionSettings()
