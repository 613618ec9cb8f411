//! Solves two-player combinatorial games: rules in, theorem out.
