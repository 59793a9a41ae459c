//! What a new fighter plays with in the duel and the shootout.

use super::moves::Move;

/// Its six moves again, with stuns that suit a line: there a launch that grows with damage leads to combos without end.
pub(super) fn duel([poke, strike, charge, launcher, ..]: &[Move; 6]) -> String {
    let (light, medium, lunge) = (poke.push(0.5), strike.push(0.7), charge.push(0.8));
    let rises = launcher.active[0];
    format!(
        r#"
# In the duel it has these in place of the slots above. Each extends a move above, and follows your changes to it.
[kits.duel]
movement.dash = {{ speed = 7.5, invulnerable = 0, cooldown = 24 }}

[kits.duel.slots]
1 = [{{ ground = "light", crouch = "low", air = "jumping" }}, {{ motion = "dragon_punch", ground = "reversal" }}]
2 = {{ ground = "medium", crouch = "low", air = "jumping" }}
3 = [{{ ground = "heavy", air = "jumping" }}, {{ motion = "double_quarter_circle", ground = "super" }}]
4 = {{ ground = "throw" }}
5 = {{ ground = "lunge" }}
6 = {{ ground = "super" }}

[kits.duel.moves.light]
extends = "poke"
hitboxes = {{ damage = 6, {light} }}

[kits.duel.moves.low]
extends = "light"
hitboxes.guard = "low"

[kits.duel.moves.medium]
extends = "strike"
hitboxes = {{ damage = 11, launch = false, {medium} }}

[kits.duel.moves.jumping]
extends = "medium"
on_landing = "end"
hitboxes.guard = "high"

[kits.duel.moves.heavy]
extends = "smash"
hitboxes = {{ damage = 17, guard = "high", launch = false, fixed = {{ outward = 6, upward = 4, stun = 18 }} }}

[kits.duel.moves.throw]
extends = "poke"
lunge = false
hitboxes = {{ damage = 12, throw.escape = 15, push = false, fixed = {{ outward = 6, upward = 6, stun = 25 }}, knocks_down = true }}

[kits.duel.moves.lunge]
extends = "charge"
warp = false
hitboxes = {{ damage = 12, chip = 1, launch = false, {lunge} }}

[kits.duel.moves.reversal]
extends = "launcher"
steering = 0
invulnerable = "1-{rises}"
hitboxes = {{ damage = 13, chip = 2, launch = false, fixed = {{ outward = 3, upward = 11, stun = 25 }}, knocks_down = true }}

[kits.duel.moves.super]
extends = "finisher"
cost.meter = 100
hitboxes = {{ damage = 30, chip = 5, launch = false, fixed = {{ outward = 7, upward = 7, stun = 25 }} }}"#
    )
}

/// The default pack's rifle, without its model: nothing in a rig says how a hand holds one.
pub(super) fn shootout(hurtboxes: &[String]) -> String {
    let heads = hurtboxes.iter().filter(|name| name.contains("head"));
    let heads: String = heads.map(|name| format!("hurtboxes.{name}.damage_factor = 2.5\n")).collect();
    format!(
        r#"
# In the shootout it fires the rifle of moves/fire.toml. To draw one, add `props.rifle` as the brawler does.
[kits.shootout]
movement = {{ jump_speed = 10, dash = false }}
{heads}
[kits.shootout.slots]
1 = [{{ ground = "fire", air = "fire", crouch = "crouch_fire" }}, {{ move = "reload" }}]
2 = {{ ground = "poke" }}
3 = []
4 = []
5 = "reload"
6 = []"#
    )
}
