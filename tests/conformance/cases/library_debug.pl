case(topics_start_off, debugging(never_mentioned)).
case(topics_are_switched,
     (debug(colour), debugging(colour, _), nodebug(colour), debugging(colour, _))).
case(messages_of_other_topics_are_silent, debug(never_mentioned, "~w", [foo])).
case(a_true_assertion_binds_nothing, assertion(_ = 1)).
case(a_false_assertion_raises, \+ \+ catch(assertion(1 > 2), error(assertion_error(Why, _:Goal),
      _), print(Why-Goal))).
case(an_error_breaks_an_assertion,
     \+ \+ catch(assertion(throw(oops)), error(assertion_error(Why, _), _), print(Why))).
