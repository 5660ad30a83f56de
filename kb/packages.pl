% What packages depend on, and which a flaw reaches. These rules are Datalog, and are tabled as
% well, so that both ways of running them end.
%
%   logic datalog kb/packages.pl --output exposed
%   logic datalog kb/packages.pl --query "needs(shop, What)" --trace
%   logic datalog kb/packages.pl --why "exposed(shop, Flaw)"
%   logic query kb/packages.pl "weight(shop, Kilobytes)"

:- table needs/2.

needs(Package, Other) :- depends(Package, Other).
needs(Package, Other) :- needs(Package, Between), depends(Between, Other).

in_cycle(Package) :- needs(Package, Package).

exposed(Package, Flaw) :- flaw(Other, Flaw), needs(Package, Other).

unused(Package) :- size(Package, _), \+ application(Package), \+ needs(_, Package).

% The kilobytes of all that a package brings with it.
weight(Package, Total) :-
    size(Package, _),
    aggregate_all(sum(Size), (needs(Package, Other), size(Other, Size)), Total).

application(shop).
application(blog).

depends(shop, web).
depends(shop, payments).
depends(blog, templates).
depends(web, templates).
depends(web, http).
depends(payments, http).
depends(http, tls).
depends(tls, certificates).
depends(certificates, http).

flaw(tls, weak_cipher).

size(shop, 300).
size(blog, 120).
size(web, 900).
size(payments, 250).
size(templates, 400).
size(http, 600).
size(tls, 1500).
size(certificates, 280).
size(left_pad, 1).
