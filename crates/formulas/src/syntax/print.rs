//! Formulas as text in the rule language, worded as a textbook would.

use super::{ABS, Atom, Formula, Notation, Surd, Term, Values};

impl Formula {
    /// The text, given a name for each pile.
    pub fn text(&self, names: &[String]) -> String {
        let text = Printer { names }.formula(self);
        let lone_quantifier = self.parts().is_empty()
            && text.starts_with("(exists ")
            && self.atoms()[0].term.is_test();
        if lone_quantifier { text[1..text.len() - 1].to_owned() } else { text }
    }
}

struct Printer<'a> {
    names: &'a [String],
}

impl Printer<'_> {
    fn formula(&self, formula: &Formula) -> String {
        match formula {
            Formula::Constant(value) => value.to_string(),
            Formula::Atom(atom) => self.atom(atom),
            Formula::Join(true, parts) => {
                parts.iter().map(|part| self.part(part)).collect::<Vec<_>>().join(" or ")
            }
            Formula::Join(false, parts) => self.conjunction(parts),
            Formula::If(parts) => {
                let [condition, yes, no] = &**parts;
                let no = if let Formula::If(_) = no { self.formula(no) } else { self.part(no) };
                format!("if {} then {} else {no}", self.part(condition), self.part(yes))
            }
        }
    }

    fn part(&self, formula: &Formula) -> String {
        let text = self.formula(formula);
        if formula.parts().is_empty() { text } else { format!("({text})") }
    }

    /// Writes equations between piles as chains: `a == b == c`.
    fn conjunction(&self, parts: &[Formula]) -> String {
        let mut chains: Vec<(usize, Vec<usize>)> = Vec::new();
        let mut texts = Vec::new();
        for part in parts {
            let Some(pair) = equated_piles(part) else {
                texts.push(self.part(part));
                continue;
            };
            match chains.iter_mut().find(|chain| pair.iter().any(|i| chain.1.contains(i))) {
                Some(chain) => chain.1.extend(pair),
                None => {
                    chains.push((texts.len(), pair.to_vec()));
                    texts.push(String::new());
                }
            }
        }
        for (place, mut piles) in chains {
            piles.sort_unstable();
            piles.dedup();
            texts[place] = piles.iter().map(|&i| &*self.names[i]).collect::<Vec<_>>().join(" == ");
        }
        texts.join(" and ")
    }

    fn atom(&self, atom: &Atom) -> String {
        let Atom { term, values, inside } = atom;
        let not = if *inside { "" } else { "not " };
        let equals = if *inside { "==" } else { "!=" };
        match (term, values) {
            _ if term.is_test() && values.contains(1) == *inside => self.term(term),
            _ if term.is_test() => format!("not {}", self.term(term)),
            (Term::Call(..), Values::Range(0, 0)) => self.comparison(unsigned(term), equals, 0),
            (Term::Call(..), Values::Range(1, i64::MAX)) if unsigned(term) != term => {
                self.comparison(unsigned(term), "!=", 0)
            }
            (Term::Mod(inner, 2), &Values::Range(low, high)) if low == high => {
                format!("{}({})", if low == 0 { "even" } else { "odd" }, self.term(unsigned(inner)))
            }
            (Term::Mod(inner, modulus), Values::Range(0, 0)) if *inside => {
                format!("{modulus} divides {}", self.term(unsigned(inner)))
            }
            (_, &Values::Range(low, high)) if low == high => self.comparison(term, equals, low),
            (_, Values::Range(i64::MIN, 0)) if term.is_natural() => {
                self.formula(&Formula::equals(term, 0))
            }
            (Term::Mod(_, modulus), &Values::Range(low, i64::MAX)) if low == modulus - 1 => {
                self.comparison(term, "==", low)
            }
            (Term::Mod(..), Values::Range(1, i64::MAX)) => self.comparison(term, "!=", 0),
            (_, &Values::Range(i64::MIN, high)) => {
                let strict = if term.is_difference() { high < 0 } else { high > 9 };
                self.comparison(term, if strict { "<" } else { "<=" }, high + i64::from(strict))
            }
            (_, &Values::Range(low, i64::MAX)) => {
                let strict = low == 1;
                self.comparison(term, if strict { ">" } else { ">=" }, low - i64::from(strict))
            }
            (_, Values::Range(low, high)) => format!("{} {not}in {low}..{high}", self.term(term)),
            (_, Values::List(list)) => {
                let list: Vec<String> = list.iter().map(i64::to_string).collect();
                format!("{} {not}in {{{}}}", self.term(term), list.join(", "))
            }
        }
    }

    /// Moves what is subtracted to the other side, and puts the simpler side first.
    fn comparison(&self, term: &Term, relation: &str, constant: i64) -> String {
        let (Term::Sum(parts, _), true) = (term, term.is_difference()) else {
            return format!("{} {relation} {constant}", self.term(term));
        };
        let side = |sign: i64| {
            let parts = parts.iter().filter(|part| part.1.signum() == sign);
            Term::sum(parts.map(|(term, factor)| (term.clone(), factor * sign)), 0)
        };
        let (mut left, mut right, mut constant) = (side(1), side(-1), constant);
        let mut relation = relation.to_owned();
        let rounded = |side: &Term| matches!(side, Term::Scaled(..));
        if right.cost() + 4 < left.cost()
            || (rounded(&left) && !rounded(&right))
            || (relation == "=="
                && constant < 0
                && right.cost() <= left.cost() + 4
                && rounded(&left) >= rounded(&right))
        {
            (left, right, constant) = (right, left, -constant);
            relation = relation.replace('<', "_").replace('>', "<").replace('_', ">");
        }
        let right = match (&right, &*relation, constant) {
            // An integer is at most a number exactly when it is at most its floor.
            (Term::Scaled(term, surd), "<=" | ">", 0) => self.product(term, *surd),
            _ => self.term(&right.plus(constant)),
        };
        format!("{} {relation} {right}", self.term(&left))
    }

    fn product(&self, term: &Term, surd: Surd) -> String {
        let surd = if surd.is_sum() { format!("({surd})") } else { surd.to_string() };
        format!("{} * {surd}", self.factor(term))
    }

    fn term(&self, term: &Term) -> String {
        match term {
            Term::Pile(i) => self.names[*i].clone(),
            Term::Sum(parts, constant) => self.sum(parts, *constant),
            Term::Mod(term, modulus) => format!("{} % {modulus}", self.factor(term)),
            Term::Quotient(term, divisor) => format!("floor({}/{divisor})", self.factor(term)),
            Term::Scaled(term, surd) => format!("floor({})", self.product(term, *surd)),
            Term::Call(function, arguments) => match function.notation {
                Notation::Call => {
                    let texts: Vec<String> = arguments.iter().map(|a| self.term(a)).collect();
                    format!("{}({})", function.name, texts.join(", "))
                }
                Notation::Infix => {
                    let operand = |term: &Term| match term {
                        Term::Mod(..) => self.term(term),
                        _ => self.factor(term),
                    };
                    let texts: Vec<String> = arguments.iter().map(operand).collect();
                    texts.join(&format!(" {} ", function.name))
                }
                Notation::Pattern => self.pattern(function.name, arguments),
            },
            Term::Indicator(formula) => format!("(if {} then 1 else 0)", self.formula(formula)),
        }
    }

    /// Fills in a [`Notation::Pattern`]. Its bound variable is named unlike any pile.
    fn pattern(&self, pattern: &str, arguments: &[Term]) -> String {
        let mut variable = "k".to_owned();
        while self.names.contains(&variable) {
            variable.push('k');
        }
        let mut text = String::new();
        let mut letters = pattern.chars();
        while let Some(letter) = letters.next() {
            if letter == '{' || letter == '[' {
                let index = letters.next().and_then(|digit| digit.to_digit(10)).unwrap_or(0);
                let argument = &arguments[index as usize];
                text += &if letter == '{' { self.term(argument) } else { self.factor(argument) };
                letters.next();
            } else if letter == '@' {
                let index = letters.next().and_then(|digit| digit.to_digit(10)).unwrap_or(0);
                if arguments[index as usize] != Term::int(1) {
                    text += &self.factor(&arguments[index as usize]);
                }
            } else if letter == '$' {
                text += &variable;
            } else {
                text.push(letter);
            }
        }
        text
    }

    fn sum(&self, parts: &[(Term, i64)], constant: i64) -> String {
        let mut signed: Vec<(bool, String)> = Vec::new();
        for (term, factor) in parts {
            let text = match (factor.abs(), term) {
                (1, Term::Call(function, _)) if matches!(function.notation, Notation::Infix) => {
                    self.factor(term)
                }
                (1, _) => self.term(term),
                (factor, Term::Pile(_)) => format!("{factor}{}", self.term(term)),
                (factor, _) => format!("{factor} * {}", self.factor(term)),
            };
            signed.push((*factor < 0, text));
        }
        if constant != 0 || parts.is_empty() {
            signed.push((constant < 0, constant.unsigned_abs().to_string()));
        }
        if let Some(first) = signed.iter().position(|part| !part.0) {
            signed[..=first].rotate_right(1);
        }
        let mut text = String::new();
        for (negative, part) in signed {
            text += match (text.is_empty(), negative) {
                (true, false) => "",
                (true, true) => "0 - ",
                (false, false) => " + ",
                (false, true) => " - ",
            };
            text += &part;
        }
        text
    }

    /// The term, in brackets if it is compound.
    fn factor(&self, term: &Term) -> String {
        let compound = match term {
            Term::Sum(parts, constant) => !parts.is_empty() || *constant < 0,
            Term::Mod(..) => true,
            Term::Call(function, _) => !matches!(function.notation, Notation::Call),
            _ => false,
        };
        if compound { format!("({})", self.term(term)) } else { self.term(term) }
    }
}

/// The term without an outer `abs`.
fn unsigned(term: &Term) -> &Term {
    match term {
        Term::Call(function, arguments) if **function == ABS => &arguments[0],
        _ => term,
    }
}

/// The two piles that a formula says are equal, if it says just that.
fn equated_piles(formula: &Formula) -> Option<[usize; 2]> {
    match formula {
        Formula::Atom(Atom {
            term: Term::Sum(parts, 0),
            values: Values::Range(0, 0),
            inside: true,
        }) => match parts[..] {
            [(Term::Pile(i), 1), (Term::Pile(j), -1)] => Some([i, j]),
            _ => None,
        },
        _ => None,
    }
}
