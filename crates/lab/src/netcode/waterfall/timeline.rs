//! When each frame, tick and packet of a trial happened, and the stages that lie between them.

use hitlab_sim::assets::pipeline::{ClientPolling, ServerPolling};
use hitlab_sim::assets::scenario::Scenario;
use hitlab_sim::game::arms::WeaponAction;
use hitlab_sim::game::body::{PlayerId, WorldState};
use hitlab_sim::game::view::View;
use hitlab_sim::net::message::{self, Downstream, Notice, Upstream};
use hitlab_sim::sim::{Direction, Observer, SentPacket, SimEvent};
use hitlab_sim::time::{Instant, Span, Tick};

use super::chart::StageChain;
use super::stages;

pub struct TrialTimeline {
    scenario: Scenario,
    /// By player.
    pub frames: [Vec<TimedFrame>; 2],
    pub ticks: Vec<(Tick, Instant)>,
    packets: Vec<TimedPacket>,
    /// Of the first shot. With its judgment goes the rewind that it needed.
    pub fired_at: Option<Instant>,
    pub judged: Option<(Instant, Span)>,
    pub answered_at: Option<Instant>,
}

#[derive(Clone, Copy)]
pub struct TimedFrame {
    pub at: Instant,
    pub drawn_time: Instant,
    /// The newer of the two snapshots that it drew.
    pub snapshot: Tick,
    pub predicted: Tick,
}

pub struct TimedPacket {
    player: PlayerId,
    direction: Direction,
    left: Instant,
    arrived: Option<Instant>,
    /// That of its newest move, or of its snapshot.
    pub tick: Option<Tick>,
    /// Whether it carries a shot, or a verdict.
    pub has_shot: bool,
}

impl TrialTimeline {
    pub fn new(scenario: &Scenario) -> Self {
        let (frames, ticks, packets, fired_at, judged, answered_at) = Default::default();
        Self { scenario: scenario.clone(), frames, ticks, packets, fired_at, judged, answered_at }
    }

    pub fn first_frame(&self, player: PlayerId, is_wanted: impl Fn(&TimedFrame) -> bool) -> Option<TimedFrame> {
        self.frames[player.index()].iter().copied().find(is_wanted)
    }

    pub fn time_of(&self, wanted: Tick) -> Option<Instant> {
        self.ticks.iter().find(|(tick, _)| *tick == wanted).map(|(_, time)| *time)
    }

    /// When the frame that started at `at` left the render queue, and when its light reached the player.
    pub fn shown(&self, player: PlayerId, at: Instant) -> Option<[Instant; 2]> {
        let mut from_then = self.frames[player.index()].iter().skip_while(|frame| frame.at < at);
        let presented = from_then.nth(self.scenario.netcode.pipeline.render_queue.into())?.at;
        Some([presented, presented + Span::from_ms(self.scenario.seat(player.index()).display_latency_ms)])
    }

    /// From the start of a frame to its light.
    pub fn to_the_eye(&self, chain: &mut StageChain, player: PlayerId) -> Option<()> {
        let [presented, lit] = self.shown(player, chain.at)?;
        chain.until(stages::RENDER_QUEUE, presented);
        chain.until(stages::DISPLAY, lit);
        Some(())
    }

    /// From a client's frame until the server has read what it made.
    pub fn to_the_server(
        &self,
        chain: &mut StageChain,
        player: PlayerId,
        carries: impl Fn(&TimedPacket) -> bool,
    ) -> Option<()> {
        let (first, arrived) = self.crossing(player, Direction::Up, carries)?;
        let read = match self.scenario.netcode.pipeline.server_reads {
            ServerPolling::OnArrival => arrived,
            ServerPolling::EachTick => self.ticks.iter().map(|(_, time)| *time).find(|time| *time > arrived)?,
        };
        chain.until(stages::SEND, first.left);
        chain.until(stages::UPLINK, arrived);
        chain.until(stages::SERVER_SOCKET, read);
        Some(())
    }

    /// From a moment on the server until a client has read a snapshot of `tick` or later.
    pub fn snapshot_to(&self, chain: &mut StageChain, player: PlayerId, tick: Tick) -> Option<()> {
        let (first, arrived) = self.crossing(player, Direction::Down, |packet| packet.tick >= Some(tick))?;
        chain.until(stages::SNAPSHOT, self.time_of(first.tick?)?);
        chain.until(stages::SERVER_FRAME, first.left.min(chain.at + self.scenario.netcode.server_frame()));
        chain.until(stages::REPLICATION, first.left);
        self.arrive(chain, player, arrived)
    }

    /// From a shot's judgment until its shooter has read the verdict.
    pub fn verdict_to(&self, chain: &mut StageChain, player: PlayerId) -> Option<()> {
        let (first, arrived) = self.crossing(player, Direction::Down, |packet| packet.has_shot)?;
        chain.until(stages::SERVER_FRAME, first.left);
        self.arrive(chain, player, arrived)
    }

    fn arrive(&self, chain: &mut StageChain, player: PlayerId, arrived: Instant) -> Option<()> {
        let read = match self.scenario.netcode.pipeline.client_reads {
            ClientPolling::OnArrival => arrived,
            ClientPolling::EachFrame => self.first_frame(player, |frame| frame.at >= arrived)?.at,
        };
        chain.until(stages::DOWNLINK, arrived);
        chain.until(stages::CLIENT_SOCKET, read);
        Some(())
    }

    /// The first packet that carried something, and when the first of all that did arrived.
    fn crossing(
        &self,
        player: PlayerId,
        direction: Direction,
        carries: impl Fn(&TimedPacket) -> bool,
    ) -> Option<(&TimedPacket, Instant)> {
        let on_the_link = self.packets.iter().filter(|packet| (packet.player, packet.direction) == (player, direction));
        let mut carriers = on_the_link.filter(|packet| carries(packet)).peekable();
        Some((*carriers.peek()?, carriers.filter_map(|packet| packet.arrived).min()?))
    }
}

impl Observer for TrialTimeline {
    fn frame(&mut self, at: Instant, player: PlayerId, view: &View) {
        let frame = TimedFrame { at, drawn_time: view.drawn_time, snapshot: view.blend.to, predicted: Tick(0) };
        self.frames[player.index()].push(frame);
    }

    fn predicted(&mut self, _: Instant, player: PlayerId, tick: Tick) {
        self.frames[player.index()].last_mut().expect("the frame is reported first").predicted = tick;
    }

    fn tick(&mut self, state: &WorldState) {
        self.ticks.push((state.tick, state.time));
    }

    fn event(&mut self, now: Instant, event: SimEvent) {
        match event {
            SimEvent::Seen(_) => _ = self.fired_at.get_or_insert(now),
            SimEvent::Judged(judged) => _ = self.judged.get_or_insert((judged.judged_at, judged.needed)),
            SimEvent::Answered(_) => _ = self.answered_at.get_or_insert(now),
            SimEvent::Sent(SentPacket { player, direction, bytes, delay }) => {
                let ((tick, has_shot), arrived) = (contents(direction, bytes), delay.map(|delay| now + delay));
                self.packets.push(TimedPacket { player, direction, left: now, arrived, tick, has_shot });
            }
            SimEvent::Kill(_) | SimEvent::Blast(_) => {}
        }
    }
}

fn contents(direction: Direction, bytes: &[u8]) -> (Option<Tick>, bool) {
    const WHOLE: &str = "a simulated link damages no packet";
    if direction == Direction::Up {
        let Upstream { tick, actions, .. } = message::decode(bytes).expect(WHOLE);
        return (Some(tick), actions.items.iter().any(|(_, action)| matches!(action, WeaponAction::Fire(_))));
    }
    let (tick, notices) = match message::decode(bytes).expect(WHOLE) {
        Downstream::Snapshot(snapshot) => (Some(snapshot.tick), snapshot.notices.items),
        Downstream::Notices(notices) => (None, notices.items),
        Downstream::Rules(_) => (None, Vec::new()),
    };
    (tick, notices.iter().any(|(_, notice)| matches!(notice, Notice::Verdict { .. })))
}
