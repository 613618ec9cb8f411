//! Every guess is read back by the rule language's parser and judged by its interpreter.

mod classics;
mod limits;
mod posted;
mod random;
mod sets;
mod shapes;
