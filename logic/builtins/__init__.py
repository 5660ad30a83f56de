"""The built-in predicates, one module a topic. `README.md` is the guide to writing one."""
