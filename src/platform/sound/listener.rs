//! What a player hears: all that is new in their view since the last one.

use glam::Vec3;
use hitlab_sim::assets::hud::Hud;
use hitlab_sim::assets::zone::Zone;
use hitlab_sim::game::body::{BodyState, PlayerId};
use hitlab_sim::game::effect::{Effect, EffectKind, MarkerState};
use hitlab_sim::game::matches::{Grenade, MatchView, Phase, Reason, Thing};
use hitlab_sim::game::view::View;
use hitlab_sim::time::{Instant, Span, ms};

use super::{Sound, SoundCue};

/// After a longer gap the game was not being listened to, and what happened in it stays unheard.
const LONGEST_GAP: Span = ms(1000);
/// The shares of a reload at which the magazine is seen to leave and to seat.
const MAGAZINE: [(f32, Sound); 2] = [(0.15, Sound::MagazineOut), (0.78, Sound::MagazineIn)];
const STEP: Span = ms(330);
/// Slower than this, a player makes no sound.
const QUIET_MPS: f32 = 3.0;

#[derive(Debug, Default)]
pub struct Ears {
    last: Option<HeardState>,
}

#[derive(Clone, Copy, Debug)]
struct HeardState {
    time: Instant,
    slot: Option<u8>,
    reloaded: f32,
    phase: Option<Phase>,
}

impl Ears {
    pub fn hear(&mut self, view: &View, hud: &Hud) -> Vec<SoundCue> {
        let me = view.me.as_ref().filter(|me| me.body.alive);
        let reloaded = me.and_then(|me| me.ammo.reloading).unwrap_or(0.0);
        let phase = view.match_view.as_ref().map(|match_view| match_view.board.flow.phase);
        let now = HeardState { time: view.time, slot: me.map(|me| me.body.slot), reloaded, phase };
        let before = self.last.replace(now);
        let Some(before) = before.filter(|before| before.time < now.time && now.time - before.time <= LONGEST_GAP)
        else {
            return Vec::new();
        };
        let new = view.effects.iter().filter(|effect| before.time < effect.at && effect.at <= now.time);
        let mut cues: Vec<SoundCue> = Vec::new();
        // A shotgun's pellets land as one sound.
        for cue in new.filter_map(|effect| of_effect(view, hud, effect)) {
            if !(cue.sound == Sound::Impact && cues.iter().any(|other| other.sound == Sound::Impact)) {
                cues.push(cue);
            }
        }
        let passed = MAGAZINE.into_iter().filter(|(share, _)| before.reloaded < *share && *share <= now.reloaded);
        cues.extend(passed.map(|(_, sound)| SoundCue::own(sound)));
        cues.extend((now.slot.is_some() && now.slot != before.slot).then_some(SoundCue::own(Sound::Draw)));
        let stepping = bodies(view).filter(|body| steps_between(body, before.time, now.time));
        cues.extend(stepping.map(|body| placed(view, Sound::Step, body.motion.position + Vec3::Y * 0.2)));
        cues.extend(view.match_view.iter().flat_map(|match_view| of_match(view, match_view, before)));
        cues
    }
}

/// A planted bomb beats once a second, and four times a second at the end.
fn of_match(view: &View, match_view: &MatchView, before: HeardState) -> Vec<SoundCue> {
    let (flow, mut cues) = (&match_view.board.flow, Vec::new());
    for seen in &match_view.props {
        if let Thing::Grenade { kind: Grenade::Flashbang, goes_off_at } = seen.prop.thing
            && before.time < goes_off_at
            && goes_off_at <= view.time
        {
            cues.push(placed(view, Sound::Ringing, seen.position + Vec3::Y * 0.1));
        }
    }
    if before.phase != Some(flow.phase) {
        let exploded = flow.phase == Phase::RoundEnd && flow.result.is_some_and(|it| it.reason == Reason::Exploded);
        cues.push(SoundCue::own(if exploded { Sound::Blast } else { Sound::Chime }));
    }
    if let Some(bomb) = flow.bomb.filter(|_| flow.phase == Phase::Live) {
        let period = if bomb.explodes_at - view.time < ms(5000) { ms(250) } else { ms(1000) };
        let beat = |time: Instant| time.nanos().div_euclid(period.nanos());
        cues.extend(
            (beat(before.time) != beat(view.time)).then(|| placed(view, Sound::Beep, bomb.position + Vec3::Y * 0.2)),
        );
    }
    cues
}

fn of_effect(view: &View, hud: &Hud, effect: &Effect) -> Option<SoundCue> {
    match effect.kind {
        EffectKind::Muzzle { player } => shot(view, player),
        EffectKind::Impact { point, normal, flesh: false } => Some(placed(view, Sound::Impact, point + normal * 0.05)),
        EffectKind::Blast { center, .. } => Some(placed(view, Sound::Blast, center + Vec3::Y * 0.1).scaled(1.5)),
        EffectKind::Hurt { .. } => Some(SoundCue::own(Sound::Hurt)),
        EffectKind::Marker { shot, zone, state, .. } if hud.markers.enabled => {
            let predicted = |other: &Effect| matches!(other.kind, EffectKind::Marker { shot: it, state: MarkerState::Predicted, .. } if it == shot);
            let at_once = hud.feedback.markers.is_at_once();
            match state {
                MarkerState::Killed => Some(Sound::Kill),
                MarkerState::Retracted => at_once.then_some(Sound::Retracted),
                MarkerState::Predicted if !at_once => None,
                MarkerState::Confirmed if at_once && view.effects.iter().any(predicted) => None,
                _ => Some(if zone == Zone::Head { Sound::HeadHit } else { Sound::Hit }),
            }
            .map(SoundCue::own)
        }
        _ => None,
    }
}

fn shot(view: &View, player: PlayerId) -> Option<SoundCue> {
    let body = bodies(view).find(|body| body.key.player == player)?;
    let weapon = view.rules.held_by(body);
    let sound = Sound::Shot { silhouette: weapon.model.silhouette, suppressed: weapon.handling.suppressed };
    Some(placed(view, sound, view.rules.eye_of(body)))
}

fn bodies(view: &View) -> impl Iterator<Item = &BodyState> {
    view.bodies.iter().map(|body| &body.state).chain(view.me.iter().map(|me| &me.body))
}

/// Each player keeps a beat of their own.
fn steps_between(body: &BodyState, from: Instant, to: Instant) -> bool {
    let beat = |time: Instant| (time + ms(97) * body.key.player.0.into()).nanos().div_euclid(STEP.nanos());
    let motion = &body.motion;
    body.alive
        && motion.grounded
        && motion.slide == 0.0
        && motion.velocity.length() > QUIET_MPS
        && beat(from) != beat(to)
}

fn placed(view: &View, sound: Sound, point: Vec3) -> SoundCue {
    SoundCue::placed(sound, point, &view.camera, !view.can_see(point))
}
