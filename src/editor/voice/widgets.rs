//! The controls of voice chat, for the lobby, the party and the status bar.

use eframe::egui::{Align, Label, Layout, Popup, PopupCloseBehavior, Response, Role, Sense, Ui, WidgetInfo, vec2};
use hitlab_online::transport::PlayerKey;
use hitlab_online::voice::{VoiceChat, VoiceLevel};

use super::VoiceControls;
use crate::editor::ui::{self, Button, Icon, NumberField, Property, color, space};

const METER_FLOOR_DB: f32 = -60.0;
const PANEL_WIDTH: f32 = 290.0;

/// The microphone's switch, its level, the button to hold, and the settings behind one more.
pub fn controls(ui: &mut Ui, voice: &mut VoiceControls) {
    ui.horizontal_wrapped(|ui| {
        microphone(ui, voice);
        let more = ui.add(Button::icon_only(Icon::Settings2, "Voice settings"));
        panel(&more, "Voice settings", |ui| settings(ui, voice));
    });
    faults(ui, voice);
}

/// One button that shows whether the microphone is on, and opens all the rest. It is there only when it matters.
pub fn status(ui: &mut Ui, voice: &mut VoiceControls) {
    let (icon, label) = match voice.microphone {
        Some(_) if voice.chat.is_talking() => (Icon::AudioLines, "Talking"),
        Some(_) => (Icon::Mic, "Mic on"),
        None if voice.has_company() => (Icon::MicOff, "Mic off"),
        None => return,
    };
    let button = ui.add(Button::new(label).icon(icon).quiet().selected(voice.microphone.is_some()));
    panel(&button.on_hover_text("Voice chat"), "Voice chat", |ui| {
        ui.horizontal_wrapped(|ui| microphone(ui, voice));
        faults(ui, voice);
        settings(ui, voice);
    });
}

/// One icon that lights while a mate speaks, and opens their mute and volume. For anyone else it draws nothing.
pub fn person(ui: &mut Ui, chat: &VoiceChat, key: PlayerKey, name: &str) {
    if !chat.is_mate(key) {
        return;
    }
    let title = format!("Voice of {name}");
    let button = ui.add(Button::icon_only(mark(chat, key), &title).selected(chat.is_speaking(key)));
    panel(&button, &title, |ui| listening_row(ui, chat, key, name));
}

fn mark(chat: &VoiceChat, key: PlayerKey) -> Icon {
    match chat.choices().level(key).muted {
        true => Icon::VolumeX,
        false if chat.is_speaking(key) => Icon::Volume2,
        false => Icon::Volume1,
    }
}

fn panel(button: &Response, name: &str, contents: impl FnOnce(&mut Ui)) {
    let popup = Popup::from_toggle_button_response(button).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    popup.accessible_name(name).show(|ui| {
        ui.set_width(PANEL_WIDTH);
        contents(ui);
    });
}

fn microphone(ui: &mut Ui, voice: &mut VoiceControls) {
    let mut on = voice.microphone.is_some();
    let help = "The microphone is closed while this is off. While it is on, you are heard only as you talk.";
    if ui::toggle(ui, "Microphone", &mut on).on_hover_text(help).changed() {
        voice.switch(on);
    }
    ui.label(if on { "Mic on" } else { "Mic off" });
    meter(ui, voice.chat.input_level(), voice.chat.is_talking());
    let label = voice.talk_key.map_or("Hold to talk".to_owned(), |key| format!("Hold to talk ({key})"));
    let button = ui.add_enabled(on, Button::new(&label).selected(voice.chat.is_talking()));
    if button.on_disabled_hover_text("Turn the microphone on first.").is_pointer_button_down_on() {
        voice.is_button_held = true;
        ui.ctx().request_repaint();
    }
}

fn meter(ui: &mut Ui, level: f32, is_sent: bool) {
    let (track, response) = ui.allocate_exact_size(vec2(44.0, 6.0), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "Microphone level"));
    let share = (1.0 - 20.0 * level.log10() / METER_FLOOR_DB).clamp(0.0, 1.0);
    ui.painter().rect_filled(track, 2.0, color::PRESSED);
    let ink = if is_sent { color::GOOD } else { color::TEXT_WEAK };
    ui.painter().rect_filled(track.with_max_x(track.lerp_inside([share, 0.0]).x), 2.0, ink);
    response.on_hover_text("The microphone's level, from −60 dB to full. It is green while you are heard.");
}

fn faults(ui: &mut Ui, voice: &VoiceControls) {
    let silence = voice.silence.as_ref().filter(|_| voice.chat.has_mates()).map(ToString::to_string);
    voice.fault.iter().map(ToString::to_string).chain(silence).for_each(|fault| ui::inline_error(ui, &fault));
}

fn settings(ui: &mut Ui, voice: &VoiceControls) {
    let mut choices = voice.chat.choices();
    let help =
        "Sends whatever is louder than −40 dB, with no key held. Wear headphones, or the others hear themselves.";
    Property::new("Open mic").help(help).show(ui, |ui| ui::toggle(ui, "Open mic", &mut choices.open_mic));
    let help = "Only your party on the hub hears you. You still hear your team.";
    Property::new("Party only").help(help).show(ui, |ui| ui::toggle(ui, "Party only", &mut choices.party_only));
    voice.chat.set_choices(choices);
    ui::heading(ui, "Party and team");
    let mates = voice.mates();
    if mates.is_empty() {
        ui::hint(ui, "Nobody else is in your party or your team.");
    }
    eframe::egui::ScrollArea::vertical().max_height(10.0 * space::ROW).show(ui, |ui| {
        for (key, name) in mates {
            let name = if voice.is_calling(key) { format!("{name} (connecting)") } else { name.to_owned() };
            ui.push_id(key, |ui| listening_row(ui, &voice.chat, key, &name));
        }
    });
}

fn listening_row(ui: &mut Ui, chat: &VoiceChat, key: PlayerKey, name: &str) {
    let mut choices = chat.choices();
    let mut level = choices.level(key);
    let mut volume = u32::from(level.volume_percent);
    ui.allocate_ui_with_layout(vec2(ui.available_width(), space::ROW), Layout::right_to_left(Align::Center), |ui| {
        let loudest = f64::from(VoiceLevel::LOUDEST_PERCENT);
        ui.add(NumberField::new(&format!("Volume of {name}"), &mut volume, 0.0..=loudest).unit("%").width(72.0));
        ui::icon_toggle(ui, Icon::VolumeX, &format!("Mute {name}"), &mut level.muted);
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.label(ui::icon(mark(chat, key)).color(if chat.is_speaking(key) {
                color::GOOD
            } else {
                color::TEXT_WEAK
            }));
            let label = ui.add(Label::new(name).truncate());
            if let Some(share) = chat.tally(key).concealed_share() {
                label.on_hover_text(format!("{:.1}% of their speech was lost or late.", 100.0 * share));
            }
        });
    });
    choices.set_level(key, VoiceLevel { volume_percent: volume as u8, ..level });
    chat.set_choices(choices);
}
