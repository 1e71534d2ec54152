//! A command as the user meets it: in a menu, in the palette, and on a key.

use eframe::egui::{Key, KeyboardShortcut, Modifiers};

use crate::editor::ui::Icon;

#[must_use]
pub struct MenuEntry<C> {
    pub label: String,
    pub icon: Option<Icon>,
    pub shortcut: Option<KeyboardShortcut>,
    pub enabled: bool,
    pub starts_group: bool,
    /// With this, it is listed only for a search, which these words answer as its label does.
    pub help: Option<&'static str>,
    pub command: C,
}

impl<C> MenuEntry<C> {
    pub fn new(label: impl Into<String>, command: C) -> Self {
        Self {
            label: label.into(),
            icon: None,
            shortcut: None,
            enabled: true,
            starts_group: false,
            help: None,
            command,
        }
    }

    pub fn map<D>(self, wrap: impl FnOnce(C) -> D) -> MenuEntry<D> {
        let Self { label, icon, shortcut, enabled, starts_group, help, command } = self;
        MenuEntry { label, icon, shortcut, enabled, starts_group, help, command: wrap(command) }
    }

    pub fn icon(self, icon: Icon) -> Self {
        Self { icon: Some(icon), ..self }
    }

    /// Keys without Ctrl are left alone while the user types or plays.
    pub fn keys(self, modifiers: Modifiers, key: Key) -> Self {
        Self { shortcut: Some(KeyboardShortcut::new(modifiers, key)), ..self }
    }

    pub fn enabled(self, enabled: bool) -> Self {
        Self { enabled, ..self }
    }

    pub fn found_by(self, help: &'static str) -> Self {
        Self { help: Some(help), ..self }
    }

    /// Draws a rule above it in its menu.
    pub fn starts_group(self) -> Self {
        Self { starts_group: true, ..self }
    }

    pub fn keys_text(&self, context: &eframe::egui::Context) -> String {
        let written = self.shortcut.map(|shortcut| context.format_shortcut(&shortcut)).unwrap_or_default();
        [("Comma", ","), ("Period", "."), ("OpenBracket", "["), ("CloseBracket", "]"), ("Equals", "="), ("Minus", "-")]
            .into_iter()
            .fold(written, |text, (name, sign)| text.replace(name, sign))
    }
}
