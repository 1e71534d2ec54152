//! A client's part in a match besides moving and firing: asking the server for things, and watching while dead.

use super::aiming;
use crate::game::arms::WeaponAction;
use crate::game::body::{BodyState, PackedAngles, PlayerId};
use crate::game::effect::EffectKind;
use crate::game::input::Input;
use crate::game::matches::{Denial, Grenade, InventoryRequest, MinimapBlip, Thing, Use};
use crate::game::view::{Camera, View};
use crate::net::message::Gunfire;
use crate::net::ordered::Outbox;
use crate::time::{Instant, Span, ms};

/// How long the dead stay with their own body.
const MOURNING: Span = ms(1500);

#[derive(Default)]
pub struct Attendance {
    /// The last frame's.
    input: Input,
    died_at: Option<Instant>,
    /// The frags whose blasts have been shown.
    burst: Vec<u32>,
}

impl Attendance {
    /// An enemy's unsuppressed shot gives them away.
    pub fn hear(view: &mut View, gunfire: &Gunfire) {
        let is_loud =
            !view.is_ally(gunfire.player) && !view.rules.weapon(gunfire.player, gunfire.slot).handling.suppressed;
        if let Some(match_view) = view.match_view.as_mut().filter(|_| is_loud) {
            match_view.ping(MinimapBlip {
                player: gunfire.player,
                position: gunfire.origin,
                at: view.time,
                sensed: false,
            });
        }
    }

    pub fn deny(view: &mut View, denial: Denial) {
        view.match_view.iter_mut().for_each(|match_view| match_view.denial = Some((denial, view.time)));
    }

    pub fn show_blasts(&mut self, view: &mut View) {
        let Some(match_view) = &view.match_view else { return };
        self.burst.retain(|id| match_view.props.iter().any(|seen| seen.prop.id == *id));
        for seen in &match_view.props {
            if let Thing::Grenade { kind: Grenade::Frag, goes_off_at } = seen.prop.thing
                && goes_off_at <= view.time
                && !self.burst.contains(&seen.prop.id)
            {
                self.burst.push(seen.prop.id);
                let radius_m = view.rules.armory.shop.grenades.frag.radius_m;
                view.effects.add(view.time, EffectKind::Blast { center: seen.position, radius_m });
            }
        }
    }

    pub fn act(&mut self, input: &Input, view: &mut View, actions: &mut Outbox<WeaponAction>) {
        let Some(match_view) = &view.match_view else { return };
        let before = std::mem::replace(&mut self.input, *input);
        let pick_up = match match_view.usable {
            Some(Use::PickUp { prop, .. }) if input.interact && !before.interact => {
                Some(InventoryRequest::PickUp(prop))
            }
            _ => None,
        };
        for request in input.request.into_iter().chain(pick_up).take(actions.room()) {
            let look = PackedAngles::new(view.camera.aim);
            actions.push(WeaponAction::Ask { at: view.time, revision: view.rules.revision, request, look });
        }
        self.choose_whom_to_watch(view, input.fire && !before.fire);
    }

    /// Puts the camera in the eyes of whoever is being watched.
    pub fn watch(view: &mut View, fov_deg: f32) {
        let watched = view.match_view.as_ref().and_then(|match_view| view.body(match_view.spectating?));
        if let Some(body @ BodyState { motion, .. }) =
            watched.filter(|_| view.me.as_ref().is_some_and(|me| !me.body.alive)).map(|body| body.state)
        {
            let fov_deg = aiming::zoomed(fov_deg, view.rules.held_by(&body), motion.ads);
            view.camera = Camera { eye: view.rules.eye_of(&body), aim: motion.look, roll_deg: 0.0, fov_deg };
        }
    }

    /// A teammate while one lives, and otherwise anyone.
    fn choose_whom_to_watch(&mut self, view: &mut View, wants_next: bool) {
        let is_dead = view.me.as_ref().is_some_and(|me| !me.body.alive);
        self.died_at = is_dead.then(|| self.died_at.unwrap_or(view.time));
        let mut choices: Vec<PlayerId> = Vec::new();
        if self.died_at.is_some_and(|died| view.time - died >= MOURNING) {
            choices.extend(view.bodies.iter().filter(|body| body.state.alive).map(|body| body.state.key.player));
            if choices.iter().any(|player| view.is_ally(*player)) {
                choices.retain(|player| view.is_ally(*player));
            }
        }
        let Some(match_view) = &mut view.match_view else { return };
        let kept = match_view.spectating.filter(|watched| choices.contains(watched) && !wants_next);
        let next = choices.iter().find(|player| Some(**player) > match_view.spectating).or(choices.first());
        match_view.spectating = kept.or(next.copied());
    }
}
