//! An interpreter of the SMT-LIB that is exported, on machine integers. True is 1.

use std::collections::HashMap;

#[derive(Clone, Debug)]
enum Sexp {
    Word(String),
    List(Vec<Sexp>),
}

impl Sexp {
    fn word(&self) -> &str {
        let Sexp::Word(word) = self else { panic!("{self:?} is no word") };
        word
    }

    fn list(&self) -> &[Sexp] {
        let Sexp::List(list) = self else { panic!("{self:?} is no list") };
        list
    }
}

/// The values that `exists` runs through.
const QUANTIFIED: std::ops::RangeInclusive<i64> = -2..=16;

type Values<'a> = Vec<(&'a str, i64)>;

pub struct Script {
    commands: Vec<Sexp>,
    /// The place of each definition among the commands.
    functions: HashMap<String, usize>,
}

impl Script {
    pub fn read(text: &str) -> Script {
        let mut open = vec![Vec::new()];
        for line in text.lines().filter(|line| !line.starts_with(';')) {
            for token in line.replace('(', " ( ").replace(')', " ) ").split_whitespace() {
                let finished = match token {
                    "(" => {
                        open.push(Vec::new());
                        continue;
                    }
                    ")" => Sexp::List(open.pop().unwrap()),
                    word => Sexp::Word(word.to_owned()),
                };
                open.last_mut().unwrap().push(finished);
            }
        }
        let [commands] = <[Vec<Sexp>; 1]>::try_from(open).unwrap();
        let definitions =
            commands.iter().enumerate().filter(|(_, c)| c.list()[0].word() == "define-fun");
        let functions = definitions.map(|(at, c)| (c.list()[1].word().to_owned(), at)).collect();
        Script { commands, functions }
    }

    pub fn holds(&self, name: &str, arguments: &[i64]) -> bool {
        self.call(name, arguments) == 1
    }

    fn call(&self, name: &str, arguments: &[i64]) -> i64 {
        let definition = self.commands[self.functions[name]].list();
        let parameters = definition[2].list().iter().map(|parameter| parameter.list()[0].word());
        assert_eq!(parameters.len(), arguments.len());
        self.value(&definition[4], &parameters.zip(arguments.iter().copied()).collect())
    }

    /// Whether some small values of `variables` satisfy all of `formulas`.
    fn satisfiable<'a>(
        &self,
        variables: &[&'a str],
        formulas: &[&'a Sexp],
        values: &Values<'a>,
    ) -> bool {
        let Some((first, rest)) = variables.split_first() else {
            return formulas.iter().all(|formula| self.value(formula, values) == 1);
        };
        let with = |value| [&values[..], &[(*first, value)]].concat();
        QUANTIFIED.into_iter().any(|value| self.satisfiable(rest, formulas, &with(value)))
    }

    fn value<'a>(&self, sexp: &'a Sexp, values: &Values<'a>) -> i64 {
        let (head, parts) = match sexp {
            Sexp::List(list) => (list[0].word(), &list[1..]),
            Sexp::Word(word) if word == "true" || word == "false" => {
                return (word == "true").into();
            }
            Sexp::Word(word) => {
                let named = values.iter().rev().find(|(name, _)| name == word);
                return named.map_or_else(|| word.parse::<u32>().unwrap().into(), |found| found.1);
            }
        };
        let mut each = parts.iter().map(|part| self.value(part, values));
        match head {
            "and" => return each.all(|value| value == 1).into(),
            "or" => return each.any(|value| value == 1).into(),
            "exists" => {
                let variables: Vec<_> =
                    parts[0].list().iter().map(|v| v.list()[0].word()).collect();
                return self.satisfiable(&variables, &[&parts[1]], values).into();
            }
            _ => {}
        }
        match (head, &each.collect::<Vec<_>>()[..]) {
            ("+", [a, b]) => a + b,
            ("-", [a]) => -a,
            ("-", [a, b]) => a - b,
            ("*", [a, b]) => a * b,
            ("div", [a, b]) => a.div_euclid(*b),
            ("mod", [a, b]) => a.rem_euclid(*b),
            ("abs", [a]) => a.abs(),
            ("ite", [test, yes, no]) => *if *test == 1 { yes } else { no },
            ("not", [a]) => 1 - a,
            ("=>" | "<=", [a, b]) => (a <= b).into(),
            ("=", [a, b]) => (a == b).into(),
            ("distinct", [a, b]) => (a != b).into(),
            ("<", [a, b]) => (a < b).into(),
            (">", [a, b]) => (a > b).into(),
            (">=", [a, b]) => (a >= b).into(),
            (name, arguments) => self.call(name, arguments),
        }
    }

    /// For each check, whether it has a small counterexample.
    pub fn checks(&self) -> Vec<bool> {
        let (mut variables, mut formulas, mut shared, mut answers) = (vec![], vec![], 0, vec![]);
        for command in self.commands.iter().map(Sexp::list) {
            match command[0].word() {
                "declare-const" => variables.push(command[1].word()),
                "assert" => formulas.push(&command[1]),
                "push" => shared = variables.len(),
                "check-sat" => answers.push(self.satisfiable(&variables, &formulas, &Vec::new())),
                "pop" => {
                    variables.truncate(shared);
                    formulas.clear();
                }
                other => assert!(matches!(other, "define-fun" | "set-logic"), "{other}"),
            }
        }
        answers
    }
}
