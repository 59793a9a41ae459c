//! The words in the names of bones and clips, however an exporter spelt them.

/// Each row's later words are read as its first.
const SYNONYMS: &[&str] = &[
    "left l",
    "right r",
    "back backward backwards bwd",
    "forward forwards fwd",
    "idle idling",
    "run running jog jogging",
    "sprint sprinting",
    "walk walking",
    "jump jumping",
    "fall falling",
    "land landing",
    "crouch crouching crouched duck",
    "guard block blocking defend",
    "stand standing",
    "sit sitting",
    "death die dying dead",
    "hit hurt damage damaged impact react reaction gethit hitreact flinch",
    "attack attacks attacking atk",
    "punch punching boxing",
    "kick kicking",
    "bite biting",
    "stab stabbing",
    "shoot shooting",
    "hips hip pelvis",
    "foot feet",
];

/// The words of one name, in lower case.
pub(super) struct Words(Vec<String>);

impl Words {
    /// A prefix such as `mixamorig:` or `Armature|` does not count.
    pub(crate) fn of(name: Option<&str>) -> Self {
        let parts = name.unwrap_or_default().rsplit([':', '|']).map(Self::whole);
        // Blender's FBX importer also adds a take or a layer at the end.
        let mut meaningful = parts.filter(|words| !words.0.iter().all(|word| is_filler(word)));
        meaningful.next().unwrap_or(Self(Vec::new()))
    }

    fn whole(text: &str) -> Self {
        let usual = |word: String| {
            let row = SYNONYMS.iter().find(|row| row.split(' ').any(|known| known == word));
            row.and_then(|row| row.split(' ').next()).map_or(word, String::from)
        };
        Self(split(text).into_iter().map(usual).collect())
    }

    /// Whether it has any of these words, which have spaces between them.
    pub(crate) fn any(&self, words: &str) -> bool {
        self.iter().any(|own| words.split(' ').any(|word| word == own))
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    /// 1 for the left, -1 for the right, and 0 for neither.
    pub(crate) fn side(&self) -> f64 {
        f64::from(i8::from(self.any("left")) - i8::from(self.any("right")))
    }
}

fn is_filler(word: &str) -> bool {
    let fillers = "mixamo com take layer base baselayer armature action anim animation clip track scene default";
    fillers.split(' ').any(|filler| filler == word)
}

/// Runs of letters, also split where a capital starts a word: `kneeIKTarget2` has three.
fn split(text: &str) -> Vec<String> {
    let letters: Vec<_> = text.chars().take(200).collect();
    let mut spaced = String::new();
    for (at, &letter) in letters.iter().enumerate() {
        let is_lower = |at: usize| letters.get(at).is_some_and(|letter| letter.is_lowercase());
        if letter.is_uppercase() && (is_lower(at.wrapping_sub(1)) || is_lower(at + 1)) {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphabetic() { letter.to_ascii_lowercase() } else { ' ' });
    }
    spaced.split_whitespace().map(String::from).collect()
}

/// A name that a pack accepts, if the text has any ASCII letter.
pub(super) fn identifier(text: &str) -> Option<String> {
    let text = text.rsplit([':', '|']).next()?.to_ascii_lowercase();
    let parts: Vec<_> = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|part| !part.is_empty()).collect();
    let name: String = parts.join("_").chars().take(48).collect();
    name.contains(|c: char| c.is_ascii_alphabetic()).then_some(name)
}

#[cfg(test)]
mod tests {
    use super::Words;

    #[test]
    fn names_are_read_in_any_spelling() {
        for (name, words) in [
            ("Running_A", "run a"),
            ("Armature|RUN.001", "run"),
            ("Armature|Punching|Base Layer", "punch"),
            ("mixamorig:LeftUpLeg", "left up leg"),
            ("kneeIKTarget2.R", "knee ik target right"),
            ("Armature|mixamo.com|Layer0", ""),
        ] {
            assert_eq!(Words::of(Some(name)).0.join(" "), words);
        }
    }
}
