//! A member of the hub as one row of a list.

use eframe::egui::{Color32, Popup, RichText, Ui};
use hitlab_online::hub::{HubPerson, HubRequest};

use crate::editor::hub_login::HubLogin;
use crate::editor::online::layout::{line, named};
use crate::editor::ui::{self, Button, Icon};

/// `controls` are laid out from the right.
pub fn person(ui: &mut Ui, who: &HubPerson, (icon, ink): (Icon, Color32), controls: impl FnOnce(&mut Ui)) {
    line(ui, |ui| {
        controls(ui);
        named(ui, icon, ink, RichText::new(who.to_string()));
    });
}

/// A button that asks the hub for something about `who`, and says so to a screen reader.
pub fn action(
    ui: &mut Ui,
    hub: &HubLogin,
    button: Button,
    name: &str,
    who: &HubPerson,
    request: impl Into<HubRequest>,
) {
    if ui.add(button).accessible_name(format!("{name}: {who}")).clicked() {
        hub.send(request);
    }
}

/// The rarer things to do with `who`.
pub fn more(ui: &mut Ui, hub: &HubLogin, who: &HubPerson, entries: Vec<(Icon, &str, HubRequest)>) {
    let name = format!("More for {who}");
    let button = ui.add_enabled(!entries.is_empty(), Button::icon_only(Icon::Ellipsis, &name));
    Popup::menu(&button).accessible_name(&name).show(|ui| {
        ui.set_min_width(180.0);
        for (icon, label, request) in entries {
            if ui::menu_item(ui, Some(icon), label, "").clicked() {
                hub.send(request);
            }
        }
    });
}
