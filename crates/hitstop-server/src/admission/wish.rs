//! What a newcomer asks for, checked.

use super::Claims;
use crate::Member;
use hitstop_join::{
    JoinRequest, MAX_NAME_CHARS, Reason, Refusal, check_name, choose_character, is_room_name, printable,
};
use hitstop_sim::Rules;
use std::net::IpAddr;

pub(super) struct Wish {
    pub from: IpAddr,
    pub subject: Option<String>,
    /// In lower case.
    pub room: Option<String>,
    pub mode: Option<String>,
    pub arena: Option<String>,
    pub spectate: bool,
    name: Option<String>,
    character: Option<String>,
    team: Option<u8>,
    custom_rules: Option<Vec<String>>,
}

fn bad(message: String) -> Refusal {
    Reason::BadRequest.because(message)
}

impl Wish {
    pub(super) fn new(request: JoinRequest, claims: Option<&Claims>, from: IpAddr) -> Result<Self, Refusal> {
        let signed = claims.cloned().unwrap_or_default();
        let given = |text: Option<String>| text.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty());
        let wish = Self {
            from,
            subject: claims.map(|claims| claims.sub.clone()),
            room: given(signed.room.or(request.room)).map(|name| name.to_ascii_lowercase()),
            mode: given(signed.mode.or(request.mode)),
            arena: given(signed.arena.or(request.arena)),
            spectate: signed.spectate.unwrap_or(request.spectate),
            name: given(signed.name.or(request.name)),
            character: given(signed.character.or(request.character)),
            team: signed.team.or(request.team),
            custom_rules: request.custom_rules,
        };
        if wish.room.as_ref().is_some_and(|name| !is_room_name(name)) {
            return Err(bad(format!("a room's name is 1 to {MAX_NAME_CHARS} letters, digits, `-` and `_`")));
        }
        check_name(wish.name.as_deref())?;
        Ok(wish)
    }

    /// Whether a room with these rules is what was asked for. What was left out matches any.
    pub(super) fn accepts(&self, rules: &Rules) -> bool {
        let matches =
            |wanted: &Option<String>, name: &str| wanted.as_ref().is_none_or(|it| it.eq_ignore_ascii_case(name));
        matches(&self.mode, &rules.mode.name) && matches(&self.arena, &rules.arena.name)
    }

    /// Who the newcomer would be under these rules.
    pub(super) fn member(&self, rules: &Rules) -> Result<Member, Refusal> {
        if let Some((needed, held)) = rules.custom.as_ref().map(ToString::to_string).zip(self.custom_rules.as_ref())
            && !held.contains(&needed)
        {
            let held = if held.is_empty() { "none".into() } else { printable(&held.join(", ")) };
            let needs = format!("mode `{}` has the custom rules {needed}", rules.mode.name);
            return Err(
                Reason::Version.because(format!("{needs}, and this game has {held}: join with a build that has them"))
            );
        }
        let kind = choose_character(rules, self.character.as_deref(), self.team)?;
        Ok(Member { kind, team: self.team, name: self.name.clone(), subject: self.subject.clone(), bot: false })
    }
}
