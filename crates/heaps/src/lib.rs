//! Grundy values and periods of heap games, for lastmove.
