//! What the plots are of: the selected weapon, its saved self and any overlaid ones, under shared conditions.

use std::path::PathBuf;
use std::sync::Arc;

use eframe::egui::Ui;
use hitlab_lab::weapon::{Dummy, KillTarget, plotted_range_m};
use hitlab_sim::assets::character::Character;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::assets::weapon::Weapon;
use hitlab_sim::game::gun::Posture;

use super::conditions::WeaponConditions;
use crate::editor::documents::{Document, DocumentId, Library};
use crate::editor::ui::{self, Icon};
use crate::editor::workspace::WorkspaceMemory;

/// Weapons here are as they are fired: with their attachments applied, and the scenario's rounding to ticks.
#[derive(Default)]
pub struct Study {
    pub conditions: WeaponConditions,
    pub weapon: Weapon,
    /// The selected weapon as its file has it, while the two differ.
    pub saved: Option<Weapon>,
    pub overlays: Vec<Weapon>,
    character: Character,
    overlaid: Vec<DocumentId>,
    sources: Option<Sources>,
    generation: u64,
}

#[derive(PartialEq)]
struct Sources {
    weapon: Arc<Weapon>,
    saved: Option<Weapon>,
    overlays: Vec<Arc<Weapon>>,
    round_to_tick_hz: Option<f64>,
}

/// Differs whenever anything that a plot is made from does.
pub type StudyKey = (u64, WeaponConditions);

impl Study {
    pub fn key(&self) -> StudyKey {
        (self.generation, self.conditions)
    }

    pub fn refresh(&mut self, library: &Library<Weapon>, setup: &Setup) {
        let character = &setup.character;
        self.conditions.round_to_tick_hz = setup.scenario.netcode.fire_tick_hz();
        let others = library.documents().iter().filter(|document| document.id() != library.selected().id());
        let overlays = others.filter(|document| self.overlaid.contains(&document.id()));
        let has_file = library.selected().path().is_some() || library.selected().is_built_in();
        let sources = Sources {
            weapon: library.value().clone(),
            saved: library.selected().saved_value().filter(|saved| has_file && **saved != **library.value()).cloned(),
            overlays: overlays.filter_map(|document| document.value().cloned()).collect(),
            round_to_tick_hz: self.conditions.round_to_tick_hz,
        };
        if self.sources.is_none() || self.character != *character {
            // The plots start from the body in the game, so that the two agree until the user picks another target.
            let target = &mut self.conditions.target;
            *target = KillTarget::of(character, target.zone, target.range_m);
            self.character.clone_from(character);
            self.generation += 1;
        }
        if self.sources.as_ref() != Some(&sources) {
            let victim = self.conditions.victim();
            self.weapon = victim.fired(&sources.weapon);
            self.saved = sources.saved.as_ref().map(|weapon| victim.fired(weapon));
            self.overlays = sources.overlays.iter().map(|weapon| victim.fired(weapon)).collect();
            self.sources = Some(sources);
            self.generation += 1;
        }
    }

    /// A body that is the game's own is not kept, so that it goes on following the character.
    pub fn remember(&self, memory: &mut WorkspaceMemory, library: &Library<Weapon>) {
        let WeaponConditions { target, ads, stance, .. } = self.conditions;
        let is_chosen = target != KillTarget::of(&self.character, target.zone, target.range_m);
        memory.put("body", is_chosen.then_some((target.health, target.shield, target.armored)));
        memory.put("range_m", target.range_m);
        memory.put("zone", target.zone);
        memory.put("ads", ads);
        memory.put("stance", stance);
        let overlaid = library.documents().iter().filter(|document| self.overlaid.contains(&document.id()));
        memory.put("compared", overlaid.filter_map(Document::place).collect::<Vec<_>>());
    }

    pub fn recall(&mut self, memory: &WorkspaceMemory, library: &Library<Weapon>, setup: &Setup) {
        self.refresh(library, setup);
        let WeaponConditions { target, ads, stance, .. } = &mut self.conditions;
        *target = KillTarget::of(&setup.character, target.zone, target.range_m);
        if let Some((health, shield, armored)) = memory.get::<(f64, f64, bool)>("body") {
            (target.health, target.shield, target.armored) = (health.clamp(1.0, 1e5), shield.clamp(0.0, 1e5), armored);
        }
        target.range_m = memory.within("range_m", 0.5..=500.0).unwrap_or(target.range_m);
        memory.fill("zone", &mut target.zone);
        memory.fill("ads", ads);
        memory.fill("stance", stance);
        let places: Vec<PathBuf> = memory.get("compared").unwrap_or_default();
        let overlaid = library.documents().iter().filter(|it| places.iter().any(|place| it.place() == Some(place)));
        self.overlaid = overlaid.map(Document::id).collect();
    }

    /// The selected weapon, then the overlaid ones.
    pub fn compared(&self) -> impl Iterator<Item = &Weapon> {
        std::iter::once(&self.weapon).chain(&self.overlays)
    }

    pub fn posture(&self, weapon: &Weapon) -> Posture {
        self.posture_under(self.conditions, weapon)
    }

    pub fn posture_under(&self, conditions: WeaponConditions, weapon: &Weapon) -> Posture {
        conditions.posture(self.character.movement.run_mps * weapon.move_speed(conditions.ads.into()))
    }

    pub fn dummy(&self) -> Dummy {
        Dummy::standing(&self.character, self.conditions.target.zone)
    }

    /// How far the plots by range reach: past the last change of any weapon on them, in round steps.
    pub fn farthest_m(&self) -> f64 {
        self.compared().map(|weapon| plotted_range_m(weapon, self.conditions.target.range_m)).fold(0.0, f64::max)
    }

    pub fn choose_overlays(&mut self, ui: &mut Ui, library: &Library<Weapon>) {
        let label = match self.overlays.len() {
            0 => "Compare".to_owned(),
            count => format!("Compare ({count})"),
        };
        ui::dropdown(ui, "Weapons to compare with", &label, |ui| {
            if ui::menu_item(ui, self.overlays.is_empty().then_some(Icon::Check), "None: show every zone", "").clicked()
            {
                self.overlaid.clear();
            }
            for document in library.documents().iter().filter(|document| document.id() != library.selected().id()) {
                let shown = self.overlaid.contains(&document.id());
                let place = library.distinction(document, |weapon| &weapon.name).unwrap_or_default();
                if document.value().is_some()
                    && ui::menu_item(ui, shown.then_some(Icon::Check), document.name(), &place).clicked()
                {
                    self.overlaid.retain(|id| *id != document.id());
                    self.overlaid.extend((!shown).then_some(document.id()));
                }
            }
        });
    }
}
