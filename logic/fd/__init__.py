"""The finite-domain solver behind `library(clpfd)` and `logic.csp`. See `state` first."""
