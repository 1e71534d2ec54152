//! The form that takes a hub's invite.

use eframe::egui::{TextEdit, Ui};
use hitlab_online::hub::{HubInvite, HubLink};
use hitlab_online::lobby::PlayerName;

use crate::editor::hub_login::HubLogin;
use crate::editor::online::layout::{leading, line};
use crate::editor::ui::{self, Button, Icon, Property, space};
use crate::editor::workspace::Context;

#[derive(Default)]
pub struct SignInForm {
    name: String,
    /// It holds a secret, so it is neither drawn nor saved.
    invite: String,
    error: Option<String>,
}

impl SignInForm {
    /// Returns whether it was cancelled.
    pub fn show(&mut self, ui: &mut Ui, hub: &mut HubLogin, cx: &Context) -> bool {
        let unchanged = if hub.known().is_some() { "As before" } else { "As others will see you" };
        Property::new("Your name").show(ui, |ui| ui::text_field(ui, "Your name", &mut self.name, unchanged));
        let help = "The line that `hitlab hub` writes to its invite file. You need it only once.";
        Property::new("Hub invite").help(help).show(ui, |ui| {
            let field = TextEdit::singleline(&mut self.invite).password(true).hint_text("Paste it here");
            ui.add(field.desired_width(f32::INFINITY).margin(eframe::egui::Margin::symmetric(8, 3)))
                .accessible_name("Hub invite")
        });
        ui.add_space(space::TIGHT);
        ui::hint(
            ui,
            "A hub is your studio's own server for friends, parties, quick match and cloud saves. Nobody who plays has \
             to open a port. Ask whoever runs it for the invite.",
        );
        match hub.client().map(|_| hub.snapshot().link) {
            Some(HubLink::Connecting) => {
                if ui::progress(ui, "Signing in", None) {
                    hub.sign_out();
                }
            }
            Some(HubLink::Reconnecting(why)) => ui::inline_error(ui, &(ui::sentence(why) + " Hitlab keeps trying.")),
            Some(HubLink::Refused(why)) => ui::inline_error(ui, &ui::sentence(why)),
            Some(HubLink::Online) | None => {}
        }
        self.error.iter().for_each(|error| ui::inline_error(ui, error));
        ui.add_space(space::GAP);
        let known = hub.known().filter(|_| self.invite.trim().is_empty()).cloned();
        let (mut confirmed, mut cancelled) = (false, false);
        line(ui, |ui| {
            confirmed = ui::primary_button(ui, Icon::LogIn, "Sign in").clicked();
            cancelled = ui.add(Button::new("Cancel").quiet()).clicked();
            known.iter().for_each(|known| leading(ui, |ui| ui::hint(ui, format!("Back to {}", known.address))));
        });
        if confirmed || ui::entered(ui) && !(self.invite.is_empty() && known.is_none()) {
            self.error = self.sign_in(known, hub, cx).err();
        }
        cancelled
    }

    fn sign_in(&self, known: Option<HubInvite>, hub: &mut HubLogin, cx: &Context) -> Result<(), String> {
        let invite = known.map_or_else(|| self.invite.parse(), Ok).map_err(ui::sentence)?;
        let name = Some(self.name.trim()).filter(|name| !name.is_empty()).map(PlayerName::new);
        hub.sign_in(invite, name, cx.egui).map_err(|error| error.to_string())
    }
}
