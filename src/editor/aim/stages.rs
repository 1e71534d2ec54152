//! The chain from top to bottom: each stage with its switch, its live value, and its fields folded under it.

use eframe::egui::{Color32, Sense, Ui, Vec2, vec2};
use hitlab_aim::Readout;
use hitlab_aim::settings::AimProfile;
use hitlab_schema::Asset;

use super::colors::{EDITED, tint};
use crate::editor::documents::{Library, Properties, SweepRequest};
use crate::editor::ui::{self as widgets, color, space};

/// In a narrower pane the meters give way to the stages' names.
const WIDTH_FOR_METERS: f32 = 290.0;

struct ChainStage {
    path: &'static str,
    title: &'static str,
    switch: Option<fn(&mut AimProfile) -> &mut bool>,
    color: Color32,
    /// How full its meter is, and its figure.
    level: f32,
    figure: String,
    meaning: &'static str,
}

fn stages(profile: &AimProfile, live: &Readout) -> [ChainStage; 11] {
    let length = |pair: [f32; 2]| Vec2::from(pair).length();
    let stage = |path, title, switch, color, (level, figure): (f32, String), meaning| ChainStage {
        path,
        title,
        switch,
        color,
        level,
        figure,
        meaning,
    };
    // A zero beside a stage's name would read as its setting.
    let acting = |level: f32, figure: String| (level, if level > 0.0 { figure } else { "idle".to_owned() });
    let plain = |value: f32| acting(value, format!("{value:.2}"));
    let percent = |share: f32| acting(share, format!("{:.0}%", 100.0 * share));
    let rate = |dps: [f32; 2], most: f32| acting(length(dps) / most, format!("{:.0}°/s", length(dps)));
    let zoomed = if live.fov_scale > 0.0 { live.fov_scale } else { 1.0 };
    let target = live.target.map_or((0.0, "no target".to_owned()), |_| percent(live.strength));
    let bend =
        acting(length(live.bend_deg) / profile.magnetism.cone_deg.max(0.01), format!("{:.2}°", length(live.bend_deg)));
    [
        stage(
            "dead_zone",
            "Dead zone",
            Some((|p| &mut p.dead_zone.enabled) as fn(&mut AimProfile) -> &mut bool),
            EDITED,
            plain(length(live.dead_zoned)),
            "Deflection after the dead zone",
        ),
        stage(
            "response",
            "Response",
            Some(|p| &mut p.response.enabled),
            EDITED,
            plain(length(live.shaped)),
            "Share of the full turn rate",
        ),
        stage(
            "turn",
            "Turn rates",
            None,
            EDITED,
            rate(live.stick_dps, profile.turn.hip.yaw_dps),
            "The turn that the stick asks for",
        ),
        stage(
            "boost",
            "Boost",
            Some(|p| &mut p.boost.enabled),
            EDITED,
            percent(live.boost),
            "How much of the boost has built up",
        ),
        stage(
            "fov_scaling",
            "Field of view",
            Some(|p| &mut p.fov_scaling.enabled),
            EDITED,
            (zoomed, format!("×{zoomed:.2}")),
            "What zoom multiplies the rates by",
        ),
        stage(
            "gyro",
            "Gyro",
            Some(|p| &mut p.gyro.enabled),
            tint::GYRO,
            rate(live.gyro_dps, 90.0),
            "The turn from the pad's own motion. The Device tab chooses a pad or a recording",
        ),
        stage(
            "targeting",
            "Targeting",
            None,
            color::TEXT,
            target,
            "Strength on the held target, by distance and angle",
        ),
        stage(
            "slowdown",
            "Slowdown",
            Some(|p| &mut p.slowdown.enabled),
            tint::SLOWDOWN,
            percent(live.slowdown),
            "Share of the stick's speed that is removed",
        ),
        stage(
            "pull",
            "Rotational",
            Some(|p| &mut p.rotational.enabled),
            tint::ROTATIONAL,
            percent(live.pull),
            "Rotational aim assist: the share of the target's motion that is followed",
        ),
        stage(
            "snap",
            "Snap",
            Some(|p| &mut p.snap.enabled),
            tint::SNAP,
            rate(live.snap_dps, 30.0),
            "The turn from a snap in progress",
        ),
        stage(
            "magnetism",
            "Magnetism",
            Some(|p| &mut p.magnetism.enabled),
            tint::MAGNETISM,
            bend,
            "How far a shot fired now would bend",
        ),
    ]
}

/// Returns the number that the user asked to sweep, if any.
pub fn show(ui: &mut Ui, library: &mut Library<AimProfile>, live: &Readout) -> Option<SweepRequest> {
    let mut profile = AimProfile::clone(library.value());
    let (metered, mut sweep) = (ui.available_width() >= WIDTH_FOR_METERS, None);
    widgets::hint(ui, "What each stage does right now. Open one to set it.");
    for stage in stages(&profile, live) {
        let was_on = stage.switch.map(|switch| *switch(&mut profile));
        let mut on = was_on;
        let header = |ui: &mut Ui| header(ui, &stage, &mut on, metered);
        let fields = widgets::section_with(ui, stage.title, false, header, |ui| fields(ui, library, stage.path));
        sweep = sweep.or(fields.flatten());
        if let (Some(switch), Some(on), true) = (stage.switch, on, on != was_on) {
            library.edit(|profile| *switch(profile) = on);
        }
    }
    sweep
}

fn header(ui: &mut Ui, stage: &ChainStage, on: &mut Option<bool>, metered: bool) {
    let switch_width = 28.0;
    ui.spacing_mut().item_spacing.x = space::GAP;
    match on {
        Some(on) => drop(widgets::toggle(ui, &format!("{} enabled", stage.title), on)),
        None => drop(ui.allocate_exact_size(vec2(switch_width, space::CONTROL), Sense::hover())),
    }
    let off = *on == Some(false);
    if metered {
        let (track, _) = ui.allocate_exact_size(vec2(48.0, 4.0), Sense::hover());
        ui.painter().rect_filled(track, 2.0, color::HOVER);
        if !off && stage.level > 0.0 {
            ui.painter().rect_filled(
                track.with_max_x(track.lerp_inside([stage.level.min(1.0), 0.0]).x),
                2.0,
                stage.color,
            );
        }
    }
    let (text, ink) = match stage.figure.as_str() {
        _ if off => ("off", color::TEXT_FAINT),
        figure => (figure, if stage.level > 0.0 { color::TEXT } else { color::TEXT_FAINT }),
    };
    ui.label(widgets::figure(text).color(ink)).on_hover_text(stage.meaning);
}

fn fields(ui: &mut Ui, library: &mut Library<AimProfile>, stage: &str) -> Option<SweepRequest> {
    let names = library.value().get(stage)?.fields().iter().map(|field| field.name);
    let paths: Vec<String> = names.filter(|name| *name != "enabled").map(|name| format!("{stage}.{name}")).collect();
    Properties::only(&paths.iter().map(String::as_str).collect::<Vec<_>>()).show(ui, library)
}
