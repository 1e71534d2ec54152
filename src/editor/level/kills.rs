//! Where bots kill each other on the map, and at what distances.

use std::collections::BTreeSet;

use eframe::egui::Ui;
use hitlab_lab::level::{KillPlace, MatchLog};
use hitlab_sim::assets::matches::Mode;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::game::random::Seed;
use hitlab_sim::quantile::median;

use super::canvas::MapCanvas;
use super::floor_plan::FloorPlan;
use super::shading::PlanShading;
use super::sight::by_distance;
use super::survey::{MapSurvey, SurveyOutcome};
use crate::editor::live_game::LiveGame;
use crate::editor::ui::{self, Icon, Marker, PlotAxis, Stat, Tone, color};
use crate::editor::workspace::{Context, Progress};

const SEEDS: [Seed; 4] = [Seed(1), Seed(2), Seed(3), Seed(4)];
const BAND_M: f32 = 5.0;
/// A floor is colored by the deaths within this distance.
const NEAR_M: f32 = 2.5;
const WORKING: &str = "Playing bot matches";

#[derive(Default)]
pub struct KillLayer {
    /// With the name of the mode that was played.
    pub survey: MapSurvey<(MatchLog, &'static str)>,
    weapon: Option<String>,
    filterings: u64,
}

/// The scenario's own match, or else a team deathmatch with its netcode and character.
fn play(live: &Setup, progress: &Progress) -> SurveyOutcome<(MatchLog, &'static str)> {
    let own = live.scenario.match_rules.as_ref().map(|rules| rules.mode).filter(|mode| mode.lacks(&live.map).is_none());
    let mut setup = live.clone();
    if own.is_none() {
        setup = Setup { map: setup.map, character: setup.character, ..Setup::of_mode(Mode::TeamDeathmatch) };
        setup.scenario.netcode.clone_from(&live.scenario.netcode);
    }
    let log = MatchLog::of_matches(&setup, &SEEDS, progress.cancel_flag(), &|share| progress.set(share))?;
    Some(Ok((log, own.unwrap_or(Mode::TeamDeathmatch).name())))
}

impl KillLayer {
    pub fn update(&mut self, game: &LiveGame, may_start: bool, cx: &mut Context) {
        self.survey.follow(game, |setup| setup.map.markers_m.clear());
        self.weapon.take_if(|_| self.survey.result().is_none());
        if may_start {
            self.survey.start(cx, WORKING, game.setup(), play);
        }
    }

    /// Changes whenever the kills that are shown do.
    pub fn revision(&self) -> u64 {
        self.survey.revision + self.filterings
    }

    fn shown(&self) -> impl Iterator<Item = &KillPlace> {
        let kills = self.survey.result().into_iter().flat_map(|(log, _)| &log.kills);
        kills.filter(|kill| self.weapon.as_ref().is_none_or(|weapon| kill.weapon == *weapon))
    }

    pub fn shading(&self, plan: &FloorPlan) -> Option<PlanShading> {
        let in_play = plan.terrain.graph.places.iter().zip(&plan.terrain.in_play).filter(|(_, in_play)| **in_play);
        let counts = in_play.map(|(place, _)| {
            (place.feet, self.shown().filter(|kill| kill.victim.distance(place.feet) < NEAR_M).count() as f32)
        });
        PlanShading::new(plan, ["Deaths within 2.5 m", "", "None"], counts.filter(|(_, count)| *count > 0.0))
    }

    pub fn overlay(&self, canvas: &MapCanvas) {
        for kill in self.shown() {
            let ends = [kill.killer, kill.victim].map(|feet| canvas.at(feet));
            canvas.painter.line_segment(ends, (1.0, color::TEXT_STRONG.gamma_multiply(0.12)));
            Marker::Cross.paint(&canvas.painter, ends[1], 2.0, color::TEXT_STRONG);
        }
        for feet in self.survey.result().into_iter().flat_map(|(log, _)| &log.stuck) {
            canvas.paint_pin(canvas.at(*feet), "!", color::WARN, false);
        }
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let Some((log, mode)) = self.survey.result() else {
            let explanation =
                "Bots play whole matches on this map. Hold the distances of their kills against your weapons' ranges.";
            if !self.survey.show_state(ui, WORKING) {
                self.survey.is_wanted =
                    ui::empty_state(ui, Icon::Skull, "Where do kills happen?", explanation, Some("Play bot matches"));
            }
            return;
        };
        let typical = median(self.shown().map(|kill| f64::from(kill.distance_m())));
        let typical = typical.map(|meters| Stat::new("Median distance", format!("{meters:.1}"), "m"));
        let stats: Vec<Stat> =
            [Stat::new("Kills", self.shown().count().to_string(), "")].into_iter().chain(typical).collect();
        let used: BTreeSet<&str> = log.kills.iter().map(|kill| kill.weapon.as_str()).collect();
        let weapons = used.into_iter().map(|name| (Some(name.to_owned()), name));
        let weapons: Vec<_> = [(None, "All weapons")].into_iter().chain(weapons).collect();
        ui::scrolled(ui, |ui| {
            Stat::row(ui, &stats);
            ui::hint(
                ui,
                format!("{} bot matches of {mode}. A cross is a death, and its line leads to the killer.", SEEDS.len()),
            );
            self.filterings += u64::from(ui::select(ui, "Weapon of the kills", &mut self.weapon, &weapons).changed());
            let counts = log.kills_by_distance(BAND_M, self.weapon.as_deref());
            by_distance(ui, "Kills by distance", PlotAxis::new("Kills", ""), counts.into_iter().map(f64::from), BAND_M);
            if !log.stuck.is_empty() || log.fell > 0 {
                let text = format!(
                    "Bots stuck, each marked in the plan: {}. Falls out of the level: {}.",
                    log.stuck.len(),
                    log.fell
                );
                ui::banner(ui, Tone::Warning, &text, &[]);
            }
        });
    }
}
