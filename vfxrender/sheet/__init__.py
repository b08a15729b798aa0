"""Makes contact sheets, which show one scene at several times or with several values."""
