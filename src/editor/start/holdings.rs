//! What a project holds of the user's own game, as against what Hitlab came with.

use hitlab_aim::settings::curves::CurveKind;
use hitlab_schema::Asset;

use crate::editor::documents::{Document, Libraries, Library};
use crate::editor::ui::Icon;
use crate::editor::workspace::{ModelKind, OpenedKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GamePart {
    Character,
    Level,
    Weapons,
    Curves,
    Players,
    Engine,
}

pub struct PartFace {
    pub title: &'static str,
    pub icon: Icon,
    /// What to bring.
    pub what: &'static str,
    pub extensions: &'static [&'static str],
    pub action: &'static str,
    pub opened_as: OpenedKind,
}

impl GamePart {
    pub const ALL: [Self; 6] = [Self::Character, Self::Level, Self::Weapons, Self::Curves, Self::Players, Self::Engine];

    pub fn face(self) -> PartFace {
        let (title, icon, what, action, opened_as, extensions): (_, _, _, _, _, &[&str]) = match self {
            Self::Character => (
                "Character",
                Icon::PersonStanding,
                "A skinned model. Hitboxes are fitted to it.",
                "Import a character…",
                OpenedKind::Model(ModelKind::Skinned),
                &["glb", "gltf", "fbx"],
            ),
            Self::Level => (
                "Level",
                Icon::Map,
                "A model of a map, for bots to fight in.",
                "Import a level…",
                OpenedKind::Model(ModelKind::Rigid),
                &["glb", "gltf", "fbx", "obj"],
            ),
            Self::Weapons => (
                "Weapons",
                Icon::Swords,
                "Your balance sheet, with a weapon in each row.",
                "Import a table…",
                OpenedKind::WeaponTable,
                &["xlsx", "ods", "csv", "tsv", "json"],
            ),
            Self::Curves => (
                "Aim curves",
                Icon::Spline,
                "A curve from Unreal, Unity or Godot, or its points.",
                "Import a curve…",
                OpenedKind::AimCurve,
                &["csv", "json", "tres", "asset", "txt"],
            ),
            Self::Players => (
                "Players",
                Icon::Users,
                "A table of your players' pings.",
                "Import pings…",
                OpenedKind::PlayerTable,
                &["csv", "tsv", "xlsx", "ods"],
            ),
            Self::Engine => (
                "Engine",
                Icon::Plug,
                "Your build's shots, from the logger that Hitlab writes.",
                "Connect…",
                OpenedKind::ShotLog,
                &["jsonl", "ndjson"],
            ),
        };
        PartFace { title, icon, what, extensions, action, opened_as }
    }

    /// Saves what is not saved of it, asking where if it has no file.
    pub fn save(self, libraries: &mut Libraries) {
        match self {
            Self::Character => _ = libraries.characters.save_all(),
            Self::Level => _ = libraries.maps.save_all(),
            Self::Weapons => _ = libraries.weapons.save_all(),
            Self::Curves => _ = libraries.profiles.save_all(),
            Self::Players => _ = libraries.populations.save_all(),
            Self::Engine => {}
        }
    }
}

/// The names of the user's own things of one kind.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Holding {
    pub saved: Vec<String>,
    pub unsaved: Vec<String>,
}

impl Holding {
    /// `logs` are the shot logs of the user's own engine that are at hand.
    pub fn of(part: GamePart, libraries: &Libraries, logs: &[String]) -> Self {
        match part {
            GamePart::Character => {
                Self::among(&libraries.characters, |it| it.value().is_some_and(|it| it.rig.is_some()))
            }
            GamePart::Level => Self::among(&libraries.maps, |it| it.value().is_some_and(|it| it.model.is_some())),
            // A built-in that was tuned in another job was not brought.
            GamePart::Weapons => Self::unlike_the_built_ins(&libraries.weapons, |own, other| own.name == other.name),
            GamePart::Curves => Self::unlike_the_built_ins(&libraries.profiles, |own, other| {
                own.name == other.name && CurveKind::ALL.iter().all(|kind| kind.points(own) == kind.points(other))
            }),
            GamePart::Players => {
                Self::unlike_the_built_ins(&libraries.populations, |own, other| own.name == other.name)
            }
            GamePart::Engine => Self { saved: logs.to_vec(), unsaved: Vec::new() },
        }
    }

    pub fn is_done(&self) -> bool {
        !self.saved.is_empty() && self.unsaved.is_empty()
    }

    fn among<A: Asset>(library: &Library<A>, is_own: impl Fn(&Document<A>) -> bool) -> Self {
        let mut holding = Self::default();
        for document in library.documents().iter().filter(|document| is_own(document)) {
            if document.is_unsaved() {
                holding.unsaved.push(document.name().to_owned());
            } else if document.path().is_some() {
                holding.saved.push(document.name().to_owned());
            }
        }
        holding
    }

    fn unlike_the_built_ins<A: Asset>(library: &Library<A>, is_like: impl Fn(&A, &A) -> bool) -> Self {
        let built_in: Vec<A> = A::BUILT_IN.iter().filter_map(|(_, text)| A::from_text(text).ok()).collect();
        Self::among(library, |it| it.value().is_some_and(|own| built_in.iter().all(|other| !is_like(own, other))))
    }
}
