"""From stored clauses to bytecode.

`goals` gives a body its structure, `generator` turns a clause into instructions over unlimited
virtual registers, `allocation` finds each a register or a frame slot, `assembler` writes the
words, and `selection` writes the code that picks among a predicate's clauses.
"""
