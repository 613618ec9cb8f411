//! Guesses short formulas for sets of positions, for lastmove.
