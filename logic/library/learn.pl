% Learning from a goal's answers, with scikit-learn.
% Loaded only by use_module/1.
%
% A Template is Features-Target, or Features alone where there is nothing to predict. In each answer
% Features is a list, and each value a number or a category: an atom, a string or a ground term.

:- module(learn,
          [ fit/4, fit/5, predict/3, predict_all/3, predict_probability/4, define_model/2,
            model_property/2, tree_clauses/3, assert_tree/2, split_gain/4,
            probabilistic_facts/5, assert_probabilistic/4,
            cross_validate/5, cross_validate/6, evaluate/4, evaluate/5,
            class_metrics/3, class_metrics/4, regression_metrics/3, confusion_matrix/4, roc_curve/5,
            autoregression/3, wiener/3, wiener_weights/2, forecast/4
          ]).

:- use_module(library(learn/rows)).
:- use_module(library(support/options)).

:- meta_predicate
    fit(+, ?, 0, -), fit(+, ?, 0, -, +), define_model(+, :), assert_tree(+, :),
    split_gain(+, ?, 0, -), probabilistic_facts(+, ?, 0, ?, -), assert_probabilistic(+, ?, 0, :),
    cross_validate(+, ?, 0, +, -), cross_validate(+, ?, 0, +, -, +),
    evaluate(+, ?, 0, -), evaluate(+, ?, 0, -, +).

%! fit(+Kind, ?Template, :Goal, -Model) is det.
%! fit(+Kind, ?Template, :Goal, -Model, +Options) is det.
%  Model is fitted to the answers of Goal. Kind is linear, polynomial(Degree), weighted(Weight),
%  ridge(Lambda), minimax, logistic, naive_bayes, knn(K), svm(Kernel), tree(Depth), forest(Trees),
%  boosting(Trees), kmeans(K), gaussian_mixture(K), pca(K), ica(K), or an estimator from Python. The
%  options are weight(Weight), seed(Integer), task(Task), degree(N), scale(Boolean), and the
%  estimator's own parameters.
fit(Kind, Template, Goal, Model) :-
    fit(Kind, Template, Goal, Model, []).

fit(Given, Template, Goal, Model, Options) :-
    training(Given, Template, Goal, Options, Kind, Data, Settings),
    '$fit'(Kind, Data, Settings, Model).

training(Given, Template, Goal, Options, Kind, Data, Settings) :-
    must_be(nonvar, Given),
    must_be(list, Options),
    maplist(must_be(nonvar), Options),
    (   Given = weighted(Weight)
    ->  Kind = weighted, Weights = [Weight], Settings = Options
    ;   selectchk(weight(Weight), Options, Settings)
    ->  Kind = Given, Weights = [Weight]
    ;   Kind = Given, Weights = [], Settings = Options
    ),
    must_be(ground, Kind),
    dataset(none, Template, Weights, Goal, Data).

dataset(Model, Template, Weights, Goal, Data) :-
    (   nonvar(Template), Template = Features-Target
    ->  Extras = [Target|Weights]
    ;   Weights == []
    ->  Features = Template, Extras = []
    ;   Features = Template, Extras = [0|Weights]
    ),
    length(Extras, Count),
    '$new_rows'(Count, Model, Rows),
    fill(Rows, [Features|Extras], Goal),
    '$dataset'(Rows, Data).

given(Model, List, Data) :-
    '$new_rows'(0, Model, Rows),
    forall(member(Features, List), '$add_row'(Rows, [Features], Features)),
    '$dataset'(Rows, Data).

%! predict(+Model, +Features, -Target) is det.
%  Target is the class, the value, the cluster, or the list of components.
predict(Model, Features, Target) :-
    predict_all(Model, [Features], [Target]).

%! predict_all(+Model, +Rows, -Targets) is det.
%  As maplist(predict(Model), Rows, Targets), in one call of the estimator.
predict_all(Model, List, Targets) :-
    must_be(list, List),
    (   List == []
    ->  Targets = []
    ;   given(Model, List, Data),
        '$predict'(Model, Data, Targets)
    ).

%! predict_probability(+Model, +Features, ?Class, -Probability) is nondet.
%  Model gives Features this Probability of being in Class.
predict_probability(Model, Features, Class, Probability) :-
    given(Model, [Features], Data),
    '$class_probabilities'(Model, Data, [Distribution]),
    (   ground(Class)
    ->  memberchk(Class-Probability, Distribution)
    ;   member(Class-Probability, Distribution)
    ).

%! define_model(+Model, :Name) is det.
%  Makes Model the predicate Name(Feature, ..., Target), in place of the clauses that it had.
define_model(Model, Module:Name) :-
    head(Model, Name, Head),
    Head =.. [_|Arguments],
    once(append(Features, [Target], Arguments)),
    retractall(Module:Head),
    assertz(Module:(Head :- learn:predict(Model, Features, Target))).

head(Model, Name, Head) :-
    must_be(atom, Name),
    '$model_property'(Model, arity, Arity),
    functor(Head, Name, Arity).

%! model_property(+Model, +Property) is semidet.
%  Property is coefficients(List), classes(List), or Name(Value) for the estimator's fitted
%  attribute Name_, as in cluster_centers(Centres).
model_property(Model, Property) :-
    must_be(compound, Property),
    ( Property =.. [Name, Value] -> true ; domain_error(model_property, Property) ),
    '$model_property'(Model, Name, Value).

%! tree_clauses(+Model, +Name, -Clauses) is det.
%  Clauses for Name(Feature, ..., Target) predict exactly what the decision tree Model does.
tree_clauses(Model, Name, Clauses) :-
    '$tree_clauses'(Model, Name, Clauses).

%! assert_tree(+Model, :Name) is det.
%  Makes the clauses of tree_clauses/3 those of Name, in place of any that it had.
assert_tree(Model, Module:Name) :-
    tree_clauses(Model, Name, Clauses),
    head(Model, Name, Head),
    retractall(Module:Head),
    forall(member(Clause, Clauses), assertz(Module:Clause)).

%! split_gain(+Criterion, ?Template, :Goal, -Gains) is det.
%  Gains has for each feature the fall in entropy, in bits, or in gini, from branching on its values.
split_gain(Criterion, Template, Goal, Gains) :-
    dataset(none, Template, [], Goal, Data),
    '$split_gain'(Data, Criterion, Gains).

%! probabilistic_facts(+Model, ?Features-Class, :Goal, ?Head, -Facts) is det.
%  Facts has (P1::Head1 ; P2::Head2 ; ...) for each answer of Goal, with a Head for each Class.
probabilistic_facts(Model, Template, Goal, Head, Facts) :-
    (   subsumes_term(_-_, Template)
    ->  Template = Features-Class
    ;   type_error(pair, Template)
    ),
    must_be(callable, Head),
    findall(Features-(Class-Head), Goal, Answers),
    pairs_keys_values(Answers, List, Heads),
    (   List == []
    ->  Facts = []
    ;   given(Model, List, Data),
        '$class_probabilities'(Model, Data, Distributions),
        maplist(disjunction, Heads, Distributions, Facts)
    ).

disjunction(Class-Head, Distribution, Fact) :-
    findall(::(P, Head), member(Class-P, Distribution), Choices),
    must_be(ground, Choices),
    (   Choices == []
    ->  pairs_keys(Distribution, Classes),
        domain_error(oneof(Classes), Class)
    ;   alternatives(Choices, Fact)
    ).

alternatives([Choice|Choices], Fact) :-
    (   Choices == []
    ->  Fact = Choice
    ;   Fact = (Choice ; Rest),
        alternatives(Choices, Rest)
    ).

%! assert_probabilistic(+Model, ?Features-Class, :Goal, :Head) is det.
%  Adds the facts of probabilistic_facts/5, for prob/2 of library(probability).
assert_probabilistic(Model, Template, Goal, Module:Head) :-
    use_module(library(probability), []),
    probabilistic_facts(Model, Template, Goal, Head, Facts),
    forall(member(Fact, Facts),
           ( expand_term(Fact, Expanded), last(Expanded, Clause), assertz(Module:Clause) )).

%! cross_validate(+Kind, ?Template, :Goal, +Folds, -Scores) is det.
%! cross_validate(+Kind, ?Template, :Goal, +Folds, -Scores, +Options) is det.
%  Scores has the accuracy, or r², on each fold. The options are those of fit/5, and scoring(Name).
cross_validate(Kind, Template, Goal, Folds, Scores) :-
    cross_validate(Kind, Template, Goal, Folds, Scores, []).

cross_validate(Given, Template, Goal, Folds, Scores, Options) :-
    must_be(between(2, inf), Folds),
    training(Given, Template, Goal, Options, Kind, Data, Settings),
    '$cross_validate'(Kind, Data, Folds, Settings, Scores).

%! evaluate(+Model, ?Template, :Goal, -Metrics) is det.
%! evaluate(+Model, ?Template, :Goal, -Metrics, +Options) is det.
%  Metrics are those of class_metrics/3 or regression_metrics/3 on the answers of Goal, and for a
%  positive class roc_curve(Points) and roc_area(Area). The one option is positive(Class).
evaluate(Model, Template, Goal, Metrics) :-
    evaluate(Model, Template, Goal, Metrics, []).

evaluate(Model, Template, Goal, Metrics, Options) :-
    positive(Options, Positive),
    dataset(Model, Template, [], Goal, Data),
    '$evaluate'(Model, Data, Positive, Metrics).

positive(Options, Positive) :-
    option_pairs(Options, [positive-ground], Pairs),
    ignore(memberchk(positive-Positive, Pairs)).

%! class_metrics(+Actual, +Predicted, -Metrics) is det.
%! class_metrics(+Actual, +Predicted, -Metrics, +Options) is det.
%  Metrics has accuracy, precision, recall, specificity, f1, classes and confusion_matrix, each as
%  Name(Value). The one option is positive(Class).
class_metrics(Actual, Predicted, Metrics) :-
    class_metrics(Actual, Predicted, Metrics, []).

class_metrics(Actual, Predicted, Metrics, Options) :-
    positive(Options, Positive),
    '$metrics'(classification, Actual, Predicted, Positive, Metrics).

%! regression_metrics(+Actual, +Predicted, -Metrics) is det.
%  Metrics has r2, mean_squared_error, mean_absolute_error and max_error, each as Name(Value).
regression_metrics(Actual, Predicted, Metrics) :-
    '$metrics'(regression, Actual, Predicted, _, Metrics).

%! confusion_matrix(+Actual, +Predicted, -Classes, -Rows) is det.
%  Rows has one for each actual class, with a count for each predicted class.
confusion_matrix(Actual, Predicted, Classes, Rows) :-
    class_metrics(Actual, Predicted, Metrics),
    memberchk(classes(Classes), Metrics),
    memberchk(confusion_matrix(Rows), Metrics).

%! roc_curve(+Actual, +Scores, +Positive, -Points, -Area) is det.
%  Points are FalseRate-TrueRate as the threshold on Scores for the class Positive falls.
roc_curve(Actual, Scores, Positive, Points, Area) :-
    must_be(ground, Positive),
    '$roc_curve'(Actual, Scores, Positive, Points, Area).

%! autoregression(+Series, +Order, -Coefficients) is det.
%  Coefficients are a constant and a weight for each of the last Order values, the latest first, by
%  least squares.
autoregression(Series, Order, Coefficients) :-
    '$linear_predictor'(autoregression, Series, Order, Coefficients).

%! wiener(+Series, +Order, -Coefficients) is det.
%  As autoregression/3, from the mean and the autocovariances of Series.
wiener(Series, Order, Coefficients) :-
    '$linear_predictor'(wiener, Series, Order, Coefficients).

%! wiener_weights(+Autocorrelations, -Weights) is det.
%  Weights are those of the best linear predictor, given the autocorrelations from lag 0 up.
wiener_weights(Autocorrelations, Weights) :-
    '$wiener_weights'(Autocorrelations, Weights).

%! forecast(+Coefficients, +Series, +Count, -Values) is det.
%  Values are the next Count of Series, by Coefficients as autoregression/3 gives them.
forecast(Coefficients, Series, Count, Values) :-
    must_be(list(number), Coefficients),
    ( Coefficients == [] -> domain_error(non_empty_list, []) ; true ),
    '$forecast'(Coefficients, Series, Count, Values).
