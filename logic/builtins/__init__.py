"""The built-in predicates, one module a topic."""
