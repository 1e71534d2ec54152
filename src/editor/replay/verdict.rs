//! How a shot's finding is worded, colored and marked, wherever it is shown.

use eframe::egui::Color32;

use crate::editor::ui::{Marker, color};
use crate::judge::Finding;
use crate::judge::record::ShotRecord;

pub struct Verdict {
    pub label: String,
    pub color: Color32,
    pub marker: Marker,
}

impl Verdict {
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
}

pub fn shot_name(shooter: &str, shot: &ShotRecord) -> String {
    format!("{shooter}'s shot {}", shot.id.number)
}
