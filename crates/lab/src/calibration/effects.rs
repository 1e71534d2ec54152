//! What each stage does to each row, and which stages do the same.

/// Two effects that differ by less than this share are one, however little noise there is.
const ALIKE: f64 = 0.05;
/// A difference counts from this many standard errors.
const CLEAR: f64 = 1.5;
/// An effect must stand out further than that, or noise would decide which others it is like.
const VISIBLE: f64 = 3.0;

/// What moving one stage through its whole range does.
pub struct StageEffect {
    /// By row.
    pub changes: Vec<f64>,
    /// The standard error of each.
    pub noise: f64,
}

/// Stages go by their index.
#[derive(Default)]
pub struct Separation {
    /// Each set holds stages of which one can stand in for the others.
    pub alike: Vec<Vec<usize>>,
    pub unseen: Vec<usize>,
    /// How many independent effects there are.
    pub rank: usize,
}

/// Sorts the stages, and gives those that are alike exactly the same shape, so that a fit cannot feed on their noise.
pub fn separate(effects: &mut [StageEffect]) -> Separation {
    let mut by_size: Vec<usize> = (0..effects.len()).collect();
    by_size.sort_by(|a, b| size(&effects[*b].changes).total_cmp(&size(&effects[*a].changes)));
    // Each family is led by its largest effect. The basis spans the leaders.
    let (mut families, mut basis) = (Vec::<Vec<usize>>::new(), Vec::<Vec<f64>>::new());
    let (mut mixtures, mut unseen) = (Vec::new(), Vec::new());
    for stage in by_size {
        let (own, noise) = (effects[stage].changes.clone(), effects[stage].noise);
        let tolerance = (CLEAR * noise).max(ALIKE * size(&own));
        let rests = families.iter().map(|family| without(&own, &effects[family[0]].changes));
        let nearest = rests.enumerate().min_by(|(_, a), (_, b)| size(a).total_cmp(&size(b)));
        let novel = basis.iter().fold(own.clone(), |rest, known| without(&rest, known));
        let dropped = if size(&own) <= VISIBLE * noise {
            unseen.push(stage);
            own
        } else if let Some((family, rest)) = nearest.filter(|(_, rest)| size(rest) <= tolerance) {
            families[family].push(stage);
            rest
        } else if size(&novel) <= tolerance {
            mixtures.push(families.iter().map(|family| family[0]).chain([stage]).collect());
            novel
        } else {
            families.push(vec![stage]);
            basis.push(novel);
            continue;
        };
        effects[stage].changes.iter_mut().zip(dropped).for_each(|(change, dropped)| *change -= dropped);
    }
    let mut alike: Vec<Vec<usize>> = families.into_iter().filter(|family| family.len() > 1).chain(mixtures).collect();
    alike.iter_mut().chain([&mut unseen]).for_each(|stages| stages.sort_unstable());
    Separation { alike, unseen, rank: basis.len() }
}

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The root of the mean square.
pub fn size(values: &[f64]) -> f64 {
    (dot(values, values) / values.len() as f64).sqrt()
}

/// What is left of `values` once the best multiple of `other` is taken off.
fn without(values: &[f64], other: &[f64]) -> Vec<f64> {
    let times = dot(values, other) / dot(other, other);
    values.iter().zip(other).map(|(value, other)| value - times * other).collect()
}
