//! What a tester reads between trials: what is collected, and the question after each round.

use eframe::egui::{Label, RichText, ScrollArea, Ui, vec2};
use hitlab_lab::study::{COLLECTED, Preferred, Sitting, StudySubject};

use crate::editor::ui::{self, Button, Icon, Tone, color, font, space};
use crate::editor::viewport::{self, Controller};

const PAGE_WIDTH: f32 = 560.0;
const CHOICES: [(Preferred, &str); 3] =
    [(Preferred::First, "The first"), (Preferred::Neither, "No preference"), (Preferred::Second, "The second")];

#[derive(Clone, Copy, PartialEq)]
pub enum ConsentAnswer {
    Agreed,
    Declined,
    AnotherTester,
    Preferences,
}

/// One column in the middle of the window.
pub fn page<R>(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let room = ui.available_size();
    let column = |ui: &mut Ui| {
        ui.set_width(PAGE_WIDTH.min(room.x - 2.0 * space::PAD));
        ui.spacing_mut().item_spacing.y = space::GAP;
        ui.add_space((room.y * 0.5 - 270.0).max(space::PAD));
        ui.add(Label::new(RichText::new(title).font(font::semibold(24.0)).color(color::TEXT_STRONG)).wrap());
        contents(ui)
    };
    let centered = |ui: &mut Ui| {
        ui.add_space(((room.x - PAGE_WIDTH) / 2.0).max(space::PAD));
        ui.vertical(column).inner
    };
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| ui.horizontal_top(centered).inner).inner
}

pub fn bullet(ui: &mut Ui, line: &str) {
    ui.horizontal_top(|ui| {
        ui.spacing_mut().interact_size.y = 0.0;
        ui.label("•");
        ui.add(Label::new(line).wrap());
    });
}

pub fn consent(ui: &mut Ui, sitting: &Sitting, controller: &mut Controller) -> Option<ConsentAnswer> {
    let (study, done) = (sitting.study(), sitting.result().rounds.len());
    page(ui, &study.title, |ui| {
        ui.label(format!(
            "You will try two {} in {} rounds, which takes about {}. In each round you play one and then the other, \
             and say which you preferred. You are not told which is which, and their order changes. You aim and fire; the game walks for you.",
            study.compares.plural(),
            study.rounds,
            study.length_text()
        ));
        ui::card(ui, |ui| {
            ui.label(ui::strong("What is collected"));
            COLLECTED.iter().for_each(|line| bullet(ui, line));
            ui.label(ui::strong("What is not"));
            ui.label("Your name, your voice, your screen, and anything else on this computer.");
            ui.label(ui::strong("Who gets it"));
            ui.label(
                "Nobody, until you save or send your result at the end. It is then for the person who made this study, and whoever runs a hub can read what is sent by it. \
                 You can stop at any time: finished rounds stay on this computer, so that you can go on later.",
            );
        });
        if study.compares == StudySubject::AimProfiles && !controller.has_gamepad() {
            let warning = "This study is about aiming with a gamepad. Plug one in; the arrow keys are a poor stand-in.";
            ui::banner(ui, Tone::Warning, warning, &[]);
        } else if controller.has_gamepad() {
            viewport::device_picker(ui, controller);
        }
        let go =
            if done == 0 { "Agree and start".to_owned() } else { format!("Agree and go on with round {}", done + 1) };
        let buttons = [
            (ConsentAnswer::Agreed, Button::new(&go).icon(Icon::Play).primary()),
            (ConsentAnswer::Declined, Button::new("Not now")),
            (ConsentAnswer::Preferences, Button::new("Sensitivity and keys…").quiet()),
            (ConsentAnswer::AnotherTester, Button::new("I am another tester").quiet()),
        ];
        let offered = buttons.into_iter().filter(|(answer, _)| *answer != ConsentAnswer::AnotherTester || done > 0);
        ui.horizontal_wrapped(|ui| {
            offered.fold(None, |clicked, (answer, button)| ui.add(button).clicked().then_some(answer).or(clicked))
        })
        .inner
    })
}

/// `marked` is where a gamepad or the arrow keys stand. Nothing is marked at first, so that no answer is the easy one.
pub fn question(ui: &mut Ui, marked: &mut Option<usize>, controller: &Controller) -> Option<Preferred> {
    let steering = controller.steering();
    if steering.step.x != 0 || (steering.step.y != 0 && marked.is_none()) {
        *marked = Some(marked.unwrap_or(1).saturating_add_signed(steering.step.x as isize).min(CHOICES.len() - 1));
    }
    page(ui, "Which did you prefer?", |ui| {
        ui.label("Go by this round alone. The two may be hard to tell apart, and no answer is wrong.");
        let width = (ui.available_width() - 2.0 * ui.spacing().item_spacing.x) / 3.0;
        let mut chosen = marked.filter(|_| steering.accept);
        ui.horizontal(|ui| {
            for (index, (_, label)) in CHOICES.into_iter().enumerate() {
                let button = eframe::egui::Button::new(RichText::new(label).font(font::semibold(16.0)));
                if ui.add_sized(vec2(width, 72.0), button.selected(*marked == Some(index))).clicked() {
                    chosen = Some(index);
                }
            }
        });
        if controller.has_gamepad() {
            ui::hint(ui, "On a gamepad, choose with the D-pad and press the bottom face button.");
        }
        chosen.map(|index| CHOICES[index].0)
    })
}
