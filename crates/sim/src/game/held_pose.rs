//! The stances in which a character is looked at, measured or shot at.

use super::angles::Angles;
use super::body::{BodyAction, BodyMotion};
use crate::assets::character::Character;

/// A stance that is held, to look at or to shoot at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum HeldPose {
    #[default]
    Stand,
    Run,
    Sprint,
    Crouch,
    Slide,
    Jump,
}

impl HeldPose {
    pub const ALL: [Self; 6] = [Self::Stand, Self::Run, Self::Sprint, Self::Crouch, Self::Slide, Self::Jump];
    pub const NAMES: [&'static str; 6] = ["stand", "run", "sprint", "crouch", "slide", "jump"];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// On the spot, at the speed that the character has in this stance. At a yaw of 180 it faces +Z.
    pub fn motion(self, character: &Character, yaw_deg: f32) -> BodyMotion {
        let (look, movement) = (Angles::new(yaw_deg, 0.0).normalized(), &character.movement);
        let still = BodyMotion { look, grounded: true, ..BodyMotion::default() };
        let [run, sprint] = [1.0, movement.sprint.speed].map(|factor| look.direction() * movement.run_mps * factor);
        match self {
            Self::Stand => still,
            Self::Run => BodyMotion { velocity: run, ..still },
            Self::Sprint => BodyMotion { velocity: sprint, sprint: 1.0, action: BodyAction::Sprint, ..still },
            Self::Crouch => BodyMotion { crouch: 1.0, ..still },
            Self::Slide => BodyMotion { velocity: sprint, crouch: 1.0, slide: 1.0, action: BodyAction::Slide, ..still },
            Self::Jump => BodyMotion { tuck: 1.0, grounded: false, ..still },
        }
    }
}
