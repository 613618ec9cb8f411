//! Values as text, in the notation of Winning Ways.
//!
//! A form shares its subpositions and its text cannot, so the text may be exponentially longer.
//! Past a fixed length or depth there is no text.

use lastmove_rules::Player::{self, Left, Right};

use crate::{Forms, Value};

const MAX_BYTES: usize = 100_000;
const MAX_NESTING: usize = 200;

impl Forms {
    /// The value with the usual names: `3/4`, `*2`, `1↑*`, `⇓`, `3·↑`, `±1`, `tiny(2)`,
    /// `{2|-1/2}`. `None` if that would take more than 100,000 bytes or 200 levels of braces.
    pub fn notation(&self, value: Value) -> Option<String> {
        self.text(value, true, 0)
    }

    /// The value with braces round all but numbers and nimbers, such as `{{2|0}|0}` or `{0|*}`.
    /// It is ASCII, and has the limits of [`Forms::notation`].
    pub fn braces(&self, value: Value) -> Option<String> {
        self.text(value, false, 0)
    }

    fn text(&self, value: Value, names: bool, depth: usize) -> Option<String> {
        if let Some((_, size)) = self.leaf(value) {
            return Some(self.uppish_text(value, "", size));
        }
        if depth > MAX_NESTING {
            return None;
        }
        if names && let Some(name) = Player::BOTH.into_iter().find_map(|p| self.name(value, p)) {
            return Some(name);
        }
        let mut length = 0;
        let mut sides = [Vec::new(), Vec::new()];
        for player in Player::BOTH {
            for &option in self.listed(value, player) {
                let text = self.text(option, names, depth + 1)?;
                length += text.len() + 2;
                if length > MAX_BYTES {
                    return None;
                }
                sides[player as usize].push((text.len(), !self.is_number(option), text));
            }
        }
        let [left, right] = sides.map(|mut side| {
            side.sort_by(|a, b| (a.1, a.0, &a.2).cmp(&(b.1, b.0, &b.2)));
            side.into_iter().map(|option| option.2).collect::<Vec<_>>().join(",")
        });
        Some(format!("{{{left}|{right}}}"))
    }

    /// The stop of `value`, then arrows, then a nimber.
    fn uppish_text(&self, value: Value, arrows: &str, size: u64) -> String {
        let star = match size {
            0 => String::new(),
            1 => "*".into(),
            _ => format!("*{size}"),
        };
        let number = self.stop(value, Left);
        if number.is_zero() && !(arrows.is_empty() && star.is_empty()) {
            format!("{}{star}", arrows.trim_start_matches('+'))
        } else {
            format!("{number}{arrows}{star}")
        }
    }

    /// The name of a switch about 0, or of a number plus an infinitesimal that favours `player`.
    fn name(&self, value: Value, player: Player) -> Option<String> {
        let number = |value: Value| self.as_number(value);
        if let (&[a], &[b]) = (self.listed(value, Left), self.listed(value, Right))
            && let (Some(a), Some(b)) = (number(a), number(b))
            && (a + b).is_zero()
        {
            return Some(format!("±{a}"));
        }
        if let Some((count, size)) = self.ups(value, player) {
            let [single, double] = [["↑", "⇑"], ["↓", "⇓"]][player as usize];
            let arrows = match count {
                1 => single.into(),
                2 => double.into(),
                _ => format!("+{count}·{single}"),
            };
            return Some(self.uppish_text(value, &arrows, size));
        }
        let threat = self.step_down(value, player)?;
        let base = self.stop(value, Left);
        let stake = number(self.step_down_from(threat, player, self.node(value).stops[0])?)?;
        let stake = if player == Left { base - stake } else { stake - base };
        let name = ["tiny", "miny"][player as usize];
        Some(self.uppish_text(value, &format!("+{name}({stake})"), 0))
    }

    /// The `g` of `{x|g}` for Left or of `{g|x}` for Right, where `x` is both stops.
    fn step_down(&self, value: Value, player: Player) -> Option<Value> {
        let [left, right] = self.node(value).stops;
        self.step_down_from(value, player, left).filter(|_| left == right)
    }

    fn step_down_from(&self, value: Value, player: Player, number: Value) -> Option<Value> {
        match (self.listed(value, player), self.listed(value, player.other())) {
            (&[ours], &[theirs]) if ours == number => Some(theirs),
            _ => None,
        }
    }

    /// The `n >= 1` and `m` of a number plus `n·↑ + *m`; of `n·↓ + *m` for Right.
    ///
    /// `{0 | n·↑ + *m}` is `(n + 1)·↑ + *m + *`, and `↑*` is `{0,*|0}`.
    fn ups(&self, mut value: Value, player: Player) -> Option<(u64, u64)> {
        let number = self.node(value).stops[0];
        let mut count = 0;
        while let Some(next) = self.step_down_from(value, player, number) {
            (value, count) = (next, count + 1);
        }
        let leaves = |player| self.listed(value, player).iter().map(|&option| self.leaf(option));
        if let Some((base, size)) = self.leaf(value) {
            (base == number).then_some((count, size ^ (count & 1)))
        } else {
            let up_star = leaves(player).eq([Some((number, 0)), Some((number, 1))])
                && leaves(player.other()).eq([Some((number, 0))]);
            up_star.then_some((count + 1, 1 ^ (count & 1)))
        }
    }
}
