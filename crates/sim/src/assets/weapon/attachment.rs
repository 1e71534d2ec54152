//! Attachments: data that changes a weapon's other fields, by path. One may be a file that several guns name.

use hitlab_schema::{Asset, Kind, Problems, Value, choice, document, path_segments, record};

use super::Optic;
use crate::assets::bundle::{Linked, Need, Payload};

pub(super) const MOST_CHANGES: usize = 64;
const UNNAMED: &str = "Attachment";

record! {
    /// A part that changes other fields while it is fitted.
    pub struct Attachment {
        /// What the part is called.
        name: String = UNNAMED.into() => ("Name"),
        /// Whether it is on the gun.
        fitted: bool = true => ("Fitted"),
        /// An attachment that guns share: a path from this file. Its changes come before those listed here.
        file if set: Option<Linked<SharedAttachment>> = None => ("Shared file"),
        /// Makes the part an optic, which aiming then brings to the screen's center.
        optic: Option<Optic> = None => ("Optic"),
        /// What it does, in order.
        changes: Vec<Change> = Vec::new() => ("Changes"),
    }
}

record! {
    /// An attachment in a file of its own. Every gun that names the file follows it.
    pub struct SharedAttachment {
        /// What the part is called.
        name: String = UNNAMED.into() => ("Name"),
        /// Makes the part an optic, which aiming then brings to the screen's center.
        optic: Option<Optic> = None => ("Optic"),
        /// What it does, in order.
        changes: Vec<Change> = Vec::new() => ("Changes"),
    }
    check = check_length;
}

fn check_length(part: &SharedAttachment, problems: &mut Problems) {
    problems.fits("changes", &part.changes, MOST_CHANGES);
}

impl Asset for SharedAttachment {
    const KIND: &'static str = "Attachment";
    const FOLDER: &'static str = "weapons/attachments";
    const BUILT_IN: &'static [(&'static str, &'static str)] = hitlab_weapons::ATTACHMENTS;
}

impl Payload for SharedAttachment {
    const KIND: &'static str = <Self as Asset>::KIND;
    const NEED: Need = Need::Always;

    fn decode(bytes: &[u8]) -> Result<Self, String> {
        Self::from_text(&String::from_utf8_lossy(bytes)).map_err(|error| error.to_string())
    }
}

impl Attachment {
    /// Whether it names a file that has not been read.
    pub fn lacks_its_file(&self) -> bool {
        self.file.as_ref().is_some_and(|file| file.get().is_none())
    }

    /// The same part, with what its file holds in place of the file's name.
    pub(super) fn inlined(&self) -> Self {
        let Some(shared) = self.file.as_ref().and_then(Linked::get) else { return self.clone() };
        Self {
            name: if self.name == UNNAMED { &shared.name } else { &self.name }.clone(),
            fitted: self.fitted,
            file: None,
            optic: self.optic.or(shared.optic),
            changes: [&shared.changes[..], &self.changes].concat(),
        }
    }
}

choice! {
    /// A change to one field.
    pub enum Change {
        /// Multiplies a number. The result is held within the field's range, and rounded if the field is whole.
        Scale {
            /// The field, such as `recoil.scale`.
            path: String = "recoil.scale".into() => ("Field"),
            /// The multiplier.
            by: f64 = 1.0 => ("By", "×", 0.0..=100.0),
        },
        /// Adds to a number. The result is held within the field's range, and rounded if the field is whole.
        Add {
            /// The field, such as `sights.time_ms`.
            path: String = "sights.time_ms".into() => ("Field"),
            /// What is added, in the field's unit.
            amount: f64 = 0.0 => ("Amount", "", -100000.0..=100000.0),
        },
        /// Replaces any field.
        Set {
            /// The field, such as `handling.suppressed`.
            path: String = "handling.suppressed".into() => ("Field"),
            /// The new value, as RON inside quotes: `"true"`, `"2.5"`, `"Semi(rpm: 400)"`.
            to: String = "true".into() => ("To"),
        },
    }
}

impl Change {
    /// `schema` is the weapon's.
    pub(super) fn apply(&self, weapon: &mut Value, schema: Kind) -> Result<(), String> {
        let (Self::Scale { path, .. } | Self::Add { path, .. } | Self::Set { path, .. }) = self;
        if path_segments(path).next().is_none_or(|first| first == "attachments") {
            return Err(format!("an attachment changes a field of the weapon, which `{path}` is not"));
        }
        match self {
            Self::Scale { by, .. } => adjust(weapon, schema, path, |number| number * by),
            Self::Add { amount, .. } => adjust(weapon, schema, path, |number| number + amount),
            Self::Set { to, .. } => document::assign(weapon, schema, path, to).map_err(|error| error.to_string()),
        }
    }
}

/// Changes a number. One that the weapon leaves out, such as an endless magazine, stays out.
fn adjust(weapon: &mut Value, schema: Kind, path: &str, change: impl Fn(f64) -> f64) -> Result<(), String> {
    let Some(number) = weapon.at(path).and_then(Value::as_f64) else {
        let is_number = weapon.clone().reach(schema, path)?.kind.required().is_number();
        return if is_number { Ok(()) } else { Err(format!("`{path}` is no number; change it with `Set`")) };
    };
    let found = weapon.reach(schema, path)?;
    let (low, high) = found.field.and_then(|field| field.range).unwrap_or((f64::MIN, f64::MAX));
    let number = change(number).clamp(low, high);
    let changed = match found.kind.required() {
        Kind::F32 => Value::F32(number as f32),
        Kind::Integer { .. } => Value::Integer(number.round() as i128),
        _ => Value::F64(number),
    };
    *found.value = if found.value.is_wrapper() { Value::some(changed) } else { changed };
    Ok(())
}
