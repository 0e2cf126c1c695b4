"""Many files as one: the index of what is known of each, filtering, selecting and comparing."""
