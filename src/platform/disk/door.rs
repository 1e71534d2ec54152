//! The one door to the disk: whether a path may be written, decided before the work that fills it.
//!
//! An input is never replaced. Hitlab's own earlier output is replaced unasked, and anything else only with consent.

use std::path::{Path, PathBuf};

use hitlab_import::text::Decoded;
use hitlab_schema::Asset;
use hitlab_schema::document::patch;

use super::saving::{Access, Destination, Replacement};
use super::{DiskError, FileStamp, GrowingFile, OutputKind, command, read_decoded};

/// Whether files that hold someone's work may be replaced.
#[derive(Clone, Copy)]
pub enum Consent {
    Given,
    /// Puts the question about these files, and returns the answer.
    Ask(fn(&[PathBuf]) -> bool),
}

/// The writes of one command, or of one action in the editor.
#[derive(Clone)]
pub struct DiskDoor {
    consent: Consent,
    /// Besides the files that the running command has read.
    inputs: Vec<PathBuf>,
    /// The files that the user has given up.
    agreed: Vec<PathBuf>,
    claimed: Vec<Destination>,
}

/// The right to write one file, once.
pub struct OutputClaim {
    destination: Destination,
    kind: OutputKind,
    /// The file is an input, and gets a newer state of itself.
    in_place: bool,
    /// What was there when it was judged to hold no work. `None` if the user has given it up.
    judged: Option<Option<FileStamp>>,
}

impl DiskDoor {
    /// Its inputs are all the files that the command reads.
    pub fn of_command(consent: Consent) -> Self {
        Self { consent, inputs: Vec::new(), agreed: Vec::new(), claimed: Vec::new() }
    }

    /// For paths that a dialog has asked about. `inputs` are the files that the content came from.
    pub fn of_editor(inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let inputs = inputs.into_iter().map(|input| input.as_ref().to_owned()).collect();
        Self { inputs, ..Self::of_command(Consent::Given) }
    }

    /// Claims `path` for new content. Call it once the inputs are read and before the work starts.
    pub fn claim(&mut self, path: &Path, kind: OutputKind) -> Result<OutputClaim, DiskError> {
        self.decide(path, kind, false)
    }

    /// As [`Self::claim`], for a newer state of what the input `source` holds: `path` may be that file.
    pub fn revise(&mut self, source: &Path, path: &Path, kind: OutputKind) -> Result<OutputClaim, DiskError> {
        self.decide(path, kind, Destination::of(path)?.is(source))
    }

    /// Claims a file that the user asked to have edited, or that Hitlab keeps for itself. Nothing more is asked.
    pub fn edit(&mut self, path: &Path) -> Result<OutputClaim, DiskError> {
        self.agreed.push(path.to_owned());
        self.decide(path, OutputKind::Work, true)
    }

    /// Puts one question about all of these files that exist, so that later claims on them need none.
    pub fn ask(&mut self, files: &[PathBuf]) -> Result<(), DiskError> {
        let at_risk: Vec<PathBuf> =
            files.iter().filter(|file| file.is_file() && !self.agreed.contains(file)).cloned().collect();
        match self.consent {
            Consent::Ask(agrees) if !at_risk.is_empty() && !agrees(&at_risk) => Err(DiskError::NotAgreed),
            _ => {
                self.agreed.extend(at_risk);
                Ok(())
            }
        }
    }

    fn decide(&mut self, path: &Path, kind: OutputKind, in_place: bool) -> Result<OutputClaim, DiskError> {
        let destination = Destination::of(path)?;
        if !in_place {
            refuse_inputs(&destination, &self.inputs)?;
            refuse_inputs(&destination, &command::inputs())?;
        }
        if self.claimed.iter().any(|other| destination.is(&other.file)) {
            return Err(DiskError::WrittenTwice(path.to_owned()));
        }
        destination.check_writable()?;
        let stamp = FileStamp::of(&destination.file);
        if !matches!(self.consent, Consent::Given) && !kind.may_replace(&destination.file) {
            // The question is about the file that would be lost, however the path was spelled.
            self.ask(&[if path.is_file() { path.to_owned() } else { destination.file.clone() }])?;
        }
        let is_given_up = matches!(self.consent, Consent::Given) || self.agreed.iter().any(|file| destination.is(file));
        self.claimed.push(destination.clone());
        Ok(OutputClaim { destination, kind, in_place, judged: (!is_given_up).then_some(stamp) })
    }
}

/// For an output that is read before it is claimed: fails if it is an input already, which reading it would hide.
pub fn ensure_no_input(path: &Path, inputs: &[PathBuf]) -> Result<(), DiskError> {
    refuse_inputs(&Destination::of(path)?, &[inputs, &command::inputs()].concat())
}

fn refuse_inputs(destination: &Destination, inputs: &[PathBuf]) -> Result<(), DiskError> {
    match inputs.iter().find(|input| destination.is(input)) {
        Some(input) => Err(DiskError::IsInput { path: destination.typed.clone(), input: input.clone() }),
        None => Ok(()),
    }
}

impl OutputClaim {
    /// As it was given.
    pub fn path(&self) -> &Path {
        &self.destination.typed
    }

    pub fn save(self, bytes: impl AsRef<[u8]>) -> Result<(), DiskError> {
        let mut writing = self.begin()?;
        writing.write(bytes)?;
        writing.finish()
    }

    /// In a file that is already there only what differs changes; one that holds another kind of asset is refused.
    pub fn save_asset<A: Asset>(mut self, asset: &A) -> Result<(), DiskError> {
        self.recheck()?;
        self.in_place = true;
        let is_there = self.destination.file.is_file();
        let Decoded { text, encoding } =
            if is_there { read_decoded(self.path(), A::MAX_BYTES)? } else { Decoded::default() };
        if text.trim().is_empty() {
            return self.save(encoding.encode(&asset.to_text()));
        }
        let patched = patch(&text, asset).map_err(|error| error.in_file(self.path().display()))?;
        if patched == text { Ok(()) } else { self.save(encoding.encode(&patched)) }
    }

    /// For content that comes a piece at a time.
    pub fn begin(self) -> Result<Writing, DiskError> {
        let access = if matches!(self.kind, OutputKind::Invite | OutputKind::HubInvite | OutputKind::Secret) {
            Access::Owner
        } else {
            Access::Usual
        };
        Ok(Writing { replacement: Replacement::begin(&self.destination, access)?, claim: self })
    }

    /// For lines that must each reach the file at once. An earlier output of this kind keeps its lines.
    pub fn grow(self) -> Result<GrowingFile, DiskError> {
        self.recheck()?;
        let file = &self.destination.file;
        GrowingFile::open(file, self.kind.may_replace(file)).map_err(DiskError::of("write", self.path()))
    }

    /// During a long run the command may have read the file after all, or someone may have put work there.
    fn recheck(&self) -> Result<(), DiskError> {
        let file = &self.destination.file;
        if !self.in_place {
            refuse_inputs(&self.destination, &command::inputs())?;
        }
        match self.judged {
            Some(stamp) if stamp != FileStamp::of(file) && !self.kind.may_replace(file) => {
                Err(DiskError::ChangedMeanwhile(self.path().to_owned()))
            }
            _ => Ok(()),
        }
    }
}

/// A file's next content, which takes its place in one step on [`Self::finish`] and is gone if dropped before.
pub struct Writing {
    claim: OutputClaim,
    replacement: Replacement,
}

impl Writing {
    pub fn write(&mut self, bytes: impl AsRef<[u8]>) -> Result<(), DiskError> {
        self.replacement.write(bytes.as_ref()).map_err(DiskError::of("save", self.claim.path()))
    }

    pub fn finish(self) -> Result<(), DiskError> {
        self.claim.recheck()?;
        self.replacement.finish().map_err(DiskError::of("save", self.claim.path()))
    }
}

/// Writes a file that is the editor's to write: its settings, a journal, or the file of a document that is being saved.
pub fn save_own(path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> Result<(), DiskError> {
    DiskDoor::of_command(Consent::Given).edit(path.as_ref())?.save(bytes)
}

/// Writes a new file that only its owner can read. One that is there already is never replaced.
pub fn save_secret(path: &Path, bytes: impl AsRef<[u8]>) -> Result<(), DiskError> {
    DiskDoor::of_command(Consent::Ask(|_| false)).claim(path, OutputKind::Secret)?.save(bytes)
}

/// Replaces a file whose content the caller has found to be kept elsewhere, unless it has changed since `seen`.
pub fn save_if_unchanged(path: &Path, seen: Option<FileStamp>, bytes: &[u8]) -> Result<(), DiskError> {
    let mut writing = DiskDoor::of_command(Consent::Given).edit(path)?.begin()?;
    writing.write(bytes)?;
    if FileStamp::of(path) == seen { writing.finish() } else { Err(DiskError::ChangedMeanwhile(path.to_owned())) }
}

/// Writes an export to a path that a dialog has asked about, unless that is one of the `inputs` that it came from.
pub fn export(path: &Path, inputs: &[PathBuf], bytes: impl AsRef<[u8]>) -> Result<(), DiskError> {
    DiskDoor::of_editor(inputs).claim(path, OutputKind::Work)?.save(bytes)
}
