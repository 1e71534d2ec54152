//! A gun through a fight. Its bare spray is held to `hitlab weapon fire` by the root's tests.

use hitlab_c::*;

use crate::calls::{at, got, made, ok, refusal, weapon};

struct Hands {
    gun: Box<HitlabGun>,
    weapon: Box<HitlabWeapon>,
    posture: HitlabPosture,
}

impl Hands {
    fn holding(fields: &str) -> Self {
        let weapon = weapon(format!("Weapon({fields})"));
        Self { gun: made(|out| hitlab_gun_new(1, out)), weapon, posture: HitlabPosture::default() }
    }

    /// In frames of 7 ms, which no shot falls on.
    fn shots(&mut self, during_ms: std::ops::Range<u32>, held: bool) -> Vec<HitlabShot> {
        let mut shots = Vec::new();
        for now_ms in during_ms.step_by(7).map(f64::from) {
            let poll =
                || got(|out| hitlab_gun_poll(Some(&mut self.gun), Some(&self.weapon), now_ms, held, self.posture, out));
            shots.extend(std::iter::repeat_with(poll).take_while(|shot| shot.fired));
        }
        shots
    }

    fn times(&mut self, during_ms: std::ops::Range<u32>) -> Vec<f64> {
        self.shots(during_ms, true).iter().map(|shot| shot.at_ms).collect()
    }

    fn status(&self, now_ms: f64) -> HitlabGunStatus {
        got(|out| hitlab_gun_status(Some(&self.gun), Some(&self.weapon), now_ms, self.posture, out))
    }
}

#[test]
fn a_gun_waits_for_its_draw_its_reload_and_the_end_of_a_sprint() {
    let mut hands =
        Hands::holding("ammo: (magazine: 2, reload_ms: 300), handling: (draw_ms: 150, sprint_to_fire_ms: 250)");
    ok(hitlab_gun_draw(Some(&mut hands.gun), Some(&hands.weapon), 0.0));
    assert_eq!(hands.times(0..500), [150.0, 250.0]);
    assert_eq!((hands.status(500.0).magazine, hands.status(500.0).reserve), (0, HITLAB_ENDLESS));
    ok(hitlab_gun_reload(Some(&mut hands.gun), Some(&hands.weapon), 500.0));
    assert_eq!(hands.status(650.0).reload_progress, 0.5);
    assert_eq!(hands.times(500..850), [800.0]);
    hands.posture.sprinting = true;
    hands.shots(850..1000, false);
    hands.posture.sprinting = false;
    assert_eq!(hands.times(1000..1400), [1250.0]);
}

#[test]
fn the_trigger_ends_a_reload_shell_by_shell() {
    let mut hands = Hands::holding("ammo: (magazine: 4, shell_ms: 200, shell_end_ms: 50)");
    assert_eq!(hands.times(0..400).len(), 4);
    ok(hitlab_gun_reload(Some(&mut hands.gun), Some(&hands.weapon), 400.0));
    hands.shots(400..900, false);
    assert_eq!(hands.times(900..2000), [950.0, 1050.0]);
}

#[test]
fn an_edit_applies_in_mid_spray_and_a_stall_owes_no_shots() {
    let mut hands = Hands::holding("");
    assert_eq!(hands.times(0..120), [0.0, 100.0]);
    hands.weapon = weapon("Weapon(fire: Auto(rpm: 1200))");
    assert_eq!(hands.times(120..220), [150.0, 200.0]);
    assert_eq!(hands.times(5000..5060), [5000.0, 5050.0]);
}

#[test]
fn a_copy_fires_the_same_shots_and_pellets_stay_in_the_cone() {
    let fields = "damage: (pellets: 8), spread: (base_deg: 3), recoil: (procedural: (pitch_deg: 1, random_yaw_deg: 1))";
    let (mut hands, mut copy) = (Hands::holding(fields), Hands::holding(fields));
    hands.shots(0..250, true);
    ok(unsafe { hitlab_gun_copy(&mut *copy.gun, &*hands.gun) });
    let shots = hands.shots(250..600, true);
    assert_eq!(shots, copy.shots(250..600, true));

    let (shot, look) = (shots[0], HitlabAngles { yaw_deg: 90.0, pitch_deg: 0.0 });
    let toward = |shot: HitlabShot, pellet| got(|out| hitlab_shot_direction(Some(&shot), look, pellet, out));
    let center = toward(HitlabShot { spread_deg: 0.0, ..shot }, 0);
    assert!(
        center.x > 0.99
            && shot.recoil.pitch_deg > 0.0
            && (center.y.asin().to_degrees() - shot.recoil.pitch_deg).abs() < 1e-3
    );
    let off_deg = |way: HitlabVec3| (way.x * center.x + way.y * center.y + way.z * center.z).acos().to_degrees();
    let widest = (0..shot.pellets).map(|pellet| off_deg(toward(shot, pellet))).fold(0.0, f32::max);
    assert!((1.5..3.01).contains(&widest), "{widest}");
}

#[test]
fn a_hit_takes_shield_first_and_throws_the_aim() {
    let attacker = weapon("Weapon(damage: (base: 20, head: 2, shield: 2), flinch: (kick_deg: 2))");
    let damage = got(|out| hitlab_weapon_damage(Some(&attacker), 10.0, HitlabZone::Head as u32, false, 1.0, out));
    let mut vitals = HitlabVitals { health: 100.0, shield: 50.0 };
    ok(hitlab_weapon_hurt(Some(&attacker), damage, Some(&mut vitals)));
    assert_eq!(vitals, HitlabVitals { health: 85.0, shield: 0.0 });

    let mut victim = Hands::holding("handling: (flinch_taken: 0.5)");
    ok(hitlab_gun_flinch(Some(&mut victim.gun), Some(&victim.weapon), 100.0, Some(&attacker), 1, 9));
    assert_eq!([130.0, 5000.0].map(|now_ms| victim.status(now_ms).recoil.pitch_deg), [1.0, 0.0]);
}

#[test]
fn a_rocket_falls_and_splashes() {
    let launcher =
        weapon("Weapon(delivery: Projectile(speed_mps: 50, gravity_mps2: 10, splash_radius_m: 4, splash_damage: 80))");
    let launch = |weapon: &HitlabWeapon, out: Option<&mut _>| {
        hitlab_projectile_launch(Some(weapon), at(0.0, 9.0, 0.0), at(2.0, 0.0, 0.0), out)
    };
    let mut rocket = got(|out| launch(&launcher, out));
    ok(hitlab_projectile_step(Some(&launcher), Some(&mut rocket), 1.0));
    assert_eq!(rocket.position, at(50.0, 4.0, 0.0));
    assert_eq!(got(|out| hitlab_weapon_splash_damage(Some(&launcher), 1.0, false, out)), 60.0);
    assert_eq!(got(|out| hitlab_weapon_rate_limit(Some(&launcher), false, out)).shots_per_s, 10.0);
    assert_eq!(refusal(|out| launch(&weapon("Weapon()"), out)).1, "the weapon fires no projectile");
}
