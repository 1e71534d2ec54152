//! Flashes, tracers, trails, impacts and blasts, each drawn from its age alone.

use glam::{Quat, Vec3};
use hitlab_sim::assets::hud::Feedback;
use hitlab_sim::game::body::PlayerId;
use hitlab_sim::game::effect::{Effect, EffectKind, MarkerState};
use hitlab_sim::game::view::View;
use hitlab_sim::time::Instant;

use super::draw_list::{DrawList, Stroke};
use super::{Color, color};

const FLASH_S: f32 = 0.05;
const TRACER_S: f32 = 0.14;
const TRAIL_S: f32 = 0.3;
const SPARKS_S: f32 = 0.28;
const BLAST_S: f32 = 0.55;

const FIRE: Color = Color::hex(0xffa23e);
const HOT: Color = Color::hex(0xfff0c4);
const BLOOD: Color = Color::hex(0xff5a4a);

/// Shots leave from a player's eye, and are shown leaving from here.
#[derive(Clone, Copy, Debug)]
pub struct Muzzle {
    pub player: PlayerId,
    pub point: Vec3,
    pub eye: Vec3,
    pub direction: Vec3,
    pub flash_m: f32,
}

pub fn draw(list: &mut DrawList, view: &View, muzzles: &[Muzzle], feedback: &Feedback) {
    let muzzle_of = |player: PlayerId| muzzles.iter().find(|muzzle| muzzle.player == player);
    for effect in view.effects.iter() {
        let age_s = (view.time - effect.at).secs_f32();
        let through = |lifetime_s: f32| (0.0..lifetime_s).contains(&age_s).then(|| age_s / lifetime_s);
        match effect.kind {
            EffectKind::Muzzle { player } => {
                if let (Some(muzzle), Some(age)) =
                    (muzzle_of(player).filter(|_| feedback.muzzle_flash), through(FLASH_S))
                {
                    flash(list, muzzle, effect, age);
                }
            }
            EffectKind::Tracer { player, from, to } => {
                if let Some(age) = through(TRACER_S) {
                    tracer(
                        list,
                        from + muzzle_of(player).map_or(Vec3::ZERO, |muzzle| muzzle.point - muzzle.eye),
                        to,
                        age,
                    );
                }
            }
            EffectKind::Trail { player, from, to } => {
                if let Some(age) = through(TRAIL_S) {
                    let [from, to] =
                        [from, to].map(|point| muzzle_of(player).map_or(point, |muzzle| muzzle.bend(point)));
                    let color = HOT.mixed(FIRE, (age * 3.0).min(1.0)).faded((1.0 - age).powi(2));
                    list.strokes.push(Stroke::light(from, to, 0.02, color));
                }
            }
            EffectKind::Impact { point, normal, flesh } => {
                if let Some(age) = through(SPARKS_S).filter(|_| !flesh || feedback.blood.is_at_once()) {
                    sparks(list, effect, point, normal, if flesh { BLOOD } else { HOT }, age);
                }
            }
            EffectKind::Marker { shot, state: MarkerState::Confirmed | MarkerState::Killed, .. } => {
                if let Some(age) = through(SPARKS_S).filter(|_| !feedback.blood.is_at_once()) {
                    wounds(view, shot).for_each(|(point, normal)| sparks(list, effect, point, normal, BLOOD, age));
                }
            }
            EffectKind::Blast { center, radius_m } => {
                if let Some(age) = through(BLAST_S) {
                    blast(list, effect.at, center, radius_m, age);
                }
            }
            EffectKind::Marker { .. } | EffectKind::Hurt { .. } | EffectKind::Kill(_) => {}
        }
    }
}

/// Where the viewer's own shot was seen to hit: the impacts that came with its predicted marker.
fn wounds(view: &View, shot: u32) -> impl Iterator<Item = (Vec3, Vec3)> {
    let predicted = view.effects.iter().find(
        |effect| matches!(effect.kind, EffectKind::Marker { shot: it, state: MarkerState::Predicted, .. } if it == shot),
    );
    view.effects.iter().filter_map(move |effect| match effect.kind {
        EffectKind::Impact { point, normal, flesh: true } if effect.at == predicted?.at => Some((point, normal)),
        _ => None,
    })
}

impl Muzzle {
    /// Moves the first meters of a flight over to the muzzle, so that it does not fill the shooter's screen.
    fn bend(&self, point: Vec3) -> Vec3 {
        point + (self.point - self.eye) * (1.0 - point.distance(self.eye) / 8.0).max(0.0)
    }
}

fn flash(list: &mut DrawList, muzzle: &Muzzle, effect: &Effect, age: f32) {
    if muzzle.flash_m == 0.0 {
        return;
    }
    let (size, strength) = (muzzle.flash_m * (1.0 - 0.4 * age), 1.0 - age * age);
    let core = muzzle.point + muzzle.direction * size * 0.4;
    list.strokes.push(Stroke::light(core, core, size * 1.2, FIRE.faded(0.7 * strength)));
    list.strokes.push(Stroke::light(core, core + muzzle.direction * size * 1.6, size * 0.45, HOT.faded(strength)));
    for direction in scattered(effect.at, 5) {
        let tip = core + direction.reject_from(muzzle.direction).normalize_or_zero() * size;
        let petal = Stroke::light(core, tip, size * 0.16, HOT);
        list.strokes.push(Stroke { colors: [HOT.faded(strength), FIRE.faded(0.1)], ..petal });
    }
}

fn tracer(list: &mut DrawList, from: Vec3, to: Vec3, age: f32) {
    let colors = [FIRE.faded(0.35 * (1.0 - age)), HOT.faded(1.0 - age * age)];
    list.strokes.push(Stroke { colors, ..Stroke::light(from.lerp(to, age * age), to, 0.005, HOT) });
}

fn sparks(list: &mut DrawList, effect: &Effect, point: Vec3, normal: Vec3, color: Color, age: f32) {
    let normal = normal.normalize_or(Vec3::Y);
    let point = point + normal * 0.03;
    list.strokes.push(Stroke::light(point, point, 0.07 + 0.1 * age, color.faded((1.0 - age).powi(3))));
    for direction in scattered(effect.at, 6) {
        let at = |age: f32| point + (normal + direction * 0.9) * 0.3 * age - Vec3::Y * 0.12 * age * age;
        list.strokes.push(Stroke::line(at(age * 0.7), at(age + 0.1), 1.3, color.faded(1.0 - age)));
    }
}

/// The ring ends at the true reach of the splash.
pub fn blast(list: &mut DrawList, at: Instant, center: Vec3, radius_m: f32, age: f32) {
    let (grown, left) = (radius_m * (1.0 - (1.0 - age).powi(4)), 1.0 - age);
    let toward_eye = (list.lens.eye - center).clamp_length_max(radius_m) * 0.5;
    let ball = center + toward_eye;
    list.strokes.push(Stroke::light(ball, ball, 0.3 + grown * 0.8, FIRE.faded(left)));
    list.strokes.push(Stroke::light(ball, ball, 0.2 + grown * 0.45, HOT.faded(left * left)));
    for direction in scattered(at, 18) {
        list.strokes.push(Stroke::light(
            center + direction * grown * 0.7,
            center + direction * grown,
            0.02,
            HOT.faded(left),
        ));
    }
    super::marks::circle(
        list,
        center + Vec3::Y * 0.03,
        Quat::from_rotation_arc(Vec3::Z, Vec3::Y),
        grown,
        color::WHITE.faded(left),
    );
}

/// Directions spread over a sphere, the same on every frame of one effect.
fn scattered(at: Instant, count: u8) -> impl Iterator<Item = Vec3> {
    const GOLDEN_ANGLE: f32 = 2.399_963;
    let twist = (at.nanos() / 1000 % 6283) as f32 / 1000.0;
    (0..count).map(move |index| {
        let height = 1.0 - (2.0 * f32::from(index) + 1.0) / f32::from(count);
        let (sin, cos) = (twist + GOLDEN_ANGLE * f32::from(index)).sin_cos();
        (Vec3::new(cos, 0.0, sin) * (1.0 - height * height).sqrt()).with_y(height)
    })
}
