//! A population with every link and recording that it names, so that nothing more has to be read from disk.

use std::sync::Arc;

use hitlab_sim::assets::bundle::{Bundle, BundleError, MAIN, Payload};
use hitlab_sim::assets::link::Link;
use hitlab_sim::assets::population::{PlayerGroup, Population};
use hitlab_sim::assets::recording::Recording;
use hitlab_sim::assets::setup::Setup;
use serde_json::{Map, Value as Json, json};

use super::level::{json_number, typed};

/// The key of the axis.
pub const POPULATION: &str = "population";
/// What the weighted result is called beside the groups'.
pub const EVERYONE: &str = "Everyone";

#[derive(Clone, Debug, PartialEq)]
pub struct LoadedPopulation {
    pub file: Population,
    /// Those with a weight above 0. Never empty.
    pub groups: Vec<LoadedGroup>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct LoadedGroup {
    pub name: String,
    pub weight: f64,
    /// Of all players, from 0 to 1.
    pub share: f64,
    pub link: Link,
    pub recording: Option<Arc<Recording>>,
}

impl LoadedPopulation {
    /// `read` is given a group and its place in the file, and returns its whole link and what that replays.
    pub fn new<E>(
        file: Population,
        mut read: impl FnMut(usize, &PlayerGroup) -> Result<(Link, Option<Arc<Recording>>), E>,
    ) -> Result<Self, E> {
        let total: f64 = file.groups.iter().map(|group| group.weight).sum();
        let mut groups = Vec::new();
        for (place, group) in played(&file) {
            let (link, recording) = read(place, group)?;
            let name = group.title(place);
            let link = Link { name: name.clone(), ..link };
            groups.push(LoadedGroup { name, weight: group.weight, share: group.weight / total, link, recording });
        }
        Ok(Self { file, groups })
    }

    pub fn to_bundle(&self) -> Bundle {
        let mut bundle = Bundle::holding(&self.file);
        for ((place, _), group) in played(&self.file).zip(&self.groups) {
            bundle.put(&entry_name(place), &group.link);
            group.recording.iter().for_each(|it| bundle.put_text(Recording::KIND, &entry_name(place), it.to_text()));
        }
        bundle
    }

    pub fn from_bundle(bundle: &Bundle) -> Result<Self, BundleError> {
        Self::new(bundle.get(MAIN)?, |place, _| {
            let (link, name) = (bundle.get::<Link>(&entry_name(place))?, entry_name(place));
            match bundle.find_payload(&name)? {
                None if link.recording.is_some() => Err(BundleError::Missing { kind: Recording::KIND, name }),
                recording => Ok((link, recording)),
            }
        })
    }
}

fn played(file: &Population) -> impl Iterator<Item = (usize, &PlayerGroup)> {
    file.groups.iter().enumerate().filter(|(_, group)| group.weight > 0.0)
}

fn entry_name(place: usize) -> String {
    format!("group {}", place + 1)
}

impl LoadedGroup {
    /// Gives the shooter this connection.
    pub fn seat(&self, setup: &mut Setup) {
        (setup.scenario.shooter.link, setup.recordings[0]) = (self.link.clone(), self.recording.clone());
    }

    /// Such as `80 ms, jitter 3 ms, loss 0.2%`.
    pub fn connection(&self) -> String {
        let Link { up, down, .. } = &self.link;
        let ping = match self.recording.as_ref().map(|recording| recording.summary()) {
            Some(of) => {
                let lost = 100.0 * of.lost as f64 / (of.lost + of.replies) as f64;
                format!("recorded, median {:.0} ms, {lost:.1}% lost", of.median_ms)
            }
            None => format!("{} ms", self.link.round_trip_ms()),
        };
        let (jitter, loss) = (up.jitter_ms.max(down.jitter_ms), up.loss_percent.max(down.loss_percent));
        let faults = [
            (jitter > 0.0).then(|| format!("jitter {jitter} ms")),
            (loss > 0.0).then(|| format!("loss {loss}%")),
            (up.spikes_per_min.max(down.spikes_per_min) > 0.0).then(|| "spikes".to_owned()),
        ];
        std::iter::once(ping).chain(faults.into_iter().flatten()).collect::<Vec<_>>().join(", ")
    }

    /// What JSON says of a group before its results.
    pub fn labels(&self) -> Map<String, Json> {
        let ping = if self.recording.is_some() { Json::Null } else { json_number(typed(self.link.round_trip_ms())) };
        let labels = [
            ("name", json!(self.name)),
            ("weight", json_number(self.weight)),
            ("share", json!(self.share)),
            ("rtt_ms", ping),
        ];
        labels.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
    }
}
