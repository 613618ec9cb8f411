//! The moves of one heap, on machine words, for the engine of heaps.

use lastmove_jit::{Code, Emitter, Width};
use lastmove_rules::Comparison::Lt;
use lastmove_rules::{Expr, Meter, Move};

use crate::Options;
use crate::word::{Env, Halt, Nest, Term, Walk};

/// The passes through loops that one heap may take before the interpreter gets it.
const FUEL: i64 = 1 << 24;

/// A number that depends on the heap alone.
#[derive(Clone, Debug)]
pub struct OfHeap(Term);

impl OfHeap {
    /// The heap has slot 0.
    pub fn new(expr: &Expr) -> OfHeap {
        OfHeap(Term::new(expr))
    }

    /// The value, if it is an integer that words can tell.
    pub fn at(&self, heap: usize) -> Option<i64> {
        self.0.int(&mut Env::at(&[heap.try_into().ok()?]))
    }
}

/// Finds the nim-sums of the heaps that some moves leave.
pub struct NimSums {
    rules: Vec<(Nest, Walk)>,
    /// The work that is still to be interpreted before the moves are compiled.
    warm_up: Option<u64>,
    /// The code, if it could be made, and the largest heap that it is for.
    compiled: (Option<Code>, usize),
    scratch: Vec<i64>,
}

impl NimSums {
    /// For these moves of a heap.
    pub fn new(moves: &[Move], options: &Options) -> NimSums {
        let nests = moves.iter().map(|rule| Nest::new(1, rule, options));
        let rules = nests.map(|nest| (Walk::new(1, &nest), nest)).map(|own| (own.1, own.0));
        let (rules, warm_up) = (rules.collect(), options.compile_after);
        NimSums { rules, warm_up, compiled: (None, 0), scratch: Vec::new() }
    }

    /// Given the values of the heaps below `n`, sets `marks[v]` to `n` for each option `v` of heap
    /// `n`. The length of `marks` is a power of two above all the values.
    ///
    /// It gives the work, or nothing if only the interpreter can tell the rest of the options.
    #[allow(unsafe_code)]
    pub fn mark(&mut self, values: &[u32], marks: &mut [u32], meter: &Meter) -> Option<u64> {
        let (n, mask) = (values.len(), marks.len().checked_sub(1)?);
        if self.warm_up == Some(0) && n > self.compiled.1 {
            let most = n.saturating_mul(3).max(1 << 14);
            self.compiled = (self.compile(most.try_into().ok()?), most);
        }
        if let Some(code) = self.compiled.0.as_ref().filter(|_| n > 0) {
            let (from, to) =
                (values.as_ptr().expose_provenance(), marks.as_mut_ptr().expose_provenance());
            // SAFETY: the code reads the values of heaps that it has checked to be below `n`, and
            // masks each place that it writes.
            let fuel = unsafe { code.run(&mut [n, from, to, mask].map(|own| own as i64)) };
            return (fuel >= 0).then(|| 8 + 2 * (FUEL - fuel) as u64);
        }
        let (env, start) = (&mut Env::at(&[n.try_into().ok()?]), meter.spent());
        let mut visit = |_: &[i64], heaps: &[i64]| {
            let sum = heaps.iter().try_fold(0, |sum, &heap| Some(sum ^ values.get(heap as usize)?));
            marks[sum.ok_or(Halt::Exact)? as usize & mask] = n as u32;
            Ok(())
        };
        self.rules
            .iter()
            .try_for_each(|own| own.1.run(env, &mut self.scratch, meter, &mut visit))
            .ok()?;
        let work = meter.spent() - start;
        self.warm_up = self.warm_up.map(|left| left.saturating_sub(work));
        Some(work)
    }

    fn compile(&self, most: i64) -> Option<Code> {
        let mut emitter = Emitter::default();
        let [n, values, marks, mask] =
            [0, 1, 2, 3].map(|i| emitter.load(emitter.argument(), i, Width::Full));
        let n = n.within(1, most);
        (emitter.sieved, emitter.prepays) = (most, true);
        emitter.set(emitter.fuel, FUEL);
        emitter.bind(0, n);
        for (nest, _) in &self.rules {
            nest.write(&mut emitter, false, &mut |emitter, skip| {
                let heaps: Vec<_> = nest.target.iter().map(|heap| emitter.int(heap)).collect();
                let rare = emitter.label();
                let sum = heaps.iter().fold(0.into(), |sum, &heap| {
                    emitter.unless_below(heap, n, rare);
                    let value = emitter.load(values, heap, Width::Half);
                    emitter.xor(sum, value)
                });
                let place = emitter.and(sum, mask);
                emitter.store(marks, place, Width::Half, n);
                emitter.jump(skip);
                emitter.place_cold(rare);
                heaps.iter().for_each(|&heap| emitter.branch(heap, Lt, 0, skip));
                emitter.jump(emitter.exact);
            });
        }
        let fuel = emitter.get(emitter.fuel);
        emitter.leave(fuel);
        emitter.place(emitter.exact);
        emitter.leave(-1);
        emitter.finish()
    }
}
