//! Falloff as tables hold it: a start, an end and the damage that is left, or any number of pairs of a range and a damage.
//!
//! A weapon may have more points than its table has pairs. Those are told apart here, so that an import keeps them.

use hitlab_sim::assets::weapon::{Damage, Falloff, Point, Step};
use hitlab_sim::game::gun::damage_at_range;

use super::mapping::FalloffShape;
use super::slot::{FALLOFF, FieldSlot, SlotRole};

/// A range in meters and the damage there. The last of some steps has an endless range.
type RangePair = [f64; 2];

/// Which of a binding's columns hold the curve.
#[derive(Clone, Debug)]
pub(super) struct CurveColumns {
    pairs: Vec<PairColumns>,
    /// Whether they are [`FALLOFF`], whose numbers also say whether it is a line or a step.
    is_ends: bool,
}

#[derive(Clone, Copy, Debug, Default)]
struct PairColumns {
    range: Option<usize>,
    /// The range in the damage's heading.
    fixed_m: Option<f64>,
    /// `None` for base damage.
    damage: Option<usize>,
}

/// A column's cell in meters or HP, if it has one.
pub(super) type Numbers<'a> = &'a dyn Fn(usize) -> Option<f64>;

impl CurveColumns {
    /// From each column's field and fixed range. The error is a cause for users.
    pub fn of(columns: &[(&FieldSlot, Option<f64>)], shape: FalloffShape) -> Result<Option<Self>, String> {
        let find = |wanted: &dyn Fn(&FieldSlot) -> bool| columns.iter().position(|(slot, _)| wanted(slot));
        let [start, end, left] = FALLOFF.map(|path| find(&|slot| slot.path == path));
        let count = columns.iter().filter_map(|(slot, _)| slot.pair()).max().map_or(0, |last| last + 1);
        if start.or(end).or(left).is_some() {
            let pairs =
                [(start, None), (end, left)].map(|(range, damage)| PairColumns { range, damage, fixed_m: None });
            return match (count, left, start.or(end)) {
                (0, Some(_), Some(_)) => Ok(Some(Self { pairs: pairs.into(), is_ends: true })),
                (0, ..) => {
                    Err(format!("falloff needs a column for `{}`, and one for its start or its end", FALLOFF[2]))
                }
                _ => Err("falloff is mapped both as a start and an end, and as pairs; keep one of the two".to_owned()),
            };
        }
        let mut pairs = Vec::new();
        for pair in 0..count {
            let [range, damage] =
                [SlotRole::PairRange(pair), SlotRole::PairDamage(pair)].map(|role| find(&|slot| slot.role == role));
            let fixed_m = damage.or(find(&|slot| slot.path == "damage.base")).and_then(|at| columns[at].1);
            let (number, is_open) = (pair + 1, shape == FalloffShape::Steps && pair + 1 == count);
            match (range.is_some() || fixed_m.is_some() || is_open, damage) {
                (false, None) => {}
                (false, Some(_)) => return Err(format!("no column holds `falloff.{number}.range_m`")),
                (true, None) if pair > 0 && range.is_none() => {}
                (true, None) if pair > 0 => return Err(format!("no column holds `falloff.{number}.damage`")),
                (true, _) => pairs.push(PairColumns { range, fixed_m: fixed_m.filter(|_| range.is_none()), damage }),
            }
        }
        match pairs.first() {
            Some(first) if shape == FalloffShape::Steps && first.damage.is_some() => {
                Err("steps that hold up to their ranges need the first range to be that of base damage".to_owned())
            }
            Some(first) if pairs.iter().any(|pair| pair.fixed_m.is_some() != first.fixed_m.is_some()) => {
                Err("some of falloff's ranges are in columns and some in headings; keep one of the two".to_owned())
            }
            first => Ok(first.is_some().then(|| Self { pairs: pairs.clone(), is_ends: false })),
        }
    }

    /// Whether the mapping's shape says how to read it.
    pub fn has_pairs(&self) -> bool {
        !self.is_ends
    }

    /// What `damage` puts into each of the curve's columns, or `None` if no table can hold it. `like` is the row as it was.
    pub fn cells(&self, damage: &Damage, shape: FalloffShape, like: Numbers) -> Option<Vec<(usize, f64)>> {
        let (placed, _) = self.placed(damage, shape, like)?;
        let cells = self.pairs.iter().zip(placed).filter_map(|(columns, pair)| {
            let [range_m, damage] = pair?;
            Some([columns.range.zip(range_m.is_finite().then_some(range_m)), columns.damage.zip(Some(damage))])
        });
        Some(cells.flatten().flatten().collect())
    }

    /// The weapon's points that the table has no pair for.
    pub fn extra(&self, damage: &Damage, shape: FalloffShape, like: Numbers) -> Vec<RangePair> {
        self.placed(damage, shape, like).map(|(_, extra)| extra).unwrap_or_default()
    }

    fn placed(
        &self,
        damage: &Damage,
        shape: FalloffShape,
        like: Numbers,
    ) -> Option<(Vec<Option<RangePair>>, Vec<RangePair>)> {
        let mut own = pairs_of(damage, shape == FalloffShape::Steps && !self.is_ends);
        if self.pairs[0].fixed_m.is_some() {
            let before = if shape == FalloffShape::Steps { f64::next_down } else { std::convert::identity };
            own.retain(|[range_m, _]| range_m.is_finite() && self.pairs.iter().all(|it| it.fixed_m != Some(*range_m)));
            let at = |range_m: f64| [range_m, damage_at_range(damage, before(range_m).max(0.0))];
            return Some((self.pairs.iter().map(|pair| pair.fixed_m.map(at)).collect(), own));
        }
        let (room, anchors) = (self.pairs.len(), self.anchors(like));
        let anchored: Vec<usize> = (0..room).filter(|at| anchors[*at].is_some()).collect();
        let lacks_base = self.pairs[0].damage.is_none() && own.first().is_some_and(|first| first[1] != damage.base);
        match (&damage.falloff, &own[..]) {
            (Falloff::Exponential { .. }, _) => return None,
            (Falloff::Steps(_), [only]) if self.is_ends => own.push(*only),
            (_, [_]) if self.is_ends => own.insert(0, [0.0, damage.base]),
            _ if lacks_base && own.len() < room && anchored.first().is_none_or(|first| *first == 0) => {
                own.insert(0, [0.0, damage.base]);
            }
            _ => {}
        }
        let (own, extra) = nearest(own, &anchors);
        let places = if own.len() <= anchored.len() { anchored } else { (0..room).collect() };
        let mut placed = vec![None; room];
        places.into_iter().zip(own).for_each(|(at, pair)| placed[at] = Some(pair));
        Some((placed, extra))
    }

    /// The range of each pair that a row uses.
    fn anchors(&self, cells: Numbers) -> Vec<Option<f64>> {
        let anchor = |(at, pair): (usize, &PairColumns)| match pair.fixed_m.or_else(|| pair.range.and_then(cells)) {
            // Engines fill the pairs that a gun does not use with zeros.
            Some(0.0) if at > 0 => None,
            None if !self.is_ends => pair.damage.and_then(cells).map(|_| f64::INFINITY),
            range_m => range_m,
        };
        self.pairs.iter().enumerate().map(anchor).collect()
    }

    /// The falloff that a row's cells give, with `extra` among its points. The error is a column and a cause for users.
    pub fn falloff(
        &self,
        base: f64,
        shape: FalloffShape,
        cells: Numbers,
        extra: &[RangePair],
    ) -> Result<Falloff, (usize, String)> {
        let (mut pairs, shape) =
            if self.is_ends { self.ends(base, cells)? } else { (self.listed(base, shape, cells)?, shape) };
        let kept: Vec<RangePair> =
            extra.iter().filter(|it| pairs.iter().all(|pair| pair[0] != it[0])).copied().collect();
        for pair in kept {
            pairs.insert(pairs.partition_point(|other| other[0] < pair[0]), pair);
        }
        let step = |[from_m, damage]: RangePair| Step { from_m, damage };
        Ok(match (shape, &pairs[..]) {
            (_, []) => Falloff::Flat,
            (FalloffShape::Line, _) => {
                Falloff::Linear(pairs.iter().map(|&[at_m, damage]| Point { at_m, damage }).collect())
            }
            (FalloffShape::StepsFrom, _) => Falloff::Steps(pairs.into_iter().map(step).collect()),
            // The last range changes nothing, but is kept as a step so that it can be edited and exported.
            (FalloffShape::Steps, [.., last]) => {
                let next = pairs.iter().skip(1).chain([last]);
                let steps = pairs.iter().zip(next).map(|(pair, next)| step([pair[0], next[1]]));
                Falloff::Steps(steps.filter(|step| step.from_m.is_finite()).collect())
            }
        })
    }

    fn ends(&self, base: f64, cells: Numbers) -> Result<(Vec<RangePair>, FalloffShape), (usize, String)> {
        let columns = [self.pairs[0].range, self.pairs[1].range, self.pairs[1].damage];
        Ok(match columns.map(|column| column.and_then(cells)) {
            [None | Some(0.0), None | Some(0.0), _] => (Vec::new(), FalloffShape::Line),
            [_, _, None] => return Err((columns[2].unwrap_or(0), "falloff needs the damage that is left".to_owned())),
            [None | Some(0.0), Some(end_m), Some(left)] => (vec![[end_m, left]], FalloffShape::Line),
            [Some(start_m), Some(end_m), Some(left)] if end_m != start_m => {
                (vec![[start_m, base], [end_m, left]], FalloffShape::Line)
            }
            [Some(from_m), _, Some(left)] => (vec![[from_m, left]], FalloffShape::StepsFrom),
        })
    }

    fn listed(&self, base: f64, shape: FalloffShape, cells: Numbers) -> Result<Vec<RangePair>, (usize, String)> {
        let mut pairs: Vec<RangePair> = Vec::new();
        for (columns, range_m) in self.pairs.iter().zip(self.anchors(cells)) {
            let Some(range_m) = range_m else { continue };
            let (blamed, before) = (columns.range.or(columns.damage).unwrap_or(0), pairs.last().map(|pair| pair[0]));
            match columns.damage.map_or(Some(base), cells) {
                None if columns.fixed_m.is_some() => {}
                None => return Err((columns.damage.unwrap_or(blamed), "its range has no damage".to_owned())),
                // A gun without falloff often repeats its damage, and leaves the ranges out.
                Some(damage) if range_m.is_infinite() && damage == pairs.last().map_or(base, |pair| pair[1]) => {}
                Some(_) if range_m.is_infinite() && (shape != FalloffShape::Steps || pairs.is_empty()) => {
                    return Err((blamed, "its damage has no range".to_owned()));
                }
                Some(_) if before.is_some_and(|before| before >= range_m) => {
                    return Err((blamed, "each range must be greater than the one before it".to_owned()));
                }
                Some(_) if columns.damage.is_none() && columns.fixed_m == Some(0.0) => {}
                Some(damage) => pairs.push([range_m, damage]),
            }
        }
        Ok(pairs)
    }
}

/// A falloff's points, or with `up_to` each of its stretches as its end and its damage.
fn pairs_of(damage: &Damage, up_to: bool) -> Vec<RangePair> {
    let corners = damage.falloff.corners();
    if !up_to || !matches!(damage.falloff, Falloff::Steps(_)) {
        return corners;
    }
    let before = std::iter::once(damage.base).chain(corners.iter().map(|corner| corner[1]));
    let mut pairs: Vec<RangePair> = corners.iter().zip(before).map(|(corner, before)| [corner[0], before]).collect();
    let beyond = corners.last().zip(pairs.last()).filter(|(corner, pair)| corner[1] != pair[1]);
    let beyond = beyond.map(|(corner, _)| [f64::INFINITY, corner[1]]);
    pairs.extend(beyond);
    pairs
}

/// As many of `pairs` as there are `anchors`, and the rest. Those nearest the anchors are taken, then the last, then the first.
fn nearest(pairs: Vec<RangePair>, anchors: &[Option<f64>]) -> (Vec<RangePair>, Vec<RangePair>) {
    let gap = |anchor: f64, at: usize| if anchor == pairs[at][0] { 0.0 } else { (anchor - pairs[at][0]).abs() };
    let mut gaps: Vec<(f64, usize, usize)> = Vec::new();
    for (place, anchor) in anchors.iter().enumerate() {
        gaps.extend(anchor.iter().flat_map(|anchor| (0..pairs.len()).map(|at| (gap(*anchor, at), place, at))));
    }
    gaps.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut taken, mut served) = (vec![false; pairs.len()], vec![false; anchors.len()]);
    for (_, place, at) in gaps {
        if !taken[at] && !served[place] {
            (taken[at], served[place]) = (true, true);
        }
    }
    let mut room = served.iter().filter(|served| !**served).count();
    for at in pairs.len().checked_sub(1).into_iter().chain(0..pairs.len()) {
        if room > 0 && !std::mem::replace(&mut taken[at], true) {
            room -= 1;
        }
    }
    let mut taken = taken.into_iter();
    pairs.iter().partition(|_| taken.next() == Some(true))
}
