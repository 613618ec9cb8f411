//! Canonical forms of short games, for lastmove.
