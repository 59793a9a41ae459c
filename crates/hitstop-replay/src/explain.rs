//! Why an attack did what it did, in words. They rest on what was recorded, and never on today's rules.

use crate::schema::{Contact, HitboxKind, Hurtbox, Rewind, point};
use crate::{Character, Moment};
use hitstop_sim::Vec3;
use hitstop_sim::shape::{Placement, Shape, Solid};
use serde::Serialize;

/// A hit or a near miss.
#[derive(Clone, Debug, Serialize)]
pub struct Explanation<'a> {
    /// All of it, as a player would be told.
    pub sentence: String,
    /// The rule that decided, such as `hit`, `guarded` or `missed`.
    pub verdict: &'a str,
    /// Whether the attack took effect, on a guard too.
    pub landed: bool,
    /// `None` for the arena.
    pub attacker: Option<u32>,
    /// Whom it met.
    pub victim: u32,
    /// The hitbox's name.
    pub hitbox: &'a str,
    /// Its shape at the end of the tick.
    #[serde(serialize_with = "crate::moment::shape")]
    pub hitbox_shape: Solid,
    /// The name of the hurtbox that it touched, or came nearest to.
    pub hurtbox: &'a str,
    /// That hurtbox where it was tested, which with a rewind is where the attacker saw it.
    #[serde(serialize_with = "crate::moment::shape")]
    pub hurtbox_shape: Solid,
    /// The distance between the two; 0 or less if they touched.
    pub gap_m: f32,
    /// Midway between them.
    pub point: Vec3,
    /// What it dealt.
    pub damage: Option<f32>,
    /// In modes that rewind.
    pub rewind: Option<&'a Rewind>,
}

impl Contact {
    /// Whether the attack took effect, on a guard too.
    pub fn landed(&self) -> bool {
        ["hit", "counter_hit", "guarded", "armoured", "grabbed", "throw_broken", "sensed"].contains(&&*self.verdict)
    }
}

struct Case<'a> {
    moment: Moment<'a>,
    contact: &'a Contact,
    hitbox: &'a HitboxKind,
    victim: Character<'a>,
    hurtbox: &'a Hurtbox,
}

/// `None` if it names what the replay does not have.
pub(crate) fn contact<'a>(moment: Moment<'a>, contact: &'a Contact) -> Option<Explanation<'a>> {
    let (hitbox, victim) = (moment.header().hitboxes.get(contact.hitbox as usize)?, moment.character(contact.victim)?);
    let hurtbox = victim.body?.hurtboxes.get(contact.hurtbox as usize)?;
    let case = Case { moment, contact, hitbox, victim, hurtbox };
    let at = Placement { a: point(&contact.hurtbox_mm, 0), b: point(&contact.hurtbox_mm, 1), up: Vec3::Y };
    Some(Explanation {
        sentence: case.outcome() + &case.rewind(),
        verdict: &contact.verdict,
        landed: contact.landed(),
        attacker: contact.attacker,
        victim: contact.victim,
        hitbox: &hitbox.name,
        hitbox_shape: hitbox.solid(&contact.hitbox_mm),
        hurtbox: &hurtbox.name,
        hurtbox_shape: Solid { shape: Shape::Capsule { radius_m: hurtbox.radius_m }, at },
        gap_m: contact.gap_m,
        point: point(&contact.point_mm, 0),
        damage: contact.damage,
        rewind: contact.rewind.as_ref(),
    })
}

impl Case<'_> {
    fn attacker(&self) -> String {
        self.contact.attacker.map_or("The arena".into(), |id| self.moment.label(id))
    }

    fn outcome(&self) -> String {
        let attack = format!("{}'s {}", self.attacker(), words(&self.hitbox.name));
        let victim = self.moment.label(self.victim.id);
        let (part, dealt) = (format!("{victim}'s {}", words(&self.hurtbox.name)), self.dealt());
        let but = |reason: &str| format!("{attack} touched {part}, but {reason}.");
        match self.contact.verdict.as_str() {
            "hit" => format!("{attack} hit {part}{dealt}.{}", self.height()),
            "counter_hit" => format!("{attack} hit {part}{dealt}: a counter hit, as {victim} was starting an attack."),
            "guarded" => format!("{attack} was guarded by {victim}{dealt}."),
            "armoured" => format!("{attack} hit {part}{dealt}, but {victim} had armour and was not stunned."),
            "grabbed" => format!("{attack} took hold of {victim}: a guard does not stop a throw."),
            "throw_broken" => format!("{attack} was broken: {victim} escaped it, or threw at the same moment."),
            "sensed" => format!("{attack} was set off by {victim}."),
            "missed" => format!("{attack} missed {part} by {}.", length(self.contact.gap_m)),
            "already_hit" => but("it had hit already, and hits each victim once"),
            "harmless" => but("nothing hits in this part of the match"),
            "behind_wall" => but("a wall was between them"),
            "invulnerable" => but(&format!("{victim} was invulnerable{}", self.activity())),
            "untouchable" => but(&format!("it cannot catch one who is {}", self.posture())),
            "juggle_limit" => but("the combo had used up its hits in the air"),
            "target_limit" => but("it had run out of targets, and the nearest come first"),
            "lost_priority" => but(&format!("{victim}'s {}", self.winner())),
            "one_hit_per_tick" => but("another attack landed at the same moment, and only one counts"),
            "refused" => but("the game's own rules refused it"),
            other => format!("{attack} met {part}: {}.", words(other)),
        }
    }

    fn dealt(&self) -> String {
        let (factor, is_guarded) = (self.hurtbox.damage_factor, self.contact.verdict == "guarded");
        match self.contact.damage {
            Some(damage) if damage < 0.0 => format!(", and healed {}", -damage),
            Some(damage) if damage > 0.0 && is_guarded => format!(", who took {damage} damage through the guard"),
            Some(damage) if damage > 0.0 && factor != 1.0 => format!(" for {damage} damage (×{factor} there)"),
            Some(damage) if damage > 0.0 => format!(" for {damage} damage"),
            _ => String::new(),
        }
    }

    /// For one who thinks that they were guarding.
    fn height(&self) -> &'static str {
        match self.hitbox.height.as_str() {
            "high" => " Only a standing guard stops it.",
            "low" => " Only a crouching guard stops it.",
            "unguardable" => " No guard stops it.",
            _ => "",
        }
    }

    /// The victim's own attack, and why it won.
    fn winner(&self) -> String {
        let is_answer = |it: &&Contact| it.attacker == Some(self.victim.id) && Some(it.victim) == self.contact.attacker;
        let answers = self.moment.contacts().iter().filter(is_answer).filter(|it| it.landed());
        let kinds = answers.filter_map(|it| self.moment.header().hitboxes.get(it.hitbox as usize));
        let Some(best) = kinds.max_by_key(|it| it.priority) else { return "own attack outranked it".into() };
        let (name, theirs, own) = (words(&best.name), best.priority, self.hitbox.priority);
        let why =
            if theirs > own { format!("with priority {theirs} to {own}") } else { "and a strike beats a throw".into() };
        format!("{name} landed at the same moment, {why}")
    }

    fn activity(&self) -> String {
        match (self.victim.attack, self.victim.state) {
            (Some(attack), _) => format!(" during {}", words(attack)),
            (_, "dash") => " while dashing".into(),
            (_, "dodge") => " while dodging".into(),
            (_, "slide") => " while sliding".into(),
            (_, "wake_up") => " while getting up".into(),
            _ => String::new(),
        }
    }

    fn posture(&self) -> &'static str {
        match (self.victim.state, self.victim.grounded) {
            ("knockdown" | "wake_up", _) => "knocked down",
            ("hit_light" | "hit_medium" | "hit_heavy", false) => "stunned in the air",
            ("hit_light" | "hit_medium" | "hit_heavy", true) => "stunned",
            ("guard" | "crouch_guard", _) => "reeling from a guarded hit",
            (_, false) => "in the air",
            (_, true) => "on the ground",
        }
    }

    fn rewind(&self) -> String {
        let Some(rewind) = &self.contact.rewind else { return String::new() };
        let (attacker, victim) = (self.attacker(), self.moment.label(self.victim.id));
        let ago_ms = rewind.ticks * 1000.0 / self.moment.header().tick_hz as f32;
        let claim = match rewind.claim_delta {
            Some(delta) if rewind.claim_used => {
                format!(" The pose that {attacker} saw was close to the server's (off by {delta:.2}), and was used.")
            }
            Some(delta) => {
                format!(" The pose that {attacker} saw was too far from the server's (off by {delta:.2}) to be used.")
            }
            None => String::new(),
        };
        format!(" That is against where {victim} was {ago_ms:.0} ms earlier, to make up for {attacker}'s lag.{claim}")
    }
}

pub(crate) fn words(name: &str) -> String {
    name.replace('_', " ")
}

fn length(metres: f32) -> String {
    match metres * 100.0 {
        ..0.1 => "less than a millimetre".into(),
        cm @ ..1.0 => format!("{:.0} mm", cm * 10.0),
        cm => format!("{cm:.0} cm"),
    }
}
