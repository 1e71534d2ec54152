//! The recoil editor: draggable bullets for a pattern, and sample sprays for procedural recoil.

use eframe::egui::{Align2, Pos2, Rect, Ui, vec2};
use glam::DVec2;
use hitlab_lab::weapon::{Firing, Spray};
use hitlab_sim::assets::weapon::{Kick, Procedural, Recoil, RecoilMode, Weapon};
use hitlab_sim::game::gun::Posture;
use hitlab_sim::game::random::Seed;

use super::pattern;
use super::study::Study;
use crate::editor::documents::Library;
use crate::editor::ui;
use crate::editor::ui::{HandleEdit, Handles, Icon, Plot, PlotAxis, PlotOutput, Series, color, font};

const SAMPLE_SPRAYS: u64 = 8;
/// A double click this near the line between two bullets, in points, adds one between them.
const ON_THE_LINE: f32 = 6.0;

pub fn show(ui: &mut Ui, study: &Study, library: &mut Library<Weapon>) {
    let own = study.conditions.ads && library.value().ads.recoil.is_some();
    let before = library.value().recoil_rule(own).clone();
    let mut recoil = before.clone();
    ui::toolbar(ui, |ui| controls(ui, &mut recoil, &study.weapon));
    let whose = if own { " in ADS" } else { "" };
    ui::padded(ui, |ui| match recoil.mode {
        RecoilMode::Pattern => edit_pattern(ui, &format!("Bullets{whose}"), &mut recoil),
        RecoilMode::Procedural => {
            let sprays = (0..SAMPLE_SPRAYS).map(|seed| sample(&study.weapon, &recoil, seed));
            show_samples(ui, &format!("{SAMPLE_SPRAYS} sample sprays{whose}"), sprays);
        }
    });
    if recoil != before {
        library.edit(|weapon| *weapon.ads.recoil.as_mut().filter(|_| own).unwrap_or(&mut weapon.recoil) = recoil);
    }
}

fn controls(ui: &mut Ui, recoil: &mut Recoil, weapon: &Weapon) {
    let modes = [(RecoilMode::Pattern, "Pattern"), (RecoilMode::Procedural, "Procedural")];
    ui::segmented(ui, "Recoil mode", &mut recoil.mode, &modes);
    if recoil.mode == RecoilMode::Procedural {
        if ui::icon_button(ui, Icon::Spline, "Replace the pattern with the first of these sprays").clicked() {
            let Procedural { random_yaw_deg, random_pitch_deg, .. } = recoil.procedural;
            // The path already holds one draw of the wander; a little is kept so that no two sprays are the same.
            let like = Kick {
                random_yaw_deg: random_yaw_deg / 4.0,
                random_pitch_deg: random_pitch_deg / 4.0,
                ..Kick::default()
            };
            pattern::trace(recoil, &sample(weapon, recoil, 0), like);
            recoil.mode = RecoilMode::Pattern;
        }
        return;
    }
    if ui::icon_button(ui, Icon::Plus, "Add a bullet at the end").clicked() {
        recoil.pattern.push(recoil.pattern.last().copied().unwrap_or(Kick { pitch_deg: 0.5, ..Kick::default() }));
    }
    if ui::icon_button(ui, Icon::ArrowLeftRight, "Mirror the pattern").clicked() {
        recoil.pattern.iter_mut().for_each(|kick| kick.yaw_deg = 0.0 - kick.yaw_deg);
    }
}

/// One magazine's offsets under `recoil` as the file has it, before any scale.
fn sample(weapon: &Weapon, recoil: &Recoil, seed: u64) -> Vec<DVec2> {
    let weapon = Weapon { recoil: Recoil { scale: 1.0, ..recoil.clone() }, ..weapon.clone() };
    let shots = Firing::new(&weapon, Posture::default(), Seed(seed)).take(Spray::length(&weapon));
    shots.map(|shot| DVec2::new(shot.recoil.yaw.into(), shot.recoil.pitch.into())).collect()
}

fn frame(title: &str) -> Plot {
    let (across, up) =
        (PlotAxis::new("Right", "°").include(-1.0).include(1.0), PlotAxis::new("Up", "°").include(-0.2).include(3.0));
    Plot::new(title, across, up).id("recoil")
}

fn show_samples(ui: &mut Ui, title: &str, sprays: impl Iterator<Item = Vec<DVec2>>) {
    let mut lines: Vec<Series> = sprays
        .enumerate()
        .map(|(index, path)| {
            let points = path.into_iter().map(<[f64; 2]>::from);
            match index {
                0 => Series::line("", points).style(ui::series(0)).markers(),
                _ => Series::line("", points).color(color::TEXT_FAINT).size(1.0),
            }
        })
        .collect();
    lines.reverse();
    frame(title).all_series(lines).show(ui);
}

fn edit_pattern(ui: &mut Ui, title: &str, recoil: &mut Recoil) {
    let bullets: Vec<[f64; 2]> = pattern::bullets(recoil).into_iter().map(Into::into).collect();
    let loop_start = recoil.loop_from.map_or(bullets.len(), |bullet| bullet as usize).min(bullets.len());
    let mut plot =
        frame(title).series(Series::line("once", bullets[..loop_start].iter().copied()).color(color::ACCENT));
    if recoil.loop_from.is_some() {
        plot = plot.series(Series::line("loops", bullets[loop_start - 1..].iter().copied()).color(color::GOOD));
    }
    let shown = plot.handles(Handles::new(bullets.iter().copied()).numbered()).show(ui);
    paint_random_parts(&shown, &bullets[1..], &recoil.pattern);
    if recoil.pattern.is_empty() {
        let at = shown.response.rect.center() - vec2(0.0, 12.0);
        let text = "Double-click to place\neach bullet in turn";
        shown.painter.text(at, Align2::CENTER_CENTER, text, font::body(), color::TEXT_WEAK);
    }
    match shown.edit {
        Some(HandleEdit::Move { index, to }) => {
            pattern::move_bullet(recoil, index, to.into(), ui.input(|input| input.modifiers.shift));
        }
        Some(HandleEdit::Add { at }) => {
            let on_line = |pair: &[[f64; 2]]| {
                distance_to_line(shown.to_screen(at), shown.to_screen(pair[0]), shown.to_screen(pair[1])) < ON_THE_LINE
            };
            pattern::insert_bullet(recoil, bullets.windows(2).position(on_line).unwrap_or(usize::MAX), at.into());
        }
        Some(HandleEdit::Remove { index }) => pattern::remove_bullet(recoil, index),
        None => {}
    }
}

/// A box about each bullet, as large as the random part of the kick that leads to it.
fn paint_random_parts(plot: &PlotOutput, bullets: &[[f64; 2]], kicks: &[Kick]) {
    for (&[yaw, pitch], kick) in bullets.iter().zip(kicks) {
        let (across, up) = (f64::from(kick.random_yaw_deg), f64::from(kick.random_pitch_deg));
        let area =
            Rect::from_two_pos(plot.to_screen([yaw - across, pitch - up]), plot.to_screen([yaw + across, pitch + up]));
        plot.painter.rect_filled(area.expand(1.0), 1.0, color::ACCENT_LIGHT.gamma_multiply(0.2));
    }
}

fn distance_to_line(point: Pos2, from: Pos2, to: Pos2) -> f32 {
    let along = (point - from).dot(to - from) / (to - from).length_sq().max(f32::EPSILON);
    point.distance(from.lerp(to, along.clamp(0.0, 1.0)))
}
