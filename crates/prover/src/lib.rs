//! Finds and proves theorems about pile games, for lastmove.
