//! A hub's pages: quick match and custom games, friends, studies, cloud saves and the account, each beside the party.

mod account;
mod friends;
mod party;
mod play;
mod rows;
mod saves;
mod sign_in;
mod studies;

use account::AccountPage;
use eframe::egui::{Color32, ScrollArea, Ui};
use friends::FriendsPage;
use hitlab_online::hub::HubLink;
pub use party::invitations;
use play::PlayPage;
use saves::SavesPage;
use sign_in::SignInForm;
use studies::StudiesPage;

use super::layout::{leading, line, two_columns};
use crate::editor::hub_login::HubLogin;
use crate::editor::live_game::LiveGame;
use crate::editor::ui::{self, Button, Icon, Tone, color, space};
use crate::editor::workspace::Context;

/// The dialog holds still as its lists grow and its pages change.
const HEIGHT: f32 = 400.0;

#[derive(Clone, Copy, Default, PartialEq)]
enum HubPage {
    #[default]
    Play,
    Friends,
    Studies,
    Saves,
    Account,
}

#[derive(Default)]
pub struct HubPages {
    sign_in: SignInForm,
    page: HubPage,
    play: PlayPage,
    friends: FriendsPage,
    studies: StudiesPage,
    pub saves: SavesPage,
    account: AccountPage,
}

impl HubPages {
    /// Returns whether the user is done with it.
    pub fn show(&mut self, ui: &mut Ui, hub: &mut HubLogin, game: &mut LiveGame, cx: &mut Context) -> bool {
        if !hub.is_signed_in() {
            return self.sign_in.show(ui, hub, cx);
        }
        self.sign_in = SignInForm::default();
        self.heading(ui, hub);
        if let HubLink::Reconnecting(why) = hub.snapshot().link {
            let message = format!("{} Hitlab keeps trying. A game with a direct path goes on.", ui::sentence(why));
            ui::banner(ui, Tone::Warning, &message, &[]);
        }
        ui.add_space(space::GAP);
        let (left, right) = &mut two_columns(ui, HEIGHT);
        let is_online = hub.snapshot().link == HubLink::Online;
        for column in [&mut *left, &mut *right].into_iter().filter(|_| !is_online) {
            column.disable();
        }
        let mut is_done = false;
        ScrollArea::vertical().id_salt(self.page as u8).auto_shrink(false).show(left, |ui| match self.page {
            HubPage::Play => self.play.show(ui, hub, game),
            HubPage::Friends => self.friends.show(ui, hub),
            HubPage::Studies => is_done = self.studies.show(ui, hub, cx),
            HubPage::Saves => self.saves.show(ui),
            HubPage::Account => self.account.show(ui, hub),
        });
        if ScrollArea::vertical().auto_shrink(false).show(right, |ui| party::show(ui, hub, &mut game.voice)).inner {
            self.page = HubPage::Friends;
        }
        ui.add_space(space::GAP);
        line(ui, |ui| {
            is_done |= ui::button(ui, "Close").clicked();
            leading(ui, |ui| {
                let sign_out = Button::new("Sign out").icon(Icon::LogOut).quiet();
                if ui.add_enabled(!game.is_online(), sign_out).on_disabled_hover_text("Leave the game first").clicked()
                {
                    hub.sign_out();
                }
            });
        });
        is_done
    }

    fn heading(&mut self, ui: &mut Ui, hub: &HubLogin) {
        let snapshot = hub.snapshot();
        let friends = match snapshot.view.asking.len() {
            0 => "Friends".to_owned(),
            asking => format!("Friends ({asking})"),
        };
        line(ui, |ui| {
            let address = hub.known().map_or("", |hub| &hub.address);
            ui.label(ui::figure(format!("{} ms", snapshot.ping_ms)).color(color::TEXT_WEAK))
                .on_hover_text(format!("Ping to the hub at {address}"));
            ui.add_space(space::TIGHT);
            ui.label(ui::strong(snapshot.view.me.to_string()));
            let pages = [
                (HubPage::Play, "Games"),
                (HubPage::Friends, &*friends),
                (HubPage::Studies, "Studies"),
                (HubPage::Saves, "Cloud saves"),
                (HubPage::Account, "Account"),
            ];
            leading(ui, |ui| ui::segmented(ui, "Page", &mut self.page, &pages));
        });
    }
}

/// For the status bar. `None` unless the user is signed in.
pub fn status(hub: &HubLogin) -> Option<(Color32, String)> {
    let snapshot = hub.client().map(|_| hub.snapshot())?;
    let party = snapshot.view.party.as_ref().map_or(1, |party| party.members.len());
    Some(match (snapshot.link, snapshot.view.search) {
        (HubLink::Connecting, _) => (color::TEXT_WEAK, "Hub: connecting".to_owned()),
        (HubLink::Reconnecting(_) | HubLink::Refused(_), _) => (color::WARN, "Hub: not connected".to_owned()),
        (HubLink::Online, Some(_)) => (color::ACCENT_LIGHT, "Hub: finding a match".to_owned()),
        (HubLink::Online, None) if party > 1 => (color::GOOD, format!("Hub: party of {party}")),
        (HubLink::Online, None) => (color::GOOD, "Hub".to_owned()),
    })
}
