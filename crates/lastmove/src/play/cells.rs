//! The names of a board's cells: a letter for the column and a number for the row, from `a1` at
//! the top left.

/// `a` to `z`, then `aa`, `ab` and so on.
pub(crate) fn column_name(column: usize) -> String {
    let letter = char::from(b'a' + (column % 26) as u8);
    if column < 26 {
        letter.to_string()
    } else {
        format!("{}{letter}", column_name(column / 26 - 1))
    }
}

pub(super) fn names(cells: &[(usize, usize)]) -> String {
    let name = |&(row, column): &(usize, usize)| format!("{}{}", column_name(column), row + 1);
    cells.iter().map(name).collect::<Vec<_>>().join(" ")
}

/// The rows and columns of `a1 b1`, `a1,b1`, `a1-b1` or `A1B1`; `None` for any other text.
pub(super) fn parse(text: &str) -> Option<Vec<(usize, usize)>> {
    let is_gap = |c: char| c.is_whitespace() || matches!(c, ',' | '-');
    let text = text.to_ascii_lowercase();
    let (mut rest, mut cells) = (text.trim_matches(is_gap), Vec::new());
    while !rest.is_empty() {
        let (letters, after) = rest.split_at(rest.find(|c: char| !c.is_ascii_lowercase())?);
        let (digits, after) =
            after.split_at(after.find(|c: char| !c.is_ascii_digit()).unwrap_or(after.len()));
        let place =
            |n: usize, letter: u8| n.checked_mul(26)?.checked_add(usize::from(letter - b'a') + 1);
        let column = letters.bytes().try_fold(0, place)?.checked_sub(1)?;
        cells.push((digits.parse::<usize>().ok()?.checked_sub(1)?, column));
        rest = after.trim_start_matches(is_gap);
    }
    cells.sort_unstable();
    cells.dedup();
    (!cells.is_empty()).then_some(cells)
}

#[test]
fn names_are_read_back() {
    for column in [0, 25, 26, 51, 52, 701, 702, 2010] {
        assert_eq!(parse(&names(&[(0, 3), (9, column)])), Some(vec![(0, 3), (9, column)]));
    }
    assert_eq!(names(&[(1, 26)]), "aa2");
    assert_eq!(parse("B1A1"), Some(vec![(0, 0), (0, 1)]));
    for text in ["", "a", "a0", "12", "x./.o", "é1", &"z".repeat(99)] {
        assert_eq!(parse(text), None, "{text}");
    }
}
