//! Starting, feeding and ending a room's recording of a playtest.

use super::Room;
use crate::lobby::MemberId;
use crate::playtest::{Collector, PlaytestSink};
use crate::talk::Down;
use crate::transport::ConnectionId;

impl Room {
    /// Records to this sink, in place of any other. The roster says so, and guests send nothing for it until it does.
    pub fn record(&mut self, sink: Option<PlaytestSink>) {
        self.hand_over_playtest();
        self.lobby.show_recording(sink.is_some());
        self.collector = sink.map(|sink| Collector::new(sink, self.table.number()));
    }

    pub(super) fn hand_over_playtest(&mut self) {
        let (game, archive) = ((self.table.number(), self.table.server().rules()), self.table.archive());
        let has_ended = |it: &mut Collector| !it.advance(self.now, game, |id| archive.shot(id), archive.ticks());
        if self.collector.take_if(has_ended).is_some() {
            self.lobby.show_recording(false);
        }
    }

    pub(super) fn probe(&mut self, id: ConnectionId, member: MemberId) {
        let known = self.collector.as_mut().zip(self.lobby.roster().member(member));
        if let Some(number) = known.and_then(|(collector, member)| collector.probe(self.now, member)) {
            self.connections.send(id, &Down::Probe(number));
        }
    }

    pub(super) fn hear_echo(&mut self, member: MemberId, number: u32) {
        if let Some((collector, member)) = self.collector.as_mut().zip(self.lobby.roster().member(member)) {
            collector.echo(self.now, member, number);
        }
    }

    pub(super) fn hear_half(&mut self, member: MemberId, game: u8, half: &[u8]) {
        if let Some(seat) = self.table.seat_of(member).filter(|seat| seat.game == game)
            && let Some((collector, member)) = self.collector.as_mut().zip(self.lobby.roster().member(member))
        {
            collector.add_half(self.now, member, seat, half);
        }
    }

    /// Probes that their last connection left unanswered were not lost on the way.
    pub(super) fn probe_anew(&mut self, member: MemberId) {
        if let Some((collector, member)) = self.collector.as_mut().zip(self.lobby.roster().member(member)) {
            collector.forget_unanswered(member.key);
        }
    }
}
