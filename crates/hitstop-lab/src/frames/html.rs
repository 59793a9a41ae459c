//! Frame data as one page that needs no other file and runs no script.

use super::{Character, FrameData, Row};
use hitstop_pack::scenario::TIMELINE_LETTERS;

impl FrameData {
    /// A whole HTML page, with a table for each character, and a timeline and a picture for each move.
    pub fn html(&self, title: &str) -> String {
        let title = escape(format!("{title} frame data: {}", self.mode).trim_start());
        let link = |(index, it): (usize, &Character)| format!("<a href='#c{index}'>{}</a>", escape(&it.name));
        let links: String = self.characters.iter().enumerate().map(link).collect();
        let letters = TIMELINE_LETTERS.iter().filter(|(letter, _)| "scAr".contains(*letter));
        let key: String = letters.map(|(letter, meaning)| format!("<i class='{letter}'></i>{meaning} ")).collect();
        let sections: String = self.characters.iter().enumerate().map(section).collect();
        format!(
            "<!doctype html>\n<html lang='en'><meta charset='utf-8'>\
             <meta name='viewport' content='width=device-width, initial-scale=1'>\
             <meta http-equiv='Content-Security-Policy' content=\"default-src 'none'; style-src 'unsafe-inline'\">\
             <title>{title}</title><style>{}</style>\n<h1>{title}</h1><nav>{links}</nav>\
             <p>Times are frames of 1/60 s, without hitstop. Advantage is measured from close by, and KO percents from \
             the middle of {}. Pictures show hurtboxes in blue and hitboxes in red, over a mark for each metre.</p>\
             <p class='key'>{key}</p>\n{sections}</html>\n",
            include_str!("page.css"),
            escape(&self.arena),
        )
    }
}

fn section((index, character): (usize, &Character)) -> String {
    let rows: Vec<_> = character.moves.iter().map(|row| row.cells().map(|cell| escape(&cell))).collect();
    let columns: Vec<_> = (1..Row::HEAD.len()).filter(|&at| rows.iter().any(|row| !row[at].is_empty())).collect();
    let head: String = columns.iter().map(|&at| format!("<th>{}", Row::HEAD[at])).collect();
    let (mut table, mut cards) = (String::new(), String::new());
    for (number, (row, cells)) in character.moves.iter().zip(&rows).enumerate() {
        let (id, [name, input, ..], bar) = (format!("c{index}m{number}"), cells, bar(&row.timeline));
        let figures: String = columns.iter().map(|&at| format!("<td>{}", cells[at])).collect();
        table += &format!("<tr><th><a href='#{id}'>{name}</a>{figures}<td>{bar}\n");
        let picture = &row.picture;
        cards += &format!(
            "<figure id='{id}'>{picture}<figcaption><b>{name}</b> <small>{input}</small>{bar}</figcaption></figure>\n"
        );
    }
    let [name, against] = [&character.name, &character.against].map(|name| escape(name));
    format!(
        "<h2 id='c{index}'>{name} <small>against {against}</small></h2><div class='wide'><table>\
         <tr><th>move{head}<th>timeline\n{table}</table></div><div class='cards'>{cards}</div>\n"
    )
}

fn bar(timeline: &str) -> String {
    let run = |run: &[u8]| format!("<i class='{}' style='--ticks:{1}' title='{1}'></i>", char::from(run[0]), run.len());
    format!("<span class='bar'>{}</span>", timeline.as_bytes().chunk_by(u8::eq).map(run).collect::<String>())
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;").replace('\'', "&#39;")
}
