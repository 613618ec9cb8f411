//! What the tests share.

use lastmove_rules::{Budget, Error, Fate, Game, Player};
use lastmove_tables::{Cell, Options, Table, reference};

pub fn game(text: &str) -> Game {
    Game::parse(text).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

/// A file under `games/`.
pub fn read(path: &str) -> String {
    std::fs::read_to_string(format!("{}/../../games/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// The cells of a box, in lexicographic order.
pub fn cells(max: &[u64]) -> Vec<Vec<u64>> {
    max.iter().fold(vec![vec![]], |cells, &max| {
        let longer = |cell: &Vec<u64>, pile| [&cell[..], &[pile]].concat();
        cells.iter().flat_map(|cell| (0..=max).map(move |pile| longer(cell, pile))).collect()
    })
}

/// The options with some switches changed, and the sieve in use on the smallest box.
pub fn options(change: impl FnOnce(&mut Options)) -> Options {
    let mut options = Options::default();
    options.small = 0;
    change(&mut options);
    options
}

/// Every fast path on, and then each one off.
pub fn settings() -> Vec<Options> {
    vec![
        options(|_| {}),
        options(|o| o.vectors = false),
        options(|o| o.rays = false),
        options(|o| o.simd = false),
        options(|o| o.sieve = false),
        options(|o| (o.sieve, o.narrowing) = (false, false)),
        options(|o| (o.sieve, o.divisors) = (false, false)),
        options(|o| (o.sieve, o.words) = (false, false)),
        options(|o| (o.sieve, o.dense) = (false, false)),
        compiled(|_| {}),
    ]
}

/// The dense engine, with its rules compiled from the start.
pub fn compiled(change: impl FnOnce(&mut Options)) -> Options {
    options(|o| {
        (o.sieve, o.compile_after) = (false, Some(0));
        change(o);
    })
}

pub fn listed(table: &Table, mover: Player, fate: Fate) -> Vec<Vec<u64>> {
    let mut positions = Vec::new();
    table.each(mover, fate, &mut |position| positions.push(position.to_vec()));
    positions
}

/// Holds `table` against `truth`, on every cell that both settle. If `truth` settles them all,
/// so must `table`.
pub fn compare(table: &Table, truth: &Table, context: &str) {
    assert!(table.is_settled() || !truth.is_settled(), "unsettled\n{context}");
    for mover in Player::BOTH {
        let mut losses = Vec::new();
        for cell in cells(truth.max()) {
            let (found, expected) = (table.cell(&cell, mover), truth.cell(&cell, mover));
            let doubt = [found, expected].contains(&Cell::Unsettled);
            assert!(doubt || found == expected, "{cell:?}: {found:?}, not {expected:?}\n{context}");
            losses.extend((found == Cell::Settled(Fate::Loss)).then_some(cell));
        }
        assert_eq!(listed(table, mover, Fate::Loss), losses, "{context}");
    }
}

/// Holds each of `settings` against the reference solver, errors included, and gives its result.
pub fn check(text: &str, max: &[u64], settings: &[Options]) -> Result<Table, Error> {
    let game = game(text);
    let truth = reference::solve(&game, max, &Budget::default());
    for (i, options) in settings.iter().enumerate() {
        let context = format!("{text}\nto {max:?} with {options:?}");
        let budget = Budget::default().with_threads(1 + i % 2);
        match (Table::compute(&game, max, options, &budget), &truth) {
            (Ok(table), Ok(truth)) => compare(&table, truth, &context),
            (table, _) => assert_eq!(table.as_ref().err(), truth.as_ref().err(), "{context}"),
        }
    }
    truth
}
