//! The networked state of players, and of the whole world at one tick.

use glam::{Vec3, Vec4};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::angles::{Angles, wrap_deg};
use super::gun::{Posture, SLIVER_HP};
use crate::assets::character::Character;
use crate::time::{Fraction, Instant, Span, Tick};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PlayerId(pub u8);

/// The first player, Blue, who shoots in a benchmark. Files call this seat `shooter`.
pub const SHOOTER: PlayerId = PlayerId(0);
/// The second player, Red. Files call this seat `victim`.
pub const VICTIM: PlayerId = PlayerId(1);

impl PlayerId {
    pub fn index(self) -> usize {
        usize::from(self.0)
    }

    /// Which of a scenario's two seats this player has. Every player after the first has the second.
    pub fn seat(self) -> usize {
        self.index().min(1)
    }

    pub fn name(self) -> String {
        match self {
            SHOOTER => "Blue".to_owned(),
            VICTIM => "Red".to_owned(),
            Self(number) => format!("Player {}", u16::from(number) + 1),
        }
    }
}

/// One life of one player. A respawn makes a new body, so nothing is ever blended or rewound across it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct BodyKey {
    pub player: PlayerId,
    pub life: u32,
}

/// All that movement and animation depend on. Shares run from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BodyMotion {
    /// The point between the feet.
    pub position: Vec3,
    pub velocity: Vec3,
    pub look: Angles,
    pub crouch: f32,
    pub ads: f32,
    /// How far the legs are tucked for a jump.
    pub tuck: f32,
    /// How far a dead body has fallen over.
    pub fall: f32,
    /// How far the body has leaned into a sprint, and lowered its weapon.
    pub sprint: f32,
    /// How far it has dropped from a crouch into a slide.
    pub slide: f32,
    pub grounded: bool,
    pub action: BodyAction,
}

/// What the body is doing besides walking. It takes two bits on the wire.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BodyAction {
    #[default]
    None,
    Sprint,
    Slide,
    Mantle,
}

/// One word for a [`BodyMotion`], as a HUD shows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stance {
    Standing,
    Crouched,
    Sprinting,
    Sliding,
    Airborne,
    Mantling,
}

impl Stance {
    pub fn name(self) -> &'static str {
        match self {
            Self::Standing => "Standing",
            Self::Crouched => "Crouched",
            Self::Sprinting => "Sprinting",
            Self::Sliding => "Sliding",
            Self::Airborne => "Airborne",
            Self::Mantling => "Mantling",
        }
    }
}

/// A [`BodyMotion`] as the wire carries it: positions to 1/8 mm.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PackedMotion {
    position: [i32; 3],
    velocity: [i16; 3],
    look: PackedAngles,
    shares: [u8; 6],
    flags: u8,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PackedAngles([i16; 2]);

const STEPS_PER_METER: f32 = 8192.0;
const STEPS_PER_MPS: f32 = 512.0;
const STEPS_PER_DEGREE: f32 = 32767.0 / 180.0;
const STEPS_PER_SHARE: f32 = 255.0;

/// Rounds without the call into the C library that `f32::round` is on a baseline x86-64.
fn steps(value: f32, per_unit: f32) -> i32 {
    (value * per_unit + 0.5_f32.copysign(value)) as i32
}

fn short_steps(value: f32, per_unit: f32) -> i16 {
    steps(value, per_unit).clamp(-32767, 32767) as i16
}

impl PackedAngles {
    pub fn new(angles: Angles) -> Self {
        Self([wrap_deg(angles.yaw), angles.pitch].map(|angle| short_steps(angle, STEPS_PER_DEGREE)))
    }

    pub fn get(self) -> Angles {
        Angles::new(f32::from(self.0[0]) / STEPS_PER_DEGREE, f32::from(self.0[1]) / STEPS_PER_DEGREE)
    }
}

impl PackedMotion {
    pub fn words(self) -> [i32; 15] {
        let ([x, y, z], [vx, vy, vz], [yaw, pitch]) =
            (self.position, self.velocity.map(i32::from), self.look.0.map(i32::from));
        let [crouch, ads, tuck, fall, sprint, slide] = self.shares.map(i32::from);
        [x, y, z, vx, vy, vz, yaw, pitch, crouch, ads, tuck, fall, sprint, slide, self.flags.into()]
    }

    pub fn from_words([x, y, z, vx, vy, vz, yaw, pitch, shares @ .., flags]: [i32; 15]) -> Self {
        Self {
            position: [x, y, z],
            velocity: [vx, vy, vz].map(|word| word as i16),
            look: PackedAngles([yaw as i16, pitch as i16]),
            shares: shares.map(|word| word as u8),
            flags: flags as u8,
        }
    }

    /// Moved on at its velocity. It is done in whole numbers, so that every machine gets the same.
    pub fn carried_on(mut self, elapsed: Span) -> Self {
        let micros = (elapsed.nanos() / 1000).clamp(0, 60_000_000);
        for (position, velocity) in self.position.iter_mut().zip(self.velocity) {
            let steps = i64::from(velocity) * (STEPS_PER_METER / STEPS_PER_MPS) as i64 * micros / 1_000_000;
            *position = position.wrapping_add(steps as i32);
        }
        self
    }

    pub fn get(self) -> BodyMotion {
        let [crouch, ads, tuck, fall, sprint, slide] = self.shares.map(|share| f32::from(share) / STEPS_PER_SHARE);
        BodyMotion {
            position: Vec3::from(self.position.map(|steps| steps as f32 / STEPS_PER_METER)),
            velocity: Vec3::from(self.velocity.map(|steps| f32::from(steps) / STEPS_PER_MPS)),
            look: self.look.get(),
            crouch,
            ads,
            tuck,
            fall,
            sprint,
            slide,
            ..BodyMotion::default()
        }
        .with_flags(self.flags)
    }
}

impl BodyMotion {
    pub fn packed(&self) -> PackedMotion {
        PackedMotion {
            position: self.position.to_array().map(|meters| steps(meters, STEPS_PER_METER)),
            velocity: self.velocity.to_array().map(|mps| short_steps(mps, STEPS_PER_MPS)),
            look: PackedAngles::new(self.look),
            shares: [self.crouch, self.ads, self.tuck, self.fall, self.sprint, self.slide]
                .map(|share| steps(share, STEPS_PER_SHARE) as u8),
            flags: self.flags(),
        }
    }

    /// `grounded` in the lowest bit, and `action` in the next two.
    pub fn flags(&self) -> u8 {
        u8::from(self.grounded) | (self.action as u8) << 1
    }

    pub fn with_flags(self, flags: u8) -> Self {
        let action =
            [BodyAction::None, BodyAction::Sprint, BodyAction::Slide, BodyAction::Mantle][usize::from(flags >> 1 & 3)];
        Self { grounded: flags & 1 != 0, action, ..self }
    }

    pub fn stance(&self) -> Stance {
        match self.action {
            BodyAction::Mantle => Stance::Mantling,
            BodyAction::Slide => Stance::Sliding,
            _ if !self.grounded => Stance::Airborne,
            BodyAction::Sprint => Stance::Sprinting,
            BodyAction::None if self.crouch >= 0.5 => Stance::Crouched,
            BodyAction::None => Stance::Standing,
        }
    }

    /// Rounded to what the wire carries, so that both sides hold the same numbers.
    pub fn quantized(&self) -> Self {
        self.packed().get()
    }

    pub fn eye(&self, character: &Character) -> Vec3 {
        self.position + Vec3::Y * (character.eye_m - character.stoop_m(self.crouch, self.slide))
    }

    pub fn posture(&self) -> Posture {
        let speed_mps = self.velocity.with_y(0.0).length();
        Posture { ads: self.ads, crouch: self.crouch, speed_mps, airborne: !self.grounded }
    }

    /// For cameras, labels and recordings. Hitboxes are never posed from this: they are blended themselves.
    #[inline(always)]
    pub fn blend(&self, other: &Self, alpha: f32) -> Self {
        let shares = |from: Vec4, to: Vec4| (from + (to - from) * alpha).clamp(Vec4::ZERO, Vec4::ONE).to_array();
        let first = |motion: &Self| Vec4::new(motion.crouch, motion.ads, motion.tuck, motion.fall);
        let last = |motion: &Self| Vec4::new(motion.sprint, motion.slide, 0.0, 0.0);
        let ([crouch, ads, tuck, fall], [sprint, slide, ..]) =
            (shares(first(self), first(other)), shares(last(self), last(other)));
        let nearer = if alpha < 0.5 { self } else { other };
        Self {
            position: self.position + (other.position - self.position) * alpha,
            velocity: self.velocity + (other.velocity - self.velocity) * alpha.min(1.0),
            look: (self.look + self.look.turn_to(other.look) * alpha).normalized(),
            crouch,
            ads,
            tuck,
            fall,
            sprint,
            slide,
            grounded: nearer.grounded,
            action: nearer.action,
        }
    }
}

/// What every client is told of a player.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BodyState {
    pub key: BodyKey,
    pub motion: BodyMotion,
    /// Which of the rules' weapons is in hand.
    pub slot: u8,
    pub alive: bool,
}

/// The world at one tick, exactly as it was sent. Doors follow from `time`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WorldState {
    pub tick: Tick,
    /// On the server's clock.
    pub time: Instant,
    /// Whether this tick went out as a snapshot.
    pub sent: bool,
    pub bodies: SmallVec<[BodyState; 2]>,
}

impl WorldState {
    pub fn body(&self, player: PlayerId) -> Option<&BodyState> {
        self.bodies.iter().find(|body| body.key.player == player)
    }
}

/// Two ticks and the blend between them: what a frame drew, or what a shot was tested against.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Blend {
    pub from: Tick,
    pub to: Tick,
    pub alpha: Fraction,
}

impl Blend {
    pub fn at(tick: Tick) -> Self {
        Self { from: tick, to: tick, alpha: Fraction::ZERO }
    }

    /// The blend of two states that shows `time`.
    pub fn between(from: &WorldState, to: &WorldState, time: Instant) -> Self {
        if to.time <= from.time {
            return Self::at(to.tick);
        }
        Self { from: from.tick, to: to.tick, alpha: Fraction::new((time - from.time).ratio(to.time - from.time)) }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Vitals {
    pub health: f32,
    pub shield: f32,
}

impl Vitals {
    pub fn full(character: &Character) -> Self {
        Self { health: character.health, shield: character.shield }
    }

    pub fn regenerate(&mut self, character: &Character, elapsed: Span) {
        let (rates, seconds) = (&character.regeneration, elapsed.secs_f32());
        self.health = (self.health + rates.health_per_s * seconds).min(character.health);
        self.shield = (self.shield + rates.shield_per_s * seconds).min(character.shield);
    }

    /// A shield loses `against_shield` for each point of damage that it absorbs.
    pub fn take(&mut self, damage: f32, against_shield: f64) {
        self.health -= damage - self.absorbed(damage, against_shield);
        self.shield = (self.shield - damage * against_shield as f32).max(0.0);
        if self.health <= SLIVER_HP {
            self.health = 0.0;
        }
    }

    /// What [`Self::take`] would take from shield and health together, if health had no end.
    pub fn felt(&self, damage: f32, against_shield: f64) -> f32 {
        damage + self.absorbed(damage, against_shield) * (against_shield as f32 - 1.0)
    }

    fn absorbed(&self, damage: f32, against_shield: f64) -> f32 {
        damage.min(self.shield / against_shield as f32)
    }
}
