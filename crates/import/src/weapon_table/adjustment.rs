//! One change to a number, made to many weapons at once.

use hitlab_schema::{Kind, Reflect, Value};
use hitlab_sim::assets::weapon::Weapon;

use super::slot::FieldSlot;
use super::unit::significant;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    /// By a percentage, up or down.
    Scale,
    Add,
    Set,
}

#[derive(Clone, Copy, Debug)]
pub struct Adjustment {
    /// Without one, base damage changes and the falloff's points keep their share of it.
    pub slot: Option<&'static FieldSlot>,
    pub operation: Operation,
    pub amount: f64,
}

impl Adjustment {
    /// The error is a cause for users.
    pub fn applied_to(&self, weapon: &Weapon) -> Result<Weapon, String> {
        let Some(slot) = self.slot else { return self.applied_at_every_range(weapon) };
        let mut value = weapon.to_value();
        let old = slot.read(&value).and_then(|old| old.as_f64().or((self.operation == Operation::Set).then_some(0.0)));
        let new = self.of(old.ok_or("it has no such value")?);
        let whole = matches!(slot.kind.required(), Kind::Integer { .. });
        slot.write(&mut value, &(if whole { new.round() } else { new }).to_string())?;
        checked(&value)
    }

    fn applied_at_every_range(&self, weapon: &Weapon) -> Result<Weapon, String> {
        let mut weapon = weapon.clone();
        weapon.damage.rebase(self.of(weapon.damage.base));
        checked(&weapon.to_value())
    }

    fn of(&self, old: f64) -> f64 {
        match self.operation {
            Operation::Scale => significant(old * (1.0 + self.amount / 100.0), 6),
            Operation::Add => significant(old + self.amount, 9),
            Operation::Set => self.amount,
        }
    }
}

fn checked(value: &Value) -> Result<Weapon, String> {
    Weapon::checked(value).map_err(|problems| problems[0].to_string())
}
