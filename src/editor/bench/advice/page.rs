//! The Advice and Alternatives panes.

use eframe::egui::{Align, Label, Layout, RichText, Ui, vec2};
use hitlab_lab::advice::{Advice, AdviceFigure, AdvicePage, NetcodeChoice};

use crate::editor::bench::PaneRequest;
use crate::editor::bench::drawing::draw;
use crate::editor::bench::tables::table;
use crate::editor::ui::{self, Button, Icon, Stat, Tone, color, font, space};

const CURVE_HEIGHT: f32 = 270.0;

/// `in_play` is what the scenario has now.
pub fn show(
    ui: &mut Ui,
    advice: &Advice,
    page: &AdvicePage,
    in_play: NetcodeChoice,
    is_current: bool,
) -> Option<PaneRequest> {
    ui::scrolled(ui, |ui| {
        let outdated = "The scenario, the players or the requirements have changed since this advice.";
        let again = (!is_current).then(|| ui::banner(ui, Tone::Warning, outdated, &["Advise again"])).flatten();
        let size = vec2(ui.available_width(), space::ROW);
        let request = ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
            let request = advice
                .recommended()
                .and_then(|tried| apply(ui, Button::new("Apply").primary(), tried.choice, advice, in_play));
            let headline = RichText::new(&page.headline).font(font::title());
            let ink = if page.holds { color::TEXT_STRONG } else { color::BAD };
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(Label::new(headline.color(ink)).wrap()));
            request
        });
        ui.add(Label::new(&page.summary).wrap());
        ui.add_space(space::TIGHT);
        Stat::row(ui, &page.figures.iter().map(stat).collect::<Vec<_>>());

        ui::heading(ui, AdvicePage::COMPLAINTS);
        if page.complaints.is_empty() {
            ui::banner(ui, Tone::Success, AdvicePage::NO_COMPLAINTS, &[]);
        }
        for (who, why) in &page.complaints {
            ui::banner(ui, Tone::Warning, &format!("{who}. {why}"), &[]);
        }
        ui.add_space(space::GAP);
        draw(ui, &page.curve, CURVE_HEIGHT, None, None);
        ui::heading(ui, AdvicePage::GROUPS);
        let size = vec2(ui.available_width(), space::ROW * (page.groups.rows.len() as f32 + 1.5));
        ui.allocate_ui(size, |ui| table(ui, AdvicePage::GROUPS, &page.groups, None));
        ui::heading(ui, AdvicePage::METHOD);
        ui::hint(ui, format!("{}. {}", page.subject, page.method));
        again.map(|_| PaneRequest::Advise).or(request.inner)
    })
}

pub fn alternatives(
    ui: &mut Ui,
    advice: &Advice,
    page: &AdvicePage,
    picked: &mut usize,
    in_play: NetcodeChoice,
) -> Option<PaneRequest> {
    let request = ui::toolbar(ui, |ui| {
        let tried = &advice.tried[*picked];
        let request = apply(ui, Button::new("Apply this row"), tried.choice, advice, in_play);
        ui::hint(ui, "Each row was measured on seeds that the search did not use.");
        request
    });
    *picked = table(ui, AdvicePage::OPTIONS, &page.options, Some(*picked)).unwrap_or(*picked);
    request
}

/// A button that applies `choice`, or one that takes it back.
fn apply(
    ui: &mut Ui,
    button: Button,
    choice: NetcodeChoice,
    advice: &Advice,
    in_play: NetcodeChoice,
) -> Option<PaneRequest> {
    let before = advice.current().choice;
    if in_play != choice {
        let help = "Gives the scenario this tick rate, interpolation and cap. Ctrl+Z takes them back.";
        return ui.add(button.icon(Icon::Check)).on_hover_text(help).clicked().then_some(PaneRequest::Apply(choice));
    }
    let undone = before != choice && ui.add(Button::new("Take it back").icon(Icon::Undo2)).clicked();
    ui::chip(ui, "In the scenario", color::GOOD);
    undone.then_some(PaneRequest::Apply(before))
}

fn stat(AdviceFigure { label, value, unit, note, holds }: &AdviceFigure) -> Stat {
    let ink = holds.map_or(color::TEXT_STRONG, |holds| if holds { color::GOOD } else { color::BAD });
    Stat::new(*label, value, *unit).color(ink).note(note, color::TEXT_WEAK)
}
