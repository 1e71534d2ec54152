//! The fields of a weapon, a character and an aim profile, for the palette to find.

use hitlab_aim::settings::AimProfile;
use hitlab_schema::{Asset, Field, Kind};
use hitlab_sim::assets::character::Character;
use hitlab_sim::assets::weapon::Weapon;

use super::workspaces::Menu;
use crate::editor::aim::AimPane;
use crate::editor::character::CharacterPane;
use crate::editor::ui::Icon;
use crate::editor::weapons::WeaponsPane;
use crate::editor::workspace::{Command, MenuEntry, Pane, Tab};

pub fn menus() -> [Menu; 3] {
    [
        menu::<Weapon>("Weapon field", Tab::Weapons, WeaponsPane::Properties, ""),
        menu::<AimProfile>("Aim profile field", Tab::Aim, AimPane::File, ""),
        // Hitboxes have a pane of their own.
        menu::<Character>("Character field", Tab::Character, CharacterPane::Properties, "shapes"),
    ]
}

/// Each section, and each field in one.
fn menu<A: Asset>(title: &'static str, tab: Tab, pane: impl Pane, left_out: &str) -> Menu {
    let entry = |name: String, field: &Field| {
        let command = Command::FindField { tab, pane: pane.title(), kind: A::KIND, label: field.label };
        MenuEntry::new(name, command).icon(Icon::SlidersHorizontal).found_by(field.help)
    };
    let entries = fields(A::SCHEMA).iter().filter(|section| section.name != left_out).flat_map(|section| {
        let inside =
            fields(section.kind).iter().map(|field| entry(format!("{} › {}", section.label, field.label), field));
        [entry(section.label.to_owned(), section)].into_iter().chain(inside).collect::<Vec<_>>()
    });
    Menu::of_editor(title, entries.collect())
}

fn fields(kind: Kind) -> &'static [Field] {
    if let Kind::Record(record) = kind { record.fields } else { &[] }
}
