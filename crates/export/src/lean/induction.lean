def Claimed : Fate → Position → Prop
  | .win, p => Won p
  | .loss, p => Lost p

/-- A claim holds if it does wherever play goes on with a lower rank. -/
theorem step {f p} (legal : Legal p) (claimed : Claimed f p)
    (later : ∀ g q, Move p q → Claimed g q → Advances f p g q → Has g q) : Has f p := by
  by_cases ended : Ended p
  · cases f
    · exact .endsWon ((endings p legal).1.mpr ⟨ended, claimed⟩)
    · exact .endsLost ((endings p legal).2.mpr ⟨ended, claimed⟩)
  cases f
  · by_cases stuck : Misere ∧ ¬ Live p
    · exact .noMove stuck.1 ended stuck.2
    have live : Misere → Live p := fun h => Classical.byContradiction fun no => stuck ⟨h, no⟩
    have ⟨q, move, lost, advances⟩ := winning_move p legal ended claimed live
    exact .someMove move (later .loss q move lost advances)
  · refine .everyMove ended (fun h => ?_) fun q move => ?_
    · have ⟨q, move, _⟩ := losing_move h p legal ended claimed
      exact ⟨q, move⟩
    · have ⟨won, advances⟩ := from_lost p q move claimed
      exact later .win q move won advances

theorem has_of_claimed (f p) (legal : Legal p) (claimed : Claimed f p) : Has f p := by
  generalize h : rank f p = r
  induction r using below_wf.induction generalizing f p with
  | _ r lower =>
    refine step legal claimed fun g q move claimed advances => ?_
    by_cases live : Live q
    · exact lower _ (h ▸ advances live) g q move.2.2.2 claimed rfl
    · exact step move.2.2.2 claimed fun _ next move => absurd ⟨next, move⟩ live

theorem claimed_of_has {f p} (has : Has f p) (legal : Legal p) : Claimed f p := by
  induction has with
  | endsWon h => exact ((endings _ legal).1.mp h).2
  | endsLost h => exact ((endings _ legal).2.mp h).2
  | noMove misere playing stuck =>
    refine ⟨fun lost => ?_, fun drawn => ?_⟩
    · have ⟨q, move, _⟩ := losing_move misere _ legal playing lost
      exact stuck ⟨q, move⟩
    · have ⟨q, move, _⟩ := drawing_move _ legal playing drawn
      exact stuck ⟨q, move⟩
  | someMove move _ lost =>
    have lost := lost move.2.2.2
    exact ⟨fun h => (from_lost _ _ move h).1.1 lost, fun h => from_drawn _ _ move h lost⟩
  | everyMove playing live _ won =>
    refine Classical.byContradiction fun not_lost => ?_
    have not_drawn := fun drawn =>
      have ⟨q, move, not_won⟩ := drawing_move _ legal playing drawn
      show False from not_won (won q move move.2.2.2)
    have ⟨q, move, lost, _⟩ := winning_move _ legal playing ⟨not_lost, not_drawn⟩ live
    exact (won q move move.2.2.2).1 lost

theorem has_iff (f p) (legal : Legal p) : Has f p ↔ Claimed f p :=
  ⟨fun has => claimed_of_has has legal, has_of_claimed f p legal⟩

