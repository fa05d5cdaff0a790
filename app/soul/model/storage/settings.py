"""What the person can set. The JSON keys are these names in camelCase."""

from typing import Annotated, Literal

from msgspec import Meta

from soul.model.base.records import Record

Count = Annotated[int, Meta(ge=0)]


class ReflectionSettings(Record, frozen=True):
    endpoint: str = ""  # an OpenAI-compatible base URL
    model: str = ""
    key_variable: str = "SOUL_API_KEY"  # read before the system keyring
    agreed_endpoint: str = ""  # where the person has agreed to send their text
    enabled: bool = True  # False skips thinking and only acts
    max_thinking_rounds: Count = 5
    thinking_token_budget: Count = 10_000
    enable_recall: bool = True
    max_recall_contexts: Count = 3
    request_timeout: Annotated[float, Meta(ge=0)] = 40.0
    retries: Count = 3
    max_consecutive_mistakes: Count = 3
    daily_review: bool = False  # while the window or the tray runs


class Settings(Record, frozen=True):
    memory_folder: str = ""  # of About You, Rules and Only me; empty means the default
    brief: bool = False
    recent_turns_budget: Count = 600  # tokens; 0 leaves recent turns out of the prefix
    extra_log_folders: tuple[str, ...] = ()
    excluded_agents: tuple[str, ...] = ()
    retention_days: Count = 0  # 0 keeps history for good
    recall_all_projects: bool = False  # whether agents may recall other projects' turns
    openclaw_state_reminder: bool = False
    language: Literal["system", "en", "zh", "ja"] = "system"
    theme: Literal["system", "light", "dark"] = "system"
    notifications: bool = True
    reflection: ReflectionSettings = ReflectionSettings()
