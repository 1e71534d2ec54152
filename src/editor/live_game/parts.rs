//! The files that a scenario names, read once and again only when a name changes.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use hitlab_aim::settings::AimProfile;
use hitlab_import::pings::RecordingAnswers;
use hitlab_schema::Asset;
use hitlab_sim::assets::bundle::Bundled;
use hitlab_sim::assets::character::Character;
use hitlab_sim::assets::map::Map;
use hitlab_sim::assets::matches::Armory;
use hitlab_sim::assets::recording::Recording;
use hitlab_sim::assets::setup::{SeatAssets, Setup};
use hitlab_sim::assets::weapon::Weapon;

use crate::editor::documents::{DocumentId, Library};
use crate::platform::disk;
use crate::platform::disk::AssetSource;
use crate::platform::levels::{BakedMap, model_path};
use crate::platform::setup::{check_playable, link, load_armory, load_link_recording, load_linked, load_seat};

/// A file, and the answers to what it leaves open.
type RecordingSource = (PathBuf, RecordingAnswers);

/// What was last asked for, and why it could not be had.
#[derive(Default)]
struct NamedPart<K> {
    name: Option<K>,
    problem: Option<String>,
}

impl<K: PartialEq> NamedPart<K> {
    fn follow<E: ToString>(&mut self, name: K, load: impl FnOnce(&K) -> Result<(), E>) {
        if self.name.as_ref() != Some(&name) {
            self.problem = load(&name).err().map(|error| error.to_string());
            self.name = Some(name);
        }
    }
}

/// The large files that a library's selected document names. An edit of the document does not read them again.
#[derive(Default)]
pub struct LinkedFiles {
    folder: Option<PathBuf>,
    pub problem: Option<String>,
}

impl LinkedFiles {
    /// Makes `asset` the selected document's, with those files.
    pub fn take<A: Bundled>(&mut self, asset: &mut A, library: &Library<A>) {
        let folder = library.selected().path().and_then(Path::parent).unwrap_or(Path::new(""));
        let old = std::mem::replace(asset, A::clone(library.value()));
        if self.folder.replace(folder.to_owned()).is_some_and(|last| last == folder) {
            asset.relink(old);
        }
        self.problem = link(asset, folder).err().map(|error| error.to_string());
    }
}

/// A part that is played as its library's selected document, which the user may change without editing the scenario.
#[derive(Default)]
struct SelectedPart {
    /// Two scenarios can mean different files by one name.
    named: NamedPart<(String, Option<AssetSource>)>,
    /// The document that the name led to, and what it was called. Saving it under another name makes it another.
    document: Option<(DocumentId, String)>,
}

impl SelectedPart {
    /// Selects what `name` stands for if that has changed, then makes it the name of what is selected.
    fn follow<A: Asset>(&mut self, name: &mut String, folder: &Path, library: &mut Library<A>) {
        let source = disk::locate::<A>(folder, Path::new(name)).ok();
        self.named.follow((name.clone(), source), |(name, _)| {
            let selected = select(library, folder, name);
            self.document = selected.is_ok().then(|| (library.selected().id(), library.selected().name().to_owned()));
            selected
        });
        let playing = library.selected();
        if self.document.as_ref().is_none_or(|(id, called)| *id != playing.id() || called != playing.name()) {
            playing.name().clone_into(name);
        }
    }
}

/// The selected map, with its model.
#[derive(Default)]
pub struct LiveMap {
    selection: SelectedPart,
    /// The library's revision and folder that the setup's map is of.
    taken: Option<(u64, PathBuf)>,
    baked: Option<BakedMap>,
    /// What to watch for a new export.
    pub files: Vec<PathBuf>,
    pub problem: Option<String>,
}

impl LiveMap {
    /// `folder` is the scenario's.
    pub fn follow(&mut self, setup: &mut Setup, folder: &Path, maps: &mut Library<Map>) {
        self.selection.follow(&mut setup.scenario.map, folder, maps);
        let (written, folder) = (maps.value(), maps.base_folder());
        if let Some(broken) = maps.selected().path().filter(|_| maps.selected().value().is_none()) {
            (self.taken, self.problem) = (None, disk::load_file::<Map>(broken).err().map(|error| error.to_string()));
            return;
        }
        let key = Some((maps.revision(), folder.to_owned()));
        if std::mem::replace(&mut self.taken, key.clone()) == key {
            return;
        }
        let applied = |baked: &Option<BakedMap>| baked.as_ref()?.applied_to(written, folder);
        self.problem = None;
        if applied(&self.baked).is_none() {
            let read = BakedMap::read(written, folder).map(|read| self.baked = Some(read));
            self.problem = read.err().map(|error| error.to_string());
        }
        self.files = model_path(written, folder).into_iter().collect();
        if let Some((map, baked)) = applied(&self.baked).zip(self.baked.as_ref()) {
            (setup.map, self.files) = (map, baked.files.clone());
        }
    }

    pub fn provide(&mut self, baked: BakedMap) {
        (self.baked, self.taken) = (Some(baked), None);
    }
}

/// A part that cannot be read leaves the one before it in the setup.
#[derive(Default)]
pub struct LiveParts {
    pub map: LiveMap,
    character: SelectedPart,
    sidearm: NamedPart<(PathBuf, Option<String>)>,
    seats: [NamedPart<(PathBuf, [Option<String>; 3])>; 2],
    /// As they were read.
    seat_assets: [SeatAssets; 2],
    shop: NamedPart<Option<(PathBuf, String)>>,
    /// The shop's weapons as they were read.
    armory: Armory,
    unplayable: Option<String>,
    recordings: [NamedPart<Option<RecordingSource>>; 2],
    /// One that has just been read off the frame loop.
    pub provided: Option<(RecordingSource, Arc<Recording>)>,
    weapon: SelectedPart,
    profile: SelectedPart,
    pub weapon_files: LinkedFiles,
    pub character_files: LinkedFiles,
}

impl LiveParts {
    /// Brings the rest of `setup` in line with its scenario, whose paths start at `folder`.
    pub fn read(&mut self, setup: &mut Setup, folder: &Path) {
        let Setup { scenario, map, sidearm, recordings, .. } = setup;
        let beside = |name: &String| (folder.to_owned(), name.clone());
        self.sidearm.follow((folder.to_owned(), scenario.sidearm.clone()), |(_, name)| {
            name.as_ref().map(|name| load_linked(folder, name)).transpose().map(|read| *sidearm = read)
        });
        self.shop.follow(scenario.match_rules.as_ref().map(|match_rules| beside(&match_rules.shop)), |shop| {
            let read = shop.as_ref().map(|(_, name)| load_armory(folder, name)).transpose();
            read.map(|read| self.armory = read.unwrap_or_default())
        });
        for ((named, own), seat) in self.seats.iter_mut().zip(&mut self.seat_assets).zip(scenario.seats()) {
            let names = [&seat.character, &seat.weapon, &seat.profile].map(Clone::clone);
            named.follow((folder.to_owned(), names), |_| load_seat(seat, folder).map(|read| *own = read));
        }
        self.unplayable = check_playable(scenario, map).err().map(|error| error.to_string());
        for ((named, recording), seat) in self.recordings.iter_mut().zip(recordings).zip(scenario.seats()) {
            let source =
                seat.link.recording.as_ref().map(|name| (disk::beside(folder, name), RecordingAnswers::of(&seat.link)));
            named.follow(source, |source| {
                // A link must not go on replaying a recording that it no longer names.
                *recording =
                    self.provided.take_if(|(provided, _)| Some(&*provided) == source.as_ref()).map(|(_, read)| read);
                match source {
                    Some((path, answers)) if recording.is_none() => {
                        load_link_recording(path, answers).map(|read| *recording = Some(Arc::new(read)))
                    }
                    _ => Ok(()),
                }
            });
        }
    }

    /// Gives `setup` the shop, with each weapon as it stands in the editor: an edit lasts when another is selected.
    pub fn stock(&self, setup: &mut Setup, weapons: &Library<Weapon>) {
        setup.armory.clone_from(&self.armory);
        for (offer, weapon) in setup.armory.shop.offers.iter().zip(&mut setup.armory.weapons) {
            follow_edits(weapon, &offer.weapon, weapons);
        }
        setup.prefer_shop_weapon();
    }

    /// Gives each seat what it names, as that stands in the editor.
    pub fn equip(
        &self,
        setup: &mut Setup,
        weapons: &Library<Weapon>,
        characters: &Library<Character>,
        profiles: &Library<AimProfile>,
    ) {
        fn follow<A: Bundled>(own: &mut Option<A>, name: &Option<String>, library: &Library<A>) {
            own.iter_mut().zip(name).for_each(|(asset, name)| follow_edits(asset, name, library));
        }
        setup.seats.clone_from(&self.seat_assets);
        for (own, seat) in setup.seats.iter_mut().zip(setup.scenario.seats()) {
            follow(&mut own.weapon, &seat.weapon, weapons);
            follow(&mut own.character, &seat.character, characters);
            follow(&mut own.profile, &seat.profile, profiles);
        }
    }

    /// Selects the weapon, character and aim profile that the scenario names, each time that it names another.
    /// Where the user has selected another since, `setup` gets its name, so that every label says what plays.
    pub fn select<W: Asset, C: Asset, P: Asset>(
        &mut self,
        setup: &mut Setup,
        folder: &Path,
        weapons: &mut Library<W>,
        characters: &mut Library<C>,
        profiles: &mut Library<P>,
    ) {
        self.weapon.follow(&mut setup.scenario.weapon, folder, weapons);
        self.character.follow(&mut setup.scenario.character, folder, characters);
        self.profile.follow(&mut setup.scenario.profile, folder, profiles);
    }

    /// Has the next [`Self::select`] go back to what the scenario names.
    pub fn forget_selection(&mut self) {
        (self.weapon, self.character, self.profile, self.map.selection) = Default::default();
    }

    /// Has the next [`Self::read`] go to the disk again.
    pub fn forget_files(&mut self) {
        *self = Self {
            map: LiveMap { taken: None, ..std::mem::take(&mut self.map) },
            weapon: std::mem::take(&mut self.weapon),
            character: std::mem::take(&mut self.character),
            profile: std::mem::take(&mut self.profile),
            ..Self::default()
        };
    }

    pub fn problems(&self) -> impl Iterator<Item = &str> {
        let [shooter, victim] = &self.recordings;
        let files = [
            &self.map.selection.named.problem,
            &self.map.problem,
            &self.character.named.problem,
            &self.sidearm.problem,
            &shooter.problem,
            &victim.problem,
        ];
        let others = [&self.weapon.named.problem, &self.profile.named.problem, &self.shop.problem, &self.unplayable];
        let seats = self.seats.iter().map(|seat| &seat.problem);
        files
            .into_iter()
            .chain(others)
            .chain(seats)
            .chain([&self.weapon_files.problem, &self.character_files.problem])
            .filter_map(Option::as_deref)
    }
}

/// Replaces `asset`, which was read by `name`, with the open document of that file.
fn follow_edits<A: Bundled>(asset: &mut A, name: &str, library: &Library<A>) {
    let (stem, is_built_in) = (Path::new(name).file_stem().unwrap_or_default(), A::built_in_text(name).is_some());
    let named = library.documents().iter().filter(|document| stem == document.name());
    // A name alone means a built-in, or the project's copy of it. Two paths can end alike.
    let mut same = named.filter(|document| {
        is_built_in || document.saved_value().is_some_and(|saved| saved.get("name") == asset.get("name"))
    });
    if let Some(edited) = same.find_map(|document| document.value()) {
        let read = std::mem::replace(asset, A::clone(edited));
        asset.relink(read);
    }
}

fn select<A: Asset>(library: &mut Library<A>, folder: &Path, name: &str) -> Result<(), disk::DiskError> {
    match disk::locate::<A>(folder, Path::new(name)) {
        Ok(AssetSource::File(path)) => library.open(&path),
        found => {
            if library.select_named(name) {
                Ok(())
            } else {
                found.map(drop)
            }
        }
    }
}
