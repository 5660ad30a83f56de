% An alarm that burglars and earthquakes set off, and two neighbours who may call: a Bayes net.
%
%   logic prob kb/burglary.pl --evidence john=true --evidence mary=true

% cpt(Variable, ParentStates, ProbabilityOfTrue)
cpt(burglary, [], 0.001).
cpt(earthquake, [], 0.002).
cpt(alarm, [burglary=true, earthquake=true], 0.95).
cpt(alarm, [burglary=true, earthquake=false], 0.94).
cpt(alarm, [burglary=false, earthquake=true], 0.29).
cpt(alarm, [burglary=false, earthquake=false], 0.001).
cpt(Neighbour, [alarm=Alarm], P) :- calls(Neighbour, Alarm, P).

calls(john, true, 0.9).
calls(john, false, 0.05).
calls(mary, true, 0.7).
calls(mary, false, 0.01).
