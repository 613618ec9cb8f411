//! Tables of outcomes for pile games, for lastmove.
