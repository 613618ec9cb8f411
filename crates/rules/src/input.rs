//! Texts apart from the rules: claims, numbers and positions.

use num_bigint::BigInt;
use num_traits::Signed;

use crate::check::{Lowerer, Names};
use crate::syntax::lex::{Class, Token, lex, lex_part};
use crate::syntax::{Node, Parser};
use crate::{Cond, Diagnostic, Error, Expr, Game, Shape, Span, limits};

/// Parses all of `text` as one expression, and passes it to `check`.
fn read<T: Send>(
    text: &str,
    names: &Names,
    check: impl Fn(&Names, &Node) -> Result<T, Error> + Sync,
) -> Result<T, Error> {
    let checked = limits::with_stack(text.len() + names.length(), || {
        check(names, &expression(text, &lex(text)?)?)
    });
    checked.map_err(|error| error.within(text))
}

fn expression(text: &str, tokens: &[Token<'_>]) -> Result<Node, Error> {
    let mut parser = Parser::new(text, tokens);
    let node = parser.expression()?;
    parser.finish().map(|()| node)
}

impl Game {
    fn variables(&self) -> Vec<String> {
        [&self.names.piles[..], &self.lifted].concat()
    }

    fn read<T: Send>(
        &self,
        names: &[String],
        text: &str,
        lower: impl for<'a> Fn(&mut Lowerer<'a>, &'a Node) -> Result<T, Error> + Sync,
    ) -> Result<T, Error> {
        let varied = if self.board().is_some() { names } else { &self.lifted };
        read(text, &self.names, |known, node| {
            lower(&mut Lowerer::for_claim(known, names, varied), node)
        })
    }

    /// Reads a condition on the piles, the heap or the board. It may use the game's parameters
    /// and defines, and quantifiers without an upper end.
    pub fn parse_claim(&self, text: &str) -> Result<Cond, Error> {
        self.parse_claim_over(&self.variables(), text)
    }

    /// Like [`Game::parse_claim`], but `names` take the first slots in place of the piles. They
    /// hide parameters and defines of the same name. On a board, such a name is the parameter
    /// itself, and defines and other parameters follow it.
    pub fn parse_claim_over(&self, names: &[String], text: &str) -> Result<Cond, Error> {
        self.read(names, text, |lowerer, node| lowerer.condition(node))
    }

    /// Reads a condition on some parameters, which defines and other parameters follow.
    pub fn parse_claim_for(&self, parameters: &[String], text: &str) -> Result<Cond, Error> {
        read(text, &self.names, |known, node| {
            Lowerer::for_claim(known, parameters, parameters).condition(node)
        })
    }

    /// Reads a condition on the variables of the start.
    pub fn parse_start_claim(&self, text: &str) -> Result<Cond, Error> {
        let binders = self.start().into_iter().flat_map(|start| &start.binders);
        let names: Vec<String> = binders.map(|binder| binder.name.clone()).collect();
        let depths =
            self.lists().into_iter().flat_map(|lists| &lists.start_shapes).map(Shape::depth);
        let depths: Vec<usize> = depths.collect();
        read(text, &self.names, |known, node| {
            Lowerer::for_typed_claim(known, &names, &depths, &self.lifted).condition(node)
        })
    }

    fn read_typed<T: Send>(
        &self,
        (names, shapes): (&[String], &[Shape]),
        text: &str,
        lower: impl for<'a> Fn(&mut Lowerer<'a>, &'a Node) -> Result<T, Error> + Sync,
    ) -> Result<T, Error> {
        let depths: Vec<usize> = shapes.iter().map(Shape::depth).collect();
        let checked = limits::with_stack(text.len() + self.names.length(), || {
            let node = expression(text, &lex(text)?)?;
            lower(&mut Lowerer::for_typed_claim(&self.names, names, &depths, &self.lifted), &node)
        });
        checked.map_err(|error| error.within(text))
    }

    /// Reads a condition on variables that may be lists or tuples.
    pub fn parse_typed_claim(
        &self,
        variables: (&[String], &[Shape]),
        text: &str,
    ) -> Result<Cond, Error> {
        self.read_typed(variables, text, |lowerer, node| lowerer.condition(node))
    }

    /// The same for an expression, whose value may be a list or a tuple too.
    pub fn parse_typed_expr(
        &self,
        variables: (&[String], &[Shape]),
        text: &str,
    ) -> Result<Expr, Error> {
        self.read_typed(variables, text, |lowerer, node| Ok(lowerer.expr(node)?.0))
    }

    /// Likely slips in a claim over `names`. One that cannot be read has none.
    pub fn claim_warnings(&self, names: &[String], text: &str) -> Vec<Diagnostic> {
        let slips = self.read(names, text, |lowerer, node| {
            lowerer.condition(node).map(|_| std::mem::take(&mut lowerer.slips))
        });
        let within = |slip| Diagnostic { text: Some(text.to_owned()), ..slip };
        slips.into_iter().flatten().map(within).collect()
    }

    /// Reads an expression whose value is a number, with the names of [`Game::parse_claim`].
    pub fn parse_expr(&self, text: &str) -> Result<Expr, Error> {
        self.parse_expr_over(&self.variables(), text)
    }

    /// The same with the names of [`Game::parse_claim_over`].
    pub fn parse_expr_over(&self, names: &[String], text: &str) -> Result<Expr, Error> {
        self.read(names, text, |lowerer, node| lowerer.number(node))
    }
}

/// Reads a condition on `names`, apart from any game.
pub fn parse_condition(names: &[String], text: &str) -> Result<Cond, Error> {
    read(text, &Names::default(), |none, node| Lowerer::for_claim(none, names, &[]).condition(node))
}

/// Reads an integer, which may be an expression such as `10^100`.
pub fn parse_number(text: &str) -> Result<BigInt, Error> {
    read(text, &Names::default(), |none, node| Lowerer::for_claim(none, &[], &[]).integer(node))
}

/// Reads natural numbers with commas or else spaces between them: `9,12`, `(9, 12)`, `[9, 12]`,
/// `9 12` or `10^100,3`.
pub fn parse_position(text: &str) -> Result<Vec<BigInt>, Error> {
    let position = limits::with_stack(text.len(), || {
        let mut tokens = lex(text)?;
        if let [first, inner @ .., last] = &tokens[..]
            && first.is("[")
            && last.is("]")
        {
            tokens = inner.to_vec();
        }
        let tokens = with_commas(text, tokens);
        let mut parser = Parser::new(text, &tokens);
        let nodes = parser.tuple()?;
        parser.finish()?;
        naturals(&nodes)
    });
    position.map_err(|error| error.within(text))
}

/// The tokens of a position, as if it had been typed with commas.
pub(crate) fn with_commas<'a>(text: &str, tokens: Vec<Token<'a>>) -> Vec<Token<'a>> {
    if tokens.iter().any(|token| token.is(",")) {
        return tokens;
    }
    let mut spelt: Vec<Token<'a>> = Vec::new();
    for token in tokens {
        let comma = |span| Token { class: Class::Symbol(","), text: ",", span, starts_line: false };
        if let Some(last) = spelt.last()
            && token.class == Class::Number
            && (matches!(last.class, Class::Number | Class::Exponent) || last.is(")"))
        {
            let gap = Span { start: last.span.end, end: token.span.start };
            // Typesetters put other spaces between the groups of digits of one number.
            let spaces = &text[gap.start..gap.end];
            if !spaces.is_empty() && (spaces.is_ascii() || token.text.len() != 3) {
                spelt.push(comma(gap));
            }
        }
        spelt.push(if token.is(";") { comma(token.span) } else { token });
    }
    spelt
}

/// Reads the natural number at each of `places` in `text`. They share one allowance of work.
pub fn parse_naturals(text: &str, places: &[Span]) -> Result<Vec<BigInt>, Error> {
    let parse = |&place: &Span| expression(text, &lex_part(text, place)?);
    let values = limits::with_stack(text.len(), || {
        naturals(&places.iter().map(parse).collect::<Result<Vec<Node>, Error>>()?)
    });
    values.map_err(|error| error.within(text))
}

fn naturals(nodes: &[Node]) -> Result<Vec<BigInt>, Error> {
    let none = Names::default();
    let mut lowerer = Lowerer::for_claim(&none, &[], &[]);
    let natural = |node| match lowerer.integer(node)? {
        value if value.is_negative() => {
            let Node { span, .. } = node;
            Err(Diagnostic::new("a position cannot have a negative number").at(*span).into())
        }
        value => Ok(value),
    };
    nodes.iter().map(natural).collect()
}
