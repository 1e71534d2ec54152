//! A room's part in a playtest: it joins each guest's half of a shot to the server's, and probes their connection.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::sync::mpsc::{SyncSender, TrySendError};

use hitlab_sim::game::body::{BodyKey, WorldState};
use hitlab_sim::game::rules::Rules;
use hitlab_sim::game::shot::ShotId;
use hitlab_sim::judge::record::{Seen, ShotRecord};
use hitlab_sim::replay::file;
use hitlab_sim::time::{Instant, Span, ms};

use super::entry::{PlaytestEntry, PlaytestEvent, PlaytestShot, Playtester};
use super::probes::PingProbes;
use crate::lobby::Member;
use crate::talk::GameSeat;
use crate::transport::{NetPath, PlayerKey};

/// Whoever comes after so many is not recorded.
const MOST_PLAYTESTERS: usize = 256;
/// A shot that has no verdict by then never reached the server.
const VERDICT_WITHIN: Span = ms(5000);
/// Of one player's shots. The fastest gun fires this many within that time.
const MOST_WAITING: usize = 500;
/// Of one half of a shot, as it is sent. An honest one has one or two poses.
const LONGEST_HALF: usize = 64 << 10;

/// Takes the entries. The recording ends when its receiver is dropped.
pub type PlaytestSink = SyncSender<PlaytestEntry>;

pub struct Collector {
    sink: PlaytestSink,
    players: BTreeMap<PlayerKey, FollowedPlayer>,
    /// The room's number for the game, which comes round again, and how many there have been.
    game: (u8, u64),
    dropped: u64,
}

struct FollowedPlayer {
    player: Playtester,
    probes: PingProbes,
    /// With when each came.
    unjudged: VecDeque<(Instant, Seen)>,
}

/// A client's half of a shot as it is sent, with the bodies that it hit and the one that it came nearest to.
pub fn own_half(seen: &Seen) -> Vec<u8> {
    let mut record = ShotRecord { seen: Some(seen.clone()), ..ShotRecord::new(seen.id) };
    let target = record.target();
    if let Some(Seen { outcome, .. }) = &mut record.seen {
        let matters = |key: BodyKey| Some(key) == target || seen.outcome.hits.iter().any(|hit| hit.body == key);
        outcome.bodies.retain(|body| matters(body.key));
    }
    file::write_shot(&record)
}

impl Collector {
    pub fn new(sink: PlaytestSink, game: u8) -> Self {
        Self { sink, players: BTreeMap::new(), game: (game, 1), dropped: 0 }
    }

    /// The number of a probe to send to this member now, unless they are not recorded.
    pub fn probe(&mut self, now: Instant, member: &Member) -> Option<u32> {
        Some(self.follow(member)?.probes.send(now))
    }

    pub fn echo(&mut self, now: Instant, member: &Member, number: u32) {
        self.follow(member).into_iter().for_each(|followed| followed.probes.echo(now, number));
    }

    pub fn forget_unanswered(&mut self, key: PlayerKey) {
        self.players.get_mut(&key).into_iter().for_each(|followed| followed.probes.forget_unanswered());
    }

    /// Only what the member can know is taken: their own half of a shot from their own seat.
    pub fn add_half(&mut self, now: Instant, member: &Member, seat: GameSeat, half: &[u8]) {
        self.enter_game(seat.game);
        let seen =
            Some(half).filter(|half| half.len() <= LONGEST_HALF).and_then(|half| file::read_shot(half).ok()?.seen);
        if let Some((seen, followed)) = seen.filter(|seen| seen.id.player == seat.player).zip(self.follow(member))
            && followed.unjudged.len() < MOST_WAITING
        {
            followed.unjudged.push_back((now, seen));
        }
    }

    /// Hands over what is complete. Returns whether anyone still takes it.
    pub fn advance<'a>(
        &mut self,
        now: Instant,
        (game, rules): (u8, &Arc<Rules>),
        judged: impl Fn(ShotId) -> Option<&'a Arc<ShotRecord>>,
        ticks: &VecDeque<WorldState>,
    ) -> bool {
        self.enter_game(game);
        for FollowedPlayer { player, probes, unjudged } in self.players.values_mut() {
            let mut events: Vec<_> = std::iter::from_fn(|| probes.poll(now)).map(PlaytestEvent::Probe).collect();
            // A seat's next client numbers its shots from the start again.
            let verdict =
                |seen: &Seen| judged(seen.id)?.judged.as_ref().filter(|it| it.claim.fired_at == seen.claim.fired_at);
            while let Some((_, seen)) =
                unjudged.pop_front_if(|(at, seen)| verdict(seen).is_some() || now - *at > VERDICT_WITHIN)
            {
                let record =
                    ShotRecord { id: seen.id, judged: verdict(&seen).cloned(), seen: Some(seen), answer: None };
                let motion = record.target().zip(record.claim()).and_then(|(target, claim)| {
                    let tick = ticks.get(ticks.partition_point(|tick| tick.time < claim.view_time))?;
                    tick.bodies.iter().find(|body| body.key == target).map(|body| body.motion)
                });
                let shot = PlaytestShot { record, rules: Arc::clone(rules), game: self.game.1, motion };
                events.push(PlaytestEvent::Shot(Box::new(shot)));
            }
            for event in events {
                match self.sink.try_send(PlaytestEntry { player: player.clone(), event, dropped: self.dropped }) {
                    Ok(()) => {}
                    Err(TrySendError::Full(_)) => self.dropped += 1,
                    Err(TrySendError::Disconnected(_)) => return false,
                }
            }
        }
        true
    }

    /// A shot that waits when its game ends was fired too late to be judged, and is no lost hit.
    fn enter_game(&mut self, game: u8) {
        if self.game.0 != game {
            self.game = (game, self.game.1 + 1);
            self.players.values_mut().for_each(|followed| followed.unjudged.clear());
        }
    }

    fn follow(&mut self, member: &Member) -> Option<&mut FollowedPlayer> {
        let number = self.players.len() + 1;
        if number <= MOST_PLAYTESTERS {
            self.players.entry(member.key).or_insert_with(|| FollowedPlayer {
                player: Playtester { number, name: member.name.clone(), path: member.path },
                probes: PingProbes::default(),
                unjudged: VecDeque::new(),
            });
        }
        let followed = self.players.get_mut(&member.key)?;
        // A new connection's path is not known at once.
        followed.player.path = if member.is_host { NetPath::Host } else { member.path };
        Some(followed)
    }
}
