//! Lists of positions: tables, and tuples in running text.
//!
//! A list is read as running text if a bracket in it holds a position, and as a table otherwise.
//! Nothing that looks like a position is skipped in silence.

use num_bigint::BigInt;

use crate::check::{Lowerer, Names};
use crate::input::naturals;
use crate::syntax::lex::{is_blank, lex_part};
use crate::syntax::{Node, Parser, grouped_digits};
use crate::text::{counted, is_line_break, is_minus};
use crate::{Diagnostic, Error, Span, limits};

/// Reads a list of positions, each with a number for each of `names`, and at least one.
///
/// It may be a table with commas, semicolons, tabs or spaces between the numbers, with or without
/// a header, or text such as `(1,2), (3,5) and (4,7)`. `#` starts a comment. A header that has all
/// the names says which columns to read.
pub fn parse_list(text: &str, names: &[String]) -> Result<Vec<Vec<BigInt>>, Error> {
    let width = names.len().max(1);
    let list = List { text, names, width };
    list.refuse_error_cells().map_err(|error| error.within(text))?;
    let tuples = list.tuples();
    let rows = match tuples.iter().any(|tuple| tuple.len() > 1) && width > 1 {
        true => list.prose(tuples),
        false => list.table(),
    };
    let positions = rows.and_then(|rows| limits::with_stack(text.len(), || list.positions(&rows)));
    positions.map_err(|error| error.within(text))
}

/// The places of the numbers of one position.
type Row = Vec<Span>;

struct List<'a> {
    text: &'a str,
    names: &'a [String],
    width: usize,
}

fn is_padding(c: char) -> bool {
    is_blank(c) || matches!(c, '"' | '“' | '”' | '$')
}

impl List<'_> {
    fn get(&self, span: Span) -> &str {
        &self.text[span.start..span.end]
    }

    /// The parts of `span` between separators outside round brackets, without their padding.
    /// Empty parts are left out.
    fn split(&self, span: Span, is_separator: impl Fn(char) -> bool) -> Row {
        let (mut parts, mut start, mut depth) = (Vec::new(), span.start, 0usize);
        let chars = self.get(span).char_indices().map(|(at, c)| (span.start + at, Some(c)));
        for (at, c) in chars.chain([(span.end, None)]) {
            match c {
                Some('(') => depth += 1,
                Some(')') => depth = depth.saturating_sub(1),
                Some(c) if depth > 0 || !is_separator(c) => {}
                _ => {
                    let rest = self.text[start..at].trim_start_matches(is_padding);
                    let (first, length) =
                        (at - rest.len(), rest.trim_end_matches(is_padding).len());
                    parts
                        .extend((length > 0).then_some(Span { start: first, end: first + length }));
                    start = at + c.map_or(0, char::len_utf8);
                }
            }
        }
        parts
    }

    /// Each line, without its comment.
    fn lines(&self) -> impl Iterator<Item = Span> {
        let mut next = 0;
        self.text.split_inclusive(is_line_break).map(move |line| {
            let start = next;
            next += line.len();
            Span { start, end: start + line.find('#').unwrap_or(line.len()) }
        })
    }

    /// A spreadsheet's error values start with `#`, and must not pass for comments.
    fn refuse_error_cells(&self) -> Result<(), Error> {
        const ERRORS: [&str; 6] = ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?"];
        for Span { end: start, .. } in self.lines() {
            if let Some(error) = ERRORS.iter().find(|&error| self.text[start..].starts_with(error))
            {
                let fault =
                    Diagnostic::new(format!("`{error}` is a spreadsheet's error, and no number"));
                return Err(fault.at(Span { start, end: start + error.len() }).into());
            }
        }
        Ok(())
    }

    /// The columns of the piles, and that of the outcome if there is one, where a header tells.
    fn columns(&self, header: &[Span]) -> Option<(Vec<usize>, Option<usize>)> {
        let find = |name: &str| header.iter().position(|&cell| self.get(cell) == name);
        let outcome =
            header.iter().position(|&cell| self.get(cell).eq_ignore_ascii_case("outcome"));
        let named = self.names.iter().map(|name| find(name)).collect::<Option<Vec<usize>>>();
        let piles = named.filter(|named| named.len() == self.width);
        let piles = piles.or((outcome == Some(self.width)).then(|| (0..self.width).collect()))?;
        let outcome = outcome.filter(|outcome| !piles.contains(outcome));
        Some((piles, outcome))
    }

    /// Whether this starts as a number does.
    fn is_numeric(&self, span: Span) -> bool {
        let text = self.get(span).trim_start_matches(|c| is_minus(c) || "+([{".contains(c));
        text.starts_with(|c: char| c.is_ascii_digit())
    }

    /// What each bracket holds, if that starts with a number and has no such bracket with a comma.
    fn tuples(&self) -> Vec<Row> {
        let (mut tuples, mut open) = (Vec::<(usize, Row)>::new(), Vec::new());
        for line in self.lines() {
            for (at, c) in self.get(line).char_indices().map(|(at, c)| (line.start + at, c)) {
                if "([{（".contains(c) && open.len() < limits::NESTING {
                    open.push(at + c.len_utf8());
                } else if ")]}）".contains(c)
                    && let Some(start) = open.pop()
                    && tuples.last().is_none_or(|(inner, row)| *inner < start || row.len() == 1)
                {
                    let row = self.split(Span { start, end: at }, |c| ",;，".contains(c));
                    tuples.truncate(tuples.partition_point(|(inner, _)| *inner < start));
                    if row.first().is_some_and(|&first| self.is_numeric(first)) {
                        tuples.push((start, row));
                    }
                }
            }
        }
        tuples.into_iter().map(|(_, row)| row).collect()
    }

    /// The tuples of running text. Numbers with a comma between them outside a tuple are refused,
    /// since a bracket has likely been lost.
    fn prose(&self, mut tuples: Vec<Row>) -> Result<Vec<Row>, Error> {
        tuples.retain(|tuple| tuple.len() > 1);
        for line in self.lines() {
            for (at, _) in self.get(line).match_indices([',', ';']) {
                let (before, after) = self.get(line).split_at(at);
                let at = line.start + at;
                let next = tuples.partition_point(|tuple| tuple[0].start <= at);
                let inside = next > 0 && tuples[next - 1].last().is_some_and(|last| at < last.end);
                let digit = |c: char| c.is_ascii_digit();
                if !inside
                    && before.trim_end().ends_with(digit)
                    && after[1..].trim_start().starts_with(digit)
                {
                    let fault =
                        Diagnostic::new("these numbers are not in brackets, as the others are");
                    let span = Span { start: at, end: at + 1 };
                    return Err(fault.at(span).help("write each position as `(1, 2)`").into());
                }
            }
        }
        Ok(tuples)
    }

    /// The rows of a table. With one pile, a line may have any number of positions.
    fn table(&self) -> Result<Vec<Row>, Error> {
        let (mut rows, mut header, mut letter) = (Vec::new(), None::<Row>, None);
        for line in self.lines() {
            let mut cells = self.split(line, |c| ",;\t|，".contains(c));
            if cells.len() < self.width {
                cells = self.split(line, |c| ",;|，".contains(c) || is_blank(c));
            }
            if cells.is_empty() {
                continue;
            }
            if rows.is_empty() && !cells.iter().any(|&cell| self.is_numeric(cell)) {
                header = Some(cells);
            } else if let Some(header) =
                header.as_ref().filter(|header| header.len() == cells.len())
                && let Some((piles, outcome)) = self.columns(header)
            {
                if let Some(outcome) = outcome.map(|column| cells[column])
                    && *letter.get_or_insert(self.get(outcome)) != self.get(outcome)
                {
                    let fault = Diagnostic::new("this table has positions of several outcomes");
                    return Err(fault.at(outcome).help("keep only the rows of one outcome").into());
                }
                rows.push(piles.iter().map(|&column| cells[column]).collect());
            } else if self.width == 1 {
                rows.extend(cells.into_iter().flat_map(|cell| self.singles(cell)).map(|n| vec![n]));
            } else {
                rows.push(cells);
            }
        }
        Ok(rows)
    }

    /// The numbers in one cell of a list for one pile, as in `{0`, `4 8` or `12 and 16.`.
    fn singles(&self, cell: Span) -> Row {
        if self.get(cell).contains(|c| "+*^/×·".contains(c) || is_minus(c)) {
            return vec![cell];
        }
        let end = cell.start + self.get(cell).trim_end_matches(['.', '…']).len();
        let mut words = self.split(Span { end, ..cell }, |c| is_blank(c) || "[]{}:".contains(c));
        words.retain(|&word| self.get(word).contains(|c: char| c.is_ascii_digit()));
        words
    }

    fn positions(&self, rows: &[Row]) -> Result<Vec<Vec<BigInt>>, Error> {
        let names = Names::default();
        // Plain numbers need no parsing. The expressions share one allowance of work.
        let (mut positions, mut places, mut nodes) = (Vec::new(), Vec::new(), Vec::<Node>::new());
        for row in rows {
            if row.len() != self.width {
                let (given, piles) = (counted(row.len(), "number"), counted(self.width, "pile"));
                let fault = Diagnostic::new(format!("this has {given}, but the game has {piles}"));
                let help = "put each position on a line of its own, or in brackets";
                return Err(fault.at(row[0].to(row[row.len() - 1])).help(help).into());
            }
            let mut position = Vec::with_capacity(self.width);
            for &cell in row {
                let plain = self.get(cell).parse::<u128>();
                let before = self.text[..cell.start].strip_suffix(',').unwrap_or("");
                if plain.as_ref().is_ok_and(|&n| n < 100 && cell.end - cell.start == 3)
                    && before.ends_with(|c: char| c.is_ascii_digit())
                {
                    return Err(grouped_digits(cell));
                }
                if plain.is_err() {
                    let tokens = lex_part(self.text, cell)?;
                    let mut parser = Parser::new(self.text, &tokens);
                    nodes.push(parser.expression()?);
                    parser.finish()?;
                    places.push((positions.len(), position.len()));
                }
                position.push(BigInt::from(plain.unwrap_or(0)));
            }
            positions.push(position);
        }
        let values = naturals(&mut Lowerer::for_claim(&names, &[]), &nodes)?;
        for ((row, column), value) in places.into_iter().zip(values) {
            positions[row][column] = value;
        }
        if positions.is_empty()
            && self.lines().any(|line| self.get(line).contains(char::is_numeric))
        {
            let fault = Diagnostic::new("no position was found in the list");
            return Err(fault.help("write each position as `(1, 2)`").into());
        }
        Ok(positions)
    }
}
