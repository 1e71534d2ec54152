//! A small harness that owns both ends and the clock.

use hitlab_schema::Asset;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::assets::weapon::Weapon;
use hitlab_sim::bots::{AimPoint, Antic, Marksman, Mover, Pilot};
use hitlab_sim::game::arms::WeaponAction;
use hitlab_sim::game::body::{PlayerId, SHOOTER, WorldState};
use hitlab_sim::game::effect::{EffectKind, Kill};
use hitlab_sim::game::input::Input;
use hitlab_sim::game::random::Seed;
use hitlab_sim::game::shot::Claim;
use hitlab_sim::game::view::View;
use hitlab_sim::judge::record::ShotRecord;
use hitlab_sim::judge::{Cause, Ledger};
use hitlab_sim::net::message;
use hitlab_sim::net::message::Upstream;
use hitlab_sim::sim::{Direction, Observer, Sim, SimEvent};
use hitlab_sim::time::{Instant, Span, ms};

pub const SEED: Seed = Seed(7);

/// The default scenario with a steady rifle, nobody dying, and these fields set.
pub fn setup(settings: &[(&str, &str)]) -> Setup {
    let mut setup = Setup::standard();
    setup.weapon = rifle(600);
    setup.scenario.play.lethal = false;
    settings.iter().for_each(|(path, text)| setup.set(path, text).unwrap());
    setup
}

pub fn with_round_trip(round_trip_ms: f32, settings: &[(&str, &str)]) -> Setup {
    let mut setup = setup(settings);
    setup.each_link(|link| link.set_round_trip_ms(round_trip_ms));
    setup
}

pub fn rifle(rpm: u32) -> Weapon {
    Weapon::from_text(&format!("Weapon(name: \"Rifle\", fire: Auto(rpm: {rpm}), damage: (base: 30))")).unwrap()
}

pub fn still() -> Box<dyn Pilot> {
    Box::new(|_: &View| Input::default())
}

pub fn mover(antic: Antic) -> Box<dyn Pilot> {
    Box::new(Mover::new(antic, SEED))
}

/// Opens fire once everything has settled.
pub fn marksman(mark: AimPoint, shots: u64) -> Box<dyn Pilot> {
    let mut marksman = Marksman::new(mark, SEED).limited_to(shots);
    Box::new(
        move |view: &View| if view.time >= Instant::ZERO + ms(1500) { marksman.input(view) } else { Input::default() },
    )
}

pub struct Story {
    pub sim: Sim,
    pub log: Log,
}

pub struct Log {
    pub ledger: Ledger,
    pub kills: Vec<Kill>,
    pub judgments: usize,
    pub worlds: Vec<WorldState>,
    /// Every effect that the shooter's screen showed.
    pub effects: Vec<EffectKind>,
}

impl Observer for Log {
    fn frame(&mut self, _: Instant, player: PlayerId, view: &View) {
        self.effects.extend(view.effects.fresh().filter(|_| player == SHOOTER).map(|effect| effect.kind));
    }

    fn tick(&mut self, state: &WorldState) {
        self.worlds.push(state.clone());
    }

    fn event(&mut self, now: Instant, event: SimEvent) {
        self.ledger.event(now, event);
        match event {
            SimEvent::Kill(kill) => self.kills.push(kill),
            SimEvent::Judged(_) => self.judgments += 1,
            _ => {}
        }
    }
}

impl Story {
    pub fn new(setup: &Setup, shooter: Box<dyn Pilot>, victim: Box<dyn Pilot>) -> Self {
        Self::of(Sim::with_pilots(setup, SEED, [shooter, victim]))
    }

    pub fn of(sim: Sim) -> Self {
        let log = Log {
            ledger: Ledger::new(10_000),
            kills: Vec::new(),
            judgments: 0,
            worlds: Vec::new(),
            effects: Vec::new(),
        };
        Self { sim, log }
    }

    pub fn run(&mut self, milliseconds: i64) -> &mut Self {
        self.sim.run_for(ms(milliseconds), &mut self.log);
        self
    }

    /// Runs, and calls `look` with each of `player`'s frames.
    pub fn watch(&mut self, span: Span, player: PlayerId, look: impl FnMut(Instant, &View)) {
        struct Frames<F>(PlayerId, F);
        impl<F: FnMut(Instant, &View)> Observer for Frames<F> {
            fn frame(&mut self, now: Instant, player: PlayerId, view: &View) {
                if player == self.0 {
                    self.1(now, view);
                }
            }
        }
        self.sim.run_for(span, &mut (&mut self.log, &mut Frames(player, look)));
    }

    pub fn edit(&mut self, change: impl FnOnce(&mut Setup)) -> &mut Self {
        let mut setup = self.sim.setup().clone();
        change(&mut setup);
        self.sim.apply(&setup);
        self
    }

    /// Rewrites the shooter's packets on their way up.
    pub fn forge_packets(&mut self, forge: impl Fn(&mut Upstream) + Send + 'static) -> &mut Self {
        let rewrite = move |bytes: &mut Vec<u8>| {
            let mut packet: Upstream = message::decode(bytes).unwrap();
            forge(&mut packet);
            *bytes = message::encode(&packet);
            true
        };
        self.sim.intercept(SHOOTER, Direction::Up, Box::new(rewrite));
        self
    }

    pub fn forge_shots(&mut self, forge: impl Fn(&mut Claim) + Send + 'static) -> &mut Self {
        self.forge_packets(move |packet| {
            for (_, action) in &mut packet.actions.items {
                if let WeaponAction::Fire(claim) = action {
                    forge(claim);
                }
            }
        })
    }

    /// The shooter's shots that have been answered.
    pub fn shots(&self) -> Vec<&ShotRecord> {
        let records = self.log.ledger.records().iter();
        records
            .filter(|record| record.id.player == SHOOTER && record.answer.is_some() && record.seen.is_some())
            .collect()
    }

    pub fn hits(&self) -> usize {
        self.shots().iter().filter(|shot| shot.verdict().is_some()).count()
    }

    /// Each cause that lost a seen hit, once.
    pub fn causes(&self) -> Vec<Cause> {
        let mut causes: Vec<_> = self.shots().iter().filter_map(|shot| shot.cause()).collect();
        causes.sort();
        causes.dedup();
        causes
    }

    /// The server found exactly what the screen showed, in at least `least` hits.
    #[track_caller]
    pub fn assert_screen_and_server_agree(&self, least: usize) {
        assert!(self.hits() >= least, "only {} hits; causes {:?}", self.hits(), self.causes());
        for shot in self.shots() {
            assert_eq!(shot.seen_zone(), shot.verdict(), "{}", shot.sentence());
            assert!(shot.error_m().unwrap() <= 0.001, "{:?} m apart", shot.error_m());
        }
    }
}
