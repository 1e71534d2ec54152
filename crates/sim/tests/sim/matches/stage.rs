//! A match on a bare yard, in which a test holds everyone's controls.

use glam::{Vec2, Vec3};
use hitlab_sim::assets::map::{Base, Block, Map, Site, Spawn};
use hitlab_sim::assets::matches::{MatchRules, Mode};
use hitlab_sim::assets::scenario::Bot;
use hitlab_sim::assets::setup::Setup;
use hitlab_sim::assets::weapon::{Recoil, Spread};
use hitlab_sim::assets::zone::Zone;
use hitlab_sim::game::angles::Angles;
use hitlab_sim::game::body::PlayerId;
use hitlab_sim::game::input::Input;
use hitlab_sim::game::matches::{Denial, Flow, InventoryRequest, MatchView, Phase, Standing, Ware};
use hitlab_sim::game::random::Seed;
use hitlab_sim::game::view::View;
use hitlab_sim::judge::Ledger;
use hitlab_sim::judge::record::Refusal;
use hitlab_sim::net::message;
use hitlab_sim::net::message::Upstream;
use hitlab_sim::sim::clips::Clips;
use hitlab_sim::sim::{Direction, Sim};
use hitlab_sim::time::ms;

pub const BLUE: PlayerId = PlayerId(0);
pub const RED: PlayerId = PlayerId(1);
/// Long enough for a request to be answered, over the default link.
pub const ANSWER_MS: i64 = 250;

/// Blue starts on the bomb site at the origin, and faces Red 10 m off. Each flag is 4 m to the side of its team.
pub fn yard(mode: Mode, change: impl FnOnce(&mut MatchRules)) -> Setup {
    let mut setup = Setup::of_mode(mode);
    let spawn = |z, yaw_deg| Spawn { position: [0.0, 0.0, z], yaw_deg };
    let spawns = vec![spawn(0.0, 0.0), spawn(-10.0, 180.0)];
    let base = |at: &Spawn| Base { flag: [4.0, 0.0, at.position[2]], spawns: vec![at.clone()] };
    let (bases, sites) = (spawns.iter().map(base).collect(), vec![Site::default()]);
    setup.map = Map { blocks: vec![Block::floor()], spawns, bases, sites, ..Map::default() };
    for weapon in setup.armory.weapons.iter_mut().chain([&mut setup.weapon]) {
        (weapon.spread, weapon.recoil) = (Spread::default(), Recoil::default());
    }
    setup.scenario.seats_mut().into_iter().for_each(|seat| (seat.bot, seat.fps) = (Bot::Still, 60.0));
    let match_rules = setup.scenario.match_rules.as_mut().unwrap();
    (match_rules.players, match_rules.economy.start) = (2, 4000);
    (match_rules.times.warm_up_s, match_rules.times.pre_round_s, match_rules.times.round_end_s) = (1.0, 3.0, 1.0);
    change(match_rules);
    setup
}

pub struct Stage {
    pub sim: Sim,
    pub ledger: Ledger,
    pub clips: Clips,
}

impl Stage {
    /// Runs until `phase` has begun and everyone knows.
    pub fn at(setup: &Setup, phase: Phase) -> Self {
        let mut stage = Self { sim: Sim::new(setup, Seed(3)), ledger: Ledger::new(1000), clips: Clips::new(setup) };
        stage.reach(phase);
        stage
    }

    pub fn run(&mut self, milliseconds: i64) {
        self.sim.run_for(ms(milliseconds), &mut (&mut self.ledger, &mut self.clips));
    }

    pub fn reach(&mut self, phase: Phase) {
        self.until(phase.name(), |stage| {
            stage.run(50);
            stage.flow().phase == phase
        });
        self.run(ANSWER_MS);
    }

    fn until(&mut self, what: &str, mut step: impl FnMut(&mut Self) -> bool) {
        assert!((0..400).any(|_| step(self)), "it never came to {what}: {:?}", self.flow());
    }

    pub fn flow(&self) -> Flow {
        self.sim.board().flow
    }

    pub fn standing(&self, player: PlayerId) -> &Standing {
        self.sim.board().standing(player).unwrap()
    }

    pub fn view(&self, player: PlayerId) -> &View {
        self.sim.view(player).unwrap()
    }

    pub fn seen(&self, player: PlayerId) -> &MatchView {
        self.view(player).match_view.as_ref().unwrap()
    }

    pub fn feet(&self, player: PlayerId) -> Vec3 {
        self.sim.world().body(player).unwrap().motion.position
    }

    pub fn hit_points(&self, player: PlayerId) -> f32 {
        self.sim.vitals(player).map(|vitals| vitals.health + vitals.shield).unwrap()
    }

    pub fn ware(&self, weapon: &str) -> Ware {
        Ware::Weapon(self.sim.rules().armory.shop.find(weapon).unwrap())
    }

    pub fn refused(&self, player: PlayerId, refusal: Refusal) -> u32 {
        self.sim.net(player).refusals[refusal as usize]
    }

    pub fn hold(&mut self, player: PlayerId, input: Input, milliseconds: i64) {
        self.sim.control(player, Some(input));
        self.run(milliseconds);
        self.sim.control(player, None);
    }

    pub fn ask(&mut self, player: PlayerId, request: InventoryRequest) -> Result<(), Denial> {
        let before = self.seen(player).denial;
        self.hold(player, Input { request: Some(request), ..Input::default() }, ANSWER_MS);
        self.seen(player).denial.filter(|denial| Some(*denial) != before).map_or(Ok(()), |(denial, _)| Err(denial))
    }

    /// Buys a weapon, and waits until it is drawn.
    pub fn arm(&mut self, player: PlayerId, weapon: &str) {
        self.ask(player, InventoryRequest::Buy(self.ware(weapon))).unwrap();
        self.run(1200);
    }

    pub fn face(&mut self, player: PlayerId, point: Vec3) {
        let camera = self.view(player).camera;
        self.hold(player, Input { look: camera.aim.turn_to(Angles::of(point - camera.eye)), ..Input::default() }, 40);
    }

    pub fn walk(&mut self, player: PlayerId, to: Vec3) {
        self.until("the end of a walk", |stage| {
            stage.face(player, to.with_y(1.6));
            stage.hold(player, Input { walk: Vec2::Y, ..Input::default() }, 120);
            stage.feet(player).distance(to) < 0.7
        });
        self.run(400);
    }

    /// One pull of the trigger.
    pub fn shoot(&mut self, player: PlayerId, target: PlayerId) {
        let view = self.view(player);
        self.face(player, view.aim_point(view.body(target).unwrap(), Zone::Chest));
        self.hold(player, Input { fire: true, ..Input::default() }, 40);
        self.run(ANSWER_MS);
    }

    pub fn kill(&mut self, player: PlayerId, target: PlayerId) {
        let deaths = self.standing(target).deaths;
        self.until("a kill", |stage| {
            stage.shoot(player, target);
            stage.standing(target).deaths > deaths
        });
    }

    /// Changes each packet that a player sends from now on.
    pub fn forge(&mut self, player: PlayerId, mut change: impl FnMut(&mut Upstream) + Send + 'static) {
        let forge = move |bytes: &mut Vec<u8>| {
            let mut packet = message::decode(bytes).unwrap();
            change(&mut packet);
            *bytes = message::encode(&packet);
            true
        };
        self.sim.intercept(player, Direction::Up, Box::new(forge));
    }
}

/// Every client's copy of the board is the server's.
pub fn assert_agreement(sim: &Sim) {
    let truth = sim.board();
    for player in sim.players() {
        let held = &sim.view(player).unwrap().match_view.as_ref().unwrap().board;
        assert_eq!(held.flow, truth.flow, "{player:?}");
        assert_eq!(held.players().collect::<Vec<_>>(), truth.players().collect::<Vec<_>>(), "{player:?}");
    }
}

pub fn assert_nobody_cheated(sim: &Sim) {
    for player in sim.players() {
        let counts = Refusal::ALL.into_iter().zip(sim.net(player).refusals);
        let accused: Vec<_> = counts.filter(|(refusal, count)| refusal.is_cheating() && *count > 0).collect();
        assert_eq!(accused, [], "{player:?}");
    }
}
