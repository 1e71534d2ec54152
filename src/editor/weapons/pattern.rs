//! Edits of a recoil pattern. The file holds the kick after each bullet; the user handles where the bullets land.

use glam::DVec2;
use hitlab_sim::assets::weapon::{Kick, Recoil};

/// The largest kick that a file may hold.
const LIMIT_DEG: f64 = 45.0;

/// Where each bullet lands, from the first, at zero, to the one after the last kick.
pub fn bullets(recoil: &Recoil) -> Vec<DVec2> {
    let later = recoil.pattern.iter().scan(DVec2::ZERO, |sum, kick| {
        *sum += DVec2::new(kick.yaw_deg.into(), kick.pitch_deg.into());
        Some(*sum)
    });
    std::iter::once(DVec2::ZERO).chain(later).collect()
}

fn aim(kick: &mut Kick, from: DVec2, to: DVec2) {
    // Adding zero keeps a −0 out of the file.
    let tidy = |degrees: f64| ((degrees.clamp(-LIMIT_DEG, LIMIT_DEG) * 1000.0).round() / 1000.0 + 0.0) as f32;
    (kick.yaw_deg, kick.pitch_deg) = (tidy(to.x - from.x), tidy(to.y - from.y));
}

/// Moves any bullet but the first. Those after it stay where they are, unless they are to `follow`.
pub fn move_bullet(recoil: &mut Recoil, bullet: usize, to: DVec2, follow: bool) {
    let bullets = bullets(recoil);
    if (1..bullets.len()).contains(&bullet) {
        aim(&mut recoil.pattern[bullet - 1], bullets[bullet - 1], to);
        if let Some(next) = recoil.pattern.get_mut(bullet).filter(|_| !follow) {
            aim(next, to, bullets[bullet + 1]);
        }
    }
}

/// Adds a bullet after the one at `after`, as random as its neighbor. The others stay where they are.
pub fn insert_bullet(recoil: &mut Recoil, after: usize, at: DVec2) {
    let after = after.min(recoil.pattern.len());
    let neighbor = recoil.pattern.get(after).or(recoil.pattern.last()).copied().unwrap_or_default();
    recoil.pattern.insert(after, Kick { yaw_deg: 0.0, pitch_deg: 0.0, ..neighbor });
    move_bullet(recoil, after + 1, at, false);
    recoil.loop_from = recoil.loop_from.map(|bullet| bullet + u32::from(bullet as usize > after + 1));
}

/// Removes any bullet but the first. The others stay where they are.
pub fn remove_bullet(recoil: &mut Recoil, bullet: usize) {
    let bullets = bullets(recoil);
    if (1..bullets.len()).contains(&bullet) {
        recoil.pattern.remove(bullet.min(recoil.pattern.len() - 1));
        if let Some(&next) = bullets.get(bullet + 1) {
            aim(&mut recoil.pattern[bullet - 1], bullets[bullet - 1], next);
        }
        let kicks = recoil.pattern.len() as u32;
        let moved = recoil.loop_from.map(|from| (from - u32::from(from as usize > bullet + 1)).min(kicks));
        recoil.loop_from = moved.filter(|&from| from > 0);
    }
}

/// Replaces the pattern with one that puts its bullets at `path`, each as random as `like`.
pub fn trace(recoil: &mut Recoil, path: &[DVec2], like: Kick) {
    recoil.loop_from = None;
    recoil.pattern = vec![like; path.len().saturating_sub(1)];
    recoil.pattern.iter_mut().zip(path.windows(2)).for_each(|(kick, pair)| aim(kick, pair[0], pair[1]));
}
