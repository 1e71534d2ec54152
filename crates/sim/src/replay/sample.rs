//! One frame of a view as whole numbers. A recording holds the same numbers as its file, so both play alike.
//!
//! The order and the steps of the columns are part of the file format: new ones go at the end.

use std::sync::Arc;

use glam::Vec3;
use smallvec::SmallVec;

use crate::game::angles::Angles;
use crate::game::body::{Blend, BodyKey, BodyMotion, BodyState, PlayerId, Vitals};
use crate::game::gun::{Ammo, Sway};
use crate::game::rules::Rules;
use crate::game::view::{BodyView, Camera, Me, View};
use crate::time::{Fraction, Instant, Span, Tick};

pub const BODY_COLUMNS: usize = 18;
pub const SCREEN_COLUMNS: usize = 26;
const CLOCK_COLUMNS: usize = 5;

pub type BodyRow = [i64; BODY_COLUMNS];
pub type BodyRows = SmallVec<[(PlayerId, BodyRow); 2]>;

const METER: f64 = 1000.0;
const METER_A_SECOND: f64 = 100.0;
const AIM_DEGREE: f64 = 100.0;
/// Kick and sway only move the picture of a weapon.
const SWAY_DEGREE: f64 = 20.0;
const SHARE: f64 = 1000.0;
const HIT_POINT: f64 = 10.0;

/// Zero for a number that no game holds, so that whatever is computed from a file stays finite.
pub fn plausible(value: f32) -> f32 {
    if value.abs() <= 1e9 { value } else { 0.0 }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    /// To a millimeter, a hundredth of a degree and a tenth of a millisecond.
    Rounded,
    /// Each float as its bits, and times in nanoseconds.
    Exact,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ViewSample {
    /// The true time of the frame.
    pub at: Instant,
    pub precision: Precision,
    pub rules: Arc<Rules>,
    /// The view's clocks, then the camera and what the HUD shows.
    pub screen: [i64; SCREEN_COLUMNS],
    /// By player, the viewer included.
    pub bodies: BodyRows,
}

impl Precision {
    /// Nanoseconds in one step of a time column.
    pub fn time_step(self) -> i64 {
        match self {
            Self::Rounded => 100_000,
            Self::Exact => 1,
        }
    }

    fn time_steps(self, span: Span) -> i64 {
        span.nanos().saturating_add(self.time_step() / 2).div_euclid(self.time_step())
    }

    fn span(self, steps: i64) -> Span {
        Span::from_nanos(self.time_step()) * steps
    }

    fn steps(self, value: f32, per_unit: f64) -> i64 {
        match self {
            Self::Rounded => (f64::from(value) * per_unit).round() as i64,
            Self::Exact => i64::from(value.to_bits()),
        }
    }

    fn value(self, steps: i64, per_unit: f64) -> f32 {
        plausible(match self {
            Self::Rounded => (steps as f64 / per_unit) as f32,
            Self::Exact => f32::from_bits(steps as u32),
        })
    }

    fn vector(self, steps: [i64; 3], per_unit: f64) -> Vec3 {
        steps.map(|steps| self.value(steps, per_unit)).into()
    }

    fn angles(self, [yaw, pitch]: [i64; 2], per_unit: f64) -> Angles {
        Angles::new(self.value(yaw, per_unit), self.value(pitch, per_unit))
    }

    pub fn pack_body(self, body: &BodyState) -> BodyRow {
        let motion = &body.motion;
        let [x, y, z] = motion.position.to_array().map(|meters| self.steps(meters, METER));
        let [vx, vy, vz] = motion.velocity.to_array().map(|mps| self.steps(mps, METER_A_SECOND));
        let [yaw, pitch] = [motion.look.yaw, motion.look.pitch].map(|degrees| self.steps(degrees, AIM_DEGREE));
        let [crouch, ads, tuck, fall, sprint, slide] =
            [motion.crouch, motion.ads, motion.tuck, motion.fall, motion.sprint, motion.slide]
                .map(|share| self.steps(share, SHARE));
        let (flags, alive, slot, life) =
            (motion.flags().into(), body.alive.into(), body.slot.into(), body.key.life.into());
        [x, y, z, vx, vy, vz, yaw, pitch, crouch, ads, tuck, fall, flags, alive, slot, life, sprint, slide]
    }

    pub fn unpack_body(self, player: PlayerId, row: &BodyRow) -> BodyState {
        let [x, y, z, vx, vy, vz, yaw, pitch, crouch, ads, tuck, fall, flags, alive, slot, life, sprint, slide] = *row;
        let [crouch, ads, tuck, fall, sprint, slide] =
            [crouch, ads, tuck, fall, sprint, slide].map(|steps| self.value(steps, SHARE));
        let motion = BodyMotion {
            position: self.vector([x, y, z], METER),
            velocity: self.vector([vx, vy, vz], METER_A_SECOND),
            look: self.angles([yaw, pitch], AIM_DEGREE),
            crouch,
            ads,
            tuck,
            fall,
            sprint,
            slide,
            ..BodyMotion::default()
        }
        .with_flags(flags as u8);
        BodyState { key: BodyKey { player, life: life as u32 }, motion, slot: slot as u8, alive: alive != 0 }
    }

    /// The camera is stored relative to the viewer's body, which it mostly follows.
    fn pack_own(self, camera: &Camera, me: &Me) -> [i64; SCREEN_COLUMNS - CLOCK_COLUMNS] {
        let [x, y, z, _, _, _, yaw, pitch, ..] = self.pack_body(&me.body);
        let past = |value: f32, per_unit: f64, base: i64| self.steps(value, per_unit).wrapping_sub(base);
        let count = |rounds: Option<u32>| rounds.map_or(0, |rounds| i64::from(rounds) + 1);
        [
            past(camera.eye.x, METER, x),
            past(camera.eye.y, METER, y),
            past(camera.eye.z, METER, z),
            past(camera.aim.yaw, AIM_DEGREE, yaw),
            past(camera.aim.pitch, AIM_DEGREE, pitch),
            self.steps(camera.roll_deg, SWAY_DEGREE),
            self.steps(camera.fov_deg, AIM_DEGREE),
            self.steps(me.vitals.health, HIT_POINT),
            self.steps(me.vitals.shield, HIT_POINT),
            count(me.ammo.magazine),
            count(me.ammo.reserve),
            me.ammo.reloading.is_some().into(),
            self.steps(me.ammo.reloading.unwrap_or(0.0), SHARE),
            self.steps(me.spread_deg, AIM_DEGREE),
            self.steps(me.sway.offset.x, METER),
            self.steps(me.sway.offset.y, METER),
            self.steps(me.sway.offset.z, METER),
            self.steps(me.sway.tilt.yaw, SWAY_DEGREE),
            self.steps(me.sway.tilt.pitch, SWAY_DEGREE),
            self.steps(me.sway.roll_deg, SWAY_DEGREE),
            me.ready.into(),
        ]
    }

    fn unpack_own(self, screen: &[i64; SCREEN_COLUMNS], player: PlayerId, row: &BodyRow) -> (Camera, Me) {
        let [_, _, _, _, _, eye_x, eye_y, eye_z, aim_yaw, aim_pitch, roll, fov, hud @ ..] = *screen;
        let [health, shield, magazine, reserve, reloading, reloaded, spread, sway @ .., ready] = hud;
        let [right, up, back, tilt_yaw, tilt_pitch, sway_roll] = sway;
        let [x, y, z, _, _, _, yaw, pitch, ..] = *row;
        let camera = Camera {
            eye: self.vector([eye_x.wrapping_add(x), eye_y.wrapping_add(y), eye_z.wrapping_add(z)], METER),
            aim: self.angles([aim_yaw.wrapping_add(yaw), aim_pitch.wrapping_add(pitch)], AIM_DEGREE),
            roll_deg: self.value(roll, SWAY_DEGREE),
            fov_deg: self.value(fov, AIM_DEGREE).clamp(0.1, 179.0),
        };
        let count = |steps: i64| (steps > 0).then(|| (steps - 1) as u32);
        let reloading = (reloading != 0).then(|| self.value(reloaded, SHARE));
        let me = Me {
            body: self.unpack_body(player, row),
            vitals: Vitals { health: self.value(health, HIT_POINT), shield: self.value(shield, HIT_POINT) },
            ammo: Ammo { magazine: count(magazine), reserve: count(reserve), reloading },
            spread_deg: self.value(spread, AIM_DEGREE),
            sway: Sway {
                offset: self.vector([right, up, back], METER),
                tilt: self.angles([tilt_yaw, tilt_pitch], SWAY_DEGREE),
                roll_deg: self.value(sway_roll, SWAY_DEGREE),
            },
            ready: ready != 0,
        };
        (camera, me)
    }
}

impl ViewSample {
    pub fn of(at: Instant, view: &View, precision: Precision) -> Self {
        let mut screen = [0; SCREEN_COLUMNS];
        screen[0] = precision.time_steps(view.time - at);
        screen[1] = precision.time_steps(view.drawn_time - at);
        if precision == Precision::Exact {
            let Blend { from, to, alpha } = view.blend;
            screen[2..CLOCK_COLUMNS].copy_from_slice(&[from.0.into(), to.0.into(), alpha.get().to_bits().into()]);
        }
        if let Some(me) = &view.me {
            screen[CLOCK_COLUMNS..].copy_from_slice(&precision.pack_own(&view.camera, me));
        }
        let states = view.me.iter().map(|me| &me.body).chain(view.bodies.iter().map(|body| &body.state));
        let mut bodies: BodyRows = states.map(|state| (state.key.player, precision.pack_body(state))).collect();
        bodies.sort_by_key(|(player, _)| *player);
        let at = Instant::ZERO + precision.span(precision.time_steps(at - Instant::ZERO));
        Self { at, precision, rules: Arc::clone(&view.rules), screen, bodies }
    }

    /// What the viewer took the server's clock to read.
    pub fn view_time(&self) -> Instant {
        self.at + self.precision.span(self.screen[0])
    }

    /// The view with no shapes, doors or effects. `viewer` is `None` for the server.
    pub fn bare_view(&self, viewer: Option<PlayerId>) -> View {
        let precision = self.precision;
        let [_, drawn_time, from, to, alpha, ..] = self.screen;
        let alpha = Fraction::new(f32::from_bits(alpha as u32).into());
        let mut view = View {
            time: self.view_time(),
            drawn_time: self.at + precision.span(drawn_time),
            blend: Blend { from: Tick(from as u32), to: Tick(to as u32), alpha },
            ..View::empty(Arc::clone(&self.rules))
        };
        for (player, row) in &self.bodies {
            if Some(*player) == viewer {
                let (camera, me) = precision.unpack_own(&self.screen, *player, row);
                (view.camera, view.me) = (camera, Some(me));
            } else {
                let state = precision.unpack_body(*player, row);
                view.bodies.push(BodyView { state, ..BodyView::default() });
            }
        }
        view
    }
}
