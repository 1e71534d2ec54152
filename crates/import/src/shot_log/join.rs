//! Joins the client's and the server's half of each shot by their `id`, from any logs and in any order.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec3;

use super::log::{LoggedHitbox, LoggedPose, LoggedShot, StatedHit, Unmatched};

/// One object of a log, other than a header.
#[derive(Clone)]
pub enum LogEntry {
    Whole(LoggedShot),
    /// `stands_alone` if it has an empty `tested`, which without a partner means that the server never judged it.
    Client {
        id: String,
        shot: LoggedShot,
        stands_alone: bool,
    },
    Server {
        id: String,
        half: ServerHalf,
    },
    Pose(LoggedPose),
}

#[derive(Clone)]
pub struct ServerHalf {
    pub row: Option<String>,
    pub trial: Option<String>,
    pub shooter: Option<String>,
    pub target: Option<String>,
    pub server_ms: Option<f64>,
    pub max_rewind_ms: Option<f64>,
    /// Its positions are relative to this.
    pub base: DVec3,
    pub verdict: Option<StatedHit>,
    pub cause: Option<String>,
    pub tested: Vec<LoggedHitbox>,
    pub live: Vec<LoggedHitbox>,
}

impl LogEntry {
    /// Whether it is a whole shot or the half that leads one, so that each shot counts once.
    pub fn opens_a_shot(&self) -> bool {
        matches!(self, Self::Whole(_) | Self::Client { .. })
    }
}

/// The shots in the order of their client halves, and the poses.
pub fn joined(entries: Vec<LogEntry>) -> (Vec<LoggedShot>, Vec<Arc<LoggedPose>>, Unmatched) {
    let mut poses = Vec::new();
    let (mut sides, mut shots) = (BTreeMap::<String, (usize, Vec<ServerHalf>)>::new(), Vec::new());
    for entry in entries {
        match entry {
            LogEntry::Pose(pose) => poses.push(Arc::new(pose)),
            LogEntry::Whole(shot) => shots.push((None, shot, true)),
            LogEntry::Server { id, half } => sides.entry(id).or_default().1.push(half),
            LogEntry::Client { id, shot, stands_alone } => {
                sides.entry(id.clone()).or_default().0 += 1;
                shots.push((Some(id), shot, stands_alone));
            }
        }
    }
    let mut unmatched = Unmatched::default();
    let complete = |(id, shot, stands_alone): (Option<String>, LoggedShot, bool)| {
        let Some((clients, servers)) = id.and_then(|id| sides.get_mut(&id)) else { return Some(shot) };
        match (*clients, servers.len()) {
            (1, 1) => servers.pop().map(|half| half.complete(shot)),
            (_, 0) if stands_alone => Some(shot),
            _ => {
                unmatched.client += 1;
                None
            }
        }
    };
    let shots = shots.into_iter().filter_map(complete).collect();
    for (clients, servers) in sides.values() {
        unmatched.server += servers.len();
        unmatched.repeated_ids += usize::from(*clients > 1 || servers.len() > 1);
    }
    (shots, poses, unmatched)
}

impl ServerHalf {
    pub fn complete(self, shot: LoggedShot) -> LoggedShot {
        let shift = self.base - shot.base;
        let rebased = |parts: Vec<LoggedHitbox>| parts.into_iter().map(|part| part.moved(shift)).collect();
        LoggedShot {
            row: shot.row.or(self.row),
            trial: shot.trial.or(self.trial),
            shooter: shot.shooter.or(self.shooter),
            target: shot.target.or(self.target),
            server_ms: self.server_ms.or(shot.server_ms),
            max_rewind_ms: self.max_rewind_ms.or(shot.max_rewind_ms),
            verdict: self.verdict.or(shot.verdict),
            cause: self.cause.or(shot.cause),
            tested: rebased(self.tested),
            live: rebased(self.live),
            ..shot
        }
    }
}
