//! The Diagnosis pane: what the errors look like, the totals, and the charts.

use eframe::egui::{Label, RichText, Ui};
use hitlab_lab::harness::grouped;
use hitlab_lab::shots::{Diagnosis, PoseFault};

use super::logs::rate_text;
use super::source::Log;
use crate::editor::bench::chart_grid;
use crate::editor::ui::{self, Icon, Stat, color, font, space};

pub fn show(ui: &mut Ui, log: &mut Log) {
    let diagnosis = log.review.diagnosis_of(log.row);
    let clicked = ui::padded(ui, |ui| {
        headline(ui, diagnosis);
        Stat::row(ui, &totals(diagnosis));
        chart_grid(ui, &log.charts, log.shot.map(|shot| (0, shot)))
    });
    log.shot = clicked.map(|(_, shot)| shot).or(log.shot);
}

fn headline(ui: &mut Ui, diagnosis: &Diagnosis) {
    let (icon, ink) = match diagnosis.fault {
        None if diagnosis.is_clean() => (Icon::CircleCheck, color::GOOD),
        Some(PoseFault::TimeOffset) => (Icon::Clock, color::WARN),
        Some(PoseFault::Facing) => (Icon::RefreshCw, color::WARN),
        Some(PoseFault::Cap | PoseFault::PositionOffset) => (Icon::ArrowRightToLine, color::WARN),
        Some(PoseFault::PoseMismatch) => (Icon::PersonStanding, color::WARN),
        _ => (Icon::Info, color::TEXT_WEAK),
    };
    ui.horizontal(|ui| {
        ui.label(ui::icon(icon).size(17.0).color(ink));
        ui.add(Label::new(RichText::new(diagnosis.title()).font(font::title()).color(color::TEXT_STRONG)).truncate());
    });
    ui.add(
        Label::new(diagnosis.fault.map_or_else(|| diagnosis.explanation(), |fault| diagnosis.evidence(fault))).wrap(),
    );
    for fault in diagnosis.lesser() {
        ui::hint(ui, format!("{}. {}", fault.label(), diagnosis.evidence(fault)));
    }
    ui.add_space(space::TIGHT);
}

fn totals(diagnosis: &Diagnosis) -> Vec<Stat> {
    let count = |label: &str, count: usize, help: &str| Stat::new(label, grouped(count as f64), "").help(help);
    let lost = diagnosis.seen_hits - diagnosis.confirmed;
    let worst = diagnosis.error_m_max.map_or("–".to_owned(), |error_m| format!("{:.1}", error_m * 100.0));
    let mut totals = vec![
        count("Seen hits", diagnosis.seen_hits, "Shots whose ray meets the drawn pose."),
        Stat::new("Register", rate_text(diagnosis), "%")
            .help("Of the seen hits, those whose ray meets the tested pose too."),
        count("Lost", lost, "Seen hits that miss the tested pose.").color(if lost > 0 {
            color::BAD
        } else {
            color::GOOD
        }),
        count("Phantom", diagnosis.phantom, "Misses on screen that hit the tested pose."),
        Stat::new("Worst error", worst, "cm")
            .color(color::TESTED)
            .help("The furthest that a tested hitbox is from the drawn one."),
    ];
    let help = "Shots whose own zone, hit or miss, as the log states it, is not what its hitboxes give.";
    totals.extend((diagnosis.disputed > 0).then(|| count("Disputed", diagnosis.disputed, help).color(color::WARN)));
    totals
}
