//! What is typed or pasted into a cell of the balance grid, and the weapon that results.
//!
//! A cell takes a value, in any unit that fits, or a change to the value that it has: `*0.9`, `+10%`, `+=5`.

use hitlab_schema::{Kind, Reflect, Value, document};
use hitlab_sim::assets::bundle::Bundled;
use hitlab_sim::assets::weapon::{Falloff, Point, Step, Weapon};

use super::binding::switch;
use super::cell::{self, CellAmount};
use super::modes::{MELEE, NamedMode};
use super::slot::{FieldSlot, SlotRole};
use super::unit::{Unit, significant};
use crate::table::DecimalMark;

/// What one cell of a weapon's row is given.
#[derive(Clone, Copy, Debug)]
pub struct CellEntry<'a> {
    pub slot: &'static FieldSlot,
    pub text: &'a str,
}

/// A weapon with the entries that it could take.
#[derive(Clone, Debug)]
pub struct Entered {
    pub weapon: Weapon,
    /// The index of each of the others, and a cause for users.
    pub refused: Vec<(usize, String)>,
}

impl FieldSlot {
    /// Whether one cell can show and take it.
    pub fn fits_a_cell(&self) -> bool {
        match (self.role, self.kind) {
            (SlotRole::PairRange(_) | SlotRole::PairDamage(_), _) => true,
            (SlotRole::Stored, Kind::Choice(choice)) => choice.variants.iter().all(|it| it.wrapped().is_none()),
            (SlotRole::Stored, kind) => matches!(kind, Kind::Text | Kind::Bool) || self.is_number(),
            (SlotRole::Limbs | SlotRole::FalloffEnd | SlotRole::Fitted, _) => false,
        }
    }

    /// As [`Self::read`], but a pair's range or damage is that of the falloff's point of its number.
    pub fn cell_of(&self, weapon: &Value) -> Option<Value> {
        match self.role {
            SlotRole::PairRange(point) | SlotRole::PairDamage(point) => {
                let part = usize::from(self.role == SlotRole::PairDamage(point));
                weapon.at(&format!("damage.falloff.{point}"))?.children().get(part).cloned()
            }
            _ => self.read(weapon),
        }
    }
}

impl CellEntry<'_> {
    /// Whether a text changes the value that a cell has, and gives none of its own.
    pub fn is_relative(text: &str) -> bool {
        relative(text.trim()).is_some()
    }

    /// `mark` settles a number that reads two ways, such as `1,200`. Base damage takes the falloff's points along.
    pub fn enter_all(entries: &[Self], before: &Weapon, mark: Option<DecimalMark>) -> Entered {
        // A choice comes before its fields and a range before its damage. Points go last, from the far end.
        let mut order: Vec<usize> = (0..entries.len()).collect();
        order.sort_by_key(|at| match entries[*at].removed_point() {
            Some(point) => usize::MAX - point,
            None => FieldSlot::all().iter().take_while(|slot| slot.path != entries[*at].slot.path).count(),
        });
        let old = before.to_value();
        let enter = |checks_each: bool| {
            let mut entered = Entered { weapon: before.clone(), refused: Vec::new() };
            for &at in &order {
                let put = entries[at].put(&entered.weapon, &old, mark);
                match put.and_then(|weapon| if checks_each { entries[at].checked(weapon) } else { Ok(weapon) }) {
                    Ok(weapon) => entered.weapon = weapon,
                    Err(cause) => entered.refused.push((at, cause)),
                }
            }
            entered.weapon.relink(before.clone());
            entered
        };
        // Ranges that move together may pass each other on the way.
        Some(enter(false)).filter(|entered| entered.weapon.problems().is_empty()).unwrap_or_else(|| enter(true))
    }

    fn removed_point(&self) -> Option<usize> {
        let SlotRole::PairRange(point) = self.slot.role else { return None };
        cell::is_blank(self.text.trim()).then_some(point)
    }

    fn checked(&self, weapon: Weapon) -> Result<Weapon, String> {
        match weapon.problems().first() {
            None => Ok(weapon),
            Some(problem) => Err(match problem.cause.strip_prefix(&problem.path) {
                Some(rest) if rest.starts_with(" is ") => format!("this{rest}"),
                _ => problem.cause.clone(),
            }),
        }
    }

    /// `old` is the weapon before any entry, which a relative one starts from.
    fn put(&self, weapon: &Weapon, old: &Value, mark: Option<DecimalMark>) -> Result<Weapon, String> {
        let (slot, text, mut value) = (self.slot, self.text.trim(), weapon.to_value());
        let path = slot.paths_in(&value)[0];
        let set = |value: &mut Value, path, ron: &str| {
            document::assign(value, Weapon::SCHEMA, path, ron).map_err(|error| error.cause)
        };
        let is_blank = cell::is_blank(text);
        match slot.kind {
            // A change to a whole column passes over the weapons that have nothing there.
            _ if slot.is_number()
                && Self::is_relative(text)
                && slot.cell_of(old).and_then(|it| it.as_f64()).is_none() => {}
            _ if crate::table::is_formula_error(text) => return Err(format!("`{text}` is a formula's error")),
            Kind::Text if text.is_empty() && path == "name" => return Err("a weapon needs a name".to_owned()),
            Kind::Text => set(&mut value, path, &Value::Text(cell::plain(text).to_owned()).to_string())?,
            _ if slot.pair().is_some() => {
                let number = (!is_blank).then(|| self.number(old, mark)).transpose()?;
                return self.put_in_point(weapon.clone(), number);
            }
            _ if is_blank && slot.read(&value).is_none() => {}
            Kind::Optional(_) if is_blank || cell::is_endless(text) => set(&mut value, path, "None")?,
            _ if is_blank => return Err("it needs a value".to_owned()),
            Kind::Bool => set(&mut value, path, &cell::flag(text).ok_or("expected yes or no")?.to_string())?,
            Kind::Choice(choice) => {
                match NamedMode::read(text, "", choice).filter(|it| it.variant != MELEE || path != "fire") {
                    Some(NamedMode { variant, shots, .. }) => {
                        switch(&mut value, path, variant)?;
                        shots.map_or(Ok(()), |shots| set(&mut value, "fire.shots", &shots.to_string()))?;
                    }
                    None => set(&mut value, path, text)?,
                }
            }
            _ if path == "damage.base" => {
                let mut weapon = weapon.clone();
                weapon.damage.rebase(self.number(old, mark)?);
                return Ok(weapon);
            }
            _ => set(&mut value, path, &self.number(old, mark)?.to_string())?,
        }
        Ok(Weapon::from_value(&value).expect("a field was set by its own schema"))
    }

    fn number(&self, old: &Value, mark: Option<DecimalMark>) -> Result<f64, String> {
        let (slot, text) = (self.slot, self.text.trim());
        let (operator, digits) = relative(text).map_or((None, text), |(operator, rest)| (Some(operator), rest));
        let amount = CellAmount::read(digits).ok_or_else(|| match text.starts_with('=') {
            true => "a cell holds no formula; to change its value, type *0.9, +10% or +=5".to_owned(),
            false => format!("`{}` is no number", cell::excerpt(text)),
        })?;
        let number = amount.number.evident_value().or_else(|| amount.number.value(mark?));
        let number = number.ok_or_else(|| {
            format!(
                "the mark in `{}` may be a decimal or a thousands mark; right-click to choose the decimal mark",
                cell::excerpt(text)
            )
        })?;
        let in_own_unit = || match amount.suffix.trim() {
            "" => Ok(number),
            word => match Unit::named(word, slot) {
                Some(unit) if unit != Unit::Cone => {
                    let base = old.at("damage.base").and_then(Value::as_f64).expect("a weapon has a base damage");
                    Ok(unit.to_field(number, slot, base))
                }
                _ => Err(format!("`{}` is no unit of this column", cell::excerpt(word))),
            },
        };
        let Some(operator) = operator else { return in_own_unit() };
        let own = slot.cell_of(old).and_then(|own| own.as_f64()).ok_or("it has no value to change")?;
        let changed = match (operator, amount.suffix.trim()) {
            ('+', "%") => own * (1.0 + number / 100.0),
            ('-', "%") => own * (1.0 - number / 100.0),
            ('+', _) => own + in_own_unit()?,
            ('-', _) => own - in_own_unit()?,
            ('*', "%") => own * number / 100.0,
            ('*', "") => own * number,
            ('/', "") if number != 0.0 => own / number,
            _ => return Err(format!("`{}` cannot be worked out", cell::excerpt(text))),
        };
        let is_whole = matches!(slot.kind.required(), Kind::Integer { .. });
        Ok(if is_whole { changed.round() } else { significant(changed, 6) })
    }

    /// A range past the last point adds one, level with it. A point whose range is cleared is removed.
    fn put_in_point(&self, mut weapon: Weapon, number: Option<f64>) -> Result<Weapon, String> {
        let mut points = weapon.damage.falloff.corners();
        let last = points.last().map_or(weapon.damage.base, |[_, damage]| *damage);
        match (self.slot.role, number) {
            (SlotRole::PairRange(at), None) if at < points.len() => _ = points.remove(at),
            (_, None) => return Ok(weapon),
            _ if matches!(weapon.damage.falloff, Falloff::Exponential { .. }) => {
                return Err("an exponential falloff has no points".to_owned());
            }
            (SlotRole::PairRange(at), Some(range_m)) if at == points.len() => points.push([range_m, last]),
            (SlotRole::PairRange(at), Some(range_m)) if at < points.len() => points[at][0] = range_m,
            (SlotRole::PairDamage(at), Some(damage)) if at < points.len() => points[at][1] = damage,
            _ => return Err(format!("give range {} first", points.len() + 1)),
        }
        let points = points.into_iter();
        weapon.damage.falloff = match weapon.damage.falloff {
            _ if points.len() == 0 => Falloff::Flat,
            Falloff::Steps(_) => Falloff::Steps(points.map(|[from_m, damage]| Step { from_m, damage }).collect()),
            _ => Falloff::Linear(points.map(|[at_m, damage]| Point { at_m, damage }).collect()),
        };
        Ok(weapon)
    }
}

/// The operator and what follows it. A sign alone belongs to a number, unless that is a percentage.
fn relative(text: &str) -> Option<(char, &str)> {
    let operator = text.chars().next().filter(|first| "+-*/".contains(*first))?;
    let rest = text[1..].strip_prefix('=').or((text.ends_with('%') || "*/".contains(operator)).then_some(&text[1..]))?;
    Some((operator, rest.trim_start()))
}
