//! The moves that take a motion, which no key on the screen would give away.

use crate::controls::{Action, Hands};
use crate::ui::{Canvas, GOLD, PALE, PANEL};
use egui::{Align, Align2, Pos2, Rect, vec2};
use hitstop_sim::rules::{Binding, MotionStep, MoveId};
use hitstop_sim::{CharacterView, Rules};

const ROW_HEIGHT: f32 = 24.0;
const ARROW_WIDTH: f32 = 17.0;

/// The first way to start each special.
fn specials<'a>(rules: &'a Rules, player: &CharacterView) -> Vec<&'a Binding> {
    let mut bindings: Vec<_> = rules[player.kind].bindings.iter().filter(|binding| binding.motion.is_some()).collect();
    bindings.sort_by_key(|binding| (binding.starts.0, binding.slot));
    bindings.dedup_by_key(|binding| binding.starts);
    bindings
}

/// On the screen. Of the directions that a step allows, it is the one in their middle.
fn arrow(step: &MotionStep, facing_x: f32) -> egui::Vec2 {
    let allowed = (1..=9).filter(|numpad| step.directions >> numpad & 1 == 1);
    let way = allowed.map(crate::ui::numpad).fold(egui::Vec2::ZERO, |sum, way| sum + way);
    vec2(way.x * facing_x.signum(), way.y)
}

fn is_affordable(rules: &Rules, player: &CharacterView, of: MoveId) -> bool {
    rules[of].requires.iter().all(|it| (it.min..=it.max).contains(&player.counters[usize::from(it.counter.0)]))
}

/// A row for each, upward from `corner`, which is on their `side`.
pub(crate) fn draw(canvas: &Canvas, rules: &Rules, player: &CharacterView, hands: &Hands, corner: Pos2, side: Align) {
    for (row, binding) in specials(rules, player).into_iter().rev().enumerate() {
        let steps = binding.motion.map_or(&[][..], |motion| &rules[motion].steps);
        let size = vec2(140.0 + ARROW_WIDTH * steps.len() as f32 + 20.0, ROW_HEIGHT - 2.0);
        let rect: Rect = Align2([side, Align::Max]).anchor_size(corner - vec2(0.0, ROW_HEIGHT * row as f32), size);
        let canvas = canvas.faded(if is_affordable(rules, player, binding.starts) { 1.0 } else { 0.5 });
        let running = player.attack.is_some_and(|attack| attack.of == binding.starts);
        canvas.slab(rect, if running { GOLD.gamma_multiply(0.85) } else { PANEL });
        let (name, start) = (&rules[binding.starts].name, rect.left_center() + vec2(10.0, 0.0));
        canvas.title_within(start, Align2::LEFT_CENTER, name, vec2(96.0, 10.0), PALE);
        let at = |place: usize| start + vec2(108.0 + ARROW_WIDTH * place as f32, 0.0);
        for (place, step) in steps.iter().enumerate() {
            canvas.arrow(at(place), arrow(step, player.facing.x));
            if step.hold_ticks > 0 {
                canvas.painter.circle_stroke(at(place), 9.0, (1.5, GOLD));
            }
        }
        if let Some(slot) = binding.slot {
            let label = hands.label(Action::SLOTS[usize::from(slot)]);
            canvas.key(at(steps.len()) - vec2(6.0, 1.0), Align2::LEFT_CENTER, &label);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_special_is_listed_once_with_arrows_that_follow_the_facing() {
        let rules = hitstop_pack::Pack::embedded().compile("duel", None).unwrap();
        let brawler = CharacterView { kind: rules.kind_named("brawler").unwrap(), ..Default::default() };
        let listed = specials(&rules, &brawler);
        let [wave] = listed.iter().filter(|it| rules[it.starts].name == "shockwave").collect::<Vec<_>>()[..] else {
            panic!("{listed:?}")
        };
        for x in [1.0, -1.0] {
            let arrows: Vec<_> = rules[wave.motion.unwrap()].steps.iter().map(|step| arrow(step, x)).collect();
            assert_eq!(arrows, [vec2(0.0, 1.0), vec2(x, 1.0), vec2(x, 0.0)]);
        }
    }
}
