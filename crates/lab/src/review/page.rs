//! The page from top to bottom, and its table of times to kill.

use hitlab_sim::assets::zone::Zone;

use super::pass::{BalanceReview, ReviewedGun};
use super::{matchups, patch_notes};
use crate::harness::report::{escaped, intervals_note, page};
use crate::weapon::{KillTime, KillTimer};

const STYLE: &str = include_str!("review.css");

/// It needs no other file, no script and no network.
pub fn html(review: &BalanceReview) -> String {
    let title = format!("Weapon balance since {}", escaped(&review.pass.baseline));
    let head = format!("<style>\n{STYLE}</style>\n<h1>{title}</h1>\n<p class=lead>{}</p>\n", review.summary());
    let sections = [
        patch_notes::headlines(review),
        matchups::standings(review),
        patch_notes::section(review),
        kill_times(review),
        matchups::moved(review),
        method(review),
    ];
    page(&title, &(head + &sections.concat()))
}

fn kill_times(review: &BalanceReview) -> String {
    let (victim, distances_m) = (review.pass.victim, &review.pass.plan.distances_m);
    let row = |gun: &ReviewedGun| {
        let fired = gun.weapons.each_ref().map(|weapon| weapon.as_ref().map(|weapon| victim.fired(weapon)));
        let cell = |distance_m: &f32| {
            let target = victim.target(Zone::Chest, (*distance_m).into());
            kill_cell(fired.each_ref().map(|it| Some(KillTimer::new(it.as_ref()?, victim.posture()).kill(target))))
        };
        let cells: String = distances_m.iter().map(cell).collect();
        format!("<tr><td>{}{cells}\n", patch_notes::name_with_tag(review, gun))
    };
    let mut guns: Vec<&ReviewedGun> = review.guns.iter().collect();
    guns.sort_by_key(|gun| gun.is_untouched());
    format!(
        "<h2>Time to kill</h2>\n<p class=note>To the chest, when every shot hits: {victim}.</p>\n\
         <div class=scroll><table class=even>\n<tr><th>Weapon{}\n{}</table></div>\n",
        matchups::distance_headings(review),
        guns.into_iter().map(row).collect::<String>()
    )
}

fn kill_cell(kills: [Option<KillTime>; 2]) -> String {
    let kills: Vec<(Option<f64>, Option<u64>)> =
        kills.iter().flatten().map(|kill| (kill.ttk_ms.map(f64::round), kill.shots)).collect();
    let (mut times, mut shots): (Vec<_>, Vec<_>) = kills.into_iter().unzip();
    times.dedup();
    shots.dedup();
    let tone = match times[..] {
        [before, after] if after.unwrap_or(f64::MAX) < before.unwrap_or(f64::MAX) => "up",
        [_, _] => "down",
        _ => "",
    };
    let plural = if shots.last() == Some(&Some(1)) { "" } else { "s" };
    let count = |shots: &Option<u64>| shots.map_or("–".to_owned(), |shots| shots.to_string());
    let counts = format!("{} shot{plural}", shots.iter().map(count).collect::<Vec<_>>().join(" → "));
    let time = |time: &Option<f64>| time.map_or("no kill".to_owned(), |time| format!("{time} ms"));
    let times = times.iter().map(time).collect::<Vec<_>>().join(" → ").replace(" ms →", " →");
    format!("<td class=\"{tone}\">{times} <small>{}</small>", if shots == [None] { "" } else { &counts })
}

fn method(review: &BalanceReview) -> String {
    format!(
        "<h2>How this was measured</h2>\n<p class=note>Both sides of every fight are the same simulated player, on Hitlab's \
         server and clients. They are not people, so read a win rate as a direction to playtest. {}. A trade or a draw counts \
         half.</p>\n<p class=note>Before and after are played on the same seeds. A matchup has moved if its change passes a \
         paired test, with a 5% chance that any matchup on this page is named wrongly.</p>\n{}<p class=note>Hitlab {}</p>\n",
        escaped(&review.pass.plan.conditions()),
        intervals_note(),
        env!("CARGO_PKG_VERSION")
    )
}
