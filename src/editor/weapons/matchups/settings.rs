//! What the user has chosen for matchups, and the controls for it.

use eframe::egui::Ui;
use hitlab_lab::aim::experiments::named;
use hitlab_lab::matchup::{FightTerms, MatrixPlan, Opening};
use hitlab_schema::Asset;
use hitlab_sim::assets::hand::{AimDevice, SeatHand};
use serde::{Deserialize, Serialize};

use crate::editor::documents::{Libraries, Library};
use crate::editor::ui::{self, Icon, NumberField, Property};

const SKILL_HELP: &str = "Reaction, steadiness and recoil control: 0 is a novice, 0.5 average and 1 an expert";
const MOST_FIGHTS: usize = 2000;

/// Names and words are those of the command line. It may come from a file, so each value is held to its range when read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct MatchupSettings {
    /// Whether the matrix has been asked for.
    pub is_measuring: bool,
    pub distances_m: [f32; 3],
    /// Which of them the matrix shows.
    pub shown: usize,
    pub fights: usize,
    pub aim: String,
    pub opening: String,
    pub limit_s: f32,
    /// Who holds every gun of the matrix, and A's elsewhere.
    pub player: PlayerChoice,
    /// Who holds B's outside the matrix, if someone else does.
    pub rival: Option<PlayerChoice>,
    /// B's file.
    pub against: String,
    pub goal_distance_m: f32,
    pub goal_percent: f64,
    /// `None` for the usual ones.
    pub goal_fields: Option<Vec<String>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PlayerChoice {
    pub on_mouse: bool,
    pub skill: f32,
    /// Files. `None` is the one in the game.
    pub character: Option<String>,
    pub profile: Option<String>,
}

impl Default for MatchupSettings {
    fn default() -> Self {
        Self {
            is_measuring: false,
            distances_m: MatrixPlan::DISTANCES_M,
            shown: 1,
            fights: MatrixPlan::FIGHTS,
            aim: FightTerms::AIM_NAMES[0].to_owned(),
            opening: Opening::NAMES[0].to_owned(),
            limit_s: FightTerms::default().limit_s,
            player: PlayerChoice::default(),
            rival: None,
            against: String::new(),
            goal_distance_m: MatrixPlan::DISTANCES_M[1],
            goal_percent: 50.0,
            goal_fields: None,
        }
    }
}

impl Default for PlayerChoice {
    fn default() -> Self {
        Self { on_mouse: false, skill: SeatHand::default().skill, character: None, profile: None }
    }
}

pub fn playable_m(distance_m: f32) -> f32 {
    distance_m.clamp(*FightTerms::DISTANCE_M.start(), *FightTerms::DISTANCE_M.end())
}

pub fn distance_field<'a>(name: &'a str, distance_m: &'a mut f32) -> NumberField<'a, f32> {
    let (least, most) = FightTerms::DISTANCE_M.into_inner();
    NumberField::new(name, distance_m, least.into()..=most.into()).unit("m")
}

impl MatchupSettings {
    /// The one that the matrix shows.
    pub fn distance_m(&self) -> f32 {
        playable_m(self.distances_m[self.shown % self.distances_m.len()])
    }

    /// Rising, and each once.
    pub fn matrix_distances_m(&self) -> Vec<f32> {
        let mut distances_m = Vec::from(self.distances_m.map(playable_m));
        distances_m.sort_by(f32::total_cmp);
        distances_m.dedup();
        distances_m
    }

    pub fn fights(&self) -> usize {
        self.fights.clamp(2, MOST_FIGHTS)
    }

    pub fn terms(&self) -> FightTerms {
        FightTerms {
            aim: named(&self.aim, FightTerms::AIM_NAMES, FightTerms::AIM_POINTS),
            opening: named(&self.opening, Opening::NAMES, Opening::ALL),
            limit_s: self.limit_s.clamp(*FightTerms::LIMIT_S.start(), *FightTerms::LIMIT_S.end()),
        }
    }

    /// Those outside the matrix.
    pub fn players_in_words(&self) -> String {
        match &self.rival {
            Some(rival) => format!("{} against {}", self.player.words(), rival.words()),
            None => format!("both on {}", self.player.words()),
        }
    }

    pub fn distance_row(&mut self, ui: &mut Ui) {
        Property::new("Distances").help("Where the matrix's fights take place").show(ui, |ui| {
            let width = (ui.available_width() / 3.0 - ui.spacing().item_spacing.x).floor();
            for (name, distance_m) in ["Near", "Middle", "Far"].into_iter().zip(&mut self.distances_m) {
                ui.add(distance_field(&format!("{name} distance"), distance_m).width(width));
            }
        });
    }

    pub fn term_rows(&mut self, ui: &mut Ui) {
        let words = |ui: &mut Ui, (label, help), word: &mut String, names: &[&str], labels: &[&str]| {
            let options: Vec<_> = names.iter().map(|name| (*name).to_owned()).zip(labels.iter().copied()).collect();
            Property::new(label).help(help).show(ui, |ui| ui::select(ui, label, word, &options));
        };
        let aim = ("Aim point", "Where both players aim");
        words(ui, aim, &mut self.aim, &FightTerms::AIM_NAMES, &["Chest", "Head", "Stomach", "Legs"]);
        let opening = ("Opening", "What both players are doing when they see each other");
        words(ui, opening, &mut self.opening, &Opening::NAMES, &["Strafing, from the hip", "In ADS", "Sprinting"]);
        let (least, most) = FightTerms::LIMIT_S.into_inner();
        let limit = NumberField::new("Time limit", &mut self.limit_s, least.into()..=most.into()).unit("s");
        Property::new("Time limit").help("A fight with no kill by then is a draw").show(ui, |ui| ui.add(limit));
        let fights = NumberField::new("Fights", &mut self.fights, 2.0..=MOST_FIGHTS as f64);
        Property::new("Fights").help("For each pair at each distance").show(ui, |ui| ui.add(fights));
    }

    /// `has_sides` offers B a player of its own.
    pub fn player_rows(&mut self, ui: &mut Ui, libraries: &Libraries, has_sides: bool) {
        self.player.rows(ui, if has_sides && self.rival.is_some() { "A's " } else { "" }, libraries);
        if has_sides {
            let (label, mut differs) = ("Another player for B", self.rival.is_some());
            let row = Property::new(label).help("The matrix keeps equal players");
            if row.show(ui, |ui| ui::toggle(ui, label, &mut differs)).inner.changed() {
                self.rival = differs.then(|| self.player.clone());
            }
            self.rival.iter_mut().for_each(|rival| rival.rows(ui, "B's ", libraries));
        }
    }
}

impl PlayerChoice {
    pub fn hand(&self) -> SeatHand {
        let device = if self.on_mouse { AimDevice::Mouse } else { AimDevice::Thumb };
        SeatHand { device, skill: self.skill.clamp(0.0, 1.0) }
    }

    /// Such as `pad, skill 0.5`.
    pub fn words(&self) -> String {
        let own = self.character.iter().chain(self.profile.iter().filter(|_| !self.on_mouse));
        let own: String = own.map(|file| format!(", {file}")).collect();
        format!("{}, skill {}{own}", if self.on_mouse { "mouse" } else { "pad" }, self.hand().skill)
    }

    pub fn hand_control(&mut self, ui: &mut Ui, name: &str) {
        ui::segmented(ui, name, &mut self.on_mouse, &[(false, "Pad"), (true, "Mouse")]);
    }

    /// For a toolbar.
    pub fn skill_control(&mut self, ui: &mut Ui) {
        let field = NumberField::new("Skill", &mut self.skill, 0.0..=1.0).unit("skill").width(80.0);
        ui.add(field).on_hover_text(SKILL_HELP);
    }

    fn rows(&mut self, ui: &mut Ui, whose: &str, libraries: &Libraries) {
        let [hand, skill, character, profile] = ["Hand", "Skill", "Character", "Aim profile"]
            .map(|label| if whose.is_empty() { label.to_owned() } else { format!("{whose}{}", label.to_lowercase()) });
        Property::new(&hand).help("A pad gets the aim profile's assists").show(ui, |ui| self.hand_control(ui, &hand));
        let field = NumberField::new(&skill, &mut self.skill, 0.0..=1.0);
        Property::new(&skill).help(SKILL_HELP).show(ui, |ui| ui.add(field));
        file_row(ui, &character, &mut self.character, &libraries.characters);
        ui.add_enabled_ui(!self.on_mouse, |ui| file_row(ui, &profile, &mut self.profile, &libraries.profiles));
    }
}

fn file_row<A: Asset>(ui: &mut Ui, label: &str, file: &mut Option<String>, library: &Library<A>) {
    let files = library.documents().iter().map(|document| (Some(document.name().to_owned()), document.name()));
    let options: Vec<_> = std::iter::once((None, "As in the game")).chain(files).collect();
    Property::new(label).show(ui, |ui| ui::select(ui, label, file, &options));
}

/// The button that shows the rest of the settings in a pane's place.
pub fn more_toggle(ui: &mut Ui, name: &str, is_open: &mut bool) {
    ui::icon_toggle(ui, Icon::SlidersHorizontal, name, is_open);
}
