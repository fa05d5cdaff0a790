from tests.support.logs import ClaudeLog, CodexLog

RULE = "Never commit unless I ask."


def test_a_typed_rule_is_suggested_with_its_quote(say):
    (card,) = say(f"The checkout page is done. {RULE}")
    assert (card.content, card.tier, card.destination.layer) == (RULE, "suggested", "system")
    assert (card.sources[0].agent, card.sources[0].quote) == ("claude", RULE)


def test_a_rule_is_found_in_a_turn_that_ended_in_an_error(say):
    assert [card.content for card in say(RULE, error="Overloaded")] == [RULE]


def test_the_agents_own_words_yield_no_rule(say):
    assert say("Carry on with the page.", reply=RULE) == []


def test_a_headless_prompt_is_only_a_maybe_however_often_it_runs(say):
    say(RULE, headless=True)
    assert [card.tier for card in say(RULE, headless=True)] == ["maybe"]


def test_one_rule_in_other_words_and_projects_is_one_card_for_about_you(say, blog):
    say("In this project, never commit unless I ask.")
    (card,) = say("don't commit until I say so", where=blog, log=CodexLog)
    assert str(card.recurrence) == "Said 2 times in 2 projects"
    assert (card.destination.layer, {source.agent for source in card.sources}) == (
        "system",
        {"claude", "codex"},
    )


def test_opposites_never_merge(say):
    say("Always use tabs.")
    assert len(say("Never use tabs.")) == 2


def test_recurrence_lifts_a_plain_correction_and_ranks_it_first(say):
    assert [card.tier for card in say("don't add comments")] == ["maybe"]
    say(RULE)
    say("don't add comments")
    first, second = say("don't add comments")
    assert (first.times_said, first.tier, second.content) == (3, "suggested", RULE)


def test_config_files_give_one_maybe_each_but_lock_and_generated_files_none(say, project):
    ignored = ["package-lock.json", "pnpm-lock.yaml", "dist/a.json", "a.py", "../outside.toml"]
    say("Set up linting.", writes=["biome.json", *ignored])
    (card,) = say("Tweak it.", writes=["biome.json", ".claude/worktrees/fix/biome.json"])
    assert (card.kind.name, card.tier, card.destination.project) == ("config", "maybe", project)
    assert card.content == "Linting is configured in `biome.json`."


def test_a_long_turn_offers_its_result_unless_it_failed(say):
    say("Speed up the build.", seconds=29)
    say("Speed up the build.", seconds=31, error="Overloaded")
    (card,) = say("Speed up the build.", seconds=31, reply="The build now takes 4 s. I cached it.")
    assert (card.kind.name, card.tier, card.content) == (
        "result",
        "maybe",
        "The build now takes 4 s.",
    )


def test_one_session_cannot_flood_the_inbox(soul, home, project):
    log = ClaudeLog(home, project)
    for step in range(12):
        log.turn(f"Do step {step}.", f"Step {step} is done.", writes=[f"{step}.yml"], seconds=40)
    soul.upkeep.scan()
    kinds = [card.kind.name for card in soul.inbox.pending()]
    assert (kinds.count("config"), kinds.count("result")) == (5, 2)


def test_maybe_ages_out_and_suggested_stays(say, soul, clock):
    say(RULE, writes=["a.toml"])
    clock.advance(days=31)
    assert [card.content for card in soul.inbox.pending()] == [RULE]
    assert soul.inbox.store.count_maybe() == 0


def test_a_secret_never_reaches_the_store(say, soul):
    secret = "ghp_" + "a1B2" * 9
    assert say(f"Always use the token {secret} for releases.")
    soul.storage.close()
    assert secret.encode() not in soul.storage.database.path.read_bytes()


def test_the_filter_keeps_what_was_said_in_one_project(say, soul, blog):
    say(RULE)
    say("Always use tabs.", where=blog)
    assert [card.content for card in soul.inbox.pending(blog)] == ["Always use tabs."]


def test_a_config_file_that_codex_deleted_is_not_offered(soul, home, project):
    log = CodexLog(home, project).prompt("Tidy up.")
    changes = {
        str(project / "old.json"): {"type": "delete"},
        str(project / "new.json"): {"type": "add"},
    }
    log.item("FileChange", changes=changes, status="completed").reply("Done.")
    soul.upkeep.scan()
    assert [card.kind.file for card in soul.inbox.pending()] == ["new.json"]


def test_a_shared_card_drops_the_words_of_a_forgotten_session(soul, home, project):
    ClaudeLog(home, project, "first", start=1e9).turn("Always use pnpm for WALRUS installs!")
    soul.upkeep.scan()
    ClaudeLog(home, project, "second").turn("always use pnpm for walrus installs")
    soul.upkeep.forget(session="first")
    (card,) = soul.inbox.pending()
    assert "for walrus installs" in card.content


def test_a_deleted_worktree_joins_a_repository_from_the_same_scan(soul, home, project):
    ClaudeLog(home, home / "conductor/workspaces/shop/x").turn("Hello there.")
    CodexLog(home, home / ".codex/worktrees/ab12/shop").turn("Hello there.")
    CodexLog(home, project).turn("Hello there.")
    soul.upkeep.scan()
    assert [known.path for known in soul.memory.projects.all()] == [project]


def test_no_log_is_read_while_the_exclusions_cannot_be(say, soul):
    settings = soul.storage.settings.path
    settings.parent.mkdir(parents=True)
    settings.write_text('{"excludedAgents": ["codex"],}')
    assert say(RULE) == []
    assert "until" in str(soul.history.scanner.warnings()[0])
    settings.write_text('{"excludedAgents": ["codex"]}')
    assert [card.times_said for card in say(RULE, log=CodexLog)] == [1]
