//! Running the live game: its clock, the user's hands on it, and what it leaves to look at.

use std::sync::Arc;

use eframe::egui;
use hitlab_sim::game::body::{PlayerId, SHOOTER};
use hitlab_sim::game::input::Input;
use hitlab_sim::judge::record::ShotRecord;
use hitlab_sim::replay::{Clip, Events, Evidence, fired_at};
use hitlab_sim::sim::Sim;
use hitlab_sim::time::{Instant, Span, ms};

use super::LiveGame;
use super::inspection::Inspection;
use super::local::LocalGame;
use crate::editor::documents::Libraries;
use crate::editor::preferences::Preferences;
use crate::editor::viewport;

pub const SPEEDS: [f32; 7] = [0.02, 0.05, 0.1, 0.25, 0.5, 1.0, 2.0];

/// A slower frame slows the game, and does not make it jump.
const LONGEST_FRAME: Span = ms(250);
const OVERLAY_LIFE: Span = ms(4000);
/// How often a hidden online game is looked at, for its news.
const NEWS_EVERY_S: f32 = 0.25;
/// Of the clips that nobody has taken yet, this many are kept.
const MOST_CLIPS: usize = 16;

impl LiveGame {
    /// The local game: the live one, or a trial that is being watched. Online it is not the one on screen.
    pub fn sim(&self) -> &Sim {
        &self.local.sim
    }

    /// The last minute's shots, kills, ping and lost packets.
    pub fn events(&self) -> &Events {
        self.remote().map_or(self.local.clips.events(), |online| &online.game.events)
    }

    fn inspection(&self) -> &Inspection {
        self.remote().map_or(&self.local.inspection, |online| &online.game.inspection)
    }

    /// The shot that the user picked, or else a recent one worth a look.
    pub fn inspected(&self) -> Option<&Evidence> {
        self.inspection().evidence.as_ref()
    }

    /// The inspected shot, unless the play has long moved on from it and its poses would only be in the way.
    pub fn overlaid_shot(&self) -> Option<&ShotRecord> {
        let shot = &*self.inspected()?.shot;
        (self.is_shot_pinned() || self.now() - fired_at(shot) < OVERLAY_LIFE).then_some(shot)
    }

    pub fn is_shot_pinned(&self) -> bool {
        self.inspection().pinned
    }

    /// Keeps a shot inspected. With `None` the inspector follows the play again.
    pub fn pin_shot(&mut self, shot: Option<&Arc<ShotRecord>>) {
        match self.online.as_mut().filter(|_| self.watching.is_none()) {
            Some(online) => online.pin(shot),
            None => self.local.pin(shot),
        }
    }

    /// The clips made since the last call.
    pub fn take_clips(&mut self) -> Vec<Arc<Clip>> {
        std::mem::take(&mut self.new_clips)
    }

    /// The clips of the kills that ended since the last frame.
    pub fn fresh_kills(&self) -> &[Arc<Clip>] {
        &self.fresh_kills
    }

    /// The last seconds, whether or not anyone died in them.
    pub fn clip_recent(&self) -> Option<Clip> {
        self.remote().map_or_else(|| self.local.clips.clip_recent(), |online| online.clip_recent())
    }

    pub fn keep_clip(&mut self, clip: Arc<Clip>) {
        self.new_clips.drain(..self.new_clips.len().saturating_sub(MOST_CLIPS - 1));
        self.new_clips.push(clip);
    }

    pub fn is_paused(&self) -> bool {
        self.paused
    }

    /// Whether the game moves in this frame, so that another is sure to follow.
    pub fn is_running(&self) -> bool {
        self.was_running || self.is_online()
    }

    pub fn set_paused(&mut self, paused: bool) {
        self.paused = paused && !self.is_online();
    }

    pub fn speed(&self) -> f32 {
        self.speed
    }

    pub fn set_speed(&mut self, speed: f32) {
        self.speed = if self.is_online() { 1.0 } else { speed };
    }

    /// Keeps frames from running the game, without showing it as paused. For a still picture.
    pub fn hold(&mut self) {
        self.held = true;
    }

    /// Pauses, and runs this many server ticks.
    pub fn step(&mut self, ticks: u32, libraries: &mut Libraries) {
        if !self.is_online() {
            self.paused = true;
            self.run_for(self.rules().netcode.tick() * ticks.into(), libraries);
        }
    }

    /// Runs the game on at once, paused or not, with the documents as they are now.
    pub fn run_for(&mut self, span: Span, libraries: &mut Libraries) {
        self.follow_documents(libraries);
        let left = self.local.pauses_at - self.sim().now();
        self.local.run_for(span.min(left), self.paused || self.speed < 0.25);
        if span >= left {
            (self.local.pauses_at, self.paused) = (Instant::NEVER, true);
        }
        let clips = self.local.clips.take_finished();
        self.keep_kills(clips);
    }

    fn keep_kills(&mut self, clips: Vec<Clip>) {
        for clip in clips.into_iter().map(Arc::new) {
            self.fresh_kills.push(Arc::clone(&clip));
            self.keep_clip(clip);
        }
    }

    /// Starts the duel over, and reads the files that its scenario names again.
    pub fn restart(&mut self, libraries: &mut Libraries) {
        self.stop_watching();
        libraries.maps.rescan();
        self.parts.forget_files();
        self.made_from = None;
        self.follow_documents(libraries);
        self.local = LocalGame::start(&super::practiced(&self.setup, self.practice_target));
        self.replacements += u32::from(self.online.is_none());
        self.started_on = Some(super::stage_of(libraries));
    }

    /// Puts another simulation on screen, to pause after `length`. The live duel waits until [`Self::stop_watching`].
    pub fn watch(&mut self, title: String, sim: Sim, length: Span) {
        self.stop_watching();
        let end = sim.now() + length;
        self.watching = Some((title, Box::new(std::mem::replace(&mut self.local, LocalGame::new(sim)))));
        (self.local.pauses_at, self.paused, self.joins_trial) = (end, false, false);
        self.replacements += 1;
    }

    /// As [`Self::watch`], with no end, and with the user in one player's place.
    pub fn play_trial(&mut self, title: String, sim: Sim, player: PlayerId, context: &egui::Context) {
        self.watch(title, sim, Span::ZERO);
        (self.local.pauses_at, self.joins_trial) = (Instant::NEVER, true);
        self.take_control(player, context);
    }

    /// Whether the user can take a player of the game on screen.
    pub fn is_playable(&self) -> bool {
        self.watching.is_none() || self.joins_trial
    }

    /// The title of what is being watched in the live duel's place.
    pub fn watched(&self) -> Option<&str> {
        self.watching.as_ref().map(|(title, _)| title.as_str())
    }

    pub fn stop_watching(&mut self) {
        if let Some((_, live)) = self.watching.take() {
            (self.local, self.paused) = (*live, false);
            self.replacements += 1;
            self.set_speed(self.speed);
        }
    }

    /// The player whom the user plays, if any.
    pub fn controlled(&self) -> Option<PlayerId> {
        (self.controller.is_playing() && self.is_playable() && !self.diverted).then(|| self.seat())
    }

    /// Gives this player to the mouse and keyboard.
    pub fn take_control(&mut self, player: PlayerId, context: &egui::Context) {
        if self.is_playable() {
            (self.seat, self.paused) = (if self.is_online() { self.seat } else { player }, false);
            self.controller.grab(context);
        }
    }

    /// What the user's hands did in this frame, while they play.
    pub fn input(&self) -> Option<Input> {
        self.input
    }

    /// Keeps this frame's input from the live game, for a workspace that plays something of its own with it.
    pub fn divert_input(&mut self) {
        self.diverted = true;
    }

    pub fn poll_input(&mut self, context: &egui::Context, preferences: &Preferences) {
        preferences.apply_to(&mut self.controller);
        (self.input, self.diverted) = (self.controller.poll(context), false);
    }

    /// Runs the game for as long as the last frame took.
    pub fn advance(&mut self, context: &egui::Context, shown: bool, libraries: &mut Libraries) {
        self.fresh_kills.clear();
        let running = shown && !self.paused && !self.held;
        self.advance_online(context, shown);
        let is_local = !self.is_online();
        // After a rest, the time since the last frame is the length of the rest.
        let was_running = std::mem::replace(&mut self.was_running, running && is_local);
        if !is_local {
            return;
        }
        if self.is_playable() {
            self.follow_seat(running);
        }
        if running {
            context.request_repaint();
            let elapsed = Span::from_secs(if was_running { context.input(|input| input.unstable_dt) } else { 0.0 });
            self.run_for(elapsed.min(LONGEST_FRAME).scaled(self.speed), libraries);
        } else {
            self.local.preview_edits();
        }
    }

    /// Hands this frame's input to the local game, and has its clips and its inspector follow the user's player.
    fn follow_seat(&mut self, running: bool) {
        let players = self.players();
        if !players.contains(&self.seat) {
            self.seat = SHOOTER;
        }
        let is_match = self.rules().match_rules.is_some();
        self.local.inspection.followed_player = self.controlled().or(is_match.then_some(self.seat));
        self.local.clips.only_for(self.seat);
        for player in players {
            let input = self.input_for(player, running);
            self.local.sim.control(player, input);
        }
    }

    fn advance_online(&mut self, context: &egui::Context, shown: bool) {
        let input = self.input_for(self.seat(), shown).filter(|_| self.is_online());
        self.voice.follow_game(self.online.as_ref().and_then(|online| online.carry_voice(self.voice.chat())));
        let Some(online) = &mut self.online else { return };
        online.control(input);
        let clips = online.refresh(&mut self.notices);
        self.keep_kills(clips);
        context.request_repaint_after_secs(if shown { 0.0 } else { NEWS_EVERY_S });
    }

    fn input_for(&self, player: PlayerId, running: bool) -> Option<Input> {
        let input = self.input.filter(|_| self.controlled() == Some(player))?;
        Some(viewport::zoomed(if running { input } else { Input::default() }, self.view(player)?))
    }
}
