//! The manual's own examples.

use crate::gltf::figure;
use hitstop_pack::Pack;
use std::collections::BTreeMap;

#[test]
fn the_examples_in_the_manual_compile() {
    let page = |name| std::fs::read_to_string(format!("{}/../../docs/{name}.md", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let manual = ["packs", "levels"].map(page).concat();
    let rig = figure(1.0, 1.0)
        .replace(r#""animations":[{"#, r#""animations":[{"name":"Stand","channels":[],"samplers":[]},{"#);
    let mut files = BTreeMap::from([("rigs/knight.glb", rig)]);
    for block in manual.split("```toml").skip(1).filter_map(|rest| rest.split("```").next()) {
        let path = block.trim_start().strip_prefix("# ").and_then(|rest| rest.split([',', '\n', '\r']).next()).unwrap();
        files.entry(path).or_default().push_str(block);
    }
    assert!(files.len() > 8);
    Pack::from_files(files).and_then(|pack| pack.check()).unwrap_or_else(|errors| panic!("{errors}"));
}
