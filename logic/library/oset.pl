% The older names for library(ordsets).

:- module(oset,
          [ oset_addel/3, oset_delel/3, oset_diff/3, oset_dint/2, oset_dunion/2, oset_int/3,
            oset_is/1, oset_union/3
          ]).

:- reexport(library(ordsets),
            [ is_ordset/1 as oset_is, ord_add_element/3 as oset_addel,
              ord_del_element/3 as oset_delel, ord_intersection/2 as oset_dint,
              ord_intersection/3 as oset_int, ord_subtract/3 as oset_diff,
              ord_union/2 as oset_dunion, ord_union/3 as oset_union
            ]).
