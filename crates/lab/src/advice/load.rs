//! What a match costs in bandwidth and in the server's own time.

use hitlab_sim::assets::matches::Mode;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::game::body::PlayerId;
use hitlab_sim::game::random::Seed;
use hitlab_sim::game::rules::Rules;
use hitlab_sim::server::{Entrant, Server};
use hitlab_sim::sim::{Direction, Observer, Sim, SimEvent};
use hitlab_sim::time::{Instant, Span, ms};

use super::request::{AdviceRequest, NetcodeChoice};

/// Joining and buying come before this, and are not counted.
const OPENING: Span = ms(4000);
const COUNTED: Span = ms(6000);
/// The server is timed in stretches of this length. Each counts with its fastest of a few replays.
const STRETCH: Span = ms(20);
const REPLAYS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MatchLoad {
    pub players: usize,
    /// For each player, without the packets' headers.
    pub down_kb_per_s: f64,
    pub up_kb_per_s: f64,
    /// Timed only where it is bounded, since it alone never repeats exactly.
    pub server_ms_per_s: Option<f64>,
}

#[derive(Default)]
struct MatchTraffic {
    arrivals: Vec<(Instant, PlayerId, Vec<u8>)>,
    /// Up and down, after the opening.
    bytes: [usize; 2],
}

impl Observer for MatchTraffic {
    fn event(&mut self, now: Instant, event: SimEvent) {
        let SimEvent::Sent(sent) = event else { return };
        if now >= Instant::ZERO + OPENING {
            self.bytes[sent.direction as usize] += sent.bytes.len();
        }
        if let (Direction::Up, Some(delay)) = (sent.direction, sent.delay) {
            self.arrivals.push((now + delay, sent.player, sent.bytes.to_vec()));
        }
    }
}

impl MatchLoad {
    pub(super) fn measure(request: &AdviceRequest, choice: NetcodeChoice, stopwatch: &dyn Fn() -> Span) -> Self {
        let setup = staged(request, choice);
        let (mut sim, mut traffic) = (Sim::new(&setup, Seed(request.seed)), MatchTraffic::default());
        sim.run_for(OPENING + COUNTED, &mut traffic);
        traffic.arrivals.sort_by_key(|(at, player, _)| (*at, *player));
        let players = setup.scenario.players();
        let [up_kb_per_s, down_kb_per_s] = traffic.bytes.map(|bytes| bytes as f64 / COUNTED.ms() / players as f64);
        let server_ms_per_s = request.requirements.max_server_ms_per_s.map(|_| {
            let replays = (0..REPLAYS).map(|_| replay(sim.rules(), players, &traffic, stopwatch));
            let fastest = replays.reduce(|a, b| a.into_iter().zip(b).map(|(a, b)| a.min(b)).collect());
            fastest.into_iter().flatten().map(Span::ms).sum::<f64>() / COUNTED.secs()
        });
        Self { players, down_kb_per_s, up_kb_per_s, server_ms_per_s }
    }
}

/// The scenario's own game. A duel that is given a number of players becomes a team deathmatch.
fn staged(request: &AdviceRequest, choice: NetcodeChoice) -> Setup {
    let mut setup = request.setup.clone();
    if request.players.is_some() && setup.scenario.match_rules.is_none() {
        setup = Setup::of_mode(Mode::TeamDeathmatch);
        setup.scenario.netcode = request.setup.scenario.netcode.clone();
    }
    choice.apply(&mut setup.scenario.netcode);
    // A dead link would make any setting look cheap.
    setup.recordings = [None, None];
    setup.each_link(|link| *link = Default::default());
    if let Some(rules) = &mut setup.scenario.match_rules {
        rules.players = request.players.unwrap_or(rules.players);
        (rules.times.warm_up_s, rules.times.pre_round_s) = (1.0, 1.0);
    }
    setup
}

/// Feeds the match's packets to a server of its own. Returns how long each counted stretch took it.
fn replay(rules: &Rules, players: usize, traffic: &MatchTraffic, stopwatch: &dyn Fn() -> Span) -> Vec<Span> {
    let mut server = Server::new(rules.clone(), Instant::ZERO);
    for _ in 0..players {
        server.seat(Entrant::default()).expect("the match had room for them");
    }
    let (mut arrivals, mut end, mut times) = (traffic.arrivals.iter().peekable(), Span::ZERO, Vec::new());
    while end < OPENING + COUNTED {
        end += STRETCH;
        let started = stopwatch();
        while let Some((at, player, bytes)) = arrivals.next_if(|(at, ..)| *at <= Instant::ZERO + end) {
            server.receive(*at, *player, bytes);
        }
        server.advance(Instant::ZERO + end);
        while server.poll_send().is_some() || server.poll_report().is_some() {}
        times.extend((end > OPENING).then(|| stopwatch() - started));
    }
    times
}
