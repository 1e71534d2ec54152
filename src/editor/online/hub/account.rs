//! The member's name and machines.

use eframe::egui::{RichText, Ui};
use hitlab_online::hub::{AccountRequest, MachineCode};
use hitlab_online::lobby::PlayerName;

use crate::editor::hub_login::HubLogin;
use crate::editor::online::layout::{leading, line, named};
use crate::editor::ui::{self, Button, Icon, Property, color, space};

#[derive(Default)]
pub struct AccountPage {
    /// While it is being typed.
    name: Option<String>,
    code: String,
    /// The machine whose removal waits for a second click.
    removing: Option<usize>,
}

impl AccountPage {
    pub fn show(&mut self, ui: &mut Ui, hub: &HubLogin) {
        let mut name = self.name.take().unwrap_or_else(|| hub.snapshot().view.me.name.to_string());
        let field = Property::new("Your name").show(ui, |ui| ui::text_field(ui, "Your name", &mut name, "")).inner;
        if field.lost_focus() && !name.trim().is_empty() {
            hub.send(AccountRequest::Rename(PlayerName::new(&name)));
        }
        self.name = field.has_focus().then_some(name);
        ui.add_space(space::GAP);
        self.machines(ui, hub);
        ui.add_space(space::GAP);
        self.linking(ui, hub);
    }

    fn machines(&mut self, ui: &mut Ui, hub: &HubLogin) {
        ui::heading(ui, "Your machines");
        for (index, key) in hub.snapshot().view.machines.iter().enumerate() {
            let is_this = hub.client().is_some_and(|client| client.key() == *key);
            line(ui, |ui| {
                if self.removing == Some(index) && ui::button(ui, "Remove it for good").clicked() {
                    hub.send(AccountRequest::Unlink(*key));
                    self.removing = None;
                } else if !is_this && self.removing != Some(index) && ui.add(Button::new("Remove").quiet()).clicked() {
                    self.removing = Some(index);
                }
                let name = format!("{} machine, {}", if is_this { "This" } else { "Another" }, key.tag());
                named(ui, Icon::Monitor, color::TEXT_WEAK, RichText::new(name));
            });
        }
    }

    fn linking(&mut self, ui: &mut Ui, hub: &HubLogin) {
        ui::heading(ui, "Add a second machine");
        ui::hint(ui, "Get a code here. Sign in on the new machine, and type the code there within ten minutes.");
        line(ui, |ui| {
            leading(ui, |ui| {
                if ui::button(ui, "Get a code").clicked() {
                    hub.send(AccountRequest::NewCode);
                }
                ui.add_space(space::GAP);
                hub.snapshot()
                    .code
                    .iter()
                    .for_each(|code| _ = ui.label(ui::figure(code.reveal()).color(color::TEXT_STRONG)));
            });
        });
        line(ui, |ui| {
            let code = MachineCode::read(&self.code);
            let link = ui.add_enabled(code.is_some(), Button::new("Link this machine").icon(Icon::Link2));
            if let Some(code) = code.filter(|_| link.clicked()) {
                hub.send(AccountRequest::Link(code));
                self.code.clear();
            }
            ui::text_field(ui, "Code from your other machine", &mut self.code, "Code from your other machine");
        });
    }
}
