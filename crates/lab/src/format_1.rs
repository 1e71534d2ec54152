//! Run files of format 1, which spelled out each part of a setup, and how those parts become bundles.

use hitlab_aim::settings::AimProfile;
use hitlab_schema::{Asset, record};
use hitlab_sim::assets::bundle::{Bundle, MAIN, Payload};
use hitlab_sim::assets::character::Character;
use hitlab_sim::assets::link::Link;
use hitlab_sim::assets::map::Map;
use hitlab_sim::assets::matches::{Armory, Shop};
use hitlab_sim::assets::recording::Recording;
use hitlab_sim::assets::scenario::{SEAT_KEYS, Scenario};
use hitlab_sim::assets::setup::SIDEARM;
use hitlab_sim::assets::weapon::Weapon;

use crate::harness::{AxisFile, Plan, PlannedAxis, USUAL_SEED};

record! {
    pub struct Format1Plan as "Plan" {
        bench: String = String::new() => ("Benchmark"),
        seed: u64 = USUAL_SEED => ("Seed"),
        amount: u64 = 1 => ("Amount"),
        axes: Vec<PlannedAxis> = Vec::new() => ("Axes"),
        setup: Format1Setup = Format1Setup::default() => ("Setup"),
        files: Vec<Format1File> = Vec::new() => ("Files"),
    }
}

record! {
    pub struct Format1Setup as "SetupText" {
        scenario: String = String::new() => ("Scenario"),
        map: String = String::new() => ("Map"),
        character: String = String::new() => ("Character"),
        weapon: String = String::new() => ("Weapon"),
        sidearm: Option<String> = None => ("Sidearm"),
        profile: String = String::new() => ("Aim profile"),
        shooter_recording: Option<String> = None => ("Blue's recording"),
        victim_recording: Option<String> = None => ("Red's recording"),
        shop: Option<String> = None => ("Shop"),
        armory: Vec<String> = Vec::new() => ("Shop's weapons"),
    }
}

record! {
    pub struct Format1File as "AxisFile" {
        axis: String = String::new() => ("Axis"),
        name: String = String::new() => ("Name"),
        text: String = String::new() => ("Text"),
        recording: Option<String> = None => ("Recording"),
    }
}

impl Format1Plan {
    pub fn migrated(self) -> Plan {
        let Self { bench, seed, amount, axes, setup, files } = self;
        let files = files.into_iter().map(Format1File::migrated).collect();
        Plan { bench, seed, amount, axes, setup: setup.migrated(), files }
    }
}

impl Format1Setup {
    fn migrated(self) -> Bundle {
        let mut bundle = bundle_of([
            (Scenario::KIND, MAIN, Some(self.scenario)),
            (Map::KIND, MAIN, Some(self.map)),
            (Character::KIND, MAIN, Some(self.character)),
            (Weapon::KIND, MAIN, Some(self.weapon)),
            (Weapon::KIND, SIDEARM, self.sidearm),
            (AimProfile::KIND, MAIN, Some(self.profile)),
            (Recording::KIND, SEAT_KEYS[0], self.shooter_recording),
            (Recording::KIND, SEAT_KEYS[1], self.victim_recording),
            (Shop::KIND, MAIN, self.shop),
        ]);
        for (offer, text) in self.armory.into_iter().enumerate() {
            bundle.put_text(Weapon::KIND, &Armory::entry_name(offer), text);
        }
        bundle
    }
}

impl Format1File {
    fn migrated(self) -> AxisFile {
        let kind = match self.axis.as_str() {
            "weapon" => Weapon::KIND,
            "character" => Character::KIND,
            "profile" => AimProfile::KIND,
            "link" => Link::KIND,
            _ => Recording::KIND,
        };
        let contents = bundle_of([(kind, MAIN, Some(self.text)), (Recording::KIND, MAIN, self.recording)]);
        AxisFile { axis: self.axis, name: self.name, contents }
    }
}

fn bundle_of<const N: usize>(parts: [(&str, &str, Option<String>); N]) -> Bundle {
    let mut bundle = Bundle::default();
    for (kind, name, text) in parts {
        text.into_iter().for_each(|text| bundle.put_text(kind, name, text));
    }
    bundle
}
