//! One trial without packets: input in, a [`View`] out, through the client's aim chain and the game's movement and gun.
//!
//! The targets ignore the shooter, so a connection would only show their path later. A shot counts when it hits on
//! the screen, and is traced as a ray whatever the weapon. A test holds the results to those of the full simulation.

use std::sync::Arc;

use glam::Vec3;
use hitlab_aim::settings::AimProfile;
use hitlab_rewind::geometry::Ray;
use hitlab_sim::assets::zone::Zone;
use hitlab_sim::bots::Pilot;
use hitlab_sim::client::aiming;
use hitlab_sim::client::aiming::Aiming;
use hitlab_sim::game::angles::Angles;
use hitlab_sim::game::body::VICTIM;
use hitlab_sim::game::body::{BodyState, SHOOTER, Vitals};
use hitlab_sim::game::effect::{EffectKind, MarkerState};
use hitlab_sim::game::gun::{FireClock, Gun, Sway};
use hitlab_sim::game::hitboxes::is_within;
use hitlab_sim::game::input::{Input, MoveCommand};
use hitlab_sim::game::view::{Me, View};
use hitlab_sim::game::{gun, movement, skeleton};
use hitlab_sim::time::{Instant, Span, ms};

use super::score::{Score, TrialScore};
use super::stage::{AimStage, Cursor};

/// The hips of a blended motion are less than this from the blend of two poses' hips.
const BLEND_M: f32 = 0.5;

pub struct AimTrial {
    stage: Arc<AimStage>,
    profile: Arc<AimProfile>,
    view: View,
    /// Whether a person is watching. A simulated hand needs only the shapes that it aims at, and no tracers.
    drawn: bool,
    cursor: Cursor,
    /// What the field of view was last worked out for.
    zoom: Option<f32>,
    aiming: Aiming,
    look: Angles,
    /// The last frame's input, which the next ticks move by.
    held: Input,
    /// The shooter at the ticks before and after this frame.
    ticks: [BodyState; 2],
    next_tick: Instant,
    gun: Gun,
    clock: FireClock,
    shots: u32,
    vitals: Vec<Vitals>,
    score: Score,
}

impl AimTrial {
    pub fn new(stage: Arc<AimStage>, profile: Arc<AimProfile>) -> Self {
        let (drill, rules) = (&stage.drill, &stage.drill.rules);
        let mut body = drill.spawned(0);
        body.motion.look = Angles::new(drill.task.start_yaw_deg(stage.seed), 0.0);
        let gun = Gun::drawn(rules.weapon(SHOOTER, 0), Instant::ZERO - ms(60_000));
        let [vitals, target_vitals] = rules.characters.each_ref().map(Vitals::full);

        let mut view = View::empty(drill.bare_rules.clone());
        view.bodies = stage.bodies();
        view.camera.eye = body.motion.eye(rules.character(SHOOTER));
        view.camera.aim = body.motion.look;
        view.camera.fov_deg = drill.fov_deg;
        let ammo = gun.ammo(rules.weapon(SHOOTER, 0), Instant::ZERO);
        view.me = Some(Me { body, vitals, ammo, spread_deg: 0.0, sway: Sway::default(), ready: true });
        Self {
            drawn: false,
            cursor: Cursor::default(),
            zoom: None,
            aiming: Aiming::default(),
            look: body.motion.look,
            held: Input::default(),
            ticks: [body; 2],
            next_tick: Instant::ZERO,
            gun,
            clock: FireClock::default(),
            shots: 0,
            vitals: vec![target_vitals; view.bodies.len()],
            score: Score::new(drill.task, &view),
            view,
            profile,
            stage,
        }
    }

    /// A trial whose view is whole, for a person to play.
    pub fn drawn(mut self) -> Self {
        self.view.rules = self.stage.drill.rules.clone();
        Self { drawn: true, ..self }
    }

    /// Takes effect on the next frame.
    pub fn set_profile(&mut self, profile: Arc<AimProfile>) {
        self.profile = profile;
    }

    pub fn view(&self) -> &View {
        &self.view
    }

    pub fn is_over(&self) -> bool {
        self.score.is_over()
    }

    pub fn outcome(&self) -> TrialScore {
        self.score.outcome()
    }

    /// Plays one frame. As on a client, the pilot sees this frame's bodies before its turn.
    pub fn step(&mut self, dt: Span, pilot: &mut impl Pilot) {
        let now = self.view.time + dt;
        (self.view.time, self.view.drawn_time) = (now, now);
        self.view.effects.begin_frame(now);
        self.stage.seek(&mut self.cursor, now);
        self.stage.pose_aimed(self.cursor, &mut self.view.bodies);
        if self.drawn {
            let living = self.view.bodies.iter_mut().enumerate().filter(|(_, body)| body.state.alive);
            living.for_each(|(target, body)| self.stage.pose_whole(self.cursor, target, body));
        }
        self.walk(now);

        let input = self.stage.footwork.guide(&pilot.input(&self.view), now - Instant::ZERO);
        self.held = input;
        self.view.aim = self.aiming.step(&self.profile, &self.view, &input, dt);
        self.look = (self.look + input.look + aiming::turn(&self.view.aim)).normalized();
        self.shoot(input.fire, now);
        self.view.camera.aim = self.look + self.gun.recoil(self.view.rules.weapon(SHOOTER, 0), now);
        self.score.watch(&self.view);
    }

    fn walk(&mut self, now: Instant) {
        let (rules, input, motion) = (&*self.stage.drill.rules, &self.held, &self.ticks[0].motion);
        let at_rest =
            input.walk == glam::Vec2::ZERO && !input.ads && motion.ads == 0.0 && motion.velocity == Vec3::ZERO;
        if at_rest && self.ticks[1].motion.ads == 0.0 && self.ticks[1].motion.velocity == Vec3::ZERO {
            self.next_tick = now;
            return;
        }
        let tick = rules.netcode.tick();
        while self.next_tick < now {
            self.next_tick += tick;
            self.ticks[0] = self.ticks[1];
            movement::step(&mut self.ticks[1], MoveCommand::new(input, self.look, 0), rules, self.next_tick);
        }
        let motion = self.ticks[0].motion.blend(&self.ticks[1].motion, 1.0 - (self.next_tick - now).ratio(tick) as f32);
        self.view.camera.eye = motion.eye(rules.character(SHOOTER));
        if let Some(me) = &mut self.view.me {
            me.body.motion = motion;
            me.spread_deg = self.gun.spread_deg(rules.weapon(SHOOTER, 0), now, motion.posture());
        }
        let zoom = aiming::frame(&self.view, tick).zoom;
        if self.zoom.replace(zoom) != Some(zoom) {
            let half_width = libm::tanf(self.stage.drill.fov_deg.to_radians() / 2.0) / zoom;
            self.view.camera.fov_deg = 2.0 * libm::atanf(half_width).to_degrees();
        }
    }

    fn shoot(&mut self, held: bool, now: Instant) {
        let posture = self.ticks[1].motion.posture();
        while let Some(at) =
            self.clock.poll(self.view.rules.weapon(SHOOTER, 0), posture, now, held, Some(Instant::ZERO))
        {
            let rules = self.view.rules.clone();
            let seed = self.stage.seed.named("shot").nth(self.shots.into());
            let Ok(discharge) = self.gun.discharge(rules.weapon(SHOOTER, 0), at, posture, seed) else { return };
            self.view.effects.add(now, EffectKind::Muzzle { player: SHOOTER });
            let aim = (self.look + discharge.recoil + aiming::bend(&self.view.aim)).direction();
            let pellets = (0..rules.weapon(SHOOTER, 0).damage.pellets)
                .map(|pellet| gun::scatter(aim, discharge.spread_deg, seed, pellet));
            let hit = pellets
                .filter_map(|direction| self.trace(direction))
                .reduce(|(zone, sum), (_, more)| (zone, sum + more));
            if let Some((zone, damage)) = hit {
                let marker = EffectKind::Marker { shot: self.shots, zone, state: MarkerState::Predicted, damage };
                self.view.effects.add(now, marker);
            }
            self.shots += 1;
        }
    }

    /// Sends one pellet, and returns the zone that it hit and its damage.
    fn trace(&mut self, direction: Vec3) -> Option<(Zone, f32)> {
        let (rules, eye) = (&*self.view.rules, self.view.camera.eye);
        let ray = Ray::new(eye.into(), direction.into(), rules.weapon(SHOOTER, 0).reach_m()).ok()?;
        let (character, mut nearest) = (rules.character(VICTIM), None::<(f32, usize, Zone)>);
        for (target, body) in self.view.bodies.iter_mut().enumerate().filter(|(_, body)| body.state.alive) {
            if !is_within(&ray, skeleton::hips(character, &body.state.motion), rules.reach_m[VICTIM.seat()] + BLEND_M) {
                continue;
            }
            self.stage.pose_whole(self.cursor, target, body);
            let shapes = body.shapes.iter().zip(&character.shapes);
            let contacts = shapes.filter_map(|(shape, part)| Some((shape.cast_ray(&ray)?.distance, target, part.zone)));
            nearest = nearest.into_iter().chain(contacts).min_by(|a, b| a.0.total_cmp(&b.0));
        }
        if self.drawn {
            let to =
                eye + direction * nearest.map_or(self.stage.drill.distance_m + 15.0, |(distance_m, ..)| distance_m);
            self.view.effects.add(self.view.time, EffectKind::Tracer { player: SHOOTER, from: eye, to });
        }
        let (distance_m, target, zone) = nearest?;
        let damage = gun::damage(rules.weapon(SHOOTER, 0), distance_m, zone, rules.character(VICTIM).armored, 1.0);
        self.vitals[target].take(damage, rules.weapon(SHOOTER, 0).damage.shield);
        if rules.play.lethal && self.vitals[target].health <= 0.0 {
            let body = &mut self.view.bodies[target];
            body.state.alive = false;
            body.shapes.clear();
        }
        Some((zone, damage))
    }
}
