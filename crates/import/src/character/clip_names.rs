//! The clips that a character can play, by name, and a guess at the stance of each.

use hitlab_sim::assets::rig::ClipSlot;
use hitlab_sim::model::{AnimationClip, Model};

use super::words::{any_among, is_among, words};

/// What exporters call a clip that nobody named.
const UNNAMED: &str = "take animation anim action armature mixamo com unreal scene layer base default";
/// A clip with one of these is of something else, or leads into or out of a stance.
const OTHER_ACTS: &str = "swim swimming sit sitting lie lying prone crawl crawling dodge roll attack melee punch kick \
    spell climb climbing fly flying drive driving push carry start stop land landing enter exit begin end turn pivot \
    to reload shoot shooting fire firing throw additive pose talk talking dance wall ladder stairs injured recovery up";
/// These say nothing for or against a clip.
const PLAIN: &str = "loop cycle a in place inplace ip stand standing unarmed";
const DIRECTIONS: [(&str, &str); 4] =
    [("forward forwards fwd", "f"), ("backward backwards back bwd", "b"), ("left lt", "l"), ("right rt", "r")];

/// A file with clips, and its name without the extension.
#[derive(Clone, Copy)]
pub struct ClipFile<'a> {
    pub stem: &'a str,
    pub model: &'a Model,
}

pub struct NamedClip<'a> {
    /// What a character file calls it: its own name, or `file: name` if that says nothing or is taken.
    pub label: String,
    /// Which of the files it is in.
    pub file: usize,
    pub clip: &'a AnimationClip,
    words: Vec<String>,
}

pub fn named_clips<'a>(files: &[ClipFile<'a>]) -> Vec<NamedClip<'a>> {
    let (mut clips, mut taken) = (Vec::new(), std::collections::BTreeSet::new());
    for (file, ClipFile { stem, model }) in files.iter().enumerate() {
        for clip in &model.clips {
            let own = words(clip.name.rsplit('|').find(|part| !is_unnamed(&words(part))).unwrap_or(""));
            let is_clear = (!own.is_empty() || file == 0) && taken.insert(&clip.name);
            let label = if is_clear { clip.name.clone() } else { format!("{stem}: {}", clip.name) };
            clips.push(NamedClip { label, file, clip, words: if own.is_empty() { words(stem) } else { own } });
        }
    }
    clips
}

fn is_unnamed(words: &[String]) -> bool {
    words.iter().all(|word| is_among(word, UNNAMED) || word.starts_with(char::is_numeric))
}

/// For each slot, the clip whose name fits it best. `steps` tells whether a clip's feet walk.
pub fn guess_clips(clips: &[NamedClip], steps: impl Fn(&NamedClip) -> bool) -> [Option<usize>; ClipSlot::COUNT] {
    // `Run_B` runs backward beside a `Run_F`, and is only a second run beside a `Run_A`.
    let has_letters = clips.iter().any(|clip| any_among(&clip.words, "f"));
    let mut best = [None; ClipSlot::COUNT];
    for (index, clip) in clips.iter().enumerate() {
        if let Some((slot, score)) = stance_of(&clip.words, has_letters, || steps(clip))
            && best[slot as usize].is_none_or(|(_, other)| score > other)
        {
            best[slot as usize] = Some((index, score));
        }
    }
    best.map(|found| Some(found?.0))
}

fn stance_of(words: &[String], has_letters: bool, steps: impl Fn() -> bool) -> Option<(ClipSlot, i32)> {
    let has = |list| any_among(words, list);
    let mut directions = (0..4).filter(|at| has(DIRECTIONS[*at].0) || has_letters && has(DIRECTIONS[*at].1));
    let direction = directions.next();
    if has(OTHER_ACTS) || directions.next().is_some() {
        return None;
    }
    let [run, crouch_walk] = ClipSlot::GAITS.map(|gait| gait[direction.unwrap_or(0)]);
    let (slot, score) = if has("death die dies dying") {
        (ClipSlot::Death, 0)
    } else if has("slide sliding") {
        (ClipSlot::Slide, 0)
    } else if has("crouch crouching crouched") {
        (if direction.is_some() || steps() { crouch_walk } else { ClipSlot::Crouch }, 0)
    } else if has("jump jumping fall falling airborne") {
        (ClipSlot::Jump, 8 * i32::from(has("loop idle air airborne")) + 2 * i32::from(has("jump")))
    } else if has("sprint sprinting") {
        (if run == ClipSlot::RunForward { ClipSlot::Sprint } else { run }, 0)
    } else if has("run running jog jogging") {
        (run, 20)
    } else if has("strafe strafing") && direction.is_some() {
        (run, if has("walk walking") { 0 } else { 10 })
    } else if has("walk walking") {
        (run, 0)
    } else if has("idle stand standing") && direction.is_none() && !has("hit") {
        (ClipSlot::Stand, 0)
    } else {
        return None;
    };
    let is_plain = |word: &&String| is_among(word, PLAIN) || word.starts_with(char::is_numeric);
    Some((slot, score + 3 * i32::from(has("rifle")) - words.iter().filter(|word| !is_plain(word)).count() as i32))
}
