from soul.model.history.search.query import Query


def search(catalog, text, project=None, *, agent=None, limit=30):
    """Find turns as the window does, where the last word may be unfinished."""
    query = Query([text], [catalog.lookup], unfinished=True)
    return catalog.hits(query, project, agent=agent, limit=limit)
