//! `hitlab listen`: the live link with no window. Its edits are the saves of the files that it is given.

use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::net::{SocketAddr, ToSocketAddrs};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::time::Duration;

use hitlab_aim::settings::AimProfile;
use hitlab_online::live_link::USUAL_LINK_ADDRESS;
use hitlab_sim::assets::weapon::Weapon;

use super::output::{self, CommandResult, Failure, note};
use super::overwrite::Overwrite;
use crate::platform::disk::{self, AssetSource, DiskError, FileStamp, OutputKind};
use crate::platform::live_link::{LinkJournal, LinkPort, LinkStatus, ListenError, LiveLink, Tunable, token_in};

const LOOK_EVERY: Duration = Duration::from_millis(10);
/// A file that is being written cannot be read for a moment, so only one that stays so is reported.
const LOOKS_BEFORE_REPORT: u32 = 20;

#[derive(clap::Args)]
pub struct Listen {
    /// The shot log to write. An earlier log of this command is added to
    #[arg(long, value_name = "LOG.jsonl")]
    out: PathBuf,
    /// The address to listen on. Port 0 picks a free one. Any but loopback needs a token
    #[arg(long, value_name = "ADDR", default_value = USUAL_LINK_ADDRESS, value_parser = address)]
    bind: SocketAddr,
    /// Takes only games that send the token in this file. A missing file is made
    #[arg(long, value_name = "FILE")]
    token_file: Option<PathBuf>,
    /// A weapon to send to games, again at each save: a built-in, a file or a folder
    #[arg(long, value_name = "NAME")]
    weapon: Vec<PathBuf>,
    /// An aim profile to send in the same way
    #[arg(long, value_name = "NAME")]
    profile: Vec<PathBuf>,
    #[command(flatten)]
    overwrite: Overwrite,
}

fn address(text: &str) -> Result<SocketAddr, String> {
    let found = text.to_socket_addrs().ok().and_then(|all| all.min_by_key(SocketAddr::is_ipv6));
    found.ok_or_else(|| format!("give an address with a port, such as {USUAL_LINK_ADDRESS}"))
}

impl Listen {
    pub fn run(self) -> CommandResult {
        let (interrupted, mut door) = (output::interrupted(), self.overwrite.door());
        let (mut weapons, first_weapons) = OfferedFiles::<Weapon>::read(&self.weapon)?;
        let (mut profiles, first_profiles) = OfferedFiles::<AimProfile>::read(&self.profile)?;
        let token = self.token_file.as_deref().map(|path| token_in(path, &mut door)).transpose()?;
        let claim = door.claim(&self.out, OutputKind::LiveLog)?;
        let port = LinkPort::open(self.bind, token).map_err(|error| match error {
            ListenError::NeedsToken(_) => Failure::usage(error),
            ListenError::Socket { .. } => Failure::failed(error),
        })?;
        let link = port.serve(LinkJournal::open(claim)?, || ());
        first_weapons.iter().for_each(|(file, weapon)| link.offer(file, weapon));
        first_profiles.iter().for_each(|(file, profile)| link.offer(file, profile));
        output::print(format_args!("listening on {}", link.address()))?;

        let mut told = 0;
        while !interrupted.load(Ordering::Relaxed) && tell(&link.status(), &mut told) {
            std::thread::sleep(LOOK_EVERY);
            weapons.send_changes(&link);
            profiles.send_changes(&link);
        }
        let status = link.close();
        tell(&status, &mut told);
        let LinkStatus { shots, lines, bad_lines, .. } = status;
        note(format_args!("Logged {lines} lines, with {shots} shots. Bad lines left out: {bad_lines}."));
        status.failure.map_or(Ok(()), |cause| Err(Failure::failed(cause)))
    }
}

/// Prints the news after number `told`. Returns whether the log still takes lines.
fn tell(status: &LinkStatus, told: &mut u64) -> bool {
    for (number, words) in &status.news {
        if number > told {
            *told = *number;
            note(words);
        }
    }
    status.failure.is_none()
}

/// The files and folders of one kind whose saves are sent.
struct OfferedFiles<A> {
    places: Vec<PathBuf>,
    seen: BTreeMap<PathBuf, OfferedFile>,
    kind: PhantomData<A>,
}

#[derive(Default)]
struct OfferedFile {
    stamp: Option<FileStamp>,
    /// The files that it named when it was last read.
    parts: Vec<(PathBuf, Option<FileStamp>)>,
    /// Why it could not be read, and for how many looks.
    error: Option<(DiskError, u32)>,
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

impl OfferedFile {
    fn read<A: Tunable>(&mut self, path: &Path) -> Result<A, DiskError> {
        self.stamp = FileStamp::of(path);
        self.parts.iter_mut().for_each(|(part, stamp)| *stamp = FileStamp::of(part));
        let asset: A = disk::load_file(path)?;
        let known = |part: &PathBuf| self.parts.iter().find(|(own, _)| own == part).cloned();
        let parts = asset.parts(path.parent().unwrap_or(path)).into_iter();
        self.parts = parts.map(|part| known(&part).unwrap_or_else(|| (part.clone(), FileStamp::of(&part)))).collect();
        Ok(asset)
    }

    fn has_changed(&self, path: &Path) -> bool {
        FileStamp::of(path) != self.stamp || self.parts.iter().any(|(part, stamp)| FileStamp::of(part) != *stamp)
    }
}

impl<A: Tunable> OfferedFiles<A> {
    /// Also returns what the names hold now, each with its file's name.
    fn read(names: &[PathBuf]) -> Result<(Self, Vec<(String, A)>), Failure> {
        let (mut offered, mut assets) =
            (Self { places: Vec::new(), seen: BTreeMap::new(), kind: PhantomData }, Vec::new());
        for name in names {
            let copy = Path::new(A::FOLDER).join(name).with_added_extension("ron");
            match disk::locate_typed::<A>(name)? {
                AssetSource::File(path) => offered.places.push(path),
                // The project's copy is still the built-in, but may be edited at any time.
                AssetSource::BuiltIn(_) if copy.is_file() => offered.places.push(copy),
                AssetSource::BuiltIn(_) => assets.push((stem(name), disk::load(name)?)),
            }
        }
        for path in offered.files() {
            if !offered.seen.contains_key(&path) {
                if assets.iter().any(|(other, _)| *other == stem(&path)) {
                    let cause = "a game could not tell it from another of that name";
                    return Err(Failure::usage(format!("{}: {cause}", path.display())));
                }
                assets.push((stem(&path), offered.seen.entry(path.clone()).or_default().read(&path)?));
            }
        }
        Ok((offered, assets))
    }

    fn files(&self) -> Vec<PathBuf> {
        let files = |place: &PathBuf| if place.is_dir() { disk::files_if_any(place) } else { vec![place.clone()] };
        self.places.iter().flat_map(files).collect()
    }

    fn send_changes(&mut self, link: &LiveLink) {
        for path in self.files() {
            let file = self.seen.entry(path.clone()).or_default();
            if file.has_changed(&path) {
                let sent = file.read::<A>(&path).map(|asset| link.offer(&stem(&path), &asset));
                file.error = sent.err().map(|error| (error, 0));
            } else if let Some((error, looks)) = &mut file.error {
                *looks = looks.saturating_add(1);
                if *looks == LOOKS_BEFORE_REPORT {
                    note(format_args!("{error}\nGames keep what they were last sent."));
                }
            }
        }
    }
}
