"""Prolog text and the Python values that stand for terms."""
