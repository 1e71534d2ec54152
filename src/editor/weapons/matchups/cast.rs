//! The guns and players of the matchups, made from the open documents.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use eframe::egui::Ui;
use hitlab_aim::settings::AimProfile;
use hitlab_lab::matchup::{Contender, FightTerms, Matchup, MatrixPlan};
use hitlab_schema::Asset;
use hitlab_sim::assets::character::Character;
use hitlab_sim::assets::hand::SeatHand;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::assets::weapon::Weapon;

use super::settings::{MatchupSettings, PlayerChoice};
use crate::editor::documents::{Document, DocumentId, Libraries, Library};
use crate::editor::live_game::LiveGame;
use crate::editor::ui;
use crate::editor::weapons::baselines::{BaselineChoice, WeaponPast};
use crate::editor::weapons::weapon_set::WeaponSet;
use crate::platform::setup::link;

#[derive(Clone, PartialEq)]
pub struct CastGun {
    pub id: DocumentId,
    pub file: String,
    /// Unlike any other's.
    pub name: String,
    /// Where its model's path starts.
    pub folder: PathBuf,
    pub weapon: Arc<Weapon>,
    /// As the baseline has it, or as it is now if the baseline does not.
    before: Arc<Weapon>,
}

#[derive(Clone, PartialEq)]
struct PlayerSources {
    hand: SeatHand,
    /// With its folder.
    character: Option<(Arc<Character>, PathBuf)>,
    profile: Option<Arc<AimProfile>>,
}

/// All that a [`Cast`] is made from.
#[derive(Clone, PartialEq)]
pub struct CastSources {
    guns: Vec<CastGun>,
    selected: DocumentId,
    setup_revision: u64,
    players: [PlayerSources; 2],
    terms: FightTerms,
    distances_m: Vec<f32>,
    fights: usize,
}

pub struct Cast {
    pub guns: Vec<CastGun>,
    /// Which of them is being edited.
    pub selected: usize,
    pub plan: MatrixPlan,
    /// The plan's player with each gun.
    pub contenders: Vec<Contender>,
    /// Likewise with the baseline's guns, if any of them differs.
    pub baseline: Option<Vec<Contender>>,
    /// B's player, outside the matrix.
    rival: Contender,
}

fn folder_of<A: Asset>(document: &Document<A>) -> &Path {
    document.path().and_then(Path::parent).unwrap_or(Path::new(""))
}

fn named<'a, A: Asset>(library: &'a Library<A>, file: &Option<String>) -> Option<(&'a Arc<A>, &'a Path)> {
    let document = library.documents().iter().find(|document| Some(document.name()) == file.as_deref())?;
    Some((document.value()?, folder_of(document)))
}

impl CastSources {
    pub fn of(
        set: &WeaponSet,
        baselines: &BaselineChoice,
        libraries: &Libraries,
        game: &LiveGame,
        settings: &MatchupSettings,
    ) -> Self {
        let weapons = set.weapons(&libraries.weapons);
        let has_a_namesake =
            |weapon: &Weapon| weapons.iter().filter(|(_, other)| other.name == weapon.name).count() > 1;
        let gun = |&(document, weapon): &(&Document<Weapon>, &Arc<Weapon>)| {
            let place =
                libraries.weapons.distinction(document, |weapon| &weapon.name).filter(|_| has_a_namesake(weapon));
            CastGun {
                id: document.id(),
                file: document.name().to_owned(),
                name: place.map_or_else(|| weapon.name.clone(), |place| format!("{} ({place})", weapon.name)),
                folder: folder_of(document).to_owned(),
                weapon: Arc::clone(weapon),
                before: match baselines.past(document, &libraries.weapons) {
                    WeaponPast::Was(before) => before,
                    WeaponPast::Added | WeaponPast::Uncompared => Arc::clone(weapon),
                },
            }
        };
        let player = |choice: &PlayerChoice| PlayerSources {
            hand: choice.hand(),
            character: named(&libraries.characters, &choice.character).map(|(it, folder)| (it.clone(), folder.into())),
            profile: named(&libraries.profiles, &choice.profile).map(|(profile, _)| profile.clone()),
        };
        Self {
            guns: weapons.iter().map(gun).collect(),
            selected: libraries.weapons.selected().id(),
            setup_revision: game.setup_revision(),
            players: [&settings.player, settings.rival.as_ref().unwrap_or(&settings.player)].map(player),
            terms: settings.terms(),
            distances_m: settings.matrix_distances_m(),
            fights: settings.fights(),
        }
    }
}

impl Cast {
    /// The error is for users.
    pub fn new(sources: CastSources, setup: &Setup) -> Result<Self, String> {
        let CastSources { guns, selected, players, terms, distances_m, fights, .. } = sources;
        let mut plan = MatrixPlan { distances_m, fights, ..MatrixPlan::new(setup) };
        let [player, rival] = players.map(|PlayerSources { hand, character, profile }| -> Result<Contender, String> {
            let mut player = plan.player.aiming_with(profile.as_deref().unwrap_or(&setup.profile));
            player.hand = hand;
            let Some((character, folder)) = character else { return Ok(player.playing(&setup.character)) };
            let mut character = Arc::unwrap_or_clone(character);
            link(&mut character, &folder).map_err(|error| error.to_string())?;
            Ok(player.playing(&character))
        });
        (plan.player, plan.venue.terms) = (player?, terms);
        let selected =
            guns.iter().position(|gun| gun.id == selected).ok_or("The selected weapon's file has errors.")?;
        let contenders = guns.iter().map(|gun| plan.player.holding(&gun.weapon)).collect();
        let is_changed = guns.iter().any(|gun| gun.before.inlined() != gun.weapon.inlined());
        let baseline = is_changed.then(|| guns.iter().map(|gun| plan.player.holding(&gun.before)).collect());
        Ok(Self { guns, selected, plan, contenders, baseline, rival: rival? })
    }

    pub fn name(&self, gun: usize) -> &str {
        &self.guns[gun].name
    }

    /// B: the gun of that file, or else the first that is not A.
    pub fn opponent(&self, file: &str) -> usize {
        let others = || (0..self.guns.len()).filter(|gun| *gun != self.selected);
        others().find(|gun| self.guns[*gun].file == file).or(others().next()).expect("there are two guns")
    }

    /// The selected gun against another, each in its own player's hands.
    pub fn against(&self, opponent: usize, distance_m: f32) -> Matchup {
        self.plan
            .matchup([&self.contenders[self.selected], &self.rival.holding(&self.guns[opponent].weapon)], distance_m)
    }

    pub fn choose_opponent(&self, ui: &mut Ui, name: &str, file: &mut String) {
        let others = (0..self.guns.len()).filter(|gun| *gun != self.selected);
        let (options, mut chosen): (Vec<_>, _) =
            (others.map(|gun| (gun, self.name(gun))).collect(), self.opponent(file));
        if ui::select(ui, name, &mut chosen, &options).changed() {
            file.clone_from(&self.guns[chosen].file);
        }
    }
}

/// A cast is made anew whenever its sources change.
impl PartialEq for Cast {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}
