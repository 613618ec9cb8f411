//! Lists of the rule language, and the loops over them.

use lastmove_rules::{Binding, Cond, Expr, ListFunction, Loop};

use super::Language;
use super::numbers::Translator;
use super::syntax::{Code, Level};
use crate::text::identifiers;
use crate::{Result, decline};

impl Translator<'_> {
    /// Gives `[]` the type of the lists beside it.
    pub fn settle_empty(&self, all: &mut [Code]) {
        let depth = all.iter().map(|own| own.depth).max().unwrap_or(0);
        for own in all.iter_mut().filter(|own| own.text == "List()") {
            (own.text, own.depth) = (format!("{}()", self.syntax.type_of(depth)), depth);
        }
    }

    pub fn contains(&self, list: &Code, x: &Code) -> Code {
        let python = format!("{} in {}", x.at(Level::Sum), list.at(Level::Sum));
        let cpp = format!("times({}, {}) > 0", list.text, x.text);
        Code::new(self.syntax.choose(python, cpp), Level::Comparison)
    }

    /// The list of a loop, the name of its variable, and what `write` makes within it.
    fn inside<T>(
        &mut self,
        over: &Loop,
        write: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(Code, String, T)> {
        let mut list = self.value(&over.list)?;
        if let Some(lazy) =
            list.text.strip_prefix("list(range").filter(|_| list.level == Level::Atom)
        {
            list.text = format!("range{}", &lazy[..lazy.len() - 1]);
        }
        let own = if let Binding::Name(name) = &over.binding { name.clone() } else { "t".into() };
        let names = identifiers(self.slots.iter().map(|slot| &slot.0).chain([&own]));
        let name = names[names.len() - 1].clone();
        let element =
            Code { depth: list.depth.saturating_sub(1), ..list.spelt(name.clone(), Level::Atom) };
        // A claim may skip slots, or use one again that a pile of the game has.
        let outer = self.slots.clone();
        self.slots.resize(outer.len().max(over.var + 1), (own.clone(), element.clone()));
        self.slots[over.var] = (own, element);
        let result = write(self);
        self.slots = outer;
        Ok((list, name, result?))
    }

    fn lambda(&self, list: &Code, name: &str, body: &Code) -> String {
        let kind = match list.depth {
            ..=1 => "Int ".to_owned(),
            depth => format!("const {} &", self.syntax.type_of(depth - 1)),
        };
        format!("{}, [&]({kind}{name}) {{ return {}; }}", list.text, body.text)
    }

    pub fn quantified(&mut self, all: bool, over: &Loop, body: &Cond) -> Result<Code> {
        let (list, name, body) = self.inside(over, |own| own.cond(body))?;
        let python = format!("{} for {name} in {}", body.text, list.text);
        let given = self.syntax.choose(python, self.lambda(&list, &name, &body));
        Ok(Code::new(format!("{}({given})", if all { "all" } else { "any" }), Level::Atom))
    }

    pub fn join(&mut self, over: &Loop, body: &Expr) -> Result<Code> {
        let (filter, kept) = match body {
            Expr::If(test, yes, no) if no.items() == Some(&[]) => (Some(&**test), &**yes),
            body => (None, body),
        };
        let (list, name, (whole, single)) = self.inside(over, |own| {
            let single = match kept.items() {
                Some([item]) => {
                    Some((own.value(item)?, filter.map(|test| own.cond(test)).transpose()?))
                }
                _ => None,
            };
            Ok((own.value(body)?, single))
        })?;
        let text = match (self.syntax.language, single) {
            (Language::Cpp, _) => format!("each({})", self.lambda(&list, &name, &whole)),
            (_, Some((item, filter))) => {
                let filter = filter.map_or(String::new(), |test| format!(" if {}", test.text));
                format!("[{} for {name} in {}{filter}]", item.text, list.text)
            }
            (_, None) => format!("[own for {name} in {} for own in {}]", list.text, whole.text),
        };
        Ok(Code { length: list.length * whole.length, ..whole.spelt(text, Level::Atom) })
    }

    fn interval(&mut self, [low, high]: [&Expr; 2]) -> Result<Code> {
        let (s, low, high) = (self.syntax, self.real(low)?, self.real(high)?);
        let (low, high) = (self.ceil(&low), self.floor(&high));
        let python = format!("list(range({}, {}))", low.text, s.add(&high, &s.int(1)).text);
        let text = s.choose(python, format!("range({}, {})", low.text, high.text));
        let (length, is_natural) = (low.most + high.most + 1.0, low.is_natural);
        s.longest_loop.set(s.longest_loop.get().max(length));
        Ok(Code { depth: 1, length, is_natural, ..Code::among(&[low, high], text) })
    }

    pub fn apply(&mut self, function: ListFunction, given: &[Expr]) -> Result<Code> {
        use ListFunction as F;
        let s = self.syntax;
        if let (F::Interval, [low, high]) = (function, given) {
            return self.interval([low, high]);
        }
        let mut given = self.values(given)?;
        if matches!(function, F::List | F::Concat) {
            self.settle_empty(&mut given);
        }
        let Some(first) = given.first().filter(|_| function != F::List) else {
            return Ok(s.list(&given));
        };
        let (&Code { most, length, is_natural, .. }, list) = (first, &first.text);
        let same = |name: &str| first.spelt(s.call(name, &given, 0.0, true).text, Level::Atom);
        let spelt = |python: String, cpp: &str| s.choose(python, same(cpp).text);
        let element =
            |text| Code { depth: first.depth.saturating_sub(1), ..first.spelt(text, Level::Atom) };
        Ok(match function {
            F::Concat => {
                let join = |x: Code, y: Code| {
                    let python = format!("({} + {})", x.text, y.text);
                    let text = s.choose(python, format!("joined({}, {})", x.text, y.text));
                    Code { length: x.length + y.length, ..Code::among(&[x, y], text) }
                };
                given[1..].iter().cloned().fold(first.clone(), join)
            }
            F::Element => element(same("at").text),
            F::Slice => same("between"),
            F::Len => s.call("len", &given, length, true),
            F::Sum => s.call("sum", &given, most * length, is_natural),
            F::Product => {
                s.call(s.choose("math.prod", "product"), &given, most.powf(length), is_natural)
            }
            F::Nimsum => s.call("nimsum", &given, 2.0 * most, true),
            F::Mex => s.call("mex", &given, length, true),
            F::Min if first.depth == 1 => {
                element(spelt(format!("min({list}, default=0)"), "least"))
            }
            F::Max if first.depth == 1 => element(spelt(format!("max({list}, default=0)"), "most")),
            F::Gcd => {
                s.number(spelt(format!("math.gcd(*{list})"), "divisor"), Level::Atom, most, true)
            }
            F::Count => {
                let python = format!("{}.count({})", first.at(Level::Atom), given[1].text);
                s.number(spelt(python, "times"), Level::Atom, length, true)
            }
            F::Sorted => same("sorted"),
            F::Reversed => first.spelt(spelt(format!("{list}[::-1]"), "backwards"), Level::Atom),
            F::Distinct => same("distinct"),
            F::Digits => {
                let digit = s.call("digits", &given, given[1].most, true);
                Code { depth: 1, length: most.max(1.0).log2() + 1.0, ..digit }
            }
            _ => return decline(format!("it uses `{}`", function.name())),
        })
    }
}
