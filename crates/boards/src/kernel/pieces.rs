//! The compiled kernel, for local rules with a few symbols in which a move changes all that it reads.
//!
//! A part is a word for each symbol. For each width, finding the live placements and the parts that
//! they join is compiled to shifts and masks. It gives the parts that the general kernel gives, which
//! does the work until compiling pays, and wherever a part does not fit in a word.

use std::collections::BTreeMap;
use std::sync::Arc;

use lastmove_jit::{Code, Emitter, Variable, Width, Word};
use lastmove_rules::Comparison::{Eq, Ne};
use lastmove_rules::Player;

use super::store::{INLINE_BITS, Part};
use super::tiles::{Crop, transposed};
use super::{Moves, Term, ones};
use crate::ruleset::{Compiled, Rewrite, Ruleset};

/// The most symbols, and the most rewrites.
const SYMBOLS: usize = 3;
const REWRITES: usize = 64;

/// For each symbol, the cells that hold it.
type Planes = [u64; SYMBOLS];

/// A rewrite on a board of a given width.
#[derive(Debug)]
struct Placed {
    /// The cells where it may start without running over the right edge.
    anchors: u64,
    /// For each of its cells: the offset, and the symbols that it reads and writes, from 1.
    cells: Vec<(u32, usize, usize)>,
    movers: [bool; 2],
}

#[derive(Debug)]
struct Layout {
    rewrites: Vec<Placed>,
    /// Given the planes, it writes after them each part's cells and its mobility, and gives their number.
    split: Code,
}

#[derive(Debug)]
pub(super) struct Pieces {
    rules: Arc<Compiled>,
    /// The bits in a cell's code.
    width: u32,
    /// For each turn, whether it negates the game, if it is a symmetry of the rules.
    turns: [Option<bool>; 8],
    colours: Option<[usize; 2]>,
    /// For each width: how many more parts are left to the general kernel, and then the layout.
    layouts: Vec<(u32, Option<Layout>)>,
    words: Vec<i64>,
}

impl Pieces {
    /// `None` unless the rules, which must split, are of this kind.
    pub fn new(ruleset: &Ruleset, width: usize, warm_up: u32) -> Option<Pieces> {
        let rules = ruleset.compiled.clone()?;
        let mut cells = rules.rewrites.iter().flat_map(|rewrite| &rewrite.stencil.cells);
        let is_suited = rules.alphabet.last() <= SYMBOLS
            && rules.forbidden.as_ref()?.is_empty()
            && rules.rewrites.len() <= REWRITES
            && cells
                .all(|cell| cell.read != 0 && cell.write.is_some_and(|symbol| symbol != cell.read));
        let layouts = (0..INLINE_BITS).map(|_| (warm_up.saturating_add(1), None)).collect();
        let (turns, colours, words) =
            (ruleset.turns(), ruleset.colours, vec![0; SYMBOLS + 3 * INLINE_BITS]);
        is_suited.then_some(Pieces { rules, width: width as u32, turns, colours, layouts, words })
    }

    /// Adds the moves of `player` in the part with these bits. Nothing if it is left to the general kernel.
    #[allow(unsafe_code)]
    pub fn moves(
        &mut self,
        (bits, columns): (u64, usize),
        player: Player,
        moves: &mut Moves,
    ) -> Option<()> {
        let (wait, layout) = &mut self.layouts[columns];
        if *wait == 1 {
            *layout = Layout::new(&self.rules, columns);
        }
        *wait = wait.saturating_sub(1);
        let (layout, cells) = (self.layouts[columns].1.as_ref()?, bits.ilog2() / self.width);
        let [low, high] = [0, 1].map(|bit| {
            if bit < self.width { bits >> (bit * cells) & ((1 << cells) - 1) } else { 0 }
        });
        let planes: Planes = [low & !high, high & !low, low & high];
        for rewrite in layout.rewrites.iter().filter(|own| own.movers[player as usize]) {
            for start in ones(
                rewrite
                    .cells
                    .iter()
                    .fold(rewrite.anchors, |all, cell| all & planes[cell.1 - 1] >> cell.0),
            ) {
                let mut next = planes;
                for &(offset, read, write) in &rewrite.cells {
                    next[read - 1] ^= 1 << (start + offset);
                    next.get_mut(write.wrapping_sub(1))
                        .into_iter()
                        .for_each(|own| *own |= 1 << (start + offset));
                }
                self.words.iter_mut().zip(next).for_each(|(word, plane)| *word = plane as i64);
                // SAFETY: the planes have fewer than `INLINE_BITS` cells, and so at most that many parts.
                let count = unsafe { layout.split.run(&mut self.words) };
                for part in self.words[SYMBOLS..].chunks(3).take(count as usize) {
                    let (cells, mobility) = (part[0] as u64, [part[1] as u32, part[2] as u32]);
                    let (part, is_own_negative) =
                        self.pack(next.map(|plane| plane & cells), columns as u32);
                    moves.terms.push(Term {
                        part,
                        cells: cells.count_ones(),
                        mobility,
                        is_own_negative,
                    });
                }
                moves.close();
            }
        }
        Some(())
    }

    /// Crops a part, and picks its image as the store does. The flag says if it is its own negative.
    #[inline]
    fn pack(&self, planes: Planes, stride: u32) -> (Part, bool) {
        let crop = Crop::new(planes.iter().fold(0, |all, plane| all | plane), stride);
        let (rows, columns, count) = (crop.rows, crop.columns, self.rules.alphabet.last());
        let transposes = self.turns[4..].iter().any(Option::is_some);
        // The least image that does not negate the game, and the least that does.
        let (mut least, mut width, area) = ([u64::MAX; 2], columns, rows * columns);
        for is_turned in [false, true] {
            if if is_turned { !transposes || rows < columns } else { transposes && rows > columns }
            {
                continue;
            }
            let size = if is_turned { (columns, rows) } else { (rows, columns) };
            let mut images = [[0; SYMBOLS]; 4];
            for (symbol, &plane) in planes.iter().enumerate().take(count) {
                let plane = if is_turned {
                    transposed(crop.of(plane), rows, columns)
                } else {
                    crop.of(plane)
                };
                images
                    .iter_mut()
                    .zip(super::tiles::images(plane, size))
                    .for_each(|(all, own)| all[symbol] = own);
            }
            for (mut image, turn) in
                images.into_iter().zip(&self.turns[4 * usize::from(is_turned)..])
            {
                let Some(negates) = turn.map(usize::from) else { continue };
                let code = |[x, y, z]: Planes| x | z | (y | z) << area;
                least[negates] = least[negates].min(code(image));
                if let Some([x, y]) = self.colours {
                    image.swap(x - 1, y - 1);
                    least[1 - negates] = least[1 - negates].min(code(image));
                }
            }
            width = size.1;
        }
        let part = Part::inline(least[0].min(least[1]) | 1 << (area * self.width), width as usize);
        (part.negated_if(least[1] < least[0]), least[0] == least[1])
    }
}

impl Layout {
    fn new(rules: &Compiled, columns: usize) -> Option<Layout> {
        let place = |Rewrite { stencil, movers, .. }: &Rewrite| {
            let fits = (0..INLINE_BITS).filter(|cell| cell % columns + stencil.columns <= columns);
            let cell = |cell: &crate::ruleset::Cell| {
                ((cell.row * columns + cell.column) as u32, cell.read, cell.write.unwrap_or(0))
            };
            Placed {
                anchors: fits.fold(0, |all, cell| all | 1 << cell),
                cells: stencil.cells.iter().map(cell).collect(),
                movers: *movers,
            }
        };
        let is_small = |own: &&Rewrite| {
            own.stencil.columns <= columns && own.stencil.rows * columns < INLINE_BITS
        };
        let rewrites: Vec<Placed> = rules.rewrites.iter().filter(is_small).map(place).collect();
        let mut emitter = Emitter::default();
        let live = live(&mut emitter, &rewrites);
        split(&mut emitter, &rewrites, &live);
        Some(Layout { rewrites, split: emitter.finish()? })
    }
}

/// Writes the search for the cells where each rewrite may ever start, as a least fixed point.
fn live(emitter: &mut Emitter, rewrites: &[Placed]) -> Vec<Word> {
    let possible: [Variable; SYMBOLS] = std::array::from_fn(|symbol| {
        let plane = emitter.load(emitter.argument(), symbol as i64, Width::Full);
        emitter.variable(plane)
    });
    let again = emitter.label();
    emitter.place(again);
    let before = possible.map(|plane| emitter.get(plane));
    let (mut planes, mut live) = (before, Vec::new());
    for rewrite in rewrites {
        let starts = rewrite.cells.iter().fold(
            (rewrite.anchors as i64).into(),
            |all, &(offset, read, _)| {
                let there = emitter.shift(planes[read - 1], -(offset as i32));
                emitter.and(there, all)
            },
        );
        for &(offset, _, write) in rewrite.cells.iter().filter(|cell| cell.2 > 0) {
            let written = emitter.shift(starts, offset as i32);
            planes[write - 1] = emitter.or(planes[write - 1], written);
        }
        live.push(starts);
    }
    let mut growth = 0.into();
    for ((variable, before), after) in possible.into_iter().zip(before).zip(planes) {
        let more = emitter.xor(before, after);
        growth = emitter.or(growth, more);
        emitter.set(variable, after);
    }
    emitter.branch(growth, Ne, 0, again);
    live
}

/// Writes the flood fill of each part.
fn split(emitter: &mut Emitter, rewrites: &[Placed], live: &[Word]) {
    // For each distance, the cells that share a placement with the cell that far on.
    let (mut links, mut changing): (BTreeMap<i32, Word>, Word) = (BTreeMap::new(), 0.into());
    for (rewrite, &starts) in rewrites.iter().zip(live) {
        for (index, cell) in rewrite.cells.iter().enumerate() {
            let covered = emitter.shift(starts, cell.0 as i32);
            changing = emitter.or(changing, covered);
            if let Some(next) = rewrite.cells.get(index + 1) {
                let link = links.entry((next.0 - cell.0) as i32).or_insert(0.into());
                *link = emitter.or(*link, covered);
            }
        }
    }
    let (rest, count) = (emitter.variable(changing), emitter.variable(0));
    let [next_part, grow, end] = [(); 3].map(|()| emitter.label());
    emitter.place(next_part);
    let (left, found) = (emitter.get(rest), emitter.get(count));
    emitter.branch(left, Eq, 0, end);
    let negated = emitter.add_product(0.into(), left, -1);
    let seed = emitter.and(left, negated);
    let part = emitter.variable(seed);
    emitter.place(grow);
    let smaller = emitter.get(part);
    let cells = links.iter().fold(smaller, |cells, (&distance, &link)| {
        let (from, back) = (emitter.and(cells, link), emitter.shift(cells, -distance));
        let (ahead, behind) = (emitter.shift(from, distance), emitter.and(back, link));
        let more = emitter.or(ahead, behind);
        emitter.or(cells, more)
    });
    emitter.set(part, cells);
    emitter.branch(cells, Ne, smaller, grow);
    let mut record = [cells, 0.into(), 0.into()];
    for (rewrite, &starts) in rewrites.iter().zip(live) {
        let firsts = emitter.shift(cells, -(rewrite.cells[0].0 as i32));
        let own = emitter.and(firsts, starts);
        let placements = emitter.popcount(own);
        for side in (0..2).filter(|&side| rewrite.movers[side]) {
            record[1 + side] = emitter.add(record[1 + side], placements);
        }
    }
    let (to, others) =
        (emitter.add_product(emitter.argument(), found, 24), emitter.xor(left, cells));
    (SYMBOLS as i64..)
        .zip(record)
        .for_each(|(place, word)| emitter.store(to, place, Width::Full, word));
    emitter.set(rest, others);
    emitter.increase(count, 1);
    emitter.jump(next_part);
    emitter.place(end);
    emitter.leave(found);
}
