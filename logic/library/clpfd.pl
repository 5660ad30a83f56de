% Constraints over integers.
% Loaded only by use_module/1.
%
% An expression is an integer, a variable, or made of + - * // div mod rem ^ abs min max and the
% bitwise functions. A domain is an integer, Low..High with inf and sup for no bound, or a union
% A \/ B. A reifiable constraint is a comparison, in/2, a connective, or a variable that is 0 or 1.

:- module(clpfd,
          [ op(760, yfx, #<==>), op(750, xfy, #==>), op(750, yfx, #<==), op(740, yfx, #\/),
            op(730, yfx, #\), op(720, yfx, #/\), op(710, fy, #\),
            op(700, xfx, #>), op(700, xfx, #<), op(700, xfx, #>=), op(700, xfx, #=<),
            op(700, xfx, #=), op(700, xfx, #\=),
            op(700, xfx, in), op(700, xfx, ins), op(700, xfx, in_set), op(450, xfx, ..),
            (#=)/2, (#\=)/2, (#<)/2, (#=<)/2, (#>)/2, (#>=)/2, (in)/2, (ins)/2,
            (#\)/1, (#\)/2, (#/\)/2, (#\/)/2, (#==>)/2, (#<==)/2, (#<==>)/2,
            label/1, labeling/2, indomain/1,
            all_different/1, all_distinct/1, sum/3, scalar_product/4, element/3, tuples_in/2,
            global_cardinality/2, global_cardinality/3, circuit/1, cumulative/1, cumulative/2,
            serialized/2, disjoint2/1, lex_chain/1, chain/2, automaton/3, automaton/8,
            zcompare/3, transpose/2,
            fd_var/1, fd_inf/2, fd_sup/2, fd_size/2, fd_dom/2, fd_degree/2,
            (in_set)/2, fd_set/2, is_fdset/1, empty_fdset/1, empty_interval/2,
            fdset_parts/4, fdset_interval/3, fdset_singleton/2, fdset_min/2, fdset_max/2,
            fdset_size/2, list_to_fdset/2, fdset_to_list/2, range_to_fdset/2, fdset_to_range/2,
            fdset_add_element/3, fdset_del_element/3, fdset_disjoint/2, fdset_intersect/2,
            fdset_intersection/3, fdset_member/2, fdset_eq/2, fdset_subset/2, fdset_subtract/3,
            fdset_union/3, fdset_union/2, fdset_complement/2
          ]).

:- '$load_builtins'(fd).

attr_unify_hook(Record, Value) :- '$fd_unified'(Record, Value).

attribute_goals(Variable) -->
    { '$fd_residuals'(Variable, Goals) },
    qualified(Goals).

qualified([]) --> [].
qualified([Goal|Goals]) --> [clpfd:Goal], qualified(Goals).

%! #=(?X, ?Y) is semidet.
%! #\=(?X, ?Y) is semidet.
%! #<(?X, ?Y) is semidet.
%! #=<(?X, ?Y) is semidet.
%! #>(?X, ?Y) is semidet.
%! #>=(?X, ?Y) is semidet.
%  The expressions X and Y compare so, whenever they come to be known.
X #= Y :- '$fd_post'(X #= Y).
X #\= Y :- '$fd_post'(X #\= Y).
X #< Y :- '$fd_post'(X #< Y).
X #=< Y :- '$fd_post'(X #=< Y).
X #> Y :- '$fd_post'(X #> Y).
X #>= Y :- '$fd_post'(X #>= Y).

%! in(?Variable, +Domain) is semidet.
%  Variable is a member of Domain.
Variable in Domain :- '$fd_post'(Variable in Domain).

%! ins(+Variables, +Domain) is semidet.
%  Each of Variables is a member of Domain.
Variables ins Domain :- '$fd_post'(Variables ins Domain).

%! #\(+P) is semidet.
%  The reifiable constraint P does not hold.
#\ P :- '$fd_post'(#\ P).

%! #/\(+P, +Q) is semidet.
%! #\/(+P, +Q) is semidet.
%! #\(+P, +Q) is semidet.
%! #==>(+P, +Q) is semidet.
%! #<==(+P, +Q) is semidet.
%! #<==>(+P, +Q) is semidet.
%  And, or, exclusive or, implies, is implied by, and is equivalent to, of reifiable constraints.
P #/\ Q :- '$fd_post'(P #/\ Q).
P #\/ Q :- '$fd_post'(P #\/ Q).
P #\ Q :- '$fd_post'(P #\ Q).
P #==> Q :- '$fd_post'(P #==> Q).
P #<== Q :- '$fd_post'(P #<== Q).
P #<==> Q :- '$fd_post'(P #<==> Q).

%! indomain(?Variable) is nondet.
%  Variable takes each value of its domain, the least first.
indomain(Variable) :- label([Variable]).

%! label(+Variables) is nondet.
%  The same as labeling([], Variables).
label(Variables) :-
    '$fd_plan'(Variables, 0, 1, 0, Step),
    '$fd_search'(Step).

%! labeling(+Options, +Variables) is nondet.
%  Gives each of Variables a value from its finite domain. The options choose the next variable
%  (leftmost, ff, ffc, min, max), the order of values (up, down) and the branches (step, enum,
%  bisect). With min(Expression) or max(Expression), the solutions come best first.
labeling(Options, Variables) :-
    a_list(Options),
    options(Options, Options, method(Selection, Direction, Branching), Objectives),
    default(Selection, 0), default(Direction, 1), default(Branching, 0),
    best_first(Objectives, Variables, Selection, Direction, Branching).

options([], _, _, []).
options([Option|Options], All, Method, Objectives) :-
    (   var(Option)
    ->  instantiation_error(Option)
    ;   option(Option, Position, Code)
    ->  arg(Position, Method, Chosen),
        (   var(Chosen)
        ->  Chosen = Code, Objectives = Others
        ;   Chosen == Code
        ->  domain_error(nonrepeating_labeling_options, All)
        ;   domain_error(consistent_labeling_options, All)
        )
    ;   Option = min(Cost)
    ->  Objectives = [Cost|Others]
    ;   Option = max(Gain)
    ->  Objectives = [-Gain|Others]
    ;   domain_error(labeling_option, Option)
    ),
    options(Options, All, Method, Others).

option(leftmost, 1, 0).  option(ff, 1, 1).  option(ffc, 1, 2).  option(min, 1, 3).
option(max, 1, 4).
option(up, 2, 1).  option(down, 2, -1).
option(step, 3, 0).  option(enum, 3, 1).  option(bisect, 3, 2).

default(Value, Default) :- ( var(Value) -> Value = Default ; true ).

% Branch and bound finds the least cost. The solutions that have it come first, and then the rest.
best_first([], Variables, Selection, Direction, Branching) :-
    '$fd_plan'(Variables, Selection, Direction, Branching, Step),
    '$fd_search'(Step).
best_first([Expression|Others], Variables, Selection, Direction, Branching) :-
    '$fd_post'(Cost #= Expression),
    least(search(Cost, Variables, Selection, Direction, Branching), Least),
    (   Cost = Least,
        best_first(Others, Variables, Selection, Direction, Branching)
    ;   '$fd_post'(Cost #> Least),
        best_first([Cost|Others], Variables, Selection, Direction, Branching)
    ).

% A descent that is still going after 64 improvements gives way to strides, which double until one
% fails and then halve.
least(Search, Least) :-
    planned(Search, Step),
    (   \+ ( '$fd_search'(Step), '$fd_improve'(Step, Count), Count >= 64 )
    ->  '$fd_best'(Step, Least)
    ;   '$fd_best'(Step, Best),
        stride(1, 2, Search, Best, Least)
    ).

stride(Length, Growth, Search, Best, Least) :-
    planned(Search, Step),
    arg(1, Search, Cost),
    (   Length =:= 0
    ->  Least = Best
    ;   \+ ( Cost #=< Best - Length, '$fd_search'(Step), '$fd_improve'(Step, _) )
    ->  Half is Length // 2,
        stride(Half, 1, Search, Best, Least)
    ;   '$fd_best'(Step, Better),
        Next is Growth * Length,
        stride(Next, Growth, Search, Better, Least)
    ).

planned(search(Cost, Variables, Selection, Direction, Branching), Step) :-
    '$fd_plan'(Variables, Selection, Direction, Branching, Step),
    '$fd_minimize'(Step, Cost).

a_list(List) :- ( is_list(List) -> true ; must_be(list, List) ).

%! all_different(+Variables) is semidet.
%  No two of Variables are equal. A value is taken from the others once a variable has it.
all_different(Variables) :- '$fd_post'(all_different(Variables)).

%! all_distinct(+Variables) is semidet.
%  As all_different/1, but it removes every value that is part of no solution.
all_distinct(Variables) :- '$fd_post'(all_distinct(Variables)).

%! sum(+Variables, +Comparison, ?Expression) is semidet.
%  The sum of Variables stands in Comparison, such as #=, to Expression.
sum(Variables, Comparison, Expression) :- '$fd_post'(sum(Variables, Comparison, Expression)).

%! scalar_product(+Factors, +Variables, +Comparison, ?Expression) is semidet.
%  As sum/3, with each variable multiplied by its integer in Factors.
scalar_product(Factors, Variables, Comparison, Expression) :-
    '$fd_post'(scalar_product(Factors, Variables, Comparison, Expression)).

%! element(?Index, +Variables, ?Value) is semidet.
%  Value is the element of Variables at Index, counted from 1.
element(Index, Variables, Value) :- '$fd_post'(element(Index, Variables, Value)).

%! tuples_in(+Tuples, +Relation) is semidet.
%  Each of Tuples, a list of variables, is one of the lists of integers in Relation.
tuples_in(Tuples, Relation) :- '$fd_post'(tuples_in(Tuples, Relation)).

%! global_cardinality(+Variables, +Pairs) is semidet.
%  Each of Variables is the Key of some Key-Count in Pairs, and Count of them are.
global_cardinality(Variables, Pairs) :- '$fd_post'(global_cardinality(Variables, Pairs)).

%! global_cardinality(+Variables, +Pairs, +Options) is semidet.
%  With the option cost(Cost, Matrix), Cost is the total of Matrix, which has a row for each
%  variable and a column for each key.
global_cardinality(Variables, Pairs, Options) :-
    a_list(Options),
    global_cardinality(Variables, Pairs),
    (   memberchk(cost(Cost, Matrix), Options)
    ->  pairs_keys(Pairs, Keys),
        maplist(key_cost(Keys), Variables, Matrix, Costs),
        sum(Costs, #=, Cost)
    ;   true
    ).

key_cost(Keys, Variable, Row, Cost) :- element(Index, Keys, Variable), element(Index, Row, Cost).

%! circuit(+Successors) is semidet.
%  The I-th of Successors is the node after node I on one tour of all the nodes, counted from 1.
circuit(Successors) :- '$fd_post'(circuit(Successors)).

%! cumulative(+Tasks) is semidet.
%! cumulative(+Tasks, +Options) is semidet.
%  At no time do the running tasks use more than limit(Limit), or 1. A task is task(Start,
%  Duration, End, Use, Name).
cumulative(Tasks) :- cumulative(Tasks, []).
cumulative(Tasks, Options) :-
    (   Options == []
    ->  '$fd_post'(cumulative(Tasks, [limit(1)]))
    ;   '$fd_post'(cumulative(Tasks, Options))
    ).

%! serialized(+Starts, +Durations) is semidet.
%  No two of the tasks overlap. Durations are integers.
serialized(Starts, Durations) :-
    a_list(Starts),
    must_be(list(integer), Durations),
    Starts ins inf..sup,
    pairs_keys_values(Tasks, Starts, Durations),
    each_pair(Tasks, apart).

apart(Start-Duration, Other-Length) :- Start + Duration #=< Other #\/ Other + Length #=< Start.

%! disjoint2(+Rectangles) is semidet.
%  No two of Rectangles overlap. Each is a term of any name with arguments X, Width, Y, Height.
disjoint2(Rectangles) :-
    a_list(Rectangles),
    each_pair(Rectangles, clear_of).

clear_of(First, Second) :-
    First =.. [_, X, Width, Y, Height],
    Second =.. [_, Left, Across, Bottom, Up],
    X + Width #=< Left #\/ Left + Across #=< X #\/ Y + Height #=< Bottom #\/ Bottom + Up #=< Y.

each_pair([], _).
each_pair([First|Others], Constraint) :-
    maplist(call(Constraint, First), Others),
    each_pair(Others, Constraint).

%! chain(+Variables, +Comparison) is semidet.
%  Each of Variables stands in Comparison to the next. It is one of #=, #<, #=<, #> and #>=.
chain(Variables, Comparison) :-
    Variables ins inf..sup,
    (   var(Comparison)
    ->  instantiation_error(Comparison)
    ;   chains(Comparison)
    ->  each_next(Variables, Comparison)
    ;   domain_error(chain_relation, Comparison)
    ).

chains(#=).  chains(#<).  chains(#=<).  chains(#>).  chains(#>=).

each_next([], _).
each_next([First|Others], Constraint) :-
    (   Others = [Second|_]
    ->  call(Constraint, First, Second),
        each_next(Others, Constraint)
    ;   true
    ).

%! lex_chain(+Lists) is semidet.
%  Lists are in lexicographic order, and may repeat.
lex_chain(Lists) :-
    must_be(list(list), Lists),
    maplist(integers, Lists),
    each_next(Lists, not_after).

integers(Variables) :- Variables ins inf..sup.

not_after(Xs, Ys) :- not_after(Xs, Ys, 1).

% Holds is 1 if the first list is not after the second.
not_after([], [], 1).
not_after([X|Xs], [Y|Ys], Holds) :-
    Rest in 0..1,
    Holds #<==> X #< Y + Rest,
    not_after(Xs, Ys, Rest).

%! automaton(+Word, +Nodes, +Arcs) is semidet.
%  The automaton accepts Word. Nodes are source(Node) and sink(Node), and each of Arcs is
%  arc(From, Integer, To).
automaton(Word, Nodes, Arcs) :- automaton(Word, _, Word, Nodes, Arcs, [], [], _).

%! automaton(+Sequence, ?Template, +Word, +Nodes, +Arcs, +Counters, +Initials, ?Finals) is semidet.
%  As automaton/3, while Counters go from Initials to Finals. An arc(From, Integer, To, Expressions)
%  sets them. Expressions may use Counters, and Template for the current element of Sequence.
automaton(Sequence, Template, Word, Nodes, Arcs, Counters, Initials, Finals) :-
    maplist(a_list, [Word, Nodes, Arcs, Counters, Initials]),
    default(Sequence, Word),
    maplist(full_arc(Counters), Arcs, Full, Updates),
    findall(Node, ( member(source(Node), Nodes) ; member(sink(Node), Nodes)
                  ; member(arc(From, _, To), Full), member(Node, [From, To]) ), Named),
    sort(Named, States),
    findall(Row, arc_row(Full, States, Counters, Row), Rows),
    state_among(source, Nodes, States, Start),
    state_among(sink, Nodes, States, End),
    transitions(Word, Counters, Start, End, Steps, Choices),
    tuples_in(Steps, Rows),
    (   Counters == []
    ->  Finals = Initials
    ;   transpose(Updates, Columns),
        foldl(count(update(Template, Counters, Columns)), Sequence, Choices, Initials, Finals)
    ).

full_arc(Counters, Arc, arc(From, Label, To), Update) :-
    (   Arc = arc(From, Label, To)
    ->  Update = Counters
    ;   Arc = arc(From, Label, To, Update)
    ->  true
    ;   domain_error(automaton_arc, Arc)
    ).

% With counters, a step also says which arc it takes.
arc_row(Arcs, States, Counters, [Source, Label, Target|Choice]) :-
    nth1(Index, Arcs, arc(From, Label, To)),
    once(nth1(Source, States, From)),
    once(nth1(Target, States, To)),
    ( Counters == [] -> Choice = [] ; Choice = [Index] ).

state_among(Role, Nodes, States, State) :-
    Node =.. [Role, Name],
    findall([Number], ( member(Node, Nodes), nth1(Number, States, Name) ), Rows),
    tuples_in([[State]], Rows).

transitions([], _, End, End, [], []).
transitions([Label|Word], Counters, From, End, [[From, Label, To|Choice]|Steps], [Arc|Arcs]) :-
    ( Counters == [] -> Choice = [] ; Choice = [Arc] ),
    transitions(Word, Counters, To, End, Steps, Arcs).

count(update(Template, Counters, Columns), Element, Arc, Before, After) :-
    term_variables(Columns, Used),
    term_variables(Template-Counters, Own),
    exclude(among(Own), Used, Shared),
    copy_term_nat(Shared-Template-Counters-Columns, Shared-Element-Before-Expressions),
    maplist(counter(Arc), Expressions, After).

among(Variables, Variable) :- member(Other, Variables), Other == Variable, !.

counter(Arc, Expressions, Value) :-
    maplist(#=, Values, Expressions),
    element(Arc, Values, Value).

%! zcompare(?Order, ?X, ?Y) is semidet.
%  As compare/3 for integers, and any of the three may be unknown.
zcompare(Order, X, Y) :-
    (   integer(X), integer(Y)
    ->  compare(Actual, X, Y), Order = Actual
    ;   nonvar(Order)
    ->  [X, Y] ins inf..sup, ordered(Order, X, Y)
    ;   [X, Y] ins inf..sup,
        Less #<==> X #< Y, Equal #<==> X #= Y, Greater #<==> X #> Y,
        freeze(Order, ordered(Order, X, Y)),
        freeze(Less, order_if(Less, <, Order)),
        freeze(Equal, order_if(Equal, =, Order)),
        freeze(Greater, order_if(Greater, >, Order))
    ).

ordered(<, X, Y) :- X #< Y.
ordered(=, X, Y) :- X #= Y.
ordered(>, X, Y) :- X #> Y.

order_if(0, _, _).
order_if(1, Order, Order).

%! transpose(+Rows, ?Columns) is semidet.
%  Columns are those of Rows, which all have the same length.
transpose(Rows, Columns) :-
    ( is_list(Rows) -> true ; must_be(list(list), Rows) ),
    (   Rows = [First|_]
    ->  a_list(First), columns(First, Rows, Columns)
    ;   Columns = []
    ).

columns([], Rows, []) :- all_empty(Rows).
columns([_|More], Rows, [Column|Columns]) :-
    first_column(Rows, Column, Rests),
    columns(More, Rests, Columns).

all_empty([]).
all_empty([[]|Rows]) :- all_empty(Rows).

first_column([], [], []).
first_column([[First|Rest]|Rows], [First|Column], [Rest|Rests]) :- first_column(Rows, Column, Rests).

%! fd_var(@Term) is semidet.
%  Term is a constrained variable.
fd_var(Term) :- get_attr(Term, clpfd, _).

%! fd_inf(?Variable, -Least) is det.
%  Least is the lower bound of Variable's domain, or inf.
fd_inf(Variable, Least) :- '$fd_bounds'(Variable, Least, _, _).

%! fd_sup(?Variable, -Greatest) is det.
%  Greatest is the upper bound of Variable's domain, or sup.
fd_sup(Variable, Greatest) :- '$fd_bounds'(Variable, _, Greatest, _).

%! fd_size(?Variable, -Size) is det.
%  Size is the number of values in Variable's domain, or sup.
fd_size(Variable, Size) :- '$fd_bounds'(Variable, _, _, Size).

%! fd_dom(?Variable, -Domain) is det.
%  Domain is Variable's.
fd_dom(Variable, Domain) :- '$fd_domain'(Variable, Domain).

%! fd_degree(?Variable, -Degree) is det.
%  Degree is the number of constraints that wait on Variable.
fd_degree(Variable, Degree) :- '$fd_degree'(Variable, Degree).

% An FD set is the atom empty, or a domain as fd_dom/2 gives it. The solver does the set algebra.

%! in_set(?Variable, +Set) is semidet.
%  Variable is a member of the FD set.
Variable in_set Set :- fdset_to_range(Set, Domain), Variable in Domain.

%! fd_set(?Variable, -Set) is det.
%  Set is Variable's domain as an FD set.
fd_set(Variable, Set) :- fd_dom(Variable, Set).

%! range_to_fdset(+Domain, -Set) is det.
%! fdset_to_range(+Set, -Domain) is det.
%! list_to_fdset(+Integers, -Set) is det.
%! fdset_to_list(+Set, -Integers) is det.
%  Convert to and from FD sets.
range_to_fdset(Domain, Set) :- set_where(X, X in Domain, Set).
fdset_to_range(Set, Domain) :- ( Set == empty -> Domain = 1..0 ; Domain = Set ).
list_to_fdset(Integers, Set) :- must_be(list(integer), Integers), fdset_union(Integers, Set).
fdset_to_list(Set, Integers) :- findall(X, fdset_member(X, Set), Integers).

set_where(X, Goal, Set) :- ( call(Goal) -> fd_dom(X, Set) ; Set = empty ).

outside(X, Set) :- fdset_to_range(Set, Domain), #\ X in Domain.

%! is_fdset(@Term) is semidet.
%! empty_fdset(?Set) is semidet.
%! empty_interval(+Least, +Greatest) is semidet.
%! fdset_member(?Integer, +Set) is nondet.
%! fdset_eq(+Set, +Other) is semidet.
%! fdset_subset(+Set, +Other) is semidet.
%! fdset_disjoint(+Set, +Other) is semidet.
%! fdset_intersect(+Set, +Other) is semidet.
%  Test FD sets.
is_fdset(Term) :-
    ground(Term),
    catch(set_where(X, X in_set Term, Set), error(domain_error(_, _), _), fail),
    Set == Term.
empty_fdset(empty).
empty_interval(Least, Greatest) :- \+ fdset_interval(_, Least, Greatest).
fdset_member(Integer, Set) :- Integer in_set Set, indomain(Integer).
fdset_eq(Set, Other) :- Set == Other.
fdset_subset(Set, Other) :- fdset_subtract(Set, Other, empty).
fdset_disjoint(Set, Other) :- fdset_intersection(Set, Other, empty).
fdset_intersect(Set, Other) :- \+ fdset_disjoint(Set, Other).

%! fdset_min(+Set, -Least) is semidet.
%! fdset_max(+Set, -Greatest) is semidet.
%! fdset_size(+Set, -Size) is det.
%! fdset_singleton(?Set, ?Integer) is semidet.
%! fdset_interval(?Set, ?Least, ?Greatest) is semidet.
%! fdset_parts(?Set, ?Least, ?Greatest, ?Rest) is semidet.
%  Take FD sets apart. Least..Greatest is the first interval of Set, and Rest has the others.
fdset_min(Set, Least) :- X in_set Set, fd_inf(X, Least).
fdset_max(Set, Greatest) :- X in_set Set, fd_sup(X, Greatest).
fdset_size(Set, Size) :- ( X in_set Set -> fd_size(X, Size) ; Size = 0 ).
fdset_singleton(Set, Integer) :- fdset_interval(Set, Integer, Integer).
fdset_interval(Set, Least, Greatest) :-
    Set = Least..Greatest,
    Least \== sup, Greatest \== inf,
    _ in Set.
fdset_parts(Set, Least, Greatest, Rest) :-
    (   var(Set)
    ->  fdset_interval(First, Least, Greatest),
        fdset_union(First, Rest, Set)
    ;   true
    ),
    first_interval(Set, Least, Greatest),
    fdset_subtract(Set, Least..Greatest, Rest).

first_interval(Set, Least, Greatest) :-
    (   Set = Left \/ _
    ->  first_interval(Left, Least, Greatest)
    ;   integer(Set)
    ->  Least = Set, Greatest = Set
    ;   Set = Least..Greatest
    ).

%! fdset_union(+Sets, -Union) is det.
%! fdset_union(+Set, +Other, -Union) is det.
%! fdset_intersection(+Set, +Other, -Intersection) is det.
%! fdset_subtract(+Set, +Other, -Difference) is det.
%! fdset_complement(+Set, -Complement) is det.
%! fdset_add_element(+Set, +Integer, -Larger) is det.
%! fdset_del_element(+Set, +Integer, -Smaller) is det.
%  Combine FD sets.
fdset_union(Sets, Union) :- foldl(joined, Sets, 1..0, Domain), range_to_fdset(Domain, Union).
fdset_union(Set, Other, Union) :- fdset_union([Set, Other], Union).
fdset_intersection(Set, Other, Both) :- set_where(X, (X in_set Set, X in_set Other), Both).
fdset_subtract(Set, Other, Rest) :- set_where(X, (X in_set Set, outside(X, Other)), Rest).
fdset_complement(Set, Complement) :- fdset_subtract(inf..sup, Set, Complement).
fdset_add_element(Set, Integer, Larger) :- fdset_union(Set, Integer, Larger).
fdset_del_element(Set, Integer, Smaller) :- fdset_subtract(Set, Integer, Smaller).

joined(Set, Domain, Domain \/ Range) :- fdset_to_range(Set, Range).
