//! Pulling against the part of a gun's recoil that can be learned. The random part is left for the hand to see and correct.

use hitlab_sim::assets::weapon::Weapon;
use hitlab_sim::game::angles::Angles;
use hitlab_sim::game::gun::Gun;
use hitlab_sim::game::random::Seed;
use hitlab_sim::game::view::{Me, View};

/// The pull follows the pattern with this lag.
const FOLLOW_S: f32 = 0.04;

pub struct RecoilControl {
    /// The gun as the player knows it. It is fired along with the real one.
    learned: Weapon,
    gun: Gun,
    shots: u64,
    pulled: Angles,
}

impl RecoilControl {
    pub fn new(weapon: &Weapon) -> Self {
        let mut learned = weapon.bottomless();
        for recoil in std::iter::once(&mut learned.recoil).chain(&mut learned.ads.recoil) {
            (recoil.procedural.random_yaw_deg, recoil.procedural.random_pitch_deg) = (0.0, 0.0);
            recoil.pattern.iter_mut().for_each(|kick| (kick.random_yaw_deg, kick.random_pitch_deg) = (0.0, 0.0));
        }
        Self { learned, gun: Gun::default(), shots: 0, pulled: Angles::ZERO }
    }

    /// This frame's turn, were all of the pattern pulled out. `shots` counts those fired so far.
    pub fn step(&mut self, view: &View, me: &Me, shots: u64, elapsed_s: f32) -> Angles {
        for _ in std::mem::replace(&mut self.shots, shots)..shots {
            let fired = self.gun.discharge(&self.learned, view.time, me.body.motion.posture(), Seed::default());
            debug_assert!(fired.is_ok(), "a drawn gun with no magazine always fires");
        }
        let pull = (self.gun.recoil(&self.learned, view.time) - self.pulled) * (elapsed_s / FOLLOW_S).min(1.0);
        self.pulled += pull;
        pull * -1.0
    }
}
