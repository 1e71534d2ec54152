//! The form for hosting a game or joining one.

use std::net::SocketAddr;

use eframe::egui::{Align, Layout, Ui, vec2};
use hitlab_online::lobby::PlayerName;
use hitlab_online::transport::Invite;

use crate::editor::live_game::LiveGame;
use crate::editor::live_game::{Online, OnlinePlayer};
use crate::editor::ui::{self, Button, Icon, Property, Tone, sentence, space};
use crate::editor::workspace::{Context, Job};
use crate::platform::udp::{self, SocketError};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConnectAs {
    Host,
    Join,
}

pub struct ConnectForm {
    pub connect_as: ConnectAs,
    name: String,
    listen: String,
    public: String,
    invite_only: bool,
    /// It holds a key, so it is never saved.
    invite: String,
    looking_up: Option<Job<Result<(SocketAddr, Invite), SocketError>>>,
    error: Option<String>,
}

impl Default for ConnectForm {
    fn default() -> Self {
        Self {
            connect_as: ConnectAs::Host,
            name: String::new(),
            listen: udp::USUAL_ADDRESS.to_owned(),
            public: String::new(),
            invite_only: true,
            invite: String::new(),
            looking_up: None,
            error: None,
        }
    }
}

impl ConnectForm {
    /// The choice between a hub, hosting and joining.
    pub fn ways(&mut self, ui: &mut Ui, uses_hub: &mut bool) {
        let mut way = Some(self.connect_as).filter(|_| !*uses_hub);
        let ways = [(None, "Hub"), (Some(ConnectAs::Host), "Host"), (Some(ConnectAs::Join), "Join")];
        if ui::segmented(ui, "Way to play", &mut way, &ways).changed() {
            (*uses_hub, self.connect_as, self.error) = (way.is_none(), way.unwrap_or(self.connect_as), None);
        }
        ui.add_space(space::GAP);
    }

    /// Returns whether it was cancelled.
    pub fn show(&mut self, ui: &mut Ui, game: &mut LiveGame, cx: &mut Context) -> bool {
        let usual_name = self.usual_name();
        Property::new("Your name").show(ui, |ui| ui::text_field(ui, "Your name", &mut self.name, usual_name));
        match self.connect_as {
            ConnectAs::Host => self.hosting_rows(ui),
            ConnectAs::Join => self.joining_rows(ui),
        }
        self.finish_joining(game, cx);
        if let Some(error) = &self.error {
            ui::inline_error(ui, error);
        }
        ui.add_space(space::GAP);
        let (icon, label) = if self.connect_as == ConnectAs::Host {
            (Icon::RadioTower, "Start hosting")
        } else {
            (Icon::LogIn, "Connect")
        };
        let size = vec2(ui.available_width(), space::CONTROL);
        let buttons = ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
            let go = ui.add_enabled(self.looking_up.is_none(), Button::new(label).icon(icon).primary());
            (go.clicked(), ui.add(Button::new("Cancel").quiet()).clicked())
        });
        let (confirmed, cancelled) = buttons.inner;
        if cancelled {
            self.looking_up = None;
        } else if confirmed || ui::entered(ui) {
            self.error = if self.connect_as == ConnectAs::Host { self.host(game, cx) } else { self.join(cx) }.err();
        }
        cancelled
    }

    fn hosting_rows(&mut self, ui: &mut Ui) {
        let help = "Only this machine can reach 127.0.0.1. For others, give its address on your network, or 0.0.0.0 for all \
                    of its addresses. Port 0 picks a free one.";
        Property::new("Listen on")
            .help(help)
            .show(ui, |ui| ui::text_field(ui, "Listen on", &mut self.listen, udp::USUAL_ADDRESS));
        let is_local = self.listen_address().is_ok_and(|address| address.ip().is_loopback());
        if !is_local {
            let help = "What the invite names, if others reach this machine by another address, as through a router.";
            let field = |ui: &mut Ui| ui::text_field(ui, "Address for others", &mut self.public, "host:port");
            Property::new("Address for others").help(help).show(ui, field);
        }
        let help = "The invite then holds a key, without which nobody can join, or pose as this server.";
        Property::new("Invite only").help(help).show(ui, |ui| ui::toggle(ui, "Invite only", &mut self.invite_only));
        ui.add_space(space::TIGHT);
        if is_local {
            ui::hint(
                ui,
                "Only this machine can join. To let others in, listen on its address on your network, or use a hub.",
            );
        } else if !self.invite_only {
            ui::banner(ui, Tone::Warning, "Anyone who can reach this address can join.", &[]);
        }
        ui::hint(ui, "Everyone plays with your scenario and weapons, and feels your edits as you make them.");
    }

    fn joining_rows(&mut self, ui: &mut Ui) {
        ui.add_space(space::TIGHT);
        ui::text_field(ui, "Invite or address", &mut self.invite, "Paste an invite, or type host:port");
        ui.add_space(space::TIGHT);
        ui::hint(ui, "You play with the host's weapons and rules. Your own files stay as they are.");
    }

    fn usual_name(&self) -> &'static str {
        if self.connect_as == ConnectAs::Host { "Host" } else { "Guest" }
    }

    fn player(&self, cx: &Context) -> OnlinePlayer {
        let name = PlayerName::new(if self.name.trim().is_empty() { self.usual_name() } else { &self.name });
        OnlinePlayer::own(name, cx.data_folder)
    }

    fn listen_address(&self) -> Result<SocketAddr, String> {
        let text = Some(self.listen.trim()).filter(|text| !text.is_empty()).unwrap_or(udp::USUAL_ADDRESS);
        text.parse().map_err(|_| format!("Listen on: give an IP address and a port, such as {}.", udp::USUAL_ADDRESS))
    }

    fn host(&self, game: &mut LiveGame, cx: &Context) -> Result<(), String> {
        let listen = self.listen_address()?;
        let public = Some(self.public.trim()).filter(|text| !text.is_empty() && !listen.ip().is_loopback());
        let public = public.map(str::parse::<Invite>).transpose().map_err(|_| "Address for others: give host:port.")?;
        if public.is_none() && listen.ip().is_unspecified() {
            return Err("Address for others: give the host:port that they reach this machine by.".to_owned());
        }
        let online = Online::host(game.setup(), self.player(cx), listen, public.map(|it| it.address), self.invite_only);
        game.set_online(Some(online.map_err(sentence)?));
        Ok(())
    }

    fn join(&mut self, cx: &mut Context) -> Result<(), String> {
        let invite: Invite = self.invite.parse().map_err(sentence)?;
        self.looking_up = Some(cx.spawn("Looking up the server", move |_| Ok((udp::resolve(&invite)?, invite))));
        Ok(())
    }

    fn finish_joining(&mut self, game: &mut LiveGame, cx: &Context) {
        let Some(found) = Job::finish(&mut self.looking_up) else { return };
        let join = |(server, invite)| Online::join(game.setup(), self.player(cx), server, invite);
        match found.map_err(sentence).and_then(|found| found.and_then(join).map_err(sentence)) {
            Ok(online) => game.set_online(Some(online)),
            Err(error) => self.error = Some(error),
        }
    }
}
