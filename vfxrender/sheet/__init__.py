"""Contact sheets: one scene at several times, or with several values."""
