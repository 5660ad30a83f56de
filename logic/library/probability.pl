% Probability: joint tables, Bayes nets, probabilistic logic, Markov models and time warping.
% Loaded only by use_module/1.
%
% A model is an object of logic.probability, made here from the facts and rules of the calling
% module or passed in from Python. Evidence is a list of Variable=State, and a distribution a list
% of State-Probability. Among the observations of a hidden Markov model, ? is a missing one.

:- module(probability,
          [ op(950, xfx, ::),
            joint_table/1, joint_table/2, bayes_net/1, read_bif/2, write_bif/2,
            fit_bayes_net/4, naive_bayes/4,
            posterior/4, posterior/5, posteriors/3, posteriors/4, probability/4, most_probable/4,
            independent/4, d_separated/4, markov_blanket/3,
            prob/2, prob/3,
            markov_chain/1, chain_distribution/4, stationary/2, stationary/3,
            hitting_times/3, hitting_probabilities/3, pagerank/2, pagerank/3,
            hmm/1, hmm_filter/3, hmm_update/4, hmm_predict/4, hmm_smooth/3, hmm_log_likelihood/3,
            viterbi/4, baum_welch/4, particle_filter/4,
            dtw/4, dtw/5,
            sample_model/4, model_facts/2, assert_results/2,
            draw_model/2, plot_beliefs/2, plot_warping/4
          ]).

:- '$load_builtins'(probability).

:- meta_predicate joint_table(:), joint_table(:, +), bayes_net(:), markov_chain(:), hmm(:),
                  prob(:, -), prob(:, +, -), pagerank(2, -), pagerank(2, -, +),
                  assert_results(:, +).

% An annotated clause is kept as one of ::/2, wherever it stands in its file.
system:term_expansion(Clause, [(:- dynamic((::)/2)), (:- multifile((::)/2)), Kept]) :-
    nonvar(Clause),
    (   Clause = (Head :- Body)
    ->  Kept = (Stored :- Body)
    ;   Head = Clause,
        Kept = Stored
    ),
    (   subsumes_term(_ :: _, Head)
    ->  Stored = Head
    ;   subsumes_term((_ :: _ ; _), Head),
        Stored = (one_of :: Head)
    ).

%! joint_table(-Table) is det.
%! joint_table(-Table, +Options) is det.
%  Table is the one that joint([Variable=State, ...], P) states. With the option normalize(true) the
%  numbers may be any weights.
joint_table(Table) :- joint_table(Table, []).
joint_table(Module:Table, Options) :- '$probability_model'(joint_table, Module, Options, Table).

%! bayes_net(-Net) is det.
%  Net is the one that cpt(Variable, [Parent=State, ...], Row) states. A Row is a distribution, or
%  the probability of true.
bayes_net(Module:Net) :- '$probability_model'(bayes_net, Module, [], Net).

%! read_bif(+File, -Net) is det.
%  Net is the Bayes net in a BIF file.
read_bif(File, Net) :- '$read_bif'(File, Net).

%! write_bif(+Net, +File) is det.
%  Saves Net as a BIF file.
write_bif(Net, File) :- '$write_bif'(Net, File).

%! fit_bayes_net(+Arcs, +Rows, -Net, +Options) is det.
%  Net has the Arcs, a list of Variable-Parents, and the frequencies in Rows, each a list of
%  Variable=State. The option smoothing(Count) adds to each count.
fit_bayes_net(Arcs, Rows, Net, Options) :- '$fit_bayes_net'(Arcs, Rows, Options, Net).

%! naive_bayes(+Target, +Rows, -Net, +Options) is det.
%  As fit_bayes_net/4, with Target the one parent of the other variables, and a smoothing of 1.
naive_bayes(Target, Rows, Net, Options) :- '$fit_bayes_net'(naive(Target), Rows, Options, Net).

%! posterior(+Model, +Variable, +Evidence, -Distribution) is det.
%! posterior(+Model, +Variable, +Evidence, -Distribution, +Options) is det.
%  Distribution is that of a variable of a net or table, or of a list of them, given Evidence.
%  Options for a net are method(Name), samples(N) and seed(N).
posterior(Model, Variable, Evidence, Distribution) :-
    posterior(Model, Variable, Evidence, Distribution, []).
posterior(Model, Variable, Evidence, Distribution, Options) :-
    must_be(ground, Variable),
    ( Variable = [_|_] -> Variables = Variable ; Variables = [Variable] ),
    '$posterior'(Model, Variables, Evidence, Options, Distribution).

%! posteriors(+Model, +Evidence, -Distributions) is det.
%! posteriors(+Model, +Evidence, -Distributions, +Options) is det.
%  Distributions lists Variable-Distribution for every variable.
posteriors(Model, Evidence, Distributions) :- posteriors(Model, Evidence, Distributions, []).
posteriors(Model, Evidence, Distributions, Options) :-
    '$posterior'(Model, [], Evidence, Options, Distributions).

%! probability(+Model, +Event, +Evidence, -P) is det.
%  P is the probability of Event, a list of Variable=State, given Evidence.
probability(Model, Event, Evidence, P) :- '$event_probability'(Model, Event, Evidence, P).

%! most_probable(+Model, +Evidence, -States, -P) is det.
%  States are the likeliest for the other variables, and have probability P given Evidence.
most_probable(Model, Evidence, States, P) :- '$most_probable'(Model, Evidence, States, P).

%! independent(+Model, +First, +Second, +Given) is semidet.
%  The numbers make two variables, or lists of them, independent given a list of others.
independent(Model, First, Second, Given) :- '$independent'(Model, First, Second, Given).

%! d_separated(+Net, +First, +Second, +Given) is semidet.
%  As independent/4, by the arcs alone.
d_separated(Net, First, Second, Given) :- '$d_separated'(Net, First, Second, Given).

%! markov_blanket(+Net, +Variable, -Blanket) is det.
%  Blanket lists Variable's parents, its children and their other parents.
markov_blanket(Net, Variable, Blanket) :- '$markov_blanket'(Net, Variable, Blanket).

%! prob(:Goal, -P) is nondet.
%! prob(:Goal, +Evidence, -P) is nondet.
%  An instance of Goal has probability P under the annotated clauses of its module, as 0.3::rain.
%  Evidence lists goals, as wet or \+ windy, that hold along with those of evidence/1,2.
prob(Goal, P) :- prob(Goal, [], P).
prob(Module:Goal, Evidence, P) :-
    must_be(callable, Goal),
    '$prob'(Module, Goal, Evidence, Answers),
    member(Goal-P, Answers).

%! markov_chain(-Chain) is det.
%  Chain is the one that transition(From, To, P) and perhaps initial(State, P) state.
markov_chain(Module:Chain) :- '$probability_model'(markov_chain, Module, [], Chain).

%! chain_distribution(+Chain, +Steps, +Start, -Distribution) is det.
%  Distribution is where Chain is so many Steps after Start, a state or a distribution.
chain_distribution(Chain, Steps, Start, Distribution) :-
    '$chain'(Chain, distribution, [Steps, Start], Distribution).

%! stationary(+Chain, -Distribution) is det.
%! stationary(+Chain, +Start, -Distribution) is det.
%  Distribution is the long-run share of time in each state. Several closed classes need a Start.
stationary(Chain, Distribution) :- '$chain'(Chain, stationary, [], Distribution).
stationary(Chain, Start, Distribution) :- '$chain'(Chain, stationary, [Start], Distribution).

%! hitting_times(+Chain, +Targets, -Times) is det.
%  Times lists State-Steps: the expected steps to one of Targets, or inf if it may never come.
hitting_times(Chain, Targets, Times) :-
    must_be(list, Targets),
    '$chain'(Chain, hitting_times, [Targets], Times).

%! hitting_probabilities(+Chain, +Targets, -Chances) is det.
%  Chances lists State-P: the probability of ever being in one of Targets.
hitting_probabilities(Chain, Targets, Chances) :-
    must_be(list, Targets),
    '$chain'(Chain, hitting_probabilities, [Targets], Chances).

%! pagerank(:Link, -Ranks) is det.
%! pagerank(:Link, -Ranks, +Options) is det.
%  Ranks lists Page-Rank, the highest first, for the links call(Link, From, To). Options are jump(P),
%  pages(Others), tolerance(Error), and after(N) for an iterate.
pagerank(Link, Ranks) :- pagerank(Link, Ranks, []).
pagerank(Link, Ranks, Options) :-
    findall([From, To], call(Link, From, To), Links),
    must_be(ground, Links),
    '$pagerank'(Links, Options, Ranks).

%! hmm(-HMM) is det.
%  HMM is the one that transition/3, perhaps initial/2, and either emission(State, Symbol, P) or
%  gaussian(State, Mean, Variance) state.
hmm(Module:HMM) :- '$probability_model'(hmm, Module, [], HMM).

%! hmm_filter(+HMM, +Observations, -Beliefs) is det.
%  Beliefs has a distribution for each time, given the observations so far.
hmm_filter(HMM, Observations, Beliefs) :- '$hmm'(HMM, filter, Observations, [], Beliefs).

%! hmm_update(+HMM, +Observation, +Belief, -Next) is det.
%  Next is the belief one Observation after Belief, which is [] before the first.
hmm_update(HMM, Observation, Belief, Next) :- '$hmm_update'(HMM, Belief, Observation, Next).

%! hmm_predict(+HMM, +Observations, +Steps, -Belief) is det.
%  Belief is the distribution so many Steps after the last observation.
hmm_predict(HMM, Observations, Steps, Belief) :-
    '$hmm'(HMM, predict, Observations, [after(Steps)], Belief).

%! hmm_smooth(+HMM, +Observations, -Beliefs) is det.
%  Beliefs has a distribution for each time, given all the observations.
hmm_smooth(HMM, Observations, Beliefs) :- '$hmm'(HMM, smooth, Observations, [], Beliefs).

%! hmm_log_likelihood(+HMM, +Observations, -Log) is det.
%  Log is the natural logarithm of the probability of the Observations.
hmm_log_likelihood(HMM, Observations, Log) :- '$hmm'(HMM, log_likelihood, Observations, [], Log).

%! viterbi(+HMM, +Observations, -States, -Log) is det.
%  States are the likeliest, and Log the log probability of them together with the Observations.
viterbi(HMM, Observations, States, Log) :- '$hmm'(HMM, viterbi, Observations, [], States-Log).

%! baum_welch(+HMM, +Sequences, -Fitted, +Options) is det.
%  Fitted is HMM re-estimated from a list of lists of observations. Options are tolerance(Gain) and
%  max_iterations(N).
baum_welch(HMM, Sequences, Fitted, Options) :- '$hmm_fit'(HMM, Sequences, Options, Fitted).

%! particle_filter(+HMM, +Observations, -Beliefs, +Options) is det.
%  As hmm_filter/3, by sampling. Options are particles(N) and seed(N).
particle_filter(HMM, Observations, Beliefs, Options) :-
    '$hmm'(HMM, particle_filter, Observations, Options, Beliefs).

%! dtw(+First, +Second, -Cost, -Path) is det.
%! dtw(+First, +Second, -Cost, -Path, +Options) is det.
%  Path lists the matched indexes I-J, from 0, of the alignment of two series whose sum of squared
%  differences, Cost, is least. The option band(N) keeps I and J within N of each other.
dtw(First, Second, Cost, Path) :- dtw(First, Second, Cost, Path, []).
dtw(First, Second, Cost, Path, Options) :- '$dtw'(First, Second, Options, Cost, Path).

%! sample_model(+Model, +Count, -Sample, +Options) is det.
%  Sample lists so many worlds of a net, states of a chain, or State-Observation of a hidden Markov
%  model. Options are seed(N), and for a chain start(Start).
sample_model(Model, Count, Sample, Options) :- '$draw_sample'(Model, Count, Options, Sample).

%! model_facts(+Model, -Facts) is det.
%  Facts state Model.
model_facts(Model, Facts) :- '$model_facts'(Model, Facts).

%! assert_results(+Name, +Results) is det.
%  Makes Results the facts of Name, in place of those that it had: Name(Key, Value) for Key-Value,
%  Name(Variable, State, P) for Variable-Distribution, and Name(Time, State, P) for beliefs.
assert_results(Module:Name, Results) :-
    must_be(list, Results),
    must_be(ground, Results),
    findall(Fact, ( result_row(Results, Row), Fact =.. [Name|Row] ), Facts),
    forall(Facts = [First|_], ( functor(First, _, N), functor(Old, Name, N), retractall(Module:Old) )),
    forall(member(Fact, Facts), assertz(Module:Fact)).

result_row(Results, [Key|Row]) :-
    nth0(Time, Results, Result),
    (   ( Result = Key-Value ; Result = (Key=Value) )
    ->  true
    ;   Key-Value = Time-Result
    ),
    (   Value = [_-_|_]
    ->  result_row(Value, Row)
    ;   Row = [Value]
    ).

%! draw_model(+Model, +File) is det.
%  Saves the diagram of a net or a chain.
draw_model(Model, File) :- '$draw_model'(Model, File).

%! plot_beliefs(+Beliefs, +File) is det.
%  Saves a plot of a list of distributions over time.
plot_beliefs(Beliefs, File) :- '$plot_beliefs'(Beliefs, File).

%! plot_warping(+First, +Second, +File, +Options) is det.
%  Saves a plot of the alignment that dtw/5 finds.
plot_warping(First, Second, File, Options) :- '$plot_warping'(First, Second, Options, File).
