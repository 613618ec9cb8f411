/-- A move starts where play goes on, follows a rule, and reaches a position that exists. -/
def Move (p q : Position) : Prop := Legal p ∧ ¬ Ended p ∧ Rule p q ∧ Legal q

/-- The player to move has a move. -/
def Live (p : Position) : Prop := ∃ q, Move p q

inductive Fate where
  | win
  | loss

/-- What best play gives the player to move. It is inductive, so endless play wins nothing. -/
inductive Has : Fate → Position → Prop where
  | endsWon {p} : EndsWon p → Has .win p
  | endsLost {p} : EndsLost p → Has .loss p
  | noMove {p} : Misere → ¬ Ended p → ¬ Live p → Has .win p
  | someMove {p q} : Move p q → Has .loss q → Has .win p
  | everyMove {p} : ¬ Ended p → (Misere → Live p) → (∀ q, Move p q → Has .win q) → Has .loss p

def Wins (p : Position) : Prop := Has .win p
def Loses (p : Position) : Prop := Has .loss p

/-! ## The proof

Nothing from here to the last theorem has to be read or trusted. -/

def Less (x y : Int) : Prop := 0 ≤ x ∧ x < y

def Lex {α : Type} (rest : α → α → Prop) (x y : Int × α) : Prop :=
  Less x.1 y.1 ∨ (x.1 = y.1 ∧ rest x.2 y.2)

theorem less_wf : WellFounded Less :=
  Subrelation.wf (r := InvImage (· < ·) Int.toNat)
    (fun {x y} ⟨_, _⟩ => show x.toNat < y.toNat by omega)
    (InvImage.wf _ Nat.lt_wfRel.wf)

theorem lex_wf {α : Type} {rest : α → α → Prop} (wf : WellFounded rest) : WellFounded (Lex rest) :=
  Subrelation.wf (fun h => Prod.lex_def.mpr h) (Prod.lex ⟨Less, less_wf⟩ ⟨rest, wf⟩).wf

