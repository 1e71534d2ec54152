//! Puts a cell's fight in the Range, to watch or to play.

use hitlab_lab::matchup::{Matchup, SolveError};
use hitlab_sim::assets::weapon::Weapon;
use hitlab_sim::game::body::SHOOTER;

use super::cast::Cast;
use crate::editor::live_game::LiveGame;
use crate::editor::ui::Tone;
use crate::editor::workspace::{Command, Context, Tab};
use crate::platform::log::OrLog;
use crate::platform::setup::link;

#[derive(Default)]
pub struct Spectator {
    /// How many fights have been shown, so that each is another.
    shown: u64,
}

impl Spectator {
    /// One of the very fights that the cell counts, with the row's gun as Blue.
    pub fn watch(&mut self, cast: &Cast, pair: [usize; 2], distance_m: f32, cx: &mut Context) {
        let (number, [a, b]) = (self.next(cast), pair.map(|gun| cast.name(gun)));
        let Some((sim, length, fight)) = matchup(cast, pair, distance_m).watch(number) else {
            return cx.notify(Tone::Error, SolveError::NoFight);
        };
        let ending = match fight.first_kill_ms() {
            None => "a draw".to_owned(),
            Some(_) if fight.is_trade() => "both die".to_owned(),
            Some(ms) => format!("{} wins in {:.1} s", if fight.score() > 0.5 { a } else { b }, ms / 1000.0),
        };
        let title = format!("{a} (Blue) against {b} at {distance_m} m, fight {}: {ending}", number + 1);
        cx.emit(Command::Watch { title, sim: Box::new(sim), length });
    }

    pub fn play(
        &mut self,
        cast: &Cast,
        mut pair: [usize; 2],
        distance_m: f32,
        side: usize,
        game: &mut LiveGame,
        cx: &mut Context,
    ) {
        pair.rotate_left(side);
        let Some(sim) = matchup(cast, pair, distance_m).sparring(self.next(cast)) else {
            return cx.notify(Tone::Error, SolveError::NoFight);
        };
        let [own, other] = pair.map(|gun| cast.name(gun));
        game.play_trial(format!("{own} against {other} at {distance_m} m"), sim, SHOOTER, cx.egui);
        cx.emit(Command::GoTo(Tab::Range));
    }

    /// An even number, so that A is Blue.
    fn next(&mut self, cast: &Cast) -> u64 {
        self.shown += 1;
        2 * ((self.shown - 1) % cast.plan.fights.div_ceil(2) as u64)
    }
}

/// With each gun's model, where that can be read.
fn matchup(cast: &Cast, pair: [usize; 2], distance_m: f32) -> Matchup {
    let sides = pair.map(|gun| {
        let mut weapon = Weapon::clone(&cast.guns[gun].weapon);
        link(&mut weapon, &cast.guns[gun].folder).or_log();
        cast.plan.player.holding(&weapon)
    });
    cast.plan.matchup(sides.each_ref(), distance_m)
}
