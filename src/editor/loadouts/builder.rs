//! Builds the selected loadout from what the shop sells, and says what it costs.

use eframe::egui::Ui;
use hitlab_sim::assets::matches::{Loadout, MatchRules, Slot};
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::game::body::SHOOTER;
use hitlab_sim::game::matches::{Grenade, Inventory, Item, Kit, Ware};
use hitlab_sim::game::random::Seed;
use hitlab_sim::game::rules::Rules;

use crate::editor::documents::Library;
use crate::editor::live_view::figures;
use crate::editor::ui;
use crate::editor::ui::{Icon, ListRow, NumberField, Property, Stat, Tone, color};
use crate::editor::viewport::money;

/// The scenario's shop or, on the range, the standard one.
pub struct LoadoutBuilder {
    rules: Rules,
    /// For each offer.
    summaries: Vec<String>,
}

impl LoadoutBuilder {
    pub fn new(setup: &Setup) -> Self {
        let mut setup = setup.clone();
        setup.scenario.match_rules.get_or_insert_with(MatchRules::default);
        let rules = Rules::new(&setup, Seed::default());
        Self {
            summaries: rules
                .weapons(SHOOTER)
                .map(|weapon| figures::summary(weapon, rules.character(SHOOTER)))
                .collect(),
            rules,
        }
    }

    /// For a player who has only what is issued.
    pub fn price(&self, loadout: &Loadout) -> u32 {
        let shop = &self.rules.armory.shop;
        let weapons = Kit::issued(shop).weapons.map(|issued| issued.map(|weapon| Item { weapon, ..Item::default() }));
        Inventory { weapons, ..Inventory::default() }.price(Ware::Loadout(Kit::of(loadout, shop)), shop).unwrap_or(0)
    }

    pub fn show(&self, ui: &mut Ui, library: &mut Library<Loadout>) {
        let (mut loadout, shop) = (Loadout::clone(library.value()), &self.rules.armory.shop);
        ui::padded(ui, |ui| self.cost(ui, &loadout));
        ui::scrolled(ui, |ui| {
            for name in
                [&loadout.primary, &loadout.secondary].into_iter().flatten().filter(|name| shop.find(name).is_none())
            {
                let message = format!("The {} shop does not sell “{name}”, so it is left out.", shop.name);
                ui::banner(ui, Tone::Warning, &message, &[]);
            }
            ui::section(ui, "Grenades", |ui| self.grenades(ui, &mut loadout));
            ui::section(ui, "Primary", |ui| self.weapons(ui, Slot::Primary, &mut loadout.primary));
            ui::section(ui, "Secondary", |ui| self.weapons(ui, Slot::Secondary, &mut loadout.secondary));
            ui::hint(ui, figures::conditions());
        });
        if loadout != **library.value() {
            library.edit(|edited| *edited = loadout);
        }
    }

    fn cost(&self, ui: &mut Ui, loadout: &Loadout) {
        let (price, start) = (self.price(loadout), self.rules.match_rules.as_ref().map_or(0, |it| it.economy.start));
        let (label, ink) = if price <= start { ("Left over", color::GOOD) } else { ("Short by", color::BAD) };
        let cost = format!("At the {} shop, for a player who has only what is issued.", self.rules.armory.shop.name);
        let stats = [
            Stat::new("Cost", money(price), "").help(cost),
            Stat::new("Starting money", money(start), "").help("The scenario's or, on the range, the default."),
            Stat::new(label, money(price.abs_diff(start)), "").color(ink),
        ];
        Stat::row(ui, &stats);
    }

    fn grenades(&self, ui: &mut Ui, loadout: &mut Loadout) {
        let shop = &self.rules.armory.shop;
        for (grenade, count) in
            Grenade::ALL.into_iter().zip([&mut loadout.frags, &mut loadout.flashbangs, &mut loadout.sensors])
        {
            let rule = grenade.rule(shop);
            let (label, help) =
                (format!("{}, {} each", grenade.name(), money(rule.price)), figures::effect(grenade, shop));
            // A loadout made for another shop keeps its count until the user changes it.
            let most = f64::from(rule.most.max(*count));
            Property::new(&label).help(&help).show(ui, |ui| {
                ui.add_enabled(most > 0.0, NumberField::new(grenade.name(), count, 0.0..=most.max(1.0)))
            });
        }
    }

    /// A click on the chosen weapon empties the slot.
    fn weapons(&self, ui: &mut Ui, slot: Slot, chosen: &mut Option<String>) {
        let shop = &self.rules.armory.shop;
        ui.spacing_mut().item_spacing.y = 1.0;
        for (number, offer) in (0..).zip(&shop.offers).filter(|(_, offer)| offer.slot == slot) {
            let is_chosen = chosen.as_deref().and_then(|name| shop.find(name)) == Some(number);
            let (icon, ink) =
                if is_chosen { (Icon::CircleCheck, color::ACCENT_LIGHT) } else { (Icon::Circle, color::TEXT_FAINT) };
            let price = if offer.issued { "Issued".to_owned() } else { money(offer.price) };
            let row = ListRow::new(&self.rules.offered(number).name).subtitle(&self.summaries[usize::from(number)]);
            if ui.add(row.icon(icon, ink).trailing(&price).selected(is_chosen)).clicked() {
                *chosen = (!is_chosen).then(|| offer.weapon.clone());
            }
        }
    }
}
