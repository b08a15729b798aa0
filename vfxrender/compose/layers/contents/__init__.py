"""Each kind of content has a view here, which says what it looks like at any instant."""
