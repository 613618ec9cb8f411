//! How the printer writes lists.

use super::{Binding, ListFunction, ListPredicate, Loop};
use crate::{Cond, Expr, Printer};

impl Printer {
    /// The printer inside `over`, and the variable as it is written there.
    pub fn inside(&self, over: &Loop) -> (Printer, String) {
        let mut inner = self.clone();
        inner.names.resize(over.var + 1, String::new());
        let written = inner.introduce(&over.binding, Expr::Var(over.var));
        inner.names[over.var].clone_from(&written);
        (inner, written)
    }

    fn introduce(&mut self, binding: &Binding, value: Expr) -> String {
        match binding {
            Binding::Name(name) => {
                let name = self.unused(name);
                match value {
                    Expr::Var(var) => self.names[var] = name.clone(),
                    member => self.members.push((member, name.clone())),
                }
                name
            }
            Binding::Tuple(members) => {
                let member =
                    |(own, place): (_, usize)| self.introduce(own, value.clone().at(place));
                format!("({})", members.iter().zip(1..).map(member).collect::<Vec<_>>().join(", "))
            }
        }
    }

    /// What a loop runs through.
    pub fn domain(&self, list: &Expr) -> String {
        match list {
            Expr::Apply(ListFunction::Interval, ends) => self.span(ends),
            _ => self.operand(list),
        }
    }

    fn span(&self, ends: &[Expr]) -> String {
        ends.iter().map(|end| self.end(end)).collect::<Vec<_>>().join("..")
    }

    /// What stands between the brackets of a list that has them.
    fn contents(&self, list: &Expr) -> Option<String> {
        Some(match list {
            Expr::Apply(ListFunction::Interval, ends) => self.span(ends),
            Expr::Apply(ListFunction::List | ListFunction::Concat, _) => self.items(list),
            Expr::Join(..) => {
                let (mut inner, mut body, mut loops) = (self.clone(), list, Vec::new());
                while let Expr::Join(over, next) = body {
                    let (domain, variable) = (inner.domain(&over.list), inner.inside(over));
                    loops.push(format!("{} {} {domain}", variable.1, self.either("in", "∈")));
                    (inner, body) = (variable.0, next);
                }
                let mut filter = String::new();
                if let Expr::If(test, yes, no) = body
                    && no.items() == Some(&[])
                {
                    (filter, body) = (format!(" if {}", inner.cond(test)), yes);
                }
                let item = match body.items() {
                    Some([item]) => inner.element(item),
                    _ => format!("*{}", inner.primary(body)),
                };
                format!("{item} for {}{filter}", loops.join(", "))
            }
            _ => return None,
        })
    }

    /// An element of a list. One that is itself written out is a tuple.
    pub fn element(&self, element: &Expr) -> String {
        match element.items() {
            Some(members @ [_, _, ..]) => format!("({})", self.list(members)),
            _ => self.operand(element),
        }
    }

    /// The elements of a list as they stand on the right of an arrow: `x, *a, 1..n`.
    pub fn items(&self, list: &Expr) -> String {
        let items: Vec<String> = match list {
            Expr::Apply(ListFunction::List, all) => {
                all.iter().map(|own| self.element(own)).collect()
            }
            Expr::Apply(ListFunction::Concat, all) => {
                all.iter().map(|own| self.items(own)).collect()
            }
            Expr::Apply(ListFunction::Interval, ends) => vec![self.span(ends)],
            _ => vec![format!("*{}", self.primary(list))],
        };
        items.into_iter().filter(|item| !item.is_empty()).collect::<Vec<_>>().join(", ")
    }

    /// An [`Expr::Apply`] or an [`Expr::Join`]. Each holds together as a name does.
    pub(crate) fn of_lists(&self, expr: &Expr) -> String {
        if let Some((_, name)) = self.members.iter().rfind(|member| member.0 == *expr) {
            return name.clone();
        }
        let Expr::Apply(function, given) = expr else {
            return format!("[{}]", self.contents(expr).unwrap_or_default());
        };
        let name = self.built_in(function.name());
        match (function, &given[..], self.contents(expr)) {
            (.., Some(contents)) => format!("[{contents}]"),
            (ListFunction::Element, [list, place], _) => {
                format!("{}[{}]", self.primary(list), self.operand(place))
            }
            (ListFunction::Slice, [list, ends @ ..], _) => {
                format!("{}[{}]", self.primary(list), self.span(ends))
            }
            (_, [list @ Expr::Join(_, body)], _) if has_one_item(body) => {
                format!("{name}({})", self.contents(list).unwrap_or_default())
            }
            _ => format!("{name}({})", self.list(given)),
        }
    }

    pub(crate) fn predicate(
        &self,
        predicate: ListPredicate,
        given: &[Expr],
        holds: bool,
    ) -> String {
        match (predicate, given) {
            (ListPredicate::Member, [member, list]) => {
                let sign =
                    if holds { self.either("in", "∈") } else { self.either("not in", "∉") };
                format!("{} {sign} {}", self.element(member), self.operand(list))
            }
            _ if !holds => format!("not ({})", self.predicate(predicate, given, true)),
            (ListPredicate::Compare(comparison), [x, y]) => {
                format!("{} {} {}", self.operand(x), self.sign(comparison), self.operand(y))
            }
            _ => format!("{}({})", self.built_in("connected"), self.list(given)),
        }
    }

    pub(crate) fn over(&self, all: bool, over: &Loop, body: &Cond) -> String {
        let ((inner, variable), word) = (self.inside(over), if all { "forall" } else { "exists" });
        match over.list.items() {
            Some([only]) => {
                format!("let {variable} = {}: {}", self.operand(only), inner.cond(body))
            }
            _ => format!("{word} {variable} in {}: {}", self.domain(&over.list), inner.cond(body)),
        }
    }
}

/// Whether the body of a comprehension is written without a `*`.
fn has_one_item(body: &Expr) -> bool {
    match body {
        Expr::Join(_, inner) => has_one_item(inner),
        Expr::If(_, yes, no) => no.items() == Some(&[]) && matches!(yes.items(), Some([_])),
        _ => matches!(body.items(), Some([_])),
    }
}
