% Names from older Prolog systems, for the programs that still use them.

:- module(backcomp,
          [ 'C'/3, at_initialization/1, checklist/2, concat/3, convert_time/2, convert_time/8,
            current_module/2, displayq/1, displayq/2, feature/2, flush/0, free_variables/2, hash/1,
            hash_term/2, index/1, merge/3, merge_set/3, proper_list/1, read_clause/1,
            read_clause/2, read_variables/2, read_variables/3, set_feature/2,
            setup_and_call_cleanup/3, setup_and_call_cleanup/4, sformat/2, sformat/3,
            string_to_atom/2, string_to_list/2, sublist/3, substring/4, sumlist/2, write_ln/1
          ]).

:- meta_predicate
    at_initialization(0), checklist(1, +), setup_and_call_cleanup(0, 0, 0),
    setup_and_call_cleanup(0, 0, ?, 0), sublist(1, +, ?).

%! 'C'(?List, ?Head, ?Tail) is semidet.
%  List is [Head|Tail].
'C'([Head|Tail], Head, Tail).

%! at_initialization(:Goal) is det.
%  The old name of initialization/1.
at_initialization(Goal) :- initialization(Goal).

%! checklist(:Test, +List) is nondet.
%  The old name of maplist/2.
checklist(Test, List) :- maplist(Test, List).

%! concat(?Front, ?Back, ?Whole) is nondet.
%  The old name of atom_concat/3.
concat(Front, Back, Whole) :- atom_concat(Front, Back, Whole).

%! convert_time(+Stamp, -Text) is det.
%  Text is the local date and time of Stamp.
convert_time(Stamp, Text) :- format_time(string(Text), '%+', Stamp).

%! convert_time(+Stamp, -Year, -Month, -Day, -Hour, -Minute, -Second, -Millisecond) is det.
%  The parts of the local date and time of Stamp.
convert_time(Stamp, Year, Month, Day, Hour, Minute, Second, Millisecond) :-
    stamp_date_time(Stamp, date(Year, Month, Day, Hour, Minute, Seconds, _, _, _), local),
    Second is truncate(Seconds),
    Millisecond is round((Seconds - Second) * 1000).

%! current_module(?Module, ?File) is nondet.
%  Module was loaded from File.
current_module(Module, File) :- module_property(Module, file(File)).

%! displayq(@Term) is det.
%  Writes Term quoted and without operators.
displayq(Term) :- current_output(Stream), displayq(Stream, Term).

%! displayq(+Stream, @Term) is det.
%  As displayq/1, to Stream.
displayq(Stream, Term) :- write_term(Stream, Term, [ignore_ops(true), quoted(true)]).

%! feature(?Flag, ?Value) is nondet.
%  The old name of current_prolog_flag/2.
feature(Flag, Value) :- current_prolog_flag(Flag, Value).

%! set_feature(+Flag, +Value) is det.
%  The old name of set_prolog_flag/2.
set_feature(Flag, Value) :- set_prolog_flag(Flag, Value).

%! flush is det.
%  The old name of flush_output/0.
flush :- flush_output.

%! free_variables(@Term, -Variables) is det.
%  The old name of term_variables/2.
free_variables(Term, Variables) :- term_variables(Term, Variables).

%! hash(+Predicate) is det.
%  Does nothing: indexes are built as calls need them.
hash(_).

%! index(+Head) is det.
%  Does nothing: indexes are built as calls need them.
index(_).

%! hash_term(@Term, -Hash) is det.
%  The old name of term_hash/2.
hash_term(Term, Hash) :- term_hash(Term, Hash).

%! merge(+Xs, +Ys, -Merged) is det.
%  Merged is the sorted lists Xs and Ys in one, duplicates included.
merge(Xs, Ys, Merged) :-
    (   Xs = [X|LaterXs], Ys = [Y|LaterYs]
    ->  (   X @=< Y
        ->  Merged = [X|Rest], merge(LaterXs, Ys, Rest)
        ;   Merged = [Y|Rest], merge(Xs, LaterYs, Rest)
        )
    ;   append(Xs, Ys, Merged)
    ).

%! merge_set(+Xs, +Ys, -Union) is det.
%  The old name of ord_union/3.
merge_set(Xs, Ys, Union) :- ord_union(Xs, Ys, Union).

%! proper_list(@Term) is semidet.
%  The old name of is_list/1.
proper_list(Term) :- is_list(Term).

%! read_clause(-Term) is det.
%  Reads a clause from the current input.
read_clause(Term) :- current_input(Stream), read_clause(Stream, Term).

%! read_clause(+Stream, -Term) is det.
%  Reads a clause from Stream.
read_clause(Stream, Term) :- read_term(Stream, Term, []).

%! read_variables(-Term, -Names) is det.
%  Reads Term, with Names listing each Name=Variable.
read_variables(Term, Names) :- read_term(Term, [variable_names(Names)]).

%! read_variables(+Stream, -Term, -Names) is det.
%  As read_variables/2, from Stream.
read_variables(Stream, Term, Names) :- read_term(Stream, Term, [variable_names(Names)]).

%! setup_and_call_cleanup(:Setup, :Goal, :Cleanup) is nondet.
%  The old name of setup_call_cleanup/3.
setup_and_call_cleanup(Setup, Goal, Cleanup) :- setup_call_cleanup(Setup, Goal, Cleanup).

%! setup_and_call_cleanup(:Setup, :Goal, ?Catcher, :Cleanup) is nondet.
%  The old name of setup_call_catcher_cleanup/4.
setup_and_call_cleanup(Setup, Goal, Catcher, Cleanup) :-
    setup_call_catcher_cleanup(Setup, Goal, Catcher, Cleanup).

%! sformat(-String, +Format) is det.
%  String is what format/1 would print.
sformat(String, Format) :- format(string(String), Format, []).

%! sformat(-String, +Format, +Arguments) is det.
%  String is what format/2 would print.
sformat(String, Format, Arguments) :- format(string(String), Format, Arguments).

%! string_to_atom(?String, ?Atom) is det.
%  The old name of atom_string/2, with its arguments swapped.
string_to_atom(String, Atom) :- atom_string(Atom, String).

%! string_to_list(?String, ?Codes) is det.
%  The old name of string_codes/2.
string_to_list(String, Codes) :- string_codes(String, Codes).

%! sublist(:Test, +List, -Passed) is det.
%  The old name of include/3.
sublist(Test, List, Passed) :- include(Test, List, Passed).

%! substring(+String, +Start, +Length, -Part) is semidet.
%  Part is the Length characters of String from Start, counting from 1.
substring(String, Start, Length, Part) :-
    Before is Start - 1,
    sub_string(String, Before, Length, _, Part).

%! sumlist(+Numbers, -Sum) is det.
%  The old name of sum_list/2.
sumlist(Numbers, Sum) :- sum_list(Numbers, Sum).

%! write_ln(@Term) is det.
%  The old name of writeln/1.
write_ln(Term) :- writeln(Term).
