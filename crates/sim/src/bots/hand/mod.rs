//! A simulated thumb or mouse hand. It sees only a [`View`], and works only the stick or mouse and the two triggers.
//!
//! It ranks settings against each other. It does not predict how people will score.

mod handed;
mod model;
mod motor;
mod sighting;

use std::sync::Arc;

pub use handed::Handed;
use hitlab_aim::settings::AimProfile;
pub use model::{HandModel, Skill};
pub use motor::{HandInput, Motor, Sighting};
pub use sighting::sight;

use super::{Pilot, TriggerFinger};
pub use crate::assets::hand::AimDevice;
use crate::assets::zone::Zone;
use crate::client::aiming;
use crate::game::angles::Angles;
use crate::game::input::Input;
use crate::game::random::Seed;
use crate::game::view::View;
use crate::time::{Instant, Span};

/// It opens fire when the crosshair seems to be within this many radii of the aim point, and fires until the target goes.
const FIRE_WITHIN: f32 = 6.0;
/// Likewise for ADS.
const ADS_WITHIN: f32 = 12.0;

/// What a hand is asked to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Brief {
    pub zone: Zone,
    /// Whether it goes into ADS as it closes on a target.
    pub ads: bool,
}

#[derive(Clone, Debug)]
pub struct Hand {
    motor: Motor,
    finger: TriggerFinger,
    device: AimDevice,
    brief: Brief,
    last_frame: Option<Instant>,
    target: Option<u64>,
    /// The nearest that it has come to the present target, in radii.
    nearest: f32,
}

impl Hand {
    pub fn new(model: HandModel, profile: Arc<AimProfile>, brief: Brief, input_lag: Span, seed: Seed) -> Self {
        let motor = Motor::new(model, profile, input_lag.secs(), seed);
        Self {
            motor,
            finger: TriggerFinger::default(),
            device: model.device,
            brief,
            last_frame: None,
            target: None,
            nearest: f32::INFINITY,
        }
    }

    /// The hand knows the new response at once.
    pub fn learn(&mut self, profile: Arc<AimProfile>) {
        self.motor.learn(profile);
    }

    /// The target that it was already after, while that is on the screen, or else the one nearest the crosshair.
    fn look(&mut self, view: &View) -> Option<Sighting> {
        let on_screen = view.targets().filter_map(|body| {
            let sighting = sight(view, body, self.brief.zone)?;
            let shown = sighting.error.x.abs() <= view.camera.fov_deg / 2.0;
            let is_hidden = || aiming::has_cover(view) && !view.can_see(view.aim_point(body, self.brief.zone));
            (shown && !is_hidden()).then_some(sighting)
        });
        let rank = |seen: &Sighting| if Some(seen.id) == self.target { -1.0 } else { seen.error.length_squared() };
        let sighting = on_screen.min_by(|a, b| rank(a).total_cmp(&rank(b)));
        self.target = sighting.map(|sighting| sighting.id);
        sighting
    }
}

impl Pilot for Hand {
    fn input(&mut self, view: &View) -> Input {
        let frame = sighting::frame_since(view, &mut self.last_frame);
        let sighting = self.look(view);
        let action = self.motor.step(&frame, sighting);

        self.nearest = action.off_by.map_or(f32::INFINITY, |off_by| off_by.min(self.nearest));
        let mut input = Input {
            fire: self.finger.pull(view, self.nearest <= FIRE_WITHIN),
            ads: self.brief.ads && self.nearest <= ADS_WITHIN,
            ..Input::default()
        };
        match self.device {
            AimDevice::Thumb => input.stick = Some(action.push),
            AimDevice::Mouse => input.look = Angles::new(action.push.x, action.push.y) * frame.dt_s,
        }
        input
    }
}
