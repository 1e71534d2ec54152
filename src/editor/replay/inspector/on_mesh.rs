//! Says when a shot hit an imported character's mesh and no hitbox, or the reverse.

use std::sync::Arc;

use eframe::egui::Ui;
use hitlab_import::character::CoverageMeter;
use hitlab_sim::assets::character::Character;
use hitlab_sim::replay::Evidence;

use crate::editor::ui::{self, Tone};
use crate::editor::workspace::{Context, Following};

#[derive(Default)]
pub struct MeshNote(Following<SameShot, Option<String>>);

#[derive(Clone)]
struct SameShot(Evidence);

impl PartialEq for SameShot {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0.shot, &other.0.shot) && self.0.worlds.len() == other.0.worlds.len()
    }
}

impl MeshNote {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context, evidence: &Evidence) {
        if target(evidence).and_then(Character::rigged_model).is_none() {
            return;
        }
        let shot = SameShot(evidence.clone());
        self.0.follow(cx, "Testing the shot against the mesh", &shot, |SameShot(evidence)| {
            let character = target(evidence)?;
            CoverageMeter::new(character, character.rigged_model()?).judged_shot(evidence)?.sentence()
        });
        if let Some(Some(sentence)) = self.0.result_for(&shot) {
            ui::banner(ui, Tone::Warning, sentence, &[]);
        }
    }
}

fn target(evidence: &Evidence) -> Option<&Character> {
    Some(evidence.rules.character(evidence.shot.tested()?.key.player))
}
