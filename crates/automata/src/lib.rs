//! Numeration systems and automata that decide arithmetic, for lastmove.
