//! The selected map's files: its model is read again when it is exported, and the scenario names the map's file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use hitlab_sim::assets::map::Map;

use crate::editor::documents::{DocumentId, Libraries, WatchedFiles};
use crate::editor::live_game::LiveGame;
use crate::editor::ui::Tone;
use crate::editor::workspace::{Context, Job};
use crate::platform::disk::{self, AssetSource, DiskError};
use crate::platform::levels::BakedMap;

#[derive(Default)]
pub struct MapSource {
    selected: Option<(DocumentId, Option<PathBuf>)>,
    watched: WatchedFiles,
    reading: Option<Job<Result<BakedMap, DiskError>>>,
    /// Why the last export is not the one in play.
    pub problem: Option<String>,
}

impl MapSource {
    /// Returns whether another map has been selected.
    pub fn update(&mut self, game: &mut LiveGame, libraries: &mut Libraries, cx: &mut Context) -> bool {
        let document = libraries.maps.selected();
        let (id, path, name) = (document.id(), document.path().map(Path::to_owned), document.name().to_owned());
        let before = self.selected.replace((id, path.clone()));
        let is_another = before.as_ref().is_none_or(|(other, _)| *other != id);
        if is_another {
            (self.reading, self.problem) = (None, None);
        } else if before.is_some_and(|(_, former)| former != path) {
            name_in_scenario(libraries);
        }
        self.watched.watch(game.map_files().to_vec());
        if self.watched.changed(cx.egui) {
            let (map, folder) = (Arc::clone(libraries.maps.value()), libraries.maps.base_folder().to_owned());
            self.reading = Some(cx.spawn("Reading the level again", move |_| BakedMap::read(&map, &folder)));
        }
        match Job::finish(&mut self.reading) {
            Some(Ok(Ok(baked))) => {
                self.problem = None;
                game.provide_map(baked);
                cx.notify(Tone::Info, format!("Reloaded the model of {name}"));
            }
            Some(Ok(Err(error))) => {
                let problem = self.problem.insert(format!("{error}. The last good export is still in play."));
                if !cx.shown {
                    cx.notify(Tone::Warning, problem);
                }
            }
            Some(Err(panic)) => cx.notify(Tone::Error, panic),
            None => {}
        }
        is_another
    }
}

/// A map that has no file yet plays in place of the scenario's, and is named once it is saved.
pub fn name_in_scenario(Libraries { maps, scenarios, .. }: &mut Libraries) {
    let (map, folder, named) = (maps.selected(), scenarios.base_folder(), &scenarios.value().map);
    let is_named = match disk::locate::<Map>(folder, Path::new(named)) {
        Ok(AssetSource::File(path)) => Some(disk::resolved(&path).as_path()) == map.path(),
        Ok(AssetSource::BuiltIn(_)) => named == map.name(),
        Err(_) => false,
    };
    let name = map.path().map(|path| disk::name_from(folder, path));
    if let Some(name) = name.or(map.is_built_in().then(|| map.name().to_owned())).filter(|_| !is_named) {
        let spots = &maps.value().spots;
        scenarios.edit(|scenario| {
            scenario.map = name;
            scenario.spot.take_if(|chosen| spots.iter().all(|spot| spot.name != *chosen));
        });
    }
}
