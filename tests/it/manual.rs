//! All that the README and `docs/` point to exists: files, headings, commands, flags, tests and CI steps.

use crate::hitstop;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn files(folder: &Path, ending: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let below = |path: PathBuf| match path.extension() {
        _ if path.is_dir() && !path.ends_with("target") => files(&path, ending),
        extension => Vec::from_iter(extension.is_some_and(|it| it == ending).then(|| path.clone())),
    };
    paths.flat_map(below).collect()
}

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(root().join(path)).unwrap()
}

/// Fails with each of the pages' faults, after `faults` has shown that it finds the one in `planted`.
fn assert_sound(planted: &str, mut faults: impl FnMut(&Path, &str) -> Vec<String>) {
    let readme = root().join("README.md");
    assert_eq!(faults(&readme, planted).len(), 1, "{planted}");
    let pages = files(&root().join("docs"), "md").into_iter().chain([readme]);
    let found: Vec<_> = pages.map(|path| (faults(&path, &read(&path)), path)).filter(|it| !it.0.is_empty()).collect();
    assert!(found.is_empty(), "{found:#?}");
}

/// Each line of each block and span of code.
fn code(text: &str) -> impl Iterator<Item = &str> {
    text.split('`').skip(1).step_by(2).flat_map(str::lines)
}

#[test]
fn each_link_leads_to_a_file_and_heading() {
    let anchor = |line: &str| {
        let words = line.strip_prefix('#')?.trim_start_matches(['#', ' ']).to_lowercase();
        Some(words.replace(' ', "-").replace(|c: char| !c.is_alphanumeric() && c != '-', ""))
    };
    assert_sound("[a](docs/packs.md#moves) [b](docs/packs.md#spells)", |page, text| {
        let links = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        let is_broken = |link: &&str| {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let path = if file.is_empty() { page.into() } else { page.with_file_name(file) };
            !path.exists() || !(heading.is_empty() || read(path).lines().filter_map(anchor).any(|it| it == heading))
        };
        links.filter(|link| !link.starts_with("https:")).filter(is_broken).map(Into::into).collect()
    });
    for page in files(&root().join("docs"), "md") {
        assert!(read("README.md").contains(&format!("(docs/{})", page.file_name().unwrap().display())), "{page:?}");
    }
}

#[test]
fn each_command_has_the_flags_that_it_is_shown_with() {
    let mut helps = BTreeMap::new();
    assert_sound("`hitstop sim --seed 1` `hitstop check --seed 1`", |_, text| {
        let is_wrong = |line: &&str| {
            let words = line.split(" #").next().unwrap().split([' ', '[', ']']).skip(1).filter(|it| !it.is_empty());
            let depth = if line.starts_with("hitstop replay") { 2 } else { 1 };
            let name: Vec<_> = words.clone().take(depth).filter(|it| !it.starts_with('-')).map(String::from).collect();
            let help = helps.entry(name).or_insert_with_key(|name| hitstop(name.iter().chain([&"--help".into()])));
            let is_listed = |flag| help.stdout.split_whitespace().any(|word| word == flag);
            help.code != Some(0) || !words.filter(|word| word.starts_with("--")).all(is_listed)
        };
        code(text).filter(|line| line.starts_with("hitstop ")).filter(is_wrong).map(Into::into).collect()
    });
}

#[test]
fn each_test_and_ci_step_that_is_named_exists() {
    let sources = ["crates", "tests", "examples", "bindings"].iter().flat_map(|it| files(&root().join(it), "rs"));
    let sources: String = sources.map(read).collect();
    let is_in_name = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_';
    let functions: BTreeSet<_> = sources.split("fn ").filter_map(|it| it.split(|c| !is_in_name(c)).next()).collect();
    assert_sound(&format!("`nothing_is_overwritten` `{}`", "no_".repeat(5)), |_, text| {
        let is_missing = |span: &&str| match span.split(' ').collect::<Vec<_>>()[..] {
            ["bash", script @ (".ci/run" | ".ci/long"), ref steps @ ..] => {
                !steps.iter().all(|step| read(script).contains(&format!("step_{step}()")))
            }
            // No key of a pack has as many as five words.
            _ => span.chars().all(is_in_name) && span.matches('_').count() >= 4 && !functions.contains(span),
        };
        code(text).map(|span| span.rsplit("::").next().unwrap()).filter(is_missing).map(Into::into).collect()
    });
}
