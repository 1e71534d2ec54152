//! The Coverage pane: how well the hitboxes follow the mesh, by stance and zone. It follows every edit.

use eframe::egui::Ui;
use hitlab_import::character::{CoverageMeter, CoverageReport, CoverageRow};
use hitlab_lab::harness::report::capitalized;
use hitlab_sim::assets::character::Character;
use hitlab_sim::game::held_pose::HeldPose;

use super::zones::{AIR, UNCOVERED, zone_color};
use crate::editor::ui::{self, Button, Icon, ListColumn, Stat, Table, TableCell, color, space};
use crate::editor::workspace::{Context, Following};

const COVERED_HELP: &str = "Of the level rays from all sides that hit the mesh, the share that hit a hitbox.";
const AIR_HELP: &str = "Of the rays that hit a hitbox, the share that miss the mesh.";

#[derive(Default)]
pub struct CoveragePane(Following<Character, Option<CoverageReport>>);

impl CoveragePane {
    /// Returns the row whose worst frame is to be shown.
    pub fn show(&mut self, ui: &mut Ui, baked: &Character, stance: HeldPose, cx: &mut Context) -> Option<CoverageRow> {
        self.0.follow(cx, "Measuring coverage", baked, |character| {
            Some(CoverageMeter::new(character, character.rigged_model()?).report(character, &HeldPose::ALL))
        });
        // While an edit is measured, the figures from before it stay. Another model's never do.
        let path = |character: &Character| character.rig.as_ref().map(|rig| rig.model.path().to_owned());
        let Some((measured, Some(report))) = self.0.latest().filter(|(known, _)| path(known) == path(baked)) else {
            ui::empty_state(ui, Icon::ScanSearch, "Measuring", "Rays are sent at the mesh in every stance.", None);
            return None;
        };
        ui::scrolled(ui, |ui| {
            let (total, note) = (report.total(), if measured == baked { "in all stances" } else { "measuring again" });
            let tile = |label: &str, share: Option<f64>, help: &str| {
                Stat::new(label, percent(share), "%").note(note, color::TEXT_WEAK).help(help)
            };
            Stat::row(ui, &[tile("Covered", total.covered(), COVERED_HELP), tile("Air", total.air(), AIR_HELP)]);
            let jump = ui.add(Button::new("Go to the worst frame").icon(Icon::Focus).wide());
            ui::swatch(ui, UNCOVERED, "Mesh that no hitbox covers");
            ui::swatch(ui, AIR, "Hitbox that covers only air");
            let stances: Vec<&CoverageRow> = report.stances().collect();
            let by_stance = table(ui, "Stance", &stances, stances.iter().position(|row| row.stance == stance));
            let zones: Vec<_> = report.rows.iter().filter(|row| row.stance == stance && row.zone.is_some()).collect();
            let by_zone = ui.push_id("zones", |ui| table(ui, &format!("Zone, {}", stance.name()), &zones, None)).inner;
            ui::hint(ui, "Click a row to see its worst frame, painted on the figure.");
            report.worst().copied().filter(|_| jump.clicked()).or(by_stance).or(by_zone)
        })
    }
}

fn table(ui: &mut Ui, title: &str, rows: &[&CoverageRow], selected: Option<usize>) -> Option<CoverageRow> {
    let columns = [
        ListColumn::text(title),
        ListColumn::number("Covered").help(COVERED_HELP),
        ListColumn::number("Air").help(AIR_HELP),
    ];
    let share = |share: Option<f64>| {
        share.map_or_else(|| TableCell::text("–"), |value| TableCell::number(value, format!("{}%", percent(share))))
    };
    let height = space::ROW * (rows.len() + 1) as f32 + space::TIGHT;
    let table = Table::new(title, &columns).selected(selected).max_height(height);
    let shown = table.show(ui, rows.len(), |row, column| match (column, rows[row].zone) {
        (0, Some(zone)) => TableCell::text(capitalized(zone.name())).color(zone_color(zone)),
        (0, None) => TableCell::text(capitalized(rows[row].stance.name())),
        (1, _) => share(rows[row].tally.covered()),
        _ => share(rows[row].tally.air()),
    });
    shown.clicked.map(|row| *rows[row])
}

pub fn percent(share: Option<f64>) -> String {
    share.map_or("–".to_owned(), |share| format!("{:.1}", share * 100.0))
}
