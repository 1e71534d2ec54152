//! The live game, local or online. It is played with the selected documents, and knows nothing of panes.

mod inspection;
mod joining;
mod local;
mod network;
mod online;
mod parts;
mod play;
mod playtest;
mod route;
mod screen;

use std::path::PathBuf;
use std::sync::Arc;

use eframe::egui;
use hitlab_aim::settings::AimProfile;
use hitlab_import::pings::RecordingAnswers;
use hitlab_sim::assets::recording::Recording;
use hitlab_sim::assets::scenario::{Bot, Scenario};
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::game::body::{PlayerId, SHOOTER};
use hitlab_sim::game::input::Input;
use hitlab_sim::replay::Clip;

pub use self::joining::OnlinePlayer;
use self::local::LocalGame;
pub use self::network::{NetHistory, NetReading};
pub use self::online::Online;
use self::parts::LiveParts;
pub use self::play::SPEEDS;
use crate::editor::documents::{DocumentId, Libraries};
use crate::editor::ui::Tone;
use crate::editor::viewport::Controller;
use crate::editor::voice::VoiceControls;
use crate::platform::levels::BakedMap;

/// Each edit is sent to every client, so a drag's edits reach a running game no more often than this.
const DRAG_STEP_S: f64 = 0.025;

pub struct LiveGame {
    /// The user's hands on it.
    pub controller: Controller,
    pub voice: VoiceControls,
    setup: Setup,
    setup_revision: u64,
    /// The revisions of the libraries that `setup` was made from.
    made_from: Option<[u64; 5]>,
    /// On egui's clock.
    edits_passed_s: f64,
    edits_wait: bool,
    parts: LiveParts,
    stand_in_profile: Option<Arc<AimProfile>>,
    practice_target: Option<Bot>,
    local: LocalGame,
    /// How often another game has been put on screen.
    replacements: u32,
    /// While there is one, the local game waits.
    online: Option<Online>,
    notices: Vec<(Tone, String)>,
    /// As of the last frame, so that the hub can be told when the user has left.
    is_in_hubs_game: bool,
    /// The scenario and the map that the live duel began with.
    started_on: Option<[DocumentId; 2]>,
    /// The title of the trial on screen, and the live duel that waits behind it.
    watching: Option<(String, Box<LocalGame>)>,
    /// Whether the user may take a player of that trial.
    joins_trial: bool,
    paused: bool,
    held: bool,
    was_running: bool,
    speed: f32,
    /// Whom the user plays when they do.
    seat: PlayerId,
    input: Option<Input>,
    diverted: bool,
    new_clips: Vec<Arc<Clip>>,
    fresh_kills: Vec<Arc<Clip>>,
}

impl LiveGame {
    pub fn new(libraries: &mut Libraries) -> Self {
        let mut game = Self {
            setup: Setup::standard(),
            setup_revision: 0,
            made_from: None,
            edits_passed_s: 0.0,
            edits_wait: false,
            parts: LiveParts::default(),
            stand_in_profile: None,
            practice_target: None,
            controller: Controller::default(),
            voice: VoiceControls::default(),
            local: LocalGame::start(&Setup::standard()),
            replacements: 0,
            online: None,
            notices: Vec::new(),
            is_in_hubs_game: false,
            started_on: None,
            watching: None,
            joins_trial: false,
            paused: false,
            held: false,
            was_running: false,
            speed: 1.0,
            seat: SHOOTER,
            input: None,
            diverted: false,
            new_clips: Vec::new(),
            fresh_kills: Vec::new(),
        };
        game.restart(libraries);
        game
    }

    /// The selected scenario with its files, the selected weapon and character, and the aim profile in play.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// Changes whenever [`Self::setup`] may have.
    pub fn setup_revision(&self) -> u64 {
        self.setup_revision
    }

    /// Why files that the scenario names could not be read.
    pub fn problems(&self) -> impl Iterator<Item = &str> {
        self.parts.problems()
    }

    /// Why the selected character could not be baked.
    pub fn character_problem(&self) -> Option<&str> {
        self.parts.character_files.problem.as_deref()
    }

    /// Why the selected weapon's model could not be read.
    pub fn weapon_problem(&self) -> Option<&str> {
        self.parts.weapon_files.problem.as_deref()
    }

    /// Reads the selected character's and weapon's models again, and plays on.
    pub fn reload_models(&mut self) {
        (self.parts.character_files, self.parts.weapon_files, self.made_from) = Default::default();
    }

    /// Why the selected map is not the one in play.
    pub fn map_problem(&self) -> Option<&str> {
        self.parts.map.problem.as_deref()
    }

    /// The selected map's model, and the files that it names.
    pub fn map_files(&self) -> &[PathBuf] {
        &self.parts.map.files
    }

    /// Takes the selected map's model, which has been read off the frame loop.
    pub fn provide_map(&mut self, baked: BakedMap) {
        self.parts.map.provide(baked);
        self.made_from = None;
    }

    /// Spares reading a recording again when the scenario next names it.
    pub fn provide_recording(&mut self, path: PathBuf, answers: RecordingAnswers, recording: Arc<Recording>) {
        self.parts.provided = Some(((path, answers), recording));
    }

    pub fn online(&self) -> Option<&Online> {
        self.online.as_ref()
    }

    pub fn online_mut(&mut self) -> Option<&mut Online> {
        self.online.as_mut()
    }

    /// Plays this game in place of the local one. `None` leaves it, and closes a hosted server.
    pub fn set_online(&mut self, online: Option<Online>) {
        self.stop_watching();
        self.replacements += 1;
        (self.online, self.paused, self.speed, self.made_from) = (online, false, 1.0, None);
    }

    /// Whether the first seat's simulated link sits on top of the socket.
    pub fn add_link_online(&mut self, adds_link: bool) {
        self.online.iter_mut().for_each(|online| online.set_link(&self.setup, adds_link));
    }

    /// Plays with this aim profile in place of the selected one, until it is given `None`.
    pub fn play_with(&mut self, profile: Option<Arc<AimProfile>>) {
        if profile != self.stand_in_profile {
            (self.stand_in_profile, self.made_from) = (profile, None);
        }
    }

    /// Selects the map, weapon, character and aim profile that the scenario names, in place of those that the user picked.
    pub fn play_as_named(&mut self) {
        self.parts.forget_selection();
        self.made_from = None;
    }

    /// Has this bot play the local duel's victim, until it is given `None`.
    pub fn practice_on(&mut self, target: Option<Bot>) {
        if target != self.practice_target {
            (self.practice_target, self.made_from) = (target, None);
        }
    }

    /// Call it once in a frame, before [`Self::update`].
    pub fn pace_edits(&mut self, context: &egui::Context) {
        let now_s = context.input(|input| input.time);
        self.edits_wait =
            context.dragged_id().is_some() && self.is_running() && now_s - self.edits_passed_s < DRAG_STEP_S;
        if !self.edits_wait {
            self.edits_passed_s = now_s;
        }
    }

    /// An edit changes the running duel. Another scenario or map starts a new one, so that no figure mixes the two.
    pub fn update(&mut self, libraries: &mut Libraries) {
        if self.started_on.is_some_and(|[scenario, _]| scenario == libraries.scenarios.selected().id()) {
            self.follow_documents(libraries);
        }
        if self.started_on != Some(stage_of(libraries)) {
            let is_new_scenario = self.started_on.is_some_and(|[scenario, _]| scenario != stage_of(libraries)[0]);
            let own_level = self.setup.map.model.is_some().then(|| self.setup.map.name.clone());
            self.restart(libraries);
            if let Some(level) = own_level.filter(|level| is_new_scenario && *level != self.setup.map.name) {
                let words = format!("This scenario plays on {}. For {level}, select it in Level.", self.setup.map.name);
                self.notices.push((Tone::Info, words));
            }
        }
    }

    pub fn take_notices(&mut self) -> Vec<(Tone, String)> {
        std::mem::take(&mut self.notices)
    }

    /// Makes the setup anew if a document changed, and hands it to the live game.
    fn follow_documents(&mut self, libraries: &mut Libraries) {
        if self.made_from == revisions(libraries) || self.edits_wait && self.made_from.is_some() {
            return;
        }
        let edits_rules = self.made_from.zip(revisions(libraries)).is_some_and(|(old, new)| old[1..3] != new[1..3]);
        if edits_rules && self.online.as_mut().is_some_and(Online::needs_reminding) {
            let reminder = "Only the host's weapons and character are in play. Yours apply when you leave.";
            self.notices.push((Tone::Info, reminder.to_owned()));
        }
        let folder = libraries.scenarios.base_folder().to_owned();
        self.setup.scenario = Scenario::clone(libraries.scenarios.value());
        self.parts.map.follow(&mut self.setup, &folder, &mut libraries.maps);
        self.parts.read(&mut self.setup, &folder);
        self.parts.select(
            &mut self.setup,
            &folder,
            &mut libraries.weapons,
            &mut libraries.characters,
            &mut libraries.profiles,
        );
        self.parts.weapon_files.take(&mut self.setup.weapon, &libraries.weapons);
        self.parts.stock(&mut self.setup, &libraries.weapons);
        self.parts.equip(&mut self.setup, &libraries.weapons, &libraries.characters, &libraries.profiles);
        self.parts.character_files.take(&mut self.setup.character, &libraries.characters);
        self.setup.profile = AimProfile::clone(self.stand_in_profile.as_ref().unwrap_or(libraries.profiles.value()));
        (self.made_from, self.setup_revision) = (revisions(libraries), self.setup_revision + 1);
        self.online.iter_mut().for_each(|online| online.apply(&self.setup));
        let live = self.watching.as_mut().map_or(&mut self.local, |(_, live)| live);
        let local = practiced(&self.setup, self.practice_target);
        if *live.sim.setup() != local {
            live.apply(&local);
        }
    }
}

fn stage_of(libraries: &Libraries) -> [DocumentId; 2] {
    [libraries.scenarios.selected().id(), libraries.maps.selected().id()]
}

fn revisions(libraries: &Libraries) -> Option<[u64; 5]> {
    let Libraries { scenarios, weapons, characters, profiles, maps, .. } = libraries;
    Some([scenarios.revision(), weapons.revision(), characters.revision(), profiles.revision(), maps.revision()])
}

fn practiced(setup: &Setup, target: Option<Bot>) -> Setup {
    let mut setup = setup.clone();
    if let Some(target) = target {
        let scenario = &mut setup.scenario;
        // A target would otherwise lie dead most of the time.
        (scenario.victim.bot, scenario.play.respawn_s) = (target, scenario.play.respawn_s.min(1.0));
    }
    setup
}
