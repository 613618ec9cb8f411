//! The steps of a proof that a reader checks by hand, and of a strategy in cases.
//!
//! Their formulas are in the slots of [`Theorem::symbols`](crate::Theorem::symbols).

use lastmove_rules::{Cond, Expr, Fate, Player};

use crate::piles::Region;

/// What a slot of a written formula is called.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    /// A letter.
    pub name: String,
    /// Its argument, in the slots before it, if the letter is that of a function.
    pub argument: Option<Expr>,
}

/// A function that gets a letter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Notation {
    /// How often this base divides a number.
    Valuation(i64),
    /// The largest power of this base that divides a number.
    LowestPower(i64),
    /// The smallest term of the Zeckendorf sum.
    Zeckendorf,
}

/// A textbook result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Lemma {
    /// What a function means.
    Definition,
    /// Equal arguments give equal values.
    Substitution,
    /// The valuation of a sum.
    ValuationOfSum,
    /// The powers of b are 1, b, b² and so on.
    Powers,
    /// Of two powers of b, the larger is at least b times the smaller.
    PowerGap,
    /// The smallest Zeckendorf term is less than half of the next.
    NextTerm,
    /// Taking less than the smallest Zeckendorf term leaves one of at most twice the amount.
    BrokenTerm,
    /// Adding or taking the lowest power of 2 leaves a lowest power at least twice as large.
    NextPower,
    /// Adding or taking less than the lowest power leaves one of at most the amount.
    BrokenPower,
    /// Beatty's theorem.
    Beatty,
    /// A Beatty sequence rises.
    Rising,
    /// One pile of a pair from two Beatty sequences settles the other.
    OneInLine,
    /// So does their difference.
    OneInDiagonal,
    /// A remainder moves with its number.
    Remainders,
    /// Facts about divisors.
    Divisors,
    /// Facts about primes.
    Primes,
    /// Changing one term changes a nim-sum.
    OneTerm,
    /// So does taking the same amount from an odd number of terms.
    LowestBit,
    /// A nim-sum that is not 0 can be made 0 by lowering a term.
    TopBit,
}

impl Lemma {
    /// Whether a proof that uses it states it first, with its own proof. The others go without saying.
    pub fn is_stated(self) -> bool {
        use Lemma::*;
        matches!(
            self,
            NextTerm | BrokenTerm | NextPower | BrokenPower | Beatty | OneTerm | LowestBit | TopBit
        )
    }
}

/// Why one of some options holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// The position before the move is in this region.
    Before(Region),
    /// The one after it is.
    After(Region),
    /// The position is in this region, or is not.
    Here(Region, bool),
    /// The rules say so.
    Rules,
    /// A textbook result.
    Lemma(Lemma),
    /// There is no other possibility.
    Cases,
}

/// A group of orders of the piles.
#[derive(Clone, Debug, PartialEq)]
pub struct Orders {
    /// Some from which all come.
    pub generators: Vec<Vec<usize>>,
    /// How many there are.
    pub count: usize,
}

/// A region, as an argument describes it.
#[derive(Clone, Debug)]
pub struct Description {
    /// It holds of a position of the region, or of an image of it.
    pub condition: Cond,
    /// The orders that make the images, if they are needed.
    pub orders: Option<Orders>,
}

/// What a letter stands for.
#[derive(Clone, Debug, PartialEq)]
pub enum Meaning {
    /// This number.
    Value(Expr),
    /// The largest power of a base up to this number.
    TopPower(i64, Expr),
}

/// A move, in terms of the position.
#[derive(Clone, Debug, PartialEq)]
pub struct Play {
    /// Its place among the game's moves.
    pub rule: usize,
    /// The slots that it introduces.
    pub lets: Vec<(usize, Meaning)>,
    /// The values of the rule's variables.
    pub values: Vec<Expr>,
    /// The new position.
    pub to: Vec<Expr>,
}

/// What a move has to achieve.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    /// To be allowed.
    Legal,
    /// To land in a region, and in this one of its families if it has several.
    Lands(Region, Option<usize>),
    /// To lower the rank.
    Nearer,
}

/// The residues of a quantity, for each choice of some others.
#[derive(Clone, Debug, PartialEq)]
pub struct Residues {
    /// The quantities that vary, each with its values.
    pub parts: Vec<(Expr, Vec<i64>)>,
    /// The last part changes the fastest.
    pub entries: Vec<i64>,
}

/// Which moves a rank speaks of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fall {
    /// Every move lowers it.
    Always,
    /// No move of the loser raises it, and the winner's lower it.
    Strategy,
}

/// A position of a finite game, for one player to move.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// The piles.
    pub position: Vec<i64>,
    /// Who is to move, in a partizan game.
    pub mover: Option<Player>,
    /// What it holds for that player.
    pub fate: Fate,
    /// The winning move, or else all moves; `None` where an ending holds.
    pub to: Option<Vec<Vec<i64>>>,
}

/// A table with an entry for each size of one pile.
#[derive(Clone, Debug, PartialEq)]
pub struct Periodic {
    /// The piles that it is for.
    pub piles: Vec<usize>,
    /// Its entries repeat from here on.
    pub preperiod: usize,
    /// With this period.
    pub period: usize,
    /// The most that a move takes.
    pub reach: usize,
    /// From this size on, the rules repeat with the period.
    pub regular: usize,
    /// The entries.
    pub entries: Entries,
}

/// What a [`Periodic`] table holds for each size.
#[derive(Clone, Debug, PartialEq)]
pub enum Entries {
    /// A letter, and the Grundy value of the pile alone, at each size that exists.
    Grundy(String, Vec<Option<u64>>),
    /// The values of the other piles, and the mover, with which the position is lost.
    Lost(Vec<Vec<(Vec<i64>, Option<Player>)>>),
}

/// What an inference starts from.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Premises {
    /// Whether it uses what was said last.
    pub follows: bool,
    /// The facts that it uses besides.
    pub facts: Vec<Cond>,
}

/// What a step says.
#[derive(Clone, Debug, PartialEq)]
pub enum Reason {
    /// The steps below are how to play in a region, perhaps up to symmetry.
    Plan(Region, Option<Orders>),
    /// This player wins no position, whoever is to move.
    NeverWins(Player),
    /// Where these hold, make this move.
    Advice(Vec<Cond>, Play),
    /// This letter stands for a function.
    Notation(String, Notation),
    /// A region is the union of these families.
    Set(Region, Vec<Cond>),
    /// The lost positions are pairs from two Beatty sequences, each plus `offset`.
    Pairs {
        /// The letters of the two sequences, and of the index.
        letters: [String; 3],
        /// Their slopes.
        slopes: Box<[Expr; 2]>,
        /// The difference of the slopes.
        gap: i64,
        /// What is added to both piles.
        offset: i64,
    },
    /// A lemma, stated once with its proof.
    Textbook(Lemma),
    /// The rules and the regions are kept by these orders of the piles.
    Symmetry(Orders),
    /// Where this holds the game is over, with this fate for the region's mover. The steps below
    /// show that the region agrees; if the flag is set, by supposing that it does not.
    Ending(Cond, Fate, Region, bool),
    /// These are the only such positions.
    Only(Vec<Vec<i64>>),
    /// These families have only these positions that are not over. None of their moves leads to the region.
    Moves(Vec<usize>, Vec<(Vec<i64>, Vec<Vec<i64>>)>, Region),
    /// These are the only such positions, each with its move, unless it has none.
    Listed(Vec<(Vec<i64>, Option<Vec<i64>>)>),
    /// In these families of a region the game is over.
    Finished(Region, Vec<usize>),
    /// No move leads from the first region to the second. The flag says that symmetry spares some.
    Closed(Region, Region, bool),
    /// Suppose that a rule, under these conditions, leads to this position.
    Suppose(usize, Vec<Cond>, Vec<Expr>),
    /// From the first region there is a move: into the second, if one is named.
    Reaches(Region, Option<Region>),
    /// This holds, without loss of generality.
    Say(Source, Cond),
    /// One of these holds for some natural number with this letter, by Beatty's theorem.
    Index(String, Cond),
    /// Given these facts, the steps below are all the cases, perhaps up to symmetry.
    Cases(Source, Premises, bool),
    /// A case.
    If(Cond),
    /// A case: the position is in one of these families.
    Family(Source, Vec<usize>),
    /// Make this move.
    Play(Play),
    /// The second facts follow from the first.
    Since(Premises, Vec<Cond>, Option<Source>),
    /// The same, by a table.
    Table(Premises, Cond, Residues),
    /// These facts, or what they give, contradict the last.
    Clash(Premises, Option<Cond>, Cond),
    /// Each of the first facts, which the families above need in turn, contradicts the second.
    Needs(Vec<Cond>, Vec<Cond>),
    /// The steps that follow hold for each choice of one from each list, which are all that the rules allow.
    Try(Vec<Vec<Cond>>),
    /// The same as [`Reason::Since`] in each of the cases just named, or a contradiction if nothing follows.
    Either(Vec<Cond>, Vec<Cond>),
    /// The cases that follow use these facts, and do not repeat them.
    Throughout(Vec<Cond>),
    /// What was supposed is false as it stands.
    Absurd,
    /// A move achieves an aim, by these facts. Each has those that it follows from.
    Shows(Aim, Vec<(Cond, Vec<Cond>)>),
    /// No rule can be used, so in misère play the mover has won.
    Stuck,
    /// A rank falls, by these amounts. The steps below show it where the amounts do not.
    Falls {
        /// The winner whom it is for, if it is not for both.
        winner: Option<Player>,
        /// The rank where the winner is to move, and where the loser is.
        ranks: [Vec<Expr>; 2],
        /// Which moves lower it.
        fall: Fall,
        /// What each rule takes off it.
        amounts: Vec<Expr>,
        /// Whether symmetry spares some rules.
        by_symmetry: bool,
        /// Whether a move that ends the game need not lower it.
        may_end: bool,
    },
    /// A rule leads to this position.
    Rule(usize, Vec<Expr>),
    /// The prover has checked the step above, and no short reason was found.
    Computed,
    /// The prover has checked that play ends.
    ComputedEnd,
    /// So the regions are what they are said to be. The flag says that there are draws.
    Conclusion(bool),
    /// Every position, each after those that settle it.
    Rows(Vec<Row>),
    /// No move touches two piles, so the game is their sum.
    Sum,
    /// A table, and why it goes on for ever.
    Periodic(Periodic),
}

impl From<Reason> for crate::Reason {
    fn from(reason: Reason) -> Self {
        crate::Reason::Written(Box::new(reason))
    }
}
