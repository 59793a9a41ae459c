//! What gives a pack completion in editors: its schemas, and Taplo's settings, which say which file has which.

/// Each file's path and text. They are hidden, so they are no part of the pack.
pub(super) fn files() -> Vec<(String, String)> {
    let mut settings = String::from("# Completion and checks for editors that use Taplo, as Even Better TOML does.\n");
    let mut files = Vec::new();
    for (kind, schema) in crate::schemas() {
        let pattern = if kind == "pack" { "pack.toml".into() } else { format!("{kind}s/**/*.toml") };
        let path = format!(".schemas/{kind}.json");
        settings += &format!("\n[[rule]]\ninclude = [\"{pattern}\"]\nschema.path = \"{path}\"\n");
        files.push((path, schema));
    }
    files.push((".taplo.toml".into(), settings));
    files
}
