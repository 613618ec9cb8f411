//! Translates the recorded instructions for Cranelift, and owns the machine code.

use std::any::Any;
use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F64, I64};
use cranelift_codegen::ir::{
    AbiParam, Block, InstBuilder, MemFlagsData, SigRef, StackSlotData, StackSlotKind, Value,
};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};
use lastmove_rules::Comparison;

use crate::op::{Binary, Op, Unary};
use crate::{Label, Width, Word};

/// Whether code can be compiled for this machine.
pub const IS_AVAILABLE: bool = true;

/// The most words of a call's own, so that any thread's stack holds them.
const MOST_SCRATCH: u32 = 1 << 15;

/// A compiled function, with the tables that it reads.
pub struct Code {
    entry: usize,
    module: Mutex<Option<JITModule>>,
    _data: Vec<Arc<dyn Any + Send + Sync>>,
}

impl fmt::Debug for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Code").finish_non_exhaustive()
    }
}

#[allow(unsafe_code)]
impl Drop for Code {
    fn drop(&mut self) {
        if let Some(module) = self.module.get_mut().unwrap_or_else(PoisonError::into_inner).take() {
            // SAFETY: a call borrows the code, so none is under way.
            unsafe { module.free_memory() }
        }
    }
}

impl Code {
    pub(crate) fn new(
        ops: &[Op],
        (registers, labels): (u32, usize),
        data: Vec<Arc<dyn Any + Send + Sync>>,
    ) -> Option<Code> {
        let scratch = |op: &Op| if let Op::Scratch(_, words) = op { *words } else { 0 };
        (ops.iter().map(scratch).sum::<u32>() <= MOST_SCRATCH).then_some(())?;
        let mut flags = settings::builder();
        for (name, value) in [
            ("opt_level", "speed"),
            ("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" }),
            ("enable_probestack", "true"),
            ("probestack_strategy", "inline"),
        ] {
            flags.set(name, value).ok()?;
        }
        let isa = cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()?;
        let module = JITModule::new(JITBuilder::with_isa(isa, default_libcall_names()));
        let mut code = Code { entry: 0, module: Mutex::new(Some(module)), _data: data };
        let module = code.module.get_mut().ok()?.as_mut()?;
        let (mut context, mut helper) = (module.make_context(), module.make_signature());
        (helper.params, helper.returns) = (vec![AbiParam::new(I64); 4], vec![AbiParam::new(I64)]);
        context.func.signature.params.push(AbiParam::new(I64));
        context.func.signature.returns.push(AbiParam::new(I64));
        let room = &mut FunctionBuilderContext::new();
        let mut builder = FunctionBuilder::new(&mut context.func, room);
        let mut translator = Translator {
            helper: builder.import_signature(helper),
            registers: vec![Register::Unset; registers as usize],
            blocks: vec![None; labels],
            is_open: true,
            is_cold: false,
            builder,
        };
        translator.function(ops);
        translator.builder.finalize(module.target_config());
        let function = module.declare_anonymous_function(&context.func.signature).ok()?;
        module.define_function(function, &mut context).ok()?;
        module.finalize_definitions().ok()?;
        code.entry = module.get_finalized_function(function).expose_provenance();
        Some(code)
    }

    /// Calls the function with the address of `words`.
    ///
    /// # Safety
    ///
    /// Each address that the code reads or writes must be valid, and each word that it loads must
    /// be within the bounds that it was said to have.
    #[allow(unsafe_code)]
    #[inline]
    pub unsafe fn run(&self, words: &mut [i64]) -> i64 {
        let entry: *const u8 = std::ptr::with_exposed_provenance(self.entry);
        // SAFETY: that is the signature which the function was compiled with.
        unsafe {
            std::mem::transmute::<*const u8, extern "C" fn(*mut i64) -> i64>(entry)(
                words.as_mut_ptr(),
            )
        }
    }
}

fn condition(how: Comparison) -> IntCC {
    match how {
        Comparison::Eq => IntCC::Equal,
        Comparison::Ne => IntCC::NotEqual,
        Comparison::Lt => IntCC::SignedLessThan,
        Comparison::Le => IntCC::SignedLessThanOrEqual,
        Comparison::Gt => IntCC::SignedGreaterThan,
        Comparison::Ge => IntCC::SignedGreaterThanOrEqual,
    }
}

/// Only a register that is written twice needs the front end to put it in SSA form.
#[derive(Clone, Copy)]
enum Register {
    Unset,
    Once(Option<Value>),
    Often(Variable),
}

struct Translator<'a> {
    builder: FunctionBuilder<'a>,
    helper: SigRef,
    registers: Vec<Register>,
    /// The block of each label that something jumps to.
    blocks: Vec<Option<Block>>,
    /// Whether the current block has yet to end, and whether it is seldom reached.
    is_open: bool,
    is_cold: bool,
}

impl Translator<'_> {
    fn function(&mut self, ops: &[Op]) {
        for label in ops.iter().filter_map(Op::target) {
            self.blocks[label.0 as usize].get_or_insert_with(|| self.builder.create_block());
        }
        for register in ops.iter().filter_map(Op::result) {
            let own = &mut self.registers[register as usize];
            *own = match *own {
                Register::Unset => Register::Once(None),
                Register::Once(_) => Register::Often(self.builder.declare_var(I64)),
                often => often,
            };
        }
        let mut last_jumps = vec![0; self.blocks.len()];
        for (place, op) in ops.iter().enumerate() {
            op.target().into_iter().for_each(|label| last_jumps[label.0 as usize] = place);
        }
        let entry = self.builder.create_block();
        self.builder.append_block_params_for_function_params(entry);
        self.builder.switch_to_block(entry);
        self.builder.seal_block(entry);
        self.registers[0] = Register::Once(Some(self.builder.block_params(entry)[0]));
        for (place, op) in ops.iter().enumerate() {
            if let Some((register, value)) = op.result().zip(self.op(*op)) {
                match &mut self.registers[register as usize] {
                    Register::Often(variable) => self.builder.def_var(*variable, value),
                    own => *own = Register::Once(Some(value)),
                }
            }
            if let Op::Place(label, _) = *op
                && let Some(block) =
                    self.blocks[label.0 as usize].filter(|_| last_jumps[label.0 as usize] < place)
            {
                self.builder.seal_block(block);
            }
        }
        self.builder.seal_all_blocks();
    }

    fn word(&mut self, word: Word) -> Value {
        match (word.constant(), self.registers[word.register as usize]) {
            (None, Register::Once(Some(value))) => value,
            (None, Register::Often(variable)) => self.builder.use_var(variable),
            _ => self.builder.ins().iconst(I64, word.low),
        }
    }

    fn block(&mut self, label: Label) -> Block {
        *self.blocks[label.0 as usize].get_or_insert_with(|| self.builder.create_block())
    }

    fn enter(&mut self, block: Block) {
        self.builder.switch_to_block(block);
        self.is_open = true;
        if self.is_cold {
            self.builder.set_cold_block(block);
        }
    }

    fn branch(&mut self, flag: Value, label: Label) {
        let (taken, next) = (self.block(label), self.builder.create_block());
        self.builder.ins().brif(flag, taken, &[], next, &[]);
        self.builder.seal_block(next);
        self.enter(next);
    }

    fn jump(&mut self, label: Label) -> Block {
        let block = self.block(label);
        if std::mem::take(&mut self.is_open) {
            self.builder.ins().jump(block, &[]);
        }
        block
    }

    /// Translates an instruction, and gives the value that it writes.
    fn op(&mut self, op: Op) -> Option<Value> {
        match op {
            Op::Unary(_, how, x) => return Some(self.unary(how, x)),
            Op::Binary(_, how, x, y) => return Some(self.binary(how, x, y)),
            Op::Checked(_, how, x, y, label) => {
                let (x, y) = (self.word(x), self.word(y));
                let (value, overflows) = match how {
                    Binary::Add => self.builder.ins().sadd_overflow(x, y),
                    Binary::Subtract => self.builder.ins().ssub_overflow(x, y),
                    _ => self.builder.ins().smul_overflow(x, y),
                };
                self.branch(overflows, label);
                return Some(value);
            }
            Op::Compare(_, how, x, y) => {
                let flag = self.compare(condition(how), x, y);
                return Some(self.builder.ins().uextend(I64, flag));
            }
            Op::Load(_, width, address) => {
                let (address, flags) = (self.word(address), MemFlagsData::trusted());
                let value = match width {
                    Width::Byte => self.builder.ins().uload8(I64, flags, address, 0),
                    Width::Short => self.builder.ins().uload16(I64, flags, address, 0),
                    Width::Half => self.builder.ins().uload32(flags, address, 0),
                    Width::Full => self.builder.ins().load(I64, flags, address, 0),
                };
                return Some(value);
            }
            Op::Store(width, address, value) => {
                let (address, value, flags) =
                    (self.word(address), self.word(value), MemFlagsData::trusted());
                match width {
                    Width::Byte => self.builder.ins().istore8(flags, value, address, 0),
                    Width::Short => self.builder.ins().istore16(flags, value, address, 0),
                    Width::Half => self.builder.ins().istore32(flags, value, address, 0),
                    Width::Full => self.builder.ins().store(flags, value, address, 0),
                };
            }
            Op::Scratch(_, words) => {
                let slot = StackSlotData::new(StackSlotKind::ExplicitSlot, 8 * words, 3);
                let slot = self.builder.create_sized_stack_slot(slot);
                return Some(self.builder.ins().stack_addr(I64, slot, 0));
            }
            Op::Call(_, helper, given) => {
                let (helper, given) =
                    (self.word((helper as i64).into()), given.map(|own| self.word(own)));
                let call = self.builder.ins().call_indirect(self.helper, helper, &given);
                return Some(self.builder.inst_results(call)[0]);
            }
            Op::Branch(how, x, y, label) => {
                let flag = self.compare(condition(how), x, y);
                self.branch(flag, label);
            }
            Op::Outside(x, end, label) => {
                let flag = self.compare(IntCC::UnsignedGreaterThanOrEqual, x, end);
                self.branch(flag, label);
            }
            Op::Jump(label) => drop(self.jump(label)),
            Op::Place(label, _) if self.blocks[label.0 as usize].is_none() => {}
            Op::Place(label, is_cold) => {
                let block = self.jump(label);
                self.is_cold = is_cold;
                self.enter(block);
            }
            Op::Return(result) => {
                let result = self.word(result);
                self.builder.ins().return_(&[result]);
                self.is_open = false;
            }
        }
        None
    }

    fn compare(&mut self, how: IntCC, x: Word, y: Word) -> Value {
        let (x, y) = (self.word(x), self.word(y));
        self.builder.ins().icmp(how, x, y)
    }

    fn unary(&mut self, how: Unary, x: Word) -> Value {
        let x = self.word(x);
        match how {
            Unary::Copy => x,
            Unary::Popcount => self.builder.ins().popcnt(x),
            Unary::TrailingZeros => self.builder.ins().ctz(x),
            Unary::Sign => {
                let places = self.word(63.into());
                self.builder.ins().sshr(x, places)
            }
            Unary::Root => {
                let real = self.builder.ins().fcvt_from_sint(F64, x);
                let root = self.builder.ins().sqrt(real);
                self.builder.ins().fcvt_to_sint_sat(I64, root)
            }
        }
    }

    fn binary(&mut self, how: Binary, x: Word, y: Word) -> Value {
        let (x, y) = (self.word(x), self.word(y));
        let instruction = self.builder.ins();
        match how {
            Binary::Add => instruction.iadd(x, y),
            Binary::Subtract => instruction.isub(x, y),
            Binary::Multiply => instruction.imul(x, y),
            Binary::Divide => instruction.udiv(x, y),
            Binary::And => instruction.band(x, y),
            Binary::Or => instruction.bor(x, y),
            Binary::Xor => instruction.bxor(x, y),
            Binary::ShiftLeft => instruction.ishl(x, y),
            Binary::ShiftRight => instruction.ushr(x, y),
            Binary::Min => instruction.smin(x, y),
            Binary::Max => instruction.smax(x, y),
        }
    }
}
