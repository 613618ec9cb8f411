//! Operators, comparisons, ranges and `if`, from their syntax to their checked form.

use super::fold::{junction, negation};
use super::lists::Type;
use super::lower::{Lowerer, Value, as_number, choose, is_choice, mismatch};
use crate::syntax::{Form, Node, Operator, Values};
use crate::text::counted;
use crate::{Comparison, Cond, Diagnostic, Error, Expr, Predicate, Range, Span};

impl<'a> Lowerer<'a> {
    pub(super) fn negative(&mut self, inner: &'a Node, span: Span) -> Result<Value, Error> {
        let negative = Expr::Neg(Box::new(self.number(inner)?));
        self.fold(negative, span).map(Value::Number)
    }

    pub(super) fn power(
        &mut self,
        [base, exponent]: &'a [Node; 2],
        span: Span,
    ) -> Result<Value, Error> {
        let (base, exponent) = (self.number(base)?, self.number(exponent)?);
        let has_pile = |expr: &Expr| (0..self.free.len()).any(|pile| expr.uses(pile));
        if has_pile(&exponent) && has_pile(&base) {
            self.slip("`^` is a power", span, "write `xor` for the nim-sum");
        }
        self.fold(Expr::Pow(Box::new(base), Box::new(exponent)), span).map(Value::Number)
    }

    pub(super) fn operators(
        &mut self,
        operands: &'a [Node],
        operators: &[Operator],
        span: Span,
    ) -> Result<Value, Error> {
        if is_arithmetic(operators[0]) {
            let operands = operands.iter().map(|own| self.term(own)).collect::<Result<_, _>>()?;
            return self.chain(operands, operators, span).map(Value::Number);
        }
        let mut parts = Vec::with_capacity(operands.len());
        if let Operator::And | Operator::Or = operators[0] {
            for operand in operands {
                parts.push(self.condition(operand)?);
            }
        } else {
            for (pair, &operator) in operands.windows(2).zip(operators) {
                parts.push(self.comparison(&pair[0], operator, &pair[1])?);
            }
        }
        Ok(Value::Cond(junction(operators[0] != Operator::Or, parts)))
    }

    /// An operand of arithmetic.
    fn term(&mut self, node: &'a Node) -> Result<Expr, Error> {
        if is_choice(node) {
            return self.number(node);
        }
        match self.value(node)? {
            Value::Other(_, own) if own != Type::UNKNOWN => {
                let help = "`[*a, *b]` joins two lists, and `[2x for x in a]` changes each element";
                Err(mismatch(node, "a list", "a number", help))
            }
            value => as_number(value, node),
        }
    }

    fn comparison(&mut self, x: &'a Node, operator: Operator, y: &'a Node) -> Result<Cond, Error> {
        let equality = matches!(operator, Operator::Compare(Comparison::Eq | Comparison::Ne));
        if let (Form::Tuple(xs), Form::Tuple(ys)) = (&x.form, &y.form)
            && equality
            && xs.len() != ys.len()
        {
            let (found, wanted) = (counted(ys.len(), "part"), xs.len());
            let message = format!("this has {found}, but is compared with a list of {wanted}");
            return Err(Diagnostic::new(message).at(y.span).into());
        }
        let cond = match (self.value(x)?, operator) {
            (Value::Cond(x), _) if equality => {
                let mut branches = [self.condition(y)?, negation(self.condition(y)?)].map(Box::new);
                branches.rotate_left(usize::from(operator == Operator::Compare(Comparison::Ne)));
                let [yes, no] = branches;
                Cond::If(Box::new(x), yes, no)
            }
            (Value::Other(left, own), Operator::Compare(comparison)) => {
                let right = self.like(y, own)?;
                return self.compare_lists(comparison, left, right, x.span.to(y.span));
            }
            (left, Operator::Compare(comparison)) => {
                Cond::Compare(comparison, as_number(left, x)?, self.number(y)?)
            }
            (left, _) => Cond::Test(Predicate::Divides, vec![as_number(left, x)?, self.number(y)?]),
        };
        self.fold_cond(cond, x.span.to(y.span))
    }

    pub(super) fn membership(
        &mut self,
        member: &'a Node,
        values: &'a Values,
        span: Span,
    ) -> Result<Value, Error> {
        if let (Form::Tuple(_), Values::Set(tuples)) = (&member.form, values) {
            let mut parts = Vec::new();
            for tuple in tuples {
                parts.push(self.comparison(member, Operator::Compare(Comparison::Eq), tuple)?);
            }
            return Ok(Value::Cond(junction(false, parts)));
        }
        let (member, own) = match (self.value(member)?, values) {
            (Value::Other(member, own), Values::List(_) | Values::Set(_)) => (member, own),
            (value, _) => (as_number(value, member)?, Type::NUMBER),
        };
        if own != Type::NUMBER || matches!(values, Values::List(_)) {
            return self.contains(member, own, values, span).map(Value::Cond);
        }
        let cond = Cond::In(member, self.range(values, self.claim)?);
        self.fold_cond(cond, span).map(Value::Cond)
    }

    pub(super) fn choice(&mut self, [test, yes, no]: &'a [Node; 3]) -> Result<Value, Error> {
        let test = self.condition(test)?;
        Ok(match self.value(yes)? {
            Value::Number(yes) => Value::Number(choose(test, yes, self.number(no)?, Expr::If)),
            Value::Cond(yes) => Value::Cond(choose(test, yes, self.condition(no)?, Cond::If)),
            Value::Other(yes, own) => {
                let (no, other) = self.alike(no, own)?;
                Value::typed(choose(test, yes, no, Expr::If), own.or(other))
            }
        })
    }

    pub(super) fn range(&mut self, values: &'a Values, open: bool) -> Result<Range, Error> {
        Ok(match values {
            Values::Interval(low, high) => Range::Interval(self.number(low)?, self.number(high)?),
            Values::Set(members) => {
                for member in members.iter().filter(|member| is_dashed(member, members.len())) {
                    let help = "a range is `1..3`, without curly brackets; a set is `{1, 2, 3}`";
                    self.slip("this is a difference, and not a range", member.span, help);
                }
                Range::Set(self.numbers(members)?)
            }
            Values::List(list) => {
                let help = "a range is `1..3` or `{1, 2, 3}`";
                let (expr, own) = self
                    .list(list)
                    .map_err(|error| error.amend(|own| own.help = Some(help.into())))?;
                match expr {
                    Expr::Apply(crate::ListFunction::Interval, mut ends) => {
                        Range::Interval(ends.remove(0), ends.remove(0))
                    }
                    Expr::Apply(crate::ListFunction::List, all) if own.depth == 1 => {
                        Range::Set(all)
                    }
                    _ => {
                        return Err(mismatch(
                            list,
                            "a list that is not written out",
                            "a range",
                            help,
                        ));
                    }
                }
            }
            Values::From(low) if open => Range::From(self.number(low)?),
            Values::From(low) => {
                let fault = Diagnostic::new("only `start` and claims may leave a range open");
                return Err(fault.at(low.span).help("give the upper end, as in `1..n`").into());
            }
        })
    }
}

/// Whether this member of a set of so many looks like a range with a dash: `{1-3, 5}` or `{1-n}`.
fn is_dashed(member: &Node, members: usize) -> bool {
    let Form::Chain(ends, operators) = &member.form else { return false };
    match (&ends[0].form, &operators[..], &ends[1].form) {
        (Form::Int(low), [Operator::Sub], Form::Int(high)) => low < high,
        (Form::Int(low), [Operator::Sub], _) => members == 1 && low.bits() <= 2,
        _ => false,
    }
}

pub(super) fn is_arithmetic(operator: Operator) -> bool {
    !matches!(operator, Operator::And | Operator::Or | Operator::Compare(_) | Operator::Divides)
}
