//! A dishonest client. It is an honest one whose rules, actions or packets are changed on their way.

use std::borrow::Cow;
use std::sync::Arc;

use glam::{Quat, Vec3};
use hitlab_schema::Reflect;

use crate::assets::cheat::Cheat;
use crate::assets::weapon::{Fire, Weapon};
use crate::game::arms::WeaponAction;
use crate::game::body::PlayerId;
use crate::game::rules::Rules;
use crate::game::shot::Claim;
use crate::net::message::{MAX_COMMANDS, Upstream};
use crate::net::ordered::Outbox;
use crate::time::{Span, Tick, ms};

const LIFT_M: f32 = 0.5;
const LEAD: Span = ms(2000);
const BACKTRACK: Span = ms(600);
const OVERBEND_DEG: f32 = 5.0;

#[derive(Default)]
pub struct Cheater {
    cheat: Option<Cheat>,
    /// The server's rules, and what was made of them.
    tampered: Option<(Arc<Rules>, Arc<Rules>)>,
    /// The tick from which inputs have been doubled.
    hurried_from: Option<Tick>,
}

impl Cheater {
    /// Takes up `cheat`, and returns the rules to play by.
    pub fn rules<'a>(&mut self, cheat: Cheat, honest: &'a Arc<Rules>) -> Cow<'a, Arc<Rules>> {
        if self.cheat != Some(cheat) {
            *self = Self { cheat: Some(cheat), ..Self::default() };
        }
        let tamper = match cheat {
            Cheat::DoubleRate => double_rate,
            Cheat::NoAmmunition => |weapon: &mut Weapon| weapon.ammo.magazine = None,
            _ => return Cow::Borrowed(honest),
        };
        self.tampered.take_if(|(from, _)| !Arc::ptr_eq(from, honest));
        let (_, tampered) = self.tampered.get_or_insert_with(|| {
            let mut rules = Rules::clone(honest);
            rules.primaries.iter_mut().chain(&mut rules.sidearm).chain(&mut rules.armory.weapons).for_each(tamper);
            (honest.clone(), Arc::new(rules))
        });
        Cow::Owned(tampered.clone())
    }

    /// Rewrites the last `count` actions, which have not been sent yet.
    pub fn forge(&self, actions: &mut Outbox<WeaponAction>, count: usize, rules: &Rules, me: PlayerId) {
        let Some(cheat) = self.cheat.filter(|cheat| *cheat != Cheat::None) else { return };
        for mut action in actions.withdraw(count) {
            if let WeaponAction::Fire(claim) = &mut action {
                forge_claim(cheat, claim, rules, me);
                if cheat == Cheat::DoubleClaim && actions.room() > count {
                    actions.push(action);
                }
            }
            actions.push(action);
        }
    }

    pub fn hurry(&mut self, packet: &mut Upstream) {
        if self.cheat == Some(Cheat::Speed) && !packet.commands.is_empty() {
            packet.tick = packet.tick.offset(packet.tick.since(*self.hurried_from.get_or_insert(packet.tick)));
            let newest = &packet.commands[packet.commands.len().saturating_sub(MAX_COMMANDS / 2)..];
            packet.commands = newest.iter().flat_map(|command| [*command; 2]).collect();
        }
    }
}

/// A weapon that cannot be doubled within its fields' ranges is left alone, or no clip of it would open.
fn double_rate(weapon: &mut Weapon) {
    let mut doubled = weapon.clone();
    for fire in std::iter::once(&mut doubled.fire).chain(&mut doubled.ads.fire) {
        match fire {
            Fire::Auto { rpm } | Fire::Semi { rpm } => *rpm *= 2.0,
            Fire::Burst { rpm, pause_ms: wait_ms, .. } | Fire::Charge { rpm, charge_ms: wait_ms } => {
                (*rpm, *wait_ms) = (*rpm * 2.0, *wait_ms / 2.0);
            }
            Fire::SpinUp { from_rpm, to_rpm, .. } => (*from_rpm, *to_rpm) = (*from_rpm * 2.0, *to_rpm * 2.0),
        }
    }
    if doubled.problems().is_empty() {
        *weapon = doubled;
    }
}

fn forge_claim(cheat: Cheat, claim: &mut Claim, rules: &Rules, me: PlayerId) {
    match cheat {
        Cheat::ForgedOrigin => claim.origin += Vec3::Y * LIFT_M,
        Cheat::FutureTimestamps => claim.fired_at += LEAD,
        Cheat::StaleView => {
            let ticks = -(BACKTRACK.ratio(rules.netcode.tick()).ceil() as i64);
            (claim.blend.from, claim.blend.to) = (claim.blend.from.offset(ticks), claim.blend.to.offset(ticks));
            claim.view_time = claim.view_time - BACKTRACK;
        }
        // The shot keeps its way, as an aimbot's would, and the crosshair is elsewhere.
        Cheat::Magnetism => {
            let bend = (rules.weapon(me, claim.slot).assist.magnetism_deg + OVERBEND_DEG).to_radians();
            claim.crosshair = Quat::from_axis_angle(claim.direction.any_orthonormal_vector(), bend) * claim.direction;
        }
        Cheat::NotANumber => {
            let turn = claim.number as usize;
            [&mut claim.origin, &mut claim.crosshair, &mut claim.direction][turn % 3][turn / 3 % 3] = f32::NAN;
        }
        Cheat::None | Cheat::DoubleRate | Cheat::DoubleClaim | Cheat::NoAmmunition | Cheat::Speed => {}
    }
}
