//! The kinds of asset that users keep in files, and which one a text holds.

use std::path::Path;

use hitlab_aim::settings::AimProfile;
use hitlab_import::weapon_table::TableMapping;
use hitlab_lab::aim::BlindTest;
use hitlab_lab::study::{StudyFile, StudyResult};
use hitlab_lab::weapon::Baseline;
use hitlab_schema::document::{DocumentError, Retext, named_kind, with_texts};
use hitlab_schema::{Asset, Kind};
use hitlab_sim::assets::character::Character;
use hitlab_sim::assets::hud::Hud;
use hitlab_sim::assets::link::Link;
use hitlab_sim::assets::map::Map;
use hitlab_sim::assets::matches::{Loadout, Shop};
use hitlab_sim::assets::population::Population;
use hitlab_sim::assets::scenario::Scenario;
use hitlab_sim::assets::weapon::{SharedAttachment, Weapon};

/// An [`Asset`] without its type.
#[derive(Clone, Copy)]
pub struct AssetKind {
    pub name: &'static str,
    pub folder: &'static str,
    pub schema: Kind,
    pub built_in: &'static [(&'static str, &'static str)],
    pub check: fn(&str) -> Result<(), DocumentError>,
    pub with_texts: fn(&str, Retext) -> String,
}

impl AssetKind {
    pub const ALL: [Self; 16] = [
        Self::of::<Weapon>(),
        Self::of::<SharedAttachment>(),
        Self::of::<AimProfile>(),
        Self::of::<Scenario>(),
        Self::of::<Link>(),
        Self::of::<Population>(),
        Self::of::<Character>(),
        Self::of::<Map>(),
        Self::of::<Shop>(),
        Self::of::<Loadout>(),
        Self::of::<Hud>(),
        Self::of::<TableMapping>(),
        Self::of::<Baseline>(),
        Self::of::<BlindTest>(),
        Self::of::<StudyFile>(),
        Self::of::<StudyResult>(),
    ];

    const fn of<A: Asset>() -> Self {
        Self {
            name: A::KIND,
            folder: A::FOLDER,
            schema: A::SCHEMA,
            built_in: A::BUILT_IN,
            check: |text| A::from_text(text).map(drop),
            with_texts: with_texts::<A>,
        }
    }

    pub fn has_built_in(&self, name: &str) -> bool {
        self.built_in.iter().any(|(own, _)| *own == name)
    }

    /// The kind of file whose name the text field at `path` holds, in an asset of the kind `owner`.
    pub fn named_by(owner: &str, path: &str) -> Option<Self> {
        match (owner, path) {
            (Scenario::KIND, "weapon" | "sidearm" | "shooter.weapon" | "victim.weapon") => Some(Self::of::<Weapon>()),
            (Scenario::KIND, "profile" | "shooter.profile" | "victim.profile") => Some(Self::of::<AimProfile>()),
            (Scenario::KIND, "character" | "shooter.character" | "victim.character") => Some(Self::of::<Character>()),
            (Scenario::KIND, "map") => Some(Self::of::<Map>()),
            (Scenario::KIND, "contest.shop") => Some(Self::of::<Shop>()),
            (Population::KIND, _) if path.ends_with(".link") => Some(Self::of::<Link>()),
            (Shop::KIND, _) if path.ends_with(".weapon") => Some(Self::of::<Weapon>()),
            // The built-in attachments are only there to be copied.
            (Weapon::KIND, _) if path.starts_with("attachments.") && path.ends_with(".file") => {
                Some(Self { built_in: &[], ..Self::of::<SharedAttachment>() })
            }
            (Loadout::KIND, "primary" | "secondary") => Some(Self::of::<Weapon>()),
            _ => None,
        }
    }

    /// The kind that `text` names, or `None` if it names an unknown one. A text that names none is of the kind that has
    /// most of its fields, and among equals of the kind that its folder is for.
    pub fn identify(text: &str, path: &Path) -> Option<Self> {
        if let Some(name) = named_kind(text) {
            return Self::ALL.into_iter().find(|kind| kind.name == name);
        }
        let keys =
            if text.len() <= Weapon::MAX_BYTES { hitlab_schema::document::top_level_keys(text) } else { Vec::new() };
        Self::ALL.into_iter().rev().max_by_key(|kind| {
            let fields = if let Kind::Record(record) = kind.schema { record.fields } else { &[] };
            let is_home = path.parent().and_then(Path::file_name) == Path::new(kind.folder).file_name();
            (fields.iter().filter(|field| keys.contains(&field.name)).count(), is_home)
        })
    }
}
