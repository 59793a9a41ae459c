//! What a newcomer asks for, checked.

use super::Claims;
use crate::Member;
use hitstop_join::{JoinRequest, MAX_NAME_CHARS, Reason, Refusal, check_name, choose_character, is_room_name};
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
        let kind = choose_character(rules, self.character.as_deref(), self.team)?;
        Ok(Member { kind, team: self.team, name: self.name.clone(), subject: self.subject.clone(), bot: false })
    }
}
