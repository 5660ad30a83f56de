"""A Prolog and Datalog engine for Python."""
