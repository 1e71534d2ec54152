//! What many shots show together: the totals, the fault that explains most of the error, and its size.

use std::collections::BTreeMap;

use hitlab_sim::quantile::{median, percentile};

use super::retrial::{PoseFault, Retrial, RetrialOutcome};

/// One teleport must not outweigh every other shot.
const HEAVIEST_ERROR_M: f32 = 0.5;
/// A server that looks back no further than this does not rewind: its newest tick is about that old.
pub(super) const NO_REWIND_MS: f64 = 25.0;
const FEWEST_FOR_A_CAP: usize = 12;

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
    /// Shots whose poses differ, lost or not.
    pub faults: BTreeMap<PoseFault, usize>,
    /// The fault behind most of the error. `None` if the poses are the same throughout.
    pub fault: Option<PoseFault>,
    /// Of the shots with that fault, if it is one of time.
    pub offset: Option<Offset>,
    /// The usual cap of the shots with that fault, or of all.
    pub cap_ms: Option<f64>,
    pub cap_is_inferred: bool,
    /// The age that 95% of those shots stay under.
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
}

impl Diagnosis {
    pub fn of<'a>(retrials: impl Iterator<Item = &'a Retrial> + Clone) -> Self {
        let mut all = Self { fault: heaviest(retrials.clone()), ..Self::default() };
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
            retrial.fault.into_iter().for_each(|fault| *all.faults.entry(fault).or_default() += 1);
        }
        all.error_m_max = retrials.clone().filter_map(|retrial| retrial.error_m).reduce(f32::max);
        let main = all.fault;
        let faulty = retrials.filter(|retrial| main.is_none() || retrial.fault == main);
        all.cap_ms = median(faulty.clone().filter_map(|retrial| retrial.cap_ms));
        all.cap_is_inferred = faulty.clone().any(|retrial| retrial.cap_is_inferred);
        all.age_ms_p95 = percentile(faulty.clone().filter_map(|retrial| retrial.age_ms), 95);
        all.offset = Offset::of(faulty).filter(|_| matches!(main, Some(PoseFault::TimeOffset | PoseFault::Cap)));
        all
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
        Some(Self {
            median_ms: median(offsets.clone())?,
            range_ms: [percentile(offsets.clone(), 10)?, percentile(offsets.clone(), 90)?],
            shots: offsets.count(),
            rewound_ms: median(retrials.filter_map(|retrial| Some(retrial.age_ms? - retrial.offset_ms?))),
        })
    }
}

/// The fault with the most error to its name. Unclear shots count only if no other has a fault.
fn heaviest<'a>(retrials: impl Iterator<Item = &'a Retrial>) -> Option<PoseFault> {
    let mut weights = BTreeMap::<PoseFault, f32>::new();
    for (fault, error_m) in retrials.filter_map(|retrial| retrial.fault.zip(retrial.error_m)) {
        *weights.entry(fault).or_default() += error_m.min(HEAVIEST_ERROR_M);
    }
    let rank = |(fault, weight): &(PoseFault, f32)| if *fault == PoseFault::Unclear { -1.0 } else { *weight };
    weights.into_iter().max_by(|a, b| rank(a).total_cmp(&rank(b))).map(|(fault, _)| fault)
}

/// Shots fired while the target turned take the fault that the measured shots of their row show.
pub fn settle_unclear(retrials: &mut [Retrial], row: &[usize]) {
    let measured = row.iter().map(|index| &retrials[*index]);
    // Whether a shot is past the cap shows in its own age, so that fault is never passed on.
    let usual = heaviest(measured.filter(|retrial| retrial.fault != Some(PoseFault::Cap)));
    for index in row {
        let retrial = &mut retrials[*index];
        if retrial.fault == Some(PoseFault::Unclear) && usual != retrial.fault {
            (retrial.fault, retrial.fault_is_assumed) = (usual, true);
        }
    }
}

/// Where the log states no cap, looks for one: an age up to which there is no offset, and past which the offset grows
/// as the age does. Shots of one age cannot show that.
pub fn find_cap(retrials: &mut [Retrial]) {
    let unstated =
        retrials.iter().filter(|retrial| retrial.cap_ms.is_none() && retrial.fault != Some(PoseFault::PoseMismatch));
    let points: Vec<(f64, f64)> = unstated.filter_map(|retrial| retrial.age_ms.zip(retrial.offset_ms)).collect();
    let late: Vec<f64> = points.iter().filter(|(_, offset)| *offset > 2.0).map(|(age, offset)| age - offset).collect();
    let (enough, usual) = (late.len() >= FEWEST_FOR_A_CAP, median(points.iter().map(|(_, offset)| *offset)));
    let Some((cap_ms, usual_ms)) = median(late).filter(|cap_ms| enough && *cap_ms > NO_REWIND_MS).zip(usual) else {
        return;
    };
    let misfit = |expected: &dyn Fn(f64) -> f64| {
        points.iter().map(|(age, offset)| (offset - expected(*age)).abs().min(50.0)).sum::<f64>() / points.len() as f64
    };
    let (as_cap, as_constant) = (misfit(&|age| (age - cap_ms).max(0.0)), misfit(&|_| usual_ms));
    if as_constant > 0.5 && as_cap < 0.35 * as_constant {
        for retrial in retrials.iter_mut().filter(|retrial| retrial.cap_ms.is_none()) {
            retrial.hold_against(cap_ms);
            retrial.cap_is_inferred = true;
        }
    }
}
