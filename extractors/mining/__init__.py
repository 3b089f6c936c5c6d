"""Finding a domain's terms in its documents."""
