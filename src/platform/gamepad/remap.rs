//! Learns a pad's mapping by watching each control be pressed and let go in turn.

use super::mapping::{AxisPart, PadControl, PadMapping, PadWire};
use super::raw::{RawControl, RawPad};

/// How far a control must move from where it rested to count as pressed, and how near it must come back.
const PRESSED: f32 = 0.6;
const RELEASED: f32 = 0.35;

pub struct Remapping {
    rest: RawPad,
    /// The furthest that each control has gone in this step.
    reached: RawPad,
    /// For the first controls of [`PadControl::ALL`]. `None` was skipped.
    answers: Vec<Option<PadWire>>,
    /// Why the last press was not taken.
    pub refusal: Option<String>,
}

impl Remapping {
    /// `rest` is the pad with no hand on it.
    pub fn new(rest: RawPad) -> Self {
        Self { rest, reached: RawPad::new(), answers: Vec::new(), refusal: None }
    }

    /// `None` once every control has had its turn.
    pub fn wanted(&self) -> Option<PadControl> {
        PadControl::ALL.get(self.answers.len()).map(|known| known.0)
    }

    pub fn answers(&self) -> &[Option<PadWire>] {
        &self.answers
    }

    /// Whether something is pressed, and will be taken when it is let go.
    pub fn is_held(&self) -> bool {
        !self.reached.is_empty()
    }

    pub fn skip(&mut self) {
        self.answers.extend(self.wanted().map(|_| None));
        (self.reached, self.refusal) = Default::default();
    }

    pub fn back(&mut self) {
        self.answers.pop();
        (self.reached, self.refusal) = Default::default();
    }

    pub fn mapping(&self, name: &str) -> PadMapping {
        PadMapping {
            name: name.to_owned(),
            wires: self.answers.iter().flatten().copied().collect(),
            ..Default::default()
        }
    }

    pub fn watch(&mut self, raw: &RawPad) {
        let Some(wanted) = self.wanted() else { return };
        let mut is_let_go = true;
        for (control, value) in raw {
            // gilrs knows of a control only once it has moved.
            let first = if matches!(control, RawControl::Axis(_)) { *value } else { 0.0 };
            let rest = *self.rest.entry(*control).or_insert(first);
            let furthest = self.reached.get(control).map(|reached| (reached - rest).abs());
            if (value - rest).abs() > furthest.unwrap_or(PRESSED) {
                self.reached.insert(*control, *value);
            }
            is_let_go &= !self.reached.contains_key(control) || (value - rest).abs() < RELEASED;
        }
        if is_let_go && self.is_held() {
            self.refusal = self.choose(wanted).map(|wire| self.answers.push(Some(wire))).err();
            self.reached.clear();
        }
    }

    /// A trigger often works a button as well as its axis, and a stick moves as it is pressed in.
    fn choose(&self, to: PadControl) -> Result<PadWire, String> {
        let is_axis = |control: &RawControl| matches!(control, RawControl::Axis(_));
        let score = |(control, reached): &(&RawControl, &f32)| {
            let is_apt = is_axis(control) != matches!(to, PadControl::Button(_));
            10.0 * f32::from(is_apt) + (**reached - self.rest[*control]).abs()
        };
        let (from, reached) =
            self.reached.iter().max_by(|a, b| score(a).total_cmp(&score(b))).expect("one was pressed");
        let (rest, mut wire) = (self.rest[from], PadWire::new(to, *from));
        let (is_centered, rose) = (is_axis(from) && rest.abs() < 0.5, *reached > rest);
        if to.is_stick() && !is_centered {
            return Err("That is not a stick.".to_owned());
        } else if is_centered && !to.is_stick() {
            wire.from_part = if rose { AxisPart::Positive } else { AxisPart::Negative };
        } else {
            wire.is_inverted = !rose;
        }
        let shares = |other: &PadWire| {
            other.from == wire.from
                && (other.from_part == wire.from_part || [other.from_part, wire.from_part].contains(&AxisPart::Whole))
        };
        match self.answers.iter().position(|answer| answer.as_ref().is_some_and(shares)) {
            Some(taken) => Err(format!("That one is already “{}”.", PadControl::ALL[taken].2)),
            None => Ok(wire),
        }
    }
}
