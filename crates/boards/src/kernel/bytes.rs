//! Small sets of cells with a byte for each row, where cropping and turning need no loop.

use super::store::Part;

/// The largest rectangle. With one more row, a tile that fits it could be too tall for the layout.
pub(super) const ROWS: u32 = 6;
pub(super) const COLUMNS: u32 = 8;

const EVEN_BYTES: u64 = 0x00ff_00ff_00ff_00ff;
const EVEN_PAIRS: u64 = 0x0000_ffff_0000_ffff;

/// Rows of `columns` bits, each in a byte of its own.
#[inline]
pub(super) fn spread(cells: u64, columns: u32) -> u64 {
    let line = (1 << columns) - 1;
    (0..ROWS).fold(0, |all, row| all | (cells >> (row * columns) & line) << (COLUMNS * row))
}

/// The inverse of [`spread`], for up to eight rows.
#[inline]
fn gather(cells: u64, columns: u32) -> u64 {
    let gap = COLUMNS - columns;
    let cells = cells & EVEN_BYTES | (cells & !EVEN_BYTES) >> gap;
    let cells = cells & EVEN_PAIRS | (cells & !EVEN_PAIRS) >> (2 * gap);
    cells & 0xffff_ffff | cells >> 32 << (4 * columns)
}

#[inline]
fn transposed(mut cells: u64) -> u64 {
    let swaps = [(7, 0x00aa_00aa_00aa_00aa), (14, 0x0000_cccc_0000_cccc), (28, 0xf0f0_f0f0)];
    for (distance, mask) in swaps {
        let differing = (cells ^ cells >> distance) & mask;
        cells ^= differing ^ differing << distance;
    }
    cells
}

/// The least of the reflections that `turns` allows, and whether it negates the game.
#[inline]
fn least_image(cells: u64, rows: u32, columns: u32, turns: &[Option<bool>]) -> (u64, bool) {
    let flip = |cells: u64| cells.swap_bytes() >> (64 - COLUMNS * rows);
    let turned = cells.reverse_bits() >> (72 - COLUMNS * rows - columns);
    let images = [cells, flip(turned), flip(cells), turned];

    let marked = |(image, turn): (u64, &Option<bool>)| {
        turn.map_or(u64::MAX, |negates| image << 1 | u64::from(negates))
    };
    let least = images.into_iter().zip(turns).map(marked).fold(u64::MAX, u64::min);
    (least >> 1, least & 1 == 1)
}

/// Crops a set of cells, and picks its image as the store does. The flag says whether a half turn
/// maps it to itself.
#[inline]
pub(super) fn pack(cells: u64, turns: &[Option<bool>; 8], transposes: bool) -> (Part, bool) {
    let cells = cells >> (cells.trailing_zeros() & !7);
    let used = [32, 16, 8].into_iter().fold(cells, |used, shift| used | used >> shift) & 0xff;
    let left = used.trailing_zeros();
    let (cells, rows, columns) = (cells >> left, cells.ilog2() / 8 + 1, used.ilog2() + 1 - left);
    let (mut best, mut width) = ((u64::MAX, false), columns);
    if rows <= columns || !transposes {
        best = least_image(cells, rows, columns, &turns[..4]);
    }
    if rows >= columns && transposes {
        best = best.min(least_image(transposed(cells), columns, rows, &turns[4..]));
        width = rows;
    }
    let part = Part::inline(gather(best.0, width) | 1 << (rows * columns), width as usize);
    (part.negated_if(best.1), cells == cells.reverse_bits() >> (72 - COLUMNS * rows - columns))
}
