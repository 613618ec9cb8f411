/-- If play goes on from `q`, its rank is below that of `p`. -/
def Advances (f : Fate) (p : Position) (g : Fate) (q : Position) : Prop :=
  Live q → Below (rank g q) (rank f p)

theorem advancing {p q} (h : Lost q ∧ (Ended q ∨ Below (rank .loss q) (rank .win p))) :
    Lost q ∧ Advances .win p .loss q :=
  ⟨h.1, fun ⟨_, move⟩ => h.2.resolve_left move.2.1⟩

/-- Unfolds the definitions, and decides what is left. -/
macro "arith" : tactic => `(tactic|
  (try simp only [Legal, Ended, EndsWon, EndsLost, Lost, Drawn, Won, rank, Below, Lex, Less, abs,
    true_and, and_true, false_and, and_false, true_or, or_true, false_or, or_false, true_iff,
    iff_true, false_iff, iff_false, not_true_eq_false, not_false_eq_true] at *)
  <;> first | grind (splits := 400) | omega)

/-- The same, with a case for each rule by which play may go on, if that is needed. -/
macro "arith_given" live:term : tactic => `(tactic|
  first | arith | (have ⟨_, _, _, rule, _⟩ := $live; cases rule <;> arith))

