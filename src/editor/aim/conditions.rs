//! What the card, auto-tune and the viewport all measure under: the task, the hand, and the game that is open.

use std::sync::Arc;

use eframe::egui::Ui;
use hitlab_aim::settings::AimProfile;
use hitlab_lab::aim::{DISTANCE_M, Drill, INPUT_LAG_MS, Shooter, Task};
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::bots::hand::{AimDevice, HandModel, Skill};
use hitlab_sim::time::Span;

use crate::editor::ui as widgets;
use crate::editor::ui::{NumberField, Property};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AimConditions {
    pub task: Task,
    pub distance_m: f32,
    pub skill: Skill,
    pub input_lag_ms: f32,
}

impl Default for AimConditions {
    fn default() -> Self {
        let task = Task::default();
        Self { task, distance_m: task.usual_distance_m(), skill: Skill::default(), input_lag_ms: 0.0 }
    }
}

impl AimConditions {
    pub fn drill(&self, setup: &Setup) -> Drill {
        Drill::new(setup, self.task, self.distance_m)
    }

    pub fn thumb(&self, profile: Arc<AimProfile>) -> Shooter {
        Shooter {
            profile,
            model: HandModel::new(AimDevice::Thumb, self.skill),
            input_lag: Span::from_ms(self.input_lag_ms),
        }
    }

    pub fn summary(&self) -> String {
        format!("{} at {} m, {} thumb", self.task.title(), self.distance_m, Skill::NAMES[self.skill as usize])
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let before = self.task;
        Property::new("Task").help("What the thumb is asked to do, in every trial.").show(ui, |ui| {
            widgets::select(ui, "Task", &mut self.task, &Task::ALL.map(|task| (task, task.short_title())))
        });
        if self.task != before {
            self.distance_m = self.task.usual_distance_m();
        }
        Property::new("Distance").help("From the shooter to where the targets start.").show(ui, |ui| {
            ui.add(NumberField::new("Distance", &mut self.distance_m, DISTANCE_M).unit("m").whole(true))
        });
        let skills = [(Skill::Novice, "Novice"), (Skill::Average, "Average"), (Skill::Expert, "Expert")];
        Property::new("Thumb")
            .help("How quick and steady the simulated thumb is. It ranks settings; it does not predict players.")
            .show(ui, |ui| widgets::select(ui, "Thumb", &mut self.skill, &skills));
        Property::new("Input lag").help("From the thumb to the game.").show(ui, |ui| {
            ui.add(NumberField::new("Input lag", &mut self.input_lag_ms, INPUT_LAG_MS).unit("ms").whole(true))
        });
    }
}
