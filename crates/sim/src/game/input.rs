//! What a player does in one frame, and the part of it that the server is sent for one tick.

use glam::{Vec2, Vec3};
use hitlab_aim::PadMotion;
use serde::{Deserialize, Serialize};

use super::angles::Angles;
use super::body::{BodyState, PackedAngles};
use super::matches::InventoryRequest;

/// Buttons are levels: true while held.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Input {
    /// X is right and Y is forward; at most 1 long.
    pub walk: Vec2,
    /// A turn that skips the aim chain, as a mouse's does.
    pub look: Angles,
    /// The raw look stick, right and up positive. With `None` the player is not on a gamepad and gets no assist.
    pub stick: Option<Vec2>,
    /// What the pad's motion sensors read. It counts only beside a stick.
    pub gyro: Option<GyroInput>,
    pub fire: bool,
    pub ads: bool,
    pub jump: bool,
    pub crouch: bool,
    pub sprint: bool,
    pub reload: bool,
    /// A weapon to swap to. In a match it is a slot of the inventory.
    pub slot: Option<u8>,
    /// The use key: a press picks up, and holding it plants or defuses.
    pub interact: bool,
    /// Asked of the server once for each input that holds it.
    pub request: Option<InventoryRequest>,
}

impl Input {
    /// Joins `later` to input that no frame has read yet, so that no turn and no short press is lost.
    pub fn merged(self, later: Self) -> Self {
        Self {
            look: self.look + later.look,
            gyro: later.gyro.map(|later| self.gyro.map_or(later, |earlier| earlier.merged(later))),
            fire: self.fire || later.fire,
            jump: self.jump || later.jump,
            reload: self.reload || later.reload,
            interact: self.interact || later.interact,
            request: self.request.or(later.request),
            slot: later.slot.or(self.slot),
            ..later
        }
    }
}

/// A pad's mean motion, and the time that it is the mean of.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct GyroInput {
    pub motion: PadMotion,
    pub over_s: f32,
}

impl GyroInput {
    /// The mean over both, which turns as far as one after the other.
    pub fn merged(self, later: Self) -> Self {
        let over_s = self.over_s + later.over_s;
        let share = if over_s > 0.0 { later.over_s / over_s } else { 1.0 };
        let rate_dps = Vec3::from(self.motion.rate_dps).lerp(later.motion.rate_dps.into(), share).into();
        Self { motion: PadMotion { rate_dps, ..later.motion }, over_s }
    }
}

/// The input of one movement step, already as coarse as the wire.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct MoveCommand {
    walk: [i8; 2],
    look: PackedAngles,
    flags: u16,
}

impl MoveCommand {
    const JUMP: u16 = 1;
    const CROUCH: u16 = 2;
    const ADS: u16 = 4;
    const SPRINT: u16 = 8;
    const INTERACT: u16 = 16;
    const SLOT_SHIFT: u16 = 5;

    pub fn new(input: &Input, look: Angles, slot: u8) -> Self {
        let flag = |held: bool, bit: u16| if held { bit } else { 0 };
        Self {
            walk: input.walk.to_array().map(|axis| (axis * 127.0) as i8),
            look: PackedAngles::new(look),
            flags: flag(input.jump, Self::JUMP)
                | flag(input.crouch, Self::CROUCH)
                | flag(input.ads, Self::ADS)
                | flag(input.sprint && !input.fire, Self::SPRINT)
                | flag(input.interact && !input.fire, Self::INTERACT)
                | u16::from(slot) << Self::SLOT_SHIFT,
        }
    }

    /// Standing still, and looking where `body` looks.
    pub fn at_rest(body: &BodyState) -> Self {
        Self::new(&Input::default(), body.motion.look, body.slot)
    }

    /// Never longer than 1, whatever a packet said.
    pub fn walk(self) -> Vec2 {
        Vec2::from(self.walk.map(|axis| f32::from(axis) / 127.0)).clamp_length_max(1.0)
    }

    pub fn look(self) -> Angles {
        self.look.get().normalized()
    }

    pub fn jump(self) -> bool {
        self.flags & Self::JUMP != 0
    }

    pub fn crouch(self) -> bool {
        self.flags & Self::CROUCH != 0
    }

    pub fn ads(self) -> bool {
        self.flags & Self::ADS != 0
    }

    pub fn sprint(self) -> bool {
        self.flags & Self::SPRINT != 0
    }

    pub fn slot(self) -> u8 {
        (self.flags >> Self::SLOT_SHIFT) as u8
    }

    pub fn interact(self) -> bool {
        self.flags & Self::INTERACT != 0
    }

    /// The same with no step and no jump: all that a frozen player may do.
    pub fn rooted(self) -> Self {
        Self { walk: [0; 2], flags: self.flags & !(Self::JUMP | Self::SPRINT), ..self }
    }

    pub fn with_slot(self, slot: u8) -> Self {
        Self { flags: self.flags & ((1 << Self::SLOT_SHIFT) - 1) | u16::from(slot) << Self::SLOT_SHIFT, ..self }
    }
}
