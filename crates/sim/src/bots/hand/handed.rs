//! A bot whose aim is a simulated hand's. Where to go, whom to fight and when to fire stay the bot's own.

use std::sync::Arc;

use glam::Vec2;
use hitlab_aim::settings::AimProfile;

use super::model::HandModel;
use super::motor::{Motor, Sighting};
use super::sighting::{frame_since, sight};
use crate::assets::hand::{AimDevice, SeatHand};
use crate::bots::marksman::lead;
use crate::bots::pilot::{Combatant, Pilot};
use crate::game::angles::Angles;
use crate::game::input::Input;
use crate::game::random::Seed;
use crate::game::view::View;
use crate::time::{Instant, Span};

pub struct Handed<B> {
    bot: B,
    motor: Motor,
    device: AimDevice,
    last_frame: Option<Instant>,
}

impl<B: Combatant> Handed<B> {
    pub fn new(bot: B, hand: SeatHand, profile: Arc<AimProfile>, display_latency: Span, seed: Seed) -> Self {
        let motor = Motor::new(HandModel::of(hand), profile, display_latency.secs(), seed);
        Self { bot, motor, device: hand.device, last_frame: None }
    }

    /// Where a shot must go to hit the bot's enemy.
    fn look(&self, view: &View) -> Option<Sighting> {
        let (player, zone) = self.bot.enemy()?;
        let body = view.body(player).filter(|body| body.state.alive)?;
        let error = view.camera.aim.turn_to(lead(view, view.aim_point(body, zone), body.state.motion.velocity));
        Some(Sighting { error: Vec2::new(error.yaw, error.pitch), ..sight(view, body, zone)? })
    }
}

impl<B: Combatant> Pilot for Handed<B> {
    fn input(&mut self, view: &View) -> Input {
        let input = self.bot.input(view);
        let (frame, sighting) = (frame_since(view, &mut self.last_frame), self.look(view));
        let push = self.motor.step(&frame, sighting).push;
        match self.device {
            _ if sighting.is_none() => input,
            AimDevice::Thumb => Input { look: Angles::ZERO, stick: Some(push), ..input },
            AimDevice::Mouse => Input { look: Angles::new(push.x, push.y) * frame.dt_s, ..input },
        }
    }
}
