//! One shot in each view of a clip: when that view met it, and how far its picture then was from the shooter's.

use glam::Vec3;

use super::clip::{Clip, PictureSource, Role};
use super::events::fired_at;
use crate::assets::zone::Zone;
use crate::game::angles::{Angles, degrees_between};
use crate::game::body::PlayerId;
use crate::game::effect::EffectKind;
use crate::game::view::{BodyView, View};
use crate::judge::record::ShotRecord;
use crate::time::{Instant, Span, ms};

/// How long after its judgment a shot is looked for on another player's screen.
const LONGEST_NEWS: Span = ms(2000);
const SAME_LINE_DEG: f32 = 0.01;

impl Clip {
    /// The true time of the frame that fired a shot. The record has only the shooter's estimate of it.
    pub fn fired_at(&self, shot: &ShotRecord) -> Instant {
        let estimate = fired_at(shot);
        let mut frames = self.track(Some(shot.id.player)).into_iter().flat_map(|track| &track.exact);
        frames.find(|frame| frame.sample.view_time() == estimate).map_or(estimate, |frame| frame.sample.at)
    }

    /// The true time at which a role fired a shot, judged it, or was shown it.
    pub fn moment_of(&self, shot: &ShotRecord, role: Role) -> Instant {
        let viewer = match self.source(role) {
            Some(PictureSource::Borrowed(viewer)) => viewer,
            _ => self.viewer(role),
        };
        match (viewer, &shot.judged) {
            (None, Some(judged)) => judged.judged_at,
            (Some(other), Some(judged)) if other != shot.id.player => {
                self.shown_at(shot, other).unwrap_or(judged.judged_at)
            }
            _ => self.fired_at(shot),
        }
    }

    /// Effects carry no shot number, so the shot is told by the line that its tracer starts along.
    fn shown_at(&self, shot: &ShotRecord, viewer: PlayerId) -> Option<Instant> {
        let judged = shot.judged.as_ref()?;
        let origin = judged.claim.origin;
        let straight = judged.outcome.paths.first().filter(|path| path.from == origin);
        let direction = straight.map_or(judged.claim.direction, |path| path.to - path.from);
        let range = judged.judged_at..=judged.judged_at + LONGEST_NEWS;
        let effects = self.track(Some(viewer))?.effects.iter().filter(|(seen, _)| range.contains(seen));
        let tracers = effects.filter_map(|(seen, effect)| match effect.kind {
            EffectKind::Tracer { from, to, .. } | EffectKind::Trail { from, to, .. } if from == origin => {
                Some((*seen, (degrees_between(to - from, direction) / SAME_LINE_DEG) as u32))
            }
            _ => None,
        });
        tracers.min_by_key(|(_, unlike)| *unlike).map(|(seen, _)| seen)
    }

    /// The true time around which a kill cam slows down.
    pub fn climax(&self) -> Option<Instant> {
        let shot = self.focused_shot().map(|shot| self.moment_of(shot, Role::Killer));
        let told = || {
            let mut effects = self.tracks.iter().flat_map(|track| &track.effects);
            effects.find(|(_, effect)| self.kill.map(EffectKind::Kill) == Some(effect.kind)).map(|(seen, _)| *seen)
        };
        shot.or_else(told).map(|at| at.clamp(self.start, self.end))
    }

    /// At the clip's shot, the angle between where a role's view has the victim's head, relative to the killer's
    /// crosshair, and where the killer's screen had it. The server's view is its live pose at the judgment, and the
    /// victim's is its screen at the true time of the shot.
    pub fn error_deg(&self, role: Role) -> Option<f32> {
        let shot = self.focused_shot()?;
        let at = match role {
            Role::Server => {
                let judged_at = shot.judged.as_ref()?.judged_at;
                self.ticks.iter().rfind(|tick| tick.time <= judged_at)?.time
            }
            Role::Killer | Role::Victim => self.fired_at(shot),
        };
        Some(degrees_between(self.head_on_screen(shot)?, self.head_in(&self.view(role, at)?)?))
    }

    /// The head's direction in the crosshair's frame, from the shot's own record and not from any recording.
    fn head_on_screen(&self, shot: &ShotRecord) -> Option<Vec3> {
        let seen = shot.seen.as_ref()?;
        if seen.outcome.time != seen.claim.view_time {
            // A projectile's record holds the poses at its impact, so only the recording has those at its launch.
            return self.head_in(&self.track(Some(self.killer))?.view(self.fired_at(shot))?);
        }
        let drawn = seen.outcome.bodies.iter().find(|posed| posed.key.player == self.victim)?;
        let head = drawn.shapes.get(self.rules(Some(shot))?.character(self.victim).shape_of(Zone::Head))?;
        Some(in_frame_of(Angles::of(seen.claim.crosshair), Vec3::from(head.center()) - seen.claim.origin))
    }

    fn head_in(&self, view: &View) -> Option<Vec3> {
        let own = view.me.as_ref().map(|me| me.body);
        let is_own = |player| own.filter(|body| body.key.player == player);
        let (eye, aim) = match is_own(self.killer) {
            Some(_) => (view.camera.eye, view.camera.aim),
            None => view.body(self.killer).map(|body| (view.rules.eye_of(&body.state), body.state.motion.look))?,
        };
        let posed = is_own(self.victim).map(|body| BodyView::posed(&view.rules, body, view.time));
        let victim = posed.as_ref().or(view.body(self.victim))?;
        Some(in_frame_of(aim, view.aim_point(victim, Zone::Head) - eye))
    }
}

fn in_frame_of(aim: Angles, direction: Vec3) -> Vec3 {
    aim.rotation().inverse() * direction
}
