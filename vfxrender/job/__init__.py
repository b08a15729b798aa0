"""Plans the files that one scene is to become, and makes them."""
