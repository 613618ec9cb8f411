//! Records a function: its variables, its memory and its flow of control.
//!
//! A branch that the bounds decide is not recorded, and neither is code that nothing reaches.

use std::any::Any;
use std::sync::Arc;

use lastmove_rules::{Comparison, Var};

use crate::op::{Binary, Op, Unary};
use crate::{Code, Helper, Label, Value, Width, Word};

/// Longer functions take longer to compile than they are likely to save.
const MOST_OPS: usize = 20_000;
/// A loop that may have more passes than this looks at the fuel in each.
const SHORT_LOOP: i128 = 1 << 18;
/// The ends of a loop stay within this, so that a step cannot overflow.
const FAR: i64 = 1 << 61;

/// A word that changes. Whoever sets it keeps it within its bounds.
#[derive(Clone, Copy, Debug)]
pub struct Variable(Word);

/// The ways out of one pass through a loop.
#[derive(Clone, Copy, Debug)]
pub struct Pass {
    /// To the next pass.
    pub next: Label,
    /// To the code after the loop.
    pub end: Label,
}

/// A function that is being written. It takes the address of some words, and returns one.
pub struct Emitter {
    /// Where the code goes if it cannot tell a value, or has run out of fuel.
    pub exact: Label,
    /// The values of the rules' variables.
    pub slots: Vec<Value>,
    /// Each pass through a loop takes a unit of it.
    pub fuel: Variable,
    /// Whether loops run to their ends, so that they may take their fuel at the start.
    pub prepays: bool,
    /// The numbers up to which a table of prime factors pays.
    pub sieved: i64,
    ops: Vec<Op>,
    registers: u32,
    /// For each label, whether something jumps to it.
    is_used: Vec<bool>,
    is_live: bool,
    /// The jumps to `exact`, but those for fuel.
    pub(crate) exits: usize,
    pub(crate) is_whole: bool,
    pub(crate) factors: Option<Arc<Vec<u16>>>,
    data: Vec<Arc<dyn Any + Send + Sync>>,
}

impl Default for Emitter {
    fn default() -> Emitter {
        let mut emitter = Emitter {
            exact: Label(0),
            slots: Vec::new(),
            fuel: Variable(0.into()),
            prepays: false,
            sieved: 1 << 16,
            ops: Vec::new(),
            registers: 1,
            is_used: vec![false],
            is_live: true,
            exits: 0,
            is_whole: true,
            factors: None,
            data: Vec::new(),
        };
        emitter.fuel = emitter.variable(i64::MAX);
        emitter
    }
}

impl Emitter {
    /// The machine code, unless it is too long or this machine has no compiler.
    pub fn finish(self) -> Option<Code> {
        (self.ops.len() <= MOST_OPS).then_some(())?;
        Code::new(&self.ops, (self.registers, self.is_used.len()), self.data)
    }

    /// The instructions so far.
    pub fn size(&self) -> usize {
        self.ops.len()
    }

    /// Whether code here would be kept.
    pub fn is_live(&self) -> bool {
        self.is_live && self.ops.len() <= MOST_OPS
    }

    /// Whether every form so far was one that it knows.
    pub fn is_whole(&self) -> bool {
        self.is_whole
    }

    /// Whether what `write` would add can never be an error or an overflow. Nothing is added.
    pub fn is_total(&mut self, write: impl FnOnce(&mut Emitter)) -> bool {
        let (size, exits, slots) = (self.ops.len(), self.exits, self.slots.clone());
        let (is_live, is_used) = (self.is_live, self.is_used.clone());
        write(self);
        let is_total = self.exits == exits && self.ops.len() <= MOST_OPS;
        self.ops.truncate(size);
        (self.exits, self.slots, self.is_live, self.is_used) = (exits, slots, is_live, is_used);
        is_total
    }

    /// Gives one of the rules' variables a value.
    pub fn bind(&mut self, var: Var, value: impl Into<Value>) {
        self.slots.resize(self.slots.len().max(var + 1), Value::Int(0.into()));
        self.slots[var] = value.into();
    }

    /// Runs `write`, and then forgets the variables that it bound and what it learnt of them.
    pub fn scope<T>(&mut self, write: impl FnOnce(&mut Emitter) -> T) -> T {
        let slots = self.slots.clone();
        let result = write(self);
        self.slots = slots;
        result
    }

    pub(crate) fn push(&mut self, op: Op) {
        if !self.is_live() {
            return;
        }
        self.ops.push(op);
        if let Some(label) = op.target() {
            self.is_used[label.0 as usize] = true;
            self.exits += usize::from(label == self.exact);
        }
        self.is_live = !matches!(op, Op::Jump(_) | Op::Return(_));
    }

    /// A new word within these bounds, which `op` writes.
    pub(crate) fn result(&mut self, low: i64, high: i64, op: impl FnOnce(u32) -> Op) -> Word {
        let register = self.registers;
        self.registers += 1;
        self.push(op(register));
        Word { register, low, high }
    }

    /// The address that the function is called with.
    pub fn argument(&self) -> Word {
        Word { register: 0, low: 0, high: FAR }
    }

    /// A variable that may hold any word.
    pub fn variable(&mut self, first: impl Into<Word>) -> Variable {
        let first = first.into();
        Variable(self.result(i64::MIN, i64::MAX, |to| Op::Unary(to, Unary::Copy, first)))
    }

    /// The value that a variable has here.
    pub fn get(&mut self, Variable(word): Variable) -> Word {
        self.result(word.low, word.high, |to| Op::Unary(to, Unary::Copy, word))
    }

    /// Changes a variable.
    pub fn set(&mut self, variable: Variable, value: impl Into<Word>) {
        self.push(Op::Unary(variable.0.register, Unary::Copy, value.into()));
    }

    /// Adds to a variable, without a check.
    pub fn increase(&mut self, Variable(word): Variable, by: impl Into<Word>) {
        self.push(Op::Binary(word.register, Binary::Add, word, by.into()));
    }

    /// The address of element `index`, in an array of numbers of this width.
    pub fn address(&mut self, array: Word, index: impl Into<Word>, width: Width) -> Word {
        let offset = self.wrapping(Binary::Multiply, index.into(), (width as i64).into());
        self.wrapping(Binary::Add, array, offset)
    }

    /// Element `index` of an array.
    pub fn load(&mut self, array: Word, index: impl Into<Word>, width: Width) -> Word {
        let address = self.address(array, index, width);
        let (low, high) = match width {
            Width::Full => (i64::MIN, i64::MAX),
            _ => (0, (1 << (8 * width as i64)) - 1),
        };
        self.result(low, high, |to| Op::Load(to, width, address))
    }

    /// Changes element `index` of an array.
    pub fn store(&mut self, array: Word, index: impl Into<Word>, width: Width, value: Word) {
        let address = self.address(array, index, width);
        self.push(Op::Store(width, address, value));
    }

    /// The address of words that belong to this place in the code, during one call.
    pub fn scratch(&mut self, words: u32) -> Word {
        self.result(0, FAR, |to| Op::Scratch(to, words))
    }

    /// The address of numbers that will live as long as the code.
    pub fn keep<T: Send + Sync + 'static>(&mut self, numbers: Arc<Vec<T>>) -> Word {
        let address = numbers.as_ptr().expose_provenance() as i64;
        self.data.push(numbers);
        address.into()
    }

    /// Calls a function of the program. The arguments that are not given are 0.
    pub fn call(&mut self, helper: Helper, given: &[Word]) -> Word {
        let given = std::array::from_fn(|i| given.get(i).copied().unwrap_or(0.into()));
        self.result(i64::MIN, i64::MAX, |to| Op::Call(to, helper as usize, given))
    }

    /// A label, which is to be placed once.
    pub fn label(&mut self) -> Label {
        self.is_used.push(false);
        Label(self.is_used.len() as u32 - 1)
    }

    /// Puts a label here.
    pub fn place(&mut self, label: Label) {
        self.is_live |= self.is_used[label.0 as usize];
        self.push(Op::Place(label, false));
    }

    /// The same, for code that is seldom reached.
    pub fn place_cold(&mut self, label: Label) {
        self.is_live |= self.is_used[label.0 as usize];
        self.push(Op::Place(label, true));
    }

    /// Goes to a label.
    pub fn jump(&mut self, label: Label) {
        self.push(Op::Jump(label));
    }

    /// Ends the call.
    pub fn leave(&mut self, result: impl Into<Word>) {
        self.push(Op::Return(result.into()));
    }

    /// Leaves a form that is not compiled to the interpreter. The word stands for its value.
    pub fn give_up(&mut self) -> Word {
        self.is_whole &= !self.is_live;
        self.jump(self.exact);
        1.into()
    }

    /// Goes to a label if a comparison holds.
    pub fn branch(&mut self, x: Word, how: Comparison, y: impl Into<Word>, label: Label) {
        let y = y.into();
        match crate::condition::decided(x, how, y) {
            Some(true) => self.jump(label),
            Some(false) => {}
            None => self.push(Op::Branch(how, x, y, label)),
        }
    }

    /// Goes to a label unless `x` is from `low` to `high`. Gives `x` with those bounds.
    pub fn confine(&mut self, x: Word, (low, high): (i64, i64), label: Label) -> Word {
        if low == 0 && x.low < 0 && (0..x.high).contains(&high) {
            self.unless_below(x, (high + 1).into(), label);
        } else {
            self.branch(x, Comparison::Lt, low, label);
            self.branch(x, Comparison::Gt, high, label);
        }
        x.within(low, high)
    }

    /// Goes to a label unless `x` is a natural number below `end`, which is one too.
    pub fn unless_below(&mut self, x: Word, end: Word, label: Label) {
        match x.low {
            0.. => self.branch(x, Comparison::Ge, end, label),
            _ => self.push(Op::Outside(x, end, label)),
        }
    }

    /// Takes fuel, and goes to [`Emitter::exact`] if it has run out.
    pub fn spend(&mut self, units: i64) {
        let exits = self.exits;
        self.increase(self.fuel, -units);
        self.branch(self.fuel.0, Comparison::Lt, 0, self.exact);
        self.exits = exits;
    }

    /// A loop from `low` up to `high` or, if `step` is negative, from `high` down to `low`.
    pub fn repeat(
        &mut self,
        (low, high): (Word, Word),
        step: i64,
        body: impl FnOnce(&mut Emitter, Word, Pass),
    ) {
        let (head, pass) = (self.label(), Pass { next: self.label(), end: self.label() });
        self.branch(low, Comparison::Gt, high, pass.end);
        let low = self.confine(low, (-FAR, i64::MAX), self.exact);
        let high = self.confine(high, (i64::MIN, FAR), self.exact);
        let is_short = i128::from(high.high) - i128::from(low.low) < SHORT_LOOP;
        let counter = self.variable(if step > 0 { low } else { high });
        if self.prepays {
            let gap = self.subtract(low, high);
            self.increase(self.fuel, gap);
        }
        self.spend(1);
        self.place(head);
        match (self.prepays, is_short) {
            (true, _) => {}
            (_, true) => self.increase(self.fuel, -1),
            _ => self.spend(1),
        }
        let value = self.get(counter).within(low.low, high.high);
        self.scope(|emitter| body(emitter, value, pass));
        self.place(pass.next);
        self.increase(counter, step.clamp(-FAR, FAR));
        match step > 0 {
            true => self.branch(counter.0, Comparison::Le, high, head),
            false => self.branch(counter.0, Comparison::Ge, low, head),
        }
        self.place(pass.end);
    }
}
