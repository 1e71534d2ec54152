//! The angle map: its colors, and the worst angles as a list and on the plan.

use eframe::egui::{Sense, Shape, Ui};
use hitlab_lab::level::{Angle, AngleMap, NoAngleMap};
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::game::body::{PlayerId, SHOOTER, VICTIM};

use super::canvas::MapCanvas;
use super::floor_plan::FloorPlan;
use super::shading::{PlanLayer, PlanShading};
use super::survey::{MapSurvey, SurveyOutcome};
use crate::editor::live_game::LiveGame;
use crate::editor::ui::{self, Button, Icon, ListRow, Stat, color, space};
use crate::editor::viewport::player_color;
use crate::editor::workspace::{Context, Progress};

const LISTED: usize = 20;
const WORKING: &str = "Finding the worst angles";

/// All but the first are about the picked angle.
#[derive(Clone, Copy)]
pub enum AngleRequest {
    Watch(usize),
    Play(PlayerId),
    Save,
    Benchmark,
}

#[derive(Default)]
pub struct AngleLayer {
    pub survey: MapSurvey<AngleMap>,
    pub picked: Option<usize>,
}

fn measure(setup: &Setup, progress: &Progress) -> SurveyOutcome<AngleMap> {
    match AngleMap::survey(setup, LISTED, progress.cancel_flag(), &|share| progress.set(share)) {
        Err(NoAngleMap::Cancelled) => None,
        outcome => Some(outcome.map_err(|error| format!("There is no angle map: {error}."))),
    }
}

impl AngleLayer {
    pub fn update(&mut self, game: &LiveGame, may_start: bool, cx: &mut Context) {
        self.survey.follow(game, |setup| (setup.map.sites, setup.map.markers_m) = Default::default());
        self.picked.take_if(|_| self.survey.result().is_none());
        if may_start {
            self.survey.start(cx, WORKING, game.setup(), measure);
        }
    }

    pub fn picked_angle(&self) -> Option<&Angle> {
        self.survey.result()?.angles.get(self.picked?)
    }

    pub fn shading(&self, plan: &FloorPlan, layer: PlanLayer) -> Option<PlanShading> {
        let places = self.survey.result()?.places.iter();
        if layer == PlanLayer::Depth {
            let words = ["Hit this far behind cover", "m", "No cover here"];
            return PlanShading::new(plan, words, places.filter_map(|place| Some((place.feet, place.depth_m?))));
        }
        if layer == PlanLayer::Share {
            let words = ["Netcode's share of a peek here", "%", "No corner to hold"];
            return PlanShading::new(
                plan,
                words,
                places.filter_map(|place| Some((place.feet, place.netcode_share? * 100.0))),
            );
        }
        let words = ["Advantage over a holder here", "ms", "No corner to hold"];
        PlanShading::new(plan, words, places.filter_map(|place| Some((place.feet, place.advantage_ms?))))
    }

    /// Returns the angle that was clicked.
    pub fn overlay(&self, ui: &Ui, canvas: &MapCanvas) -> Option<usize> {
        let mut clicked = None;
        if let Some(angle) = self.picked_angle() {
            let [holder, from, to] = [angle.holder, angle.peeker_from, angle.peeker_to].map(|eye| canvas.at(eye));
            canvas.painter.extend(Shape::dashed_line(&[holder, to], (1.5, color::TEXT_STRONG), 4.0, 3.0));
            canvas.paint_line([angle.peeker_from, angle.peeker_to], player_color(SHOOTER));
            canvas.paint_pin(from, "P", player_color(SHOOTER), true);
            canvas.paint_pin(holder, "H", player_color(VICTIM), true);
        }
        let players = self.picked_angle().into_iter().flat_map(|angle| [angle.holder, angle.peeker_from]);
        let mut taken: Vec<_> = players.map(|eye| canvas.at(eye)).collect();
        for (index, angle) in self.survey.result()?.angles.iter().enumerate() {
            let at = canvas.beside(canvas.at(angle.corner), &taken);
            taken.push(at);
            let pin = canvas.pin(ui, at, &format!("Corner of {}", angle.spot.name), Sense::click());
            canvas.paint_pin(at, &(index + 1).to_string(), color::HEADER, pin.hovered() || self.picked == Some(index));
            let pin = pin.on_hover_text(format!("{:.0} ms for the peeker. Click to watch.", angle.advantage_ms));
            clicked = pin.clicked().then_some(index).or(clicked);
        }
        clicked
    }

    pub fn show(&mut self, ui: &mut Ui, setup: &Setup) -> Option<AngleRequest> {
        let Some(map) = self.survey.result() else {
            let explanation = "Finds every corner that can be peeked, and how much sooner the peeker sees the holder there, \
                with the netcode and pings of this scenario.";
            if !self.survey.show_state(ui, WORKING) {
                self.survey.is_wanted = ui::empty_state(
                    ui,
                    Icon::Swords,
                    "Which angles are unfair?",
                    explanation,
                    Some("Find the worst angles"),
                );
            }
            return None;
        };
        let Some(worst) = map.angles.first() else {
            ui::empty_state(ui, Icon::Swords, "No angles", "This map has no corner that can be peeked.", None);
            return None;
        };
        let mut request = ui::padded(ui, |ui| {
            let network = Stat::new("From the netcode", format!("{:.0}", map.delay_ms), "ms")
                .help("The part of every advantage that only netcode settings and ping change. The rest comes from the corner's geometry.");
            Stat::row(ui, &[Stat::new("Worst advantage", format!("{:.0}", worst.advantage_ms), "ms"), network]);
            let (listed, corners, tick_hz) =
                (map.angles.len(), ui::quantity(map.corners as f64, "corners"), setup.scenario.netcode.tick_hz);
            let share = map.netcode_share.map_or_else(String::new, |share| {
                format!(" Over all peeks, the netcode is {:.0}% of who sees whom first.", share * 100.0)
            });
            ui::hint(ui, format!("The worst {listed} of {corners}, at {tick_hz} Hz. Blue peeks and Red holds.{share}"));
            ui.add_space(space::TIGHT);
            ui.add_enabled_ui(self.picked.is_some(), buttons).inner
        });
        ui::scrolled(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            for (index, angle) in map.angles.iter().enumerate() {
                let subtitle = format!("Netcode {:.0} ms · geometry {:+.0} ms", map.delay_ms, angle.geometry_ms);
                let advantage = format!("{:.0} ms", angle.advantage_ms);
                let row = ListRow::new(&angle.spot.name).subtitle(&subtitle).trailing(&advantage);
                let row = ui.add(row.selected(self.picked == Some(index)));
                if row.on_hover_text(distances(angle)).clicked() {
                    request = Some(AngleRequest::Watch(index));
                }
            }
        });
        request
    }
}

fn distances(angle: &Angle) -> String {
    let [holder_m, peeker_m] = [angle.holder, angle.peeker_to].map(|eye| eye.distance(angle.corner));
    let depth = angle.depth_m.map(|meters| format!("\nOne who runs back can be hit {meters:.1} m behind it."));
    format!(
        "The holder is {holder_m:.1} m from the corner, and the peeker {peeker_m:.1} m.{}",
        depth.unwrap_or_default()
    )
}

fn buttons(ui: &mut Ui) -> Option<AngleRequest> {
    let offers = [
        (AngleRequest::Play(SHOOTER), "Play the peeker", "Take the peeker's place, in the Range."),
        (AngleRequest::Play(VICTIM), "Play the holder", "Take the holder's place, in the Range."),
        (AngleRequest::Save, "Save as a spot", "Adds this angle to the map's spots."),
        (AngleRequest::Benchmark, "Benchmark here", "Saves it, and has peek, cover and duel play at it."),
    ];
    let mut request = None;
    for pair in offers.chunks(2) {
        ui.columns(2, |columns| {
            for (ui, (offer, label, help)) in columns.iter_mut().zip(pair) {
                let button = ui.add(Button::new(label).wide()).on_hover_text(*help);
                request =
                    button.on_disabled_hover_text("Click an angle first.").clicked().then_some(*offer).or(request);
            }
        });
    }
    request
}
