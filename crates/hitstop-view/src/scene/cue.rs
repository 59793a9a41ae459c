//! The cue keys that the window knows.

use hitstop_sim::Rules;
use hitstop_sim::rules::CueId;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cue {
    Spark,
    HeavySpark,
    Slash,
    Trail,
    Flame,
    Fireball,
    Explosion,
    Smoke,
    Dust,
    Shockwave,
    Bomb,
    Mine,
    Heal,
    Charge,
    Muzzle,
    Tracer,
    Lava,
    Shake,
}

impl Cue {
    /// What a cue of these rules is drawn as. Any key that is not known is a spark.
    pub(crate) fn of(rules: &Rules, cue: CueId) -> Self {
        use Cue::*;
        #[rustfmt::skip]
        const KEYS: [(&str, Cue); 17] = [
            ("heavy_spark", HeavySpark), ("slash", Slash), ("trail", Trail), ("flame", Flame), ("fireball", Fireball),
            ("explosion", Explosion), ("smoke", Smoke), ("dust", Dust), ("shockwave", Shockwave), ("bomb", Bomb),
            ("mine", Mine), ("heal", Heal), ("charge", Charge), ("muzzle", Muzzle), ("tracer", Tracer), ("lava", Lava),
            ("shake", Shake),
        ];
        KEYS.iter().find(|(key, _)| key.eq_ignore_ascii_case(&rules[cue])).map_or(Spark, |&(_, cue)| cue)
    }
}
