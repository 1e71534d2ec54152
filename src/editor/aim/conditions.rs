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
use crate::editor::workspace::WorkspaceMemory;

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

    pub fn remember(&self, memory: &mut WorkspaceMemory) {
        memory.put("task", Task::NAMES[self.task as usize]);
        memory.put("skill", Skill::NAMES[self.skill as usize]);
        memory.put("distance_m", self.distance_m);
        memory.put("input_lag_ms", self.input_lag_ms);
    }

    pub fn recall(&mut self, memory: &WorkspaceMemory) {
        self.task = memory.one_of("task", Task::NAMES, Task::ALL).unwrap_or(self.task);
        self.skill = memory.one_of("skill", Skill::NAMES, Skill::ALL).unwrap_or(self.skill);
        self.distance_m = memory.within("distance_m", DISTANCE_M).map_or(self.distance_m, |it| it as f32);
        self.input_lag_ms = memory.within("input_lag_ms", INPUT_LAG_MS).map_or(self.input_lag_ms, |it| it as f32);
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
