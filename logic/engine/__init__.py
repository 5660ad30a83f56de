"""The compiler, the machine and the clause store."""
