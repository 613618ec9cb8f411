//! The kernel for games in which every move lays a tile on free cells, which are then out of play.
//!
//! A part is one word, with a bit for each free cell. Placements, flood fill, cropping and the
//! symmetries are all shifts and masks. It packs parts as the general kernel does, which takes
//! over where a part does not fit in a word.

use lastmove_rules::Player;

use super::store::{INLINE_BITS, Part};
use super::{Moves, Term, bytes, ones};
use crate::ruleset::Compiled;

/// The most tiles, and the most distances between a tile's successive cells.
const MAX_TILES: usize = 24;
const MAX_LINKS: usize = 8;

/// For each number of rows, a byte of a row laid out as a column.
static SPREAD: [[u64; 256]; INLINE_BITS] = {
    let mut table = [[0; 256]; INLINE_BITS];
    let mut entry = 0;
    while entry < 256 * INLINE_BITS {
        let (rows, byte) = (entry / 256, entry % 256);
        if byte > 0 && byte.ilog2() as usize * rows < 64 {
            let top = byte.ilog2() as usize;
            table[rows][byte] = table[rows][byte - (1 << top)] | 1 << (top * rows);
        }
        entry += 1;
    }
    table
};

/// A tile on a board of a given width.
#[derive(Debug)]
struct Tile {
    /// The cells where it may start without running over the right edge.
    anchors: u64,
    /// Its cells' offsets, as bits.
    mask: u64,
    /// The offset of its first cell.
    first: u32,
    /// For each further cell: its offset, that of the cell before, and their distance's index.
    steps: Vec<(u32, u32, usize)>,
    movers: [bool; 2],
}

impl Tile {
    #[inline]
    fn placements(&self, free: u64) -> u64 {
        self.steps.iter().fold(self.anchors & free >> self.first, |all, step| all & free >> step.0)
    }
}

/// The tiles on a board of a given width.
#[derive(Debug, Default)]
struct Layout {
    columns: u32,
    tiles: Vec<Tile>,
    distances: Vec<u32>,
}

#[derive(Debug)]
pub(super) struct Tiles {
    layouts: Vec<Layout>,
    /// For each turn, whether it negates the game, if it is a symmetry of the rules.
    turns: [Option<bool>; 8],
    transposes: bool,
    /// Whether a part that the half-turn strategy wins may be dropped, since its value is 0.
    mirrors: bool,
}

impl Tiles {
    /// `None` unless the rules, which must split, are of this kind.
    pub fn new(rules: &Compiled, turns: [Option<bool>; 8], mirrors: bool) -> Option<Tiles> {
        let mut cells = rules.rewrites.iter().flat_map(|rewrite| &rewrite.stencil.cells);
        if rules.alphabet.last() != 1
            || !rules.forbidden.as_ref()?.is_empty()
            || rules.rewrites.len() > MAX_TILES
            || !cells.all(|cell| cell.read == 1 && cell.write == Some(0))
        {
            return None;
        }
        let layouts = (1..INLINE_BITS).map(|columns| Layout::new(rules, columns));
        let mirrors = mirrors && turns[3] == Some(false);
        let transposes = turns[4..].iter().any(Option::is_some);
        Some(Tiles { layouts: layouts.collect::<Option<_>>()?, turns, transposes, mirrors })
    }

    /// Adds the moves of `player` in the part with these bits, until they are `enough`.
    #[inline]
    pub fn moves(
        &self,
        (bits, columns): (u64, usize),
        player: Player,
        moves: &mut Moves,
        enough: impl FnMut(&Moves) -> bool,
    ) {
        let (free, width) = (bits ^ 1 << bits.ilog2(), columns as u32);
        let small = width <= bytes::COLUMNS && bits.ilog2() <= bytes::ROWS * width;
        let (layout, free) = match small {
            true => (&self.layouts[bytes::COLUMNS as usize - 1], bytes::spread(free, width)),
            false => (&self.layouts[columns - 1], free),
        };
        if layout.distances.len() <= 2 {
            self.lay::<2>(layout, free, player, moves, enough);
        } else {
            self.lay::<MAX_LINKS>(layout, free, player, moves, enough);
        }
    }

    #[inline]
    fn lay<const LINKS: usize>(
        &self,
        layout: &Layout,
        free: u64,
        player: Player,
        moves: &mut Moves,
        mut enough: impl FnMut(&Moves) -> bool,
    ) {
        let mut starts = [0; MAX_TILES];
        let before = layout.links::<LINKS>(free, &mut starts);
        for tile in layout.tiles.iter().filter(|tile| tile.movers[player as usize]) {
            for start in ones(tile.placements(free)) {
                let links = layout.links(free ^ tile.mask << start, &mut starts);
                self.split(layout, [before, links], &starts, &mut moves.terms);
                moves.close();
                if enough(moves) {
                    return;
                }
            }
        }
    }

    /// Adds the parts that a move leaves, given the links before and after it.
    #[inline]
    fn split<const LINKS: usize>(
        &self,
        layout: &Layout,
        [before, links]: [[u64; LINKS]; 2],
        starts: &[u64; MAX_TILES],
        terms: &mut Vec<Term>,
    ) {
        let distances: [u32; LINKS] =
            std::array::from_fn(|i| *layout.distances.get(i).unwrap_or(&0));
        let ends = |links: [u64; LINKS]| {
            links.into_iter().zip(distances).fold(0, |all, (link, far)| all | link | link << far)
        };
        let mut rest = starts.iter().take(layout.tiles.len()).fold(ends(links), |all, at| all | at);
        // Every part has a cell that lost a link. So a fill that has all of those need not go on.
        let cut = ends(std::array::from_fn(|i| before[i] ^ links[i]));
        while rest != 0 {
            let seeds = cut & rest;
            let (mut part, mut smaller) = (seeds & seeds.wrapping_neg(), 0);
            while part != smaller && seeds & !part != 0 {
                smaller = part;
                for (link, distance) in links.into_iter().zip(distances) {
                    part |= (part & link) << distance | part >> distance & link;
                }
            }
            let part = if seeds & !part == 0 { rest } else { part };
            rest ^= part;
            let (packed, may_mirror) = match layout.columns {
                bytes::COLUMNS => bytes::pack(part, &self.turns, self.transposes),
                _ => (self.pack(layout, part), true),
            };
            let cells = part.count_ones();
            if may_mirror && cells % 2 == 0 && self.is_mirrored(packed) {
                continue;
            }
            let mut mobility = [0; 2];
            for (tile, starts) in layout.tiles.iter().zip(starts) {
                let count = (starts & part).count_ones();
                mobility = [0, 1].map(|side| mobility[side] + count * u32::from(tile.movers[side]));
            }
            terms.push(Term { part: packed, cells, mobility, is_own_negative: false });
        }
    }

    /// Whether a half turn maps the part to itself, and each placement to one that it does not meet.
    #[inline]
    pub fn is_mirrored(&self, part: Part) -> bool {
        let Some((bits, columns)) = part.as_inline().filter(|_| self.mirrors) else { return false };
        let (free, turned) =
            (bits ^ 1 << bits.ilog2(), |cells: u64| cells.reverse_bits() >> (64 - bits.ilog2()));
        let is_clear = |tile: &Tile| {
            ones(tile.placements(free)).all(|at| tile.mask << at & turned(tile.mask << at) == 0)
        };
        free == turned(free) && self.layouts[columns - 1].tiles.iter().all(is_clear)
    }

    /// Crops a set of cells, and picks its image as the store does.
    #[inline]
    fn pack(&self, layout: &Layout, cells: u64) -> Part {
        let crop = Crop::new(cells, layout.columns);
        let (cells, rows, columns) = (crop.of(cells), crop.rows, crop.columns);
        let transposes = self.transposes;
        let mut best = u64::MAX;
        if rows <= columns || !transposes {
            best = least_image(cells, rows, columns, &self.turns[..4]);
        }
        let mut width = columns;
        if rows >= columns && transposes {
            let image = transposed(cells, rows, columns);
            best = best.min(least_image(image, columns, rows, &self.turns[4..]));
            width = rows;
        }
        Part::inline(best >> 1 | 1 << (rows * columns), width as usize).negated_if(best & 1 == 1)
    }
}

/// The least rectangle round some cells.
pub(super) struct Crop {
    pub rows: u32,
    pub columns: u32,
    /// The offset of its corner, and the columns of the board that it lies in.
    corner: u32,
    stride: u32,
}

impl Crop {
    #[inline]
    pub fn new(cells: u64, stride: u32) -> Crop {
        let top = cells.trailing_zeros() / stride;
        let rows = cells.ilog2() / stride + 1 - top;
        let used = (top..top + rows).fold(0, |used, row| used | cells >> (row * stride))
            & ((1 << stride) - 1);
        let left = used.trailing_zeros();
        Crop { rows, columns: used.ilog2() + 1 - left, corner: top * stride + left, stride }
    }

    /// Some of those cells, as a board of the rectangle's size.
    #[inline]
    pub fn of(&self, cells: u64) -> u64 {
        let (cells, line) = (cells >> self.corner, (1 << self.columns) - 1);
        let moved = |row| (cells >> (row * self.stride) & line) << (row * self.columns);
        if self.columns == self.stride {
            cells
        } else {
            (0..self.rows).fold(0, |all, row| all | moved(row))
        }
    }
}

/// A board and its reflections, in the order of the turns.
#[inline]
pub(super) fn images(cells: u64, (rows, columns): (u32, u32)) -> [u64; 4] {
    let line = (1 << columns) - 1;
    let flipped = (0..rows).fold(0, |all, row| all << columns | cells >> (row * columns) & line);
    let reversed = |cells: u64| cells.reverse_bits() >> (64 - rows * columns);
    [cells, reversed(flipped), flipped, reversed(cells)]
}

/// The least of the reflections that `turns` allows, doubled, plus 1 if it negates the game.
#[inline]
fn least_image(cells: u64, rows: u32, columns: u32, turns: &[Option<bool>]) -> u64 {
    let marked = |(image, turn): (u64, &Option<bool>)| {
        turn.map_or(u64::MAX, |negates| image << 1 | u64::from(negates))
    };
    images(cells, (rows, columns)).into_iter().zip(turns).map(marked).fold(u64::MAX, u64::min)
}

#[inline]
pub(super) fn transposed(cells: u64, rows: u32, columns: u32) -> u64 {
    let mut image = 0;
    for row in 0..rows {
        let (mut line, mut shift) = (cells >> (row * columns) & ((1 << columns) - 1), row);
        while line != 0 {
            image |= SPREAD[rows as usize][line as usize & 255] << shift;
            (line, shift) = (line >> 8, shift + 8 * rows);
        }
    }
    image
}

impl Layout {
    /// For each distance, the cells that share a placement with the cell that far on. `starts`
    /// gets the first cell of each placement of each tile.
    #[inline]
    fn links<const LINKS: usize>(&self, free: u64, starts: &mut [u64; MAX_TILES]) -> [u64; LINKS] {
        let mut links = [0; LINKS];
        for (tile, starts) in self.tiles.iter().zip(starts) {
            let placements = tile.placements(free);
            for &(_, before, link) in &tile.steps {
                links[link % LINKS] |= placements << before;
            }
            *starts = placements << tile.first;
        }
        links
    }

    fn new(rules: &Compiled, columns: usize) -> Option<Layout> {
        let mut layout = Layout { columns: columns as u32, ..Layout::default() };
        for rewrite in &rules.rewrites {
            let stencil = &rewrite.stencil;
            if stencil.columns > columns || stencil.rows * columns >= INLINE_BITS {
                continue;
            }
            let offsets: Vec<_> = stencil
                .cells
                .iter()
                .map(|cell| (cell.row * columns + cell.column) as u32)
                .collect();
            let mut steps = Vec::new();
            for pair in offsets.windows(2) {
                let distance = pair[1] - pair[0];
                let link = layout.distances.iter().take_while(|&&other| other != distance).count();
                if link == layout.distances.len() {
                    layout.distances.push(distance);
                }
                steps.push((pair[1], pair[0], link));
            }
            let fits = (0..INLINE_BITS).filter(|cell| cell % columns + stencil.columns <= columns);
            layout.tiles.push(Tile {
                anchors: fits.fold(0, |all, cell| all | 1 << cell),
                mask: offsets.iter().fold(0, |all, offset| all | 1 << offset),
                first: *offsets.first()?,
                steps,
                movers: rewrite.movers,
            });
        }
        (layout.distances.len() <= MAX_LINKS).then_some(layout)
    }
}
