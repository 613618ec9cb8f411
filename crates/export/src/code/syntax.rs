//! Pieces of Python or C++, with what is known of their values.

use std::cell::Cell;

use num_bigint::BigInt;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::Language;

/// How tightly a piece binds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Level {
    Logic,
    Comparison,
    Sum,
    Product,
    Sign,
    Atom,
}

/// An integer, a truth value or a list.
#[derive(Clone)]
pub(super) struct Code {
    pub text: String,
    pub level: Level,
    pub constant: Option<BigInt>,
    /// No number in it is larger than this in size.
    pub most: f64,
    pub is_natural: bool,
    /// How many lists deep its numbers lie, and the greatest length of any of those.
    pub depth: usize,
    pub length: f64,
}

impl Code {
    pub fn new(text: String, level: Level) -> Code {
        Code { text, level, constant: None, most: 1.0, is_natural: true, depth: 0, length: 0.0 }
    }

    /// Its text, in brackets unless it binds at least so tightly.
    pub fn at(&self, level: Level) -> String {
        if self.level < level { format!("({})", self.text) } else { self.text.clone() }
    }

    pub fn is(&self, n: i8) -> bool {
        self.constant == Some(n.into())
    }

    /// Other text for a value with the same bounds.
    pub fn spelt(&self, text: String, level: Level) -> Code {
        Code { text, level, constant: None, ..*self }
    }

    /// Other text for a value within the bounds of any of these.
    pub fn among(all: &[Code], text: String) -> Code {
        let first = Code { most: 0.0, ..Code::new(text, Level::Atom) };
        all.iter().fold(first, |found, own| Code {
            most: found.most.max(own.most),
            is_natural: found.is_natural && own.is_natural,
            depth: found.depth.max(own.depth),
            length: found.length.max(own.length),
            ..found
        })
    }
}

pub(super) fn commas(all: &[Code]) -> String {
    all.iter().map(|own| own.text.as_str()).collect::<Vec<_>>().join(", ")
}

/// Writes arithmetic on integers, and notes the largest value and the longest loop.
pub(super) struct Syntax {
    pub language: Language,
    pub peak: Cell<f64>,
    pub longest_loop: Cell<f64>,
}

impl Syntax {
    pub fn new(language: Language) -> Syntax {
        Syntax { language, peak: 0.0.into(), longest_loop: 0.0.into() }
    }

    pub fn choose<T>(&self, python: T, cpp: T) -> T {
        if self.language == Language::Python { python } else { cpp }
    }

    /// Notes that a number of this size may come up.
    pub fn reach(&self, most: f64) -> f64 {
        self.peak.set(self.peak.get().max(most));
        most
    }

    pub fn number(&self, text: String, level: Level, most: f64, is_natural: bool) -> Code {
        Code { most: self.reach(most), is_natural, ..Code::new(text, level) }
    }

    pub fn call(&self, name: &str, given: &[Code], most: f64, is_natural: bool) -> Code {
        self.number(format!("{name}({})", commas(given)), Level::Atom, most, is_natural)
    }

    pub fn int(&self, n: impl Into<BigInt>) -> Code {
        let n: BigInt = n.into();
        let (most, level) = (n.abs().to_f64().unwrap_or(f64::MAX), Level::Atom);
        let text = match n.to_i64().filter(|&n| n > i64::MIN) {
            None if self.language == Language::Cpp => format!("numbers(\"{n}\")[0]"),
            _ => n.to_string(),
        };
        // Such a constant is read with at most 36 digits.
        self.reach(100.0 * most);
        let level = if n.is_negative() { Level::Sign } else { level };
        Code { constant: Some(n.clone()), ..self.number(text, level, most, !n.is_negative()) }
    }

    pub fn add(&self, x: &Code, y: &Code) -> Code {
        let text = match (&x.constant, &y.constant) {
            (Some(x), Some(y)) => return self.int(x + y),
            _ if x.is(0) => return y.clone(),
            _ if y.is(0) => return x.clone(),
            (_, Some(y)) if y.is_negative() => return self.sub(x, &self.int(-y)),
            _ => format!("{} + {}", x.at(Level::Sum), y.at(Level::Product)),
        };
        self.number(text, Level::Sum, x.most + y.most, x.is_natural && y.is_natural)
    }

    pub fn sub(&self, x: &Code, y: &Code) -> Code {
        let (text, level) = match (&x.constant, &y.constant) {
            (Some(x), Some(y)) => return self.int(x - y),
            _ if y.is(0) => return x.clone(),
            _ if x.is(0) => (format!("-{}", y.at(Level::Atom)), Level::Sign),
            _ => (format!("{} - {}", x.at(Level::Sum), y.at(Level::Product)), Level::Sum),
        };
        self.number(text, level, x.most + y.most, false)
    }

    pub fn neg(&self, x: &Code) -> Code {
        self.sub(&self.int(0), x)
    }

    pub fn mul(&self, x: &Code, y: &Code) -> Code {
        let text = match (&x.constant, &y.constant) {
            (Some(x), Some(y)) => return self.int(x * y),
            (None, Some(_)) => return self.mul(y, x),
            (Some(n), _) if n.is_zero() => return x.clone(),
            (Some(n), _) if n.is_one() => return y.clone(),
            _ if x.is(-1) => return self.neg(y),
            _ => format!("{} * {}", x.at(Level::Product), y.at(Level::Sign)),
        };
        self.number(text, Level::Product, x.most * y.most, x.is_natural && y.is_natural)
    }

    pub fn abs(&self, x: &Code) -> Code {
        match &x.constant {
            Some(n) => self.int(n.abs()),
            None if x.is_natural => x.clone(),
            None => self.call(self.choose("abs", "size_of"), std::slice::from_ref(x), x.most, true),
        }
    }

    /// An operator that rounds down in Python, and in C++ only on natural numbers.
    fn rounding(&self, [python, cpp, helper]: [&str; 3], [x, y]: [&Code; 2]) -> (String, Level) {
        let infix = |sign| format!("{} {sign} {}", x.at(Level::Product), y.at(Level::Sign));
        match self.language {
            Language::Cpp if !x.is_natural => {
                (format!("{helper}({}, {})", x.text, y.text), Level::Atom)
            }
            _ => (infix(self.choose(python, cpp)), Level::Product),
        }
    }

    /// The quotient by a positive number, rounded down.
    pub fn div(&self, x: &Code, y: &Code) -> Code {
        if y.is(1) {
            return x.clone();
        }
        let (text, level) = self.rounding(["//", "/", "floor_div"], [x, y]);
        self.reach(x.most + y.most);
        let least = if y.constant.is_some() { y.most } else { 1.0 };
        self.number(text, level, x.most / least + 1.0, x.is_natural)
    }

    pub fn rem(&self, x: &Code, y: &Code) -> Code {
        let (text, level) = self.rounding(["%", "%", "modulo"], [x, &self.abs(y)]);
        self.number(text, level, y.most, true)
    }

    pub fn compare(&self, x: &Code, sign: &str, y: &Code) -> Code {
        Code::new(format!("{} {sign} {}", x.at(Level::Sum), y.at(Level::Sum)), Level::Comparison)
    }

    pub fn truth(&self, holds: bool) -> Code {
        let words = self.choose(["False", "True"], ["false", "true"]);
        Code::new(words[usize::from(holds)].to_owned(), Level::Atom)
    }

    pub fn not(&self, x: &Code) -> Code {
        match self.language {
            Language::Python => Code::new(format!("not {}", x.at(Level::Atom)), Level::Comparison),
            Language::Cpp => Code::new(format!("!{}", x.at(Level::Atom)), Level::Comparison),
        }
    }

    /// Whether all of the parts hold, or else whether any does.
    pub fn logic(&self, all: bool, mut parts: Vec<Code>) -> Code {
        let word = self.choose([" or ", " and "], [" || ", " && "])[usize::from(all)];
        let texts: Vec<String> = parts.iter().map(|part| part.at(Level::Comparison)).collect();
        match parts.pop() {
            None => self.truth(all),
            Some(part) if parts.is_empty() => part,
            Some(_) => Code::new(texts.join(word), Level::Logic),
        }
    }

    /// `cast` is the type of the result in C++, if it needs one.
    pub fn either(&self, test: &Code, [yes, no]: [Code; 2], cast: &str) -> Code {
        let (test, a, b) = (test.at(Level::Comparison), &yes.text, &no.text);
        let text =
            self.choose(format!("({a} if {test} else {b})"), format!("{cast}({test} ? {a} : {b})"));
        Code::among(&[yes, no], text)
    }

    /// The type of a number, or of lists of them so many deep.
    pub fn type_of(&self, depth: usize) -> String {
        match (self.language, depth) {
            (_, 0) => self.choose("int", "Int").to_owned(),
            (Language::Python, _) => format!("list[{}]", self.type_of(depth - 1)),
            (Language::Cpp, 1) => "List".to_owned(),
            (Language::Cpp, _) => format!("std::vector<{}>", self.type_of(depth - 1)),
        }
    }

    pub fn list(&self, items: &[Code]) -> Code {
        let all = Code::among(items, commas(items));
        let (depth, length) = (all.depth + 1, all.length.max(items.len() as f64));
        let text = match self.language {
            Language::Python => format!("[{}]", all.text),
            Language::Cpp if items.is_empty() => format!("{}()", self.type_of(depth)),
            Language::Cpp => format!("{}{{{}}}", self.type_of(depth), all.text),
        };
        Code { text, depth, length, ..all }
    }
}
