//! The colors of the 3D scene.

use bytemuck::{Pod, Zeroable};
use hitlab_sim::game::body::PlayerId;
use hitlab_sim::game::matches::Team;
use hitlab_sim::game::view::View;

/// sRGB and opacity, not premultiplied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Color(pub [u8; 4]);

impl Color {
    pub const fn hex(rgb: u32) -> Self {
        Self((rgb << 8 | 0xff).to_be_bytes())
    }

    /// With its opacity multiplied by `share`.
    pub fn faded(self, share: f32) -> Self {
        let [red, green, blue, alpha] = self.0;
        Self([red, green, blue, (f32::from(alpha) * share.clamp(0.0, 1.0)) as u8])
    }

    pub fn mixed(self, other: Self, share: f32) -> Self {
        let mix = |from: u8, to: u8| (f32::from(from) + (f32::from(to) - f32::from(from)) * share).round() as u8;
        Self(std::array::from_fn(|channel| mix(self.0[channel], other.0[channel])))
    }
}

/// What the shooter saw.
pub const SAW: Color = Color::hex(0x4cc9f0);
/// What the server tested.
pub const TESTED: Color = Color::hex(0xffb02e);
/// Where the target really was.
pub const TRUTH: Color = Color::hex(0xe879d9);
pub const WHITE: Color = Color::hex(0xffffff);
/// Gloves, visors and the rims of dots.
pub(super) const CHARCOAL: Color = Color::hex(0x23262c);

/// None of these is close to one of the three meanings.
pub fn player(player: PlayerId) -> Color {
    const PLAYERS: [u32; 6] = [0x5f82f5, 0xe8544a, 0x4fb87a, 0xe4e0d4, 0x8d62d9, 0xa8b84a];
    Color::hex(PLAYERS[player.index() % PLAYERS.len()])
}

/// What a player wears in this view.
pub fn worn(view: &View, id: PlayerId) -> Color {
    view.team(id).map_or(player(id), team)
}

pub fn team(team: Team) -> Color {
    player(PlayerId(team as u8))
}
