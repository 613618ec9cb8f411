//! Lowering the expressions that make and read lists, and their types.

use super::Lowerer;
use super::lower::{Value, as_number, choose, mismatch};
use crate::syntax::{Form, Node, Values};
use crate::{Cond, Error, Expr, ListFunction, ListPredicate, Span};

/// How many brackets stand round the numbers of a value. It serves to find slips early; the
/// interpreter checks each value again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Type {
    pub depth: usize,
    /// Whether there are no more than that. Of `[]` and of mixed tuples, that is not known.
    is_exact: bool,
}

impl Type {
    pub const NUMBER: Type = Type::exactly(0);
    pub const UNKNOWN: Type = Type { depth: 0, is_exact: false };

    pub const fn exactly(depth: usize) -> Type {
        Type { depth, is_exact: true }
    }

    pub fn list(self) -> Type {
        Type { depth: self.depth + 1, ..self }
    }

    pub fn element(self) -> Type {
        Type { depth: self.depth.saturating_sub(1), ..self }
    }

    /// Whether one value can have both types.
    pub fn meets(self, other: Type) -> bool {
        (self.depth <= other.depth || !other.is_exact)
            && (other.depth <= self.depth || !self.is_exact)
    }

    /// The type of a value that has one of the two.
    pub fn or(self, other: Type) -> Type {
        if self == other {
            self
        } else {
            Type { depth: self.depth.min(other.depth), is_exact: false }
        }
    }

    pub fn noun(self) -> &'static str {
        match (self.depth, self.is_exact) {
            (0, _) => "a number",
            (1, true) => "a list of numbers",
            (1, false) => "a list",
            _ => "a list of tuples",
        }
    }
}

/// A value as an expression. In a `sum`, a condition `counts` as 1 or 0.
fn as_expr(value: Value, node: &Node, counts: bool) -> Result<(Expr, Type), Error> {
    Ok(match value {
        Value::Other(expr, own) => (expr, own),
        Value::Cond(cond) if counts => (choose(cond, 1.into(), 0.into(), Expr::If), Type::NUMBER),
        value => (as_number(value, node)?, Type::NUMBER),
    })
}

fn as_list(value: Value, node: &Node) -> Result<(Expr, Type), Error> {
    match value {
        Value::Other(expr, own) => Ok((expr, if own.depth == 0 { own.list() } else { own })),
        Value::Number(_) => Err(mismatch(
            node,
            "a number",
            "a list",
            "write `[x]` for a list of one, or `1..n` for a range",
        )),
        Value::Cond(_) => {
            Err(mismatch(node, "a condition", "a list", "write `[x for x in a if C]`"))
        }
    }
}

impl<'a> Lowerer<'a> {
    /// A number or a list.
    pub fn expr(&mut self, node: &'a Node) -> Result<(Expr, Type), Error> {
        as_expr(self.value(node)?, node, false)
    }

    pub fn list(&mut self, node: &'a Node) -> Result<(Expr, Type), Error> {
        as_list(self.value(node)?, node)
    }

    /// A value that can have the `wanted` type, and what is known of its own.
    pub(super) fn alike(&mut self, node: &'a Node, wanted: Type) -> Result<(Expr, Type), Error> {
        let (expr, own) = self.expr(node)?;
        if own.meets(wanted) {
            return Ok((expr, own));
        }
        let help = match (own.depth, wanted.depth) {
            (0, _) => "write `[x]` for a list of one, and `(x, y)` for a pair",
            (_, 0) => "take an element, as in `a[1]`, or put them all in with `*a`",
            _ => "a list of pairs is `[(1, 2), (3, 4)]`",
        };
        Err(mismatch(node, own.noun(), wanted.noun(), help))
    }

    pub(super) fn like(&mut self, node: &'a Node, wanted: Type) -> Result<Expr, Error> {
        Ok(self.alike(node, wanted)?.0)
    }

    /// The list that one item stands for.
    pub(super) fn item(&mut self, node: &'a Node, counts: bool) -> Result<(Expr, Type), Error> {
        Ok(match &node.form {
            Form::Splice(list) => self.summands(list, counts)?,
            Form::Interval(ends) => {
                let ends = self.numbers(&ends[..])?;
                (self.apply(ListFunction::Interval, ends, node.span)?, Type::exactly(1))
            }
            _ => {
                let (expr, own) = as_expr(self.value(node)?, node, counts)?;
                (Expr::list([expr]), own.list())
            }
        })
    }

    /// A list. If conditions in it `count`, they may be its items.
    fn summands(&mut self, node: &'a Node, counts: bool) -> Result<(Expr, Type), Error> {
        if !counts || self.height > crate::limits::HEIGHT {
            return self.list(node);
        }
        self.height += 2;
        let value = match &node.form {
            Form::Comprehension(own) => self.comprehension(own, true, node.span),
            Form::List(items) | Form::Tuple(items) => self.written(items, true, node.span),
            _ => self.value(node),
        }?;
        self.height -= 2;
        as_list(value, node)
    }

    /// `[ITEM, ITEM, ...]`.
    pub(super) fn written(
        &mut self,
        items: &'a [Node],
        counts: bool,
        span: Span,
    ) -> Result<Value, Error> {
        let (mut lists, mut all) = (Vec::new(), None::<Type>);
        for item in items {
            let (list, own) = self.item(item, counts)?;
            lists.push(list);
            all = Some(all.map_or(own, |all| all.or(own)));
        }
        let list = self.apply(ListFunction::Concat, lists, span)?;
        Ok(Value::Other(list, all.unwrap_or(Type::UNKNOWN.list())))
    }

    pub(super) fn element(
        &mut self,
        [list, place]: &'a [Node; 2],
        span: Span,
    ) -> Result<Value, Error> {
        let ((list, own), index) = (self.list(list)?, self.number(place)?);
        if matches!(&index, Expr::Int(n) if *n < 1.into()) {
            let fault = crate::Diagnostic::new("a list has no such place").at(place.span);
            return Err(fault.help("places count from 1, and the last is `a[len(a)]`").into());
        }
        Ok(Value::typed(self.apply(ListFunction::Element, vec![list, index], span)?, own.element()))
    }

    pub(super) fn slice(
        &mut self,
        list: &'a Node,
        [low, high]: &'a [Option<Node>; 2],
        span: Span,
    ) -> Result<Value, Error> {
        let (expr, own) = self.list(list)?;
        let low = low.as_ref().map_or(Ok(1.into()), |low| self.number(low))?;
        let high = match high {
            Some(high) => self.number(high)?,
            None => {
                let again = self.list(list)?.0;
                self.apply(ListFunction::Len, vec![again], span)?
            }
        };
        Ok(Value::Other(self.apply(ListFunction::Slice, vec![expr, low, high], span)?, own))
    }

    /// `min`, `max` or `gcd` with one argument.
    pub(super) fn of_one_list(
        &mut self,
        function: ListFunction,
        list: &'a Node,
        span: Span,
    ) -> Result<Value, Error> {
        let (expr, own) = match self.value(list)? {
            Value::Number(_) => {
                let name = function.name();
                let fault = crate::Diagnostic::new(format!(
                    "`{name}` cannot take 1 argument that is a number"
                ));
                return Err(fault
                    .at(span)
                    .help(format!("write `{name}(x, y, ...)`, or give it a list"))
                    .into());
            }
            value => as_list(value, list)?,
        };
        let own = if function == ListFunction::Gcd { Type::NUMBER } else { own.element() };
        if own != Type::NUMBER {
            return Ok(Value::Other(expr.apply(function), own));
        }
        self.apply(function, vec![expr], span).map(Value::Number)
    }

    /// A function that has been given the right number of arguments.
    pub(super) fn list_call(
        &mut self,
        function: ListFunction,
        given: &'a [Node],
        span: Span,
    ) -> Result<Value, Error> {
        use ListFunction as F;
        if let F::Divisors | F::PrimeFactors | F::Digits = function {
            let numbers = self.numbers(given)?;
            return Ok(Value::Other(self.apply(function, numbers, span)?, Type::exactly(1)));
        }
        let (list, own) = self.summands(&given[0], function == F::Sum)?;
        let (wanted, result) = match function {
            F::Len | F::Count => (own, Type::NUMBER),
            F::Sorted | F::Reversed | F::Distinct => (own, own),
            F::Subsets | F::Permutations => (own, own.list()),
            F::Choices => (Type::UNKNOWN.list().list(), own),
            _ => (Type::exactly(1), Type::NUMBER),
        };
        if !own.meets(wanted) {
            let help = match function {
                F::Choices => "give it lists, as in `choices([0..x] for x in a)`",
                _ => "take the tuples apart, as in `sum(x * y for (x, y) in a)`",
            };
            return Err(mismatch(&given[0], own.noun(), wanted.noun(), help));
        }
        let mut arguments = vec![list];
        for node in &given[1..] {
            arguments.push(self.like(node, own.element())?);
        }
        // Written lists are worked out as numbers.
        let is_of_numbers =
            own.depth == 1 && own.is_exact || !matches!(function, F::Count | F::Sorted);
        let expr = if is_of_numbers {
            self.apply(function, arguments, span)?
        } else {
            Expr::Apply(function, arguments)
        };
        Ok(Value::typed(expr, result))
    }

    pub(super) fn connected(&mut self, given: &'a [Node]) -> Result<Cond, Error> {
        let (edges, own) = self.alike(&given[0], Type::UNKNOWN.list().list())?;
        let vertex = own.element().element();
        let ends = [self.like(&given[1], vertex)?, self.like(&given[2], vertex)?];
        Ok(Cond::Holds(ListPredicate::Connected, [edges].into_iter().chain(ends).collect()))
    }

    /// The list that a range in curly brackets, or an expression, stands for.
    pub(super) fn listed(&mut self, values: &'a Values, span: Span) -> Result<(Expr, Type), Error> {
        match values {
            Values::List(list) => self.list(list),
            Values::Set(members) => match self.written(members, false, span)? {
                Value::Other(expr, own) => Ok((expr, own)),
                _ => Ok((Expr::list([]), Type::UNKNOWN.list())),
            },
            Values::Interval(..) | Values::From(_) => Ok(match self.range(values, false)? {
                crate::Range::Interval(low, high) => (Expr::interval(low, high), Type::exactly(1)),
                _ => (Expr::list([]), Type::exactly(1)),
            }),
        }
    }

    /// `member in values`, where the member has the type `own`.
    pub(super) fn contains(
        &mut self,
        member: Expr,
        own: Type,
        values: &'a Values,
        span: Span,
    ) -> Result<Cond, Error> {
        let (list, of_list) = self.listed(values, span)?;
        if !of_list.meets(own.list()) {
            let (sought, there) =
                (if own.depth == 0 { "a number" } else { "a tuple" }, of_list.noun());
            let fault = crate::Diagnostic::new(format!("this looks for {sought} in {there}"));
            return Err(fault
                .at(span)
                .help("write `(x, y) in a` for pairs, and `x in a` for numbers")
                .into());
        }
        self.member(member, list, own == Type::NUMBER && of_list == Type::exactly(1), span)
    }
}
