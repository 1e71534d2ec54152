//! Works any fire mode as fast as it goes.

use crate::game::effect::EffectKind;
use crate::game::view::View;
use crate::time::Instant;

#[derive(Clone, Copy, Debug, Default)]
pub struct TriggerFinger {
    last_frame: Instant,
    pub shots: u64,
    /// The frame that last fired.
    pub last_shot: Option<Instant>,
}

impl TriggerFinger {
    /// Call it in every frame. It holds the trigger while `wanted`, but lets go after each shot of a weapon that needs it.
    pub fn pull(&mut self, view: &View, wanted: bool) -> bool {
        let Some(me) = &view.me else { return false };
        let own = EffectKind::Muzzle { player: me.body.key.player };
        let since = std::mem::replace(&mut self.last_frame, view.time);
        let recent = view.effects.iter().rev().take_while(|effect| effect.at >= since);
        let fired = recent.filter(|effect| effect.kind == own && Some(effect.at) > self.last_shot).count();
        if fired > 0 {
            self.shots += fired as u64;
            self.last_shot = Some(since);
        }
        wanted && (fired == 0 || view.weapon().fire_mode(me.body.motion.posture().aimed()).repeats())
    }
}
