% A family tree. Try:  logic query kb/family.pl "ancestor(tom, X)"

parent(pam, bob).
parent(tom, bob).
parent(tom, liz).
parent(bob, ann).
parent(bob, pat).
parent(pat, jim).

female(pam).
female(liz).
female(ann).
female(pat).

male(tom).
male(bob).
male(jim).

mother(Mother, Child) :- parent(Mother, Child), female(Mother).
father(Father, Child) :- parent(Father, Child), male(Father).

sibling(A, B) :- parent(Parent, A), parent(Parent, B), A \== B.

grandparent(Grandparent, Child) :- parent(Grandparent, Parent), parent(Parent, Child).

ancestor(Ancestor, Person) :- parent(Ancestor, Person).
ancestor(Ancestor, Person) :- parent(Ancestor, Child), ancestor(Child, Person).
