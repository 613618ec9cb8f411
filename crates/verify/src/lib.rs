//! The certificate format of lastmove, and its independent checker.
