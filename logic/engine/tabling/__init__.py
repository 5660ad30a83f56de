"""Tabling: calls that keep their answers.

`evaluation` has the essay on how it runs, and `subgoals` the order. `variants` makes keys of terms,
`answers` adds them to `tables`, `freshness` says what a table stands on, and `suspension` where a
call may wait for answers.
"""
