"""SESSION_STATE.md, a project's working memory."""
