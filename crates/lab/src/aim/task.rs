//! The tasks: where the targets stand, how they and the shooter move, and what the hand is asked to do.

use glam::Vec2;
use hitlab_schema::document::suggestion;
use hitlab_sim::assets::map::{Block, Map, Spawn, Surface};
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::assets::zone::Zone;
use hitlab_sim::bots::hand::Brief;
use hitlab_sim::game::input::Input;
use hitlab_sim::game::random::Seed;
use hitlab_sim::time::{Span, ms};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Task {
    #[default]
    Strafe,
    Flick,
    Jump,
    Spray,
    Switch,
}

/// The crosshair starts this far to one side of the targets.
const START_OFF_DEG: [f32; 2] = [8.0, 20.0];
const FLICK_OFF_DEG: [f32; 2] = [15.0, 32.0];
/// Between neighbors in `Switch`.
const SPACING_DEG: f32 = 12.0;
/// How long a strafe lasts before it turns back.
const LEG_S: [f32; 2] = [1.0, 2.2];
/// Strafing is at this share of the run speed, as someone who is shooting back moves.
const STRAFE_PACE: f32 = 0.5;

impl Task {
    pub const ALL: [Self; 5] = [Self::Strafe, Self::Flick, Self::Jump, Self::Spray, Self::Switch];
    pub const NAMES: [&'static str; 5] = ["strafe", "flick", "jump", "spray", "switch"];

    /// The error is a cause for users.
    pub fn named(name: &str) -> Result<Self, String> {
        let place = Self::NAMES.iter().position(|known| *known == name);
        place.map(|place| Self::ALL[place]).ok_or_else(|| format!("unknown task{}", suggestion(name, Self::NAMES)))
    }

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Strafe => "Track a strafing head",
            Self::Flick => "Flick to a still head",
            Self::Jump => "Follow a jumping chest",
            Self::Spray => "Strafe and spray a chest",
            Self::Switch => "Kill three targets",
        }
    }

    pub fn short_title(self) -> &'static str {
        ["Strafing head", "Flick", "Close jumper", "Strafe and spray", "Three targets"][self as usize]
    }

    pub fn usual_distance_m(self) -> f32 {
        match self {
            Self::Strafe | Self::Flick => 20.0,
            Self::Jump => 5.0,
            Self::Spray | Self::Switch => 12.0,
        }
    }

    pub fn duration(self) -> Span {
        match self {
            Self::Flick => ms(3000),
            Self::Strafe | Self::Jump | Self::Spray => ms(5000),
            Self::Switch => ms(12_000),
        }
    }

    pub fn brief(self) -> Brief {
        let zone = if matches!(self, Self::Strafe | Self::Flick) { Zone::Head } else { Zone::Chest };
        Brief { zone, ads: matches!(self, Self::Flick | Self::Spray) }
    }

    /// Elsewhere a target takes damage and plays on, so that every trial is as long.
    pub fn lethal(self) -> bool {
        self == Self::Switch
    }

    /// `setup` on an open floor, with the task's weapon. The first spawn is the shooter's and the rest are the targets'.
    pub fn arrange(self, setup: &Setup, distance_m: f32) -> Setup {
        let bearings_deg: &[f32] = if self == Self::Switch { &[0.0, -SPACING_DEG, SPACING_DEG] } else { &[0.0] };
        let target = |bearing_deg: &f32| {
            let (sin, cos) = libm::sincosf(bearing_deg.to_radians());
            Spawn { position: [sin * distance_m, 0.0, -cos * distance_m], yaw_deg: 180.0 + bearing_deg }
        };
        let backdrop_m = distance_m + 15.0;
        let backdrop =
            Block { center: [0.0, 3.0, -backdrop_m], size: [2.0 * backdrop_m, 6.0, 0.5], surface: Surface::Wall };
        let floor = Block { size: [4.0 * backdrop_m, 1.0, 4.0 * backdrop_m], ..Block::floor() };
        let mut setup = setup.clone();
        setup.map = Map {
            name: self.title().to_owned(),
            blocks: vec![floor, backdrop],
            spawns: std::iter::once(Spawn::default()).chain(bearings_deg.iter().map(target)).collect(),
            ..Map::default()
        };
        setup.weapon = if self == Self::Spray { setup.weapon.bottomless() } else { setup.weapon.steadied() };
        (setup.sidearm, setup.seats[0].weapon, setup.seats[1].character) = (None, None, None);
        (setup.scenario.match_rules, setup.armory) = Default::default();
        setup.scenario.play.lethal = self.lethal();
        setup
    }

    /// Where the shooter faces as the trial begins.
    pub fn start_yaw_deg(self, seed: Seed) -> f32 {
        let [least, most] = if self == Self::Flick { FLICK_OFF_DEG } else { START_OFF_DEG };
        let mut random = seed.named("start").stream();
        random.sign() * random.between(least, most)
    }

    /// How the player at a spawn moves.
    pub fn script(self, spawn: usize, seed: Seed) -> Script {
        let strafes = if spawn == 0 { self == Self::Spray } else { self != Self::Flick };
        let mut random = seed.named("path").nth(spawn as u64).stream();
        let pace = if strafes { random.sign() * STRAFE_PACE } else { 0.0 };
        // Half a first leg keeps the path around its start.
        let mut turns_s = vec![random.between(LEG_S[0], LEG_S[1]) / 2.0];
        while let Some(&last_s) = turns_s.last().filter(|last_s| **last_s < self.duration().secs_f32()) {
            turns_s.push(last_s + random.between(LEG_S[0], LEG_S[1]));
        }
        Script { pace, turns_s, jumps: self == Self::Jump && spawn > 0 }
    }
}

/// Footwork that depends on nothing but the time, so that every profile meets the same one.
#[derive(Clone, Debug)]
pub struct Script {
    pace: f32,
    turns_s: Vec<f32>,
    jumps: bool,
}

impl Script {
    /// This footwork, with the aim and the triggers of `aiming`.
    pub fn guide(&self, aiming: &Input, elapsed: Span) -> Input {
        let Input { look, stick, gyro, fire, ads, .. } = *aiming;
        Input { look, stick, gyro, fire, ads, ..self.at(elapsed) }
    }

    pub fn at(&self, elapsed: Span) -> Input {
        let elapsed_s = elapsed.secs_f32();
        let turns = self.turns_s.partition_point(|turn_s| *turn_s <= elapsed_s);
        let leg_s = elapsed_s - turns.checked_sub(1).map_or(0.0, |last| self.turns_s[last]);
        Input {
            walk: Vec2::X * if turns % 2 == 0 { self.pace } else { -self.pace },
            jump: self.jumps && (0.25..0.35).contains(&leg_s),
            ..Input::default()
        }
    }
}
