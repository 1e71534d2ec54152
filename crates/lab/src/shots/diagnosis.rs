//! What many shots show together: the totals, the fault that explains most of the error, and its size.

use std::collections::BTreeMap;

use hitlab_import::shot_log::Space;
use hitlab_sim::quantile::{median, percentile};

use super::position::middle_of;
use super::retrial::{PoseFault, Retrial, RetrialOutcome};
use super::timing::{OffsetsByAge, agree};

/// One teleport must not outweigh every other shot.
const HEAVIEST_ERROR_M: f64 = 0.5;
/// A fault in fewer than one shot in this many may be a few that were misread.
const RAREST: usize = 40;
const FEWEST_STRAYS: usize = 4;
/// An offset that is nearer to the usual one may be that one, misread.
const LEAST_STRAY_MS: f64 = 20.0;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Diagnosis {
    pub shots: usize,
    pub seen_hits: usize,
    pub confirmed: usize,
    pub phantom: usize,
    /// Shots whose own `seen` or `verdict` the geometry does not bear out.
    pub disputed: usize,
    pub error_m_max: Option<f32>,
    /// Lost hits. They sum to `seen_hits − confirmed`.
    pub causes: BTreeMap<PoseFault, usize>,
    /// Shots whose poses differ, lost or not. One with two faults counts under both.
    pub faults: BTreeMap<PoseFault, usize>,
    /// The fault behind most of the error. `None` if the poses are the same throughout.
    pub fault: Option<PoseFault>,
    /// Of the shots with a time offset or, if that is not among the faults, of the capped ones.
    pub offset: Option<Offset>,
    /// The usual cap that the log states for the shots with that fault, or for all.
    pub stated_cap_ms: Option<f64>,
    /// The cap that the shots' offsets show.
    pub observed_cap_ms: Option<f64>,
    /// The fixed offset in space, tested minus drawn, along the log's own axes.
    pub position_m: Option<[f64; 3]>,
    /// The usual turn of the shots whose facing is off.
    pub facing_deg: Option<f64>,
    /// Most pose mismatches are between standing and crouching.
    pub is_stance: bool,
    /// The age that 95% of the capped shots stay under.
    pub age_ms_p95: Option<f64>,
}

/// Positive if the server tested a later moment than the shooter saw.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Offset {
    pub median_ms: f64,
    /// The 10th and 90th percentiles.
    pub range_ms: [f64; 2],
    /// How many shots it is measured on.
    pub shots: usize,
    /// How far the server usually looked back: age less offset.
    pub rewound_ms: Option<f64>,
    /// The ms of offset for each ms of age, where ages vary.
    pub per_age: Option<f64>,
    /// It changes with age by more than it scatters.
    pub grows: bool,
    /// A few measured shots that share quite another offset: how many, and their median.
    pub strays: Option<(usize, f64)>,
}

impl Diagnosis {
    pub fn of<'a>(retrials: impl Iterator<Item = &'a Retrial> + Clone, space: Space) -> Self {
        let judged = retrials.clone().filter(|retrial| retrial.error_m.is_some());
        let mut all = Self { fault: heaviest(judged.flat_map(Retrial::faults)), ..Self::default() };
        for retrial in retrials.clone() {
            all.shots += 1;
            all.seen_hits += usize::from(retrial.seen.is_some());
            all.disputed += usize::from(retrial.disputed);
            match retrial.outcome() {
                RetrialOutcome::Confirmed(_) => all.confirmed += 1,
                RetrialOutcome::Lost(fault) => *all.causes.entry(fault).or_default() += 1,
                RetrialOutcome::Phantom(_) => all.phantom += 1,
                RetrialOutcome::Missed => {}
            }
            retrial.faults().for_each(|(fault, _)| *all.faults.entry(fault).or_default() += 1);
        }
        all.error_m_max = retrials.clone().filter_map(|retrial| retrial.error_m).reduce(f32::max);
        let having = |fault: Option<PoseFault>| {
            retrials.clone().filter(move |retrial| fault.is_none_or(|fault| retrial.has(fault)))
        };
        let changes = |fault| having(Some(fault)).filter_map(|retrial| retrial.change);
        // Beside any other fault, one of time is still measured.
        let timed = [PoseFault::TimeOffset, PoseFault::Cap].into_iter().find(|fault| all.lists(*fault));
        let faulty = having(timed.or(all.fault));
        all.stated_cap_ms = median(faulty.clone().filter_map(|retrial| retrial.stated_cap_ms));
        all.observed_cap_ms = median(having(Some(PoseFault::Cap)).filter_map(|retrial| retrial.observed_cap_ms));
        all.age_ms_p95 = percentile(having(Some(PoseFault::Cap)).filter_map(|retrial| retrial.age_ms), 95);
        all.offset = Offset::of(faulty).filter(|_| timed.is_some());
        all.position_m = middle_of(retrials.clone().filter_map(|retrial| retrial.position_m))
            .map(|offset| space.along_own_axes(offset));
        all.facing_deg = median(changes(PoseFault::Facing).map(|change| change.turn.abs().to_degrees()));
        let stances = changes(PoseFault::PoseMismatch).filter(|change| change.changes_stance()).count();
        all.is_stance = 2 * stances > changes(PoseFault::PoseMismatch).count();
        all
    }

    /// The other faults that are in too many shots to be misreadings.
    pub fn lesser(&self) -> impl Iterator<Item = PoseFault> {
        let counted =
            self.faults.iter().filter(|(fault, count)| Some(**fault) != self.fault && RAREST * **count >= self.shots);
        counted.map(|(fault, _)| *fault)
    }

    /// Whether it is the main fault or a lesser one.
    pub fn lists(&self, fault: PoseFault) -> bool {
        self.fault == Some(fault) || self.lesser().any(|lesser| lesser == fault)
    }

    /// The cap that acts.
    pub fn cap_ms(&self) -> Option<f64> {
        self.observed_cap_ms.or(self.stated_cap_ms)
    }

    /// Whether shots were judged, and none shows a fault. A log that proves nothing is not clean.
    pub fn is_clean(&self) -> bool {
        self.fault.is_none() && self.error_m_max.is_some()
    }

    /// The share of seen hits that are confirmed.
    pub fn rate(&self) -> Option<f64> {
        (self.seen_hits > 0).then(|| self.confirmed as f64 / self.seen_hits as f64)
    }

    /// The name used in JSON.
    pub fn name(&self) -> &'static str {
        self.fault.map_or("clean", PoseFault::name)
    }
}

impl Offset {
    fn of<'a>(retrials: impl Iterator<Item = &'a Retrial> + Clone) -> Option<Self> {
        let offsets = retrials.clone().filter_map(|retrial| retrial.offset_ms);
        let by_age = OffsetsByAge::of(retrials.clone());
        let (median_ms, shots, grows) = (median(offsets.clone())?, offsets.clone().count(), by_age.grows());
        let range_ms = [percentile(offsets.clone(), 10)?, percentile(offsets.clone(), 90)?];
        // A target that turns about can make an offset read as twice as large, or as its opposite.
        let near_ms = LEAST_STRAY_MS.max(2.5 * median_ms.abs()).max(3.0 * (range_ms[1] - range_ms[0]));
        let far = offsets.filter(|offset_ms| (offset_ms - median_ms).abs() > near_ms);
        let strays = median(far.clone()).map(|usual_ms| (far.filter(|ms| agree(*ms, usual_ms)).count(), usual_ms));
        Some(Self {
            per_age: by_age.slope(),
            grows,
            strays: strays.filter(|(count, _)| !grows && *count >= FEWEST_STRAYS.max(shots / RAREST)),
            median_ms,
            range_ms,
            shots,
            rewound_ms: median(retrials.filter_map(|retrial| Some(retrial.age_ms? - retrial.offset_ms?))),
        })
    }
}

/// The fault with the most error to its name. Unclear shots count only if no other has a fault.
fn heaviest(faults: impl Iterator<Item = (PoseFault, f64)>) -> Option<PoseFault> {
    let mut weights = BTreeMap::<PoseFault, f64>::new();
    for (fault, error_m) in faults {
        *weights.entry(fault).or_default() += error_m.min(HEAVIEST_ERROR_M);
    }
    let rank = |(fault, weight): &(PoseFault, f64)| if *fault == PoseFault::Unclear { -1.0 } else { *weight };
    weights.into_iter().max_by(|a, b| rank(a).total_cmp(&rank(b))).map(|(fault, _)| fault)
}

/// Shots fired while the target turned take the fault that the measured shots of their row show.
pub fn settle_unclear(retrials: &mut [Retrial], row: &[usize]) {
    let measured = row.iter().map(|index| &retrials[*index]).filter(|retrial| retrial.error_m.is_some());
    // The cap, a facing and a position offset each show in a shot by itself, so they are never passed on.
    let passes_on =
        |fault: &PoseFault| matches!(fault, PoseFault::TimeOffset | PoseFault::PoseMismatch | PoseFault::Unclear);
    let usual = heaviest(measured.flat_map(Retrial::faults).filter(|(fault, _)| passes_on(fault)));
    for index in row {
        let retrial = &mut retrials[*index];
        if retrial.fault == Some(PoseFault::Unclear) && usual != retrial.fault {
            (retrial.fault, retrial.fault_is_assumed) = (usual, true);
        }
    }
}
