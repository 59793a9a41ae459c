//! What each clip is for, by its name.

use super::words::Words;
use hitstop_rig::Rig;
use std::collections::BTreeMap;

/// For each state, the words that a clip's name must have, from the best choice to the last.
const STATES: &[(&str, &[&str])] = &[
    ("idle", &["idle", "stand", "fly idle", "fly"]),
    ("run", &["run", "sprint", "walk", "move", "fly"]),
    ("run_back", &["run back", "walk back"]),
    ("jump", &["jump start", "jump up", "jump"]),
    ("fall", &["fall", "fall idle", "jump idle", "jump loop", "jump fall"]),
    ("land", &["land", "jump land", "jump end", "fall land"]),
    ("crouch", &["crouch", "crouch idle"]),
    ("guard", &["guard idle", "guard"]),
    ("dash", &["dash", "dodge forward", "roll"]),
    ("hit_light", &["hit light", "hit small", "hit"]),
    ("hit_heavy", &["hit heavy", "hit large", "hit big"]),
    ("death", &["death", "death back", "fall death", "fall back death"]),
    ("wake_up", &["get up", "wake up", "lie stand up"]),
];

/// A clip with one of these is for nothing but a choice that has that word too.
const ACTIVITIES: &str = "idle run sprint walk jump fall land crouch guard dash dodge roll hit death fly sit lie \
    swim climb crawl drive wheelchair strafe turn pose ranged shoot aim aiming reload draw sheath equip to";
const ATTACKS: &str = "attack melee punch kick bite slash slice stab chop swing strike swipe smash slam thrust claw \
    jab cross hook uppercut haymaker roundhouse sweep headbutt sting combo";
/// These name an attack only when nothing else is said: `Sword`, but not `Sword Idle`.
const WEAPONS: &str = "weapon sword axe spear";
/// Attacks that start from another stance than standing.
const STANCES: &str = "air jump crouch run dash fly";

/// The clip of each state that has one.
pub(super) type States = BTreeMap<&'static str, usize>;

pub(super) fn words(rig: &Rig, clip: usize) -> Words {
    Words::of(rig.clips()[clip].name.as_deref())
}

pub(super) fn for_states(rig: &Rig) -> States {
    let names: Vec<_> = (0..rig.clips().len()).map(|clip| words(rig, clip)).collect();
    let best = |choice: &&str| {
        let fitting = names.iter().enumerate().filter(|(_, name)| fits(name, choice));
        fitting.min_by_key(|(_, name)| name.len()).map(|(clip, _)| clip)
    };
    STATES.iter().filter_map(|(state, choices)| Some((*state, choices.iter().find_map(best)?))).collect()
}

fn fits(name: &Words, choice: &str) -> bool {
    let is_in = |list: &str, word: &str| list.split(' ').any(|listed| listed == word);
    let says_more = |word| !is_in(choice, word) && (is_in(ACTIVITIES, word) || word == "back");
    let is_attack = name.any(ATTACKS) && !name.any("idle hit");
    choice.split(' ').all(|word| name.any(word)) && !name.iter().any(says_more) && !is_attack
}

/// The clips that may be attacks, in groups from the likeliest to the least.
pub(super) fn for_attacks(rig: &Rig, states: &States) -> [Vec<usize>; 3] {
    let mut groups = [const { Vec::new() }; 3];
    for clip in (0..rig.clips().len()).filter(|clip| !states.values().any(|used| used == clip)) {
        let name = words(rig, clip);
        let is_other = |word: &str| Words::of(Some(word)).any(ACTIVITIES) && !STANCES.split(' ').any(|own| own == word);
        match (name.any(ATTACKS), name.any(STANCES)) {
            _ if name.iter().any(is_other) => {}
            (true, false) => groups[0].push(clip),
            (false, false) if name.any(WEAPONS) => groups[0].push(clip),
            (true, true) => groups[1].push(clip),
            _ if name.len() == 0 => groups[2].push(clip),
            _ => {}
        }
    }
    groups
}
