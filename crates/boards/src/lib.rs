//! Search and theorems for board games, for lastmove.
