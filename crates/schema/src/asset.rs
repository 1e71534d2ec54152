//! A record that is a whole file.

use std::fmt::Debug;

use super::{Field, Reflect, Value};
use crate::document;
use crate::document::{DocumentError, SetError};

pub trait Asset: Reflect + Clone + Debug + Default + PartialEq + Send + Sync + 'static {
    /// The name that opens a file of this kind, as in `Weapon(…)`.
    const KIND: &'static str;
    /// Where the built-in files lie, and where a project keeps its own.
    const FOLDER: &'static str = "";
    /// Each built-in's name and text.
    const BUILT_IN: &'static [(&'static str, &'static str)] = &[];
    /// The newest `format` that this release reads, and the one that it writes.
    const FORMAT: u32 = 1;
    /// Longer text is refused unread.
    const MAX_BYTES: usize = 2 << 20;

    fn from_text(text: &str) -> Result<Self, DocumentError> {
        document::read(text).asset
    }

    /// The whole value with no field left out, so that it means the same whatever the defaults are.
    fn to_text(&self) -> String {
        document::print_file(Self::KIND, Self::FORMAT, &self.to_value())
    }

    fn built_in_text(name: &str) -> Option<&'static str> {
        Self::BUILT_IN.iter().find(|(known, _)| *known == name).map(|(_, text)| *text)
    }

    fn built_in(name: &str) -> Option<Self> {
        Self::from_text(Self::built_in_text(name)?).ok()
    }

    fn get(&self, path: &str) -> Option<Value> {
        self.to_value().at(path).cloned()
    }

    /// The label, unit, range and help of the field at `path`.
    fn field(&self, path: &str) -> Option<&'static Field> {
        self.to_value().reach(Self::SCHEMA, path).ok()?.field
    }

    /// Sets one field from RON text. Strings need no quotes, and variants may be in kebab case. An error changes nothing.
    fn set(&mut self, path: &str, text: &str) -> Result<(), SetError> {
        self.set_all(&[(path, text)])
    }

    /// Sets several fields, and checks the rules between fields only after the last.
    fn set_all(&mut self, settings: &[(&str, &str)]) -> Result<(), SetError> {
        let mut value = self.to_value();
        for (path, text) in settings {
            document::assign(&mut value, Self::SCHEMA, path, text)?;
        }
        *self = Self::checked(&value).map_err(|problems| problems[0].clone())?;
        Ok(())
    }
}
