//! What a bot has noticed. A view holds every body, so this is what keeps it from knowing through walls.

use glam::Vec3;
use smallvec::SmallVec;

use crate::assets::zone::Zone;
use crate::game::body::BodyKey;
use crate::game::effect::EffectKind;
use crate::game::view::{BodyView, View};
use crate::time::{Instant, Span, ms};

/// Footsteps give away an enemy this near, if there is nothing in between.
const EARSHOT_M: f32 = 3.0;
/// Seeing an enemy changes its plans no sooner than it changes its aim.
const SINKS_IN: Span = ms(300);
/// A screen whiter than this shows nothing.
const BLINDED: f32 = 0.6;

/// An enemy in sight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SeenEnemy {
    pub key: BodyKey,
    /// A part of it that can be seen.
    pub zone: Zone,
    pub since: Instant,
}

/// Where an enemy was seen, pinged or shooting from.
#[derive(Clone, Copy, Debug)]
pub struct Clue {
    pub feet: Vec3,
    pub at: Instant,
}

#[derive(Clone, Debug, Default)]
pub struct Senses {
    pub contact: Option<SeenEnemy>,
    pub clue: Option<Clue>,
    looked_at: Instant,
}

impl Senses {
    pub fn update(&mut self, view: &View) {
        let since = std::mem::replace(&mut self.looked_at, view.time);
        let is_dead = |contact: SeenEnemy| view.body(contact.key.player).is_none_or(|body| !body.state.alive);
        if self.contact.is_some_and(is_dead) {
            self.clue = None;
        }
        self.hear(view, since);
        let is_blind = view.match_view.as_ref().is_some_and(|seen| seen.flash > BLINDED);
        let seen = self.look(view).filter(|_| !is_blind);
        self.contact = seen.map(|(body, zone)| {
            let kept = self.contact.filter(|contact| contact.key == body.state.key);
            SeenEnemy { key: body.state.key, zone, since: kept.map_or(view.time, |contact| contact.since) }
        });
        if let Some((body, _)) =
            seen.filter(|_| self.contact.is_some_and(|contact| view.time - contact.since >= SINKS_IN))
        {
            self.clue = Some(Clue { feet: body.state.motion.position, at: view.time });
        }
    }

    /// Its clue, if that is no older than this.
    pub fn clue_within(&self, view: &View, milliseconds: i64) -> Option<Vec3> {
        self.clue.filter(|clue| view.time - clue.at <= ms(milliseconds)).map(|clue| clue.feet)
    }

    /// It stays on the enemy that it has, or else takes the nearest on its screen.
    fn look<'a>(&self, view: &'a View) -> Option<(&'a BodyView, Zone)> {
        let exposed = |body: &'a BodyView| {
            let zone = [Zone::Chest, Zone::Head].into_iter().find(|zone| view.can_see(view.aim_point(body, *zone)))?;
            Some((body, zone))
        };
        let kept = view.targets().find(|body| self.contact.is_some_and(|contact| contact.key == body.state.key));
        kept.and_then(exposed).or_else(|| {
            let (eye, forward) = (view.camera.eye, view.camera.aim.direction());
            let edge = libm::cosf((view.camera.fov_deg / 2.0).to_radians());
            let noticed = |body: &'a BodyView| {
                let away = view.aim_point(body, Zone::Chest) - eye;
                let range_m = away.length();
                (away.dot(forward) >= edge * range_m || range_m < EARSHOT_M).then(|| (away.length_squared(), body))
            };
            let mut near: SmallVec<[_; 16]> = view.targets().filter_map(noticed).collect();
            near.sort_by(|a, b| a.0.total_cmp(&b.0));
            near.iter().find_map(|(_, body)| exposed(body))
        })
    }

    /// Being hit counts for more than the minimap, and there the nearest ping counts.
    fn hear(&mut self, view: &View, since: Instant) {
        let range = |feet: Vec3| feet.distance_squared(view.camera.eye);
        for ping in view.match_view.iter().flat_map(|seen| &seen.pings).filter(|ping| view.time - ping.at < ms(1000)) {
            if self.clue_within(view, 1500).is_none_or(|known| range(ping.position) < range(known)) {
                self.clue = Some(Clue { feet: ping.position, at: ping.at });
            }
        }
        for effect in view.effects.iter().rev().take_while(|effect| effect.at >= since) {
            if let EffectKind::Hurt { from } = effect.kind {
                self.clue = Some(Clue { feet: from - Vec3::Y * view.character().eye_m, at: view.time });
            }
        }
    }
}
