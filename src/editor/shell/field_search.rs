//! The panes, and the fields of a weapon, a character, an aim profile and a scenario, for the palette to find.

use hitlab_aim::settings::AimProfile;
use hitlab_schema::{Asset, Field, Kind};
use hitlab_sim::assets::character::Character;
use hitlab_sim::assets::scenario::Scenario;
use hitlab_sim::assets::weapon::Weapon;

use super::workspaces::Menu;
use crate::editor::aim::AimPane;
use crate::editor::character::CharacterPane;
use crate::editor::range::RangePane;
use crate::editor::ui::Icon;
use crate::editor::weapons::WeaponsPane;
use crate::editor::workspace::{Command, MenuEntry, Pane, Tab, Workspace};

pub fn menus() -> Vec<Menu> {
    vec![
        menu::<Weapon>("Weapon field", Tab::Weapons, WeaponsPane::Properties, |_| true),
        menu::<AimProfile>("Aim profile field", Tab::Aim, AimPane::File, |_| true),
        // Hitboxes have a pane of their own.
        menu::<Character>("Character field", Tab::Character, CharacterPane::Properties, |name| name != "shapes"),
        menu::<Scenario>("Scenario field", Tab::Range, RangePane::Netcode, |name| name == "netcode"),
        menu::<Scenario>("Scenario field", Tab::Range, RangePane::Scenario, |name| name != "netcode"),
        Menu::of_editor("Range", vec![pane_entry(Tab::Range, RangePane::Link, "Set the ping, jitter and packet loss")]),
    ]
}

/// Each pane of a workspace.
pub fn panes<W: Workspace>(tab: Tab, _workspace: &W) -> Menu {
    let entries = W::Pane::ALL.iter().map(|pane| pane_entry(tab, *pane, &format!("{} pane", pane.title())));
    Menu::of_editor(tab.name(), entries.collect())
}

fn pane_entry(tab: Tab, pane: impl Pane, label: &str) -> MenuEntry<Command> {
    MenuEntry::new(label, Command::FindPane(tab, pane.title())).icon(Icon::PanelsTopLeft).found_by("")
}

/// Each section, and each field in one.
fn menu<A: Asset>(title: &'static str, tab: Tab, pane: impl Pane, has_section: fn(&str) -> bool) -> Menu {
    let entry = |name: String, field: &Field| {
        let command = Command::FindField { tab, pane: pane.title(), kind: A::KIND, label: field.label };
        MenuEntry::new(name, command).icon(Icon::SlidersHorizontal).found_by(field.help)
    };
    let entries = fields(A::SCHEMA).iter().filter(|section| has_section(section.name)).flat_map(|section| {
        let inside =
            fields(section.kind).iter().map(|field| entry(format!("{} › {}", section.label, field.label), field));
        [entry(section.label.to_owned(), section)].into_iter().chain(inside).collect::<Vec<_>>()
    });
    Menu::of_editor(title, entries.collect())
}

fn fields(kind: Kind) -> &'static [Field] {
    if let Kind::Record(record) = kind { record.fields } else { &[] }
}
