//! How a shot's finding is worded, colored and marked, wherever it is shown.

use eframe::egui::Color32;
use hitlab_sim::game::body::PlayerId;
use hitlab_sim::judge::Finding;
use hitlab_sim::judge::record::ShotRecord;
use hitlab_sim::replay::Clip;

use crate::editor::ui::{Marker, color};

pub struct VerdictStyle {
    pub label: String,
    pub color: Color32,
    pub marker: Marker,
}

impl VerdictStyle {
    pub fn of(shot: &ShotRecord) -> Self {
        let (label, color, marker) = match shot.finding() {
            Finding::Pending => ("Not judged".to_owned(), color::TEXT_WEAK, Marker::Ring),
            Finding::Confirmed(zone) => (format!("Hit: {}", zone.name()), color::GOOD, Marker::Circle),
            Finding::Lost(cause) => (cause.label(), color::BAD, Marker::Cross),
            Finding::Phantom(zone) => (format!("Phantom hit: {}", zone.name()), color::WARN, Marker::Diamond),
            Finding::Missed(None) => ("Miss".to_owned(), color::TEXT_WEAK, Marker::Ring),
            Finding::Missed(Some(cause)) => {
                (format!("Miss: {}", cause.label().to_lowercase()), color::TEXT_WEAK, Marker::Ring)
            }
        };
        Self { label, color, marker }
    }

    /// For a plot of many shots. A miss has one mark whatever its cause, which takes long to find.
    pub fn mark_of(shot: &ShotRecord) -> (Marker, Color32) {
        let hit = shot.seen_zone().or(shot.verdict()).map(|_| Self::of(shot));
        hit.map_or((Marker::Ring, color::TEXT_WEAK), |style| (style.marker, style.color))
    }
}

/// What the players of a match are called. Any other goes by its seat.
#[derive(Clone, Default)]
pub struct Names(pub Vec<(PlayerId, String)>);

impl Names {
    pub fn in_clip(clip: &Clip) -> Self {
        Self([clip.killer, clip.victim].map(|player| (player, clip.name(player))).into())
    }

    pub fn of(&self, player: PlayerId) -> String {
        self.0.iter().find(|(known, _)| *known == player).map_or_else(|| player.name(), |(_, name)| name.clone())
    }
}

pub fn shot_name(names: &Names, shot: &ShotRecord) -> String {
    format!("{}'s shot {}", names.of(shot.id.player), shot.id.number)
}
