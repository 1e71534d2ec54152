//! Time to kill and damage by range: each zone of one weapon, or one zone of several.

use eframe::egui::{Align2, Color32, FontId, Pos2, Ui, vec2};
use hitlab_lab::weapon::{Breakpoint, KillTarget, KillTime, KillTimer, breakpoints};
use hitlab_sim::assets::weapon::{Damage, Falloff, Weapon};
use hitlab_sim::assets::zone::Zone;

use super::falloff;
use super::memo::Memo;
use super::study::{Study, StudyKey};
use crate::editor::documents::Library;
use crate::editor::ui;
use crate::editor::ui::{Guide, Plot, PlotAxis, PlotOutput, Series, Stat, color, font, number_text, quantity};

const SAMPLES: u32 = 60;
/// With more breakpoints than this, guides would hide the curves.
const MOST_GUIDES: usize = 5;

#[derive(Default)]
pub struct ByRange(Memo<StudyKey, Curves>, Option<FalloffOffer>);

struct Curves {
    /// The first is the selected weapon at the selected zone.
    all: Vec<KillCurve>,
    breakpoints: Vec<Breakpoint>,
    kill: KillTime,
    saved_kill: Option<KillTime>,
}

struct KillCurve {
    name: String,
    kills: Vec<(f64, KillTime)>,
    is_saved: bool,
}

impl KillCurve {
    fn of(name: &str, study: &Study, weapon: &Weapon, zone: Zone) -> Self {
        let (posture, farthest_m) = (study.posture(weapon), study.farthest_m());
        let target = KillTarget { zone, ..study.conditions.target };
        let breaks = breakpoints(weapon, posture, target, farthest_m).into_iter().map(|stretch| stretch.from_m);
        let edges = breaks.chain(weapon.damage.falloff.corners().into_iter().map(|[range_m, _]| range_m));
        let grid = (0..=SAMPLES).map(|step| farthest_m * f64::from(step) / f64::from(SAMPLES));
        // A point on each side of an edge makes a step upright.
        let mut ranges: Vec<f64> = edges.flat_map(|edge| [edge - 1e-3, edge + 1e-3]).chain(grid).collect();
        ranges.retain(|range_m| (0.0..=farthest_m).contains(range_m));
        ranges.sort_by(f64::total_cmp);
        let mut timer = KillTimer::new(weapon, posture);
        let kills = ranges.into_iter().map(|range_m| (range_m, timer.kill(KillTarget { range_m, ..target }))).collect();
        Self { name: name.to_owned(), kills, is_saved: false }
    }

    fn points(&self, figure: fn(&KillTime) -> f64) -> impl Iterator<Item = [f64; 2]> {
        self.kills.iter().map(move |(range_m, kill)| [*range_m, figure(kill)])
    }
}

impl Curves {
    fn of(study: &Study) -> Self {
        let (weapon, target) = (&study.weapon, study.conditions.target);
        let mut all = if study.overlays.is_empty() {
            zone_curves(study)
        } else {
            study.compared().map(|weapon| KillCurve::of(&weapon.name, study, weapon, target.zone)).collect()
        };
        let saved = study.saved.iter().map(|saved| KillCurve::of("as saved", study, saved, target.zone));
        let saved = saved.map(|curve| KillCurve { is_saved: true, ..curve }).find(|curve| curve.kills != all[0].kills);
        all.extend(saved);
        let kill = |weapon| KillTimer::new(weapon, study.posture(weapon)).kill(target);
        let breakpoints = breakpoints(weapon, study.posture(weapon), target, study.farthest_m());
        Self { all, breakpoints, kill: kill(weapon), saved_kill: study.saved.as_ref().map(kill) }
    }

    fn series(&self, figure: fn(&KillTime) -> f64) -> impl Iterator<Item = Series> {
        let named = self.all.iter().enumerate().map(move |(index, curve)| {
            let line = Series::line(&curve.name, curve.points(figure)).style(ui::series(index)).size(1.3);
            if curve.is_saved { line.color(color::TEXT_WEAK).dashed() } else { line }
        });
        // The selected curve leads the legend, and is drawn again over the others.
        named.chain([Series::line("", self.all[0].points(figure)).style(ui::series(0)).size(2.4)])
    }

    fn guides(&self, plot: Plot) -> Plot {
        let inner = self.breakpoints.iter().skip(1).take(MOST_GUIDES);
        inner.fold(plot, |plot, stretch| plot.guide(Guide::at_x(stretch.from_m, quantity(stretch.from_m, "m"))))
    }
}

/// A curve for each zone, the selected one first. Zones that take the same damage share one.
fn zone_curves(study: &Study) -> Vec<KillCurve> {
    let selected = study.conditions.target.zone;
    let mut curves: Vec<KillCurve> = Vec::new();
    for zone in std::iter::once(selected).chain(Zone::ALL.into_iter().filter(|&zone| zone != selected)) {
        let curve = KillCurve::of(zone.name(), study, &study.weapon, zone);
        match curves.iter_mut().find(|other| other.kills == curve.kills) {
            Some(same) => same.name = format!("{}, {}", same.name, curve.name),
            None => curves.push(curve),
        }
    }
    if let [only] = &mut curves[..] {
        only.name = "every zone".to_owned();
    }
    curves
}

pub fn range_axis(study: &Study) -> PlotAxis {
    PlotAxis::new("Range", "m").range(0.0, study.farthest_m())
}

impl ByRange {
    pub fn show_time_to_kill(&mut self, ui: &mut Ui, study: &mut Study) {
        ui::toolbar(ui, |ui| {
            study.conditions.target_controls(ui);
            study.conditions.range_control(ui);
            study.conditions.ads_control(ui);
        });
        let curves = self.0.get(study.key(), || Curves::of(study));
        ui::padded(ui, |ui| {
            Stat::row(ui, &stats(&curves.kill, curves.saved_kill.as_ref(), study.conditions.target));
            let ttk = |kill: &KillTime| kill.ttk_ms.unwrap_or(f64::NAN);
            // Room above the highest line for its label. Where damage fades out, the far end would flatten the rest.
            let highest = curves.all.iter().flat_map(|curve| curve.points(ttk)).map(|[_, ms]| ms).fold(100.0, f64::max);
            let time = PlotAxis::new("Time", "ms").include(0.0).include(highest * 1.15);
            let ceiling = curves.breakpoints.iter().find_map(|stretch| stretch.ttk_ms).unwrap_or(0.0) + 4000.0;
            let time = if highest > ceiling { time.range(0.0, ceiling) } else { time };
            let plot = Plot::new("Time to kill when every shot hits", range_axis(study), time);
            label_shots(&curves.guides(plot.all_series(curves.series(ttk))).show(ui), &curves.breakpoints);
        });
    }

    pub fn show_damage(&mut self, ui: &mut Ui, study: &Study, library: &mut Library<Weapon>) {
        let curves = self.0.get(study.key(), || Curves::of(study));
        let scale = falloff::scale(&study.weapon.damage, study.conditions.target);
        let plot = Plot::new("Damage of a shot", range_axis(study), PlotAxis::new("Damage", "HP").include(0.0));
        let mut plot = curves.guides(plot.all_series(curves.series(|kill| kill.damage)));
        if scale > 0.0 {
            plot = plot.handles(falloff::handles(&library.value().damage, scale));
        }
        // The banner stays as it is during a drag, so that the plot does not move under the pointer.
        if !ui.input(|input| input.pointer.any_down()) {
            self.1 = FalloffOffer::of(library);
        }
        let offer = self.1.as_ref();
        let shown = ui::padded(ui, |ui| {
            if let Some(offer) = offer {
                ui.push_id("offer", |ui| offer.show(ui, library));
            }
            plot.show(ui)
        });
        if let Some(advice) = advice(library).filter(|_| scale > 0.0) {
            label(
                &shown,
                shown.response.rect.center_bottom() - vec2(0.0, 6.0),
                advice.to_owned(),
                font::small(),
                color::TEXT,
            );
        }
        if let Some(edit) = shown.edit {
            library.edit(|weapon| falloff::apply(&mut weapon.damage, edit, scale));
        }
    }
}

/// What is odd about the falloff, and the ways to mend it.
struct FalloffOffer {
    message: &'static str,
    actions: Vec<&'static str>,
    /// The base damage that the points were made for.
    from: f64,
}

impl FalloffOffer {
    const SCALE: &str = "Scale the points";
    const LEVEL: &str = "Level the first point";

    fn of(library: &Library<Weapon>) -> Option<Self> {
        let (damage, saved) = (&library.value().damage, library.selected().saved_value().map(|saved| &saved.damage));
        let is_behind = saved.is_some_and(|saved| damage.point_left_behind(saved).is_some());
        let message = match damage.rise() {
            Some(_) => "Damage rises with range.",
            None if is_behind => "The first point still has the old base damage.",
            None => return None,
        };
        let highest = damage.falloff.corners().iter().map(|[_, damage]| *damage).fold(0.0, f64::max);
        let can_scale =
            (is_behind || highest > damage.base) && Damage { base: highest, ..damage.clone() }.rise().is_none();
        let actions = can_scale.then_some(Self::SCALE).into_iter().chain(is_behind.then_some(Self::LEVEL)).collect();
        let from =
            saved.filter(|saved| saved.falloff == damage.falloff).map_or(highest, |saved| saved.base.max(highest));
        Some(Self { message, actions, from })
    }

    fn show(&self, ui: &mut Ui, library: &mut Library<Weapon>) {
        let Some(action) = ui::banner(ui, ui::Tone::Warning, self.message, &self.actions) else { return };
        library.edit(|weapon| {
            let damage = &mut weapon.damage;
            if self.actions[action] == Self::SCALE {
                let base = std::mem::replace(&mut damage.base, self.from);
                damage.rebase(base);
            } else if let Falloff::Linear(points) = &mut damage.falloff
                && let Some(first) = points.first_mut()
            {
                first.damage = damage.base;
            }
        });
    }
}

fn advice(library: &Library<Weapon>) -> Option<&'static str> {
    let (damage, saved) = (&library.value().damage, library.selected().saved_value().map(|saved| &saved.damage));
    let only_base_moved = saved.is_some_and(|saved| saved.base != damage.base && saved.falloff == damage.falloff);
    match damage.falloff {
        Falloff::Flat => Some("Double-click to add falloff"),
        Falloff::Exponential { .. } => None,
        _ if damage.rise().is_some() => None,
        _ => only_base_moved.then_some("Falloff points keep their own damage"),
    }
}

fn stats(kill: &KillTime, saved: Option<&KillTime>, target: KillTarget) -> [Stat; 3] {
    let stat = |label: &str, unit: &str, figure: fn(&KillTime) -> Option<f64>, usual_note: String| {
        let text = |kill| figure(kill).map_or("–".to_owned(), |figure| number_text(figure, 3));
        let stat = Stat::new(label, text(kill), unit);
        match saved.filter(|saved| text(saved) != text(kill)) {
            Some(saved) => stat.note(format!("saved: {}", text(saved)), color::WARN),
            None => stat.note(usual_note, color::TEXT_WEAK),
        }
    };
    let timing = match (kill.shots, kill.ttk_ms) {
        (None, _) => "does no damage".to_owned(),
        (_, None) => "runs dry first".to_owned(),
        (_, Some(ttk_ms)) if kill.from_sprint_ms.is_some_and(|total| total > ttk_ms + kill.windup_ms + 0.5) => {
            format!("sprint: {}", quantity(kill.from_sprint_ms.unwrap_or(ttk_ms), "ms"))
        }
        _ if kill.windup_ms > 0.0 => format!("after {}", quantity(kill.windup_ms, "ms")),
        _ if kill.reloads > 0 => "with reloading".to_owned(),
        _ => format!("at {}", quantity(target.range_m, "m")),
    };
    let victim =
        format!("{}{}", quantity(target.health + target.shield, "HP"), if target.armored { ", armor" } else { "" });
    [
        stat("Time to kill", "ms", |kill| kill.ttk_ms, timing)
            .help("From the first shot to the last, with any reloads. A charge and travel time come on top."),
        stat("Shots to kill", "", |kill| kill.shots.map(|shots| shots as f64), victim),
        stat("Damage", "HP", |kill| Some(kill.damage), format!("to the {}", target.zone.name()))
            .help("One shot, with all its pellets."),
    ]
}

/// Writes the shots to kill over each stretch that has room for them.
fn label_shots(plot: &PlotOutput, stretches: &[Breakpoint]) {
    for stretch in stretches {
        let (Some(shots), Some(ttk_ms)) = (stretch.shots, stretch.ttk_ms) else { continue };
        let [from, to] = [stretch.from_m, stretch.to_m].map(|range_m| plot.to_screen([range_m, ttk_ms]));
        let text = match to.x - from.x {
            ..14.0 => continue,
            ..56.0 => shots.to_string(),
            _ => format!("{shots} {}", if shots == 1 { "shot" } else { "shots" }),
        };
        label(plot, from.lerp(to, 0.5) - vec2(0.0, 3.0), text, font::small_figure(), color::TEXT_STRONG);
    }
}

/// Text that stands on `foot`, and hides the lines behind it.
fn label(plot: &PlotOutput, foot: Pos2, text: String, font: FontId, ink: Color32) {
    let galley = plot.painter.layout_no_wrap(text, font, ink);
    let place = Align2::CENTER_BOTTOM.anchor_size(foot, galley.size());
    plot.painter.rect_filled(place.expand2(vec2(2.0, 0.0)), 2.0, color::WELL);
    plot.painter.galley(place.min, galley, ink);
}
