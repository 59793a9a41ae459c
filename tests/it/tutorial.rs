//! Follows `docs/tutorial.md`, block by block.

use crate::command;
use crate::serving::Serving;
use hitstop_pack::Pack;
use std::fs;
use std::path::Path;

struct Reader<'a> {
    folder: &'a Path,
    server: Option<Serving>,
    /// What the last command printed.
    printed: String,
}

impl Reader<'_> {
    fn follow(&mut self, language: &str, block: &str) {
        let (first, rest) = block.split_once('\n').unwrap();
        let path = self.folder.join(first.trim_start_matches(['#', '-', ' ']));
        match language {
            "sh" => block.lines().for_each(|line| self.run(line)),
            "text" => assert!(self.printed.contains(block), "the page shows\n{block}\nin place of\n{}", self.printed),
            "toml" => fs::write(&path, fs::read_to_string(&path).unwrap_or_default() + "\n" + rest).unwrap(),
            "diff" => {
                let (old, new) = rest.strip_prefix('-').and_then(|lines| lines.trim_end().split_once("\n+")).unwrap();
                let text = fs::read_to_string(&path).unwrap();
                assert_eq!(text.matches(old).count(), 1, "{old}");
                fs::write(&path, text.replace(old, new)).unwrap();
            }
            _ => panic!("a reader would not know what to do with `{language}`"),
        }
    }

    /// The server takes a free port in place of 7777.
    fn run(&mut self, line: &str) {
        let (line, code) = line.strip_suffix("# fails").map_or((line, 0), |line| (line, 1));
        let line = line.replace("127.0.0.1:7777", self.server.as_ref().map_or("", |server| &server.invite));
        let args: Vec<_> = line.strip_prefix("hitstop ").unwrap().split_whitespace().collect();
        if let ["serve", "--pack", pack] = args[..] {
            self.server = Some(Serving::start(&["--pack", self.folder.join(pack).to_str().unwrap()]));
            return;
        }
        let output = command().current_dir(self.folder).args(args).output().unwrap();
        self.printed = String::from_utf8_lossy(&output.stdout).into();
        assert_eq!(
            output.status.code(),
            Some(code),
            "{line}\n{}{}",
            self.printed,
            String::from_utf8_lossy(&output.stderr)
        );
    }
}

#[test]
fn the_tutorial_works_as_written() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("Knight.glb"), Pack::embedded().file("rigs/brawler.glb").unwrap()).unwrap();
    let mut reader = Reader { folder: folder.path(), server: None, printed: String::new() };
    let page = include_str!("../../docs/tutorial.md").replace('\r', "");
    for (language, block) in page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')) {
        reader.follow(language, block);
    }
    assert!(reader.server.is_some() && reader.printed.contains("2 bots are playing"), "{}", reader.printed);
}
